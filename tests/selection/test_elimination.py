import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import balanced_accuracy_score
from sklearn.tree import DecisionTreeClassifier

import pybiomark as pb
from pybiomark._core.errors import InputError
from pybiomark.evaluation.error_rates import error_rates
from pybiomark.resampling.folds import Fold, make_folds
from pybiomark.selection.elimination import MODELS, passing_steps
from tests.support import simulate

QUICK = {"n_estimators": 100, "n_jobs": 1}


def arrays(**options):
    adata = simulate(**options)
    return adata.X, np.unique(adata.obs["class"], return_inverse=True)[1]


@pytest.mark.parametrize("model", MODELS)
def test_the_cut_off_falls_where_the_planted_genes_run_out(model):
    adata = simulate(n_genes=95, n_informative=30, effect=2.5)
    found = pb.tl.eliminate(adata, "class", model=model, step=10, **QUICK)
    chosen = found.features.index[found.features["selected"]]
    assert set(adata.var_names[:30]) <= set(chosen) and len(chosen) <= 40
    errors = found.curves.pivot(index="step", columns="curve", values="error")
    assert errors["selected"].max() < 0.05
    assert errors["remaining"][:2].max() < 0.05 and errors["remaining"][5:].mean() > 0.35
    last = found.curves[found.curves["step"] == 10].set_index("curve")["n_features"]
    assert last.to_dict() == {"selected": 95, "current": 5}
    selector = pb.selection.BestFeatureEliminationSelector(
        n_genes=None, model=model, step=10, **QUICK
    ).fit(adata.X, adata.obs["class"])
    assert list(adata.var_names[selector.order_]) == list(chosen)
    pd.testing.assert_frame_equal(selector.curves_, found.curves)


@pytest.mark.parametrize("model", MODELS)
def test_noise_errs_at_chance_for_any_number_of_workers(model):
    adata = simulate(n_samples=80, n_genes=400, n_informative=0)
    one, two = (
        pb.tl.eliminate(adata, "class", model=model, step=100, n_estimators=100, n_jobs=n_jobs)
        for n_jobs in (1, 2)
    )
    assert one.curves["error"].min() > 0.3 and "none is selected" in one.summary()
    pd.testing.assert_frame_equal(one.curves, two.curves)


def test_samples_of_one_patient_stay_together():
    adata = simulate(n_samples=30, n_genes=200, n_informative=0)[np.arange(30).repeat(2)].to_df()
    patients = adata.index.to_numpy()
    x, y = adata.to_numpy(), np.arange(30).repeat(2) % 2
    selector = pb.selection.BestFeatureEliminationSelector(
        n_genes=None, model="shallow_forest", step=100, **QUICK
    )
    assert selector.fit(x, y).curves_["error"][0] < 0.25
    assert selector.fit(x, y, groups=patients).curves_["error"][0] > 0.3


def test_selection_stops_at_the_first_failure():
    curves = pd.DataFrame({"curve": "current", "error": [0.0, 0.1, 0.2, 0.0]})
    assert passing_steps(curves, 0.1) == 2
    with pytest.raises(InputError, match="max_error must be a number from 0 to 1"):
        pb.tl.eliminate(simulate(), "class", max_error=10)


def test_the_shallow_forest_has_at_most_seven_splits_a_tree():
    x, y = arrays(n_samples=200, n_genes=20, n_informative=0)
    trees = pb.classification.ShallowForest().fit(x, y).model_
    assert len(trees.roots) == 1000 and 4000 < len(trees.genes) <= 7000


@pytest.mark.parametrize("n_classes", [2, 3])
def test_stump_errors_match_scikit_learns_trees(n_classes):
    x, y = arrays(n_samples=131, n_genes=10, n_classes=n_classes)
    x = np.c_[x, x[:, :3].round()].astype(np.float32)
    expected = []
    for gene in x.T[:, :, None]:
        calls = np.empty_like(y)
        for fold in make_folds(y):
            tree = DecisionTreeClassifier(max_depth=1, class_weight="balanced", random_state=0)
            calls[fold.test] = tree.fit(gene[fold.train], y[fold.train]).predict(gene[fold.test])
        expected.append(1 - balanced_accuracy_score(y, calls))
    selector = pb.selection.StumpSelector(n_genes=None, max_error=0.45).fit(x, y)
    # Equally good splits, and equally likely classes, are told apart by rounding in the peer.
    assert np.isclose(selector.errors_, expected).mean() > 0.75
    np.testing.assert_allclose(selector.errors_, expected, atol=0.05)
    np.testing.assert_array_equal(selector.get_support(), selector.errors_ < 0.45)


def test_error_rates_by_hand():
    y = np.array([0, 0, 1, 1, 0, 0, 1, 1])
    halves = np.arange(8).reshape(2, 4)
    folds = [Fold(halves[1], halves[0]), Fold(halves[0], halves[1])]
    rates = error_rates(y, folds, [np.array([0, 1, 0, 0]), np.array([0, 0, 1, 0])], 0, 8)
    assert (rates["type_1"], rates["type_2"], rates["total"]) == (0.75, 0.25, 0.5)
    assert rates["total_se"] == pytest.approx(stats.sem([0.75, 0.25]))
    assert rates["total_high"] == pytest.approx(
        stats.binomtest(4, 8).proportion_ci(method="wilson").high, abs=1e-4
    )
