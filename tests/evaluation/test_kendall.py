import numpy as np
import pytest
from scipy import stats

from pybiomark.evaluation.kendall import kendall_concordance


def test_kendalls_w_is_friedmans_statistic_rescaled():
    values = np.random.default_rng(0).integers(6, size=(3, 12, 5)).astype(float)
    values[1, 0, 2], values[2] = np.nan, np.arange(12)[:, None]
    table = kendall_concordance(values)
    for row, sample in zip(table.itertuples(), (values[0], values[1, 1:], values[2]), strict=True):
        peer = stats.friedmanchisquare(*sample)
        assert (row.w * 5 * (row.genes - 1), row.p) == pytest.approx(tuple(peer))
        assert (row.w > row.critical) == (row.p < 0.05)
    assert table["w"].iloc[2] == 1
