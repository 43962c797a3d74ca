"""GSEA-ANOVA: do a set's genes tell the classes apart better than annotated genes at large?"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy.special import chdtrc, fdtrc, stdtr

from pybiomark._core.arrays import Floats, Ints
from pybiomark._core.design import indicators
from pybiomark._core.errors import InputError
from pybiomark._core.moments import ClassMoments
from pybiomark._core.multiple_testing import benjamini_hochberg
from pybiomark._r.limma import squeezed_variances
from pybiomark.pathways.membership import Membership


@dataclass(frozen=True)
class Anova:
    """Each gene's one-way mean squares on its known values, and their degrees of freedom."""

    between: Floats
    within: Floats
    df_between: Floats
    df_within: Floats

    @classmethod
    def of(cls, x: Floats, y: Ints) -> Self:
        moments = ClassMoments.of(x, y)
        between, within = moments.between, moments.within
        df_between, df_within = np.outer([y.max(), moments.residual_df], np.ones(len(within)))
        if len(gappy := np.flatnonzero(np.isnan(within))):
            values, members = x[:, gappy], indicators(y).T
            counts = members @ ~np.isnan(values)
            values = values - np.nanmin(values, axis=0)
            means = members @ np.nan_to_num(values) / np.maximum(counts, 1)
            n_classes, spread = (counts > 0).sum(axis=0), means - np.nanmean(values, axis=0)
            df_between[gappy], df_within[gappy] = n_classes - 1, counts.sum(axis=0) - n_classes
            with np.errstate(divide="ignore", invalid="ignore"):
                between[gappy] = (counts * spread**2).sum(axis=0) / df_between[gappy]
                within[gappy] = np.nansum((values - means[y]) ** 2, axis=0) / df_within[gappy]
        return cls(between, within, df_between, df_within)

    @property
    def f(self) -> Floats:
        """NaN where it has no finite logarithm."""
        # Below these ratios, what is left of either mean square is rounding error.
        is_usable = (self.between > 1e-24 * self.within) & (self.within > 1e-24 * self.between)
        return np.divide(
            self.between, self.within, np.full(len(is_usable), np.nan), where=is_usable
        )

    def moderated_p(self) -> Floats:
        """The adjusted p-values of limma's moderated F test; 1 for a gene that cannot be tested.

        limma moderates the variances, which is all that it needs of the values.
        """
        varies, p = (self.between > 0) | (self.within > 0), np.full(len(self.within), np.nan)
        df = self.df_within[varies]
        variances, prior_df = squeezed_variances(np.nan_to_num(self.within[varies]), df)
        df_between, f = self.df_between[varies], self.between[varies] / variances
        is_sure = np.isinf(prior_df)
        p[varies] = (
            chdtrc(df_between, df_between * f) if is_sure else fdtrc(df_between, df + prior_df, f)
        )
        return np.nan_to_num(benjamini_hochberg(p), nan=1)


def gsea_anova(f: Floats, sets: Membership, min_size: int, one_sided: bool) -> pd.DataFrame:
    """Welch's t of each set's log2 F against that of all genes in any set, best first."""
    is_usable = ~np.isnan(f)
    sets = sets.among(np.flatnonzero(is_usable))
    logs, annotated = np.log2(f[is_usable]), sets.annotated
    sets = sets.at_least(min_size)
    logs -= logs[annotated].mean()
    sizes, total = sets.sizes, len(annotated)
    if not (theirs := logs[annotated].var(ddof=1) / total):
        raise InputError("All the genes in the sets have the same F statistic. Check the values.")
    means = sets.matrix @ logs / sizes
    ours = np.maximum(sets.matrix @ logs**2 / sizes - means**2, 0) / (sizes - 1)
    t = means / np.sqrt(ours + theirs)
    df = (ours + theirs) ** 2 / (ours**2 / (sizes - 1) + theirs**2 / (total - 1))
    p = stdtr(df, -t) if one_sided else 2 * stdtr(df, -np.abs(t))
    columns = {"size": sizes.astype(np.int64), "t": t, "p": p, "p_adjusted": benjamini_hochberg(p)}
    table = pd.DataFrame(columns, index=sets.sets)
    table["direction"] = np.where(t > 0, "discriminating", "flatter")
    return table.sort_values("p", kind="stable")
