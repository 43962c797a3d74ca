"""What every name in the tables of methods must do."""

import numpy as np
import pytest
from sklearn.utils.estimator_checks import check_estimator

import pybiomark as pb
from pybiomark.panel.methods import method_of
from pybiomark.panel.names import CLASSIFIERS, SELECTORS, load
from pybiomark.selection.base import with_settings
from tests.support import simulate

SMALL = {"n_runs": 2, "n_estimators": 40, "n_jobs": 1}


def selector_names():
    return [pytest.param(n, marks=[pytest.mark.r] if n == "limma" else []) for n in SELECTORS]


def small_selector(name):
    return with_settings(method_of(name).selector, **SMALL)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", selector_names())
def test_selectors_pass_scikit_learn_s_checks(name):
    check_estimator(small_selector(name))


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", CLASSIFIERS)
def test_classifiers_pass_scikit_learn_s_checks(name):
    check_estimator(with_settings(load(CLASSIFIERS[name])(), **SMALL))


@pytest.mark.parametrize("name", selector_names())
def test_each_selector_finds_planted_genes_across_cohorts(name):
    adata = simulate(n_samples=90, n_genes=60, n_classes=3, effect=3)
    adata.obs["study"] = np.repeat(["x", "y", "z"], 30)
    adata.X[:, -1], adata.X[:, -2] = 7, adata.X[:, -2].round()
    options = {"n_genes": 6, "sizes": [6], "cohort": "study"}
    found = pb.tl.discover(adata, "class", selector=small_selector(name), **options)
    assert (found.estimate.balanced_accuracy > 0.75) == (name != "random")
    assert pb.Panel.from_json(found.panel.to_json()) == found.panel
