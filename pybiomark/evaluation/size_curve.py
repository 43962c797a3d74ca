"""How accuracy grows with the size of random panels, and where it stops being worth it."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from pybiomark._core.arrays import Floats, Ints
from pybiomark._core.parallel import run_jobs, spawn_seeds
from pybiomark.selection.subset_fitness import SubsetFitness, random_subsets

_SPAN = 0.75


def local_quadratic(x: Floats, y: Floats) -> Floats:
    """R's default `loess` at the distinct points `x`; `y` itself if they are too few to smooth.

    statsmodels' lowess fits lines, which flatten the steep start of such a curve.
    """
    n_near = int(_SPAN * len(x))
    if n_near < 5:
        return y.copy()
    fitted = []
    for offsets in x - x[:, None]:
        distance = np.abs(offsets) / np.sort(np.abs(offsets))[n_near - 1]
        weights = np.clip(1 - distance**3, 0, None) ** 3
        fitted.append(np.polyfit(offsets, y, 2, w=np.sqrt(weights))[-1])
    return np.array(fitted)


def _accuracies(
    unit: tuple[int, int], fitness: SubsetFitness, pool: Ints, n_subsets: int, n_trees: int
) -> Floats:
    size, seed = unit
    rng = np.random.default_rng(seed)
    subsets = random_subsets(pool, size, n_subsets, rng)
    return fitness.of(subsets, n_trees, rng.integers(2**63, size=n_subsets), 1)[:, 0]


def size_curve(
    fitness: SubsetFitness,
    pool: Ints,
    sizes: Sequence[int],
    *,
    n_subsets: int,
    n_trees: int,
    random_state: int,
    n_jobs: int | None,
) -> pd.DataFrame:
    """For each of the rising `sizes`: the random panels' `mean` accuracy, the range of their
    middle 80% (`low`, `high`), the `smoothed` mean, and its `gain` a gene up to the next size."""
    units = list(zip(sizes, spawn_seeds(random_state, len(sizes)), strict=True))
    scores = np.array(
        run_jobs(
            _accuracies, units, fitness, pool, n_subsets, n_trees, n_jobs=n_jobs, label="Sizes"
        )
    )
    low, high = np.quantile(scores, [0.1, 0.9], axis=1)
    smoothed = local_quadratic(np.array(sizes, dtype=float), scores.mean(axis=1))
    return pd.DataFrame(
        {
            "n_genes": sizes,
            "mean": scores.mean(axis=1),
            "low": low,
            "high": high,
            "smoothed": smoothed,
            "gain": np.r_[np.diff(smoothed) / np.diff(sizes), np.nan],
        }
    )


def size_at(curve: pd.DataFrame, least_gain: float) -> int:
    """The first size beyond which a gene adds less than `least_gain`; failing that, the last."""
    return int(curve["n_genes"][~(curve["gain"] >= least_gain)].iloc[0])
