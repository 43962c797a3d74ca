import numpy as np
from sklearn.feature_selection import f_classif

from pybiomark.selection import FTestSelector
from tests.support import arrays


def test_f_matches_scikit_learn_and_a_constant_gene_scores_zero():
    x, y = arrays(n_classes=3)
    expected = f_classif(x, y)[0]
    x[:, -1] = 0.1
    scores = FTestSelector().fit(x, y).scores_
    np.testing.assert_allclose(scores[:-1], expected[:-1])
    assert scores[-1] == 0
