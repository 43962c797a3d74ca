"""Scaling counts for sequencing depth, from a few steady reference genes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal, Self

import numpy as np
from pydantic import model_validator

from pybiomark._core.arrays import Floats
from pybiomark._core.errors import InputError
from pybiomark._core.locked import FloatVector, require
from pybiomark._core.moments import centre_and_spread, known_means
from pybiomark.resampling.samples import Samples
from pybiomark.transforms.base import Learner, Step

_REFERENCE_GENES = 100


def _depths(counts: Floats, typical: Floats) -> Floats:
    """Each sample's mean ratio to the typical counts; 1 where there is nothing to go by."""
    ratios = np.ascontiguousarray(counts / typical)
    depth = np.nansum(ratios, axis=1) / np.maximum(1, np.isfinite(ratios).sum(axis=1))
    return np.where(depth > 0, depth, 1.0)[:, None]


class DepthStep(Step):
    """log2(x / depth + 1), where depth compares the `reference` genes to their `typical` counts."""

    takes_logarithm: ClassVar[bool] = True

    kind: Literal["depth"] = "depth"
    reference: list[str]
    typical: FloatVector

    @model_validator(mode="after")
    def _check(self) -> Self:
        require(0 < len(self.reference) == len(self.typical), "a count for each reference gene")
        require((self.typical > 0).all(), "positive typical counts")
        require(set(self.reference) <= set(self.genes), "the reference genes among the inputs")
        return self

    def apply(self, x: Floats) -> Floats:
        np.maximum(x, 0, out=x)
        x /= _depths(x[:, self.positions(self.reference)], self.typical)
        x += 1
        return np.log2(x, out=x)

    def narrowed(self, wanted: Sequence[str]) -> Self:
        return self.model_copy(update={"genes": list(dict.fromkeys([*wanted, *self.reference]))})


@dataclass(frozen=True)
class Depth(Learner):
    """Picks, from the best-expressed quarter of the genes, the steadiest half: at most 100."""

    def learn(self, samples: Samples) -> tuple[Step, Floats]:
        means = np.nan_to_num(known_means(samples.x))
        if not (means > 0).any():
            raise InputError("All counts are zero. Check the file, or state another scale.")
        expressed = np.argsort(-means, kind="stable")[: max(20, len(means) // 4)]
        expressed = expressed[means[expressed] > 0]
        counts = samples.x[:, expressed]
        counts /= _depths(counts, means[expressed]) * means[expressed]
        # A missing count is as unsteady as a zero.
        spread = centre_and_spread(np.nan_to_num(counts, copy=False))[1]
        size = min(_REFERENCE_GENES, (len(expressed) + 1) // 2)
        steadiest = np.sort(expressed[np.argsort(spread, kind="stable")[:size]])
        step = DepthStep(
            genes=list(samples.genes),
            reference=list(samples.genes[steadiest]),
            typical=means[steadiest],
        )
        return step, step.apply(samples.x)
