"""Options and endings that the commands share. Nothing heavy is imported, so help is quick."""

from __future__ import annotations

import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from pybiomark.tl.result import Result

Data = Annotated[Path, typer.Argument(metavar="DATA", help="The values, in any supported format.")]
SampleSheet = Annotated[
    Path | None, typer.Option("--samples", help="A table with a row for each sample.")
]
Label = Annotated[str, typer.Option("--label", help="The sample column that holds the classes.")]
Cohort = Annotated[
    str | None, typer.Option("--cohort", help="The sample column that names each study or batch.")
]
ScaleName = Annotated[
    str | None,
    typer.Option("--scale", help="log, linear, counts or beta. Default: decided from the values."),
]
Layer = Annotated[str | None, typer.Option("--layer", help="The layer or assay to use.")]
Out = Annotated[Path, typer.Option("--out", help="The folder for the results.", file_okay=False)]
Seed = Annotated[int, typer.Option("--seed", min=0, help="The same seed gives the same result.")]
Jobs = Annotated[int, typer.Option("--jobs", help="How many workers; -1 for all cores.")]


def finish(result: Result, out: Path) -> None:
    """Save a result, and print its summary."""
    result.save(out, command=shlex.join(["pybiomark", *sys.argv[1:]]))
    print(result.summary())
    print(f"Report: {out / 'report.html'}")
