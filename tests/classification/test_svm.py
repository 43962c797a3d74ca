import json

import numpy as np
import pytest
from pydantic import ValidationError
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.svm import SVC

from pybiomark._core.errors import InputError
from pybiomark.classification.locked.svm import SupportVectors
from pybiomark.classification.svm import GaussianSVM, LinearSVM
from tests.support import simulate

KERNELS = {GaussianSVM: "rbf", LinearSVM: "linear"}
SCALERS = {"standard": StandardScaler(), "range": MinMaxScaler(), None: "passthrough"}


def split(n_classes=2, n_genes=8, n_train=50, effect=1.0):
    adata = simulate(n_train + 600, n_genes, n_classes, effect=effect)
    x, y = adata.X, adata.obs["class"].to_numpy(dtype=str)
    return x[:n_train], y[:n_train], x[n_train:], y[n_train:]


@pytest.mark.parametrize("machine", KERNELS)
@pytest.mark.parametrize("scaling", SCALERS)
@pytest.mark.parametrize(("n_classes", "n_genes"), [(2, 8), (3, 80), (7, 8)])
@pytest.mark.parametrize("class_weight", ["balanced", None])
def test_calls_are_libsvms_votes(machine, scaling, n_classes, n_genes, class_weight):
    x, y, new, _ = split(n_classes, n_genes)
    y[:6] = "A"
    svc = SVC(C=5, kernel=KERNELS[machine], gamma="auto", class_weight=class_weight, tol=1e-8)
    expected = make_pipeline(SCALERS[scaling], svc).fit(x, y).predict(new)
    fitted = machine(C=5, scaling=scaling, balanced=bool(class_weight)).fit(x, y)
    is_clear = np.abs(fitted.model_.decisions(new)).min(axis=1) > 0.003
    assert is_clear.mean() > 0.4
    np.testing.assert_array_equal(fitted.predict(new)[is_clear], expected[is_clear])
    np.testing.assert_allclose(fitted.predict_proba(new).sum(axis=1), 1)


@pytest.mark.parametrize("n_train", range(40, 60, 3))
def test_both_classes_are_called_when_every_coefficient_is_at_its_limit(n_train):
    x, y, new, _ = split(n_train=n_train)
    y[:7] = "A"
    assert set(GaussianSVM(C=0.01).fit(x, y).predict(new)) == {"A", "B"}


@pytest.mark.parametrize("machine", KERNELS)
@pytest.mark.parametrize("effect", [0.0, 1.0])
def test_confidence_is_close_to_accuracy_on_new_samples(machine, effect):
    x, y, new, truth = split(n_genes=30, n_train=150, effect=effect)
    fitted = machine().fit(x, y)
    confidence = fitted.predict_proba(new).max(axis=1).mean()
    assert confidence == pytest.approx(fitted.score(new, truth), abs=0.08)


@pytest.mark.parametrize("machine", KERNELS)
def test_a_saved_model_gives_a_lone_sample_the_same_digits(machine):
    x, y, new, _ = split(4, 37)
    model = machine().fit(x, y).model_
    loaded = SupportVectors.model_validate_json(model.model_dump_json())
    alone = [loaded.probabilities(row[None])[0] for row in new[:20]]
    np.testing.assert_array_equal(alone, model.probabilities(np.asfortranarray(new))[:20])


@pytest.mark.parametrize("machine", KERNELS)
def test_a_class_of_one_constant_genes_and_vast_values_give_probabilities(machine):
    x = np.c_[np.ones(5), [0, 1, 2, 3, 90]]
    fitted = machine().fit(x, [0, 0, 0, 0, 1])
    assert list(fitted.predict(x)) == [0, 0, 0, 0, 1]
    np.testing.assert_allclose(fitted.predict_proba([[1e300, -1e300]]).sum(), 1)


@pytest.mark.parametrize(
    "damage",
    [
        {"spread": [0.0] * 8},
        {"centre": [0.0]},
        {"intercepts": [0.0, 0.0]},
        {"intercepts": []},
        {"intercepts": [1e300] * 3},
        {"coefficients": [[1.0]] * 3},
        {"vectors": [[]]},
        {"gamma": -1.0},
        {"slope": 0.0},
    ],
)
def test_a_damaged_model_is_refused(damage):
    saved = json.loads(GaussianSVM().fit(*split(3)[:2]).model_.model_dump_json())
    with pytest.raises(ValidationError):
        SupportVectors.model_validate(saved | damage)


@pytest.mark.parametrize("option", [{"C": 0}, {"gamma": "auto"}, {"scaling": "z"}])
def test_a_bad_option_is_named(option):
    with pytest.raises(InputError, match=next(iter(option))):
        GaussianSVM(**option).fit(*split()[:2])


@pytest.mark.parametrize("machine", KERNELS)
def test_calibration_changes_probabilities_and_no_call(machine):
    x, y, new, _ = split(n_classes=4)
    full, quick = (machine(calibrate=flag).fit(x, y) for flag in (True, False))
    np.testing.assert_array_equal(quick.predict(new), full.predict(new))
    assert not np.allclose(quick.predict_proba(new), full.predict_proba(new))
