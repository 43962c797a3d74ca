"""`pybiomark panel-size`."""

from typing import Annotated

import typer

from pybiomark.cli import common, panel_options
from pybiomark.cli import garf_options as shared


def panel_size(
    data: shared.Files,
    label: common.Label,
    out: common.Out,
    samples: common.SampleSheet = None,
    cohort: common.Cohort = None,
    training: shared.TrainingCohort = None,
    final: shared.FinalCohorts = None,
    groups: panel_options.Groups = None,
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
    layer: common.Layer = None,
    scale: common.ScaleName = None,
    genes_in: panel_options.GenesIn = None,
    seed: common.Seed = 0,
    jobs: common.Jobs = -1,
) -> None:
    """Choose a panel's size from the accuracy of random panels."""
    import pybiomark as pb

    found = pb.tl.panel_size(
        pb.read(
            data if len(data) > 1 else data[0], samples=samples, scale=scale, genes_in=genes_in
        ),
        label,
        cohort=cohort,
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
        allow=panel_options.gene_list(allow),
        exclude=panel_options.gene_list(exclude),
        random_state=seed,
        n_jobs=jobs,
    )
    common.finish(found, out)
