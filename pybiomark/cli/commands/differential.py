"""`pybiomark differential`."""

from typing import Annotated

import typer

from pybiomark.cli import shared


def differential(
    data: shared.Files,
    label: shared.Label,
    out: shared.Out,
    samples: shared.SampleSheet = None,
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
    cohort: shared.Cohort = None,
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
    layer: shared.Layer = None,
    scale: shared.ScaleName = None,
    genes_in: shared.GenesIn = None,
    cdf: shared.Cdf = None,
) -> None:
    """Test each gene for differences between classes, with limma."""
    import pybiomark as pb

    adata = pb.read(data, samples=samples, scale=scale, genes_in=genes_in, cdf=cdf)
    result = pb.tl.differential(
        adata,
        label,
        reference=reference,
        contrasts=contrast,
        covariates=covariate,
        cohort=shared.cohort_of(cohort, data, adata),
        block=block,
        trend=trend,
        robust=robust,
        fdr=fdr,
        layer=layer,
        scale=scale,
    )
    shared.finish(result, out)
