"""`pybiomark enrich`."""

from pathlib import Path
from typing import Annotated

import typer

from pybiomark.cli import shared


def enrich(
    data: shared.Data,
    genes: Annotated[
        Path,
        typer.Option(help="A panel.json, a list, or a table with the genes in column one."),
    ],
    out: shared.Out,
    gene_sets: shared.GeneSets = None,
    network: Annotated[
        Path | None, typer.Option(help="A table of links: two genes, then their kind.")
    ] = None,
    top: Annotated[
        int | None, typer.Option(min=1, help="The genes are a ranking; test this many, and sweep.")
    ] = None,
    test: Annotated[str, typer.Option(help="over, under, both or ease.")] = "over",
    annotation: shared.Annotation = None,
    identifiers: shared.Identifiers = None,
    mapping: shared.Mapping = None,
    min_size: shared.MinSize = 5,
) -> None:
    """Test a gene list for gene sets, or lay it on a network. DATA gives the background."""
    import pybiomark as pb
    from pybiomark._core.identifiers import as_texts

    adata = pb.read(data, annotation=annotation)
    if genes.suffix == ".json":
        names = pb.Panel.load(genes).genes
    else:
        table = pb.io.read_table(genes)
        # A bare list has a gene where the header would be.
        names = [*adata.var_names.intersection(table.columns[:1]), *as_texts(table.iloc[:, 0])]
    found = pb.tl.enrich(
        adata,
        names,
        shared.sets_at(gene_sets),
        top=top,
        network=shared.table_at(network),
        identifiers=identifiers,
        mapping=shared.table_at(mapping),
        test=test,
        min_size=min_size,
    )
    shared.finish(found, out)
