import numpy as np
import pytest
from scipy.stats import rankdata
from sklearn.feature_selection import SelectKBest, f_classif

from pybiomark._core.errors import InputError
from pybiomark.selection.consensus import ConsensusSelector
from pybiomark.selection.f_test import FTestSelector
from pybiomark.selection.info_gain import InfoGainSelector
from pybiomark.selection.mrmr import MRMRSelector
from tests.support import simulate


def test_scores_are_mean_ranks_with_ties_shared():
    data = simulate(n_genes=40, effect=1)
    x, y = data.X, data.obs["class"]
    members = [InfoGainSelector(), MRMRSelector(n_genes=2), SelectKBest()]
    scores = [
        InfoGainSelector().fit(x, y).scores_,
        MRMRSelector(n_genes=5).fit(x, y).scores_,
        f_classif(x, y)[0],
    ]
    selector = ConsensusSelector(members, n_genes=5).fit(x, y)
    expected = rankdata(-np.array(scores), axis=1).mean(axis=0)
    np.testing.assert_allclose(-selector.scores_, expected)
    assert (np.diff(expected[selector.order_]) >= 0).all()
    assert members[1].n_genes == 2


def test_the_papers_three_find_the_planted_genes_among_the_candidates():
    data = simulate(n_samples=30, n_informative=3, effect=2.5)
    selector = ConsensusSelector(n_genes=3, n_candidates=30, n_jobs=1)
    selector.fit(data.X[:, ::-1], data.obs["class"])
    assert selector.get_support(indices=True).tolist() == [197, 198, 199]
    assert selector.ranks_.shape == (3, 30)


class SeesGroups(FTestSelector):
    def fit(self, X, y, groups=None):
        self.groups_ = groups
        return super().fit(X, y)


def test_groups_reach_the_selectors_that_take_them():
    data, groups = simulate(), np.arange(60) // 2
    selector = ConsensusSelector([FTestSelector(), SeesGroups()])
    selector.fit(data.X, data.obs["class"], cohort=groups % 2, groups=groups)
    np.testing.assert_array_equal(selector.selectors_[1].groups_, groups)


@pytest.mark.parametrize("selectors", [[], ["f_test"], FTestSelector()])
def test_anything_but_a_list_of_selectors_is_refused(selectors):
    with pytest.raises(InputError, match="list of selectors"):
        ConsensusSelector(selectors).fit(np.eye(4), [0, 0, 1, 1])
