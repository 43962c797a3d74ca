"""`pybiomark differential`."""

from pathlib import Path
from typing import Annotated

import typer

from pybiomark.cli import common
from pybiomark.cli import panel_options as shared


def differential(
    data: Annotated[
        list[Path],
        typer.Argument(metavar="DATA...", help="The values. Several files are merged as cohorts."),
    ],
    label: common.Label,
    out: common.Out,
    samples: common.SampleSheet = None,
    reference: Annotated[
        str | None, typer.Option(help="The class to compare the others with. Default: the first.")
    ] = None,
    contrast: Annotated[
        list[str] | None, typer.Option(help='Such as "B vs A" or "B vs rest". May be repeated.')
    ] = None,
    covariate: Annotated[
        list[str] | None,
        typer.Option(help="A sample column to adjust for, such as age, or patient for pairs."),
    ] = None,
    cohort: common.Cohort = None,
    block: Annotated[
        str | None, typer.Option(help="A sample column whose samples are correlated.")
    ] = None,
    trend: Annotated[
        bool, typer.Option("--trend", help="Let the prior variance depend on the mean.")
    ] = False,
    robust: Annotated[
        bool, typer.Option("--robust", help="Keep outlying variances out of the prior.")
    ] = False,
    fdr: Annotated[float, typer.Option(help="The false discovery rate to count genes at.")] = 0.05,
    layer: common.Layer = None,
    scale: common.ScaleName = None,
    genes_in: shared.GenesIn = None,
    cdf: shared.Cdf = None,
) -> None:
    """Test each gene for differences between classes, with limma."""
    import pybiomark as pb

    adata = pb.read(
        data if len(data) > 1 else data[0], samples=samples, scale=scale, genes_in=genes_in, cdf=cdf
    )
    result = pb.tl.differential(
        adata,
        label,
        reference=reference,
        contrasts=contrast,
        covariates=covariate,
        cohort=cohort,
        block=block,
        trend=trend,
        robust=robust,
        fdr=fdr,
        layer=layer,
        scale=scale,
    )
    common.finish(result, out)
