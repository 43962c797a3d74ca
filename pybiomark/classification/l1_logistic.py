"""L1 logistic regression whose penalty is tuned by inner cross-validation."""

import numpy as np
from scipy.special import log_softmax

from pybiomark._core.arrays import Floats, Ints
from pybiomark._core.errors import InputError
from pybiomark._core.messages import whole_number
from pybiomark.classification.base import Classifier
from pybiomark.classification.locked.linear import Linear
from pybiomark.classification.logistic_path import (
    LogisticPath,
    StandardGenes,
    logistic_path,
    sample_weights,
)
from pybiomark.resampling.folds import make_folds

N_PENALTIES = 20


def for_each_class(rows: Floats) -> Floats:
    """A row for each class on the second-last axis. Of two classes, the first has zeros."""
    return np.concatenate([np.zeros_like(rows), rows], axis=-2) if rows.shape[-2] == 1 else rows


def tuned_path(
    genes: Floats,
    y: Ints,
    *,
    balanced: bool,
    random_state: int | None,
    n_penalties: int = N_PENALTIES,
    n_folds: int = 5,
) -> tuple[LogisticPath, int]:
    """The path on standardised genes by samples, and the place on it that `L1Logistic` picks."""
    weights = sample_weights(y, balanced)
    path = logistic_path(genes, y, weights, n_penalties=n_penalties)
    if np.bincount(y).min() < 2:
        return path, -1
    held_out = np.empty((n_penalties, y.max() + 1, len(y)))
    for fold in make_folds(y, n_folds=n_folds, random_state=random_state):
        inner = np.zeros(len(y))
        inner[fold.train] = sample_weights(y[fold.train], balanced)
        # Only the calls matter here, and they settle long before the coefficients do.
        scores = logistic_path(genes, y, inner, penalties=path.penalties, tolerance=1e-6).scores
        held_out[:, :, fold.test] = for_each_class(scores[:, :, fold.test])
    errors = (held_out.argmax(axis=1) != y) @ weights
    losses = -log_softmax(held_out, axis=1)[:, y, np.arange(len(y))] @ weights
    # The first penalty admits no gene, and a model without genes calls every sample alike.
    return path, 1 + int(np.lexsort((losses[1:], errors[1:].round(9)))[0])


class L1Logistic(Classifier):
    """Sparse logistic regression on standardised genes; multinomial for three or more classes.

    The penalty with the fewest errors in inner cross-validation wins, and log loss breaks ties.

    Args:
        penalty: The weight of the L1 norm beside the mean log loss. None tunes it.
        n_penalties: How many to try, from the least that admits no gene to a hundredth of it.
        n_folds: Of the inner cross-validation. If a class has one sample, the least penalty wins.
        balanced: Whether classes weigh the same, however many samples they have.
        random_state: Seeds the folds.

    Attributes:
        penalty_: The penalty used.
        coef_: Coefficients of the standardised genes: one row for two classes, else one each.
    """

    def __init__(
        self,
        *,
        penalty: float | None = None,
        n_penalties: int = N_PENALTIES,
        n_folds: int = 5,
        balanced: bool = True,
        random_state: int | None = 0,
    ) -> None:
        self.penalty = penalty
        self.n_penalties = n_penalties
        self.n_folds = n_folds
        self.balanced = balanced
        self.random_state = random_state

    def _learn(self, x: Floats, y: Ints) -> Linear:
        genes = StandardGenes.of(x)
        if self.penalty is None:
            path, best = tuned_path(
                genes.rows,
                y,
                balanced=self.balanced,
                random_state=self.random_state,
                n_penalties=whole_number(self.n_penalties, "n_penalties", 2),
                n_folds=self.n_folds,
            )
        elif self.penalty > 0:
            approach = np.geomspace(max(0.5, self.penalty), self.penalty, 20)
            weights = sample_weights(y, self.balanced)
            path, best = logistic_path(genes.rows, y, weights, penalties=approach), -1
        else:
            raise InputError(f"penalty must be above 0, or None to tune it, not {self.penalty!r}.")
        self.penalty_ = float(path.penalties[best])
        self.coef_ = np.zeros((path.intercepts.shape[1], x.shape[1]))
        self.coef_[:, path.entered] = path.coefficients[best]
        slopes = self.coef_ / genes.spread
        intercepts = path.intercepts[best, :, None] - (slopes * genes.centre).sum(1, keepdims=True)
        return Linear(weights=for_each_class(slopes), intercepts=for_each_class(intercepts)[:, 0])
