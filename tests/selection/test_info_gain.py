import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import entropy

from benchmarks.peers import WEKA_JAR
from benchmarks.weka import weka_gains, write_arff
from pybiomark.selection.info_gain import InfoGainSelector
from tests.real import real_arrays
from tests.support import needs


@pytest.mark.parametrize(("folder", "decimals"), [("bench-golub", -1), ("bench-khan-srbct", 4)])
def test_matches_weka(folder, decimals, tmp_path):
    needs(WEKA_JAR.exists(), "Weka")
    x, y = real_arrays(folder, slice(2000))
    x = x.round(decimals)
    theirs = weka_gains(write_arff(tmp_path / "data.arff", x, y))
    ours = InfoGainSelector().fit(x, y).scores_
    np.testing.assert_allclose(ours, theirs, atol=5.1e-4)
    np.testing.assert_array_equal(ours == 0, theirs == 0)
    assert 100 < np.count_nonzero(ours) < 1900


def mdl_bits(values, y):
    """The bits that Fayyad and Irani's cuts save, straight from the definition."""

    def h(labels):
        return entropy(np.bincount(labels), base=2)

    cuts = np.unique(values)[:-1]
    if not len(cuts):
        return 0
    left = min(
        (values <= cut for cut in cuts),
        key=lambda side: round(side.sum() * h(y[side]) + (~side).sum() * h(y[~side]), 7),
    )
    sides = (left, ~left)
    saved = len(y) * h(y) - sum(side.sum() * h(y[side]) for side in sides)
    k = len(set(y))
    delta = np.log2(3**k - 2) - k * h(y) + sum(len(set(y[side])) * h(y[side]) for side in sides)
    if saved <= max(1e-9, np.log2(len(cuts)) + delta):
        return 0
    return saved + sum(mdl_bits(values[side], y[side]) for side in sides)


@given(st.lists(st.tuples(st.integers(0, 6), st.integers(1, 9)), min_size=2, max_size=9))
def test_follows_the_definition_on_tied_values(runs):
    values, lengths = np.transpose(runs)
    values, y = np.repeat(values, lengths), np.repeat(np.arange(len(runs)) % 4, lengths)
    found = InfoGainSelector().fit(1e30 * values[:, None], y).scores_[0]
    assert found == pytest.approx(mdl_bits(values, y) / len(y))


def test_equal_gains_are_ordered_by_separation():
    y = np.repeat([0, 1], 10)
    steps = np.arange(20.0)
    selector = InfoGainSelector().fit(np.c_[np.ones(20), steps, steps + 50 * y], y)
    assert selector.scores_.tolist() == pytest.approx([0, 1, 1])
    assert selector.order_.tolist() == [2, 1, 0]
