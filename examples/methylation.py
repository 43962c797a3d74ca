"""The intragene methylation paper's analysis on three public 450K sets, each through to a panel.

Run `python -m examples.methylation [--full] [--out DIR]`.
"""

from pathlib import Path
from typing import Annotated, Any

import pandas as pd
import typer

import pybiomark as pb
from benchmarks.data import DATA

STUDIES = {
    "colon": ("sample_type", "patient"),
    "glioma": ("tumour", None),
    "tissue": ("tissue", "donor"),
}
"""The label of each set, and the column of samples that belong together."""


def run(name: str, out: Path, *, full: bool) -> dict[str, Any]:
    """Write one set's reports and panel, and return its main figures."""
    folder, (label, groups) = DATA / f"meth450k-{name}", STUDIES[name]
    betas = pb.read(folder / "beta.tsv.gz", samples=folder / "samples.tsv")
    pb.pp.annotate_probes(betas, folder / "probes.tsv.gz")
    sets = pb.io.read_gmt(DATA / "genesets" / "msigdb_v5.1_stemness_gbm.symbols.gmt")
    shared: dict[str, Any] = {"groups": groups, "gene_sets": sets}
    reduced: dict[str, Any] = {} if full else {"measures": "mean", "n_estimators": 100}

    analysis = pb.tl.methylation(betas, label, **shared, **reduced)
    found = pb.tl.discover(
        betas, label, n_genes=5, steps=["methylation"], n_repeats=3 if full else 1, **shared
    )
    analysis.save(out / name)
    found.save(out / name / "panel")
    print(analysis.errors.round(3).to_string(), found.summary(), sep="\n\n", end="\n\n")
    best = pb.pathways.sweep_peaks(found.enrichment).iloc[0]
    return {
        "genes": analysis.adata.var["gene"].nunique(),
        "kendall_w": None if analysis.concordance is None else analysis.concordance["w"].median(),
        "panel": ", ".join(found.panel.genes),
        "probes": len(found.panel.required_genes),
        "balanced_accuracy": found.estimate.balanced_accuracy,
        "low": found.estimate.low,
        "best_set": best.name,
        "p_adjusted": best["p_adjusted"],
    }


def main(
    full: Annotated[bool, typer.Option("--full", help="Use the paper's settings.")] = False,
    out: Annotated[Path, typer.Option(help="The folder for the results.")] = Path("methylation"),
) -> None:
    """Compare the measures, eliminate features, and find a panel, on each set."""
    figures = {name: run(name, out, full=full) for name in STUDIES}
    print(pd.DataFrame(figures).T.to_string())


if __name__ == "__main__":
    typer.run(main)
