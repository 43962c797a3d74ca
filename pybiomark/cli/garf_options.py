"""Options of the commands that judge forests across cohorts."""

from pathlib import Path
from typing import Annotated

import typer

Files = Annotated[
    list[Path],
    typer.Argument(metavar="DATA...", help="The values. Several files are merged as cohorts."),
]
TrainingCohort = Annotated[
    str | None,
    typer.Option("--training", help="The cohort to grow forests on. Default: the largest."),
]
FinalCohorts = Annotated[
    list[str] | None, typer.Option("--final", help="A cohort to keep untouched. May be repeated.")
]
Trees = Annotated[int, typer.Option("--trees", min=1, help="Trees in each forest.")]
Balanced = Annotated[
    bool, typer.Option("--balanced/--no-balanced", help="Weigh classes, not samples, equally.")
]
Steps = Annotated[
    list[str] | None, typer.Option("--step", help="quantile, ranks, combat or standardise.")
]
Allow = Annotated[
    str | None,
    typer.Option("--allow", help="The pool's only genes: names with commas between, or a file."),
]
Exclude = Annotated[str | None, typer.Option("--exclude", help="Genes to keep out of the pool.")]
