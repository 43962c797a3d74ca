"""`pybiomark discover`."""

from typing import Annotated

import typer

from pybiomark._core.errors import InputError
from pybiomark.cli import shared


def discover(
    data: shared.Files,
    label: shared.Label,
    out: shared.Out,
    samples: shared.SampleSheet = None,
    genes: Annotated[
        int | None,
        typer.Option(min=1, help="The most genes in the panel. Default: as few as do well."),
    ] = None,
    selector: Annotated[
        list[str] | None,
        typer.Option(help="Such as forward, ga_svm or garf. Repeat it to compare."),
    ] = None,
    classifier: Annotated[str | None, typer.Option(help="Default: the selector's own.")] = None,
    runs: Annotated[
        int | None, typer.Option(min=1, help="Runs of a genetic selector in each fit.")
    ] = None,
    classes: Annotated[
        list[str] | None, typer.Option("--class", help="Use only these. Repeat it.")
    ] = None,
    cohort: shared.Cohort = None,
    groups: shared.Groups = None,
    layer: shared.Layer = None,
    scale: shared.ScaleName = None,
    genes_in: shared.GenesIn = None,
    decimal: shared.Decimal = None,
    cdf: shared.Cdf = None,
    manifest: shared.Manifest = None,
    step: Annotated[
        list[str] | None, typer.Option(help="quantile, ranks, combat, standardise or methylation.")
    ] = None,
    adjust_batch: Annotated[
        bool, typer.Option("--adjust-batch", help="Adjust each new batch to the training data.")
    ] = False,
    ratios: Annotated[
        bool, typer.Option("--ratios", help="Use only ratios within a sample, as for qPCR.")
    ] = False,
    require: Annotated[
        str | None, typer.Option(help="Genes that must be in: A,B,C or a file.")
    ] = None,
    allow: shared.Allow = None,
    exclude: shared.Exclude = None,
    positive: Annotated[str | None, typer.Option(help="The positive one of two classes.")] = None,
    sensitivity: Annotated[float | None, typer.Option(help="Fix the threshold for this.")] = None,
    specificity: Annotated[float | None, typer.Option(help="Fix the threshold for this.")] = None,
    prevalence: shared.Prevalence = None,
    gene_sets: shared.GeneSets = None,
    identifiers: shared.Identifiers = None,
    folds: shared.Folds = 5,
    repeats: shared.Repeats = 3,
    seed: shared.Seed = 0,
    jobs: shared.Jobs = -1,
) -> None:
    """Find a small gene panel, and estimate how well it will call new samples."""
    import pybiomark as pb
    from pybiomark.panel.methods import methods_of
    from pybiomark.selection.base import with_settings

    selectors = [method.selector for method in methods_of(selector, None, seed)]
    if runs is not None:
        if not any("n_runs" in made.get_params() for made in selectors):
            raise InputError("--runs is for a genetic selector. Add --selector ga_svm or garf.")
        selectors = [with_settings(made, n_runs=runs) for made in selectors]
    adata = pb.read(data, samples=samples, scale=scale, genes_in=genes_in, decimal=decimal, cdf=cdf)
    if manifest is not None:
        pb.pp.annotate_probes(adata, manifest)
        step = list(dict.fromkeys(["methylation", *(step or ())]))
    found = pb.tl.discover(
        adata,
        label,
        n_genes=genes,
        selector=selectors,
        classifier=classifier,
        classes=classes,
        cohort=shared.cohort_of(cohort, data, adata),
        groups=groups,
        layer=layer,
        scale=scale,
        steps=step,
        adjust_batch=adjust_batch,
        ratios=ratios,
        require=shared.gene_list(require),
        allow=shared.gene_list(allow),
        exclude=shared.gene_list(exclude),
        positive=positive,
        sensitivity=sensitivity,
        specificity=specificity,
        prevalence=shared.prevalence_of(prevalence),
        gene_sets=shared.sets_at(gene_sets),
        identifiers=identifiers,
        n_folds=folds,
        n_repeats=repeats,
        random_state=seed,
        n_jobs=jobs,
    )
    shared.finish(found, out)
