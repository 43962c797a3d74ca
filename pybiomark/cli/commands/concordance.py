"""`pybiomark concordance`."""

from pathlib import Path
from typing import Annotated

import typer

from pybiomark.cli import common, panel_options


def concordance(
    data: Annotated[
        list[Path],
        typer.Argument(metavar="DATA...", help="The values. Several files are merged as cohorts."),
    ],
    label: common.Label,
    out: common.Out,
    samples: common.SampleSheet = None,
    cohort: Annotated[
        str, typer.Option(help="The sample column that names each study.")
    ] = "cohort",
    case: Annotated[
        str | None, typer.Option(help="The class to contrast with the rest. Default: each.")
    ] = None,
    bootstrap: Annotated[int, typer.Option(help="Simulated data sets for each test.")] = 200,
    alpha: Annotated[float, typer.Option(help="The level of the tests.")] = 0.05,
    layer: common.Layer = None,
    scale: common.ScaleName = None,
    genes_in: panel_options.GenesIn = None,
    seed: common.Seed = 0,
    jobs: common.Jobs = -1,
) -> None:
    """Test whether cohorts agree on which genes change, and rank the genes that they agree on."""
    import pybiomark as pb

    paths = data if len(data) > 1 else data[0]
    result = pb.tl.concordance(
        pb.read(paths, samples=samples, scale=scale, genes_in=genes_in),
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
    common.finish(result, out)
