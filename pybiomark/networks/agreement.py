"""Whether two cohorts agree on which genes change, and the genes on which they agree most."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import special

from pybiomark._core.arrays import Bools, Floats, Ints
from pybiomark._core.moments import ClassMoments
from pybiomark._core.parallel import run_jobs, spawn_seeds
from pybiomark.networks.mixture import LARGEST_Z, ConcordanceMixture, Grid


def can_contrast(is_case: Bools) -> bool:
    """Whether there are samples enough for a t-test of the cases against the rest."""
    return bool(0 < is_case.sum() < len(is_case) and len(is_case) > 2)


def z_scores(x: Floats, is_case: Bools) -> Floats:
    """Each gene's one-sided Student's t-test as a normal quantile: positive if higher in cases."""
    moments = ClassMoments.of(x, is_case.astype(np.int64))
    tail = special.stdtr(moments.residual_df, -np.sqrt(moments.f))
    size = np.minimum(-special.ndtri(tail), LARGEST_Z)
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
    seeds = spawn_seeds(seed, 3 * n_bootstrap).reshape(3, -1)

    def p_value(observed: float, simulated: list[float]) -> float:
        return (1 + sum(ratio >= observed for ratio in simulated)) / (1 + n_bootstrap)

    def bootstrap(model: str, seeds: Sequence[int]) -> tuple[float, float]:
        null, observed = ConcordanceMixture.fit(z, model), _ratio(z, model)
        ratios = run_jobs(_simulated_ratio, seeds, null, model, len(z), n_jobs=n_jobs)
        return observed, p_value(observed, ratios)

    ratio_discordant, p_discordant = bootstrap("discordant", seeds[0].tolist())
    ratio_concordant, p_concordant = bootstrap("concordant", seeds[1].tolist())
    weaker = int((z**2).mean(axis=0).argmin())
    shuffled = run_jobs(
        _shuffled_product, seeds[2].tolist(), z[:, 1 - weaker], *cohorts[weaker], n_jobs=n_jobs
    )
    # A shuffle that restores the labels must count as a tie, whatever the rounding.
    p_shuffled = p_value((1 - 1e-9) * float(z[:, 0] @ z[:, 1]), shuffled)
    if max(p_discordant, p_shuffled) > alpha:
        model = "discordant"
    else:
        model = "concordant" if p_concordant > alpha else "partial"
    mixture = ConcordanceMixture.fit(z, "concordant" if model == "concordant" else "partial")
    return Agreement(
        model, mixture, ratio_discordant, p_discordant, p_shuffled, ratio_concordant, p_concordant
    )


def _ratio(z: Floats, model: str) -> float:
    grid = Grid(z)
    null = ConcordanceMixture.restricted(grid, model)
    return null.freed(grid).log_likelihood - null.log_likelihood


def _simulated_ratio(seed: int, null: ConcordanceMixture, model: str, n_genes: int) -> float:
    return _ratio(null.sample(n_genes, seed), model)


def _shuffled_product(seed: int, kept: Floats, x: Floats, is_case: Bools) -> float:
    return float(kept @ z_scores(x, np.random.default_rng(seed).permutation(is_case)))
