"""Options of the commands that use gene sets or best feature elimination."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    import pandas as pd

GeneSets = Annotated[Path | None, typer.Option("--gene-sets", help="A GMT file.")]
Annotation = Annotated[
    Path | None, typer.Option("--annotation", help="A table with a row for each gene or probe.")
]
Identifiers = Annotated[
    str | None,
    typer.Option("--identifiers", help="The gene column with the names that the sets use."),
]
Mapping = Annotated[
    Path | None,
    typer.Option("--mapping", help="A table from the sets' identifiers to the data's."),
]
MinSize = Annotated[int, typer.Option("--min-size", help="Smaller sets are not tested.")]
Step = Annotated[
    int | None,
    typer.Option("--step", min=1, help="Features taken at each step. Default: a twentieth."),
]
MaxError = Annotated[float, typer.Option("--max-error", min=0, max=1, help="The acceptable error.")]
Trees = Annotated[int, typer.Option("--trees", min=1, help="Trees in each forest.")]
Balanced = Annotated[bool, typer.Option(help="Let classes weigh the same, whatever their size.")]


def table_at(path: Path | None) -> pd.DataFrame | None:
    """The table in an optional file."""
    from pybiomark.io.tables import read_table

    return None if path is None else read_table(path)


def sets_at(path: Path | None) -> dict[str, list[str]] | None:
    """The gene sets in an optional file."""
    from pybiomark.io.gene_sets import read_gmt

    return None if path is None else read_gmt(path)
