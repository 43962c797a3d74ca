"""Ranking genes by information gain, as in Scheubert et al. (2011)."""

from pybiomark._core.arrays import Floats, Ints
from pybiomark._core.moments import ClassMoments
from pybiomark.selection.base import Selector, best_first


class InfoGainSelector(Selector):
    """Rank genes by what they tell about the class, as Weka's `InfoGainAttributeEval` does.

    Each gene is cut into bins for as long as a cut passes Fayyad and Irani's minimum description
    length test. Scores depend only on the order of a gene's values, so many are equal; the F
    statistic orders those.

    Args:
        n_genes: How many genes to keep.

    Attributes:
        scores_: The gain in bits; exactly zero for a gene with no accepted cut.
    """

    def __init__(self, *, n_genes: int | None = 10) -> None:
        self.n_genes = n_genes

    def _rank(self, x: Floats, y: Ints) -> tuple[Floats, Ints]:
        from pybiomark._kernels.entropy import information_gains

        gains = information_gains(x, y)
        return gains, best_first(gains, ClassMoments.of(x, y).f)
