"""`pybiomark survival`."""

from pathlib import Path
from typing import Annotated

import typer

from pybiomark._core.errors import InputError
from pybiomark.cli import shared


def survival(
    data: shared.Data,
    time: Annotated[str, typer.Option(help="The sample column of follow-up times.")],
    event: Annotated[str, typer.Option(help="The sample column: 1 for an event, 0 if censored.")],
    out: shared.Out,
    samples: shared.SampleSheet = None,
    label: Annotated[str | None, typer.Option(help="The sample column of the classes.")] = None,
    panel: Annotated[Path | None, typer.Option(help="Or a panel.json that calls them.")] = None,
    cohort: shared.Cohort = None,
    groups: shared.Groups = None,
    layer: shared.Layer = None,
) -> None:
    """Kaplan-Meier curves and the log-rank test, by class or by a panel's calls."""
    import pybiomark as pb

    if (label is None) == (panel is None):
        raise InputError("Give the classes in one way: either --label or --panel.")
    calls = str(label) if panel is None else pb.Panel.load(panel)
    adata = pb.read(data, samples=samples)
    found = pb.tl.survival(
        adata, calls, time=time, event=event, cohort=cohort, groups=groups, layer=layer
    )
    shared.finish(found, out)
