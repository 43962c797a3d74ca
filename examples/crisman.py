"""Crisman et al. (2016): Verhaak's glioblastoma classifier, shrunk to 48 genes and to RNA-seq.

Run `python -m examples.crisman [--full] [--out DIR]`.
"""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

import anndata
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import typer
from anndata import AnnData

import pybiomark as pb
from benchmarks.data import GUIDING, UNTOUCHED, cohort, standardised
from pybiomark.selection.base import Selector

TRAINING = "verhaak-core"


@dataclass(frozen=True)
class Effort:
    trees: int
    """In each panel's forest."""
    search_trees: int
    garf_runs: int
    step_trees: int
    """In each forest of RFE and of the size curve."""
    random_panels: int
    sizes: range
    subsets_per_size: int


REDUCED = Effort(500, 50, 1, 100, 40, range(2, 61, 6), 10)
PAPER = Effort(5000, 5000, 10, 500, 1000, range(2, 61), 1000)


def _patients(name: str, sheet: pd.DataFrame) -> pd.Series:
    """Phillips's recurrent tumours name the primary of the same patient."""
    if "matching_sample" in sheet:
        partner = sheet["matching_sample"].str.split().str[0].fillna(sheet["sample_id"])
        return np.minimum(partner, sheet["sample_id"])
    return sheet.get("patient", name + sheet.index.to_series())


