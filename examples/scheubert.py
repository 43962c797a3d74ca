"""Scheubert et al. (2011): markers of pluripotency, on mouse stem cells and fibroblasts.

Run `python -m examples.scheubert [--full] [--out DIR]`.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import pandas as pd
import typer
from anndata import AnnData

import pybiomark as pb
from benchmarks.data import DATA, cohort
from pybiomark.classification.base import Classifier

LABEL = "celltype"


@dataclass(frozen=True)
class Effort:
    fold_runs: int
    """GA runs in each of the three folds."""
    batch_runs: int
    """GA runs in each of the two batches on all samples."""
    trees: int
    sizes: tuple[int, ...]


REDUCED = Effort(4, 10, 100, (1, 3, 10, 50))
PAPER = Effort(200, 500, 1000, (1, 2, 3, 5, 10, 20, 30, 40, 50))


def classifiers() -> dict[str, Classifier]:
    """The paper's six. Its forest is Weka's default, of ten trees."""
    return {
        "naive_bayes": pb.classification.NaiveBayes(),
        "c45": pb.classification.C45(),
        "forest": pb.classification.RandomForest(n_estimators=10),
        "nearest_neighbour": pb.classification.NearestNeighbour(),
        "svm_linear": pb.classification.LinearSVM(scaling="range"),
        "svm_rbf": pb.classification.GaussianSVM(),
    }


def enrichment(adata: AnnData, genes: pd.DataFrame, gene_sets: Any) -> pd.DataFrame:
    """Each selector's top 40, 60, ..., 200 genes against all that were measured."""
    sweeps = {
        name.removeprefix("rank_"): pb.pathways.enrichment_sweep(
            genes[name].sort_values(kind="stable").index,
            gene_sets,
            background=adata.var_names,
            sizes=range(40, 201, 20),
        )
        for name in genes.filter(regex="^rank_")
    }
    return pd.concat(sweeps, names=["selector", None]).reset_index("selector", drop=False)


def show(title: str, table: pd.DataFrame) -> None:
    print(f"\n{title}\n{table.to_string(float_format='{:.3g}'.format)}")


def run(effort: Effort, out: Path, n_jobs: int = -1) -> dict[str, Any]:
    counts, sheet = cohort("stemcell-mouse-es-mef", "counts")
    adata, six = AnnData(counts.astype(float), obs=sheet), classifiers()
    network = pb.io.read_gmt(DATA / "genesets" / "plurinetwork_mouse.symbols.gmt")

    wide = pb.tl.compare(
        adata,
        LABEL,
        selectors="fold_change",
        classifiers=six,
        sizes=[1000, 5000, "all"],
        n_jobs=n_jobs,
    )
    wide.save(out / "classifiers")
    show("Table 1: accuracy by classifier and number of genes", wide.table("accuracy"))
    show("Table 1: AUC", wide.table("auc"))

    small = pb.tl.compare(
        adata,
        LABEL,
        selectors=[
            pb.selection.GASVMSelector(n_runs=effort.fold_runs),
            pb.selection.InfoGainSelector(),
            pb.selection.ForestImportanceSelector(n_estimators=effort.trees),
        ],
        classifiers={name: six[name] for name in ("svm_rbf", "svm_linear", "forest")},
        sizes=effort.sizes,
        n_candidates=1000,
        n_jobs=n_jobs,
    )
    small.save(out / "selectors")
    show("Figures 2 to 4: accuracy by selector and panel size", small.table("accuracy"))
    # Sorted by name, so that no selector's ties are settled by the others' ranks.
    genes = small.genes.sort_index()
    ranks = genes.filter(regex="rank")
    tops = {name: ranks[name].nsmallest(20).index for name in ranks}
    show("Table 2: the top 20 genes", pd.DataFrame(tops, index=range(1, 21)))
    enriched = enrichment(adata, genes, network)
    show(
        "Table 3: enrichment p-values", enriched.pivot(index="selector", columns="top", values="p")
    )

    runs = pb.tl.ga_svm(
        adata,
        LABEL,
        n_runs=2 * effort.batch_runs,
        n_fold_runs=effort.fold_runs,
        gene_sets=network,
        n_jobs=n_jobs,
    )
    runs.save(out / "ga")
    print(f"\n{runs.summary()}")
    show("Figure 5: single runs against the commonest genes", runs.aggregation)
    show("Table 6: two batches of runs", runs.genes.head(20))
    show("Section 4.1: gene pairs", runs.pairs.head(5))
    show("Section 4.2: runs that hit PluriNetWork", runs.hits)
    return {"classifiers": wide, "selectors": small, "enrichment": enriched, "runs": runs}


def main(
    full: Annotated[bool, typer.Option("--full", help="Use the paper's settings.")] = False,
    out: Annotated[Path, typer.Option(help="The folder for the results.")] = Path("scheubert"),
) -> None:
    """Run the paper's protocol on mouse embryonic stem cells and fibroblasts."""
    run(PAPER if full else REDUCED, out)


if __name__ == "__main__":
    typer.run(main)
