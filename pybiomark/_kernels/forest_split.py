"""The best split of a node, searched in eight genes at once.

A node is a run of entries in order of class. An entry is a sample's number in its upper 32 bits,
and its class and its weight (how often it was drawn) in the lower. A key is those lower bits under
the sample's rank in a gene. Sorting networks order the keys of eight genes with no branch that
depends on the data, and one pass then scores every cut of all eight.
"""

from typing import Any

import numpy as np

from pybiomark._kernels.forest_lanes import gather, load_row, network, store_row
from pybiomark._kernels.jit import inlined
from pybiomark._kernels.lanes import LANES, floats, ints, to_floats, where
from pybiomark._kernels.random import below

Cut = tuple[np.float32, int, int, int, int]
WEIGHT_BITS = 3
MOST_WEIGHT = (1 << WEIGHT_BITS) - 1
CLASS_MASK = (1 << 31) - 1 - MOST_WEIGHT
_LARGEST_KEY = (1 << 31) - 1
_LEAST_GAIN = 1e-3
"""In samples' worth of impurity. Less than this is rounding error."""

# Batcher's networks: odd-even within a block of eight rows, bitonic to merge blocks.
_EIGHT = [
    (0, 1), (2, 3), (4, 5), (6, 7), (0, 2), (1, 3), (4, 6), (5, 7), (1, 2), (5, 6),
    (0, 4), (1, 5), (2, 6), (3, 7), (2, 4), (3, 5), (1, 2), (3, 4), (5, 6),
]  # fmt: skip
_FINISH = [(i, i + gap) for gap in (4, 2, 1) for i in range(8) if not i & gap]
_sort_block = network(_EIGHT)
_finish_block = network(_FINISH)
_fold_blocks = network([(i, 15 - i) for i in range(8)])
_pair_blocks = network([(i, 8 + i) for i in range(8)])


@inlined
def _sort(keys: Any, size: int) -> None:
    """Sort each lane of the first `size` rows. Rows past the last block count as infinite."""
    for row in range(8):
        store_row(keys, size + row, ints(_LARGEST_KEY))
    n_blocks = (size + 7) >> 3
    for block in range(n_blocks):
        _sort_block(keys, (block,))
    half = 1
    while half < n_blocks:
        block = half
        while block < n_blocks:
            _fold_blocks(keys, (block ^ (2 * half - 1), block))
            block = (block + 1) | half
        gap = half >> 1
        while gap:
            block = gap
            while block < n_blocks:
                _pair_blocks(keys, (block ^ gap, block))
                block = (block + 1) | gap
            gap >>= 1
        for block in range(n_blocks):
            _finish_block(keys, (block,))
        half *= 2


@inlined
def _score_gini(room: Any, size: int, n_present: int, weight: int, low_bits: Any) -> None:
    """Leave each lane's best gain and its row in `room`.

    The fall in weight times Gini impurity is sum(excess ** 2) / (weight * left * right), where a
    class's excess is weight * (its weight on the left) - left * (its weight in the node).
    """
    class_bits, weight_bits, zero = low_bits & ints(CLASS_MASK), ints(MOST_WEIGHT), floats(0)
    # Of two classes, one's excess is minus the other's, and the last pass does for both.
    n_earlier = 0 if n_present == 2 else n_present - 1
    for k in range(n_earlier):
        code, excess, carried = ints(room.present[k]), zero, floats(k > 0)
        inside, outside = floats(weight - room.totals[k]), floats(-room.totals[k])
        for row in range(size - 1):
            key = load_row(room.keys, row)
            step = where(key & class_bits == code, inside, outside)
            excess = excess + to_floats(key & weight_bits) * step
            store_row(room.sums, row, load_row(room.sums, row) * carried + excess * excess)
    k = n_present - 1
    code, excess, left, whole = ints(room.present[k]), zero, zero, floats(weight)
    inside, outside = floats(weight - room.totals[k]), floats(-room.totals[k])
    best, best_row, key = floats(-1), ints(0), load_row(room.keys, 0)
    for row in range(size - 1):
        drawn, following = to_floats(key & weight_bits), load_row(room.keys, row + 1)
        left = left + drawn
        excess = excess + drawn * where(key & class_bits == code, inside, outside)
        squares = excess * excess
        if n_earlier:
            squares = squares + load_row(room.sums, row)
        gain = where(key | low_bits < following, squares / (left * (whole - left)), floats(-1))
        best_row = where(best < gain, ints(row), best_row)
        best, key = where(best < gain, gain, best), following
    store_row(room.gains, 0, best * floats((1 if n_earlier else 2) / weight))
    store_row(room.rows, 0, best_row)


