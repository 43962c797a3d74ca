"""`pybiomark attract`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from pybiomark.cli import common
from pybiomark.cli import set_options as sets


def attract(
    data: common.Data,
    label: common.Label,
    gene_sets: Annotated[Path, typer.Option(help="The pathways, as a GMT file.")],
    out: common.Out,
    samples: common.SampleSheet = None,
    annotation: sets.Annotation = None,
    identifiers: sets.Identifiers = None,
    mapping: sets.Mapping = None,
    detection: Annotated[
        Path | None, typer.Option(help="Detection scores from 0 to 1, laid out like the values.")
    ] = None,
    detection_p: Annotated[
        bool, typer.Option("--detection-p", help="Those scores are p-values.")
    ] = False,
    min_size: sets.MinSize = 5,
    one_sided: Annotated[
        bool, typer.Option("--one-sided", help="Test only for discriminating pathways.")
    ] = False,
    pathways: Annotated[
        int | None, typer.Option(min=0, help="How many to split. Default: the significant ones.")
    ] = None,
    correlation: Annotated[float, typer.Option(help="The least correlation of a partner.")] = 0.85,
    terms: Annotated[Path | None, typer.Option(help="A GMT file to test each group for.")] = None,
    rivals: Annotated[
        bool, typer.Option("--rivals", help="Also run limma with EASE, and the permutation test.")
    ] = False,
    layer: common.Layer = None,
    scale: common.ScaleName = None,
    seed: common.Seed = 0,
    jobs: common.Jobs = -1,
) -> None:
    """Find the pathways that tell classes apart, and their synexpression groups."""
    import pybiomark as pb

    known = pb.io.read_gmt(gene_sets)
    adata = pb.read(data, samples=samples, annotation=annotation, scale=scale)
    if detection is not None:
        adata = pb.pp.filter_detected(adata, label, pb.read(detection), p_values=detection_p)
    shared: dict[str, Any] = {
        "identifiers": identifiers,
        "mapping": sets.table_at(mapping),
        "min_size": min_size,
        "layer": layer,
        "scale": scale,
    }
    found = pb.tl.attract(
        adata,
        label,
        known,
        one_sided=one_sided,
        n_pathways=pathways,
        correlation=correlation,
        terms=sets.sets_at(terms),
        **shared,
    )
    common.finish(found, out)
    if rivals:
        others = pb.tl.pathway_rivals(adata, label, known, random_state=seed, n_jobs=jobs, **shared)
        common.finish(others, out / "rivals")
