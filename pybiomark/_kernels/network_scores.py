"""Local BIC scores of a linear Gaussian network, and what one link more or less would change.

Everything is computed from covariances, so no step depends on the number of samples. A link from
a gene to itself stands for the link from the class node.
"""

from typing import NamedTuple

import numpy as np

from pybiomark._core.arrays import Floats, Ints
from pybiomark._kernels.jit import inlined, lean_kernel

# A parent with less variance than this left, given the others, would get a meaningless slope.
_COLLINEAR = 1e-6


class Network(NamedTuple):
    """A structure under search, with its data and caches."""

    covariances: Floats
    """Strata by genes by genes. Stratum 0 is all samples; the others are the classes."""
    sizes: Floats
    limits: Ints
    """The most gene parents of a gene without, and with, the class as a parent."""
    added_variance: float
    penalty: float
    """What BIC charges for one parameter."""
    parents: Ints
    """For each gene: its count of gene parents, 1 if the class is a parent, then the parents."""
    slots: Ints
    """By child and parent: the parent's place in the child's list, or -1."""
    swept: Floats
    """For each gene and stratum: minus the inverse covariance of its parents, bordered by its
    slopes and residual variance. The last gene's place is scratch."""
    scores: Floats
    gains: Floats
    """By child and parent: what adding or removing the link would gain; NaN until asked for."""
    displaced: Ints
    """By child and parent: the parent that a full child would give up for the new one."""
    scratch: Floats


def empty_network(
    covariances: Floats, sizes: Floats, limits: tuple[int, int], added_variance: float
) -> Network:
    """A network without links, whose scores are yet to be computed."""
    n_strata, n_genes, _ = covariances.shape
    width = limits[0] + 1
    return Network(
        covariances,
        sizes,
        np.array(limits, dtype=np.int64),
        float(added_variance),
        float(np.log(sizes[0]) / 2),
        parents=np.zeros((n_genes, width + 2), dtype=np.int32),
        slots=np.full((n_genes, n_genes), -1, dtype=np.int16),
        swept=np.zeros((n_genes + 1, n_strata, width, width)),
        scores=np.zeros(n_genes),
        gains=np.full((n_genes, n_genes), np.nan),
        displaced=np.zeros((n_genes, n_genes), dtype=np.int32),
        scratch=np.zeros((2, width)),
    )


@inlined
def _term(net: Network, stratum: int, residual: float, n_parents: int) -> float:
    residual = max(residual, 0.0)
    variance = max(residual + net.added_variance, 1e-12)
    fit = np.log(2 * np.pi * variance) + residual / variance
    return -0.5 * net.sizes[stratum] * fit - net.penalty * (n_parents + 2)


@inlined
def _strata(net: Network, has_class: int) -> tuple[int, int]:
    return (1, len(net.sizes)) if has_class else (0, 1)


@lean_kernel
def regress(net: Network, gene: int, has_class: int, place: int) -> float:
    """The gene's score, by the sweep operator, whose matrices are left in `swept[place]`.

    A trial, at another place than the gene's own, scores minus infinity if parents are collinear.
    """
    parents, swept, column = net.parents, net.swept, net.scratch
    count, score = parents[gene, 0], 0.0
    first, last = _strata(net, has_class)
    for s in range(first, last):
        for a in range(count + 1):
            row = parents[gene, 2 + a] if a < count else gene
            for b in range(count):
                swept[place, s, a, b] = net.covariances[s, row, parents[gene, 2 + b]]
            swept[place, s, a, count] = net.covariances[s, row, gene]
        for k in range(count):
            if place != gene and swept[place, s, k, k] < _COLLINEAR:
                score = -np.inf
            inverse = 1 / max(swept[place, s, k, k], 1e-12)
            for a in range(count + 1):
                column[0, a] = swept[place, s, k, a]
            for a in range(count + 1):
                factor = column[0, a] * inverse
                for b in range(count + 1):
                    swept[place, s, a, b] -= factor * column[0, b]
            for a in range(count + 1):
                swept[place, s, a, k] = swept[place, s, k, a] = column[0, a] * inverse
            swept[place, s, k, k] = -inverse
        score += _term(net, s, swept[place, s, count, count], count)
    return score


