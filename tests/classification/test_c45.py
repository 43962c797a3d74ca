import re

import numpy as np
import pytest

from benchmarks.peers import WEKA_JAR
from benchmarks.weka import weka, write_arff
from pybiomark._core.errors import InputError
from pybiomark.classification.c45 import C45
from pybiomark.classification.locked.trees import Trees
from tests.real import real_arrays
from tests.support import needs

# Few genes make deep trees, in which pruning and raising have work to do.
FEW_GENES = ("gbm-verhaak-core", slice(9, 840, 280), "subtype")


@pytest.mark.parametrize(
    ("data", "settings", "flags"),
    [
        (("bench-khan-srbct", slice(1000)), {}, []),
        (("bench-golub", slice(100, 130)), {}, []),
        (FEW_GENES, {}, []),
        (FEW_GENES, {"subtree_raising": False}, ["-S"]),
        (FEW_GENES, {"confidence": None}, ["-U"]),
        (FEW_GENES, {"confidence": 0.05, "min_leaf": 4}, ["-C", 0.05, "-M", 4]),
    ],
)
def test_grows_wekas_tree(data, settings, flags, tmp_path):
    needs(WEKA_JAR.exists(), "Weka")
    x, y = real_arrays(*data)
    arff = write_arff(tmp_path / "data.arff", x, y)
    printed = weka("classifiers.trees.J48", "-t", arff, "-no-cv", *flags)
    splits = np.array(re.findall(r"g(\d+) <= (-?[\d.]+)", printed), dtype=float)
    leaves = np.array(re.findall(r": (\d) \(([\d.]+)/?([\d.]*)\)", printed))
    size, errors = leaves[:, 1].astype(float), np.array([float(e or 0) for e in leaves[:, 2]])
    tree = C45(**settings).fit(x, y).model_
    np.testing.assert_allclose(np.c_[tree.genes, tree.thresholds], splits, atol=1e-6)
    np.testing.assert_array_equal(tree.leaves.argmax(axis=1), leaves[:, 0].astype(int))
    np.testing.assert_allclose(tree.leaves.max(axis=1), 1 - errors / size)


def test_the_deep_case_tells_the_pruning_options_apart():
    x, y = real_arrays(*FEW_GENES)
    options = ({}, {"subtree_raising": False}, {"confidence": None})
    assert len({tuple(C45(**o).fit(x, y).model_.genes) for o in options}) == 3


@pytest.mark.parametrize("unit", [1e-12, 1e200])
def test_units_do_not_change_the_tree(unit):
    x, y = real_arrays(*FEW_GENES)
    expected = C45().fit(x, y).predict_proba(x)
    np.testing.assert_array_equal(C45().fit(x * unit, y).predict_proba(x * unit), expected)


def test_without_a_split_the_tree_is_one_leaf_that_survives_json():
    model = C45().fit(np.ones((8, 2)), [0, 0, 1, 1, 1, 1, 1, 1]).model_
    again = Trees.model_validate_json(model.model_dump_json())
    assert again.probabilities(np.zeros((1, 2))).tolist() == [[0.25, 0.75]]


def test_a_confidence_above_a_half_is_refused():
    with pytest.raises(InputError, match="confidence"):
        C45(confidence=0.95).fit(np.eye(4), [0, 0, 1, 1])
