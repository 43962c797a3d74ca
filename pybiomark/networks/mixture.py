"""Lai, Eckenrode and She's mixture of the z-scores of the same genes in two data sets."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import special

from pybiomark._core.arrays import Floats, Ints
from pybiomark._core.errors import InputError
from pybiomark._core.options import one_of

STATES = ("null", "down", "up")
MODELS = ("partial", "concordant", "discordant")
# Genes are counted on a grid, so that an iteration's cost hardly grows with their number. Rounding
# adds 0.0008 to variances that are at least 1.
_STEP = 0.1
LARGEST_Z = 30.0
_TAIL = 6.0
"""Draws beyond this many standard deviations are counted at it."""


@dataclass(frozen=True)
class ConcordanceMixture:
    """In each of two data sets, a gene is null, down or up, and its z-score is then normal.

    Null is N(0, 1). Down means are at most 0, up means at least 0, and no variance is under 1.

    Attributes:
        weights: The share of genes in each pair of states, the first data set's in rows.
        means: Data sets by states.
        variances: Data sets by states.
        log_likelihood: Of the z-scores that it was fitted to.
    """

    weights: Floats
    means: Floats
    variances: Floats
    log_likelihood: float = np.nan

    @classmethod
    def fit(cls, z: Floats, model: str = "partial") -> Self:
        """Fit by EM to `z`, genes by the two data sets.

        Args:
            z: Scores that are standard normal for unchanged genes, and keep the direction.
            model: "partial" allows every pair of states, "concordant" only equal states, and
                "discordant" makes the two states independent.
        """
        model, z = one_of(model, MODELS, "model"), np.asarray(z, dtype=np.float64)
        if z.ndim != 2 or z.shape[1] != 2 or not len(z) or np.isnan(z).any():
            raise InputError("z must have a row for each gene, two columns and no missing values.")
        grid = Grid.of(z)
        if model != "partial":
            return cls.restricted(grid, model)
        return max(
            (cls.restricted(grid, simpler).freed(grid) for simpler in MODELS[1:]),
            key=lambda mixture: mixture.log_likelihood,
        )

    @classmethod
    def restricted(cls, grid: "Grid", model: str) -> Self:
        """The fit of the concordant or the discordant model."""
        shares = np.array([0.6, 0.2, 0.2])
        is_independent = model == "discordant"
        start = cls(
            np.outer(shares, shares) if is_independent else np.diag(shares),
            np.outer(1.5 * np.maximum(grid.spread, 1), [0, -1, 1]),
            np.ones((2, 3)),
        )
        return start._maximised(grid, is_independent)

    def freed(self, grid: "Grid") -> Self:
        """The partial model's fit, started from this one and so never worse."""
        start = replace(self, weights=0.97 * self.weights + 0.03 / 9)
        return max(start._maximised(grid, False), self, key=lambda fit: fit.log_likelihood)

    def _maximised(self, grid: "Grid", is_independent: bool) -> Self:
        from pybiomark._kernels.concordance_em import maximise

        fitted = [values.copy() for values in (self.weights, self.means, self.variances)]
        likelihood = maximise(*grid.arrays, *fitted, is_independent)
        return type(self)(fitted[0], fitted[1], fitted[2], likelihood)

    def log_odds(self, z: Floats) -> Floats:
        """The posterior log-odds that each gene changes in the same direction in both."""
        each = -0.5 * ((z[:, :, None] - self.means) ** 2 / self.variances + np.log(self.variances))
        with np.errstate(divide="ignore"):
            joint = np.log(self.weights) + each[:, 0, :, None] + each[:, 1, None, :]
        agrees = np.diag([False, True, True])
        same, other = (special.logsumexp(joint[:, cells], axis=1) for cells in (agrees, ~agrees))
        return same - other

    def simulated(self, n_genes: int, seed: int) -> "Grid":
        """The counts of `n_genes` genes drawn from the mixture, at a cost that is not a gene's."""
        rng, deviations = np.random.default_rng(seed), np.sqrt(self.variances)
        reach = (self.means - _TAIL * deviations).min(), (self.means + _TAIL * deviations).max()
        first, last = _steps(np.array(reach))
        edges = _STEP * np.r_[-np.inf, np.arange(first, last) + 0.5, np.inf]
        along, across = np.diff(
            special.ndtr((edges - self.means[..., None]) / deviations[..., None])
        )
        chances = along.T @ self.weights @ across
        totals = chances.sum(axis=1)
        in_rows = rng.multinomial(n_genes, totals / totals.sum())
        used, counts = in_rows > 0, np.zeros(chances.shape, dtype=np.int64)
        counts[used] = rng.multinomial(in_rows[used], chances[used] / totals[used, None])
        return Grid(counts, (first, first))


def _steps(z: Floats) -> Ints:
    return np.rint(np.clip(z, -LARGEST_Z, LARGEST_Z) / _STEP).astype(np.int64)


class Grid:
    """Pairs of z-scores, rounded and counted. `corner` is the first cell's place, in steps."""

    def __init__(self, counts: Ints, corner: tuple[int, int]) -> None:
        rows, columns = counts.nonzero()
        cells, levels, spreads = counts[rows, columns].astype(np.float64), [], []
        for places, first in zip((rows, columns), corner, strict=True):
            levels.append(_STEP * (first + np.arange(places.min(), places.max() + 1)))
            offsets = places - cells @ places / cells.sum()
            spreads.append(_STEP * np.sqrt(cells @ offsets**2 / cells.sum()))
        starts = np.searchsorted(rows, np.arange(rows[0], rows[-1] + 2))
        self.arrays = (*levels, starts, columns - columns.min(), cells)
        self.spread = np.array(spreads)

    @classmethod
    def of(cls, z: Floats) -> Self:
        first, second = _steps(z.T)
        corner, width = (first.min(), second.min()), np.ptp(second) + 1
        cells = (first - corner[0]) * width + second - corner[1]
        counts = np.bincount(cells, minlength=(np.ptp(first) + 1) * width)
        return cls(counts.reshape(-1, width), corner)
