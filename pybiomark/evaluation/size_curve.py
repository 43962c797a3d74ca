"""How accuracy grows with the size of random panels, and where it stops being worth it."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from pybiomark._core.arrays import Floats, Ints
from pybiomark._core.parallel import run_jobs, spawn_seeds
from pybiomark.selection.subset_fitness import SubsetFitness, random_subsets

Fitness = Callable[[Floats], SubsetFitness]
_SPAN = 0.75
_GENES_AT_ONCE = 1000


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
    unit: tuple[int, int], x: Floats, fitness_on: Fitness, pool: Ints, n_subsets: int, n_trees: int
) -> Floats:
    size, seed = unit
    rng = np.random.default_rng(seed)
    subsets, seeds = random_subsets(pool, size, n_subsets, rng), rng.integers(2**63, size=n_subsets)
    # Ranking a few panels' genes at a time takes far less memory than ranking the whole pool.
    accuracies, step = [], max(1, _GENES_AT_ONCE // size)
    for rows in (slice(start, start + step) for start in range(0, n_subsets, step)):
        used = np.unique(subsets[rows])
        places = np.searchsorted(used, subsets[rows])
        accuracies.append(fitness_on(x[:, used]).of(places, n_trees, seeds[rows], 1)[:, 0])
    return np.concatenate(accuracies)


def size_curve(
    x: Floats,
    fitness_on: Fitness,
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
    shared = x, fitness_on, pool, n_subsets, n_trees
    scores = np.array(run_jobs(_accuracies, units, *shared, n_jobs=n_jobs, label="Sizes"))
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
