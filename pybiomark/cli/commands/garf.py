"""`pybiomark garf`."""

from typing import Annotated

import typer

from pybiomark.cli import shared


def garf(
    data: shared.Files,
    label: shared.Label,
    out: shared.Out,
    samples: shared.SampleSheet = None,
    cohort: shared.Cohort = None,
    training: shared.TrainingCohort = None,
    final: shared.FinalCohorts = None,
    groups: shared.Groups = None,
    genes: Annotated[int, typer.Option(min=1, help="The size of the panel.")] = 48,
    trees: shared.Trees = 5000,
    runs: Annotated[int, typer.Option(min=1, help="Searches to take the best of.")] = 10,
    candidates: Annotated[
        int, typer.Option(min=1, help="The most genes in the pool, by fold change.")
    ] = 1000,
    screening_trees: Annotated[
        int | None, typer.Option(min=1, help="Drop hopeless subsets after this many trees.")
    ] = None,
    random: Annotated[int, typer.Option(min=1, help="Random panels to compare with.")] = 50,
    balanced: shared.Balanced = True,
    step: shared.Steps = None,
    adjust_batch: Annotated[
        bool, typer.Option("--adjust-batch", help="Adjust each final cohort as a whole.")
    ] = False,
    allow: shared.Allow = None,
    exclude: shared.Exclude = None,
    layer: shared.Layer = None,
    scale: shared.ScaleName = None,
    genes_in: shared.GenesIn = None,
    seed: shared.Seed = 0,
    jobs: shared.Jobs = -1,
) -> None:
    """Search for a panel across cohorts with GARF, and test it on untouched ones."""
    import pybiomark as pb

    adata = pb.read(data, samples=samples, scale=scale, genes_in=genes_in)
    found = pb.tl.garf(
        adata,
        label,
        cohort=shared.cohort_of(cohort, data, adata),
        training=training,
        final=final,
        groups=groups,
        n_genes=genes,
        n_estimators=trees,
        n_runs=runs,
        n_candidates=candidates,
        n_screening_estimators=screening_trees,
        n_random=random,
        balanced=balanced,
        layer=layer,
        scale=scale,
        steps=step,
        adjust_batch=adjust_batch,
        allow=shared.gene_list(allow),
        exclude=shared.gene_list(exclude),
        random_state=seed,
        n_jobs=jobs,
    )
    shared.finish(found, out)
