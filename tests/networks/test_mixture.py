import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import special, stats

from pybiomark._core.errors import InputError
from pybiomark.networks.agreement import z_products, z_scores
from pybiomark.networks.mixture import ConcordanceMixture, Grid

MEANS = np.array([[0, -3.0, 3.5], [0, -4.0, 3.0]])
VARIANCES = np.array([[1, 1.3, 1.8], [1, 1.5, 1.2]])
WEIGHTS = {
    "partial": np.array([[0.5, 0.04, 0.06], [0.05, 0.12, 0.02], [0.03, 0.03, 0.15]]),
    "concordant": np.diag([0.7, 0.1, 0.2]),
    "discordant": np.outer([0.6, 0.25, 0.15], [0.7, 0.1, 0.2]),
}


def drawn(model, n_genes):
    rng = np.random.default_rng(0)
    cells = rng.choice(9, size=n_genes, p=WEIGHTS[model].ravel())
    states = [0, 1], np.column_stack(np.divmod(cells, 3))
    return rng.normal(MEANS[states], np.sqrt(VARIANCES[states]))


def joint_densities(mixture, z):
    each = stats.norm.pdf(z[:, :, None], mixture.means, np.sqrt(mixture.variances))
    return mixture.weights * each[:, 0, :, None] * each[:, 1, None, :]


@pytest.mark.parametrize("model", WEIGHTS)
def test_each_model_recovers_its_own_parameters(model):
    z = drawn(model, 50_000)
    fitted = ConcordanceMixture.fit(z, model)
    assert fitted.weights == pytest.approx(WEIGHTS[model], abs=0.01)
    assert fitted.means == pytest.approx(MEANS, abs=0.1)
    assert fitted.variances == pytest.approx(VARIANCES, abs=0.15)
    assert (fitted.weights == 0).sum() == (WEIGHTS[model] == 0).sum()
    assert np.linalg.matrix_rank(fitted.weights, 1e-9) == np.linalg.matrix_rank(WEIGHTS[model])


def test_the_fit_is_a_fixed_point_of_plain_em():
    z = drawn("partial", 3000).round(1)
    fitted = ConcordanceMixture.fit(z)
    joint = joint_densities(fitted, z)
    posterior = joint / joint.sum(axis=(1, 2), keepdims=True)
    assert fitted.log_likelihood == pytest.approx(np.log(joint.sum(axis=(1, 2))).sum())
    assert fitted.weights == pytest.approx(posterior.mean(axis=0), abs=1e-4)
    up = np.average(z[:, 1], weights=posterior[:, :, 2].sum(axis=1))
    assert fitted.means[1, 2] == pytest.approx(up, abs=1e-3)
    same = posterior[:, 1, 1] + posterior[:, 2, 2]
    assert special.expit(fitted.log_odds(z)) == pytest.approx(same)


def test_z_scores_are_one_sided_t_tests():
    x, is_case = np.random.default_rng(0).normal(size=(15, 40)), np.arange(15) < 6
    p = stats.ttest_ind(x[is_case], x[~is_case], alternative="greater").pvalue
    assert z_scores(x, is_case) == pytest.approx(stats.norm.isf(p))
    extremes = z_scores(np.c_[np.ones(15), is_case], is_case)
    assert extremes[0] == 0
    assert 8 < extremes[1] < np.inf


@given(st.lists(st.tuples(*[st.floats(-50, 50)] * 2), min_size=1, max_size=12))
def test_the_partial_model_is_never_worse_than_a_simpler_one(pairs):
    z = np.array(pairs)
    partial, *simpler = (ConcordanceMixture.fit(z, model) for model in WEIGHTS)
    assert partial.log_likelihood >= max(mixture.log_likelihood for mixture in simpler)
    assert partial.weights.sum() == pytest.approx(1)
    assert np.isfinite(partial.log_odds(z)).all()


def test_missing_scores_are_refused():
    with pytest.raises(InputError, match="no missing values"):
        ConcordanceMixture.fit([[1.0, np.nan]])


def test_simulated_counts_are_like_those_of_genes_drawn_one_by_one():
    counted = ConcordanceMixture(WEIGHTS["partial"], MEANS, VARIANCES).simulated(10**6, 0)
    assert counted.arrays[-1].sum() == 10**6
    ours, theirs = (
        ConcordanceMixture.restricted(grid, "concordant").freed(grid)
        for grid in (counted, Grid.of(drawn("partial", 10**6)))
    )
    assert ours.weights == pytest.approx(theirs.weights, abs=0.003)
    assert ours.means == pytest.approx(theirs.means, abs=0.02)
    assert ours.variances == pytest.approx(theirs.variances, abs=0.04)


@pytest.mark.parametrize("n_samples", [5, 40, 2000])
def test_shuffled_products_are_those_of_the_t_tests(n_samples):
    rng, is_case = np.random.default_rng(0), np.arange(n_samples) % 3 == 0
    x, kept = rng.normal(7, 2, (n_samples, 300)) + is_case[:, None], rng.normal(size=300)
    x[:, 0] = 1
    labellings = np.array([is_case, rng.permutation(is_case)])
    expected = [kept @ z_scores(x, row) for row in labellings]
    assert z_products(labellings, kept, x) == pytest.approx(expected, abs=0.01)
