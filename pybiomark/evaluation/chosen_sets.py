"""What many small gene sets, such as the best of each GA run, have in common."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.stats import hypergeom

from pybiomark._core.arrays import Bools, Floats
from pybiomark._core.errors import InputError
from pybiomark._core.messages import listed
from pybiomark._core.multiple_testing import benjamini_hochberg
from pybiomark._core.options import whole_number
from pybiomark._core.parallel import spawn_seeds
from pybiomark.evaluation.stability import selection_frequency
from pybiomark.pathways.membership import Membership

ChosenSets = Sequence[Sequence[str]]


def _incidence(sets: ChosenSets) -> tuple[pd.Index, Bools]:
    """The genes, commonest first, and which sets (rows) hold each."""
    if not len(sets) or any(isinstance(genes, str) or not len(genes) for genes in sets):
        raise InputError("Expected one or more gene sets, each a list of one or more names.")
    genes = selection_frequency([list(dict.fromkeys(members)) for members in sets]).index
    holds = np.zeros((len(sets), len(genes)), dtype=bool)
    for row, members in zip(holds, sets, strict=True):
        row[genes.get_indexer(list(members))] = True
    return genes, holds


def gene_pairs(
    sets: ChosenSets, *, n_genes: int = 20, n_draws: int = 20_000, random_state: int | None = 0
) -> pd.DataFrame:
    """Which genes are chosen together more or less often than by chance.

    An excess suggests that two genes complement each other, and a deficit that either will do.
    Chance is what happens when sets trade genes at random, so that each set keeps its size and
    each gene its count. The p-values describe the search on these samples, not new samples.

    Args:
        sets: The genes of each set.
        n_genes: All pairs of this many of the commonest genes are tested.
        n_draws: How many shuffles; the smallest possible p-value is about `2 / n_draws`.
        random_state: The seed.

    Returns:
        A row for each pair, most significant first: `first`, `second`, `first_count`,
        `second_count`, `together`, `expected`, `log2_ratio` (with a half added to both), the
        two-sided `p`, and `p_adjusted` (Benjamini-Hochberg).
    """
    from pybiomark._kernels.ga_pairs import tally_shuffles

    genes, holds = _incidence(sets)
    n_draws = whole_number(n_draws, "n_draws")
    tested = holds[:, : whole_number(n_genes, "n_genes", 2)].astype(np.int64)
    observed = tested.T @ tested
    tallies = np.zeros((3, *observed.shape), dtype=np.int64)
    tally_shuffles(holds, observed, tallies, n_draws, spawn_seeds(random_state, 1))
    first, second = np.triu_indices(len(observed), 1)
    total, at_least, at_most = tallies[:, first, second]
    p = np.minimum(1, 2 * (1 + np.minimum(at_least, at_most)) / (1 + n_draws))
    ratio = np.log2((observed[first, second] + 0.5) / (total / n_draws + 0.5))
    table = pd.DataFrame(
        {
            "first": genes[first],
            "second": genes[second],
            "first_count": observed[first, first],
            "second_count": observed[second, second],
            "together": observed[first, second],
            "expected": total / n_draws,
            "log2_ratio": ratio,
            "p": p,
            "p_adjusted": benjamini_hochberg(p),
        }
    )
    return table.iloc[np.lexsort((-np.abs(ratio), p))].reset_index(drop=True)


def batch_counts(first: ChosenSets, second: ChosenSets) -> pd.DataFrame:
    """Each gene's `count_` and `rank_` in the `first` and the `second` of two batches of sets.

    Genes with the same count share their mean rank.
    """
    genes, holds = _incidence([*first, *second])
    counts = pd.DataFrame(
        {"first": holds[: len(first)].sum(axis=0), "second": holds[len(first) :].sum(axis=0)},
        index=genes.rename("gene"),
    )
    return counts.add_prefix("count_").join(counts.rank(ascending=False).add_prefix("rank_"))


def _chance_of_top(counts: pd.Series, top: int) -> Floats:
    """Each gene's chance of a place among the first `top`, with ties settled by lot."""
    start, stop = (counts.rank(method=end, ascending=False) for end in ("min", "max"))
    return ((top - start + 1) / (stop - start + 1)).clip(0, 1).to_numpy() * (counts.to_numpy() > 0)


def batch_agreement(
    first: ChosenSets, second: ChosenSets, tops: Sequence[int] = (1, 5, 10, 20, 50)
) -> pd.DataFrame:
    """How many of their `top` commonest genes two independent batches of sets have in common.

    Returns:
        `top`, `shared` and their ratio `share`. Where genes tie for the last places, `shared` is
        the mean over all ways of settling the tie. Tops that a batch cannot fill are left out.
    """
    counts = batch_counts(first, second)[["count_first", "count_second"]]
    sizes = [size for top in tops if (size := whole_number(top, "top")) <= (counts > 0).sum().min()]
    shared = [
        _chance_of_top(counts["count_first"], top) @ _chance_of_top(counts["count_second"], top)
        for top in sizes
    ]
    return pd.DataFrame({"top": sizes, "shared": shared, "share": np.divide(shared, sizes)})


def set_hits(sets: ChosenSets, membership: Membership) -> pd.DataFrame:
    """The share of `sets` that hold a gene of each known gene set.

    There is no p-value: runs on the same samples are not independent evidence, as one popular
    gene can account for every hit.

    Args:
        sets: The genes of each chosen set.
        membership: The known gene sets, over all the genes that could have been chosen.

    Returns:
        By `set`, largest excess first: its `size` among those genes, the `share`, the share
        `expected` of random sets of the same sizes, and its chosen `genes`, commonest first.
    """
    genes, holds = _incidence(sets)
    within = membership.matrix[:, membership.genes.get_indexer(genes)].toarray() > 0
    sizes, repeats = np.unique(holds.sum(axis=1), return_counts=True)
    misses = hypergeom.pmf(0, len(membership.genes), membership.sizes[:, None], sizes)
    table = pd.DataFrame(
        {
            "size": membership.sizes,
            "share": [holds[:, members].any(axis=1).mean() for members in within],
            "expected": 1 - misses @ repeats / len(sets),
            "genes": [listed(genes[members], 5) for members in within],
        },
        index=membership.sets,
    )
    return table.iloc[np.argsort(table["expected"] - table["share"], kind="stable")]
