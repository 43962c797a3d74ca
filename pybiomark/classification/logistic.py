"""Ridge logistic regression."""

import numpy as np
from sklearn.linear_model import LogisticRegression

from pybiomark._core.arrays import Floats, Ints
from pybiomark._core.moments import centre_and_spread
from pybiomark._core.options import positive
from pybiomark.classification.base import Classifier
from pybiomark.classification.locked.linear import Linear


def penalty_setting(inverse_strength: float) -> dict[str, float]:
    """`LogisticRegression`'s `C`, which from scikit-learn 1.10 on is its inverse, `alpha`."""
    has_alpha = hasattr(LogisticRegression(), "alpha")
    return {"alpha": 1 / inverse_strength} if has_alpha else {"C": inverse_strength}


class Logistic(Classifier):
    """Multinomial logistic regression with an L2 penalty, on standardised genes.

    Args:
        C: The inverse strength of the penalty.
        balanced: Whether each class weighs the same, whatever its size. Probabilities are then
            those for classes that are equally common.
    """

    def __init__(self, *, C: float = 1.0, balanced: bool = True) -> None:
        self.C = C
        self.balanced = balanced

    def _learn(self, x: Floats, y: Ints) -> Linear:
        centre, spread = centre_and_spread(x)
        z = x - centre
        z /= spread
        solver = LogisticRegression(
            **penalty_setting(positive(self.C, "C")),
            class_weight="balanced" if self.balanced else None,
            solver="newton-cg",
            tol=1e-7,
            max_iter=1000,
        )
        if z.shape[1] > len(z):
            # The solution lies in the span of the samples, so fit in a basis of that.
            squares, vectors = np.linalg.eigh(z @ z.T)
            lengths = np.sqrt(np.maximum(squares, 1e-12 * max(squares[-1], 1)))
            slopes = (solver.fit(vectors * lengths, y).coef_ / lengths) @ vectors.T @ z
        else:
            slopes = solver.fit(z, y).coef_
        weights = slopes / spread
        intercepts = solver.intercept_ - weights @ centre
        if len(weights) == 1:
            weights, intercepts = np.r_[-weights, weights] / 2, np.r_[-intercepts, intercepts] / 2
        return Linear(weights=weights, intercepts=intercepts)
