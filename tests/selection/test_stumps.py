import numpy as np
import pytest
from sklearn.metrics import balanced_accuracy_score
from sklearn.tree import DecisionTreeClassifier

import pybiomark as pb
from pybiomark.resampling.folds import make_folds
from tests.support import arrays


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
