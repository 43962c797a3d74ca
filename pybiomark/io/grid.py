"""Reading a table of numbers, before it is known which way round it lies."""

import re
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from pybiomark._core.arrays import Bools, Floats, Ints
from pybiomark._core.errors import InputError
from pybiomark.io.cells import Block, blocks
from pybiomark.io.numerals import NO_NUMBER, decimal_mark, matching, parse
from pybiomark.io.rows import Rows, cells_of
from pybiomark.io.tables import distinct_names, texts_of, typed

# Columns that describe a gene or a sample, even when they hold numbers.
_ANNOTATION = re.compile(
    r"((gene|probe|probeset|transcript|feature|sample|patient|subject|clone|image|hgnc|ncbi"
    r"|entrez|entrez.?gene|ensembl|ensembl.?gene|hugo).?)?(id|ids|name|symbol|description|title)"
    r"|gene|probe|entrez|entrez.?gene|identifier|gi|chr|chrom|chromosome|start|end|strand|position"
    r"|mapinfo|(gene.?|effective.?)?length|gweight|class|label|target|group|batch|cohort|age|sex",
    re.IGNORECASE,
)
_NEARLY_NUMBER = r"^\s*[<>~=$€£(]*\s*[-+]?\d[\d.,' ]*[%*)]*\s*$|^#[A-Z/0]+[!?]$"


@dataclass(frozen=True)
class Grid:
    """Numbers, with the names and annotation of their rows and columns as indexed tables."""

    source: Path
    values: Floats
    rows: pd.DataFrame
    """Under a plain row count if the file names no rows."""
    columns: pd.DataFrame


def _text_error(rows: Rows, line: int, column: int, cell: pa.StringScalar) -> InputError:
    return InputError(
        f"Line {line} of {rows.source} has the text {cell.as_py()[:60]!r} among the numbers, in "
        f"column {rows.header[column] or column + 1!r}. Write a number there, or NA if it is "
        "missing."
    )


def _take_annotation_rows(rows: Rows) -> tuple[Rows, list[list[str]]]:
    """Split off the rows of text right under the header, which describe the columns."""
    taken: list[list[str]] = []
    for line in rows.body:
        cells = cells_of(line[1], rows.separator)
        values = cells[1:200]
        words = [cell for cell in values if cell.lower() not in NO_NUMBER]
        is_text = 2 * len(words) > len(values) > 1 and all(map(_has_word, words))
        is_label = cells[0].lower() in ("class", "label", "batch", "cohort")
        if len(cells) != len(rows.header) or not (is_text or is_label):
            return Rows(rows.source, rows.separator, rows.header, chain([line], rows.body)), taken
        taken.append(cells)
    problem = "no numbers" if taken or len(rows.header) < 2 else "no rows under its header"
    raise InputError(f"{rows.source} holds {problem}. Is it the table of values?")


def _has_word(cell: str) -> bool:
    return cell[0].isalpha() and not cell.lower().startswith("inf")


def _held_as_text(block: Block, is_named: Bools, decimal: str) -> Ints:
    """The columns that may be annotation, judging by the first block."""
    values, is_text = parse(block.cells, decimal, np.tile(is_named, len(block.lines)))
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


def _id_column(annotation: dict[int, pa.StringArray], decimal: str) -> int | None:
    """The column that names the rows: the first, unless it only counts them or holds values."""
    filled = [column for column, cells in annotation.items() if matching(cells, r"\S").any()]
    if not filled:
        return None
    first = annotation[filled[0]]
    values, is_text = parse(first[:1000], decimal)
    if is_text.any():
        return filled[0]
    names = (c for c in filled[1:] if 2 * len(annotation[c].unique()) > len(first))
    other = next((c for c in names if parse(annotation[c][:1000], decimal)[1].any()), None)
    is_counter = values[0] in (0, 1) and bool((np.diff(values) == 1).all())
    if is_counter and other is not None:
        return other
    known = values[~np.isnan(values)]
    are_ids = (known == np.round(known)).all() and (known >= 0).all()
    return filled[0] if are_ids and len(np.unique(known)) > 0.8 * len(known) else other


