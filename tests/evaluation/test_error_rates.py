import numpy as np
import pytest
from scipy import stats

from pybiomark.evaluation.error_rates import error_rates
from pybiomark.resampling.folds import Fold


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
