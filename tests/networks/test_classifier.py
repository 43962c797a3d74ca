import itertools

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import multivariate_normal

from benchmarks.data import standardised
from benchmarks.networks import hill_climb, skeleton_f1, syntren
from benchmarks.peers import PEER_RSCRIPT, rscript
from pybiomark._core.errors import InputError
from pybiomark._kernels import network_scores, network_search
from pybiomark.networks.classifier import BayesianNetwork
from pybiomark.networks.locked import LockedNetwork
from pybiomark.networks.regressions import Regressions
from pybiomark.networks.structure import Strata, Structure
from tests.support import needs, shared, simulate


def linked(n=200, seed=0):
    """class -> 0 -> 2 <- 1, 2 -> 3 <- class, and 4 alone."""
    rng = np.random.default_rng(seed)
    y, x = np.arange(n) % 2, rng.normal(size=(n, 5))
    x[:, 0] += 2 * y
    x[:, 2] += x[:, 0] - x[:, 1]
    x[:, 3] += x[:, 2] * (0.5 + y)
    return x, y


def test_a_known_network_is_recovered_with_its_directions():
    network = BayesianNetwork(max_parents=None).fit(*linked(2000))
    assert network.edges_.tolist() == [[0, 2], [1, 2], [2, 3]]
    assert network.class_children_.tolist() == [0, 3]


def test_the_simpler_forms_keep_their_limits():
    x, y = linked()
    naive = BayesianNetwork(max_parents=0).fit(x, y)
    assert naive.edges_.shape == (0, 2)
    assert naive.class_children_.tolist() == [0, 2, 3]
    assert np.bincount(BayesianNetwork().fit(x, y).edges_[:, 1]).max() == 1


@pytest.mark.parametrize("seed", range(4))
def test_the_search_finds_the_best_of_all_networks(seed):
    rng = np.random.default_rng(seed)
    y = np.arange(60) % 2
    z = standardised(np.c_[rng.normal(size=(60, 4)), y] @ rng.normal(size=(5, 4)))

    def local(child, parents):
        edges = np.array([(parent, child) for parent in parents], dtype=int).reshape(-1, 2)
        return max(
            Regressions(Strata.of(z, y), Structure(edges, np.full(4, flag)), 0.01).scores[child]
            for flag in (False, True)
        )

    subsets = [s for size in range(3) for s in itertools.combinations(range(4), size)]
    scores = {(c, s): local(c, s) for c in range(4) for s in subsets if c not in s}
    optimum = max(
        sum(
            max(scores[child, s] for s in subsets if set(s) <= set(order[:place]))
            for place, child in enumerate(order)
        )
        for order in itertools.permutations(range(4))
    )
    assert BayesianNetwork(max_parents=2).fit(z, y).bic_ == pytest.approx(optimum)


def test_every_cached_gain_is_the_change_in_a_plain_refit():
    x, y = linked(80)
    z, rng = standardised(x), np.random.default_rng(0)
    strata = Strata.of(z, y)
    net = network_scores.empty_network(strata.covariances, strata.sizes, (2, 2), 0.01)
    network_search.start(net)
    for parent, child in rng.integers(5, size=(150, 2)):
        before = net.scores[child]
        gain = network_scores.compute_gain(net, parent, child)
        network_scores.toggle(net, parent, child)
        structure = Structure(np.argwhere(net.slots.T >= 0), net.parents[:, 1] == 1)
        assert before + gain == pytest.approx(
            Regressions(Strata.of(z, y), structure, 0.01).scores[child]
        )


def test_the_papers_steps_improve_on_the_start_and_the_default_on_them():
    x, y = linked()
    x = np.hstack([x, *(linked(seed=seed)[0] for seed in range(1, 12))])
    start, paper, default = (
        BayesianNetwork(**options).fit(x, y).bic_
        for options in ({"max_parents": 0}, {"n_steps": 1500}, {})
    )
    assert start < paper < default


def test_a_worse_move_is_taken_when_hot_and_refused_when_cold():
    z = standardised(np.linalg.qr(np.random.default_rng(0).normal(size=(200, 10)))[0])
    strata, links = Strata.of(z, np.zeros(200, int)), []
    for temperature in (100.0, 1e-3):
        net = network_scores.empty_network(strata.covariances, strata.sizes, (3, 3), 0.01)
        network_search.start(net)
        best, empty, state = net.parents.copy(), net.scores.sum(), np.ones(1, np.uint64)
        order = network_search.any_order(10)
        kept = network_search.anneal(net, order, 600, temperature, temperature, state, best, empty)
        assert kept == empty
        assert not best.any()
        links.append(net.parents[:, 0].sum())
    assert links[0] > links[1] == 0


def test_local_scores_are_bnlearns(tmp_path):
    needs(PEER_RSCRIPT.exists(), "bnlearn")
    x, y = linked()
    z = standardised(x)
    pd.DataFrame(z, columns=list("abcde")).assign(y=y).to_csv(tmp_path / "x.csv", index=False)
    code = """
        d <- read.csv(commandArgs(TRUE)); d$y <- factor(d$y)
        net <- bnlearn::model2network("[y][a|y][b][c|a:b][d|c:y][e]")
        scores <- bnlearn::score(net, d, type = "bic-cg", by.node = TRUE)
        cat(format(scores[letters[1:5]], digits = 15))
    """
    theirs = np.array(rscript(code, tmp_path / "x.csv", program=PEER_RSCRIPT).split(), float)
    structure = Structure(np.array([[0, 2], [1, 2], [2, 3]]), np.array([1, 0, 0, 1, 0], bool))
    # bnlearn divides the residual squares by n - q - 1, where maximum likelihood divides by n.
    strata, q = 1 + structure.class_children, np.array([0, 0, 2, 1, 0])
    n = 200 / strata
    convention = strata * (n * np.log((n - q - 1) / n) + q + 1) / 2
    assert Regressions(Strata.of(z, y), structure, 0).scores + convention == pytest.approx(
        theirs, abs=1e-8
    )


