"""Joining a sample sheet to the samples, by id."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np
import pandas as pd

from pybiomark._core.arrays import Ints
from pybiomark._core.errors import InputError
from pybiomark._core.files import PathLike
from pybiomark._core.history import note
from pybiomark._core.messages import counted, listed
from pybiomark.io.matching import positions_in
from pybiomark.io.rows import opened_table, tidy
from pybiomark.io.tables import text_columns, texts_of, typed
from pybiomark.io.text import existing_file

if TYPE_CHECKING:
    from anndata import AnnData

_INDEX = ""


@dataclass(frozen=True)
class SampleSheet:
    """A row for each sample. Any column that is mostly unique may hold the ids."""

    name: str
    table: pd.DataFrame
    candidates: dict[str, list[str]]
    """The columns that could be ids, as they were written."""

    @classmethod
    def of(cls, given: PathLike | pd.DataFrame) -> Self:
        if isinstance(given, pd.DataFrame):
            name, table = "the sample sheet", given.rename(columns=str).reset_index(drop=True)
            texts = {} if isinstance(given.index, pd.RangeIndex) else {_INDEX: _texts(given.index)}
            texts |= {column: _texts(table[column]) for column in table}
        else:
            with opened_table(existing_file(given)) as rows:
                columns = text_columns(rows)
            name = str(rows.source)
            table = pd.DataFrame(
                {k: typed(v, rows.separator, f"column {k!r} of {name}") for k, v in columns.items()}
            )
            texts = {column: texts_of(cells) for column, cells in columns.items()}
        first = next(iter(texts), None)
        if first is None:
            raise InputError("The sample sheet has no columns.")
        return cls(name, table, {k: v for k, v in texts.items() if k == first or _varies(v)})

    def match(self, names: Sequence[str]) -> tuple[str, Ints]:
        """The column that holds the most of `names`, and each name's row in it, or -1."""
        found: dict[str, Ints] = {}
        for column, ids in self.candidates.items():
            found[column] = positions_in(ids, names)
            if (found[column] >= 0).sum() >= min(len(ids), len(names)):
                break
        # Ages or counts can equal numeric ids by chance, so most of such a column must match.
        hits = {column: int((rows >= 0).sum()) for column, rows in found.items()}
        for column in list(hits)[1:]:
            is_numeric = column in self.table and self.table[column].dtype.kind in "if"
            if is_numeric and hits[column] < 0.9 * min(len(self.table), len(names)):
                del hits[column]
        best = max(hits, key=hits.__getitem__)
        return best, found[best]

    def mismatch(self, source: object, names: Sequence[str]) -> InputError:
        """The error for a file that shares no id with the sheet."""
        ids = next(iter(self.candidates.values()))
        return InputError(
            f"The sample ids do not match: {self.name} has {listed(ids, 3)}, but {source} has "
            f"{listed(names, 3)}. Give the sheet a header, and a column with the same ids."
        )

    def join(self, adata: AnnData, source: object) -> list[str]:
        """Add the sheet's columns to `obs`. Returns the ids of the rows that were not used."""
        names = list(adata.obs_names)
        column, rows = self.match(names)
        if (rows < 0).all():
            raise self.mismatch(source, names)
        ids = np.array(self.candidates[column], dtype=object)
        table = self.table.drop(columns=column, errors="ignore")
        self._refuse_conflicts(table, ids, rows)
        joined = table.reindex(rows).set_axis(adata.obs_names)
        for name in joined:
            is_flag = table[name].dtype == bool and (rows < 0).any()
            adata.obs[name] = joined[name].astype("boolean") if is_flag else joined[name]
        if respelled := [
            f"{name} = {ids[row]}"
            for name, row in zip(names, rows, strict=True)
            if row >= 0 and ids[row] != name
        ]:
            note(adata, f"Matched ids that the sheet spells differently: {listed(respelled, 3)}.")
        if absent := list(adata.obs_names[rows < 0]):
            note(
                adata,
                f"The sample sheet has no row for {counted(len(absent), 'sample')}: "
                f"{listed(absent)}.",
            )
        used = {"", *ids[rows[rows >= 0]]}
        return [text for text in ids if text not in used]

    def _refuse_conflicts(self, table: pd.DataFrame, ids: np.ndarray, rows: Ints) -> None:
        keys = pd.Series(ids)
        repeated = keys[keys.duplicated(keep=False) & keys.isin(ids[rows[rows >= 0]])]
        groups = table.loc[repeated.index].groupby(repeated)
        if conflicts := [key for key, group in groups if len(group.drop_duplicates()) > 1]:
            raise InputError(
                f"{self.name} has rows that disagree about the same sample: {listed(conflicts)}. "
                "Keep one row for each sample or, if cohorts reuse ids, give each its own sheet."
            )


def _texts(values: pd.Index | pd.Series) -> list[str]:
    whole = (int(v) if isinstance(v, float) and v.is_integer() else v for v in values)
    return ["" if v is None or v is pd.NA or v != v else tidy(str(v)) for v in whole]


def _varies(texts: list[str]) -> bool:
    filled = [text for text in texts if text]
    return 2 * len(set(filled)) > len(filled)
