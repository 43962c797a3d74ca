"""Penalised logistic regression by Newton steps, each solved by coordinate descent.

Two classes need one row of coefficients, against a score of zero; more classes have a row each.
Several fits that differ in their samples' weights go together, so that each gene is fetched once
for all of them. Sums over samples are in float32, and rows are padded with zeros to whole vectors.
"""

from typing import Any, NamedTuple

import numpy as np

from pybiomark._core.arrays import Bools, Floats, Ints
from pybiomark._kernels.jit import inlined, kernel, lean_kernel
from pybiomark._kernels.lanes import LANES, floats, load, multiply_add, store, total, totals

ROWS_AT_ONCE = 4
_GENES_AT_ONCE = 16
_LEAST_CURVATURE = 1e-6
_MOST_STEPS = 200
_MOST_SWEEPS = 1000
_FORCING = 0.01
"""A Newton step is solved until a sweep gains this share of what its first one did."""


class Fits(NamedTuple):
    """Several fits to the same genes. Each has as many rows in the last arrays as `targets`."""

    genes: Floats
    """Genes by samples."""
    columns: Ints
    """Which of them are in use."""
    targets: Floats
    weights: Floats
    """Fits by samples."""
    coefs: Floats
    intercepts: Floats
    scores: Floats
    slopes: Floats
    """The loss's downhill gradient in `scores`. It and `pulls` have spare rows of zeros."""
    pulls: Floats
    """The size of its gradient in `coefs`."""


class _Step(NamedTuple):
    """One fit's room for Newton steps. Its coefficients that may move are listed class by class."""

    starts: Ints
    places: Ints
    """Where each stands in `columns`."""
    values: Floats
    centres: Floats
    spreads: Floats
    shifts: Floats
    """The change in each intercept."""
    chances: Floats
    curves: Floats
    residuals: Floats
    """What `slopes` would become, by the quadratic model."""
    coupling: Floats
    """The weighted mean change in each sample's scores: as each class last saw it, then now."""


@inlined
def _add_products(values: Any, slopes: Any, sums: Any) -> Any:
    return (
        multiply_add(values, slopes[0], sums[0]),
        multiply_add(values, slopes[1], sums[1]),
        multiply_add(values, slopes[2], sums[2]),
        multiply_add(values, slopes[3], sums[3]),
    )


@inlined
def _store_pulls(pulls: Floats, row: int, place: int, sums: Any) -> None:
    for k, pull in enumerate(totals(*sums)):
        pulls[np.uint64(row + k), np.uint64(place)] = abs(pull)


