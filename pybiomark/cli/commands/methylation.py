"""`pybiomark methylation`."""

from typing import Annotated, Any

import typer

from pybiomark.cli import shared


def methylation(
    data: shared.Data,
    label: shared.Label,
    out: shared.Out,
    samples: shared.SampleSheet = None,
    manifest: shared.Manifest = None,
    measure: Annotated[
        list[str] | None,
        typer.Option(help="mean, var, deriv, dev or asymm. Repeat it. Default: all five."),
    ] = None,
    min_cpgs: Annotated[int, typer.Option(min=1, help="The fewest CpGs in a gene.")] = 4,
    model: Annotated[
        list[str] | None, typer.Option(help="l1_logistic or shallow_forest. Default: both.")
    ] = None,
    genes: Annotated[
        int | None, typer.Option(min=1, help="Also find a panel of this size, in OUT/panel.")
    ] = None,
    positive: Annotated[
        str | None, typer.Option(help="Type I errors are other samples called this class.")
    ] = None,
    groups: shared.Groups = None,
    gene_sets: shared.GeneSets = None,
    mapping: shared.Mapping = None,
    step: shared.EliminationStep = None,
    max_error: shared.MaxError = 0.1,
    trees: shared.Trees = 1000,
    balanced: shared.Balanced = True,
    layer: shared.Layer = None,
    seed: shared.Seed = 0,
    jobs: shared.Jobs = -1,
) -> None:
    """Compare intragene methylation measures as markers of the classes, from betas."""
    import pybiomark as pb
    from pybiomark.pathways.identifiers import translated
    from pybiomark.selection.elimination import MODELS
    from pybiomark.transforms.methylation import MEASURES, MethylationMeasures

    known, measures = shared.sets_at(gene_sets), measure or MEASURES
    both: dict[str, Any] = {
        "groups": groups,
        "gene_sets": known and translated(known, shared.table_at(mapping)),
        "layer": layer,
        "random_state": seed,
        "n_jobs": jobs,
    }
    adata = pb.read(data, samples=samples)
    found = pb.tl.methylation(
        adata,
        label,
        manifest,
        measures=measures,
        min_cpgs=min_cpgs,
        models=model or list(MODELS),
        positive=positive,
        step=step,
        max_error=max_error,
        n_estimators=trees,
        balanced=balanced,
        **both,
    )
    shared.finish(found, out)
    if genes is not None:
        steps = [MethylationMeasures(measures, min_cpgs)]
        shared.finish(
            pb.tl.discover(adata, label, n_genes=genes, steps=steps, **both), out / "panel"
        )
