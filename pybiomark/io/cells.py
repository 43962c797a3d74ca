"""Cutting rows into cells, a block at a time.

A block's cells form one flat run, so the cost of a cell is the same in a table of
200,000 columns as in one of 200,000 rows. Column-wise parsers are slow on the first.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from pybiomark._core.arrays import Ints
from pybiomark._core.errors import InputError
from pybiomark._core.messages import counted, say
from pybiomark.io.rows import QUOTED_SEPARATOR, Rows, cells_of, unquoted
from pybiomark.io.spans import Spans
from pybiomark.io.text import Line

_BLOCK_CHARACTERS = 1 << 18
_NEWLINE, _QUOTE, _SPACE = b'\n" '


@dataclass(frozen=True)
class Block:
    """Consecutive rows: their line numbers, and their cells row after row."""

    lines: Sequence[int]
    cells: Spans

    def columns(self, positions: Ints) -> pa.StringArray:
        """The cells of some columns, in rising order, row after row."""
        starts = np.arange(0, len(self.cells), len(self.cells) // len(self.lines))
        return self.cells[(starts[:, None] + positions).ravel()].texts()


def _ending_at(data: bytes, is_end: np.ndarray) -> Spans:
    ends = np.flatnonzero(is_end)
    starts = np.empty_like(ends)
    starts[0] = 0
    np.add(ends[:-1], 1, out=starts[1:])
    return Spans(data, starts, ends)


def _regular_block(first: int, text: str, rows: Rows) -> Block | None:
    """Cut many lines at once. None if any needs a closer look: it is blank, ragged or the like."""
    data, width = text.encode(), len(rows.header)
    codes = np.frombuffer(data, np.uint8)
    is_line_end = codes == _NEWLINE
    height = int(np.count_nonzero(is_line_end))
    cells = _ending_at(data, is_line_end | (codes == ord(rows.separator)))
    if len(cells) != height * width or not is_line_end[cells.ends[width - 1 :: width]].all():
        return None
    if _QUOTE in data:
        is_quoted = (codes.take(cells.starts) == _QUOTE) & (cells.ends - cells.starts > 1)
        is_quoted &= codes.take(cells.ends - 1) == _QUOTE
        if 2 * np.count_nonzero(is_quoted) != np.count_nonzero(codes == _QUOTE):
            return None
        cells = Spans(data, cells.starts + is_quoted, cells.ends - is_quoted)
    step = 1 if rows.separator == " " else width
    starts, ends = cells.starts[::step], cells.ends[::step]
    if not ((ends > starts) & (codes[starts] > _SPACE) & (codes[starts] < 128)).all():
        return None
    return Block(range(first, first + height), cells)


def _block_of(numbers: list[int], texts: list[str], separator: str) -> Block:
    data = separator.join([*texts, ""]).encode()
    is_end = np.frombuffer(data, np.uint8) == ord(separator)
    restored = data.replace(QUOTED_SEPARATOR.encode(), separator.encode())
    return Block(numbers, _ending_at(restored, is_end))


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


def _row_by_row(body: Iterable[Line], rows: Rows, may_be_short: bool) -> Iterator[Block]:
    separator, separators = rows.separator, len(rows.header) - 1
    numbers: list[int] = []
    texts: list[str] = []
    size = 0
    for number, text in body:
        if text.count(separator) != separators:
            if (fitted := _fitted((number, text), rows, may_be_short)) is None:
                continue
            text = fitted
        numbers.append(number)
        texts.append(text)
        size += len(text)
        if size > 2 * _BLOCK_CHARACTERS:
            yield _block_of(numbers, texts, separator)
            numbers, texts, size = [], [], 0
    if texts:
        yield _block_of(numbers, texts, separator)


def blocks(rows: Rows, *, may_be_short: bool = False) -> Iterator[Block]:
    """The body of a table. With `may_be_short`, rows may leave out their last, empty cells."""
    yield from _row_by_row(rows.body, rows, may_be_short)
    while rows.rest is not None and (chunk := rows.rest.chunk(_BLOCK_CHARACTERS)):
        first, text = chunk
        if block := _regular_block(first, text, rows):
            yield block
        else:
            lines = enumerate((f"{line}\n" for line in text[:-1].split("\n")), start=first)
            body = unquoted(lines, rows.separator, rows.source, rows.rest)
            yield from _row_by_row(body, rows, may_be_short)
