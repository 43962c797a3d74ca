"""Each split of the kernel's trees, against a search of every cut."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import xlogy

from pybiomark.classification.grower import Grower


def impurity(y, weights, criterion):
    counts, total = np.bincount(y, weights), weights.sum()
    if criterion == "gini":
        return total - (counts**2).sum() / total
    return xlogy(total, total) - xlogy(counts, counts).sum()


def gain(goes_left, y, weights, criterion):
    sides = (impurity(y[side], weights[side], criterion) for side in (goes_left, ~goes_left))
    return impurity(y, weights, criterion) - sum(sides)


def best_gain(x, y, weights, criterion):
    cuts = (column <= value for column in x.T for value in np.unique(column)[:-1])
    return max((gain(cut, y, weights, criterion) for cut in cuts), default=None)


def tree_with(weights, x, y, **options):
    """One tree, on a bootstrap that holds each sample as often as its weight says."""
    grower = Grower(x, y, max_features=None, **options)
    strata = np.c_[np.arange(len(y)), np.ones_like(y), weights[grower._data.by_class]]
    grower._data = grower._data._replace(strata=strata, n_strata=len(y))
    return grower.grow(1, 0).batches[0]


def check(tree, node, x, y, weights, criterion, depth_left):
    most = best_gain(x, y, weights, criterion) if len(set(y)) > 1 and depth_left else None
    if node < 0:
        assert most is None
        assert np.bincount(y, weights)[~node] == np.bincount(y, weights).max()
        return
    column = x[:, tree.genes[node]]
    goes_left = column <= tree.thresholds[node]
    assert gain(goes_left, y, weights, criterion) == pytest.approx(most, abs=2e-3)
    assert tree.gains[node] == pytest.approx(most, abs=2e-3)
    assert tree.thresholds[node] == (column[goes_left].max() + column[~goes_left].min()) / 2
    for child, side in zip(tree.children[node], (goes_left, ~goes_left), strict=True):
        check(tree, child, x[side], y[side], weights[side], criterion, depth_left - 1)


@given(
    n=st.integers(2, 150),
    n_genes=st.integers(1, 11),
    n_classes=st.integers(2, 9),
    n_levels=st.sampled_from([1, 2, 5, 1000]),
    evenness=st.sampled_from([0.05, 100]),
    criterion=st.sampled_from(["gini", "entropy"]),
    depth=st.sampled_from([1, 3, 200]),
    seed=st.integers(0, 1000),
)
def test_every_split_is_the_best(n, n_genes, n_classes, n_levels, evenness, criterion, depth, seed):
    rng = np.random.default_rng(seed)
    x = rng.integers(n_levels, size=(n, n_genes)) / 4 - 3
    y = rng.integers(n_classes, size=n)
    weights = rng.multinomial(n, rng.dirichlet(np.full(n, evenness)))
    tree = tree_with(weights, x, y, criterion=criterion, max_depth=depth)
    drawn = weights > 0
    check(tree, tree.roots[0], x[drawn], y[drawn], weights[drawn], criterion, depth)
    out_of_bag = np.unpackbits(tree.out_of_bag.view(np.uint8), bitorder="little")[:n]
    assert np.array_equal(out_of_bag, ~drawn)


@pytest.mark.parametrize("n", [511, 1030])
def test_the_root_of_many_samples_is_the_best(n):
    rng = np.random.default_rng(n)
    x, y, weights = rng.normal(size=(n, 2)), rng.integers(3, size=n), np.ones(n, np.int64)
    check(tree_with(weights, x, y, max_depth=1), 0, x, y, weights, "gini", 1)
