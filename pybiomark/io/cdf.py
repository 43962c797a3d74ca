"""Finding the layout of an Affymetrix chip: which cells belong to which probe set."""

import gzip
import re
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
_PACKAGE_NAME = re.compile(r"[A-Za-z][A-Za-z0-9.]*(?<!\.)cdf")


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()


def _check_whole(content: bytes, path: Path) -> None:
    """R's reader trusts the counts in a CDF file, and can crash on one that is cut short."""
    if content.startswith(b"[CDF]"):
        promised = re.search(rb"^NumberOfUnits=(\d+)", content, re.MULTILINE)
        last = content[content.rfind(b"NumCells=") :]
        cells = re.match(rb"NumCells=(\d+)", last)
        is_whole = (
            promised is not None
            and int(promised[1]) == len(re.findall(rb"\n\[Unit\d+\]", content))
            and cells is not None
            and int(cells[1]) == len(re.findall(rb"\nCell\d+=.*(?=\n)", last))
        )
        if not is_whole:
            raise InputError(f"{path} is cut short. Copy or download it again.")
    elif not content.startswith(b"\x43\0\0\0"):
        raise InputError(f"{path} is not a CDF file. Name the chip's text or binary CDF file.")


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
