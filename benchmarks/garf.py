"""One GARF run at the size of Crisman et al. (2016), exact and with screening."""

import time
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from benchmarks.data import DATA, GUIDING, UNTOUCHED, cohort, standardised
from benchmarks.timing import Row, show
from pybiomark._core.arrays import Floats, Ints
from pybiomark.classification.forest import RandomForest
from pybiomark.selection.garf import GARFSelector

N_GENES, N_TRAINING, N_FITNESS = 753, 171, 575
LIMIT_SECONDS = 300


@dataclass(frozen=True)
class Glioblastoma:
    """Cohorts in the paper's dimensions, labelled by the nearest of Verhaak's centroids.

    Genes are standardised in each cohort, and are zero where a cohort lacks them. The guiding
    cohorts' 255 samples are repeated up to the paper's 575, which costs the same to predict.
    """

    x: Floats
    y: Ints
    role: np.ndarray

    @classmethod
    def load(cls) -> Self:
        centroids = pd.read_csv(DATA / "gbm-verhaak-core" / "centroids.tsv", sep="\t", index_col=0)
        parts = {
            name: standardised(cohort(f"gbm-{name}")[0].reindex(columns=centroids.index))
            for name in ["verhaak-core", *GUIDING, *UNTOUCHED]
        }
        table = pd.concat(parts)
        genes = table.count().nlargest(N_GENES).index
        table = table[genes].fillna(0)
        roles = {
            "training": table.loc["verhaak-core"].to_numpy()[:N_TRAINING],
            "fitness": np.resize(table.loc[GUIDING].to_numpy(), (N_FITNESS, N_GENES)),
            "final": table.loc[UNTOUCHED].to_numpy(),
        }
        x = np.vstack(list(roles.values()))
        y = np.corrcoef(x, centroids.loc[genes].T)[: len(x), len(x) :].argmax(axis=1)
        return cls(x, y, np.repeat(list(roles), [len(part) for part in roles.values()]))

    def of(self, role: str, columns: Ints) -> tuple[Floats, Ints]:
        return self.x[self.role == role][:, columns], self.y[self.role == role]


def _search(data: Glioblastoma, n_screening: int | None, n_jobs: int) -> tuple[float, Ints, str]:
    selector = GARFSelector(
        n_genes=48,
        n_estimators=5000,
        n_runs=1,
        n_candidates=None,
        training_cohort="training",
        n_screening_estimators=n_screening,
        n_jobs=n_jobs,
    )
    seen, start = data.role != "final", time.perf_counter()
    selector.fit(data.x[seen], data.y[seen], cohort=data.role[seen])
    seconds, genes = time.perf_counter() - start, selector.order_
    forest = RandomForest(n_estimators=5000).fit(*data.of("training", genes))
    outcome = (
        f"{selector.progress_['pool_size'].sum():,} subsets, fitness "
        f"{selector.runs_['fitness'].max():.1%}, "
        f"{forest.score(*data.of('final', genes)):.1%} on untouched cohorts"
    )
    return seconds, genes, outcome


def run(n_jobs: int = 2) -> list[Row]:
    data = Glioblastoma.load()
    RandomForest(n_estimators=1).fit(data.x, data.y)
    exact_seconds, exact, exact_outcome = _search(data, None, n_jobs)
    seconds, screened, outcome = _search(data, 250, n_jobs)
    work = f"One GARF run, {N_GENES} genes, 48 a panel, 5,000 trees, {n_jobs} workers"
    shared = f"{outcome}; {len(np.intersect1d(exact, screened))} of 48 genes the same"
    return [
        Row(work, "The time allowed", LIMIT_SECONDS, exact_seconds, 1, exact_outcome),
        Row("The same, screened at 250 trees", "The exact run", exact_seconds, seconds, 2, shared),
    ]


if __name__ == "__main__":
    show(run())
