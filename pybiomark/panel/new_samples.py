"""Samples to be called, in whatever container they come."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from pybiomark._core.arrays import Floats, Ints, dense
from pybiomark._core.columns import Columns, matrix_of
from pybiomark._core.errors import InputError
from pybiomark._core.messages import counted, listed, say
from pybiomark._core.options import one_of
from pybiomark.transforms.probes import site_names

_WHOLE_PROFILE = 1000


@dataclass(frozen=True)
class NewSamples:
    """A matrix, samples by genes, with its names."""

    matrix: Any
    genes: pd.Index
    obs: pd.DataFrame

    @classmethod
    def of(cls, new: Any, layer: str | None = None) -> Self:
        if hasattr(new, "var_names"):
            return cls(matrix_of(new, layer), new.var_names.astype(str), new.obs)
        if isinstance(new, Mapping | pd.Series):
            new = pd.Series(new, name=getattr(new, "name", None) or "sample").to_frame().T
        if not isinstance(new, pd.DataFrame):
            raise InputError(
                f"A panel finds its genes by name, and {type(new).__name__} has no names. Give an "
                "AnnData (as from pybiomark.read) or a DataFrame with a column for each gene."
            )
        # Whole numbers cannot be asked for with NaN, even where none is missing.
        matrix = new.to_numpy(na_value=np.nan) if new.isna().any(axis=None) else new.to_numpy()
        return cls(matrix, new.columns.astype(str), new)

    @property
    def names(self) -> pd.Index:
        return self.obs.index

    def values(self, wanted: list[str], *, impute: bool) -> Floats:
        """The `wanted` genes. An absent one is an error, or with `impute` all NaN."""
        index = pd.Index(wanted)
        columns = Columns.find(self.genes, index)
        if (columns.first < 0).any():
            columns = Columns.find(self._respelled(index[columns.first < 0], index), index)
        absent = index[columns.first < 0]
        if len(absent) == len(index) or (len(absent) and not impute):
            raise InputError(self._lacking(absent, index))
        try:
            x = columns.fetch(self.matrix, np.arange(len(self.obs)))
        except (TypeError, ValueError) as error:
            raise InputError(f"The panel's genes must hold numbers only: {error}.") from error
        if np.isinf(x).any():
            row, column = np.argwhere(np.isinf(x))[0]
            raise InputError(
                f"Sample {self.names[row]} has an infinite value for {index[column]}, as from the "
                "logarithm of zero. Replace it, or leave the cell empty."
            )
        return x

    def _respelled(self, absent: pd.Index, wanted: pd.Index) -> pd.Index:
        """The data's names, with the panel's spelling where only case, spaces or the suffix of
        an EPIC v2 replicate differ."""
        spelling = {name.strip().casefold(): name for name in absent}
        genes = pd.Index(
            name if name in wanted else spelling.get(site.strip().casefold(), name)
            for name, site in zip(self.genes, site_names(self.genes), strict=True)
        )
        if (genes != self.genes).any():
            say(f"Matched despite their spelling: {listed(self.genes[genes != self.genes])}.")
        return genes

    def _lacking(self, absent: pd.Index, wanted: pd.Index) -> str:
        if len(absent) < len(wanted):
            remedy = "Measure them, or accept their training means with impute=True (--impute)."
        elif self.names.astype(str).isin(wanted).any():
            remedy = "The genes are in rows: transpose the table."
        else:
            remedy = f"It has {listed(self.genes, 3)}: rename them (preprocess --collapse)."
        return (
            f"The data lacks {len(absent):,} of the {counted(len(wanted), 'gene')} that the panel "
            f"needs: {listed(absent, 20)}. {remedy}"
        )

    def profiles(self) -> Iterator[Floats]:
        """Each sample's values, if it has many genes and all are numbers."""
        if len(self.genes) >= _WHOLE_PROFILE and self.matrix.dtype.kind in "fiu":
            yield from (dense(self.matrix[row : row + 1]) for row in range(len(self.obs)))

    def batches(self, column: str | None) -> Ints:
        """A code for each sample's batch: one batch, unless `column` tells them apart."""
        if column is None:
            return np.zeros(len(self.obs), dtype=np.int64)
        values = self.obs[one_of(column, self.obs.columns, "sample column")]
        return pd.factorize(values, use_na_sentinel=False)[0]

    @staticmethod
    def converted(x: Floats, given: str, wanted: str, *, ratios: bool) -> Floats:
        """Values on the `given` scale, moved to the panel's."""
        given = one_of(given, ("log", "linear", "counts", "ct", "beta", "probes"), "scale")
        if given == wanted:
            return x
        # Counts and cycles have a level of their own in each sample, which only ratios cancel.
        convertible = {"log", "linear", "counts", "ct"} if ratios else {"log", "linear"}
        if not {given, wanted} <= convertible:
            raise InputError(
                f"A panel built on {wanted} values cannot call {given} values. Build it on such "
                "data or, to move between arrays, counts and Ct values, with ratios=True."
            )
        if given in ("linear", "counts"):
            x = np.log2(np.maximum(x + (given == "counts"), 2.0**-20))
        elif given == "ct":
            x = 40 - x
        return x if wanted == "log" else np.exp2(np.minimum(x, 1000))
