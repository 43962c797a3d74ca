"""Steering a one-gene-at-a-time choice towards the classes that are still confused."""

import numpy as np

from pybiomark._core.arrays import Floats

DEPTH_IF_UNLIMITED = 100


class ClassPairs:
    """How far apart the genes chosen so far have put each pair of classes.

    Args:
        centroids: Classes by genes, in standard deviations within classes.
    """

    def __init__(self, centroids: Floats) -> None:
        self._centroids = centroids
        self._distances = np.diag(np.full(len(centroids), np.inf))

    def add(self, gene: int) -> None:
        self._distances += np.subtract.outer(*[self._centroids[:, gene]] * 2) ** 2

    def relevance(self, centroids: Floats) -> Floats:
        """Each gene's squared differences between these centroids, summed over pairs of classes.

        A pair weighs as much as Bhattacharyya's bound on its error, whatever its size.
        """
        weights = np.exp((self._distances.min() - self._distances) / 8)
        laplacian = np.diag(weights.sum(axis=1)) - weights
        return np.maximum(np.einsum("kg,kg->g", centroids, laplacian @ centroids), 0)
