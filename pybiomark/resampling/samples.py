"""The samples that a step learns from or is applied to."""

from dataclasses import dataclass, replace
from typing import Protocol, Self

import pandas as pd

from pybiomark._core.arrays import Floats, Ints


@dataclass(frozen=True)
class Samples:
    """Values, samples by genes, with what is known about each row and column."""

    x: Floats
    var: pd.DataFrame
    """Annotation of the columns, indexed by unique gene names."""
    y: Ints | None = None
    """Class codes from 0. None for held-out and new samples."""
    cohort: Ints | None = None
    groups: Ints | None = None

    @property
    def genes(self) -> pd.Index:
        return self.var.index

    @property
    def labels(self) -> Ints:
        """`y`, for code that is only ever handed training samples."""
        if self.y is None:
            raise RuntimeError("Held-out samples have no labels to learn from.")
        return self.y

    def take(self, rows: Ints) -> Self:
        """A copy of these rows."""
        y, cohort, groups = (
            None if column is None else column[rows]
            for column in (self.y, self.cohort, self.groups)
        )
        return replace(self, x=self.x[rows], y=y, cohort=cohort, groups=groups)

    def unlabelled(self) -> Self:
        return replace(self, y=None)


class SampleSource(Protocol):
    """Labelled samples whose values may be fetched a few rows at a time."""

    @property
    def labels(self) -> Ints: ...
    @property
    def cohort(self) -> Ints | None: ...
    @property
    def groups(self) -> Ints | None: ...
    @property
    def var(self) -> pd.DataFrame: ...
    def take(self, rows: Ints) -> Samples: ...