@pytest.mark.parametrize(("name", "limit"), [("yeast50", 3), ("yeast50", 10), ("ecoli300", 1)])
def test_edges_are_recovered_about_as_well_as_by_hill_climbing(name, limit):
    needs(PEER_RSCRIPT.exists(), "bnlearn")
    shared()
    x, truth = syntren(name)
    ours = BayesianNetwork(max_parents=limit).fit(x).edges_
    assert skeleton_f1(ours, truth) > 0.85 * skeleton_f1(hill_climb(x, limit, ours).edges, truth)


def test_predictions_are_those_of_the_joint_normal_mixture():
    x, y = linked()
    network = BayesianNetwork(max_parents=2).fit(x, y)
    model, new = network.model_, linked(6, seed=1)[0]
    z, joints = (new - model.centre) / model.spread, []
    for code in range(2):
        weights = np.zeros((5, 5))
        weights[model.children, model.parents] = model.slopes[code]
        mixing = np.linalg.inv(np.eye(5) - weights)
        joints.append((mixing @ model.intercepts[code], mixing * model.variances[code] @ mixing.T))
    density = np.array([multivariate_normal(*joint).pdf(z) for joint in joints])
    assert network.predict_proba(new) == pytest.approx((density / density.sum(axis=0)).T)
    for gene in range(5):
        rest, votes, means = np.arange(5) != gene, [], []
        for mean, cov in joints:
            known = cov[rest][:, rest]
            votes.append(multivariate_normal(mean[rest], known).pdf(z[:, rest]))
            means.append(mean[gene] + (z - mean)[:, rest] @ np.linalg.solve(known, cov[rest, gene]))
        expected = model.centre[gene] + model.spread[gene] * np.average(means, 0, votes)
        assert network.predict_genes(new)[:, gene] == pytest.approx(expected)


def test_a_class_of_three_samples_is_still_called():
    adata = simulate(n_samples=90, n_genes=9, n_classes=3, n_informative=9)
    rows = np.flatnonzero((adata.obs["class"] != "C") | (np.arange(90) < 9))
    network = BayesianNetwork().fit(adata.X[rows], adata.obs["class"].iloc[rows])
    assert (network.predict(np.delete(adata.X, rows, axis=0)) == "C").mean() > 0.7


def test_the_stored_model_gives_one_sample_what_it_gives_the_batch():
    adata = simulate(n_genes=30)
    model = BayesianNetwork(max_parents=3).fit(adata.X, adata.obs["class"]).model_
    stored = LockedNetwork.model_validate_json(model.model_dump_json())
    alone = np.vstack([stored.probabilities(row[None]) for row in adata.X])
    assert np.array_equal(alone, model.probabilities(np.asfortranarray(adata.X)))
    assert np.isfinite(stored.probabilities(np.full((1, 30), 1e300))).all()


@pytest.mark.parametrize(
    ("damage", "complaint"),
    [
        ({"parents": [0, 1, 5]}, "between the network's genes"),
        ({"parents": [3, 1, 2]}, "no cycle"),
        ({"parents": [0, 0, 2]}, "no link twice"),
        ({"children": [2, 2]}, "a child for each"),
        ({"variances": np.zeros((2, 5))}, "positive variances"),
        ({"slopes": np.full((2, 3), 1e300)}, "on the scale"),
        ({"spread": np.zeros(5)}, "positive spreads"),
    ],
)
def test_a_damaged_model_is_refused(damage, complaint):
    model = BayesianNetwork(max_parents=2).fit(*linked(2000)).model_
    with pytest.raises(ValueError, match=complaint):
        LockedNetwork(**(dict(model) | damage))


def test_without_labels_it_learns_a_structure_but_does_not_classify():
    x, y = linked(2000)
    network = BayesianNetwork(max_parents=2).fit(x, y).fit(x[:, :3])
    assert network.edges_.tolist() == [[0, 2], [1, 2]]
    with pytest.raises(InputError, match="without labels"):
        network.predict(x[:, :3])


@pytest.mark.parametrize("option", [{"max_parents": -1}, {"n_steps": 0.5}, {"added_variance": -1}])
def test_bad_options_are_named(option):
    with pytest.raises(InputError, match=next(iter(option))):
        BayesianNetwork(**option).fit(*linked())


@given(st.integers(2, 40), st.integers(1, 9), st.sampled_from([0, 1, 3, 50, None]), st.booleans())
def test_ties_copies_and_constant_genes_leave_it_finite(n, n_genes, limit, is_exact):
    rng = np.random.default_rng(n * n_genes)
    x = rng.integers(3, size=(n, n_genes)) * 1e100
    x = np.c_[x, x[:, :2], x.sum(axis=1), np.ones(n)]
    network = BayesianNetwork(max_parents=limit, added_variance=0 if is_exact else 0.01)
    network.fit(x, np.arange(n) % 3)
    assert np.isfinite(network.bic_)
    assert network.predict_proba(x).sum(axis=1) == pytest.approx(1)
    assert x.shape[1] - 1 not in network.edges_
