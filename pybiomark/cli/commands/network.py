"""`pybiomark network`."""

from pathlib import Path
from typing import Annotated

import typer

from pybiomark.cli import common, panel_options


def network(
    data: Annotated[
        list[Path],
        typer.Argument(metavar="DATA...", help="The values. Several files are merged as cohorts."),
    ],
    label: common.Label,
    out: common.Out,
    samples: common.SampleSheet = None,
    cohort: common.Cohort = None,
    groups: panel_options.Groups = None,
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
    layer: common.Layer = None,
    scale: common.ScaleName = None,
    genes_in: panel_options.GenesIn = None,
    seed: common.Seed = 0,
    jobs: common.Jobs = -1,
) -> None:
    """Learn a gene network on each cohort, and rank genes by how well it holds in the others."""
    import pybiomark as pb

    is_merged = len(data) > 1
    result = pb.tl.network(
        pb.read(data if is_merged else data[0], samples=samples, scale=scale, genes_in=genes_in),
        label,
        cohort=cohort or ("cohort" if is_merged else None),
        groups=groups,
        genes_of_interest=panel_options.gene_list(interest),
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
    common.finish(result, out)
