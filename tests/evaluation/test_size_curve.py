import numpy as np
import pytest

from pybiomark.evaluation.size_curve import local_quadratic
from tests.plain_r import plain_r


@pytest.mark.r
@pytest.mark.parametrize("sizes", [np.arange(2.0, 61), np.array([1.0, 2, 3, 5, 7, 10, 15, 20, 30])])
def test_the_smoother_is_rs_loess(sizes):
    y = np.log(sizes) + np.random.default_rng(0).normal(0, 0.1, len(sizes))
    code = 'keep(fit = fitted(loess(c(y) ~ c(x), surface = "direct")))'
    assert local_quadratic(sizes, y) == pytest.approx(plain_r(code, x=sizes, y=y)["fit"])
