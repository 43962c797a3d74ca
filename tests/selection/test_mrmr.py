import numpy as np
from sklearn.feature_selection import f_classif

from pybiomark.selection.mrmr import MRMRSelector
from tests.real import real_arrays
from tests.support import simulate


def test_follows_the_definition():
    x, y = real_arrays("bench-khan-srbct", slice(300))
    relevance, correlation = f_classif(x, y)[0], np.maximum(abs(np.corrcoef(x.T)), 0.001)
    chosen = [relevance.argmax()]
    while len(chosen) < 15:
        others = set(range(300)) - set(chosen)
        chosen.append(max(others, key=lambda g: relevance[g] / correlation[g, chosen].mean()))
    assert (
        MRMRSelector(n_genes=15, least_correlation=0.001, by_pair=False).fit(x, y).order_.tolist()
        == chosen
    )


def test_noise_is_not_picked_for_being_uncorrelated_by_chance():
    data = simulate(n_genes=20_000, effect=2.5)
    chosen = set(MRMRSelector(n_genes=5).fit(data.X, data.obs["class"]).order_)
    assert len(chosen) == 5 and chosen < set(range(6))


def test_copies_and_constant_genes_are_never_added():
    data = simulate(n_genes=2, n_informative=2)
    x = np.c_[np.ones(60), data.X, 3 - 2 * data.X]
    order = MRMRSelector(n_genes=5).fit(x, data.obs["class"]).order_
    assert sorted((order - 1) % 2) == [0, 1]
    assert 0 not in order
