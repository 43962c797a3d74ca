"""Deciding what kind of numbers a matrix holds."""

from typing import Any, Literal, get_args

import numpy as np

from pybiomark._core.arrays import Floats, dense
from pybiomark._core.history import history
from pybiomark._core.options import one_of

Scale = Literal["log", "linear", "counts", "beta", "probes"]

DESCRIPTIONS: dict[Scale, str] = {
    "log": "on a log-like scale, and are used as they are",
    "linear": "linear intensities, and will be log2-transformed",
    "counts": "counts, and will be scaled for sequencing depth and log2-transformed",
    "beta": "between 0 and 1, like methylation betas, and are used as they are",
    "probes": "raw Affymetrix probe intensities, and will be summarised by RMA",
}
_LARGEST_LOG = 50.0
"""Ct values reach 45."""
_LARGEST_SKEWED_LOG = 25.0
_QUANTILES = np.array([0.01, 0.5, 0.9, 0.99, 0.999])
_CELLS_INSPECTED = 300_000


def checked_scale(scale: str) -> Scale:
    """`scale` if it is one; otherwise an error that lists the scales."""
    return one_of(scale, get_args(Scale), "scale")


def described(scale: Scale, *, is_stated: bool = False) -> str:
    """The sentence that tells the user of a scale."""
    basis = "as stated" if is_stated else "set scale to override"
    return f'The values are {DESCRIPTIONS[scale]} (scale "{scale}"; {basis}).'


def _inspected(x: Any) -> Floats:
    """The known values, sorted, of evenly spaced whole samples, so gene order plays no part."""
    rows = x[:: max(1, min(x.shape[0] // 5, x.shape[0] * x.shape[1] // _CELLS_INSPECTED))]
    values = dense(rows).astype(np.float64).ravel("K")
    values.sort()
    return values[values.searchsorted(-np.inf, "right") : values.searchsorted(np.inf)]


def detect_scale(x: Any) -> Scale:
    """The scale of a dense or sparse matrix, samples by genes, from its values alone."""
    values = _inspected(x)
    if not values.size:
        return "log"
    least, most = values[0], values[-1]
    if least >= 0 and most <= 1:
        return "beta"
    # Zeros, or a floor, can fill most of a matrix and say nothing about the rest.
    above = values[values > least] if most > least else values
    low, median, upper, high, top = above[np.rint(_QUANTILES * (len(above) - 1)).astype(int)]
    if least >= 0 and most <= 100 and low < 15 and upper > 70:
        return "log"  # Percentages, as of methylation.
    # Estimated counts, as from RSEM or Salmon, are whole for many genes but not for all.
    if 0 <= least <= 1 and most > 10 and np.mean(above == np.round(above)) > 0.3:
        return "counts"
    # Intensities have a long right tail. Standardised or centred values, however large, have not.
    skew = (high - median) / max(median - low, 1e-12)
    if top > _LARGEST_LOG:
        return "linear" if skew > 2 or (least >= 0 and median > _LARGEST_LOG) else "log"
    if least >= 0 and skew > 4 and top > _LARGEST_SKEWED_LOG:
        return "linear"
    # Unlogged ratios, as from two-colour arrays, are positive, skewed and near one.
    return "linear" if least > 0 and skew > 3 and median < 2 and low < median / 2 else "log"


def recorded_scale(adata: Any, detected: Scale) -> Scale | None:
    """The scale on record for `X`, unless its values have since come to look different."""
    record = history(adata)
    is_current = "scale" in record and record.get("detected_scale", detected) == detected
    return checked_scale(record["scale"]) if is_current else None


def scale_of(
    adata: Any, matrix: Any, layer: str | None, asked: str | None, notes: list[str]
) -> Scale:
    """The scale asked for, else the one recorded, else the one detected, which joins `notes`."""
    if asked is not None:
        return checked_scale(asked)
    detected = detect_scale(matrix)
    if layer is None and (recorded := recorded_scale(adata, detected)):
        return recorded
    notes.append(described(detected))
    return detected
