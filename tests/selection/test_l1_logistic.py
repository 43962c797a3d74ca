import numpy as np

from pybiomark.classification.l1_logistic import L1Logistic
from pybiomark.selection.l1_logistic import L1LogisticSelector
from tests.support import arrays


def test_selector_finds_the_planted_genes_and_is_nested():
    x, y = arrays(n_samples=120)
    wide = L1LogisticSelector(n_genes=150).fit(x, y)
    assert set(wide.subset(6)) == set(range(6)) and wide.get_support().sum() == 150
    assert list(L1LogisticSelector(n_genes=4).fit(x, y).subset(4)) == list(wide.subset(4))
    assert (np.diff(wide.scores_[wide.order_]) <= 0).all()
    tuned = L1LogisticSelector(n_genes=None).fit(x, y).get_support()
    np.testing.assert_array_equal(tuned, L1Logistic().fit(x, y).coef_[0] != 0)
