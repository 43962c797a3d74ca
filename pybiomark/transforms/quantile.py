"""Quantile normalisation to a distribution that is frozen at training."""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
from pydantic import model_validator

from pybiomark._core.arrays import Floats
from pybiomark._core.locked import FloatVector, require
from pybiomark.resampling.samples import Samples
from pybiomark.transforms.base import Learner
from pybiomark.transforms.ranks import replace_by_rank
from pybiomark.transforms.subset import ReadsAllGenes


def require_target(target: Floats, length: int) -> None:
    """Fail validation unless `target` is a sorted distribution of `length` values."""
    require(len(target) == length, "a target value for each column")
    require((target[1:] >= target[:-1]).all(), "a target that never falls")


class QuantileStep(ReadsAllGenes):
    """Gives each sample the distribution `target`."""

    kind: Literal["quantile"] = "quantile"
    target: FloatVector

    @model_validator(mode="after")
    def _check_target(self) -> Self:
        require_target(self.target, len(self.genes))
        return self

    def apply(self, x: Floats) -> Floats:
        return self._kept_columns(replace_by_rank(x, self.target))


@dataclass(frozen=True)
class Quantile(Learner):
    """Frozen quantile normalisation: the target is the mean of the sorted training samples."""

    def learn(self, samples: Samples) -> tuple[QuantileStep, Floats]:
        target = np.zeros(samples.x.shape[1])
        for row in samples.x:
            target += np.sort(row)
        step = QuantileStep(genes=samples.genes.tolist(), target=target / len(samples.x))
        return step, step.apply(samples.x)
