"""Options of the commands that shrink a classifier."""

from typing import Annotated

import typer

Genes = Annotated[int, typer.Option("--genes", min=1, help="The most genes in the panel.")]
Selectors = Annotated[
    list[str] | None,
    typer.Option("--selector", help="Default: garf. Repeat it to compare; the first is saved."),
]
ClassifierName = Annotated[
    str | None, typer.Option("--classifier", help="Default: each selector's own.")
]
Refit = Annotated[
    bool, typer.Option("--refit/--no-refit", help="Learn from the guiding samples as well.")
]
RandomPanels = Annotated[int, typer.Option("--random", min=1, help="Random panels to try.")]
