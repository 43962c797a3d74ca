"""Cutting rows into cells, a block at a time.

A block's cells form one flat Arrow array, so the cost of a cell is the same in a table of
200,000 columns as in one of 200,000 rows. Column-wise parsers are slow on the first.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from pybiomark._core.arrays import Ints
from pybiomark._core.errors import InputError
from pybiomark._core.messages import counted, say
from pybiomark.io.rows import QUOTED_SEPARATOR, Rows, cells_of
from pybiomark.io.text import Line

_BLOCK_CHARACTERS = 1 << 19


@dataclass(frozen=True)
class Block:
    """Consecutive rows: their line numbers, and their cells row after row."""

    lines: list[int]
    cells: pa.StringArray

    def columns(self, positions: Ints) -> pa.StringArray:
        """The cells of some columns, row after row."""
        starts = np.arange(0, len(self.cells), len(self.cells) // len(self.lines))
        return self.cells.take((starts[:, None] + positions).ravel())


def _flat_cells(texts: list[str], separator: str) -> pa.StringArray:
    mark = separator.encode()
    data = separator.join(["", *texts, ""]).encode()
    offsets = np.flatnonzero(np.frombuffer(data, np.uint8) == mark[0]).astype(np.int32)
    offsets -= np.arange(len(offsets), dtype=np.int32)
    content = data.translate(bytes.maketrans(QUOTED_SEPARATOR.encode(), mark), mark)
    return pa.StringArray.from_buffers(
        len(offsets) - 1, pa.py_buffer(offsets), pa.py_buffer(content)
    )


def _fitted(line: Line, rows: Rows, may_be_short: bool) -> str | None:
    """A row of another width than the header, made to fit; None for a comment or a footnote."""
    (number, text), width = line, len(rows.header)
    cells = cells_of(text, rows.separator)
    if text.startswith(("#", "!")) or (" " in cells[0] and not any(cells[1:])):
        say(f"Skipped line {number} of {rows.source.name}, which is a remark: {text[:60]!r}")
        return None
    if len(cells) > width and not any(cells[width:]):
        return rows.separator.join(text.split(rows.separator)[:width])
    if len(cells) < width and (may_be_short or not any(rows.header[len(cells) :])):
        return text + rows.separator * (width - len(cells))
    remedy = (
        "The file may be truncated: copy it again, or write NA for each missing value."
        if len(cells) < width
        else f"Name every column, and put quotes around cells that hold {rows.separator!r}."
    )
    raise InputError(
        f"Line {number} of {rows.source} has {counted(len(cells), 'cell')}, but the header has "
        f"{width:,}. {remedy}"
    )


def blocks(rows: Rows, *, may_be_short: bool = False) -> Iterator[Block]:
    """The body of a table. With `may_be_short`, rows may leave out their last, empty cells."""
    separator, separators = rows.separator, len(rows.header) - 1
    numbers: list[int] = []
    texts: list[str] = []
    size = 0
    for number, text in rows.body:
        if text.count(separator) != separators:
            if (fitted := _fitted((number, text), rows, may_be_short)) is None:
                continue
            text = fitted
        numbers.append(number)
        texts.append(text)
        size += len(text)
        if size > _BLOCK_CHARACTERS:
            yield Block(numbers, _flat_cells(texts, separator))
            numbers, texts, size = [], [], 0
    if texts:
        yield Block(numbers, _flat_cells(texts, separator))
