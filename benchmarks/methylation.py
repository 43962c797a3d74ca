"""The five methylation measures beside pandas, and the memory that a large cohort takes."""

import logging
import multiprocessing
import resource
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pandas as pd
from anndata import AnnData

import pybiomark as pb
from benchmarks.timing import Row, best_seconds, show
from pybiomark.resampling.samples import Samples
from pybiomark.transforms.methylation import MethylationMeasures


def simulated(n_samples: int, n_probes: int) -> AnnData:
    """Like an array: ids unrelated to place, a quarter of the probes in no gene, a few gaps."""
    rng, n_genes = np.random.default_rng(0), 21_000
    lengths = rng.lognormal(0, 0.8, n_genes)
    codes = rng.choice(n_genes, n_probes, p=lengths / lengths.sum())
    symbols = [f"G{gene}" for gene in range(n_genes)]
    var = pd.DataFrame(
        {
            "gene": pd.Categorical.from_codes(
                np.where(rng.random(n_probes) < 0.25, -1, codes), symbols
            ),
            "position": 10_000.0 * codes + rng.integers(1, 10**6, n_probes),
            "chromosome": pd.Categorical((codes % 22 + 1).astype(str)),
        },
        index=[f"cg{probe:08}" for probe in range(n_probes)],
    )
    x = rng.random((n_samples, n_probes))
    x.ravel()[rng.integers(x.size, size=x.size // 1000)] = np.nan
    labels = pd.DataFrame({"class": np.arange(n_samples) % 2}).rename(index=str)
    return AnnData(x, obs=labels, var=var)


def peak_memory(n_samples: int = 200, n_probes: int = 865_000) -> tuple[float, float]:
    """This process's peak, in MB, from the betas to an evaluated panel; and the bound for it."""
    logging.getLogger("pybiomark").setLevel(logging.WARNING)
    adata = simulated(n_samples, n_probes)
    pb.pp.methylation_measures(adata)
    pb.tl.discover(adata, "class", n_genes=5, steps=["methylation"], n_repeats=1)
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3, 3 * adata.X.nbytes / 1e6 + 500


def _rows(adata: AnnData, layout: str) -> list[Row]:
    table, genes = adata.to_df().T, adata.var["gene"]
    step = MethylationMeasures().learn(Samples(adata.X, adata.var))[0]
    columns = adata.var_names.get_indexer(step.genes)[step.columns]
    grouped, texts = table.groupby(genes, observed=True), adata.var.astype({"gene": object})
    unsorted = AnnData(adata.X, var=texts)

    def from_scratch() -> tuple[pd.DataFrame, pd.DataFrame]:
        by_gene = table.groupby(texts["gene"])
        return by_gene.mean(), by_gene.var()

    ours = pb.pp.methylation_measures(unsorted).to_df().T
    gap = max(
        (theirs.rename(index=f"{{}}:{name}".format) - ours).abs().max(axis=None)
        for name, theirs in zip(("mean", "var"), from_scratch(), strict=True)
    )
    work, peer = f"Five methylation measures, 485,577 x 66, {layout}", "pandas, mean and variance"
    agreement = f"means and variances within {gap:.0e}"
    return [
        Row(
            f"{work}; probes grouped beforehand on both sides",
            peer,
            best_seconds(lambda: (grouped.mean(), grouped.var())),
            best_seconds(lambda: step.measured(adata.X, columns)),
            2,
            agreement,
        ),
        Row(
            f"{work}; from gene names and positions to an AnnData",
            peer,
            best_seconds(from_scratch),
            best_seconds(lambda: pb.pp.methylation_measures(unsorted)),
            2,
            agreement,
        ),
    ]


def run() -> list[Row]:
    logging.getLogger("pybiomark").setLevel(logging.WARNING)
    adata = simulated(66, 485_577)
    by_probe = AnnData(np.asfortranarray(adata.X), var=adata.var)
    return _rows(adata, "stored by sample") + _rows(by_probe, "stored by probe")


if __name__ == "__main__":
    show(run())
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
        peak, bound = fresh.submit(peak_memory).result()
    print(f"\nPeak memory for 865,000 x 200: {peak:,.0f} MB, against a bound of {bound:,.0f} MB.")
