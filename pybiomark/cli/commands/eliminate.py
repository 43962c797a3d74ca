"""`pybiomark eliminate`."""

from typing import Annotated

import typer

from pybiomark.cli import common
from pybiomark.cli import set_options as sets
from pybiomark.cli.panel_options import Groups


def eliminate(
    data: common.Data,
    label: common.Label,
    out: common.Out,
    samples: common.SampleSheet = None,
    model: Annotated[str, typer.Option(help="l1_logistic or shallow_forest.")] = "l1_logistic",
    step: sets.Step = None,
    max_error: sets.MaxError = 0.1,
    trees: sets.Trees = 1000,
    balanced: sets.Balanced = True,
    groups: Groups = None,
    gene_sets: sets.GeneSets = None,
    annotation: sets.Annotation = None,
    identifiers: sets.Identifiers = None,
    layer: common.Layer = None,
    scale: common.ScaleName = None,
    seed: common.Seed = 0,
    jobs: common.Jobs = -1,
) -> None:
    """Take away the best genes again and again, to see how many hold the class signal."""
    import pybiomark as pb

    found = pb.tl.eliminate(
        pb.read(data, samples=samples, annotation=annotation, scale=scale),
        label,
        model=model,
        step=step,
        max_error=max_error,
        n_estimators=trees,
        balanced=balanced,
        groups=groups,
        gene_sets=sets.sets_at(gene_sets),
        identifiers=identifiers,
        layer=layer,
        scale=scale,
        random_state=seed,
        n_jobs=jobs,
    )
    common.finish(found, out)
