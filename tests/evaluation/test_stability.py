import numpy as np

from pybiomark.evaluation.stability import stability


def test_stability_follows_its_definition():
    rng = np.random.default_rng(1)
    chosen = rng.random((12, 30)) < np.linspace(0.9, 0, 30) ** 3
    p, k = chosen.mean(axis=0), chosen.sum(axis=1)
    by_lot = k.mean() / 30 * (1 - k.mean() / 30)
    value = 1 - chosen.var(axis=0, ddof=1).mean() / by_lot
    size_terms = 2 * k * k.mean() / 900 - k / 30 - k.mean() / 30 + 1
    u = ((chosen * p).mean(axis=1) - k * k.mean() / 900 + value / 2 * size_terms) / by_lot
    half = 1.959964 * np.sqrt(4 / 144 * ((u - u.mean()) ** 2).sum())
    found = stability([[f"g{i}" for i in np.flatnonzero(row)] for row in chosen], 30)
    np.testing.assert_allclose(found, [value, value - half, value + half])
    assert stability([["a", "b"]] * 5, 30).value == 1
