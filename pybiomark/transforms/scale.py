"""Deciding what kind of numbers a matrix holds."""

from typing import Any, Literal, get_args

import numpy as np

from pybiomark._core.arrays import Floats
from pybiomark._core.messages import one_of

Scale = Literal["log", "linear", "counts", "beta", "probes"]

DESCRIPTIONS: dict[Scale, str] = {
    "log": "on a log-like scale, and are used as they are",
    "linear": "linear intensities, and will be log2-transformed",
    "counts": "counts, and will be scaled for sequencing depth and log2-transformed",
    "beta": "methylation beta values, and are used as they are",
    "probes": "raw Affymetrix probe intensities, and will be summarised by RMA",
}
_LARGEST_LOG = 50.0
_CELLS_INSPECTED = 2_000_000


def checked_scale(scale: str) -> Scale:
    """`scale` if it is one; otherwise an error that lists the scales."""
    return one_of(scale, get_args(Scale), "scale")


def _inspected(x: Any) -> Floats:
    """The known values of evenly spaced samples: whole rows, so gene order plays no part."""
    rows = x[:: max(1, min(x.shape[0] // 20, x.shape[0] * x.shape[1] // _CELLS_INSPECTED))]
    values = np.asarray(rows.toarray() if hasattr(rows, "toarray") else rows, dtype=np.float64)
    return values[np.isfinite(values)]


def detect_scale(x: Any) -> Scale:
    """The scale of a dense or sparse matrix, samples by genes, from its values alone."""
    values = _inspected(x)
    if not values.size:
        return "log"
    least, most = values.min(), values.max()
    if least >= 0 and most <= 1:
        return "beta"
    low, median, high = np.quantile(values, [0.01, 0.5, 0.99])
    # Intensities have a long right tail. Standardised or centred values, however large, have not.
    skew = (high - median) / max(median - low, 1e-12)
    if least >= 0 and (values == np.round(values)).all() and (least <= 1 and most > 10):
        return "counts"
    if most > _LARGEST_LOG:
        return "linear" if skew > 2.5 or (least > 0 and median > _LARGEST_LOG) else "log"
    # Unlogged ratios, as from two-colour arrays, are positive, skewed and near one.
    return "linear" if least > 0 and skew > 4 and median < 2 and low < median / 2 else "log"
