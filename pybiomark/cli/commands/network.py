"""`pybiomark network`."""

from typing import Annotated

import typer

from pybiomark.cli import shared


def network(
    data: shared.Files,
    label: shared.Label,
    out: shared.Out,
    samples: shared.SampleSheet = None,
    cohort: shared.Cohort = None,
    groups: shared.Groups = None,
    interest: Annotated[
        str | None, typer.Option(help="Genes of interest: with commas between them, or a file.")
    ] = None,
    train: Annotated[
        str | None, typer.Option(help="The cohort whose network to report. Default: the simplest.")
    ] = None,
    form: Annotated[str, typer.Option(help="naive_bayes, one_parent, unlimited or auto.")] = "auto",
    preselected: Annotated[int, typer.Option(help="How many genes to take by t-test.")] = 100,
    uninformative: Annotated[int, typer.Option(help="How many genes to add as the null.")] = 50,
    folds: Annotated[int, typer.Option(help="The folds of each cohort.")] = 6,
    steps: Annotated[
        int | None, typer.Option(help="Moves to try. Default: until the score stops improving.")
    ] = None,
    layer: shared.Layer = None,
    scale: shared.ScaleName = None,
    genes_in: shared.GenesIn = None,
    seed: shared.Seed = 0,
    jobs: shared.Jobs = -1,
) -> None:
    """Learn a gene network on each cohort, and rank genes by how well it holds in the others."""
    import pybiomark as pb

    adata = pb.read(data, samples=samples, scale=scale, genes_in=genes_in)
    result = pb.tl.network(
        adata,
        label,
        cohort=shared.cohort_of(cohort, data, adata),
        groups=groups,
        genes_of_interest=shared.gene_list(interest),
        train=train,
        form=form,
        n_preselected=preselected,
        n_uninformative=uninformative,
        n_folds=folds,
        n_steps=steps,
        layer=layer,
        scale=scale,
        random_state=seed,
        n_jobs=jobs,
    )
    shared.finish(result, out)
