"""`pybiomark panel-size`."""

from typing import Annotated

import typer

from pybiomark.cli import shared


def panel_size(
    data: shared.Files,
    label: shared.Label,
    out: shared.Out,
    samples: shared.SampleSheet = None,
    cohort: shared.Cohort = None,
    training: shared.TrainingCohort = None,
    final: shared.FinalCohorts = None,
    groups: shared.Groups = None,
    smallest: Annotated[int, typer.Option(min=1, help="The first size to try.")] = 2,
    largest: Annotated[int, typer.Option(min=2, help="The last size to try.")] = 60,
    subsets: Annotated[int, typer.Option(min=1, help="Random panels of each size.")] = 100,
    trees: shared.Trees = 500,
    least_gain: Annotated[
        float, typer.Option(help="The least rise in accuracy, as a share, that is worth a gene.")
    ] = 0.001,
    balanced: shared.Balanced = True,
    step: shared.Steps = None,
    allow: shared.Allow = None,
    exclude: shared.Exclude = None,
    layer: shared.Layer = None,
    scale: shared.ScaleName = None,
    genes_in: shared.GenesIn = None,
    seed: shared.Seed = 0,
    jobs: shared.Jobs = -1,
) -> None:
    """Choose a panel's size from the accuracy of random panels."""
    import pybiomark as pb

    adata = pb.read(data, samples=samples, scale=scale, genes_in=genes_in)
    found = pb.tl.panel_size(
        adata,
        label,
        cohort=shared.cohort_of(cohort, data, adata),
        training=training,
        final=final,
        groups=groups,
        sizes=range(smallest, largest + 1),
        n_subsets=subsets,
        n_estimators=trees,
        least_gain=least_gain,
        balanced=balanced,
        layer=layer,
        scale=scale,
        steps=step,
        allow=shared.gene_list(allow),
        exclude=shared.gene_list(exclude),
        random_state=seed,
        n_jobs=jobs,
    )
    shared.finish(found, out)
