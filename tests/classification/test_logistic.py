import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from pybiomark.classification.logistic import Logistic, penalty_setting
from tests.support import simulate


@pytest.mark.parametrize("n_classes", [2, 5])
@pytest.mark.parametrize("n_genes", [8, 400])
def test_matches_a_scikit_learn_pipeline_on_unbalanced_classes(n_classes, n_genes):
    data = simulate(n_samples=100, n_genes=n_genes, n_classes=n_classes)
    x, y = np.c_[data.X * 1e4, np.ones(100)], data.obs["class"].to_numpy()
    train = (y != "A") | (np.arange(100) < 20)
    solver = LogisticRegression(
        **penalty_setting(0.5), class_weight="balanced", tol=1e-10, max_iter=2000
    )
    theirs = make_pipeline(StandardScaler(), solver).fit(x[train], y[train]).predict_proba(x)
    ours = Logistic(C=0.5).fit(x[train], y[train]).predict_proba(x)
    np.testing.assert_allclose(ours, theirs, atol=1e-4)


@pytest.mark.parametrize("n_genes", [1, 20])
def test_without_information_rare_and_common_classes_are_equally_likely(n_genes):
    x, y = np.ones((10, n_genes)), [0] * 8 + [1] * 2
    np.testing.assert_allclose(Logistic().fit(x, y).predict_proba(x), 0.5)
    found = Logistic(balanced=False).fit(x, y).predict_proba(x[:1])
    np.testing.assert_allclose(found, [[0.8, 0.2]], atol=1e-6)
