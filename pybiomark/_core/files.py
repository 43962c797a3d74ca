"""Writing files so that a failure leaves earlier ones whole, and text stays text."""

from __future__ import annotations

import os
import re
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pybiomark._core.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

PathLike = str | os.PathLike[str]
_HARMLESS = re.compile(r".|[+-][0-9.]+")


@contextmanager
def atomic_folder(folder: PathLike, replaces: Iterable[str] = ()) -> Iterator[Path]:
    """Yield a scratch folder whose files move into `folder` once all are written.

    Files named in `replaces` that were not written anew are removed, so none is left stale.
    """
    target = Path(folder)
    try:
        target.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target, prefix=".writing-") as scratch:
            yield Path(scratch)
            written = {file.name for file in Path(scratch).iterdir()}
            for name in written:
                Path(scratch, name).replace(target / name)
            for name in set(replaces) - written:
                (target / name).unlink(missing_ok=True)
    except OSError as error:
        raise InputError(
            f"Cannot write to {target}: {error.strerror or error}. Choose another place."
        ) from error


@contextmanager
def atomic_file(path: PathLike) -> Iterator[Path]:
    """Yield a scratch path of the same name, which replaces `path` once it is written."""
    with atomic_folder(Path(path).parent) as scratch:
        yield scratch / Path(path).name


def inert(cell: Any) -> Any:
    """A cell that a spreadsheet would run, with a leading apostrophe. A label of -1 is none."""
    starts_formula = isinstance(cell, str) and cell.startswith(("=", "+", "-", "@", "\t", "\r"))
    return f"'{cell}" if starts_formula and not _HARMLESS.fullmatch(cell) else cell


def inert_table(table: pd.DataFrame) -> pd.DataFrame:
    """`table`, with its cells and the names of its rows and columns made `inert`."""
    from pandas.api.types import is_numeric_dtype

    safe = table.apply(lambda column: column if is_numeric_dtype(column) else column.map(inert))
    return safe.rename(index=inert, columns=inert)


def table_text(table: pd.DataFrame, separator: str = "\t") -> str:
    """A result table as text that a spreadsheet will not run."""
    import pandas as pd

    flat = table if isinstance(table.index, pd.RangeIndex) else table.reset_index()
    return inert_table(flat).to_csv(
        sep=separator, index=False, float_format="%.6g", lineterminator="\n"
    )
