"""Logistic regression along a falling L1 or elastic-net penalty."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from pybiomark._core.arrays import Floats, Ints
from pybiomark._core.moments import centre_and_spread, column_blocks
from pybiomark._core.options import share

_LEAST_SIZE = 1e-6
"""A smaller coefficient is rounding error, as on the copy of a gene in the model."""


@dataclass(frozen=True)
class StandardGenes:
    """Standardised genes, and the `centre` and `spread` that made them."""

    rows: Floats
    """Genes by samples, in float32, padded with zeros to whole vectors."""
    centre: Floats
    spread: Floats
    columns: Ints
    """The genes in use. Results number them by their place here."""

    @classmethod
    def of(cls, x: Floats) -> Self:
        from pybiomark._kernels.lanes import aligned, padded

        centre, spread = centre_and_spread(x)
        rows = aligned((x.shape[1], padded(len(x))), np.float32)
        for block in column_blocks(x):
            rows[block, : len(x)] = ((x[:, block] - centre[block]) / spread[block]).T
        return cls(rows, centre, spread, np.arange(x.shape[1]))

    def only(self, columns: Ints) -> Self:
        """Some of the original columns. No values are copied."""
        return replace(self, columns=columns)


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


class WarmFits:
    """Models whose penalty is lowered step by step: one for each row of `weights`.

    The other arguments are `logistic_path`'s.
    """

    def __init__(
        self, genes: StandardGenes, y: Ints, weights: Floats, l1_ratio: float, tolerance: float
    ) -> None:
        from pybiomark._kernels.lanes import aligned
        from pybiomark._kernels.logistic import ROWS_AT_ONCE, Fits, measure_pulls

        self.l1_ratio, self.tolerance = share(l1_ratio, "l1_ratio"), tolerance
        weights, is_binary = weights / weights.sum(axis=1, keepdims=True), y.max() == 1
        targets = (y == np.arange(int(is_binary), y.max() + 1)[:, None]).astype(np.float64)
        shares = weights @ targets.T
        intercepts = np.log(shares / (1 - shares) if is_binary else shares).ravel()
        n_rows = shares.size + -shares.size % ROWS_AT_ONCE
        slopes = aligned((n_rows, genes.rows.shape[1]), np.float32)
        residuals = weights[:, None] * (targets - shares[..., None])
        slopes[: shares.size, : len(y)] = residuals.reshape(-1, len(y))
        self.state = Fits(
            genes.rows,
            genes.columns,
            targets,
            weights,
            coefs=np.zeros((shares.size, len(genes.columns))),
            intercepts=intercepts,
            scores=intercepts[:, None].repeat(len(y), axis=1),
            slopes=slopes,
            pulls=np.empty((n_rows, len(genes.columns)), np.float32),
        )
        measure_pulls(self.state, np.ones(len(weights), dtype=bool))
        # The margin is for the rounding of float32.
        self.lasso = max(float(self.state.pulls.max()), 1e-9) * (1 + 1e-5)

    def penalties(self, count: int) -> Floats:
        """Before the first step: from the least that admits no gene to a hundredth of it."""
        return self.lasso / self.l1_ratio * 0.01 ** np.linspace(0, 1, count)

    def lower_to(self, penalty: float) -> None:
        from pybiomark._kernels.logistic import solve

        lasso, ridge = float(penalty * self.l1_ratio), float(penalty * (1 - self.l1_ratio))
        solve(self.state, lasso, ridge, self.tolerance)
        self.lasso = lasso


def logistic_path(
    genes: StandardGenes,
    y: Ints,
    weights: Floats,
    *,
    l1_ratio: float = 1.0,
    penalties: Floats | None = None,
    n_penalties: int = 50,
    max_genes: int | None = None,
    least_fits: int = 1,
    tolerance: float = 1e-7,
) -> LogisticPath:
    """Minimise the mean log loss plus `penalty * (l1_ratio * |w|_1 + (1 - l1_ratio) * |w|^2 / 2)`.

    Args:
        genes: What to fit on.
        y: Class codes from 0. Each class needs some weight.
        weights: Of the samples. A sample of zero weight is predicted but not learned from.
        l1_ratio: The share of the L1 penalty, above 0 and at most 1.
        penalties: Falling. Default: from the least that admits no gene to a hundredth of it.
        n_penalties: The length of that default.
        max_genes: Stop once this many have entered.
        least_fits: But not before this many penalties.
        tolerance: On the fall in the loss that a further step would bring.
    """
    fit = WarmFits(genes, y, weights[None], l1_ratio, tolerance)
    penalties = fit.penalties(n_penalties) if penalties is None else penalties
    coefs, entry = fit.state.coefs, np.zeros(len(genes.columns))
    entered, fits = np.empty(0, dtype=np.int64), []
    for penalty in penalties:
        fit.lower_to(penalty)
        fresh = np.flatnonzero((coefs != 0).any(axis=0))
        fresh = fresh[entry[fresh] == 0]
        sizes = np.abs(coefs[:, fresh]).max(axis=0)
        fresh = fresh[np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes > _LEAST_SIZE)]]
        entry[fresh], entered = penalty, np.append(entered, fresh)
        fits.append((coefs[:, entered], fit.state.intercepts.copy(), fit.state.scores.copy()))
        if max_genes is not None and len(entered) >= max_genes and len(fits) >= least_fits:
            break
    values, intercepts, all_scores = zip(*fits, strict=True)
    coefficients = np.zeros((len(fits), len(coefs), len(entered)))
    for padded, value in zip(coefficients, values, strict=True):
        padded[:, : value.shape[1]] = value
    pulls = fit.state.pulls.max(axis=0).astype(np.float64)
    entry = np.where(entry > 0, entry, np.minimum(pulls, fit.lasso) / l1_ratio)
    return LogisticPath(
        penalties[: len(fits)],
        entered,
        coefficients,
        np.array(intercepts),
        np.array(all_scores),
        entry,
    )
