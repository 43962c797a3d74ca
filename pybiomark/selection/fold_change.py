"""The filter of Scheubert et al. (2011): significant genes, by fold change."""

import numpy as np
from scipy import special

from pybiomark._core.arrays import Floats, Ints
from pybiomark._core.moments import ClassMoments
from pybiomark._core.multiple_testing import q_values
from pybiomark._core.options import share, whole_number
from pybiomark.selection.base import Selector, best_first


def _p_values(moments: ClassMoments) -> Floats:
    """Welch's t-test, or else one-way ANOVA. Missing for a constant gene."""
    counts = moments.counts[:, None]
    if len(counts) == 2 and counts.min() > 1:
        errors = moments.squares / (counts * (counts - 1))
        variance = errors.sum(axis=0)
        with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
            t = np.ptp(moments.means, axis=0) / np.sqrt(variance)
            df = 1 / ((errors / variance) ** 2 / (counts - 1)).sum(axis=0)
        return 2 * special.stdtr(np.where(variance > 0, df, 1), -t)
    p = special.fdtrc(len(counts) - 1, moments.residual_df, moments.f)
    return np.where(moments.between + moments.within > 0, p, np.nan)


class FoldChangeSelector(Selector):
    """Keep the genes that differ significantly between classes, largest fold change first.

    The test is Welch's t-test, or one-way ANOVA if there are more than two classes or a class has
    one sample. Values must be on a log scale: the fold change is the largest class mean less the
    smallest. If fewer than `n_genes` pass, the rest are those with the smallest p-values.

    Args:
        n_genes: How many genes to keep; None for exactly those that pass.
        max_q: The largest q-value (Storey's false discovery rate) that passes.

    Attributes:
        scores_: The fold change of a gene that passes; for any other, minus its p-value.
        fold_changes_: Each gene's fold change.
        p_values_: Each gene's p-value; missing if it is constant.
        q_values_: Each gene's q-value.
        n_passed_: How many genes pass.
    """

    def __init__(self, *, n_genes: int | None = 1000, max_q: float = 0.1) -> None:
        self.n_genes = n_genes
        self.max_q = max_q

    def _rank(self, x: Floats, y: Ints) -> tuple[Floats, Ints]:
        moments = ClassMoments.of(x, y)
        self.fold_changes_ = np.ptp(moments.means, axis=0)
        self.p_values_ = _p_values(moments)
        self.q_values_ = q_values(self.p_values_)
        passes = self.q_values_ <= share(self.max_q, "max_q")
        self.n_passed_ = int(passes.sum())
        scores = np.where(passes, self.fold_changes_, -np.nan_to_num(self.p_values_, nan=1.0))
        return scores, best_first(scores, self.fold_changes_, moments.within)

    def subset(self, size: int | None) -> Ints:
        """The columns of the best `size` genes; for None, of those that pass."""
        return super().subset(self.n_passed_ if size is None else size)


def prefiltered(x: Floats, y: Ints, n_candidates: int | None, least: int | None = None) -> Ints:
    """The columns, in their own order, that the filter leaves for a slower method to search."""
    if n_candidates is not None:
        n_candidates = max(whole_number(n_candidates, "n_candidates"), int(least or 0))
    if n_candidates is None or x.shape[1] <= n_candidates:
        return np.arange(x.shape[1])
    return FoldChangeSelector(n_genes=n_candidates).fit(x, y).get_support(indices=True)
