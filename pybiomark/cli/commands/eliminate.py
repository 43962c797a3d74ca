"""`pybiomark eliminate`."""

from typing import Annotated

import typer

from pybiomark.cli import shared


def eliminate(
    data: shared.Data,
    label: shared.Label,
    out: shared.Out,
    samples: shared.SampleSheet = None,
    model: Annotated[str, typer.Option(help="l1_logistic or shallow_forest.")] = "l1_logistic",
    step: shared.EliminationStep = None,
    max_error: shared.MaxError = 0.1,
    trees: shared.Trees = 1000,
    balanced: shared.Balanced = True,
    groups: shared.Groups = None,
    gene_sets: shared.GeneSets = None,
    annotation: shared.Annotation = None,
    identifiers: shared.Identifiers = None,
    layer: shared.Layer = None,
    scale: shared.ScaleName = None,
    seed: shared.Seed = 0,
    jobs: shared.Jobs = -1,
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
        gene_sets=shared.sets_at(gene_sets),
        identifiers=identifiers,
        layer=layer,
        scale=scale,
        random_state=seed,
        n_jobs=jobs,
    )
    shared.finish(found, out)
