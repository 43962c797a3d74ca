"""`pybiomark concordance`."""

from typing import Annotated

import typer

from pybiomark.cli import shared


def concordance(
    data: shared.Files,
    label: shared.Label,
    out: shared.Out,
    samples: shared.SampleSheet = None,
    cohort: Annotated[
        str, typer.Option(help="The sample column that names each study.")
    ] = "cohort",
    case: Annotated[
        str | None, typer.Option(help="The class to contrast with the rest. Default: each.")
    ] = None,
    bootstrap: Annotated[int, typer.Option(help="Simulated data sets for each test.")] = 200,
    alpha: Annotated[float, typer.Option(help="The level of the tests.")] = 0.05,
    layer: shared.Layer = None,
    scale: shared.ScaleName = None,
    genes_in: shared.GenesIn = None,
    seed: shared.Seed = 0,
    jobs: shared.Jobs = -1,
) -> None:
    """Test whether cohorts agree on which genes change, and rank the genes that they agree on."""
    import pybiomark as pb

    result = pb.tl.concordance(
        pb.read(data, samples=samples, scale=scale, genes_in=genes_in),
        label,
        cohort=cohort,
        case=case,
        n_bootstrap=bootstrap,
        alpha=alpha,
        layer=layer,
        scale=scale,
        random_state=seed,
        n_jobs=jobs,
    )
    shared.finish(result, out)
