"""Any scikit-learn feature selector, as one that ranks."""

from typing import Any

import numpy as np
from sklearn.base import clone

from pybiomark._core.arrays import Floats, Ints
from pybiomark._core.moments import ClassMoments
from pybiomark.selection.base import Selector, best_first


class ForeignSelector(Selector):
    """Orders the genes that `estimator` keeps: by its scores or weights, or else by F."""

    def __init__(self, estimator: Any, *, n_genes: int | None = None) -> None:
        self.estimator = estimator
        self.n_genes = n_genes

    def _rank(self, x: Floats, y: Ints) -> tuple[Floats, Ints]:
        self.estimator_ = clone(self.estimator).fit(x, y)
        is_kept = self.estimator_.get_support()
        scores = np.nan_to_num(self._own_scores(is_kept))
        order = best_first(scores, ClassMoments.of(x, y).f)
        return scores, order[is_kept[order]]

    def _own_scores(self, is_kept: np.ndarray) -> Floats:
        if np.shape(getattr(self.estimator_, "scores_", [])) == is_kept.shape:
            return self.estimator_.scores_
        model, scores = getattr(self.estimator_, "estimator_", None), np.zeros(len(is_kept))
        weights = getattr(model, "coef_", getattr(model, "feature_importances_", None))
        if weights is not None:
            strength = np.linalg.norm(np.atleast_2d(weights), axis=0)
            scores[slice(None) if len(strength) == len(scores) else is_kept] = strength
        return scores
