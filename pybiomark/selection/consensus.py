"""The mean rank of several selectors, as in Scheubert et al. (2011)."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils.validation import has_fit_parameter

from pybiomark._core.arrays import Floats, Ints
from pybiomark._core.errors import InputError
from pybiomark._core.moments import ClassMoments
from pybiomark.selection.base import Selector, best_first, with_settings
from pybiomark.selection.fold_change import prefiltered
from pybiomark.selection.forest import ForestImportanceSelector
from pybiomark.selection.ga_svm import GASVMSelector
from pybiomark.selection.info_gain import InfoGainSelector


def gene_ranks(selector: Any) -> Floats:
    """Each gene's rank in a fitted selector, from 1. Equal scores share their mean rank.

    So do all the genes that the selector did not rank, which come last.
    """
    if isinstance(selector, Selector):
        order = selector.order_
        ranks = np.full(selector.n_features_in_, (len(order) + 1 + selector.n_features_in_) / 2)
        places = pd.Series(np.arange(len(order)) + 1.0)
        ranks[order] = places.groupby(selector.scores_[order], dropna=False).transform("mean")
        return ranks
    if hasattr(selector, "ranking_"):
        return pd.Series(selector.ranking_).rank().to_numpy()
    scores = selector.scores_ if hasattr(selector, "scores_") else selector.get_support()
    return pd.Series(scores, dtype=float).rank(ascending=False, na_option="bottom").to_numpy()


class ConsensusSelector(Selector):
    """Rank genes by their mean rank under several selectors.

    Args:
        selectors: Selectors of pybiomark or scikit-learn. By default the paper's three:
            information gain, forest importance and the genetic algorithm. Each is given
            `random_state` and `n_jobs`, and asked for at least `n_genes`.
        n_genes: How many genes to keep.
        n_candidates: How many genes the fold-change filter passes to the selectors; None for all.
        random_state: The seed.
        n_jobs: How many workers; -1 for all cores.

    Attributes:
        scores_: Minus the mean rank. Genes that were filtered out share the last place.
        candidates_: The columns that passed the filter.
        selectors_: The selectors, fitted to those columns.
        ranks_: Selectors by `candidates_`.
    """

    def __init__(
        self,
        selectors: Sequence[Any] | None = None,
        *,
        n_genes: int | None = 10,
        n_candidates: int | None = 1000,
        random_state: int | None = 0,
        n_jobs: int | None = -1,
    ) -> None:
        self.selectors = selectors
        self.n_genes = n_genes
        self.n_candidates = n_candidates
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _rank(self, x: Floats, y: Ints) -> tuple[Floats, Ints]:
        members, design = self._members(), {"cohort": self._cohort, "groups": self._groups}
        self.candidates_ = prefiltered(x, y, self.n_candidates)
        values = x[:, self.candidates_]
        self.selectors_ = [
            member.fit(
                values, y, **{k: v for k, v in design.items() if has_fit_parameter(member, k)}
            )
            for member in members
        ]
        self.ranks_ = np.array([gene_ranks(member) for member in self.selectors_])
        mean_ranks = self.ranks_.mean(axis=0)
        scores = np.full(x.shape[1], -(len(mean_ranks) + 1 + x.shape[1]) / 2)
        scores[self.candidates_] = -mean_ranks
        return scores, self.candidates_[best_first(-mean_ranks, ClassMoments.of(values, y).f)]

    def _members(self) -> list[Any]:
        given = self.selectors
        if given is None:
            given = [InfoGainSelector(), ForestImportanceSelector(), GASVMSelector()]
        is_list = isinstance(given, list | tuple) and len(given) > 0
        if not is_list or not all(hasattr(member, "get_support") for member in given):
            raise InputError(
                "selectors must be a list of selectors, such as "
                f"[InfoGainSelector(), FTestSelector()], not {given!r}."
            )
        members = []
        for member in given:
            shared = {"random_state": self.random_state, "n_jobs": self.n_jobs}
            if getattr(member, "n_genes", None) and self.n_genes:
                shared["n_genes"] = max(member.n_genes, self.n_genes)
            members.append(with_settings(member, **shared))
        return members
