"""`pybiomark methylation`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from pybiomark.cli import common
from pybiomark.cli import set_options as sets
from pybiomark.cli.panel_options import Groups

Names = list[str] | None


def methylation(
    data: common.Data,
    label: common.Label,
    out: common.Out,
    samples: common.SampleSheet = None,
    manifest: Annotated[
        Path | None, typer.Option(help="Illumina's CSV, or a table of probe, gene and position.")
    ] = None,
    measure: Annotated[
        Names, typer.Option(help="mean, var, deriv, dev or asymm. Repeat it. Default: all five.")
    ] = None,
    min_cpgs: Annotated[int, typer.Option(min=1, help="The fewest CpGs in a gene.")] = 4,
    model: Annotated[
        Names, typer.Option(help="l1_logistic or shallow_forest. Default: both.")
    ] = None,
    genes: Annotated[
        int | None, typer.Option(min=1, help="Also find a panel of this size, in OUT/panel.")
    ] = None,
    positive: Annotated[
        str | None, typer.Option(help="Type I errors are other samples called this class.")
    ] = None,
    groups: Groups = None,
    gene_sets: sets.GeneSets = None,
    mapping: sets.Mapping = None,
    step: sets.Step = None,
    max_error: sets.MaxError = 0.1,
    trees: sets.Trees = 1000,
    balanced: sets.Balanced = True,
    layer: common.Layer = None,
    seed: common.Seed = 0,
    jobs: common.Jobs = -1,
) -> None:
    """Compare intragene methylation measures as markers of the classes, from betas."""
    import pybiomark as pb
    from pybiomark.selection.elimination import MODELS
    from pybiomark.tl.set_study import translated
    from pybiomark.transforms.methylation import MEASURES, MethylationMeasures

    known, measures = sets.sets_at(gene_sets), measure or MEASURES
    shared: dict[str, Any] = {
        "groups": groups,
        "gene_sets": known and translated(known, sets.table_at(mapping)),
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
        **shared,
    )
    common.finish(found, out)
    if genes is not None:
        steps = [MethylationMeasures(measures, min_cpgs)]
        common.finish(
            pb.tl.discover(adata, label, n_genes=genes, steps=steps, **shared), out / "panel"
        )
