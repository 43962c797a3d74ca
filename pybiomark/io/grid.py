"""Reading a table of numbers, before it is known which way round it lies."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, takewhile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from pybiomark._core.arrays import Floats, Ints
from pybiomark._core.errors import InputError
from pybiomark.io.cells import Block, blocks
from pybiomark.io.numerals import NO_NUMBER, decimal_mark, matching, parse
from pybiomark.io.rows import Rows, cells_of
from pybiomark.io.tables import distinct_names, natural_types, texts_of, typed

# Columns that describe a gene or a sample, even when they hold numbers.
_ANNOTATION = (
    r"(?i)^(((gene|probe|probeset|transcript|feature|sample|patient|subject|clone|image|hgnc|ncbi"
    r"|entrez|entrez.?gene|ensembl|ensembl.?gene|hugo).?)?(id|ids|name|symbol|description|title)"
    r"|gene|probe|entrez|entrez.?gene|identifier|gi|chr|chrom|chromosome|start|end|strand|position"
    r"|mapinfo|(gene.?|effective.?)?length|gweight|class|label|target|group|batch|cohort|age|sex"
    r"|status|outcome|diagnosis|condition|response|subtype)$"
)
ID_HEADING = re.compile(r"(?i)\D*(gene|probe|sample|patient|subject|symbol|name|feature|id)\D*")
_NEARLY_NUMBER = (
    r"(?i)^\s*([<>~=(]*\s*[-+]?\d[\d.,' ]*[%*)]*|#[a-z/0]+[!?]"
    r"|undetermined|undet\.?|n\.?d\.?|no ?c[tq]|<? ?(lo[dq]|bdl)|failed)\s*$"
)


@dataclass(frozen=True)
class Grid:
    """Numbers, with the names and annotation of their rows and columns as indexed tables."""

    source: Path
    values: Floats
    rows: pd.DataFrame
    """Under a plain row count if the file names no rows."""
    columns: pd.DataFrame


def is_annotation(heading: str) -> bool:
    """Whether a column of this name describes the rows, even if it holds numbers."""
    return re.match(_ANNOTATION, heading) is not None


def _text_error(rows: Rows, line: int, column: int, cell: pa.StringScalar) -> InputError:
    return InputError(
        f"Line {line} of {rows.source} has the text {cell.as_py()[:60]!r} among the numbers, in "
        f"column {rows.header[column] or column + 1!r}. Write a number there, or NA if it is "
        "missing."
    )


def _take_annotation_rows(rows: Rows) -> tuple[Rows, list[list[str]]]:
    """Split off the rows of text right under the header, which describe the columns."""
    taken: list[list[str]] = []
    for line in rows.each():
        cells = cells_of(line[1], rows.separator)
        values = cells[1:200]
        words = [cell for cell in values if cell.lower() not in NO_NUMBER]
        is_text = 2 * len(words) > len(values) > 1 and all(map(_has_word, words))
        is_label = cells[0].lower() in ("class", "label", "batch", "cohort")
        if len(cells) != len(rows.header) or not (is_text or is_label):
            return replace(rows, body=chain([line], rows.body)), taken
        taken.append(cells)
    problem = "no numbers" if taken or len(rows.header) < 2 else "no rows under its header"
    raise InputError(f"{rows.source} holds {problem}. Is it the table of values?")


def _has_word(cell: str) -> bool:
    return cell[0].isalpha() and not cell.lower().startswith("inf")


def _held_as_text(block: Block, header: list[str], decimal: str) -> Ints:
    """The columns that may be annotation, judging by the first block."""
    is_named = matching(pa.array(header), _ANNOTATION)
    is_named[: 1 + next((column for column, name in enumerate(header) if name), 0)] = True
    values, is_text = block.numbers(decimal, is_named)
    shape = len(block.lines), len(is_named)
    is_held = is_named | is_text.reshape(shape).any(axis=0)
    # A sparse column of remarks may be empty so far; in a few long rows that means nothing.
    if len(block.lines) >= 20:
        is_held |= np.isnan(values).reshape(shape).all(axis=0)
    return np.flatnonzero(is_held)


def _as_values(
    cells: pa.StringArray, decimal: str, rows: Rows, column: int, lines: list[int]
) -> Floats | None:
    """A doubtful column's numbers, or None if it is annotation."""
    values, is_text = parse(cells, decimal)
    if not is_text.any():
        return values if rows.header[column] or not np.isnan(values).all() else None
    words = cells.filter(is_text & ~matching(cells, _NEARLY_NUMBER))
    others = int(is_text.sum() + (~np.isnan(values)).sum()) - len(words)
    # A sample that is mostly "Undetermined" is still a sample; real annotation varies.
    if not others or (len(words) > others and len(words.unique()) > 2):
        return None
    first = int(is_text.argmax())
    raise _text_error(rows, lines[first], column, cells[first])


def _is_row_count(values: Floats) -> bool:
    return len(values) > 1 and values[0] in (0, 1) and bool((np.diff(values) == 1).all())


