"""What nearest-centroid methods share: each class's contrast, and each class's own genes."""

from collections.abc import Iterable

import numpy as np

from pybiomark._core.arrays import Floats, Ints
from pybiomark._core.moments import ClassMoments


def pooled_deviation(moments: ClassMoments) -> Floats:
    """Each gene's standard deviation within classes.

    It is infinite for a constant gene, which so has no weight, and small but not zero for a gene
    that varies only between classes.
    """
    variance = np.maximum(moments.within, 1e-12 * moments.between)
    return np.sqrt(np.where(variance > 0, variance, np.inf))


def class_contrasts(moments: ClassMoments, deviation: Floats) -> Floats:
    """Classes by genes: the t statistic of each class's mean against the mean of all samples."""
    size_factor = np.sqrt(1 / moments.counts - 1 / moments.counts.sum())
    t = (moments.means - moments.grand_mean) / deviation / size_factor[:, None]
    # Two classes mirror each other, and rounding must not tell them apart.
    return np.array([t[0], -t[0]]) if len(t) == 2 else t


def share_out(strength: Floats, turns: Iterable[int]) -> dict[int, int]:
    """Give a class one more gene at each of its turns; return the owners, in order of first use.

    A class takes its strongest gene that no class holds more strongly (on a tie, the lower class
    is stronger), and a class that so loses a gene takes another. The owners are therefore the same
    for any order of the turns, and further turns only add genes.

    Args:
        strength: Classes by genes.
        turns: Class codes; no more than there are genes.
    """
    wishes = [iter(row) for row in np.argsort(-strength, axis=1, kind="stable")]
    owners: dict[int, int] = {}
    for turn in turns:
        taker: int | None = turn
        while taker is not None:
            gene = int(next(wishes[taker]))
            holder = owners.get(gene)
            if holder is None or (strength[taker, gene], holder) > (strength[holder, gene], taker):
                owners[gene], taker = taker, holder
    return owners


def in_turns(strength: Floats, count: int | None) -> Ints:
    """The first `count` genes (None: all) as the classes take turns, the most distinct first."""
    classes = np.argsort(-strength.max(axis=1), kind="stable")
    n_genes = strength.shape[1]
    turns = np.resize(classes, n_genes if count is None else min(int(count), n_genes))
    return np.array(list(share_out(strength, turns.tolist())), dtype=np.int64)