@inlined
def _spread(x_log_x: Any, part: Any, whole: int) -> Any:
    """Minus `whole` times the entropy of cutting `part` from it."""
    both = gather(x_log_x, 0, part) + gather(x_log_x, 0, ints(whole) - part)
    return both - floats(x_log_x[whole])


@inlined
def _score_entropy(
    room: Any, size: int, n_present: int, weight: int, low_bits: Any, x_log_x: Any
) -> None:
    """As `_score_gini`, for the fall in weight times entropy."""
    class_bits, weight_bits = low_bits & ints(CLASS_MASK), ints(MOST_WEIGHT)
    for k in range(n_present):
        code, left, carried = ints(room.present[k]), ints(0), floats(k > 0)
        for row in range(size - 1):
            key = load_row(room.keys, row)
            left = left + where(key & class_bits == code, key & weight_bits, ints(0))
            earlier = load_row(room.sums, row) * carried
            store_row(room.sums, row, earlier + _spread(x_log_x, left, room.totals[k]))
    best, best_row, left = floats(-np.inf), ints(0), ints(0)
    for row in range(size - 1):
        key = load_row(room.keys, row)
        left = left + (key & weight_bits)
        gain = load_row(room.sums, row) - _spread(x_log_x, left, weight)
        gain = where(gain < floats(0), floats(0), gain)
        gain = where(key | low_bits < load_row(room.keys, row + 1), gain, floats(-1))
        best_row = where(best < gain, ints(row), best_row)
        best = where(best < gain, gain, best)
    store_row(room.gains, 0, best)
    store_row(room.rows, 0, best_row)


@inlined
def best_split(data: Any, room: Any, start: int, size: int, n_present: int, weight: int) -> Cut:
    """The gain, the gene, the number of entries on the left, and the ranks either side of the cut.

    Tries `data.n_tried` random genes, and more while none has gained anything. The gain is
    negative if no gene tells the samples apart.
    """
    low_bits = ints((1 << data.rank_shift) - 1)
    gain, gene, n_left, lower, upper = np.float32(-1e-30), 0, 0, 0, 0
    tried = 0
    while tried < data.n_tried or (gain < _LEAST_GAIN and tried < data.n_columns):
        width = min(LANES, max(1, abs(data.n_tried - tried)), data.n_columns - tried)
        for lane in range(width):
            at = tried + lane
            other = at + below(room.state, data.n_columns - at)
            room.columns[at], room.columns[other] = room.columns[other], room.columns[at]
        for lane in range(LANES):
            room.offsets[lane] = room.columns[tried + min(lane, width - 1)] * data.n_samples
        offsets = load_row(room.offsets, 0)
        for row in range(size):
            entry = room.entries[start + row]
            store_row(room.keys, row, gather(data.ranks, entry >> 32, offsets) | ints(entry))
        _sort(room.keys, size)
        if data.uses_entropy:
            _score_entropy(room, size, n_present, weight, low_bits, data.x_log_x)
        else:
            _score_gini(room, size, n_present, weight, low_bits)
        winner, most = 0, room.gains[0]
        for lane in range(1, LANES):
            winner = lane if room.gains[lane] > most else winner
            most = max(most, room.gains[lane])
        if most > gain:
            gain, gene, n_left = most, room.columns[tried + winner], room.rows[winner] + 1
            lower = room.keys[(n_left - 1) * LANES + winner] >> data.rank_shift
            upper = room.keys[n_left * LANES + winner] >> data.rank_shift
        tried += width
    return gain, gene, n_left, lower, upper
