"""Turning the betas of a gene's CpGs into a few numbers that describe its pattern."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal, Self

import numpy as np
import pandas as pd
from pydantic import model_validator

from pybiomark._core.arrays import Floats, Ints
from pybiomark._core.errors import InputError
from pybiomark._core.identifiers import as_texts
from pybiomark._core.locked import IntVector, require
from pybiomark._core.messages import counted
from pybiomark._core.options import one_of, whole_number
from pybiomark._kernels import intragene
from pybiomark.resampling.samples import Samples
from pybiomark.transforms.base import Learner, Step
from pybiomark.transforms.probes import gene_layout, probe_annotation

MEASURES = ("mean", "var", "deriv", "dev", "asymm")
_KINDS = {
    "mean": intragene.MEAN,
    "var": intragene.VAR,
    "deriv": intragene.DERIV,
    "dev": intragene.DEV,
    "asymm": intragene.ASYMM,
    "deriv_per_base": intragene.DERIV_PER_BASE,
    "dev_ends": intragene.DEV_ENDS,
    "dev_absolute": intragene.DEV_ABSOLUTE,
    "asymm_skew": intragene.SKEW,
    "asymm_halves": intragene.HALVES,
}


def genes_of(features: Iterable[str]) -> pd.Series:
    """The gene of each feature such as `TP53:mean`, by feature. Other names stay."""
    names = list(features)
    parts = [name.rpartition(":") for name in names]
    genes = [gene if gene and kind in _KINDS else gene + mark + kind for gene, mark, kind in parts]
    return pd.Series(genes, index=names, dtype=object)


class MethylationStep(Step):
    """Reads the probes in `genes`, and yields `SYMBOL:measure` for each symbol and measure.

    Symbol g reads `columns[starts[g]:starts[g + 1]]`, at those `coordinates`. Neighbours with the
    same number in `sites` are replicates, and are averaged. Missing betas are passed over, and a
    gene left with fewer than `min_cpgs` is missing.
    """

    kind: Literal["methylation"] = "methylation"
    symbols: list[str]
    measures: list[str]
    min_cpgs: int
    starts: IntVector
    columns: IntVector
    coordinates: IntVector
    sites: IntVector

    @model_validator(mode="after")
    def _check(self) -> Self:
        count = len(self.columns)
        require(self.measures and set(self.measures) <= set(_KINDS), "known measures")
        require(len(set(self.measures)) == len(self.measures), "each measure once")
        require(len(set(self.symbols)) == len(self.symbols), "each symbol once")
        require(1 <= self.min_cpgs <= count, "a minimum of CpGs that can be met")
        require(len(self.starts) == len(self.symbols) + 1, "a start for each symbol, and an end")
        require(self.starts[0] == 0 and self.starts[-1] == count, "starts that span the probes")
        require((self.starts[1:] > self.starts[:-1]).all(), "rising starts")
        require(len(self.coordinates) == len(self.sites) == count, "a place for each probe")
        require(0 <= self.columns.min() <= self.columns.max() < len(self.genes), "known probes")
        require(self.sites.min() >= 0, "site numbers from 0")
        backwards = np.flatnonzero(self.coordinates[1:] < self.coordinates[:-1]) + 1
        require(np.isin(backwards, self.starts).all(), "each gene's probes in order")
        return self

    @property
    def outputs(self) -> list[str]:
        endings = [f":{measure}" for measure in self.measures]
        return [symbol + ending for symbol in self.symbols for ending in endings]

    @property
    def cpg_counts(self) -> Ints:
        """The number of distinct CpGs of each symbol."""
        return np.add.reduceat(np.diff(self.sites, prepend=-1) != 0, self.starts[:-1], dtype=int)

    def measured(self, x: Floats, columns: Ints) -> tuple[Floats, int]:
        """The outputs from these `columns` of `x`, and how many values there were not betas."""
        wanted = np.array([_KINDS[measure] for measure in self.measures])
        out, strays = intragene.measure(
            x, self.starts, columns, self.sites, self.coordinates, wanted, self.min_cpgs
        )
        return out.reshape(len(x), len(self.symbols) * len(self.measures)), strays

    def apply(self, x: Floats) -> Floats:
        return self.measured(x, self.columns)[0]

    def narrowed(self, wanted: Sequence[str]) -> Self:
        symbols, _, measures = zip(*(name.rpartition(":") for name in wanted), strict=True)
        is_kept, lengths = pd.Index(self.symbols).isin(symbols), np.diff(self.starts)
        probes = is_kept.repeat(lengths)
        used, columns = np.unique(self.columns[probes], return_inverse=True)
        return type(self)(
            genes=[self.genes[column] for column in used],
            symbols=[self.symbols[index] for index in np.flatnonzero(is_kept)],
            measures=[measure for measure in self.measures if measure in measures],
            min_cpgs=self.min_cpgs,
            starts=np.append(0, lengths[is_kept].cumsum()),
            columns=columns,
            coordinates=self.coordinates[probes],
            sites=self.sites[probes],
        )


@dataclass(frozen=True)
class MethylationMeasures(Learner):
    """Describe each gene by measures of its betas along the DNA.

    The probes' `gene`, `position` and `chromosome` come from `var`; see
    `pybiomark.pp.annotate_probes`. Probes that no training sample measures are not used.

    Args:
        measures: Any of `mean`, `var`, `deriv`, `dev` and `asymm`, and of the variants
            `deriv_per_base`, `dev_ends`, `dev_absolute`, `asymm_skew` and `asymm_halves`.
        min_cpgs: A gene needs this many measured CpGs.
    """

    summarises: ClassVar[bool] = True

    measures: str | Sequence[str] = MEASURES
    min_cpgs: int = 4

    def learn(self, samples: Samples) -> tuple[MethylationStep, Floats]:
        measures = [one_of(name, _KINDS, "measure") for name in as_texts(self.measures)]
        if not measures:
            raise InputError(f"Name at least one measure: {', '.join(MEASURES)}.")
        min_cpgs = whole_number(self.min_cpgs, "min_cpgs")
        unseen = np.flatnonzero(np.isnan(samples.x[0]))
        for row in samples.x[1:]:
            unseen = unseen[np.isnan(row[unseen])]
        is_measured = np.ones(len(samples.var), dtype=bool)
        is_measured[unseen] = False
        layout = gene_layout(probe_annotation(samples.var), is_measured, min_cpgs)
        is_used = np.zeros_like(is_measured)
        is_used[layout.columns] = True
        step = MethylationStep.model_construct(
            genes=samples.genes[is_used].tolist(),
            measures=list(dict.fromkeys(measures)),
            min_cpgs=min_cpgs,
            **layout._replace(columns=(is_used.cumsum() - 1)[layout.columns])._asdict(),
        )
        values, strays = step.measured(samples.x, layout.columns)
        if strays:
            raise InputError(
                f"The measures need betas, from 0 to 1, but found {counted(strays, 'value')} "
                "outside. Convert M values with 2^M / (1 + 2^M), and percentages with x / 100."
            )
        return step, values
