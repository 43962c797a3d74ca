"""The baseline that every other selector must beat."""

from pybiomark._core.arrays import Floats, Ints
from pybiomark._core.moments import ClassMoments
from pybiomark.selection.base import Selector, best_first


class FTestSelector(Selector):
    """Rank genes by the one-way ANOVA F statistic.

    Args:
        n_genes: How many genes to keep.
    """

    def __init__(self, *, n_genes: int | None = 10) -> None:
        self.n_genes = n_genes

    def _rank(self, x: Floats, y: Ints) -> tuple[Floats, Ints]:
        f = ClassMoments.of(x, y).f
        return f, best_first(f)
