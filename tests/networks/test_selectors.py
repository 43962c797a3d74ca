import numpy as np
import pytest
from sklearn.base import clone
from sklearn.metrics import roc_auc_score

import pybiomark as pb
from pybiomark._core.errors import InputError
from pybiomark.networks.concordance_selector import ConcordanceSelector
from pybiomark.networks.selector import NetworkSelector
from tests.support import simulate

each_selector = pytest.mark.parametrize(
    "selector",
    [NetworkSelector(n_genes=6, n_preselected=30, n_jobs=1), ConcordanceSelector(n_genes=6)],
    ids=["network", "concordance"],
)


@each_selector
def test_planted_genes_outrank_the_background_as_noise_rises(selector):
    adata = pb.networks.simulate_cohorts(n_genes=20, n_background=200)
    fitted = clone(selector).fit(adata.X, adata.obs["class"], cohort=adata.obs["cohort"])
    assert roc_auc_score(adata.var["planted"], -np.argsort(fitted.order_)) > 0.9


@each_selector
def test_a_gene_that_turns_round_in_another_cohort_is_passed_over(selector):
    adata, cohort = simulate(n_samples=120, n_informative=7), np.arange(120) // 40
    adata.X[cohort == 1, 0] *= -1
    adata.X[:] += 5 * cohort[:, None]
    fitted = clone(selector).fit(adata.X, adata.obs["class"], cohort=cohort)
    assert fitted.get_support(indices=True).tolist() == [1, 2, 3, 4, 5, 6]


@each_selector
@pytest.mark.parametrize("layout", ["one cohort", "one class a cohort", "patients"])
def test_it_works_without_cohorts_to_compare(selector, layout):
    adata = simulate(n_samples=90, n_classes=3, effect=3)
    adata.X[:, 10] = 7
    known = {"one class a cohort": {"cohort": adata.obs["class"]}, "one cohort": {}}
    options = known.get(layout, {"groups": np.arange(90) // 3})
    fitted = clone(selector).fit(adata.X, adata.obs["class"], **options)
    assert fitted.get_support(indices=True).tolist() == [0, 1, 2, 3, 4, 5]
    assert fitted.order_[-1] == 10


@each_selector
def test_a_short_cohort_column_is_refused(selector):
    adata = simulate()
    with pytest.raises(InputError, match="cohort must have a value for each"):
        clone(selector).fit(adata.X, adata.obs["class"], cohort=[1, 2])


@pytest.mark.parametrize("name", ["network", "concordance"])
def test_a_saved_panel_calls_new_samples(name, tmp_path):
    adata = pb.networks.simulate_cohorts(n_genes=20, n_background=30, biological_noise=[0.1] * 3)
    old, new = adata[:120].copy(), adata[120:].copy()
    panel = pb.tl.fit_panel(old, "class", n_genes=5, selector=name, cohort="cohort", n_jobs=1)
    panel.save(tmp_path / "panel.json")
    calls = pb.Panel.load(tmp_path / "panel.json").predict(new)["call"]
    assert (calls.astype(str) == new.obs["class"].astype(str)).mean() > 0.8
