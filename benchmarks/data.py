"""The public data sets that the benchmarks, examples and tests share. None is in the repository."""

import os
from pathlib import Path

import numpy as np
import pandas as pd

from pybiomark._core.arrays import Floats, Ints
from pybiomark.datasets.embedded import leukaemia

DATA = Path(os.environ.get("PYBIOMARK_DATA", Path(__file__).parents[2] / "shared" / "data"))

# The glioblastoma cohorts that guide a search, and those that only judge its panel.
GUIDING = ["sturm", "schwartzentruber", "grzmil", "ducray", "joo", "vital"]
UNTOUCHED = ["phillips", "freije"]


def cohort(folder: str, matrix: str = "expression") -> tuple[pd.DataFrame, pd.DataFrame]:
    """A data set's values, samples by genes, and its sample sheet in the same order."""
    values = pd.read_csv(DATA / folder / f"{matrix}.tsv.gz", sep="\t", index_col=0).T
    sheet = pd.read_csv(DATA / folder / "samples.tsv", sep="\t", index_col=0)
    return values, sheet.loc[values.index]


def standardised(x: Floats) -> Floats:
    return (x - x.mean(axis=0)) / x.std(axis=0)


def top_fold_changes(x: Floats, y: np.ndarray, count: int = 1000) -> Floats:
    """The `count` columns whose class means lie furthest apart."""
    means = np.array([x[y == label].mean(axis=0) for label in np.unique(y)])
    return x[:, np.argsort(-np.ptp(means, axis=0), kind="stable")[:count]]


def leukaemia_arrays(count: int = 1000) -> tuple[Floats, Ints]:
    """The top fold changes of the whole embedded data set, and its class codes."""
    adata = leukaemia(lineage=None)
    y = np.unique(adata.obs["class"], return_inverse=True)[1]
    return top_fold_changes(adata.X, y, count), y
