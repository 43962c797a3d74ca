"""Cross-validating a Gaussian SVM by sequential minimal optimisation.

The solver works on signed coefficients, each between a `low` and a `high` limit and summing to
zero. A sample's residual is its side (1 or -1) less its kernel sum. Residuals are kept for all
samples, so the decisions on those held out, whose limits are both zero, cost nothing. Each fold
starts from the solution of the one before, so a set's loss depends on nothing but the set.
"""

import math
from typing import NamedTuple

import numpy as np

from pybiomark._core.arrays import Bools, Floats, Ints
from pybiomark._kernels.jit import inlined, lean_kernel
from pybiomark._kernels.lanes import LANES, aligned, floats, load, multiply_add, store
from pybiomark._kernels.svm_gram import fill_gram
from pybiomark._kernels.svm_lanes import larger, smaller, tag_of_largest, tag_of_smallest, tagged

_TOLERANCE = 1e-4
"""The gap between residuals at which a solution counts as optimal: a tenth of LIBSVM's."""
_FIRST_LOOK = 0.2
_SAFETY = 4.0
"""The solver stops sooner once every held-out decision is this many gaps from zero."""
_AT_LIMIT = 1e-4
_STEPS_PER_SAMPLE = 1000


class Problem(NamedTuple):
    """Samples in order of their folds, padded to a whole number of lanes."""

    x: Floats
    """Genes by samples, scaled so that the kernel is 2 ** -(squared distance)."""
    y: Ints
    """Class codes; -1 in the padding."""
    fold_starts: Ints
    costs: Floats
    """The SVM's cost of an error in each class."""
    is_trained: Bools
    """Folds by classes: whether any of the class is left to train on."""
    penalties: Ints
    """What a wrong call in each class adds to the loss."""


class Scratch(NamedTuple):
    """Room to solve a problem in."""

    gram: Floats
    coefficients: Floats
    """Pairs of classes by samples."""
    residuals: Floats
    sides: Floats
    low: Floats
    high: Floats
    rising: Ints
    """A sample's own number if its coefficient can rise, otherwise -1."""
    falling: Ints
    votes: Ints


def scratch_for(problem: Problem) -> Scratch:
    n, n_classes = len(problem.y), len(problem.costs)
    return Scratch._make(
        [
            aligned((n, n), np.float32),
            *aligned((2, math.comb(n_classes, 2), n), np.float32),
            *aligned((3, n), np.float32),
            *aligned((2, n), np.int32),
            aligned((n, n_classes), np.int32),
        ]
    )


@inlined
def _withdraw(scratch: Scratch, pair: int, start: int, stop: int) -> None:
    """Zero the coefficients from `start` to `stop`, and shrink others to keep the sum at zero."""
    gram, coefficients, residuals = scratch.gram, scratch.coefficients, scratch.residuals
    n, excess = len(gram), np.float32(0)
    for position in range(n):
        i = start + position - (n if start + position >= n else 0)
        cut = coefficients[pair, i]
        if position >= stop - start:
            if excess == 0:
                break
            cut = min(max(excess, min(cut, np.float32(0))), max(cut, np.float32(0)))
        if cut != 0:
            coefficients[pair, i] -= cut
            excess -= cut
            cuts = floats(cut)
            for k in range(0, n, LANES):
                at = pair * n + k
                store(residuals, at, multiply_add(cuts, load(gram, i * n + k), load(residuals, at)))


@inlined
def _set_limits(
    problem: Problem, scratch: Scratch, first: int, second: int, start: int, stop: int
) -> None:
    """Set the class `first` against `second`, with the samples from `start` to `stop` held out."""
    y, sides, low, high = problem.y, scratch.sides, scratch.low, scratch.high
    first_cost, second_cost = problem.costs[first], problem.costs[second]
    for i in range(len(y)):
        sides[i] = np.float32(y[i] == np.int32(first)) - np.float32(y[i] == np.int32(second))
    for i in range(len(y)):
        high[i] = first_cost if sides[i] > 0 else np.float32(0)
        low[i] = -second_cost if sides[i] < 0 else np.float32(0)
    for i in range(np.uint64(start), np.uint64(stop)):
        low[i] = high[i] = 0


