"""Cohorts from a known regulatory network with Hill kinetics, in the manner of SynTReN."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from anndata import AnnData
from numpy.typing import ArrayLike
from scipy.sparse import csgraph, csr_array

from pybiomark._core.arrays import Bools, Floats, Ints
from pybiomark._core.errors import InputError
from pybiomark._core.history import remember
from pybiomark._core.options import whole_number
from pybiomark._core.parallel import spawn_seeds

_BASAL_RATE = 0.05
_LOWEST_LEVEL = 1e-4
_BURN_IN = 1000
_GENES_PER_INPUT = 25


def simulate_cohorts(
    *,
    n_samples: int = 60,
    n_genes: int = 100,
    n_background: int = 400,
    biological_noise: float | Sequence[float] = (0.1, 0.2, 0.3),
    experimental_noise: float | Sequence[float] = 0.1,
    network: pd.DataFrame | None = None,
    random_state: int | None = 0,
) -> AnnData:
    """Simulate two classes in several cohorts that share one regulatory network.

    The class switches the network's inputs, the genes without regulators, between low and high.
    Every other gene settles at the steady state of its activators and inhibitors.

    Args:
        n_samples: The size of each cohort.
        n_genes: The size of the network.
        n_background: How many further genes vary at random, unlinked.
        biological_noise: For each cohort, the standard deviation of a gene's log level. It
            reaches the gene's targets.
        experimental_noise: For each cohort or for all, that of the measurement alone.
        network: A table whose first two columns are regulators and their targets, from which
            `n_genes` neighbouring genes are drawn. It may hold cycles; self-loops are dropped.
            By default, a network with hubs is grown.
        random_state: The same seed gives the same network, whatever the noise.

    Returns:
        Log2 values, with `obs["class"]` and `obs["cohort"]`; `var["planted"]`, whether the class
        reaches the gene; and `uns["edges"]`: parent, child, and sign (1 activates, -1 inhibits).
    """
    n_samples = whole_number(n_samples, "n_samples", 2)
    n_genes = whole_number(n_genes, "n_genes", 2)
    n_background = whole_number(n_background, "n_background", 0)
    noises = _noise_levels(biological_noise, experimental_noise)
    rng, *cohort_rngs = map(np.random.default_rng, spawn_seeds(random_state, 1 + len(noises)))
    names, edges = _grown(n_genes, rng) if network is None else _drawn(network, n_genes, rng)
    names += [f"background{number:04}" for number in range(1, n_background + 1)]
    kinetics = _Kinetics(edges, len(names), rng)
    is_input = ~kinetics.is_regulated & (np.arange(len(names)) < len(names) - n_background)
    is_case, rises = np.arange(n_samples) % 2 == 1, rng.random(is_input.sum()) < 0.5
    blocks = []
    for (biological, experimental), noise in zip(noises, cohort_rngs, strict=True):
        free = noise.uniform(0.1, 0.9, (n_samples, len(names)))
        is_high = is_case[:, None] == rises
        free[:, is_input] = noise.uniform(0.1, 0.5, is_high.shape) + 0.4 * is_high
        levels = kinetics.settle(free, noise.lognormal(0, biological, free.shape))
        blocks.append(np.log2(levels * noise.lognormal(0, experimental, free.shape)))
    graph = csr_array((np.ones(len(edges)), tuple(edges.T)), shape=(len(names), len(names)))
    hops = csgraph.shortest_path(graph, indices=np.flatnonzero(is_input))
    cohorts = np.repeat([f"cohort{k + 1}" for k in range(len(noises))], n_samples)
    adata = AnnData(
        np.vstack(blocks) + rng.uniform(8, 14, len(names)),
        obs=pd.DataFrame(
            {"class": np.tile(np.where(is_case, "treated", "control"), len(noises))}
            | {"cohort": cohorts},
            index=[f"sample{number:04}" for number in range(1, len(cohorts) + 1)],
            dtype="category",
        ),
        var=pd.DataFrame({"planted": np.isfinite(hops).any(axis=0)}, index=names),
    )
    parent, child = np.array(names)[edges.T]
    sign = np.where(kinetics.activates, 1, -1)
    adata.uns["edges"] = pd.DataFrame({"parent": parent, "child": child, "sign": sign})
    remember(adata, scale="log")
    return adata


class _Kinetics:
    """A threshold, a Hill coefficient and a sign for each link."""

    def __init__(self, edges: Ints, n_genes: int, rng: np.random.Generator) -> None:
        self.parents, self.children = edges.T
        self.thresholds = rng.uniform(0.2, 0.8, len(edges))
        self.powers = rng.choice([1, 2, 4], len(edges))
        self.activates: Bools = rng.random(len(edges)) < 0.7
        self.n_activators = np.bincount(self.children[self.activates], minlength=n_genes)
        self.is_regulated = np.bincount(self.children, minlength=n_genes) > 0

    def settle(self, free: Floats, noise: Floats) -> Floats:
        """The steady state, samples by genes, where unregulated genes take their `free` levels."""
        levels = free
        for _ in range(_BURN_IN):
            before = levels
            levels = np.where(self.is_regulated, self._rates(levels), free) * noise
            levels = np.clip(levels, _LOWEST_LEVEL, 1)
            if np.abs(levels - before).max() < 1e-9:
                break
        return levels

    def _rates(self, levels: Floats) -> Floats:
        binding = (levels[:, self.parents] / self.thresholds) ** self.powers
        unbound, uninhibited = np.ones((2, *levels.shape))
        driven = np.zeros_like(levels)
        np.divide.at(unbound.T, self.children, (1 + binding).T)
        np.divide.at(uninhibited.T, self.children, (1 + binding * ~self.activates).T)
        np.add.at(driven.T, self.children, (self.activates * binding / (1 + binding)).T)
        basal = np.where(self.n_activators, _BASAL_RATE, 1.0)
        return basal * unbound + uninhibited * driven / np.maximum(self.n_activators, 1)


def _noise_levels(biological: ArrayLike, experimental: ArrayLike) -> Floats:
    try:
        levels = np.column_stack(np.broadcast_arrays(biological, experimental)).astype(float)
    except (TypeError, ValueError) as error:
        raise InputError("Give each noise as one number, or as one for each cohort.") from error
    if not levels.size or levels.shape[1] != 2 or not ((levels >= 0) & (levels <= 10)).all():
        raise InputError("Give each noise as numbers from 0 to 10, one for each cohort.")
    return levels


def _grown(n_genes: int, rng: np.random.Generator) -> tuple[list[str], Ints]:
    """Each new gene takes one or two regulators, preferring those that have many targets."""
    n_inputs, edges = max(1, n_genes // _GENES_PER_INPUT), []
    appeal = np.where(np.arange(n_genes) < n_inputs, 4.0, 1.0)
    for child in range(n_inputs, n_genes):
        count = min(child, 1 + (rng.random() < 0.3))
        parents = rng.choice(child, count, replace=False, p=appeal[:child] / appeal[:child].sum())
        appeal[parents] += 1
        edges += [(parent, child) for parent in parents]
    return [f"gene{number:04}" for number in range(1, n_genes + 1)], np.array(edges)


def _drawn(network: pd.DataFrame, n_genes: int, rng: np.random.Generator) -> tuple[list[str], Ints]:
    """Neighbour addition: from a random gene, add a random neighbour of those drawn so far."""
    if not isinstance(network, pd.DataFrame) or network.shape[1] < 2:
        raise InputError("network must be a table of regulators and their targets.")
    codes, names = pd.factorize(network.iloc[:, :2].dropna().astype(str).to_numpy().ravel())
    edges = np.unique(codes.reshape(-1, 2), axis=0)
    edges, is_drawn = edges[edges[:, 0] != edges[:, 1]], np.zeros(len(names), dtype=bool)
    if not len(edges):
        raise InputError("network has no link between two genes. Give regulators and targets.")
    for _ in range(min(n_genes, len(np.unique(edges)))):
        crossing = edges[is_drawn[edges].sum(axis=1) == 1]
        ends = (crossing if len(crossing) else edges).ravel()
        is_drawn[rng.choice(ends[~is_drawn[ends]])] = True
    kept = edges[is_drawn[edges].all(axis=1)]
    return list(names[is_drawn]), (np.cumsum(is_drawn) - 1)[kept]
