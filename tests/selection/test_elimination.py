import numpy as np
import pandas as pd
import pytest

import pybiomark as pb
from pybiomark._core.errors import InputError
from pybiomark.selection.elimination import MODELS, passing_steps
from tests.support import simulate

QUICK = {"n_estimators": 100, "n_jobs": 1}


@pytest.mark.parametrize("model", MODELS)
def test_the_cut_off_falls_where_the_planted_genes_run_out(model):
    adata = simulate(n_genes=95, n_informative=30, effect=2.5)
    found = pb.tl.eliminate(adata, "class", model=model, step=10, **QUICK)
    chosen = found.features.index[found.features["selected"]]
    assert set(adata.var_names[:30]) <= set(chosen) and len(chosen) <= 40
    errors = found.curves.pivot(index="step", columns="curve", values="error")
    assert errors["selected"].max() < 0.05
    assert errors["remaining"][:2].max() < 0.05 and errors["remaining"][5:].mean() > 0.35
    last = found.curves[found.curves["step"] == 10].set_index("curve")["n_features"]
    assert last.to_dict() == {"selected": 95, "current": 5}
    selector = pb.selection.BestFeatureEliminationSelector(
        n_genes=None, model=model, step=10, **QUICK
    ).fit(adata.X, adata.obs["class"])
    assert list(adata.var_names[selector.order_]) == list(chosen)
    pd.testing.assert_frame_equal(selector.curves_, found.curves)


@pytest.mark.parametrize("model", MODELS)
def test_noise_errs_at_chance_for_any_number_of_workers(model):
    adata = simulate(n_samples=80, n_genes=400, n_informative=0)
    one, two = (
        pb.tl.eliminate(adata, "class", model=model, step=100, n_estimators=100, n_jobs=n_jobs)
        for n_jobs in (1, 2)
    )
    assert one.curves["error"].min() > 0.3 and "none is selected" in one.summary()
    pd.testing.assert_frame_equal(one.curves, two.curves)


def test_samples_of_one_patient_stay_together():
    adata = simulate(n_samples=30, n_genes=200, n_informative=0)[np.arange(30).repeat(2)].to_df()
    patients = adata.index.to_numpy()
    x, y = adata.to_numpy(), np.arange(30).repeat(2) % 2
    selector = pb.selection.BestFeatureEliminationSelector(
        n_genes=None, model="shallow_forest", step=100, **QUICK
    )
    assert selector.fit(x, y).curves_["error"][0] < 0.25
    assert selector.fit(x, y, groups=patients).curves_["error"][0] > 0.3


def test_selection_stops_at_the_first_failure():
    curves = pd.DataFrame({"curve": "current", "error": [0.0, 0.1, 0.2, 0.0]})
    assert passing_steps(curves, 0.1) == 2
    with pytest.raises(InputError, match="max_error must be a number from 0 to 1"):
        pb.tl.eliminate(simulate(), "class", max_error=10)