@lean_kernel
def measure_pulls(fits: Fits, is_stale: Bools) -> None:
    """Bring `pulls` up to date with `slopes`, for the fits that are flagged."""
    genes, slopes, columns = fits.genes, fits.slopes, fits.columns
    n, n_rows, last = genes.shape[1], len(fits.targets), len(columns) - 1
    for start in range(0, len(columns), _GENES_AT_ONCE):
        for row in range(0, len(slopes), ROWS_AT_ONCE):
            is_needed = False
            for fit in range(row // n_rows, min(len(is_stale), (row + 3) // n_rows + 1)):
                is_needed |= is_stale[fit]
            for place in range(start, min(start + _GENES_AT_ONCE, last + 1) * is_needed, 2):
                # The sums of two genes with four rows stay in registers while the samples go by.
                other, zero = min(place + 1, last), floats(0)
                one_gene, other_gene = columns[place] * n, columns[other] * n
                one_sums = other_sums = zero, zero, zero, zero
                for i in range(0, n, LANES):
                    at = row * n + i
                    four = (
                        load(slopes, at),
                        load(slopes, at + n),
                        load(slopes, at + 2 * n),
                        load(slopes, at + 3 * n),
                    )
                    one_sums = _add_products(load(genes, one_gene + i), four, one_sums)
                    other_sums = _add_products(load(genes, other_gene + i), four, other_sums)
                _store_pulls(fits.pulls, row, place, one_sums)
                _store_pulls(fits.pulls, row, other, other_sums)


@inlined
def _dot(left: Floats, start: int, right: Floats, other: int, n: int) -> float:
    # Two sums at once, as each addition must wait for the last.
    even = odd = floats(0)
    for i in range(0, n - LANES, 2 * LANES):
        even = multiply_add(load(left, start + i), load(right, other + i), even)
        odd = multiply_add(load(left, start + i + LANES), load(right, other + i + LANES), odd)
    if n & LANES:
        even = multiply_add(load(left, start + n - LANES), load(right, other + n - LANES), even)
    return np.float64(total(even + odd))


@lean_kernel
def _expand(fits: Fits, fit: int, step: _Step) -> float:
    """The loss; and, for each class and sample, its chance, slope and curvature."""
    n_rows, scores, loss = len(fits.targets), fits.scores, 0.0
    first = fit * n_rows
    for i in range(fits.weights.shape[1]):
        weight = fits.weights[fit, i]
        if weight == 0:
            continue
        top = 0.0 if n_rows == 1 else -np.inf
        for k in range(n_rows):
            top = max(top, scores[first + k, i])
        whole = (np.exp(-top) if top else 1.0) if n_rows == 1 else 0.0
        for k in range(n_rows):
            gap = scores[first + k, i] - top
            step.chances[k, i] = odds = np.exp(gap) if gap else 1.0
            whole += odds
            loss -= weight * fits.targets[k, i] * scores[first + k, i]
        loss += weight * (top + np.log(whole))
        for k in range(n_rows):
            step.chances[k, i] = chance = step.chances[k, i] / whole
            fits.slopes[first + k, i] = weight * (fits.targets[k, i] - chance)
            step.curves[k, i] = weight * max(chance * (1 - chance), _LEAST_CURVATURE)
    return loss


@lean_kernel
def _sweep(fits: Fits, step: _Step, k: int, lasso: float, ridge: float, is_full: bool) -> float:
    """Give each coefficient of one class its best value in turn. Returns the largest gain.

    Each gene is centred under the curvature, so the intercept never has to catch up.
    """
    genes, curves, residuals, n = fits.genes, step.curves, step.residuals, fits.genes.shape[1]
    row, masses, excesses = k * n, floats(0), floats(0)
    for i in range(row, row + n, LANES):
        masses, excesses = masses + load(curves, i), excesses + load(residuals, i)
    mass = np.float64(total(masses))
    shift = total(excesses) / mass
    for i in range(row, row + n, LANES):
        store(residuals, i, multiply_add(floats(-shift), load(curves, i), load(residuals, i)))
    largest = mass * shift * shift
    for slot in range(step.starts[k], step.starts[k + 1]):
        old = step.values[slot]
        if old == 0.0 and not is_full:
            continue
        gene = fits.columns[step.places[slot]] * n
        pull = _dot(genes, gene, residuals, row, n)
        if old == 0.0 and abs(pull) <= lasso:
            continue
        if step.spreads[slot] == 0.0:
            step.centres[slot], squares = _dot(genes, gene, curves, row, n) / mass, floats(0)
            for i in range(0, n, LANES):
                centred = load(genes, gene + i) - floats(step.centres[slot])
                squares = multiply_add(centred * centred, load(curves, row + i), squares)
            step.spreads[slot] = total(squares) + 1e-14
        centre, spread = step.centres[slot], step.spreads[slot]
        pull += spread * old
        step.values[slot] = np.copysign(max(abs(pull) - lasso, 0.0), pull) / (spread + ridge)
        change = step.values[slot] - old
        factor, offset = floats(-change), floats(change * centre)
        for i in range(0, n, LANES):
            move = multiply_add(factor, load(genes, gene + i), offset)
            moved = multiply_add(move, load(curves, row + i), load(residuals, row + i))
            store(residuals, row + i, moved)
        shift -= change * centre
        largest = max(largest, spread * change * change)
    step.shifts[k] += shift
    return largest


@lean_kernel
def _descend(fits: Fits, step: _Step, lasso: float, ridge: float, tolerance: float) -> None:
    """Move `values` and `shifts` towards the minimum of the quadratic model."""
    residuals, chances, coupling = step.residuals, step.chances, step.coupling
    n_rows, n = residuals.shape
    now, is_full, goal = n_rows * n, True, tolerance
    for sweep in range(_MOST_SWEEPS):
        largest = 0.0
        for k in range(n_rows):
            # A class's rise takes chances from the others, which so have further to go.
            for i in range(0, n if n_rows > 1 else 0, LANES):
                missed, at = load(coupling, now + i) - load(coupling, k * n + i), k * n + i
                store(residuals, at, multiply_add(load(chances, at), missed, load(residuals, at)))
                store(coupling, at, load(residuals, at))
            largest = max(largest, _sweep(fits, step, k, lasso, ridge, is_full))
            for i in range(0, n if n_rows > 1 else 0, LANES):
                at = k * n + i
                rest = floats(1) - load(chances, at) + floats(_LEAST_CURVATURE)
                gained = (load(coupling, at) - load(residuals, at)) / rest
                store(coupling, now + i, load(coupling, now + i) + gained)
                store(coupling, at, load(coupling, now + i))
        if sweep == 0:
            goal = max(tolerance, _FORCING * largest)
        if largest < goal and (is_full or goal > tolerance):
            break
        is_full = largest < goal


@lean_kernel
def _advance(fits: Fits, fit: int, step: _Step, stride: float, lasso: float, ridge: float) -> float:
    """Add `stride` times the changes in `values` and `shifts`. Returns the penalised loss."""
    genes, moves, n, penalty = fits.genes, step.residuals, fits.genes.shape[1], 0.0
    for k in range(len(moves)):
        row, shift = fit * len(moves) + k, stride * step.shifts[k]
        fits.intercepts[row] += shift
        for i in range(0, n, LANES):
            store(moves, i, floats(shift))
        for slot in range(step.starts[k], step.starts[k + 1]):
            place, change = step.places[slot], stride * step.values[slot]
            fits.coefs[row, place] = value = fits.coefs[row, place] + change
            penalty += lasso * abs(value) + 0.5 * ridge * value * value
            gene = fits.columns[place] * n
            for i in range(0, n if change else 0, LANES):
                store(moves, i, multiply_add(floats(change), load(genes, gene + i), load(moves, i)))
        for i in range(fits.scores.shape[1]):
            fits.scores[row, i] += moves[0, i]
    return penalty + _expand(fits, fit, step)


@lean_kernel
def _optimise(
    fits: Fits, fit: int, step: _Step, lasso: float, ridge: float, tolerance: float
) -> None:
    """Take Newton steps until one gains next to nothing."""
    n_rows, n = step.residuals.shape
    first, before = fit * n_rows, _advance(fits, fit, step, 0.0, lasso, ridge)
    for _ in range(_MOST_STEPS):
        for k in range(n_rows):
            step.shifts[k] = 0
            for slot in range(step.starts[k], step.starts[k + 1]):
                step.values[slot], step.spreads[slot] = fits.coefs[first + k, step.places[slot]], 0
        for i in range(0, n_rows * n, LANES):
            store(step.residuals, i, load(fits.slopes, first * n + i))
        for i in range(0, step.coupling.size, LANES):
            store(step.coupling, i, floats(0))
        _descend(fits, step, lasso, ridge, tolerance)
        for k in range(n_rows):
            for slot in range(step.starts[k], step.starts[k + 1]):
                step.values[slot] -= fits.coefs[first + k, step.places[slot]]
        stride = 1.0
        for attempt in range(30):
            after = _advance(fits, fit, step, stride, lasso, ridge)
            if after <= before + tolerance:
                break
            # The step overshot: take back half of what is left of it.
            stride = -(0.5 ** (attempt + 1))
        if before - after < 10 * tolerance:
            return
        before = after


@lean_kernel
def _set_free(fits: Fits, fit: int, is_free: Bools, lasso: float) -> tuple[int, bool]:
    """Free the coefficients that are in the model or ought to enter it.

    Returns how many are free, and whether any is newly so.
    """
    before = count = 0
    for row in range(fit * len(fits.targets), (fit + 1) * len(fits.targets)):
        pulls, coefs, flags = fits.pulls[row], fits.coefs[row], is_free[row]
        for place in range(len(coefs)):
            before += flags[place]
            flags[place] |= (pulls[place] > lasso) | (coefs[place] != 0)
            count += flags[place]
    return count, count > before


@kernel
def _room_for(is_free: Bools, count: int, n: int) -> _Step:
    n_rows = len(is_free)
    starts, places = np.zeros(n_rows + 1, np.int64), np.empty(count + 1, np.int64)
    for k in range(n_rows):
        slot = starts[k]
        for place in range(is_free.shape[1]):
            places[slot] = place
            slot += is_free[k, place]
        starts[k + 1] = slot
    by_slot, by_sample = np.zeros((3, count)), np.zeros((4, n_rows + 1, n), np.float32)
    return _Step(
        starts, places, by_slot[0], by_slot[1], by_slot[2], np.zeros(n_rows),
        by_sample[0], by_sample[1], by_sample[2][:n_rows], by_sample[3],
    )  # fmt: skip


@kernel
def solve(fits: Fits, lasso: float, ridge: float, tolerance: float) -> None:
    """Take each fit from a nearby solution to the one for these penalties."""
    n_rows, n = len(fits.targets), fits.genes.shape[1]
    is_stale, is_free = np.empty(len(fits.weights), np.bool_), np.zeros(fits.coefs.shape, np.bool_)
    while True:
        n_stale = 0
        for fit in range(len(is_stale)):
            count, is_stale[fit] = _set_free(fits, fit, is_free, lasso)
            if is_stale[fit]:
                step = _room_for(is_free[fit * n_rows : (fit + 1) * n_rows], count, n)
                _optimise(fits, fit, step, lasso, ridge, tolerance)
                n_stale += 1
        if not n_stale:
            return
        measure_pulls(fits, is_stale)
