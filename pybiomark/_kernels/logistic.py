"""Penalised logistic regression by Newton steps, each solved by coordinate descent.

Genes are rows. Two classes need one row of coefficients, against a score of zero; more classes
have a row each, and take their Newton steps in turn.
"""

import numpy as np

from pybiomark._core.arrays import Bools, Floats, Ints
from pybiomark._kernels.jit import fast_kernel

_LEAST_CURVATURE = 1e-6
_MOST_STEPS = 200
_MOST_SWEEPS = 1000


@fast_kernel
def _dot(left: Floats, right: Floats) -> float:
    total = 0.0
    for i in range(len(left)):
        total += left[i] * right[i]
    return total


@fast_kernel
def _rival_scores(scores: Floats, row: int, rivals: Floats) -> None:
    """The log of the summed odds of the other classes, which turns one row into two classes."""
    for i in range(len(rivals) if len(scores) > 1 else 0):
        top, total = -1e300, 0.0
        for k in range(len(scores)):
            if k != row:
                top = max(top, scores[k, i])
        for k in range(len(scores)):
            if k != row:
                total += np.exp(scores[k, i] - top)
        rivals[i] = top + np.log(total)


@fast_kernel
def _expand(
    score: Floats, rivals: Floats, target: Floats, weights: Floats, slope: Floats, curve: Floats
) -> float:
    """The loss; and, for each sample, its downhill slope and its curvature."""
    loss = 0.0
    for i in range(len(score)):
        odds = score[i] - rivals[i]
        small = np.exp(-abs(odds))
        chance = (1.0 if odds > 0 else small) / (1.0 + small)
        loss += weights[i] * (max(odds, 0.0) + np.log(1.0 + small) - target[i] * odds)
        slope[i] = weights[i] * (target[i] - chance)
        curve[i] = weights[i] * max(chance * (1.0 - chance), _LEAST_CURVATURE)
    return loss


@fast_kernel
def _descend(
    genes: Floats,
    working: Ints,
    values: Floats,
    slope: Floats,
    curve: Floats,
    lasso: float,
    ridge: float,
    tolerance: float,
) -> float:
    """Move `values` to the quadratic model's minimum, and return the change in the intercept.

    Each gene is centred under the curvature, so the intercept never has to catch up.
    """
    n = len(slope)
    mass, shift = 0.0, 0.0
    for i in range(n):
        mass += curve[i]
        shift += slope[i]
    shift /= mass
    for i in range(n):
        slope[i] -= shift * curve[i]
    centres, spreads = np.zeros(len(working)), np.zeros(len(working))
    is_full = True
    for _ in range(_MOST_SWEEPS):
        largest = 0.0
        for place in range(len(working)):
            old = values[place]
            if old == 0.0 and not is_full:
                continue
            gene = genes[working[place]]
            pull = _dot(gene, slope)
            if old == 0.0 and abs(pull) <= lasso:
                continue
            if spreads[place] == 0.0:
                centre, spread = _dot(gene, curve) / mass, 1e-14
                for i in range(n):
                    spread += curve[i] * (gene[i] - centre) ** 2
                centres[place], spreads[place] = centre, spread
            centre, spread = centres[place], spreads[place]
            pull += spread * old
            new = np.copysign(max(abs(pull) - lasso, 0.0), pull) / (spread + ridge)
            change = new - old
            for i in range(n):
                slope[i] -= change * curve[i] * (gene[i] - centre)
            values[place] = new
            shift -= change * centre
            largest = max(largest, spread * change * change)
        if largest < tolerance and is_full:
            break
        is_full = largest < tolerance
    return shift


@fast_kernel
def _newton_step(
    genes: Floats,
    working: Ints,
    coefs: Floats,
    score: Floats,
    rivals: Floats,
    target: Floats,
    weights: Floats,
    slope: Floats,
    lasso: float,
    ridge: float,
    tolerance: float,
) -> float:
    """Improve one class's `coefs` (the last is the intercept) and `score`. Returns the gain."""
    n = len(score)
    curve, move, values = np.empty(n), np.empty(n), np.empty(len(working))
    before = _expand(score, rivals, target, weights, slope, curve)
    for place in range(len(working)):
        values[place] = coefs[working[place]]
        before += lasso * abs(values[place]) + 0.5 * ridge * values[place] ** 2
    shift = _descend(genes, working, values, slope, curve, lasso, ridge, tolerance)
    for i in range(n):
        move[i] = shift
    for place in range(len(working)):
        values[place] -= coefs[working[place]]
        if values[place] != 0.0:
            for i in range(n):
                move[i] += values[place] * genes[working[place], i]
    stride, after = 1.0, before
    for attempt in range(30):
        coefs[-1] += stride * shift
        for i in range(n):
            score[i] += stride * move[i]
        after = _expand(score, rivals, target, weights, slope, curve)
        for place in range(len(working)):
            value = coefs[working[place]] + stride * values[place]
            coefs[working[place]] = value
            after += lasso * abs(value) + 0.5 * ridge * value * value
        if after <= before + 1e-14:
            break
        # The step overshot: take back half of what is left of it.
        stride = -(0.5 ** (attempt + 1))
    return before - after


@fast_kernel
def solve(
    genes: Floats,
    targets: Floats,
    weights: Floats,
    coefs: Floats,
    scores: Floats,
    pulls: Floats,
    is_working: Bools,
    lasso: float,
    ridge: float,
    tolerance: float,
) -> None:
    """Take `coefs` and `scores` from a nearby solution to the one for these penalties.

    Only genes flagged in `is_working` move; any other that ought to is added. `pulls` gets each
    gene's largest absolute gradient.
    """
    slopes, rivals = np.empty(scores.shape), np.zeros(scores.shape[1])
    working = np.empty(len(genes), dtype=np.int64)
    has_grown = True
    while has_grown:
        count = 0
        for j in range(len(genes)):
            working[count] = j
            count += is_working[j]
        for _ in range(_MOST_STEPS):
            gain = 0.0
            for k in range(len(scores)):
                _rival_scores(scores, k, rivals)
                gain += _newton_step(
                    genes, working[:count], coefs[k], scores[k], rivals, targets[k], weights,
                    slopes[k], lasso, ridge, tolerance,
                )  # fmt: skip
            if gain < 10 * tolerance:
                break
        has_grown = False
        for j in range(len(genes)):
            pull = 0.0
            for k in range(len(scores)):
                pull = max(pull, abs(_dot(genes[j], slopes[k])))
            pulls[j] = pull
            if pull > lasso and not is_working[j]:
                is_working[j] = has_grown = True
