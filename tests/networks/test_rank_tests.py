import numpy as np
import pytest

from pybiomark.networks.rank_tests import ks_lower, position_p_values


def test_position_p_values_by_hand():
    values, is_null = np.array([0.1, 0.5, 0.9, 0.3, 0.5, 0.7]), np.arange(6) >= 3
    expected = [1 / 4, 3 / 4, 4 / 4, 1 / 3, 2 / 3, 3 / 3]
    assert position_p_values(values, is_null) == pytest.approx(expected)


def test_the_ks_test_is_one_sided():
    low, high = np.arange(3.0), np.arange(3.0, 6.0)
    # One of the 20 ways to choose three of six puts them all first.
    assert ks_lower(low, high) == pytest.approx((1, 1 / 20))
    assert ks_lower(high, low) == pytest.approx((0, 1))
