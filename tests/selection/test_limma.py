import numpy as np
import pytest

from pybiomark._core.errors import PybiomarkWarning
from pybiomark.selection.limma import LimmaSelector
from tests.support import simulate

pytestmark = pytest.mark.r


def test_the_selector_compares_classes_within_cohorts():
    x, cohort = simulate(80, n_informative=0).X, np.arange(80) // 40
    y = np.where(np.arange(80) % 5 == 0, 1 - cohort, cohort)
    x[:, 0] += 10 * cohort
    x[:, 1] += 1.5 * y
    x[:, 2] = 7
    assert LimmaSelector().fit(x, y, cohort=cohort).order_[[0, -1]].tolist() == [1, 2]
    with pytest.warns(PybiomarkWarning, match="cannot tell cohort from class"):
        assert LimmaSelector().fit(x, cohort, cohort=cohort).order_[0] == 0
    assert LimmaSelector().fit(x[[0, 41], :3], [0, 1]).order_[0] == 0


def test_the_selector_counts_copies_of_a_sample_about_once():
    x, y = simulate(80).X, np.arange(80) % 2
    rows = np.r_[np.arange(80), np.repeat(np.arange(70, 80), 4)]
    copied = x[rows] + np.random.default_rng(1).normal(0, 0.01, (120, 200))
    scores = LimmaSelector().fit(copied, y[rows], groups=rows).scores_
    assert np.corrcoef(scores[6:], LimmaSelector().fit(x, y).scores_[6:])[0, 1] > 0.99


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_the_selector_ignores_the_unit_and_a_single_block(unit):
    x, y = simulate(12).X, np.arange(12) % 2
    scores = LimmaSelector().fit(x * unit, y, groups=np.zeros(12)).scores_
    np.testing.assert_allclose(scores, LimmaSelector().fit(x, y).scores_)
