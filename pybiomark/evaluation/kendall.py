"""Kendall's coefficient of concordance."""

import numpy as np
import pandas as pd
from scipy import stats

from pybiomark._core.arrays import Floats


def kendall_concordance(values: Floats, *, alpha: float = 0.05) -> pd.DataFrame:
    """How far the measures rank a sample's genes alike, from 0 to 1, with ties allowed for.

    Args:
        values: Samples by genes by measures. A gene with a gap is left out for that sample.
        alpha: The level of `critical`.

    Returns:
        For each sample: `w`; the number of `genes`; the chi-squared `p` against unrelated
        rankings, whose `w` is about one over the number of measures; and the `critical` `w`.
    """
    w, counts, n_measures = (
        np.full(len(values), np.nan),
        np.zeros(len(values), int),
        values.shape[2],
    )
    for index, sample in enumerate(values):
        whole = sample[~np.isnan(sample).any(axis=1)]
        counts[index] = len(whole)
        ranks = stats.rankdata(whole, axis=0) - (len(whole) + 1) / 2
        if ranks.any():
            w[index] = (ranks.sum(axis=1) ** 2).sum() / (n_measures * (ranks**2).sum())
    df = np.maximum(counts - 1, 1)
    return pd.DataFrame(
        {
            "w": w,
            "genes": counts,
            "p": stats.chi2.sf(n_measures * df * w, df),
            "critical": stats.chi2.isf(alpha, df) / (n_measures * df),
        }
    )
