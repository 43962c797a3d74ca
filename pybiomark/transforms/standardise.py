"""Standardising each gene within each cohort."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal, Self

import numpy as np
from pydantic import model_validator

from pybiomark._core.arrays import Floats, Ints
from pybiomark._core.locked import FloatVector, require
from pybiomark._core.moments import ClassMoments, centre_and_spread
from pybiomark.resampling.samples import Samples
from pybiomark.transforms.base import Learner, Step
from pybiomark.transforms.batches import refuse_lone_sample, training_batches


def standardise_cohorts(x: Floats, cohort: Ints) -> Floats:
    """Overwrite `x` so that each gene has mean 0 and variance 1 (divisor n) in each cohort."""
    for code in np.unique(cohort):
        rows = cohort == code
        part = x if rows.all() else x[rows]
        centre, spread = centre_and_spread(part)
        part -= centre
        part /= spread
        x[rows] = part
    return x


class StandardiseStep(Step):
    """Standardises by the training mean and the pooled spread within training cohorts."""

    kind: Literal["standardise"] = "standardise"
    centre: FloatVector
    spread: FloatVector

    @model_validator(mode="after")
    def _check(self) -> Self:
        require(len(self.centre) == len(self.spread) == len(self.genes), "moments for each gene")
        require((self.spread > 0).all(), "positive spreads")
        return self

    def apply(self, x: Floats) -> Floats:
        x -= self.centre
        x /= self.spread
        return x

    def apply_to_batch(self, x: Floats) -> Floats:
        """Standardise by the batch's own moments, as each training cohort was."""
        refuse_lone_sample(x)
        return standardise_cohorts(x, np.zeros(len(x), dtype=np.int64))

    def narrowed(self, wanted: Sequence[str]) -> Self:
        columns = self.positions(wanted)
        return type(self)(
            genes=list(wanted), centre=self.centre[columns], spread=self.spread[columns]
        )


@dataclass(frozen=True)
class Standardise(Learner):
    """Give each gene mean 0 and variance 1 within each training cohort."""

    adjusts_batches: ClassVar[bool] = True

    def learn(self, samples: Samples) -> tuple[StandardiseStep, Floats]:
        batch = training_batches(samples, "standardise")
        moments = ClassMoments.of(samples.x, batch)
        spread = np.sqrt(moments.squares.sum(axis=0) / len(batch))
        step = StandardiseStep(
            genes=samples.genes.tolist(),
            centre=moments.grand_mean,
            spread=np.where(spread > 0, spread, 1.0),
        )
        return step, standardise_cohorts(samples.x, batch)
