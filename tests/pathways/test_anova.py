import numpy as np
import pytest
from scipy import stats

from pybiomark._r.limma import moderated_test
from pybiomark.pathways.anova import Anova
from tests.support import simulate


def test_f_uses_the_known_values_and_skips_degenerate_genes():
    adata = simulate(n_samples=12, n_genes=7, n_classes=3)
    x, y = adata.X, np.arange(12) % 3
    x[0, 1], x[y == 2, 2], x[:, 3], x[:, 4], x[y > 0, 5] = np.nan, np.nan, 0.1, y / 3, np.nan
    x[:, 6] = np.where(np.arange(12) == 4, np.nan, 0.1)
    f = Anova.of(x, y).f
    for gene, classes in ((0, 3), (1, 3), (2, 2)):
        parts = [x[y == code, gene] for code in range(classes)]
        assert f[gene] == pytest.approx(stats.f_oneway(*parts, nan_policy="omit").statistic)
    assert np.isnan(f[3:]).all()


@pytest.mark.r
@pytest.mark.parametrize(("n_classes", "gaps"), [(2, 0.2), (4, 0)])
@pytest.mark.parametrize("unevenness", [0, 0.5])
def test_moderated_p_values_are_those_of_lmfit_and_ebayes(n_classes, gaps, unevenness):
    rng, y = np.random.default_rng(1), np.arange(16) % n_classes
    x = rng.normal(size=(16, 300))
    x -= (np.eye(n_classes)[:, y] @ x / (16 / n_classes))[y]
    # Equal variances make the prior's degrees of freedom infinite.
    x *= rng.lognormal(0, unevenness, 300) / x.std(axis=0)
    x += rng.normal(0, 0.7, (n_classes, 300))[y]
    x[rng.random(x.shape) < gaps] = np.nan
    means = np.eye(n_classes)
    expected = moderated_test(x, means[y], means[:, 1:] - means[:, :1]).f_p_adjusted
    with_constant = Anova.of(np.c_[x, np.ones(16)], y).moderated_p()
    np.testing.assert_allclose(with_constant, [*expected, 1], rtol=1e-8)
