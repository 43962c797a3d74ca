"""`pybiomark validate`."""

from typing import Annotated

import typer

from pybiomark.cli import shared


def validate(
    panel: shared.PanelFile,
    data: shared.Data,
    label: shared.Label,
    out: shared.Out,
    samples: shared.SampleSheet = None,
    cohort: shared.Cohort = None,
    groups: shared.Groups = None,
    time: Annotated[str | None, typer.Option(help="The column of survival times.")] = None,
    event: Annotated[str | None, typer.Option(help="The column of events: 1 if seen.")] = None,
    layer: shared.Layer = None,
    scale: shared.NewScale = None,
    impute: shared.Impute = False,
    prevalence: shared.Prevalence = None,
) -> None:
    """Score a locked panel on a new labelled cohort."""
    import pybiomark as pb

    locked = pb.Panel.load(panel)
    result = pb.tl.validate(
        pb.read(data, samples=samples, genes=locked.required_genes),
        label,
        locked,
        cohort=cohort,
        groups=groups,
        time=time,
        event=event,
        layer=layer,
        scale=scale,
        impute=impute,
        prevalence=shared.prevalence_of(prevalence),
    )
    shared.finish(result, out)
