"""Small slices of the real data, as arrays, for comparing estimators with reference programs."""

import functools

import numpy as np

from benchmarks.data import cohort
from tests.support import shared


@functools.cache
def _whole(folder):
    shared(folder)
    return cohort(folder)


def real_arrays(folder, genes=slice(None), label="class"):
    """Some columns of a data set, and its class codes."""
    values, sheet = _whole(folder)
    codes = np.unique(sheet[label].to_numpy(str), return_inverse=True)[1]
    return values.to_numpy(dtype=np.float64)[:, genes], codes
