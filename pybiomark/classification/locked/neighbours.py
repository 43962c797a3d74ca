"""Training samples that vote on the samples nearest to them."""

from typing import Literal, Self

import numpy as np
from pydantic import Field, model_validator
from scipy.spatial.distance import cdist

from pybiomark._core.arrays import Floats
from pybiomark._core.locked import FloatMatrix, FloatVector, IntVector, require
from pybiomark.classification.locked.base import LockedClassifier

_DISTANCES_AT_ONCE = 1 << 20
_TIE = 1 + 1e-10


class Neighbours(LockedClassifier):
    """The `n_neighbours` nearest rows of `points` vote for their `classes`, and so do any tied.

    Distance is Euclidean, after each gene is multiplied by its entry in `scales`.
    """

    kind: Literal["neighbours"] = "neighbours"
    n_neighbours: int = Field(ge=1, strict=True)
    scales: FloatVector
    points: FloatMatrix
    classes: IntVector

    @model_validator(mode="after")
    def _check(self) -> Self:
        shape = (len(self.classes), len(self.scales))
        require(self.points.shape == shape, "a class for each point and a scale for each gene")
        require(self.n_neighbours <= len(self.points), "no more neighbours than points")
        require((self.scales >= 0).all(), "no negative scale")
        with np.errstate(over="ignore"):
            require(np.isfinite(self.points * self.scales).all(), "finite scaled points")
        codes = np.unique(self.classes)
        require(np.array_equal(codes, np.arange(len(codes))), "classes numbered from 0")
        return self

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.scales), int(self.classes.max()) + 1

    @np.errstate(over="ignore")
    def probabilities(self, x: Floats) -> Floats:
        points, ballots = self.points * self.scales, np.eye(self.shape[1])[self.classes]
        # Laplace's correction, as in Weka.
        votes = np.full((len(x), self.shape[1]), 1 / len(points))
        step, last = max(1, _DISTANCES_AT_ONCE // len(points)), self.n_neighbours - 1
        for start in range(0, len(x), step):
            distances = cdist(x[start : start + step] * self.scales, points, "sqeuclidean")
            reach = np.partition(distances, last, axis=1)[:, [last]]
            votes[start : start + step] += (distances <= reach * _TIE) @ ballots
        return votes / votes.sum(axis=1, keepdims=True)
