"""`pybiomark predict`."""

import sys
from typing import Annotated

import typer

from pybiomark.cli import shared


def predict(
    panel: shared.PanelFile,
    data: shared.Data,
    samples: shared.SampleSheet = None,
    layer: shared.Layer = None,
    genes_in: shared.GenesIn = None,
    decimal: shared.Decimal = None,
    scale: shared.NewScale = None,
    impute: shared.Impute = False,
    prevalence: shared.Prevalence = None,
    adjust_batch: Annotated[
        bool | None, typer.Option(help="Adjust the samples together. Default: as the panel says.")
    ] = None,
    batch: Annotated[str | None, typer.Option(help="The sample column of the batches.")] = None,
) -> None:
    """Call new samples with a panel. Writes a TSV table to standard output."""
    from pybiomark._core.files import table_text
    from pybiomark._core.messages import counted, say
    from pybiomark.io.reading import read
    from pybiomark.panel.panel import Panel

    locked = Panel.load(panel)
    calls = locked.predict(
        read(
            data, samples=samples, genes_in=genes_in, decimal=decimal, genes=locked.required_genes
        ),
        layer=layer,
        scale=scale,
        impute=impute,
        prevalence=shared.prevalence_of(prevalence),
        adjust_batch=adjust_batch,
        batch=batch,
    )
    sys.stdout.write(table_text(calls))
    if refused := int(calls["call"].isna().sum()):
        say(f"No call for {refused} of {counted(len(calls), 'sample')}: see the reason column.")
