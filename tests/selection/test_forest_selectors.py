"""Forest importance, varSelRF and forest RFE."""

import numpy as np
import pytest

from benchmarks.data import leukaemia_arrays
from benchmarks.peers import PEER_RSCRIPT, rscript
from pybiomark._core.errors import InputError
from pybiomark.selection.forest import ForestImportanceSelector
from pybiomark.selection.forest_rfe import ForestRFESelector
from pybiomark.selection.varselrf import VarSelRFSelector, elimination_sizes
from tests.support import arrays, needs

LIGHT = {"n_estimators": 300, "n_jobs": 1}
SELECTORS = [
    lambda **options: ForestImportanceSelector(**LIGHT | options),
    lambda **options: VarSelRFSelector(**LIGHT | {"n_step_estimators": 200} | options),
    lambda **options: ForestRFESelector(**LIGHT | {"n_folds": 4} | options),
]


def planted(**options):
    return arrays(named=True, **{"n_samples": 90, "n_genes": 60, "n_classes": 3} | options)


@pytest.mark.parametrize("balanced", [False, True])
@pytest.mark.parametrize("make", SELECTORS)
def test_planted_genes_come_first_for_any_number_of_workers(make, balanced):
    one, two = (make(n_genes=6, balanced=balanced, n_jobs=n).fit(*planted()) for n in (1, 2))
    assert set(one.order_[:6]) == set(range(6))
    assert np.array_equal(one.scores_, two.scores_)
    assert np.array_equal(one.get_support(), two.get_support())


@pytest.mark.parametrize("make", SELECTORS)
def test_two_samples_and_constant_genes_are_enough(make):
    selector = make(n_genes=2).fit([[1, 0, 1], [1, 5, 1]], ["a", "b"])
    assert np.isfinite(selector.scores_).all()
    assert 1 <= selector.get_support().sum() <= 2


def test_the_filter_never_leaves_fewer_than_are_asked_for():
    selector = ForestImportanceSelector(n_genes=12, n_candidates=8, **LIGHT).fit(*planted())
    kept = selector.get_support()
    assert kept.sum() == 12
    assert selector.scores_[~kept].max() < selector.scores_[kept].min()


def test_a_drop_of_three_tenths_gives_the_sizes_that_crisman_reports():
    assert {527, 258, 62, 43, 15} <= set(elimination_sizes(753, 0.3))
    assert elimination_sizes(9, 3) == [9, 6, 3, 2]
    with pytest.raises(InputError, match="drop"):
        elimination_sizes(9, 0)


def test_varselrf_follows_the_r_package(tmp_path):
    needs(PEER_RSCRIPT.exists(), "R's varSelRF")
    x, y = leukaemia_arrays(60)
    np.savetxt(tmp_path / "table", np.c_[y, x])
    code = """
    suppressMessages(library(varSelRF)); set.seed(1)
    table <- read.table(commandArgs(TRUE)[1])
    found <- varSelRF(table[, -1], factor(table[, 1]), ntree = 3000, ntreeIterat = 500)
    write.table(found$selec.history[, -2], row.names = FALSE, col.names = FALSE)
    """
    printed = rscript(code, tmp_path / "table", program=PEER_RSCRIPT)
    sizes, errors, _ = np.loadtxt(printed.splitlines()).T
    ours = VarSelRFSelector(n_estimators=3000, n_step_estimators=500, n_jobs=1).fit(x, y).history_
    assert ours["n_genes"].tolist() == sizes.tolist()
    assert np.abs(ours["oob_error"] - errors).mean() < 0.015


def test_varselrf_keeps_the_smallest_set_within_a_standard_error():
    selector = SELECTORS[1]().fit(*planted())
    history = selector.history_
    best = history.loc[history["oob_error"].idxmin()]
    is_close = history["oob_error"] <= best["oob_error"] + best["standard_error"]
    assert selector.get_support().sum() == history["n_genes"][is_close].min() < 60
    assert len(selector.subset(2)) == 2


@pytest.mark.parametrize("rerank", [False, True])
def test_varselrf_stops_before_the_first_clear_loss(rerank):
    selector = SELECTORS[1](stop_early=True, rerank=rerank).fit(*planted(effect=3))
    before, last = (selector.history_.iloc[row] for row in (-2, -1))
    assert selector.size_ == before["n_genes"] > 2
    assert last["oob_error"] > min(before["oob_error"], selector.history_["oob_error"][0])
    assert sorted(selector.order_) == list(range(60))


def test_rfe_chooses_the_size_that_does_best_on_held_out_samples():
    selector = SELECTORS[2](n_genes=None, sizes=(1, 6)).fit(*planted())
    accuracy = selector.history_.set_index("n_genes")["accuracy"]
    assert accuracy.index.tolist() == [1, 6, 60]
    assert selector.get_support().sum() == accuracy.idxmax() > 1


def test_rfe_keeps_a_patient_in_one_fold():
    x, y = planted(n_samples=60, n_classes=2, n_informative=0)
    twice = np.tile(np.arange(60), 2)
    leaky, kept = (SELECTORS[2]().fit(x[twice], y[twice], groups=g) for g in (None, twice))
    assert kept.history_["accuracy"].max() < 0.7 < leaky.history_["accuracy"].max()
