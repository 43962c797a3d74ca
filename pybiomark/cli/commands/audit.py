"""`pybiomark audit`."""

from pathlib import Path
from typing import Annotated

import typer

from pybiomark.cli import common
from pybiomark.cli import panel_options as shared


def audit(
    data: Annotated[
        list[Path],
        typer.Argument(metavar="DATA...", help="The values. Several files are merged as cohorts."),
    ],
    samples: common.SampleSheet = None,
    label: Annotated[str | None, typer.Option(help="The sample column of the classes.")] = None,
    cohort: common.Cohort = None,
    layer: common.Layer = None,
    scale: common.ScaleName = None,
    genes_in: shared.GenesIn = None,
    cdf: shared.Cdf = None,
    out: Annotated[
        Path | None, typer.Option(help="A folder for a report.", file_okay=False)
    ] = None,
) -> None:
    """Look for duplicate samples, outliers, odd scales, confounding and damaged symbols."""
    from pybiomark.io.reading import read
    from pybiomark.tl.auditing import audit as run_audit

    adata = read(data, samples=samples, scale=scale, genes_in=genes_in, cdf=cdf)
    if cohort is None and 1 < len(data) < adata.n_obs and "cohort" in adata.obs:
        cohort = "cohort"
    found = run_audit(adata, label, cohort=cohort, layer=layer, scale=scale)
    for finding in found.findings.itertuples():
        print(f"{finding.severity.capitalize()}: {finding.message}")
    if out is None:
        print(found.summary())
    else:
        common.finish(found, out)
