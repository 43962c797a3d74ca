"""Hypergeometric tails for whole tables of sets, which SciPy would take one at a time."""

import numpy as np
from scipy.special import gammaln

from pybiomark._core.arrays import Floats, Ints


def tails(hits: Ints, size: Ints, drawn: Ints | int, total: int) -> tuple[Floats, Floats]:
    """P(X >= hits) and P(X <= hits), where X counts a set's genes among those `drawn`."""
    hits, size, drawn = np.broadcast_arrays(hits, size, drawn)
    cells = np.array([hits, size - hits, drawn - hits, total - size - drawn + hits])
    log_factorial = gammaln(np.arange(total + 1) + 1.0)
    margins = np.array([size, total - size, drawn, total - drawn])
    point = np.exp(
        log_factorial[margins].sum(axis=0) - log_factorial[total] - log_factorial[cells].sum(axis=0)
    )
    # Only the tail that leads away from the mean is summed, since its terms fall quickly.
    is_high = hits * total >= size * drawn
    a, b, c, d = np.where(is_high, cells, cells[[1, 0, 3, 2]]).reshape(4, -1).astype(np.float64)
    beyond, term, live, step = np.zeros(a.size), np.ones(a.size), np.arange(a.size), 0
    while len(live):
        term *= (b[live] - step) * (c[live] - step) / ((a[live] + step + 1) * (d[live] + step + 1))
        beyond[live] += term
        matters = term > 1e-17
        live, term, step = live[matters], term[matters], step + 1
    further = point * beyond.reshape(point.shape)
    near, far = np.minimum(point + further, 1.0), 1.0 - further
    return np.where(is_high, near, far), np.where(is_high, far, near)


def ease(hits: Ints, size: Ints, drawn: Ints | int, total: int) -> Floats:
    """The upper tail after one hit is taken off the list, so that a lone hit counts for nothing."""
    taken = np.minimum(hits, 1)
    fewer = drawn - taken
    # A list that holds nearly every gene may be unable to lose a hit; its p-value is then 1.
    return tails(np.maximum(hits - taken, size + fewer - total), size, fewer, total)[0]
