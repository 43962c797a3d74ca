"""Add-on RMA: the target distribution and probe effects are frozen at training."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal, Self

import numpy as np
import pandas as pd
from pydantic import model_validator

from pybiomark._core.arrays import Floats, Ints
from pybiomark._core.errors import InputError
from pybiomark._core.locked import FloatVector, IntVector, require
from pybiomark.resampling.samples import Samples
from pybiomark.transforms.background import background_corrected
from pybiomark.transforms.base import Learner, Step
from pybiomark.transforms.quantile import require_target
from pybiomark.transforms.ranks import replace_by_rank


def probeset_codes(var: pd.DataFrame) -> tuple[Ints, list[str]]:
    """Each probe's probe set as a code, and the sorted names of the sets."""
    if "probeset" not in var or var["probeset"].isna().any():
        raise InputError(
            'RMA needs raw probe intensities with the set of each in var["probeset"]. '
            "Read the CEL files with pybiomark.io.read_cel."
        )
    codes, names = pd.factorize(var["probeset"].astype(str), sort=True)
    return codes, names.tolist()


def require_intensities(x: Floats) -> None:
    """Stop unless every value is a finite intensity, and no array is blank."""
    if not 0 <= x.min() <= x.max() < np.inf:
        raise InputError(
            "RMA needs the raw intensity of every probe, but some are missing or negative. "
            "Read the CEL files again, and leave their values as they are."
        )
    if (x.min(axis=1) == x.max(axis=1)).any():
        raise InputError("An array has one intensity all over, so its scan failed. Leave it out.")


class RMAStep(Step):
    """Summarises one array at a time. It reads every perfect-match probe of the chip."""

    kind: Literal["rma"] = "rma"
    target: FloatVector
    """The sorted intensities of a typical training array, after background correction."""
    probesets: list[str]
    sizes: IntVector
    """How many probes each set has."""
    members: IntVector
    """The columns of the probes, one set after another."""
    effects: FloatVector
    """The log2 affinity of each member, from the median polish."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        require_target(self.target, len(self.genes))
        require((self.target > 0).all(), "a positive target")
        require(len(self.sizes) == len(set(self.probesets)) == len(self.probesets), "distinct sets")
        require(((self.sizes > 0) & (self.sizes <= len(self.genes))).all(), "probes in each set")
        require(self.sizes.sum() == len(self.members) == len(self.effects), "an effect a probe")
        require(((self.members >= 0) & (self.members < len(self.genes))).all(), "known probes")
        return self

    @property
    def outputs(self) -> list[str]:
        return self.probesets

    @property
    def _starts(self) -> Ints:
        return np.cumsum(self.sizes) - self.sizes

    def apply(self, x: Floats) -> Floats:
        require_intensities(x)
        for row in x:
            row[:] = background_corrected(row)
        residuals = np.log2(replace_by_rank(x, self.target)[:, self.members]) - self.effects
        summaries = np.empty((len(x), len(self.sizes)))
        for size in np.unique(self.sizes):
            sets = self.sizes == size
            probes = self._starts[sets, None] + np.arange(size)
            summaries[:, sets] = np.median(residuals[:, probes], axis=2)
        return summaries

    def narrowed(self, wanted: Sequence[str]) -> Self:
        sets = pd.Index(self.probesets).get_indexer(wanted)
        sizes = self.sizes[sets]
        probes = np.repeat(self._starts[sets] - (np.cumsum(sizes) - sizes), sizes)
        probes += np.arange(len(probes))
        return self.model_copy(
            update={
                "probesets": list(wanted),
                "sizes": sizes,
                "members": self.members[probes],
                "effects": self.effects[probes],
            }
        )


@dataclass(frozen=True)
class RMA(Learner):
    """RMA of the training arrays in R, kept so that later arrays can be added one by one."""

    summarises: ClassVar[bool] = True

    def learn(self, samples: Samples) -> tuple[RMAStep, Floats]:
        from pybiomark._r.rma import fit_rma

        codes, names = probeset_codes(samples.var)
        require_intensities(samples.x)
        fit = fit_rma(samples.x, codes)
        step = RMAStep(
            genes=samples.genes.tolist(),
            target=fit.target,
            probesets=names,
            sizes=np.bincount(codes),
            members=np.argsort(codes, kind="stable"),
            effects=fit.effects,
        )
        return step, fit.values
