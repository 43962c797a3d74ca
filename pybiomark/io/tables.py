"""Tables of mixed text and numbers: sample sheets, annotation and the like."""

from collections import Counter

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pybiomark._core.errors import InputError
from pybiomark._core.files import PathLike
from pybiomark.io.cells import blocks
from pybiomark.io.numerals import NO_TEXT, decimal_mark, matching, parse
from pybiomark.io.rows import Rows, opened_table, tidy
from pybiomark.io.text import existing_file

_LARGEST_EXACT = 2**53
_ID = r"^0\d|^\d{16,}$|^\d+[eE]\d+$|^[a-zA-Z].*\d"


def distinct_names(names: list[str]) -> list[str]:
    """Column names, with a name for each that has none and a number after each repeat."""
    seen: Counter[str] = Counter()
    distinct = []
    for position, given in enumerate(names, start=1):
        name = " ".join(given.split()) or f"column_{position}"
        seen[name] += 1
        distinct.append(name if seen[name] == 1 else f"{name}_{seen[name]}")
    return distinct


def texts_of(cells: pa.StringArray) -> list[str]:
    """The cells, tidied."""
    return [tidy(cell) for cell in cells.to_numpy(zero_copy_only=False)]


def typed(cells: pa.StringArray, separator: str = "\t", where: str = "the table") -> pd.Series:
    """A column as numbers if it holds nothing else, otherwise as text. Ids such as 007 are text."""
    cells = pc.utf8_trim_whitespace(cells)
    if not matching(cells, _ID).any():
        values, is_text = parse(cells, ".")
        if separator == ";" or is_text.any() or matching(cells, ",").any():
            is_text &= parse(cells, ",")[1]
            if not is_text.any():
                values, is_text = parse(cells, decimal_mark(cells, separator, where))
        if not is_text.any() and not np.isnan(values).all():
            is_whole = (values == np.round(values)) & (np.abs(values) < _LARGEST_EXACT)
            return pd.Series(values.astype(np.int64) if is_whole.all() else values)
    is_missing = pc.is_in(pc.ascii_lower(cells), pa.array(NO_TEXT)).to_numpy(zero_copy_only=False)
    return pd.Series(texts_of(cells), dtype=object).mask(is_missing).infer_objects()


def text_columns(rows: Rows) -> dict[str, pa.StringArray]:
    """Each column's cells, by name. Columns with neither a name nor a value are left out."""
    body = list(blocks(rows, may_be_short=True))
    if not body:
        raise InputError(f"{rows.source} has no rows under its header, {rows.header[0][:40]!r}.")
    columns = [
        pa.concat_arrays([block.columns(np.array([position])) for block in body])
        for position in range(len(rows.header))
    ]
    used = [i for i, name in enumerate(rows.header) if name or matching(columns[i], r"\S").any()]
    names = distinct_names([rows.header[position] for position in used])
    return {name: columns[position] for name, position in zip(names, used, strict=True)}


def frame_of(rows: Rows) -> pd.DataFrame:
    """The table, with each column in its natural type."""
    return pd.DataFrame(
        {
            name: typed(cells, rows.separator, f"column {name!r} of {rows.source}")
            for name, cells in text_columns(rows).items()
        }
    )


def read_table(path: PathLike, *, worksheet: str | None = None) -> pd.DataFrame:
    """Read a sample sheet or another side table, as people save them.

    The separator, the decimal mark and the header's line are found; stray spaces and empty rows
    are dropped.

    Args:
        path: A CSV, TSV or .xlsx file. Text may be compressed.
        worksheet: The worksheet of a workbook. Default: the first that holds a table.

    Returns:
        Every column, the first too, under a plain row count. A column is numeric if it holds
        only numbers, none with a leading zero.
    """
    with opened_table(existing_file(path), worksheet) as rows:
        return frame_of(rows)
