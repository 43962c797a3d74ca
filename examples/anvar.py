"""Anvar, 't Hoen and Tucker (2010): informative genes from cohorts of rising complexity.

Run `python -m examples.anvar [--full] [--out DIR]`.
"""

from pathlib import Path
from typing import Annotated, Any

import numpy as np
import pandas as pd
import typer
from anndata import AnnData

import pybiomark as pb
from benchmarks.data import DATA


def prostate() -> AnnData:
    """Normal tissue against primary and metastatic tumours, in four studies."""
    folder = DATA / "prostate-4cohorts"
    files = sorted(folder.glob("expression_*.tsv.gz"))
    adata = pb.read(files, samples=folder / "samples.tsv", scale="log")
    adata.obs["class"] = np.where(adata.obs["class"] == "Normal", "normal", "tumour")
    return adata


def stem_cells() -> AnnData:
    """Fibroblasts against embryonic and induced pluripotent stem cells, in four studies."""
    folder = DATA / "stemcell-4studies"
    adata = pb.read(folder / "expression.tsv.gz", samples=folder / "samples.tsv", scale="log")
    symbols = pb.io.read_table(folder / "genes.tsv").set_index("gene")["symbol"][adata.var_names]
    adata.var_names = np.where(symbols.isna() | symbols.duplicated(), adata.var_names, symbols)
    adata.obs["class"] = np.where(adata.obs["celltype"] == "Fibroblast", "fibroblast", "stem")
    adata.obs["cohort"] = adata.obs["study"]
    return adata


def gene_set(file: str, name: str, adata: AnnData) -> list[str]:
    return [g for g in pb.io.read_gmt(DATA / "genesets" / file)[name] if g in adata.var_names]


def compare(adata: AnnData, out: Path, n_bootstrap: int, **options: Any) -> pd.DataFrame:
    """Run both methods, and return each one's twenty best genes."""
    found = pb.tl.network(adata, "class", cohort="cohort", **options)
    found.save(out / "network")
    rival = pb.tl.concordance(adata, "class", cohort="cohort", n_bootstrap=n_bootstrap)
    rival.save(out / "concordance")
    best = pd.DataFrame({"network": found.genes.index[:20], "concordance": rival.genes.index[:20]})
    print(
        f"== {out.name}",
        found.summary(),
        found.cohorts,
        found.forms.groupby("form", sort=False).mean(numeric_only=True),
        found.tests[found.tests["train"] == found.train],
        found.gains[found.gains["train"] == found.train],
        rival.summary(),
        rival.tests,
        best.head(5),
        f"Shared among the best twenty: {best['network'].isin(best['concordance']).sum()}",
        sep="\n\n",
        end="\n\n",
    )
    return best


def run(out: Path, *, is_full: bool) -> dict[str, pd.DataFrame]:
    """The paper's sizes, or a third of its genes; the search runs until it stops improving."""
    sizes = {} if is_full else {"n_preselected": 35, "n_uninformative": 20, "n_folds": 3}
    tumours, cells = prostate(), stem_cells()
    androgen = gene_set("h.all.v7.0.symbols.gmt", "HALLMARK_ANDROGEN_RESPONSE", tumours)
    plurinet = gene_set("msigdb_v5.1_stemness_gbm.symbols.gmt", "MUELLER_PLURINET", cells)
    studies = {
        "prostate": (tumours, androgen),
        "stem-cells": (cells, plurinet),
        "simulated": (pb.networks.simulate_cohorts(), None),
    }
    return {
        name: compare(adata, out / name, 200 if is_full else 20, genes_of_interest=genes, **sizes)
        for name, (adata, genes) in studies.items()
    }


def main(
    full: Annotated[bool, typer.Option("--full", help="Use the paper's sizes.")] = False,
    out: Annotated[Path, typer.Option(help="The folder for the results.")] = Path("anvar"),
) -> None:
    """Rank genes by networks and by concordance, on prostate, stem-cell and simulated cohorts."""
    with pd.option_context("display.width", 160, "display.max_columns", None):
        run(out, is_full=full)


if __name__ == "__main__":
    typer.run(main)