def arrays() -> AnnData:
    """Array cohorts, standardised on the signature genes that they share, with ClaNC's calls."""
    parts = {}
    for name in [TRAINING, *GUIDING, *UNTOUCHED]:
        values, sheet = cohort(f"gbm-{name}")
        obs = sheet.reindex(columns=["os_months", "os_event"]).astype(float)
        obs["subtype"] = sheet["subtype"] if name == TRAINING else "NA"
        parts[name] = AnnData(values, obs=obs.assign(patient=_patients(name, sheet)))
    adata = anndata.concat(parts, label="study")
    levelled = adata.to_df().groupby(adata.obs["study"], observed=True).transform(standardised)
    adata.X = levelled.to_numpy()
    is_core = adata.obs["study"] == TRAINING
    full = pb.classification.ClaNC(adata.n_vars // 4)
    full.fit(levelled[is_core], adata.obs["subtype"][is_core])
    adata.obs["clanc"] = full.predict(levelled)
    return adata


def rna_seq() -> AnnData:
    """TCGA's counts by gene symbol, with each patient's subtype as it was called on arrays."""
    counts, sheet = cohort("gbm-tcga-rnaseq", "counts")
    counts = counts.rename(columns=lambda name: name.split("|")[0]).T.groupby(level=0).sum().T
    return AnnData(counts.drop(columns="?"), obs=sheet[["patient", "subtype_brennan2013"]])


def selectors(effort: Effort) -> list[Selector]:
    trees = effort.search_trees
    return [
        pb.selection.GARFSelector(n_estimators=trees, n_runs=effort.garf_runs, n_candidates=None),
        # The paper states a drop of 0.2, but the sizes that it reports come from 0.3.
        pb.selection.VarSelRFSelector(
            n_estimators=effort.trees, n_step_estimators=effort.trees * 2 // 5, drop=0.3
        ),
        pb.selection.ForestRFESelector(n_estimators=effort.step_trees),
    ]


def survival(adata: AnnData, found: pb.tl.Shrinking, out: Path) -> pd.DataFrame:
    """Draw the untouched cohorts' curves under each classifier; return the log-rank tests."""
    untouched = adata[adata.obs["study"].isin(UNTOUCHED)].copy()
    figure, grid = plt.subplots(2, 2, figsize=(14, 8), layout="constrained")
    tests = {}
    for ax, (name, calls) in zip(
        grid.flat, ({"clanc": "clanc"} | found.panels).items(), strict=True
    ):
        result = pb.tl.survival(
            untouched, calls, time="os_months", event="os_event", cohort="study", groups="patient"
        )
        pb.pl.kaplan_meier(result.curves, p=result.p, unit="Months", ax=ax)
        ax.set_title(name, loc="left")
        tests[name] = {"patients": result.classes["n"].sum(), "p": result.p}
        tests[name] |= result.classes["median"].to_dict()
    figure.savefig(out / "survival.png", dpi=120)
    plt.close(figure)
    return pd.DataFrame.from_dict(tests, orient="index").reset_index(names="calls")


def heatmap(adata: AnnData, genes: list[str], out: Path) -> None:
    """Cluster the training samples on a panel's genes."""
    core = adata[adata.obs["study"] == TRAINING]
    pb.pl.heatmap(core[:, genes].to_df(), core.obs["subtype"])
    plt.savefig(out / "heatmap.png", dpi=120)
    plt.close()


def show(title: str, table: pd.DataFrame) -> None:
    print(f"\n{title}\n{table.to_string(index=False, float_format='{:.3g}'.format)}")


def show_agreement(reference: str, found: pb.tl.Shrinking) -> None:
    show(f"Untouched samples: agreement with {reference}", found.validation)
    if found.guided is not None:
        show("The samples that guided GARF: not validation", found.guided.head(5))


def run(effort: Effort, out: Path, n_jobs: int = -1) -> dict[str, pb.tl.Shrinking]:
    adata = arrays()
    print(f"{adata.n_obs} samples share {adata.n_vars} of Verhaak's 840 genes.")
    design: dict[str, Any] = {"cohort": "study", "training": TRAINING, "final": UNTOUCHED}
    size = pb.tl.panel_size(
        adata,
        "clanc",
        sizes=effort.sizes,
        n_subsets=effort.subsets_per_size,
        n_estimators=effort.step_trees,
        balanced=False,
        scale="log",
        n_jobs=n_jobs,
        **design,
    )
    size.save(out / "size")
    print(f"{size.summary()}\nThe panels keep the paper's sizes, 48 and 32, for comparison.")
    protocol: dict[str, Any] = {
        "selector": selectors(effort),
        "classifier": pb.classification.RandomForest(n_estimators=effort.trees),
        "groups": "patient",
        "scale": "log",
        "refit": False,
        "n_random": effort.random_panels,
        "n_jobs": n_jobs,
    }
    small = pb.tl.shrink(
        adata,
        "clanc",
        n_genes=48,
        adjust_batch=True,
        **design,
        **protocol,
    )
    small.save(out / "arrays")
    heatmap(adata, small.panel.genes, out)
    show_agreement("the full ClaNC classifier", small)
    show("Survival in the untouched cohorts (median months)", survival(adata, small, out))

    travelling = pb.tl.cross_platform(
        adata[adata.obs["study"] == TRAINING].copy(),
        rna_seq(),
        "subtype",
        new_label="subtype_brennan2013",
        n_genes=32,
        new_scale="counts",
        **protocol,
    )
    travelling.save(out / "rna-seq")
    show_agreement("array calls, from RNA-seq", travelling)
    return {"arrays": small, "rna_seq": travelling}


def main(
    full: Annotated[bool, typer.Option("--full", help="Use the paper's settings.")] = False,
    out: Annotated[Path, typer.Option(help="The folder for the results.")] = Path("crisman"),
    search_trees: Annotated[int | None, typer.Option(help="Trees in GARF's forests.")] = None,
    garf_runs: Annotated[int | None, typer.Option(help="GARF runs to take the best of.")] = None,
    random_panels: Annotated[int | None, typer.Option(help="Random panels to try.")] = None,
    jobs: Annotated[int, typer.Option(help="How many workers; -1 for all cores.")] = -1,
) -> None:
    """Run the paper's protocol on public glioblastoma cohorts."""
    effort = PAPER if full else REDUCED
    effort = replace(
        effort,
        search_trees=search_trees or effort.search_trees,
        garf_runs=garf_runs or effort.garf_runs,
        random_panels=random_panels or effort.random_panels,
    )
    run(effort, out, jobs)


if __name__ == "__main__":
    typer.run(main)
