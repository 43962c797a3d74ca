"""One decision tree, or a forest of them, as flat arrays."""

from typing import Literal, Self

import numpy as np
from pydantic import Field, model_validator

from pybiomark._core.arrays import Floats, Ints
from pybiomark._core.locked import FloatMatrix, FloatVector, IntVector, require
from pybiomark.classification.locked.base import LockedClassifier

_WALKS_AT_ONCE = 1 << 16


class Trees(LockedClassifier):
    """The mean, over the trees, of the class distribution in the leaf that a sample reaches.

    Split `i` sends a sample to `left[i]` if its gene `genes[i]` is at most `thresholds[i]`, and
    otherwise to `right[i]`. These two and `roots`, which has an entry for each tree, hold either
    the number of a later split, or `~k` (that is, -1 - k) for row `k` of `leaves`. Leaves may
    share a row, so trees that vote need only the identity matrix.
    """

    kind: Literal["trees"] = "trees"
    n_genes: int = Field(ge=1, lt=2**31, strict=True)
    roots: IntVector
    genes: IntVector
    thresholds: FloatVector
    left: IntVector
    right: IntVector
    leaves: FloatMatrix

    @model_validator(mode="after")
    def _check(self) -> Self:
        n_splits = len(self.genes)
        require(len(self.roots), "at least one tree")
        require(
            len(self.thresholds) == len(self.left) == len(self.right) == n_splits,
            "a threshold and two children for each split",
        )
        require(((self.genes >= 0) & (self.genes < self.n_genes)).all(), "splits on known genes")
        nodes = np.concatenate([self.roots, self.left, self.right])
        require(-len(self.leaves) <= nodes.min() and nodes.max() < n_splits, "nodes that exist")
        splits = nodes[nodes >= 0]
        require((np.bincount(splits, minlength=n_splits) == 1).all(), "one way to each split")
        for children in (self.left, self.right):
            is_later = children > np.arange(n_splits)
            require((is_later | (children < 0)).all(), "children that follow their parents")
        is_share = ((self.leaves >= 0) & (self.leaves <= 1)).all()
        require(is_share and np.allclose(self.leaves.sum(axis=1), 1), "leaves that add up to 1")
        return self

    @property
    def shape(self) -> tuple[int, int]:
        return self.n_genes, self.leaves.shape[1]

    def probabilities(self, x: Floats) -> Floats:
        shares = np.empty((len(x), self.leaves.shape[1]))
        step = max(1, _WALKS_AT_ONCE // len(self.roots))
        for start in range(0, len(x), step):
            reached = self._leaves_reached(x[start : start + step])
            for code, column in enumerate(self.leaves.T):
                shares[start : start + step, code] = column[reached].mean(axis=1)
        return shares

    def _leaves_reached(self, x: Floats) -> Ints:
        """Rows of `leaves`, samples by trees. All walks take their next step together."""
        nodes = np.tile(self.roots, len(x))
        walking = np.flatnonzero(nodes >= 0)
        while len(walking):
            at = nodes[walking]
            goes_left = x[walking // len(self.roots), self.genes[at]] <= self.thresholds[at]
            nodes[walking] = at = np.where(goes_left, self.left[at], self.right[at])
            walking = walking[at >= 0]
        return ~nodes.reshape(len(x), -1)
