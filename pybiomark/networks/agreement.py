"""Whether two cohorts agree on which genes change, and the genes on which they agree most."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import special

from pybiomark._core.arrays import Bools, Floats, Ints
from pybiomark._core.moments import ClassMoments, column_blocks, standardised
from pybiomark._core.parallel import run_jobs, spawn_seeds
from pybiomark.networks.mixture import LARGEST_Z, ConcordanceMixture, Grid

_BATCH = 50
_TABLE_CELLS = 1 << 14


def can_contrast(is_case: Bools) -> bool:
    """Whether there are samples enough for a t-test of the cases against the rest."""
    return bool(0 < is_case.sum() < len(is_case) and len(is_case) > 2)


def _z_of(t: Floats, df: int) -> Floats:
    return np.minimum(-special.ndtri(special.stdtr(df, -t)), LARGEST_Z)


def z_scores(x: Floats, is_case: Bools) -> Floats:
    """Each gene's one-sided Student's t-test as a normal quantile: positive if higher in cases."""
    moments = ClassMoments.of(x, is_case.astype(np.int64))
    size = _z_of(np.sqrt(moments.f), moments.residual_df)
    return np.sign(moments.means[1] - moments.means[0]) * size


def case_classes(y: Ints) -> range:
    """The classes to contrast with the rest. Of two, the second says all."""
    return range(int(y.max() == 1), y.max() + 1)


def combined(log_odds: Sequence[Floats]) -> tuple[Floats, Floats]:
    """Each gene's mean probability over pairs of cohorts, and mean log-odds to break its ties."""
    return special.expit(log_odds).mean(axis=0), np.mean(log_odds, axis=0)


@dataclass(frozen=True)
class Agreement:
    """The tests of the partial model against complete discordance and complete concordance."""

    model: str
    """The model that the tests leave standing."""
    mixture: ConcordanceMixture
    """Its fit; the partial model's if the cohorts are discordant."""
    z: Floats
    """Genes by the two cohorts."""
    ratio_discordant: float
    """The partial model's log-likelihood less the discordant model's."""
    p_discordant: float
    p_shuffled: float
    ratio_concordant: float
    p_concordant: float


def assess_agreement(
    cohorts: Sequence[tuple[Floats, Bools]],
    *,
    n_bootstrap: int,
    alpha: float,
    seed: int,
    n_jobs: int | None,
) -> Agreement:
    """Test two cohorts, each given as its values and which samples are cases.

    The parametric bootstrap takes genes to be independent, so co-expression alone can pass it.
    Discordance is therefore rejected only if the sum of the products of the two z-scores also
    beats that found after shuffling the labels of the cohort with the weaker changes.
    """
    z = np.column_stack([z_scores(*cohort) for cohort in cohorts])
    grid, seeds = Grid.of(z), spawn_seeds(seed, 3 * n_bootstrap).reshape(3, -1)

    def p_value(
        observed: float, simulate: Callable[..., Floats], seeds: Ints, *shared: Any
    ) -> float:
        batches = [seeds[start : start + _BATCH] for start in range(0, len(seeds), _BATCH)]
        simulated = np.concatenate(run_jobs(simulate, batches, *shared, n_jobs=n_jobs))
        return float(1 + (simulated >= observed).sum()) / (1 + n_bootstrap)

    def bootstrap(model: str, seeds: Ints) -> tuple[float, float]:
        null, observed = ConcordanceMixture.restricted(grid, model), _ratio(grid, model)
        return observed, p_value(observed, _simulated_ratios, seeds, null, model, len(z))

    ratio_discordant, p_discordant = bootstrap("discordant", seeds[0])
    ratio_concordant, p_concordant = bootstrap("concordant", seeds[1])
    weaker = int((z**2).mean(axis=0).argmin())
    kept, (x, is_case) = z[:, 1 - weaker], cohorts[weaker]
    # A shuffle that restores the labels must count as a tie, whatever the rounding.
    observed = float(z_products(is_case[None], kept, x)[0])
    p_shuffled = p_value(
        observed - 1e-9 * abs(observed), _shuffled_products, seeds[2], kept, x, is_case
    )
    if max(p_discordant, p_shuffled) > alpha:
        model = "discordant"
    else:
        model = "concordant" if p_concordant > alpha else "partial"
    mixture = ConcordanceMixture.fit(z, "concordant" if model == "concordant" else "partial")
    return Agreement(
        model,
        mixture,
        z,
        ratio_discordant,
        p_discordant,
        p_shuffled,
        ratio_concordant,
        p_concordant,
    )


def _ratio(grid: Grid, model: str) -> float:
    null = ConcordanceMixture.restricted(grid, model)
    return null.freed(grid).log_likelihood - null.log_likelihood


def _simulated_ratios(seeds: Ints, null: ConcordanceMixture, model: str, n_genes: int) -> Floats:
    return np.array([_ratio(null.simulated(n_genes, seed), model) for seed in seeds])


def _shuffled_products(seeds: Ints, kept: Floats, x: Floats, is_case: Bools) -> Floats:
    shuffles = np.array([np.random.default_rng(seed).permutation(is_case) for seed in seeds])
    return z_products(shuffles, kept, x)


def z_products(labellings: Bools, kept: Floats, x: Floats) -> Floats:
    """`kept @ z_scores(x, is_case)` for each row of `labellings`, nearly, and far sooner.

    A t statistic follows from the gene's correlation with the labels, which matrix products give
    for many at once. Its z-score is read off a fine table.
    """
    signs = standardised(labellings.T.astype(np.float64)).T / len(x)
    products = np.zeros(len(labellings))
    table = _z_by_correlation(len(x) - 2)
    for block in column_blocks(x):
        r = signs @ standardised(x[:, block])
        rest, cell = np.modf(np.minimum(abs(r), 1) * (len(table) - 2))
        below = table[cell.astype(np.intp)]
        z = below + rest * (table[cell.astype(np.intp) + 1] - below)
        products += np.copysign(z, r) @ kept[block]
    return products


@functools.cache
def _z_by_correlation(df: int) -> Floats:
    r = np.linspace(0, 1, _TABLE_CELLS, endpoint=False)
    return np.r_[_z_of(r * np.sqrt(df / (1 - r**2)), df), LARGEST_Z, LARGEST_Z]
