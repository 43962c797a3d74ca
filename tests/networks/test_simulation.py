import numpy as np
import pandas as pd
import pytest

from pybiomark._core.errors import InputError
from pybiomark.networks.simulation import _Kinetics, simulate_cohorts


def test_rates_follow_the_hill_equation():
    kinetics = _Kinetics(np.array([[0, 3], [1, 3], [2, 3], [2, 4]]), 5, np.random.default_rng(0))
    kinetics.activates, kinetics.n_activators = np.arange(4) < 2, np.array([0, 0, 0, 2, 0])
    free = np.array([[0.3, 0.6, 0.4, 0.5, 0.5]])
    a1, a2, b, lone = (free[0, [0, 1, 2, 2]] / kinetics.thresholds) ** kinetics.powers
    mixed = (0.05 + a1 * (1 + a2) / 2 + a2 * (1 + a1) / 2) / ((1 + a1) * (1 + a2) * (1 + b))
    expected = [0.3, 0.6, 0.4, mixed, 1 / (1 + lone)]
    assert kinetics.settle(free, np.ones((1, 5)))[0] == pytest.approx(expected)


def test_only_biological_noise_reaches_the_targets():
    adata = simulate_cohorts(
        n_samples=600, n_genes=2, biological_noise=[0, 0.2, 0], experimental_noise=[0, 0, 0.2]
    )
    assert adata.var["planted"].sum() == 2
    assert adata.uns["edges"].iloc[0, :2].tolist() == ["gene0001", "gene0002"]
    clean = adata.X[:600, :2]
    assert abs(pd.DataFrame(clean).corr("spearman").iloc[0, 1]) == pytest.approx(1)
    order = np.argsort(clean[:, 0])
    biological, experimental = (
        np.std(x[:, 1] - np.interp(x[:, 0], *clean[order].T))
        for x in (adata.X[600:1200], adata.X[1200:])
    )
    # A noisy measurement of the regulator misleads about its target; its noisy level does not.
    assert 0.1 < biological < experimental


def test_a_given_network_with_cycles_is_sampled_by_neighbours():
    ring = pd.DataFrame({"from": [*"abcdefgi", "a"], "to": [*"bcdefgaa", "a"]})
    part = simulate_cohorts(network=ring, n_genes=4, n_background=0)
    assert (part.n_vars, len(part.uns["edges"])) == (4, 3)
    whole = simulate_cohorts(network=ring, n_background=2)
    assert len(whole.uns["edges"]) == 8
    assert whole.var["planted"].tolist() == [True] * 8 + [False] * 2
    assert np.isfinite(whole.X).all()


def test_the_noise_leaves_the_network_as_it_is():
    one, other = simulate_cohorts(), simulate_cohorts(biological_noise=0.5)
    assert one.uns["edges"].equals(other.uns["edges"])
    assert other.obs["cohort"].nunique() == 1


@pytest.mark.parametrize("noise", [[0.1, 0.2], -1, "much", []])
def test_bad_noise_is_refused(noise):
    with pytest.raises(InputError, match="noise"):
        simulate_cohorts(experimental_noise=noise)
