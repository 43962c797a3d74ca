"""Genes drawn by lot: what a panel must beat to mean anything."""

import numpy as np

from pybiomark._core.arrays import Floats, Ints
from pybiomark._core.parallel import spawn_seeds
from pybiomark.selection.base import Selector, best_first


class RandomSelector(Selector):
    """Rank genes at random.

    Args:
        n_genes: How many genes to keep.
        random_state: The seed of the draw.
    """

    def __init__(self, *, n_genes: int | None = 10, random_state: int | None = 0) -> None:
        self.n_genes = n_genes
        self.random_state = random_state

    def _rank(self, x: Floats, y: Ints) -> tuple[Floats, Ints]:
        scores = np.random.default_rng(spawn_seeds(self.random_state, 1)).random(int(x.shape[1]))
        return scores, best_first(scores)
