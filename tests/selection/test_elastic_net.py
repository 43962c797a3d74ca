import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.data import standardised
from pybiomark.classification.logistic import penalty_setting
from pybiomark.selection.elastic_net import ElasticNetSelector
from tests.real import real_arrays


def test_the_first_genes_are_those_of_scikit_learns_model_at_their_penalty():
    x, y = real_arrays("bench-alon-colon", slice(300))
    x = standardised(np.log2(x))
    selector = ElasticNetSelector(n_genes=20).fit(x, y)
    penalty = selector.scores_[selector.order_[7]]
    model = LogisticRegression(
        **penalty_setting(1 / (penalty * len(y))),
        l1_ratio=0.5,
        class_weight="balanced",
        solver="saga",
        tol=1e-6,
        max_iter=5000,
        random_state=0,
    ).fit(x, y)
    count = np.count_nonzero(selector.scores_ >= penalty)
    assert sorted(selector.subset(count)) == np.flatnonzero(model.coef_).tolist()
