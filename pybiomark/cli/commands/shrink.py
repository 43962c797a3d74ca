"""`pybiomark shrink`."""

from pathlib import Path
from typing import Annotated

import typer

from pybiomark.cli import shared


def shrink(
    data: shared.Files,
    out: shared.Out,
    samples: shared.SampleSheet = None,
    calls: Annotated[str | None, typer.Option(help="The sample column of existing calls.")] = None,
    centroids: Annotated[Path | None, typer.Option(help="Or a table, genes by classes.")] = None,
    genes: shared.PanelSize = 48,
    selector: shared.Selectors = None,
    classifier: shared.ClassifierName = None,
    cohort: shared.Cohort = None,
    training: shared.TrainingCohort = None,
    final: shared.FinalCohorts = None,
    groups: shared.Groups = None,
    refit: shared.Refit = True,
    adjust_batch: Annotated[
        bool | None, typer.Option(help="Standardise each cohort and each new batch as a whole.")
    ] = None,
    layer: shared.Layer = None,
    scale: shared.ScaleName = None,
    n_random: shared.RandomPanels = 100,
    seed: shared.Seed = 0,
    jobs: shared.Jobs = -1,
) -> None:
    """Find a small panel that makes the calls of a larger classifier."""
    import pybiomark as pb

    adata = pb.read(data, samples=samples, scale=scale)
    found = pb.tl.shrink(
        adata,
        calls,
        centroids=shared.table_at(centroids),
        n_genes=genes,
        selector=selector or "garf",
        classifier=classifier,
        cohort=shared.cohort_of(cohort, data, adata),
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
    shared.finish(found, out)
