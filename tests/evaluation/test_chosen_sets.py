from collections import Counter
from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest

from pybiomark._core.errors import InputError
from pybiomark.evaluation.chosen_sets import batch_agreement, batch_counts, gene_pairs, set_hits
from pybiomark.pathways.membership import Membership


def random_sets(n_sets, size, n_genes=12):
    rng = np.random.default_rng(0)
    return [[f"g{gene}" for gene in rng.permutation(n_genes)[:size]] for _ in range(n_sets)]


def test_the_null_is_that_of_all_arrangements_with_the_same_margins():
    sets = ["abc", "ab", "abd", "ce", "d"]
    counts = Counter("".join(sets))
    alike = [
        option
        for option in product(*(combinations("abcde", len(genes)) for genes in sets))
        if Counter(sum(option, ())) == counts
    ]
    for pair in gene_pairs([list(genes) for genes in sets], n_draws=100_000).itertuples():
        null = np.array([sum({pair.first, pair.second} <= set(s) for s in one) for one in alike])
        tail = min((null >= pair.together).mean(), (null <= pair.together).mean())
        assert pair.expected == pytest.approx(null.mean(), abs=0.02)
        assert pair.p == pytest.approx(min(1, 2 * tail), abs=0.02)


def test_small_random_sets_show_no_deficit():
    pairs = gene_pairs(random_sets(1000, 2, 6), n_draws=2000)
    assert abs(pairs["log2_ratio"].mean()) < 0.05
    assert pairs["p_adjusted"].min() > 0.05


def test_partners_and_stand_ins_are_found():
    sets = [
        [*genes, "xy"[run % 2], *(["p", "q"] if run % 3 == 0 else [])]
        for run, genes in enumerate(random_sets(120, 3))
    ]
    top = gene_pairs(sets).head(2)
    found = {row.first + row.second: np.sign(row.log2_ratio) for row in top.itertuples()}
    assert found == {"pq": 1, "xy": -1}
    assert (top["p_adjusted"] < 0.05).all()


def test_one_gene_has_no_pairs():
    assert gene_pairs([["a"], ["a", "a"]], n_draws=10).empty


def test_ties_do_not_count_as_agreement():
    first, second = [["a", "b"], ["a", "c"]], [["a", "b"], ["a", "c"], ["a", "d"]]
    table = batch_agreement(first, second, tops=[1, 2, 3, 4])
    assert table["top"].tolist() == [1, 2, 3]
    np.testing.assert_allclose(table["shared"], [1, 1 + 1 / 3, 1 + 4 / 3])
    assert batch_counts(first, second).loc["d"].tolist() == [0, 1, 4, 3]


def test_hits_are_set_beside_those_of_random_sets():
    membership = Membership.of({"x": ["a", "b"], "y": ["e"]}, pd.Index(list("abcde")))
    hits = set_hits([["b", "a"], ["b"], ["c", "d"], ["b", "c"]], membership)
    assert hits.loc["x"].tolist() == [2, 0.75, pytest.approx((3 * 0.7 + 0.4) / 4), "b, a"]
    assert hits.loc["y", "share"] == 0


@pytest.mark.parametrize("sets", [[], [[]], ["TP53", "MYC"]])
def test_what_is_not_a_list_of_sets_is_refused(sets):
    with pytest.raises(InputError, match="gene sets"):
        gene_pairs(sets)
