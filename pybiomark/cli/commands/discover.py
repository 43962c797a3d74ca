"""`pybiomark discover`."""

from pathlib import Path
from typing import Annotated

import typer

from pybiomark._core.errors import InputError
from pybiomark.cli import common
from pybiomark.cli import panel_options as shared

Names = list[str] | None


def discover(
    data: Annotated[
        list[Path],
        typer.Argument(metavar="DATA...", help="The values. Several files are merged as cohorts."),
    ],
    label: common.Label,
    out: common.Out,
    samples: common.SampleSheet = None,
    genes: Annotated[
        int | None,
        typer.Option(min=1, help="The most genes in the panel. Default: as few as do well."),
    ] = None,
    selector: Annotated[
        Names, typer.Option(help="Such as forward, ga_svm or garf. Repeat it to compare.")
    ] = None,
    classifier: Annotated[str | None, typer.Option(help="Default: the selector's own.")] = None,
    runs: Annotated[
        int | None, typer.Option(min=1, help="Runs of a genetic selector in each fit.")
    ] = None,
    cohort: common.Cohort = None,
    groups: shared.Groups = None,
    layer: common.Layer = None,
    scale: common.ScaleName = None,
    genes_in: shared.GenesIn = None,
    decimal: shared.Decimal = None,
    cdf: shared.Cdf = None,
    manifest: Annotated[
        Path | None, typer.Option(help="An Illumina manifest, to choose among genes' methylation.")
    ] = None,
    step: Annotated[
        Names, typer.Option(help="quantile, ranks, combat, standardise or methylation.")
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
    allow: Annotated[str | None, typer.Option(help="The only genes that may be in.")] = None,
    exclude: Annotated[str | None, typer.Option(help="Genes that may not be in.")] = None,
    positive: Annotated[str | None, typer.Option(help="The positive one of two classes.")] = None,
    sensitivity: Annotated[float | None, typer.Option(help="Fix the threshold for this.")] = None,
    specificity: Annotated[float | None, typer.Option(help="Fix the threshold for this.")] = None,
    prevalence: shared.Prevalence = None,
    gene_sets: Annotated[Path | None, typer.Option(help="A GMT file, for enrichment.")] = None,
    identifiers: Annotated[
        str | None, typer.Option(help="The gene column with the names that the sets use.")
    ] = None,
    folds: Annotated[int, typer.Option(min=2, help="Folds of each repeat.")] = 5,
    repeats: Annotated[int, typer.Option(min=1, help="Repeats of the cross-validation.")] = 3,
    seed: common.Seed = 0,
    jobs: common.Jobs = -1,
) -> None:
    """Find a small gene panel, and estimate how well it will call new samples."""
    import pybiomark as pb
    from pybiomark.panel.methods import method_of, with_settings

    selectors = [method_of(name, None, seed).selector for name in selector or [None]]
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
        cohort=cohort,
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
        gene_sets=None if gene_sets is None else pb.io.read_gmt(gene_sets),
        identifiers=identifiers,
        n_folds=folds,
        n_repeats=repeats,
        random_state=seed,
        n_jobs=jobs,
    )
    common.finish(found, out)