def _id_column(texts: dict[int, pa.StringArray], header: list[str], decimal: str) -> int | None:
    """The column that names the rows: the first, unless it only counts them or holds values."""
    filled = [column for column, cells in texts.items() if matching(cells, r"\S").any()]
    if not filled:
        return None
    first = texts[filled[0]]
    values, is_text = parse(first[:1000], decimal)
    if is_text.sum() > np.isfinite(values).sum():
        return filled[0]
    varied = (c for c in filled[1:] if 2 * len(texts[c].unique()) > len(first))
    other = next((c for c in varied if parse(texts[c][:1000], decimal)[1].mean() > 0.5), None)
    if _is_row_count(values) and not is_annotation(header[filled[0]]):
        return filled[0] if other is None else other
    if not header[filled[0]] or is_annotation(header[filled[0]]):
        return filled[0]
    # Other whole numbers may be counts; they are ids if their heading or their order says so.
    known = values[~np.isnan(values)]
    is_sorted = len(known) > 5 and (np.diff(known) > 0).all()
    are_ids = (known == np.round(known)).all() and (
        is_sorted or ID_HEADING.fullmatch(header[filled[0]])
    )
    return filled[0] if are_ids and other is None else other


def _take_values(
    texts: dict[int, pa.StringArray], ids: int | None, decimal: str, rows: Rows, lines: list[int]
) -> dict[int, Floats]:
    """Move out of `texts` the columns that proved to be values, and drop any row count."""
    numbers = {}
    for column in [c for c in texts if c != ids and not is_annotation(rows.header[c])]:
        if ids is not None and column < ids and _is_row_count(parse(texts[column], decimal)[0]):
            del texts[column]
        elif (values := _as_values(texts[column], decimal, rows, column, lines)) is not None:
            numbers[column] = values
            del texts[column]
    return numbers


def read_grid(
    rows: Rows,
    decimal: str | None = None,
    *,
    annotation: Sequence[int] | None = None,
    ids: int | None = 0,
) -> Grid:
    """The numbers of a table, apart from the text around them.

    Args:
        rows: The table.
        decimal: Its decimal mark. Default: decided from the cells.
        annotation: The columns that are not values, in a format that says so. Default: decided
            from each column's name and cells.
        ids: With `annotation`, which of those columns names the rows.
    """
    rows, described = _take_annotation_rows(rows) if annotation is None else (rows, [])
    header, body = rows.header, blocks(rows, for_numbers=True)
    if (first := next(body, None)) is None:
        raise InputError(f"{rows.source} holds no rows under its header.")
    decimal = decimal or decimal_mark(first.cells.texts(), rows.separator, str(rows.source))
    if annotation is None:
        held = _held_as_text(first, header, decimal)
    else:
        unnamed = takewhile(lambda column: not header[column], reversed(range(len(header))))
        held = np.union1d(annotation, list(unnamed)).astype(np.int64)
    numbers, texts, lines = _read_body(rows, chain([first], body), held, decimal)
    late = {}
    if annotation is None:
        ids = _id_column(texts, header, decimal)
        late = _take_values(texts, ids, decimal, rows, lines)
    is_kept = np.ones(len(header), dtype=bool)
    is_kept[held], is_kept[list(late)] = False, True
    if not (kept := np.flatnonzero(is_kept)).size:
        raise InputError(
            f"{rows.source} holds no column of numbers. Is it the table of values, with tabs, "
            "commas or semicolons between its cells?"
        )
    matrix = _stacked(numbers, kept, len(lines))
    for column, values in late.items():
        matrix[:, np.searchsorted(kept, column)] = values
    row_table = _row_table(rows, texts, ids, len(lines))
    return Grid(rows.source, matrix, row_table, column_table(header, described, kept))


def _read_body(
    rows: Rows, body: Iterable[Block], held: Ints, decimal: str
) -> tuple[list[Floats], dict[int, pa.StringArray], list[int]]:
    """Each block's numbers, the cells of the `held` columns, and each row's line number."""
    width = len(rows.header)
    is_held = np.isin(np.arange(width), held)
    numbers, texts, lines = [], [], []
    for block in body:
        values, is_text = block.numbers(decimal, is_held)
        if is_text.any():
            cell = int(is_text.argmax())
            raise _text_error(
                rows, block.lines[cell // width], cell % width, block.cells.texts()[cell]
            )
        numbers.append(values.reshape(-1, width))
        texts.append(block.columns(held))
        lines += block.lines
    cells = pa.concat_arrays(texts)
    columns = {int(c): cells.take(np.arange(i, len(cells), len(held))) for i, c in enumerate(held)}
    return numbers, columns, lines


def _stacked(numbers: list[Floats], kept: Ints, n_rows: int) -> Floats:
    """The kept columns as one matrix. Empties `numbers`, to free each block once it is copied."""
    is_run = kept[-1] - kept[0] == len(kept) - 1
    columns = slice(kept[0], kept[-1] + 1) if is_run else kept
    matrix, end = np.empty((n_rows, len(kept))), n_rows
    while numbers:
        block = numbers.pop()
        matrix[end - len(block) : end] = block[:, columns]
        end -= len(block)
    return matrix


def _row_table(
    rows: Rows, texts: dict[int, pa.StringArray], ids: int | None, n_rows: int
) -> pd.DataFrame:
    used = [c for c in texts if c != ids and (rows.header[c] or matching(texts[c], r"\S").any())]
    names = distinct_names([rows.header[column] for column in used])
    columns = {name: typed(texts[c], rows.separator) for name, c in zip(names, used, strict=True)}
    table = pd.DataFrame(columns, index=pd.RangeIndex(n_rows))
    if ids is not None:
        table.index = pd.Index(texts_of(texts[ids]), name=rows.header[ids] or None)
    return table


def column_table(header: list[str], described: list[list[str]], kept: Any) -> pd.DataFrame:
    """The `kept` columns' names, with what the rows in `described` say about them."""
    names = distinct_names([cells[0] for cells in described])
    columns = {name: dict(enumerate(cells)) for name, cells in zip(names, described, strict=True)}
    return natural_types(columns, kept).set_axis(np.array(header, dtype=object)[kept])
