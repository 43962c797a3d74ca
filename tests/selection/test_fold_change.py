import numpy as np
import pytest
from scipy import stats

from pybiomark._core.errors import InputError
from pybiomark.selection.fold_change import FoldChangeSelector, prefiltered
from tests.support import arrays


def test_two_classes_get_welchs_test():
    x, y = arrays(n_samples=31, named=True)
    x[y == "A"] *= 3
    expected = stats.ttest_ind(x[y == "A"], x[y == "B"], equal_var=False).pvalue
    np.testing.assert_allclose(FoldChangeSelector().fit(x, y).p_values_, expected)


def test_more_classes_get_anova():
    x, y = arrays(n_classes=3, named=True)
    expected = stats.f_oneway(*(x[y == label] for label in "ABC")).pvalue
    np.testing.assert_allclose(FoldChangeSelector().fit(x, y).p_values_, expected)


def test_significant_genes_lead_by_fold_change_and_the_rest_follow_by_p_value():
    x, y = arrays()
    x[0, 50] += 1000
    fitted = FoldChangeSelector(n_genes=None).fit(x, y)
    passed, rest = np.split(fitted.order_, [fitted.n_passed_])
    assert fitted.fold_changes_.argmax() == 50
    assert 50 in rest
    assert set(range(6)) <= set(passed) == set(fitted.get_support(indices=True))
    assert (np.diff(fitted.fold_changes_[passed]) <= 0).all()
    assert (np.diff(fitted.p_values_[rest]) >= 0).all()


@pytest.mark.parametrize("y", [[0, 0, 0, 1, 1, 1], [0, 1, 1, 1, 1, 1], [0, 0, 1, 1, 2, 2]])
def test_a_perfect_gene_is_first_and_a_constant_one_last(y):
    x = np.c_[np.full(6, 0.1), [3, 1, 2, 2, 1, 3], y]
    fitted = FoldChangeSelector().fit(x, y)
    assert list(fitted.order_) == [2, 1, 0]
    assert np.isnan(fitted.q_values_[0])


def test_the_prefilter_fills_up_even_on_noise():
    x, y = arrays(n_informative=0, named=True)
    assert len(prefiltered(x, y, 30)) == 30
    assert list(prefiltered(x, y, None)) == list(prefiltered(x, y, 500)) == list(range(200))


def test_an_impossible_threshold_is_refused():
    with pytest.raises(InputError, match="max_q"):
        FoldChangeSelector(max_q=10).fit(*arrays())
