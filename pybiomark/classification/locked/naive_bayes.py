"""Independent normal distributions over rounded values."""

from typing import Literal, Self

import numpy as np
from pydantic import model_validator
from scipy.special import ndtr

from pybiomark._core.arrays import Floats
from pybiomark._core.locked import FloatMatrix, FloatVector, require
from pybiomark.classification.locked.base import LockedClassifier, softmax

# No single gene may rule a class out.
_LEAST_LIKELIHOOD = 1e-75


def rounded(x: Floats, widths: Floats) -> Floats:
    """Each value as the nearest multiple of its gene's bin width."""
    return np.rint(x / widths) * widths


class BinnedGaussians(LockedClassifier):
    """A value's likelihood is the mass in its bin of a normal distribution for its gene and class.

    `means` and `deviations` are classes by genes; `widths` holds each gene's bin width.
    """

    kind: Literal["naive_bayes"] = "naive_bayes"
    priors: FloatVector
    widths: FloatVector
    means: FloatMatrix
    deviations: FloatMatrix

    @model_validator(mode="after")
    def _check(self) -> Self:
        shape = (len(self.priors), len(self.widths))
        require(self.means.shape == self.deviations.shape == shape, "tables of classes by genes")
        require((self.widths > 0).all() and (self.deviations > 0).all(), "positive spreads")
        require(
            (self.priors > 0).all() and np.isclose(self.priors.sum(), 1), "priors that add to 1"
        )
        return self

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.widths), len(self.priors)

    @np.errstate(over="ignore")
    def probabilities(self, x: Floats) -> Floats:
        centres, half = rounded(np.ascontiguousarray(x), self.widths), self.widths / 2
        scores = np.tile(np.log(self.priors), (len(x), 1))
        for code, (mean, deviation) in enumerate(zip(self.means, self.deviations, strict=True)):
            # Taken in the lower tail, where the difference keeps its digits.
            offset = -np.abs(centres - mean)
            mass = ndtr((offset + half) / deviation) - ndtr((offset - half) / deviation)
            scores[:, code] += np.log(np.maximum(mass, _LEAST_LIKELIHOOD)).sum(axis=1)
        return softmax(scores)
