"""Logistic regression along a falling L1 or elastic-net penalty."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from pybiomark._core.arrays import Bools, Floats, Ints
from pybiomark._core.moments import centre_and_spread, column_blocks
from pybiomark._core.options import share


@dataclass(frozen=True)
class StandardGenes:
    """Standardised values with genes as `rows`, and the `centre` and `spread` that made them."""

    rows: Floats
    centre: Floats
    spread: Floats

    @classmethod
    def of(cls, x: Floats) -> Self:
        centre, spread = centre_and_spread(x)
        rows = np.empty(x.shape[::-1])
        for block in column_blocks(x):
            rows[block] = ((x[:, block] - centre[block]) / spread[block]).T
        return cls(rows, centre, spread)


@dataclass(frozen=True)
class LogisticPath:
    """The fits at each penalty. Two classes have one row of coefficients; more have one each."""

    penalties: Floats
    entered: Ints
    """The genes that were ever in the model, in order of entry."""
    coefficients: Floats
    """Penalties by rows by `entered`, for standardised genes."""
    intercepts: Floats
    scores: Floats
    """Penalties by rows by samples, those of zero weight included."""
    entry: Floats
    """For each gene, the penalty at which it entered; for the others, their last gradient on
    the same scale, which says how near they came."""

    @property
    def order(self) -> Ints:
        """All genes: those that entered, as they did, and then the nearest to entering."""
        by_entry = np.argsort(-self.entry, kind="stable")
        return np.concatenate([self.entered, by_entry[~np.isin(by_entry, self.entered)]])


def sample_weights(y: Ints, balanced: bool) -> Floats:
    """Equal weights for the samples or, if `balanced`, for the classes."""
    return 1 / np.bincount(y)[y] if balanced else np.ones(len(y))


class WarmFit:
    """One model whose penalty is lowered step by step. The arguments are `logistic_path`'s."""

    def __init__(
        self, genes: Floats, y: Ints, weights: Floats, l1_ratio: float, tolerance: float
    ) -> None:
        l1_ratio = share(l1_ratio, "l1_ratio")
        self.genes, self.weights = genes, weights / weights.sum()
        self.l1_ratio, self.tolerance, is_binary = l1_ratio, tolerance, y.max() == 1
        self.targets = (y == np.arange(int(is_binary), y.max() + 1)[:, None]).astype(np.float64)
        shares = self.targets @ self.weights
        self.coefs = np.zeros((len(shares), len(genes) + 1))
        self.coefs[:, -1] = np.log(shares / (1 - shares) if is_binary else shares)
        self.scores = np.repeat(self.coefs[:, -1:], len(y), axis=1)
        residuals = self.weights * (self.targets - shares[:, None])
        self.pulls = np.abs(np.einsum("gi,ki->kg", genes, residuals)).max(axis=0)
        self.lasso = max(self.pulls.max(), 1e-9) * (1 + 1e-9)

    def penalties(self, count: int) -> Floats:
        """Before the first step: from the least that admits no gene to a hundredth of it."""
        return self.lasso / self.l1_ratio * 0.01 ** np.linspace(0, 1, count)

    def lower_to(self, penalty: float) -> Bools:
        """Refit, and return which genes could have moved."""
        from pybiomark._kernels.logistic import solve

        lasso, ridge = float(penalty * self.l1_ratio), float(penalty * (1 - self.l1_ratio))
        # The strong rule: a gradient seldom changes faster than the penalty does.
        is_working = self.pulls > max(2 * lasso - self.lasso, 0.8 * lasso)
        is_working |= self.coefs[:, :-1].any(axis=0)
        data = (self.genes, self.targets, self.weights)
        solve(*data, self.coefs, self.scores, self.pulls, is_working, lasso, ridge, self.tolerance)
        self.lasso = lasso
        return is_working


def logistic_path(
    genes: Floats,
    y: Ints,
    weights: Floats,
    *,
    l1_ratio: float = 1.0,
    penalties: Floats | None = None,
    n_penalties: int = 50,
    max_genes: int | None = None,
    tolerance: float = 1e-7,
) -> LogisticPath:
    """Minimise the mean log loss plus `penalty * (l1_ratio * |w|_1 + (1 - l1_ratio) * |w|^2 / 2)`.

    Args:
        genes: Genes by samples, as in `StandardGenes.rows`.
        y: Class codes from 0. Each class needs some weight.
        weights: Of the samples. A sample of zero weight is predicted but not learned from.
        l1_ratio: The share of the L1 penalty, above 0 and at most 1.
        penalties: Falling. Default: from the least that admits no gene to a hundredth of it.
        n_penalties: The length of that default.
        max_genes: Stop once this many have entered.
        tolerance: On the fall in the loss that a further step would bring.
    """
    fit = WarmFit(genes, y, weights, l1_ratio, tolerance)
    penalties = fit.penalties(n_penalties) if penalties is None else penalties
    entry, entered, fits = np.zeros(len(genes)), np.empty(0, dtype=np.int64), []
    for penalty in penalties:
        fresh = np.flatnonzero(fit.lower_to(penalty) & (entry == 0))
        sizes = np.abs(fit.coefs[:, fresh]).max(axis=0)
        fresh = fresh[np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes > 1e-12)]]
        entry[fresh], entered = penalty, np.append(entered, fresh)
        fits.append((fit.coefs[:, entered], fit.coefs[:, -1].copy(), fit.scores.copy()))
        if max_genes is not None and len(entered) >= max_genes:
            break
    values, intercepts, all_scores = zip(*fits, strict=True)
    coefficients = np.zeros((len(fits), len(fit.coefs), len(entered)))
    for padded, value in zip(coefficients, values, strict=True):
        padded[:, : value.shape[1]] = value
    entry = np.where(entry > 0, entry, np.minimum(fit.pulls, fit.lasso) / l1_ratio)
    return LogisticPath(
        penalties[: len(fits)],
        entered,
        coefficients,
        np.array(intercepts),
        np.array(all_scores),
        entry,
    )
