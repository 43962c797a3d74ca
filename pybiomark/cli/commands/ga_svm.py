"""`pybiomark ga-svm`."""

from pathlib import Path
from typing import Annotated

import typer

from pybiomark.cli import common
from pybiomark.cli import panel_options as shared


def ga_svm(
    data: common.Data,
    label: common.Label,
    out: common.Out,
    samples: common.SampleSheet = None,
    runs: Annotated[int, typer.Option(min=2, help="Runs on all samples.")] = 200,
    fold_runs: Annotated[
        int, typer.Option(min=0, help="Runs in each fold, scored on held-out samples.")
    ] = 50,
    max_size: Annotated[int | None, typer.Option(min=1, help="A cap on a set's size.")] = None,
    fitness: Annotated[
        str | None, typer.Option(help="linear_total (the default), linear_start or inverse.")
    ] = None,
    gene_sets: Annotated[Path | None, typer.Option(help="A GMT file of known gene sets.")] = None,
    identifiers: Annotated[
        str | None, typer.Option(help="The gene column with the names that the sets use.")
    ] = None,
    cohort: common.Cohort = None,
    groups: shared.Groups = None,
    layer: common.Layer = None,
    scale: common.ScaleName = None,
    genes_in: shared.GenesIn = None,
    folds: Annotated[int, typer.Option(min=2, help="How many folds.")] = 3,
    seed: common.Seed = 0,
    jobs: common.Jobs = -1,
) -> None:
    """Run the GA/SVM search many times, and analyse the gene sets that it finds."""
    import pybiomark as pb

    options = {"max_size": max_size, "fitness": fitness}
    found = pb.tl.ga_svm(
        pb.read(data, samples=samples, scale=scale, genes_in=genes_in),
        label,
        n_runs=runs,
        n_fold_runs=fold_runs,
        options={name: value for name, value in options.items() if value is not None},
        gene_sets=None if gene_sets is None else pb.io.read_gmt(gene_sets),
        identifiers=identifiers,
        cohort=cohort,
        groups=groups,
        layer=layer,
        scale=scale,
        n_folds=folds,
        random_state=seed,
        n_jobs=jobs,
    )
    common.finish(found, out)
