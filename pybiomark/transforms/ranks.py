"""Within-sample ranks, which no increasing distortion of a sample can change."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from pybiomark._core.arrays import Floats
from pybiomark.resampling.samples import Samples
from pybiomark.transforms.base import Learner
from pybiomark.transforms.subset import ReadsAllGenes


def replace_by_rank(x: Floats, target: Floats) -> Floats:
    """Overwrite each row's r-th smallest value with `target[r]`.

    Tied values share the target at their middle rank, or the mean of the two beside it, as in
    preprocessCore and limma.
    """
    for row in x:
        order = np.argsort(row)
        ordered = row[order]
        edges = np.flatnonzero(np.concatenate(([True], ordered[1:] != ordered[:-1], [True])))
        first, last = edges[:-1], edges[1:] - 1
        shared = (target[(first + last) // 2] + target[(first + last + 1) // 2]) / 2
        row[order] = np.repeat(shared, np.diff(edges))
    return x


def rank_fractions(x: Floats) -> Floats:
    """Overwrite each value with (rank - 1/2) / genes, which lies between 0 and 1."""
    return replace_by_rank(x, (np.arange(x.shape[1]) + 0.5) / x.shape[1])


class RankStep(ReadsAllGenes):
    """Replaces each value by its rank among the sample's genes, as a fraction."""

    kind: Literal["ranks"] = "ranks"

    def apply(self, x: Floats) -> Floats:
        return self._kept_columns(rank_fractions(x))


@dataclass(frozen=True)
class Ranks(Learner):
    """Within-sample ranks. Nothing is learned but the genes to rank among."""

    def learn(self, samples: Samples) -> tuple[RankStep, Floats]:
        step = RankStep(genes=samples.genes.tolist())
        return step, step.apply(samples.x)
