"""Selecting the genes that change in the same direction in every cohort."""

import itertools

import numpy as np

from pybiomark._core.arrays import Bools, Floats, Ints
from pybiomark._core.moments import ClassMoments
from pybiomark._core.parallel import spawn_seeds
from pybiomark.networks.agreement import can_contrast, case_classes, combined, z_scores
from pybiomark.networks.mixture import ConcordanceMixture
from pybiomark.resampling.folds import assign_folds
from pybiomark.selection.base import Selector, best_first


class ConcordanceSelector(Selector):
    """Rank genes by the posterior probability of a concordant change (Lai et al. 2009).

    The partial-concordance mixture is fitted to each pair of cohorts, and a gene's probability is
    averaged over the pairs. Of several classes, each is contrasted with the rest, and they take
    turns to name a gene. Where fewer than two cohorts hold a contrast, two random halves stand in
    for them. Samples too few even for that are ranked by F, with scores of 0.

    Args:
        n_genes: How many genes to keep.
        random_state: The seed of the halves.
    """

    def __init__(self, *, n_genes: int | None = 10, random_state: int | None = 0) -> None:
        self.n_genes = n_genes
        self.random_state = random_state

    def _rank(self, x: Floats, y: Ints) -> tuple[Floats, Ints]:
        f, scores, places = ClassMoments.of(x, y).f, [], []
        varies = np.flatnonzero(np.ptp(x, axis=0))
        seed = spawn_seeds(self.random_state, 1)[0]
        for case in case_classes(y):
            parts = self._parts(y == case, seed)
            if len(parts) < 2 or not len(varies):
                continue
            z = [z_scores(x[rows], y[rows] == case)[varies] for rows in parts]
            pairs = map(np.column_stack, itertools.combinations(z, 2))
            score, odds = np.zeros(len(f)), np.full(len(f), -np.inf)
            score[varies], odds[varies] = combined(
                [ConcordanceMixture.fit(pair).log_odds(pair) for pair in pairs]
            )
            scores.append(score)
            places.append(np.argsort(best_first(score, odds, f)))
        if not scores:
            return np.zeros(len(f)), best_first(f)
        return np.max(scores, axis=0), best_first(-np.min(places, axis=0).astype(float), f)

    def _parts(self, is_case: Bools, seed: int) -> list[Ints]:
        """The rows of each cohort that holds the contrast, or else of two halves."""
        cohort = np.zeros(len(is_case)) if self._cohort is None else self._cohort
        parts: list[Ints] = [np.flatnonzero(cohort == code) for code in np.unique(cohort)]
        parts = [rows for rows in parts if can_contrast(is_case[rows])]
        if len(parts) > 1:
            return parts
        rows = parts[0] if parts else np.arange(len(is_case))
        groups = None if self._groups is None else self._groups[rows]
        half = assign_folds(is_case[rows].astype(np.int64), 2, seed, groups)
        return [part for part in (rows[half == 0], rows[half == 1]) if can_contrast(is_case[part])]