@inlined
def _score_without(net: Network, slot: int, child: int) -> float:
    swept, count, score = net.swept, net.parents[child, 0], 0.0
    first, last = _strata(net, net.parents[child, 1])
    for s in range(first, last):
        lost = -(swept[child, s, slot, count] ** 2) / swept[child, s, slot, slot]
        score += _term(net, s, swept[child, s, count, count] + lost, count - 1)
    return score


@inlined
def _score_with(net: Network, parent: int, child: int) -> float:
    """The score with one more parent; if there is no room, in place of the least useful one."""
    parents, swept, scratch = net.parents, net.swept, net.scratch
    count, has_class, score = parents[child, 0], parents[child, 1], 0.0
    is_full = count == net.limits[has_class]
    for k in range(count):
        scratch[1, k] = 0.0
    first, last = _strata(net, has_class)
    for s in range(first, last):
        own, shared = net.covariances[s, parent, parent], net.covariances[s, child, parent]
        for a in range(count):
            scratch[0, a] = net.covariances[s, parents[child, 2 + a], parent]
            shared -= scratch[0, a] * swept[child, s, count, a]
        for a in range(count):
            cross = 0.0
            for b in range(a):
                cross += swept[child, s, a, b] * scratch[0, b]
            own += scratch[0, a] * (2 * cross + swept[child, s, a, a] * scratch[0, a])
        if own < _COLLINEAR:
            score = -np.inf
            own = 1.0
        residual = swept[child, s, count, count] - shared * shared / own
        if not is_full:
            score += _term(net, s, residual, count + 1)
            continue
        for a in range(count):
            weight = 0.0
            for b in range(count):
                weight -= swept[child, s, a, b] * scratch[0, b]
            slope = swept[child, s, count, a] - weight * shared / own
            lost = slope * slope / (weight * weight / own - swept[child, s, a, a])
            scratch[1, a] += _term(net, s, residual + lost, count)
    if is_full:
        best = -np.inf
        for a in range(count):
            if scratch[1, a] > best:
                best, net.displaced[child, parent] = scratch[1, a], parents[child, 2 + a]
        score += best
    return score


@lean_kernel
def compute_gain(net: Network, parent: int, child: int) -> float:
    """Fill in `gains[child, parent]`: minus infinity for a change that is not allowed."""
    if parent == child:
        flipped = 1 - net.parents[child, 1]
        score = -np.inf
        if len(net.sizes) > 1 and net.parents[child, 0] <= net.limits[flipped]:
            score = regress(net, child, flipped, len(net.scores))
    elif net.slots[child, parent] >= 0:
        score = _score_without(net, net.slots[child, parent], child)
    else:
        score = _score_with(net, parent, child)
    net.gains[child, parent] = score - net.scores[child]
    return net.gains[child, parent]


@lean_kernel
def toggle(net: Network, parent: int, child: int) -> float:
    """Add or remove a link whose gain has been computed, and return the change in score."""
    parents, slots = net.parents, net.slots
    count, slot = parents[child, 0], slots[child, parent]
    if parent == child:
        parents[child, 1] = 1 - parents[child, 1]
    elif slot >= 0:
        moved = parents[child, 1 + count]
        parents[child, 2 + slot], slots[child, moved] = moved, slot
        parents[child, 0], slots[child, parent] = count - 1, -1
    elif count == net.limits[parents[child, 1]]:
        leaving = net.displaced[child, parent]
        slot, slots[child, leaving] = slots[child, leaving], -1
        parents[child, 2 + slot], slots[child, parent] = parent, slot
    else:
        parents[child, 2 + count], slots[child, parent] = parent, count
        parents[child, 0] = count + 1
    before = net.scores[child]
    net.scores[child] = regress(net, child, np.int64(parents[child, 1]), child)
    for other in range(len(net.scores)):
        net.gains[child, other] = np.nan
    return net.scores[child] - before
