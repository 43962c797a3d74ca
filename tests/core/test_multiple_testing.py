import numpy as np
import pytest

from benchmarks.peers import rscript
from pybiomark._core.multiple_testing import benjamini_hochberg, null_share, q_values


@pytest.mark.r
def test_q_values_and_adjusted_p_values_match_r(tmp_path):
    rng = np.random.default_rng(0)
    p = np.r_[rng.uniform(size=3000), rng.beta(0.2, 4, 2000), np.nan, 0, 1, 1]
    np.savetxt(tmp_path / "p.txt", p)
    printed = rscript(
        "p <- scan(commandArgs(TRUE), quiet = TRUE); p[is.nan(p)] <- NA\n"
        'cat(format(c(qvalue::qvalue(p)$qvalues, p.adjust(p, "BH")), digits = 15))',
        tmp_path / "p.txt",
    )
    q, adjusted = np.array(printed.replace("NA", "nan").split(), dtype=float).reshape(2, -1)
    assert null_share(p) < 0.7
    np.testing.assert_allclose(q_values(p), q, rtol=1e-4)
    np.testing.assert_allclose(benjamini_hochberg(p), adjusted, rtol=1e-12)


@pytest.mark.parametrize("p", [[], [np.nan], [0.03], [0.0, 0.0], [1.0, 1.0], [1e-9, 0.2, 0.6]])
def test_q_values_are_adjusted_p_values_where_the_null_share_cannot_be_estimated(p):
    np.testing.assert_array_equal(q_values(p), benjamini_hochberg(p))


def test_a_matrix_is_adjusted_as_one_family():
    adjusted = benjamini_hochberg([[0.01, np.nan], [0.04, 0.9]])
    np.testing.assert_allclose(adjusted, [[0.03, np.nan], [0.06, 0.9]])
