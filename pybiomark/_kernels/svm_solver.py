"""Cross-validating a Gaussian SVM by sequential minimal optimisation.

The solver works on signed coefficients, each between a `low` and a `high` limit and summing to
zero. A sample's residual is its side (1 or -1) less its kernel sum. Residuals are kept for all
samples, so the decisions on those held out, whose limits are both zero, cost nothing.
"""

import math
from typing import NamedTuple

import numpy as np

from pybiomark._core.arrays import Floats, Ints
from pybiomark._kernels.jit import inlined, kernel
from pybiomark._kernels.svm_gram import fill_gram
from pybiomark._kernels.svm_lanes import (
    WIDTH,
    larger,
    load,
    multiply_add,
    repeated,
    smaller,
    store,
    tag_of_largest,
    tag_of_smallest,
    tagged,
)

_TOLERANCE = 1e-4
"""The gap between residuals at which a solution counts as optimal: a tenth of LIBSVM's."""
_FIRST_LOOK = 0.2
_SAFETY = 4.0
"""The solver stops sooner once every held-out decision is this many gaps from zero."""
_AT_LIMIT = 1e-5
_STEPS_PER_SAMPLE = 1000


class Problem(NamedTuple):
    """Samples in order of their folds, padded to a whole number of lanes."""

    x: Floats
    """Genes by samples, scaled so that the kernel is 2 ** -(squared distance)."""
    y: Ints
    """Class codes; -1 in the padding."""
    fold_starts: Ints
    costs: Floats
    """The SVM's cost of an error, folds by classes; zero for a class absent from training."""
    penalties: Ints
    """What a wrong call in each class adds to the loss."""


class Scratch(NamedTuple):
    """Room to solve a problem in."""

    gram: Floats
    residuals: Floats
    headroom: Floats
    footroom: Floats
    rising: Ints
    """A sample's own number if its coefficient can rise, otherwise -1."""
    falling: Ints
    votes: Ints


def _aligned(shape: tuple[int, ...], dtype: type) -> np.ndarray:
    """An array that starts a cache line, so that no load of lanes straddles two."""
    size = math.prod(shape)
    room = np.zeros(size + 16, dtype)
    return room[-room.ctypes.data % 64 // 4 :][:size].reshape(shape)


def scratch_for(problem: Problem) -> Scratch:
    n = len(problem.y)
    return Scratch(
        _aligned((n, n), np.float32),
        *_aligned((3, n), np.float32),
        *_aligned((2, n), np.int32),
        _aligned((n, len(problem.penalties)), np.int32),
    )


@inlined
def _start(problem: Problem, scratch: Scratch, fold: int, first: int, second: int) -> None:
    """Set every coefficient to zero, for the class `first` against `second`."""
    y, (_, residuals, headroom, footroom, rising, falling, _) = problem.y, scratch
    first_cost, second_cost = problem.costs[fold, first], problem.costs[fold, second]
    start, stop = problem.fold_starts[fold], problem.fold_starts[fold + 1]
    for i in range(len(y)):
        is_training = (i < start) | (i >= stop)
        is_first, is_second = is_training & (y[i] == first), is_training & (y[i] == second)
        residuals[i] = np.float32(is_first) - np.float32(is_second)
        headroom[i] = first_cost * np.float32(is_first)
        footroom[i] = second_cost * np.float32(is_second)
        rising[i] = i if is_first else -1
        falling[i] = i if is_second else -1


@inlined
def _solve(scratch: Scratch, start: int, stop: int, slack: float) -> float:
    """Optimise until the calls on the samples from `start` to `stop` are settled.

    Returns the intercept; a held-out sample's decision is that less its residual.
    """
    gram, residuals, headroom, footroom, rising, falling, _ = scratch
    n = len(residuals)
    # A residual carries its sample's number in its last bits, so a maximum finds both at once.
    tag_mask = 1
    while tag_mask < n:
        tag_mask = 2 * tag_mask + 1
    i = j = np.uint64(0)
    step, tolerance = np.float32(0), np.float32(_FIRST_LOOK)
    for _step in range(_STEPS_PER_SAMPLE * n):
        steps, row_i, row_j = repeated(step), np.int64(i) * n, np.int64(j) * n
        highest, lowest = repeated(np.float32(-np.inf)), repeated(np.float32(np.inf))
        for k in range(0, n, WIDTH):
            change = load(gram, row_j + k) - load(gram, row_i + k)
            updated = multiply_add(steps, change, load(residuals, k))
            store(residuals, k, updated)
            highest = larger(tagged(updated, tag_mask, load(rising, k)), highest)
            lowest = smaller(tagged(updated, tag_mask, load(falling, k)), lowest)
        i = np.uint64(tag_of_largest(highest, tag_mask))
        j = np.uint64(tag_of_smallest(lowest, tag_mask))
        gap = residuals[i] - residuals[j]
        if gap < tolerance:
            intercept, nearest = (residuals[i] + residuals[j]) * np.float32(0.5), np.float32(np.inf)
            for k in range(np.uint64(start), np.uint64(stop)):
                nearest = min(nearest, abs(intercept - residuals[k]))
            tolerance = np.float32(max(nearest / _SAFETY, _TOLERANCE))
            if gap < tolerance:
                break
            tolerance = np.float32(max(tolerance, gap / 4))
        curvature = max(np.float32(2) - np.float32(2) * gram[i, j], np.float32(1e-6))
        step = min(gap / curvature, min(headroom[i], footroom[j]))
        headroom[i] -= step
        footroom[i] += step
        headroom[j] += step
        footroom[j] -= step
        rising[i] = np.int32(i) if headroom[i] > slack else -1
        falling[j] = np.int32(j) if footroom[j] > slack else -1
        falling[i], rising[j] = i, j
    return (residuals[i] + residuals[j]) * np.float32(0.5)


@kernel
def cross_validated_loss(problem: Problem, scratch: Scratch, genes: Ints, hopeless: int) -> int:
    """The penalties of all wrong calls; any sum of at least `hopeless`, once that is reached."""
    y, costs, residuals, votes = problem.y, problem.costs, scratch.residuals, scratch.votes
    fill_gram(problem.x, genes, scratch.gram)
    n_folds, n_classes = costs.shape
    loss = 0
    for fold in range(n_folds):
        start, stop = np.uint64(problem.fold_starts[fold]), np.uint64(problem.fold_starts[fold + 1])
        for i in range(start, stop):
            for code in range(n_classes):
                votes[i, code] = costs[fold, code] > 0
        for first in range(n_classes):
            for second in range(first + 1, n_classes):
                least_cost = min(costs[fold, first], costs[fold, second])
                if least_cost == 0:
                    continue
                _start(problem, scratch, fold, first, second)
                intercept = _solve(scratch, start, stop, np.float32(_AT_LIMIT * least_cost))
                for i in range(start, stop):
                    votes[i, first if intercept > residuals[i] else second] += 1
        for i in range(start, stop):
            call = 0
            for code in range(1, n_classes):
                call = code if votes[i, code] > votes[i, call] else call
            loss += problem.penalties[y[i]] * (call != y[i])
        if loss >= hopeless:
            break
    return loss
