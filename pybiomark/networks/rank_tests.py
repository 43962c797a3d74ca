"""Tests of where genes stand in a ranking. Lower values rank better."""

import numpy as np
from scipy import stats

from pybiomark._core.arrays import Bools, Floats

_MOST_FOR_EXACT = 500


def position_p_values(values: Floats, is_null: Bools) -> Floats:
    """The share of null genes that rank at least as well as each gene, counting the gene itself.

    NaN if there is no null gene.
    """
    null = np.sort(values[is_null])
    if not len(null):
        return np.full(len(values), np.nan)
    return (np.searchsorted(null, values, side="right") + ~is_null) / (len(null) + ~is_null)


def ks_lower(these: Floats, others: Floats) -> tuple[float, float]:
    """The one-sided Kolmogorov-Smirnov statistic and p-value for `these` lying below `others`."""
    if not len(these) or not len(others):
        return np.nan, np.nan
    method = "exact" if len(these) + len(others) <= _MOST_FOR_EXACT else "asymp"
    test = stats.ks_2samp(these, others, alternative="greater", method=method)
    return float(test.statistic), float(test.pvalue)
