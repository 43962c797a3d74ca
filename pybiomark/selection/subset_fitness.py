"""How well a forest on a few genes, grown on one cohort, calls the samples of others."""

import numpy as np

from pybiomark._core.arrays import Floats, Ints
from pybiomark._core.errors import InputError
from pybiomark._core.parallel import run_jobs
from pybiomark.classification.grower import Grower, error_rates
from pybiomark.resampling.folds import Fold, internal_folds

_INTERNAL_FOLDS = 3
_MANY_UNITS = 40
_TREES_PER_UNIT = 5000
_CALLS_PER_UNIT = 200_000


def training_cohort_of(y: Ints, cohort: Ints | None, asked: int | None) -> int | None:
    """The cohort to grow forests on: by default the largest that holds every class.

    None if there is no such cohort, or no other to judge the forests on.
    """
    if cohort is None or len(np.unique(cohort)) < 2:
        return None
    counts = np.zeros((cohort.max() + 1, y.max() + 1), np.int64)
    np.add.at(counts, (cohort, y), 1)
    sizes = counts.sum(axis=1) * counts.all(axis=1)
    if asked is not None and not sizes[asked]:
        raise InputError(
            "The training cohort lacks a class, which its forests could never call. Train on a "
            "cohort that holds every class."
        )
    return asked if asked is not None else int(sizes.argmax()) if sizes.any() else None


def fitness_folds(
    y: Ints, cohort: Ints | None, training: int | None, groups: Ints | None, seed: int
) -> list[Fold]:
    """The `training` cohort against all other patients; without one, three internal folds."""
    if training is None:
        return internal_folds(y, groups, _INTERNAL_FOLDS, seed)
    rows = np.arange(len(y))
    unit = rows if groups is None else groups
    others = rows[~np.isin(unit, unit[cohort == training])]
    if not len(others):
        raise InputError(
            "Every sample of the other cohorts shares a group with the training cohort, so none "
            "can judge its forests. Add other patients, or leave out cohort."
        )
    return [Fold(rows[cohort == training], others)]


class SubsetFitness:
    """Scores sets of columns of `x` on the held-out samples of `folds`."""

    def __init__(self, x: Floats, y: Ints, folds: list[Fold], *, balanced: bool = False) -> None:
        from pybiomark._kernels.forest_apply import by_gene

        self._balanced = balanced
        self._labels = y[np.concatenate([fold.test for fold in folds])]
        self._splits = [
            (
                Grower(x[fold.train], y[fold.train], n_classes=y.max() + 1, balanced=balanced),
                by_gene(x[fold.test]),
                len(fold.test),
            )
            for fold in folds
        ]

    def of(self, subsets: Ints, n_trees: int, seeds: Ints, n_jobs: int | None) -> Floats:
        """For each row of `subsets`, its accuracy and the true classes' mean share of the votes."""
        step = max(1, min(_TREES_PER_UNIT // n_trees, _CALLS_PER_UNIT // len(self._labels)))
        units = [(subsets[i : i + step], seeds[i : i + step]) for i in range(0, len(subsets), step)]
        label = "Forests" if len(units) > _MANY_UNITS else None
        return np.concatenate(run_jobs(self._of_unit, units, n_trees, n_jobs=n_jobs, label=label))

    def _of_unit(self, unit: tuple[Ints, Ints], n_trees: int) -> Floats:
        (subsets, seeds), y = unit, self._labels
        by_fold = [
            grower.subset_votes(subsets, n_trees, seeds, values, n_samples)
            for grower, values, n_samples in self._splits
        ]
        votes = np.concatenate(by_fold, axis=1)
        # Rounded, so that equal accuracies tie whichever samples they got right.
        accuracy = (1 - error_rates(votes, y, balanced=self._balanced)).round(12)
        return np.c_[accuracy, votes[:, np.arange(len(y)), y].mean(axis=1) / n_trees]


def random_subsets(pool: Ints, size: int, count: int, rng: np.random.Generator) -> Ints:
    """`count` rows of `size` distinct members of `pool`, each in rising order."""
    return np.sort([rng.choice(pool, size, replace=False, shuffle=False) for _ in range(count)])
