"""Learning which genes depend on which, and on the class, by simulated annealing on BIC."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from pybiomark._core.arrays import Bools, Floats, Ints
from pybiomark._core.errors import InputError
from pybiomark._core.options import one_of, whole_number

FORMS: dict[str, int | None] = {"naive_bayes": 0, "one_parent": 1, "unlimited": None}
"""The paper's three forms of network, simplest first, and their `max_parents`."""

_MOST_GENES = 3000
_MOST_PARENTS = 64
_CLASS_SAMPLES_PER_PARENT = 5
_PAPER_TEMPERATURES = (10.0, 0.001)
_WARM, _COOL = 1.0, 0.3
_STEPS_PER_PAIR = 8
_TOLERANCE = 1e-3
# Small networks have deep local optima and cheap coolings, so they get several more, from hotter.
_PATIENCE_STEPS = 60_000


@dataclass(frozen=True)
class Structure:
    """A directed acyclic graph over genes, under a class node."""

    edges: Ints
    """A row for each link between genes: the parent's column and the child's, sorted."""
    class_children: Bools
    """Whether the class is a parent of each gene."""


def parent_limits(max_parents: int | None, n_genes: int, y: Ints) -> tuple[int, int]:
    """The most gene parents of a gene without, and with, the class as a parent.

    BIC rewards a regression with nearly as many parents as samples without bound, and a child of
    the class has a regression of its own in each class.
    """
    if max_parents is None:
        asked = max(1, len(y) // 10)
    else:
        asked = whole_number(max_parents, "max_parents", 0)
    limit = max(0, min(asked, n_genes - 1, (len(y) - 2) // 2, _MOST_PARENTS))
    return limit, min(limit, int(np.bincount(y).min()) // _CLASS_SAMPLES_PER_PARENT)


@dataclass(frozen=True)
class Strata:
    """The moments of all samples and then, if there are several classes, of each."""

    means: Floats
    covariances: Floats
    sizes: Floats

    @classmethod
    def of(cls, z: Floats, y: Ints) -> Self:
        if z.shape[1] > _MOST_GENES:
            raise InputError(
                f"A network is learned on at most {_MOST_GENES:,} genes, not {z.shape[1]:,}. "
                "Select genes first, as with pybiomark.selection.FTestSelector."
            )
        parts = [z] + ([z[y == code] for code in range(y.max() + 1)] if y.max() else [])
        means = np.array([part.mean(axis=0) for part in parts])
        covariances = np.empty((len(parts), z.shape[1], z.shape[1]))
        for part, mean, out in zip(parts, means, covariances, strict=True):
            centred = (part - mean) / np.sqrt(len(part))
            np.matmul(centred.T, centred, out=out)
        return cls(means, covariances, np.array([len(part) for part in parts], dtype=np.float64))


def learn_structure(
    strata: Strata,
    y: Ints,
    *,
    max_parents: int | None,
    n_steps: int | None,
    added_variance: float,
    seed: int,
) -> Structure:
    """The best structure seen, for standardised genes and class codes (all 0 for no class node).

    Both searches start from the best selective naive Bayes model. `n_steps` gives the paper's
    single cooling. Without it, the genes are joined in a tree, and short coolings, each ended by
    a climb to a local optimum, are repeated until the score stops improving.
    """
    from pybiomark._kernels import network_search as search
    from pybiomark._kernels.network_scores import empty_network

    n_genes = strata.means.shape[1]
    steps = None if n_steps is None else whole_number(n_steps, "n_steps")
    limits = parent_limits(max_parents, n_genes, y)
    net = empty_network(strata.covariances, strata.sizes, limits, added_variance)
    order, state = search.any_order(n_genes), np.array([seed], dtype=np.uint64)
    search.start(net)
    best, first_score = net.parents.copy(), net.scores.sum()
    if limits[0] and steps:
        search.anneal(net, order, steps, *_PAPER_TEMPERATURES, state, best, first_score)
    elif limits[0]:
        search.plant_tree(net, order, np.zeros(n_genes, dtype=np.int64))
        steps, score, fruitless = _STEPS_PER_PAIR * max(n_genes, 16) ** 2, first_score, 0
        while fruitless < _PATIENCE_STEPS:
            before, hottest = score, _PAPER_TEMPERATURES[0] if fruitless else _WARM
            score = search.anneal(net, order, steps, hottest, _COOL, state, best, score)
            score = search.climb(net, order, best, score)
            has_improved = score - before > _TOLERANCE * (score - first_score)
            fruitless = 0 if has_improved else fruitless + steps
    children, slots = np.nonzero(np.arange(best.shape[1] - 2) < best[:, :1])
    edges = np.column_stack([best[children, 2 + slots], children])
    return Structure(edges[np.lexsort(edges.T[::-1])], best[:, 1] == 1)


def forms_to_try(form: str) -> dict[str, int | None]:
    """The entry of `FORMS` that is called `form`, or for "auto" all three."""
    name = one_of(form, ["auto", *FORMS], "form")
    return FORMS if name == "auto" else {name: FORMS[name]}
