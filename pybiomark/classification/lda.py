"""The default classifier: a linear discriminant that trusts few samples' correlations little."""

import numpy as np

from pybiomark._core.arrays import Floats, Ints
from pybiomark._core.errors import InputError
from pybiomark._core.moments import ClassMoments
from pybiomark.classification.base import Classifier
from pybiomark.classification.locked.linear import Linear


class ShrunkenLDA(Classifier):
    """Linear discriminant analysis with equal priors, its covariance pulled towards the diagonal.

    Args:
        shrinkage: How far, above 0 and up to 1.
    """

    def __init__(self, *, shrinkage: float = 0.6) -> None:
        self.shrinkage = shrinkage

    def _learn(self, x: Floats, y: Ints) -> Linear:
        if not 0 < self.shrinkage <= 1:
            raise InputError(f"shrinkage must be above 0 and at most 1, not {self.shrinkage}.")
        moments = ClassMoments.of(x, y)
        spread = np.sqrt(moments.within + 1e-3 * moments.between / len(x))
        spread[spread == 0] = np.inf
        centre = moments.means.mean(axis=0)
        means = (moments.means - centre) / spread
        scaled = np.sqrt((1 - self.shrinkage) / max(1, moments.residual_df))
        _, singular, axes = np.linalg.svd(
            scaled * (x - moments.means[y]) / spread, full_matrices=False
        )
        damping = singular**2 / (singular**2 + self.shrinkage)
        directions = (means - (means @ axes.T * damping) @ axes) / self.shrinkage
        weights = directions / spread
        return Linear(
            weights=weights, intercepts=-0.5 * (directions * means).sum(axis=1) - weights @ centre
        )
