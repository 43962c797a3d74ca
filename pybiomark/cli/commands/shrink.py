"""`pybiomark shrink`."""

from pathlib import Path
from typing import Annotated

import typer

from pybiomark.cli import common, panel_options
from pybiomark.cli import shrinking_options as shared


def shrink(
    data: Annotated[
        list[Path], typer.Argument(metavar="DATA...", help="The values; a file for each cohort.")
    ],
    out: common.Out,
    samples: common.SampleSheet = None,
    calls: Annotated[str | None, typer.Option(help="The sample column of existing calls.")] = None,
    centroids: Annotated[Path | None, typer.Option(help="Or a table, genes by classes.")] = None,
    genes: shared.Genes = 48,
    selector: shared.Selectors = None,
    classifier: shared.ClassifierName = None,
    cohort: common.Cohort = None,
    training: Annotated[str | None, typer.Option(help="The training cohort.")] = None,
    final: Annotated[
        list[str] | None, typer.Option(help="A cohort to leave untouched. Repeat it for more.")
    ] = None,
    groups: panel_options.Groups = None,
    refit: shared.Refit = True,
    adjust_batch: Annotated[
        bool | None, typer.Option(help="Standardise each cohort and each new batch as a whole.")
    ] = None,
    layer: common.Layer = None,
    scale: common.ScaleName = None,
    n_random: shared.RandomPanels = 100,
    seed: common.Seed = 0,
    jobs: common.Jobs = -1,
) -> None:
    """Find a small panel that makes the calls of a larger classifier."""
    import pybiomark as pb

    found = pb.tl.shrink(
        pb.read(data if len(data) > 1 else data[0], samples=samples, scale=scale),
        calls,
        centroids=None if centroids is None else pb.io.read_table(centroids),
        n_genes=genes,
        selector=selector or "garf",
        classifier=classifier,
        cohort=cohort,
        training=training,
        final=final,
        groups=groups,
        refit=refit,
        adjust_batch=adjust_batch,
        layer=layer,
        scale=scale,
        n_random=n_random,
        random_state=seed,
        n_jobs=jobs,
    )
    common.finish(found, out)
