import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from benchmarks.data import cohort
from pybiomark._core.errors import InputError
from pybiomark.classification.centroids import share_out
from pybiomark.classification.clanc import ClaNC
from pybiomark.selection.clanc import ClaNCSelector
from tests.support import shared, simulate


def test_matches_dabneys_script():
    genes, calls = (
        pd.read_csv(shared("expected", f"clanc_verhaak_{name}.tsv"), sep="\t", index_col=0)
        for name in ("genes", "calls")
    )
    values, sheet = cohort("gbm-verhaak-core")
    model = ClaNC(12).fit(values, sheet["subtype"])
    chosen = values.columns[model.genes_]
    assert set(chosen) == set(genes.index)
    np.testing.assert_allclose(model.centroids_.T, genes.loc[chosen, model.classes_])
    np.testing.assert_allclose(model.pooled_sd_, genes.loc[chosen, "pooled_sd"])
    assert model.predict(values).tolist() == calls.loc[values.index, "call"].tolist()
    selector = ClaNCSelector(n_genes=100).fit(values, sheet["subtype"])
    assert sorted(selector.subset(48)) == model.genes_.tolist()


@given(arrays(float, (3, 8), elements=st.integers(0, 4)), st.lists(st.integers(0, 2), max_size=8))
def test_sharing_out_is_taking_the_strongest_pairs_first(strength, turns):
    expected, room = {}, np.bincount(np.array(turns, dtype=int), minlength=3)
    for code, gene in sorted(np.ndindex(3, 8), key=lambda pair: -strength[pair]):
        if room[code] and gene not in expected:
            expected[gene] = code
            room[code] -= 1
    assert share_out(strength, turns) == expected


def test_by_default_every_gene_is_used_in_every_class():
    data = simulate(n_samples=31, n_genes=5, n_classes=3, n_informative=3)
    table = data.to_df().groupby(data.obs["class"])
    variance = ((data.to_df() - table.transform("mean")) ** 2).sum().to_numpy() / 28
    distances = ((data.X[:, None] - table.mean().to_numpy()) ** 2 / variance).sum(axis=2)
    odds = np.exp(-distances / 2) * table.size().to_numpy()
    found = ClaNC(priors="class").fit(data.X, data.obs["class"]).predict_proba(data.X)
    np.testing.assert_allclose(found, odds / odds.sum(axis=1, keepdims=True))


def test_constant_and_repeated_genes_are_passed_over_but_a_perfect_one_is_not():
    y = np.repeat([0, 1], 10)
    noise = np.random.default_rng(0).normal(size=(20, 2))
    x = np.c_[np.ones(20), noise[:, 0] + 3 * y, noise[:, 0] + 3 * y, noise[:, 1], y]
    model = ClaNC({0: 1, 1: 2}).fit(x, y)
    assert model.genes_.tolist() == [1, 3, 4]
    assert model.score(x, y) == 1


def test_tuning_finds_that_several_weak_genes_are_needed_and_selects_inside_folds():
    data = simulate(n_samples=120, n_classes=3, n_informative=18, effect=1.2)
    model = ClaNC("cv").fit(data.X, data.obs["class"])
    assert model.n_per_class_[0] >= 4
    assert model.cv_errors_[0] > 2 * model.cv_errors_.min()
    noise = simulate(n_genes=3000, n_informative=0)
    assert ClaNC("cv").fit(noise.X, noise.obs["class"]).cv_errors_.mean() > 0.35


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"n_per_class": 3}, "needs 6 genes"),
        ({"n_per_class": [1, 1, 1]}, "each class: A, B"),
        ({"n_per_class": 1.5}, "whole number"),
        ({"n_per_class": "auto"}, "cv"),
        ({"priors": [1, 0]}, "positive"),
        ({"priors": {"A": 1, "Z": 1}}, "each class"),
    ],
)
def test_bad_settings_are_named(settings, message):
    data = simulate(n_genes=5, n_informative=2)
    with pytest.raises(InputError, match=message):
        ClaNC(**settings).fit(data.X, data.obs["class"])
