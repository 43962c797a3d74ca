import numpy as np
import pytest
from scipy import stats

from pybiomark.pathways.anova import f_statistics
from tests.support import simulate


def test_f_uses_the_known_values_and_skips_degenerate_genes():
    adata = simulate(n_samples=12, n_genes=7, n_classes=3)
    x, y = adata.X, np.arange(12) % 3
    x[0, 1], x[y == 2, 2], x[:, 3], x[:, 4], x[y > 0, 5] = np.nan, np.nan, 0.1, y / 3, np.nan
    x[:, 6] = np.where(np.arange(12) == 4, np.nan, 0.1)
    f = f_statistics(x, y)
    for gene, classes in ((0, 3), (1, 3), (2, 2)):
        parts = [x[y == code, gene] for code in range(classes)]
        assert f[gene] == pytest.approx(stats.f_oneway(*parts, nan_policy="omit").statistic)
    assert np.isnan(f[3:]).all()
