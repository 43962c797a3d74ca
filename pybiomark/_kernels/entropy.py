"""Cutting genes where the class entropy falls most: MDL discretisation, and C4.5's splits.

Entropies are sums of n·log2(n) terms, held as integers in units of 2**-32 bits. A scan then
updates them in constant time without drift, and equal partitions score exactly the same.
"""

from collections.abc import Iterator

import numpy as np

from pybiomark._core.arrays import Floats, Ints
from pybiomark._core.moments import column_blocks
from pybiomark._kernels.jit import kernel

_BIT = 2.0**32
_C45_TOLERANCE = 1e-6


def information_gains(x: Floats, y: Ints) -> Floats:
    """Each gene's information about the classes, in bits, after MDL discretisation."""
    terms, y = _terms(len(y)), y.astype(np.int64)
    gains = np.empty(x.shape[1])
    for block, values, order in _sorted_blocks(x):
        _discretise(values, order, y, terms, gains[block])
    return gains


def c45_cuts(x: Floats, y: Ints, least_side: int, gaps: Floats) -> tuple[Floats, Ints]:
    """Each gene's best cut: its gain less C4.5's charge for the choice, and the size of its left.

    A cut leaves `least_side` samples on each side, and parts values further apart than the gene's
    entry in `gaps`. A gene without one has a gain of zero.
    """
    terms, y = _terms(len(y)), y.astype(np.int64)
    gains, sizes = np.zeros(x.shape[1]), np.zeros(x.shape[1], dtype=np.int64)
    for block, values, order in _sorted_blocks(x):
        _cut_once(values, order, y, terms, least_side, gaps[block], gains[block], sizes[block])
    return gains, sizes


def _terms(n: int) -> Ints:
    counts = np.arange(n + 1)
    return np.rint(counts * np.log2(np.maximum(counts, 1)) * _BIT).astype(np.int64)


def _sorted_blocks(x: Floats) -> Iterator[tuple[slice, Floats, Ints]]:
    """Runs of genes as rows, each with the order of its samples."""
    for block in column_blocks(x):
        values = np.array(x[:, block].T, order="C")
        yield block, values, values.argsort(axis=1)


@kernel
def _tally(order: Ints, y: Ints, terms: Ints, counts: Ints) -> tuple[int, int]:
    """Fill in the class counts; return the size times the entropy, and the classes present."""
    counts[:] = 0
    for sample in order:
        counts[y[sample]] += 1
    disorder, present = terms[len(order)], 0
    for count in counts:
        disorder -= terms[count]
        present += count > 0
    return disorder, present


@kernel
def _best_cut(
    values: Floats,
    order: Ints,
    y: Ints,
    terms: Ints,
    counts: Ints,
    left: Ints,
    least_side: int,
    gap: float,
    tolerance: int,
) -> tuple[np.int64, int, int]:
    """The left size and the saving of the first best cut, and how many cuts there were."""
    n = np.uint64(len(order))
    one, least = np.uint64(1), np.uint64(least_side)
    left[:] = 0
    change = best_saving = n_cuts = 0
    best_size = np.uint64(0)
    # Unsigned indices spare the checks for negative ones.
    for position in range(n - min(n, least)):
        sample, size = np.uint64(order[position]), position + one
        code = np.uint64(y[sample])
        moved = np.uint64(left[code])
        waiting = np.uint64(counts[code]) - moved
        left[code] += 1
        change += terms[moved + one] - terms[moved] + terms[waiting - one] - terms[waiting]
        is_cut = (size >= least) & (values[np.uint64(order[size])] - values[sample] > gap)
        n_cuts += is_cut
        saving = (change + terms[n] - terms[size] - terms[n - size]) * is_cut
        is_better = saving > best_saving + tolerance
        best_size = size if is_better else best_size
        best_saving = saving if is_better else best_saving
    return np.int64(best_size), best_saving, n_cuts


@kernel
def _discretise(values: Floats, orders: Ints, y: Ints, terms: Ints, gains: Floats) -> None:
    n_samples = len(y)
    totals = np.zeros(y.max() + 1, dtype=np.int64)
    counts, left = np.zeros_like(totals), np.zeros_like(totals)
    whole = _tally(orders[0], y, terms, totals)
    stops = np.empty(n_samples, dtype=np.int64)
    for gene in range(len(values)):
        # The bins still to try run from `start` to each entry of a stack of stops.
        start, depth, saved = 0, 0, 0
        stops[0] = n_samples
        while depth >= 0:
            order = orders[gene, start : stops[depth]]
            n = len(order)
            is_whole = n == n_samples
            disorder, k = whole if is_whole else _tally(order, y, terms, counts)
            present = totals if is_whole else counts
            size, saving, n_cuts = _best_cut(
                values[gene], order, y, terms, present, left, np.int64(1), 0.0, np.int64(0)
            )
            is_worth_it = False
            if k > 1 and size > 0:
                cost = np.log2(n_cuts * (1 - 2 * 3.0**-k)) + k * (
                    np.log2(3.0) - disorder / _BIT / n
                )
                # The two sides only add to the cost, and most cuts fail without them.
                if saving > cost * _BIT:
                    for side in (order[:size], order[size:]):
                        side_disorder, side_k = _tally(side, y, terms, left)
                        cost += side_k * side_disorder / _BIT / len(side)
                    is_worth_it = saving > cost * _BIT
            if is_worth_it:
                saved += saving
                depth += 1
                stops[depth] = start + size
            else:
                start = stops[depth]
                depth -= 1
        gains[gene] = saved / _BIT / n_samples


@kernel
def _cut_once(
    values: Floats,
    orders: Ints,
    y: Ints,
    terms: Ints,
    least_side: int,
    gaps: Floats,
    gains: Floats,
    sizes: Ints,
) -> None:
    counts = np.zeros(y.max() + 1, dtype=np.int64)
    left = np.zeros_like(counts)
    _tally(orders[0], y, terms, counts)
    tolerance = np.int64(_C45_TOLERANCE * len(y) * _BIT)
    for gene in range(len(values)):
        sizes[gene], saving, n_cuts = _best_cut(
            values[gene], orders[gene], y, terms, counts, left, least_side, gaps[gene], tolerance
        )
        if sizes[gene]:
            gains[gene] = (saving / _BIT - np.log2(n_cuts)) / len(y)
