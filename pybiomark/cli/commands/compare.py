"""`pybiomark compare`."""

from typing import Annotated, Any

import typer

from pybiomark.cli import shared


def compare(
    data: shared.Files,
    label: shared.Label,
    out: shared.Out,
    samples: shared.SampleSheet = None,
    selector: Annotated[
        list[str] | None,
        typer.Option(help="Repeat for several. Default: ga_svm, info_gain and forest."),
    ] = None,
    classifier: Annotated[
        list[str] | None,
        typer.Option(help="Repeat for several. Default: svm_rbf, svm_linear and forest."),
    ] = None,
    sizes: Annotated[
        str | None, typer.Option(help="Numbers of genes, such as 1000,5000,all. Default: 1 to 50.")
    ] = None,
    candidates: Annotated[
        int | None, typer.Option(min=1, help="Filter to this many genes by fold change first.")
    ] = None,
    cohort: shared.Cohort = None,
    groups: shared.Groups = None,
    layer: shared.Layer = None,
    scale: shared.ScaleName = None,
    genes_in: shared.GenesIn = None,
    folds: shared.Folds = 3,
    repeats: shared.Repeats = 1,
    seed: shared.Seed = 0,
    jobs: shared.Jobs = -1,
) -> None:
    """Score every selector with every classifier at every panel size."""
    import pybiomark as pb

    asked: dict[str, Any] = {
        "selectors": selector,
        "classifiers": classifier,
        "sizes": (sizes or "").replace(",", " ").split(),
    }
    adata = pb.read(data, samples=samples, scale=scale, genes_in=genes_in)
    found = pb.tl.compare(
        adata,
        label,
        **{name: value for name, value in asked.items() if value},
        n_candidates=candidates,
        cohort=shared.cohort_of(cohort, data, adata),
        groups=groups,
        layer=layer,
        scale=scale,
        n_folds=folds,
        n_repeats=repeats,
        random_state=seed,
        n_jobs=jobs,
    )
    shared.finish(found, out)