def read_grid(rows: Rows, decimal: str | None = None, *, leading: int | None = None) -> Grid:
    """The numbers of a table, apart from the text around them.

    Args:
        rows: The table.
        decimal: Its decimal mark. Default: decided from the cells.
        leading: How many columns come before the numbers, the first with the row names, in a
            format that says so. Default: decided from each column's name and cells.
    """
    described: list[list[str]] = []
    if leading is None:
        rows, described = _take_annotation_rows(rows)
    header, body = rows.header, blocks(rows)
    if (first := next(body, None)) is None:
        raise InputError(f"{rows.source} holds no rows under its header.")
    decimal = decimal or decimal_mark(first.cells, rows.separator, str(rows.source))
    if leading is None:
        is_named = np.array([bool(_ANNOTATION.fullmatch(name)) for name in header])
        held = _held_as_text(first, is_named | (np.arange(len(header)) == 0), decimal)
    else:
        is_named, held = np.arange(len(header)) < leading, np.arange(leading)
    numbers, texts, lines = _read_body(rows, chain([first], body), held, decimal)
    annotation = {
        int(c): texts.take(np.arange(i, len(texts), len(held))) for i, c in enumerate(held)
    }
    ids = 0 if leading else _id_column(annotation, decimal)
    late = {}
    for column in [c for c in annotation if c != ids and not is_named[c]]:
        is_row_count = column < (ids or 0) and not header[column]
        if is_row_count:
            del annotation[column]
        elif (values := _as_values(annotation[column], decimal, rows, column, lines)) is not None:
            late[column] = values
            del annotation[column]
    kept = np.union1d(np.setdiff1d(np.arange(len(header)), held), list(late)).astype(np.int64)
    if not kept.size:
        raise InputError(
            f"{rows.source} holds no column of numbers. Is it the table of values, with tabs, "
            "commas or semicolons between its cells?"
        )
    matrix = _stacked(numbers, kept, len(lines))
    for column, values in late.items():
        matrix[:, np.searchsorted(kept, column)] = values
    return Grid(
        rows.source, matrix, _row_table(rows, annotation, ids, len(lines)),
        _column_table(header, described, kept),
    )  # fmt: skip


def _read_body(
    rows: Rows, body: "chain[Block]", held: Ints, decimal: str
) -> tuple[list[Floats], pa.StringArray, list[int]]:
    """Each block's numbers, the cells of the `held` columns, and each row's line number."""
    width = len(rows.header)
    is_held = np.isin(np.arange(width), held)
    numbers, texts, lines = [], [], []
    for block in body:
        values, is_text = parse(block.cells, decimal, np.tile(is_held, len(block.lines)))
        if is_text.any():
            cell = int(is_text.argmax())
            raise _text_error(rows, block.lines[cell // width], cell % width, block.cells[cell])
        numbers.append(values.reshape(-1, width))
        texts.append(block.columns(held))
        lines += block.lines
    return numbers, pa.concat_arrays(texts), lines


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
    rows: Rows, annotation: dict[int, pa.StringArray], ids: int | None, n_rows: int
) -> pd.DataFrame:
    names = distinct_names(rows.header[: max(annotation, default=0) + 1])
    columns = {
        names[column]: typed(cells, rows.separator, f"column {names[column]!r} of {rows.source}")
        for column, cells in annotation.items()
        if column != ids and (rows.header[column] or matching(cells, r"\S").any())
    }
    table = pd.DataFrame(columns, index=pd.RangeIndex(n_rows))
    if ids is not None:
        table.index = pd.Index(texts_of(annotation[ids]), name=rows.header[ids] or None)
    return table


def _column_table(header: list[str], described: list[list[str]], kept: Ints) -> pd.DataFrame:
    names = distinct_names([cells[0] for cells in described])
    columns = {
        name: typed(pa.array(cells).take(kept))
        for name, cells in zip(names, described, strict=True)
    }
    table = pd.DataFrame(columns, index=pd.RangeIndex(len(kept)))
    return table.set_axis(pd.Index(np.array(header, dtype=object)[kept]))
