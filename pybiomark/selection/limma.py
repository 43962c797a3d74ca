"""Ranking genes by limma's moderated F statistic."""

import numpy as np

from pybiomark._core.arrays import Floats, Ints
from pybiomark._core.design import independent_columns, indicators
from pybiomark._core.messages import warn
from pybiomark._core.moments import ClassMoments
from pybiomark._r.limma import moderated_test
from pybiomark.selection.base import Selector, best_first

_EXTREME_EXPONENT = 100


def _design(y: Ints, cohort: Ints | None) -> tuple[Floats, int]:
    """Cohort means and then class differences, with the number of those that can be estimated."""
    baseline = indicators(np.zeros_like(y) if cohort is None else cohort)
    design = np.hstack([baseline, indicators(y)[:, 1:]])
    design = design[:, independent_columns(design)]
    n_differences = design.shape[1] - baseline.shape[1]
    if cohort is not None and not n_differences:
        warn("No training cohort holds two classes, so limma cannot tell cohort from class.")
    if cohort is not None and (not n_differences or design.shape[1] == len(y)):
        return _design(y, None)
    return design, n_differences


class LimmaSelector(Selector):
    """Rank genes by limma's moderated F statistic, which for two classes is the moderated t².

    It runs `lmFit` and `eBayes` in R. Each cohort gets a mean of its own, so that classes are
    compared within cohorts. Samples of one group are correlated blocks, whose consensus
    correlation comes from at most 200 genes and 60 samples.

    Args:
        n_genes: How many genes to keep.
        trend: Let the prior variance depend on a gene's mean, as suits log counts.
        robust: Keep outlying variances from shaping the prior.
    """

    def __init__(
        self, *, n_genes: int | None = 10, trend: bool = False, robust: bool = False
    ) -> None:
        self.n_genes = n_genes
        self.trend = trend
        self.robust = robust

    def _rank(self, x: Floats, y: Ints) -> tuple[Floats, Ints]:
        cohort, groups = self._cohort, self._groups
        design, n_differences = _design(y, cohort)
        varies = (x != x[0]).any(axis=0)
        # F does not depend on the unit, but squares of extreme values overflow or vanish.
        if abs(exponent := np.frexp(max(x.max(), -x.min()))[1]) > _EXTREME_EXPONENT:
            x = np.ldexp(x, -exponent)
        if design.shape[1] == len(x) or not varies.any():
            # There is no variance to moderate, so only the distance between classes can rank.
            scores = ClassMoments.of(x, y).between
        else:
            has_blocks = groups is not None and groups.max() + 1 < len(groups)
            fit = moderated_test(
                x if varies.all() else x[:, varies],
                design,
                np.eye(design.shape[1])[:, -n_differences:],
                block=groups if has_blocks else None,
                trend=self.trend,
                robust=self.robust,
                for_ranking=True,
            )
            scores = np.zeros(x.shape[1])
            scores[varies] = np.nan_to_num(fit.f)
        return scores, best_first(scores, varies.astype(np.float64))
