"""GSEA-ANOVA: do a set's genes tell the classes apart better than annotated genes at large?"""

import numpy as np
import pandas as pd
from scipy.special import stdtr

from pybiomark._core.arrays import Floats, Ints
from pybiomark._core.errors import InputError
from pybiomark._core.moments import ClassMoments
from pybiomark._core.multiple_testing import benjamini_hochberg
from pybiomark.pathways.membership import Membership


def f_statistics(x: Floats, y: Ints) -> Floats:
    """Each gene's one-way F on its known values; NaN where it has no finite logarithm."""
    moments = ClassMoments.of(x, y)
    between, within = moments.between, moments.within
    if len(gappy := np.flatnonzero(np.isnan(within))):
        values, members = x[:, gappy], np.eye(y.max() + 1)[:, y]
        counts = members @ ~np.isnan(values)
        values = values - np.nanmin(values, axis=0)
        means = members @ np.nan_to_num(values) / np.maximum(counts, 1)
        n_classes, spread = (counts > 0).sum(axis=0), means - np.nanmean(values, axis=0)
        with np.errstate(divide="ignore", invalid="ignore"):
            between[gappy] = (counts * spread**2).sum(axis=0) / (n_classes - 1)
            within[gappy] = np.nansum((values - means[y]) ** 2, 0) / (counts.sum(0) - n_classes)
    # Below these ratios, what is left of either mean square is rounding error.
    is_usable = (between > 1e-24 * within) & (within > 1e-24 * between)
    return np.divide(between, within, out=np.full(len(within), np.nan), where=is_usable)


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
