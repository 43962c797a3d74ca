"""A classifier whose log-probabilities are linear in the genes."""

from typing import Literal, Self

from pydantic import model_validator

from pybiomark._core.arrays import Floats
from pybiomark._core.locked import FloatMatrix, FloatVector, require
from pybiomark.classification.locked.base import LockedClassifier, row_products, softmax


class Linear(LockedClassifier):
    """The softmax of `weights` (classes by genes) times a sample, plus `intercepts`.

    With `bounds`, each gene is first clipped to lie between its values in their two rows.
    """

    kind: Literal["linear"] = "linear"
    weights: FloatMatrix
    intercepts: FloatVector
    bounds: FloatMatrix | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        require(len(self.weights) == len(self.intercepts), "an intercept for each class")
        if self.bounds is not None:
            require(self.bounds.shape == (2, self.shape[0]), "two bounds for each gene")
            require((self.bounds[0] <= self.bounds[1]).all(), "the lower bounds first")
        return self

    @property
    def shape(self) -> tuple[int, int]:
        return self.weights.shape[1], self.weights.shape[0]

    def probabilities(self, x: Floats) -> Floats:
        x = x if self.bounds is None else x.clip(*self.bounds)
        return softmax(row_products(x, self.weights) + self.intercepts)
