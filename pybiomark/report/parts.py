"""What a report is made of. All text is escaped when the page is written."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd


@dataclass(frozen=True)
class Plot:
    """A figure. `draw` calls a function of `pybiomark.pl` and returns its axes."""

    draw: Callable[[], Any]
    caption: str


@dataclass(frozen=True)
class Table:
    """A table, of which the first `rows` are shown."""

    table: pd.DataFrame
    caption: str = ""
    rows: int = 30


@dataclass(frozen=True)
class Section:
    """A heading over paragraphs (strings), bullet lists (lists of strings), plots and tables."""

    heading: str
    parts: Sequence[str | list[str] | Plot | Table]
