"""`pybiomark ga-svm`."""

from typing import Annotated

import typer

from pybiomark.cli import shared


def ga_svm(
    data: shared.Files,
    label: shared.Label,
    out: shared.Out,
    samples: shared.SampleSheet = None,
    runs: Annotated[int, typer.Option(min=2, help="Runs on all samples.")] = 200,
    fold_runs: Annotated[
        int, typer.Option(min=0, help="Runs in each fold, scored on held-out samples.")
    ] = 50,
    max_size: Annotated[int | None, typer.Option(min=1, help="A cap on a set's size.")] = None,
    fitness: Annotated[
        str | None, typer.Option(help="linear_total (the default), linear_start or inverse.")
    ] = None,
    gene_sets: shared.GeneSets = None,
    identifiers: shared.Identifiers = None,
    cohort: shared.Cohort = None,
    groups: shared.Groups = None,
    layer: shared.Layer = None,
    scale: shared.ScaleName = None,
    genes_in: shared.GenesIn = None,
    folds: shared.Folds = 3,
    seed: shared.Seed = 0,
    jobs: shared.Jobs = -1,
) -> None:
    """Run the GA/SVM search many times, and analyse the gene sets that it finds."""
    import pybiomark as pb

    options = {"max_size": max_size, "fitness": fitness}
    adata = pb.read(data, samples=samples, scale=scale, genes_in=genes_in)
    found = pb.tl.ga_svm(
        adata,
        label,
        n_runs=runs,
        n_fold_runs=fold_runs,
        options={name: value for name, value in options.items() if value is not None},
        gene_sets=shared.sets_at(gene_sets),
        identifiers=identifiers,
        cohort=shared.cohort_of(cohort, data, adata),
        groups=groups,
        layer=layer,
        scale=scale,
        n_folds=folds,
        random_state=seed,
        n_jobs=jobs,
    )
    shared.finish(found, out)
