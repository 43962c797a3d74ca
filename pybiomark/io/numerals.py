"""Turning cells of text into numbers, however they are spelled."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pybiomark._core.arrays import Bools, Floats
from pybiomark._core.errors import InputError

NO_TEXT = ("", "na", "n/a", "#n/a", "<na>", "nan", "null")
"""What stands for a missing value in any column. "None" and "-" may be real labels."""
NO_NUMBER = (*NO_TEXT, "-nan", "none", "n.a.", "?", ".", "-", "--", "\u2013", "\u2014")

_NUMBER = r"^[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|inf|infinity)$"
_GROUPED = r"^[-+]?[1-9]\d{0,2}([, '\x{a0}\x{202f}\x{2019}]\d{3})+(\.\d*)?$"
_SWAP_MARKS = bytes.maketrans(b",.", b".,")


def matching(cells: pa.StringArray, pattern: str) -> Bools:
    """Which cells hold a regular expression."""
    return pc.match_substring_regex(cells, pattern).to_numpy(zero_copy_only=False)


def _with_marks_swapped(cells: pa.StringArray) -> pa.StringArray:
    _, offsets, data = cells.buffers()
    swapped = pa.py_buffer(data.to_pybytes().translate(_SWAP_MARKS))
    return pa.StringArray.from_buffers(len(cells), offsets, swapped, offset=cells.offset)


def _cast(cells: pa.StringArray, wanted: Bools) -> Floats:
    _, offsets, data = cells.buffers()
    valid = pa.py_buffer(np.packbits(wanted, bitorder="little"))
    numbers = pa.StringArray.from_buffers(len(cells), offsets, data, valid).cast(pa.float64())
    return numbers.to_numpy(zero_copy_only=False, writable=True)


def _parse_any_spelling(cells: pa.StringArray, decimal: str) -> tuple[Floats, Bools]:
    cells = pc.ascii_lower(pc.utf8_trim_whitespace(cells))
    is_missing = pc.is_in(cells, pa.array(NO_NUMBER)).to_numpy(zero_copy_only=False)
    if is_missing.all():
        return np.full(len(cells), np.nan), ~is_missing
    cells = pc.replace_substring(cells, "\u2212", "-")
    if decimal == ",":
        cells = _with_marks_swapped(cells)
    if (is_grouped := matching(cells, _GROUPED)).any():
        cells = pc.if_else(is_grouped, pc.replace_substring_regex(cells, r"[^-\d.]", ""), cells)
    is_number = matching(cells, _NUMBER)
    return _cast(cells, is_number), ~is_number & ~is_missing


def parse(cells: pa.StringArray, decimal: str, skip: Bools | None = None) -> tuple[Floats, Bools]:
    """The numbers, with NaN for all else; and which cells hold text. `skip` marks cells to omit."""
    _, offsets, data = cells.buffers()
    ends = np.frombuffer(offsets, np.int32, len(cells) + 1)
    wanted = np.ones(len(cells), dtype=bool) if skip is None else ~skip
    is_text = np.zeros(len(cells), dtype=bool)
    if not ends[-1]:
        return np.full(len(cells), np.nan), is_text
    # Nearly every cell that ends in a digit is a plain number, which Arrow converts quickly.
    last = np.frombuffer(data, np.uint8).take(ends[1:] - 1)
    is_plain = wanted & (last - ord("0") < 10) & (ends[1:] > ends[:-1])
    try:
        values = _cast(_with_marks_swapped(cells) if decimal == "," else cells, is_plain)
    except pa.ArrowInvalid:
        values, is_plain = np.full(len(cells), np.nan), np.zeros_like(is_plain)
    if (rest := np.flatnonzero(wanted & ~is_plain)).size:
        values[rest], is_text[rest] = _parse_any_spelling(cells.take(rest), decimal)
    return values, is_text


def decimal_mark(cells: pa.StringArray, separator: str, where: str) -> str:
    """Whether these cells write decimals with "." or with ",". Stops if nothing tells."""
    if separator != ";" and b"," not in cells.buffers()[2].to_pybytes():
        return "."
    cells = pc.utf8_trim_whitespace(cells)
    cells = cells.filter(matching(cells, r"^[-+\x{2212}]?[\d.,]*\d([eE][-+]?\d+)?$"))
    is_either = matching(cells, r"^\D?[1-9]\d{0,2}[.,]\d{3}$")
    points = matching(cells, r"^[^.]*\.[^.,]*$|,\d{3},") & ~is_either
    commas = matching(cells, r"^[^,]*,[^.,]*$|\.\d{3}\.\d{3}") & ~is_either
    if points.any() or commas.any() or not is_either.any():
        return "," if commas.sum() > points.sum() else "."
    example = cells.filter(is_either)[0].as_py()
    mark = example[-4]
    # Numbers written to three decimals all have the mark; grouped whole numbers under 1,000 do not.
    is_fixed = is_either.mean() > 0.9 and (separator == ";" or len(cells) >= 20)
    if is_fixed or (mark == "." and separator != ";"):
        return mark
    raise InputError(
        f"In {where}, {example} may mean {example.replace(mark, '.')} or "
        f"{example.replace(mark, '')}. Save the file without thousands separators and with "
        'decimal points, or name its decimal mark: decimal="," or "." (convert --decimal).'
    )
