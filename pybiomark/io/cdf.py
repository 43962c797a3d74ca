"""Finding the layout of an Affymetrix chip: which cells belong to which probe set."""

import gzip
import re
import struct
import tempfile
import zlib
from pathlib import Path

import numpy as np

from pybiomark._core.errors import InputError
from pybiomark._core.files import PathLike
from pybiomark._core.messages import say, warn
from pybiomark._r.rma import Layout, layout_from_file, layout_from_package
from pybiomark.io.cel_formats import Chip

_WHOLE_TRANSCRIPT = re.compile(r"[-_]st([-_]v\d+)?$|^[HMR]TA[-_]|^Clariom", re.IGNORECASE)
_UNIT_BYTES, _BLOCK_BYTES, _CELL_BYTES = 20, 82, 14
_PACKAGE_NAME = re.compile(r"[A-Za-z][A-Za-z0-9.]*(?<!\.)cdf")


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()


def _is_whole_text(content: bytes) -> bool:
    units = re.search(rb"^NumberOfUnits=(\d+)", content, re.MULTILINE)
    last_block = content[content.rfind(b"NumCells=") :]
    cells = re.match(rb"NumCells=(\d+)", last_block)
    return (
        units is not None
        and int(units[1]) == len(re.findall(rb"\n\[Unit\d+\]", content))
        and cells is not None
        and int(cells[1]) == len(re.findall(rb"\nCell\d+=.*(?=\n)", last_block))
    )


def _is_whole_binary(content: bytes) -> bool:
    try:
        n_units, n_controls, sequence = struct.unpack_from("<3I", content, 12)
        # After the header come the units' names, then where each control and each unit starts.
        last_entry = 24 + sequence + 64 * n_units + 4 * (n_controls + n_units - 1)
        (start,) = struct.unpack_from("<I", content, last_entry)
        n_blocks, n_cells = struct.unpack_from("<2I", content, start + 7)
    except struct.error:
        return False
    return len(content) >= start + _UNIT_BYTES + n_blocks * _BLOCK_BYTES + n_cells * _CELL_BYTES


def _check_whole(content: bytes, path: Path) -> None:
    """R's readers trust the counts in a CDF file, and may not notice that it is cut short."""
    if not content.startswith((b"[CDF]", b"\x43\0\0\0")):
        raise InputError(f"{path} is not a CDF file. Name the chip's text or binary CDF file.")
    if not (_is_whole_text if content.startswith(b"[CDF]") else _is_whole_binary)(content):
        raise InputError(f"{path} is cut short. Copy or download it again.")


def _from_file(path: Path) -> Layout:
    try:
        content = path.read_bytes()
        if path.suffix.lower() == ".gz":
            content = gzip.decompress(content)
    except (OSError, EOFError, zlib.error) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot read the CDF file {path}: {reason}.") from None
    _check_whole(content, path)
    with tempfile.TemporaryDirectory() as folder:
        unpacked = Path(folder, "chip.cdf")
        unpacked.write_bytes(content)
        return layout_from_file(unpacked)


def _beside(folder: Path, chip: Chip) -> Path | None:
    names = {_letters(chip.name) + ending for ending in ("cdf", "cdfgz")}
    found = [path for path in folder.iterdir() if _letters(path.name) in names and path.is_file()]
    if found:
        say(f"Using the chip layout {min(found)}.")
    return min(found, default=None)


def find_layout(chip: Chip, cdf: PathLike | None, folder: Path) -> Layout:
    """The layout named by `cdf`; else the chip's CDF file in `folder`, or its R package."""
    cdf = cdf or _beside(folder, chip)
    if cdf is None:
        if _WHOLE_TRANSCRIPT.search(chip.name):
            raise InputError(
                f"{chip.name} is a Gene ST, Exon, HTA or Clariom array, which has no standard CDF. "
                "Summarise the files in R with oligo::rma and read the saved .rds, or name a "
                "custom CDF file (cdf= in Python, --cdf on the command line)."
            )
        layout = layout_from_package(chip.name, None)
    elif _PACKAGE_NAME.fullmatch(str(cdf)) and not Path(cdf).is_file():
        layout = layout_from_package(chip.name, str(cdf))
    else:
        layout = _from_file(Path(cdf))
    fits_size = np.isnan(layout.n_cells) or layout.n_cells == chip.n_cells
    if not fits_size or not len(layout.cells) or layout.cells.max() >= chip.n_cells:
        raise InputError(
            f"The CDF does not fit the {chip.name} chip, which has {chip.n_cells:,} cells. "
            "Name that chip's own CDF."
        )
    if cdf is not None and _letters(chip.name) not in _letters(Path(cdf).name):
        warn(
            f"The name of {Path(cdf).name} does not mention the chip {chip.name}. The CDF of "
            "another chip of the same size gives meaningless values."
        )
    return layout