@inlined
def _solve(scratch: Scratch, pair: int, start: int, stop: int, slack: float) -> float:
    """Optimise until the calls on the samples from `start` to `stop` are settled.

    Returns the intercept; a sample's decision is that plus its side less its residual.
    """
    gram, _, _, sides, low, high, rising, falling, _ = scratch
    coefficients, residuals, n = scratch.coefficients[pair], scratch.residuals[pair], len(gram)
    for k in range(n):
        rising[k] = np.int32(k) if high[k] - coefficients[k] > slack else np.int32(-1)
    for k in range(n):
        falling[k] = np.int32(k) if coefficients[k] - low[k] > slack else np.int32(-1)
    # A residual carries its sample's number in its last bits, so a maximum finds both at once.
    tag_mask = 1
    while tag_mask < n:
        tag_mask = 2 * tag_mask + 1
    i = j = np.uint64(0)
    step, tolerance = np.float32(0), np.float32(_FIRST_LOOK)
    for _step in range(_STEPS_PER_SAMPLE * n):
        steps, row_i, row_j = floats(step), np.int64(i) * n, np.int64(j) * n
        highest, lowest = floats(np.float32(-np.inf)), floats(np.float32(np.inf))
        for k in range(0, n, LANES):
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
            for held in range(np.uint64(start), np.uint64(stop)):
                nearest = min(nearest, abs(intercept + sides[held] - residuals[held]))
            tolerance = max(np.float32(nearest / _SAFETY), np.float32(_TOLERANCE))
            if gap < tolerance:
                break
            tolerance = max(tolerance, np.float32(gap / 4))
        headroom, footroom = high[i] - coefficients[i], coefficients[j] - low[j]
        curvature = max(np.float32(2) - np.float32(2) * gram[i, j], np.float32(1e-6))
        step = min(gap / curvature, min(headroom, footroom))
        coefficients[i] += step
        coefficients[j] -= step
        rising[i] = np.int32(i) if headroom - slack > step else -1
        falling[j] = np.int32(j) if footroom - slack > step else -1
        falling[i], rising[j] = i, j
    return (residuals[i] + residuals[j]) * np.float32(0.5)


@inlined
def _vote(problem: Problem, scratch: Scratch, fold: int, start: int, stop: int) -> None:
    """Let each pair of classes vote on the samples of a fold."""
    _, coefficients, residuals, sides, _, _, _, _, votes = scratch
    costs, is_trained, pair = problem.costs, problem.is_trained, -1
    for i in range(start, stop):
        for code in range(len(costs)):
            votes[i, code] = is_trained[fold, code]
    for first in range(len(costs)):
        for second in range(first + 1, len(costs)):
            pair += 1
            _set_limits(problem, scratch, first, second, start, stop)
            if fold == 0:
                for i in range(len(sides)):
                    coefficients[pair, i], residuals[pair, i] = 0, sides[i]
            if is_trained[fold, first] and is_trained[fold, second]:
                _withdraw(scratch, pair, start, stop)
                slack = np.float32(_AT_LIMIT * min(costs[first], costs[second]))
                intercept = _solve(scratch, pair, start, stop, slack)
                for i in range(np.uint64(start), np.uint64(stop)):
                    is_first = intercept + sides[i] > residuals[pair, i]
                    votes[i, first] += is_first
                    votes[i, second] += not is_first


@lean_kernel
def cross_validated_loss(problem: Problem, scratch: Scratch, genes: Ints, hopeless: int) -> int:
    """The penalties of all wrong calls; any sum of at least `hopeless`, once that is reached."""
    fill_gram(problem.x, genes, scratch.gram)
    y, votes, loss = problem.y, scratch.votes, 0
    for fold in range(len(problem.is_trained)):
        start, stop = problem.fold_starts[fold], problem.fold_starts[fold + 1]
        _vote(problem, scratch, fold, start, stop)
        for i in range(start, stop):
            call = 0
            for code in range(1, votes.shape[1]):
                call = code if votes[i, code] > votes[i, call] else call
            loss += problem.penalties[y[i]] * (call != y[i])
        if loss >= hopeless:
            break
    return loss
