import numpy as np
import pytest
from pydantic import ValidationError

from pybiomark.classification.locked.trees import Trees

# A tree of two splits, and a tree that is one leaf.
FIELDS = {
    "n_genes": 2,
    "roots": [0, ~2],
    "genes": [0, 1],
    "thresholds": [0.5, 2.0],
    "left": [~0, ~1],
    "right": [1, ~2],
    "leaves": [[1, 0], [0, 1], [0.5, 0.5]],
}


def test_a_value_on_the_threshold_goes_left_and_trees_are_averaged():
    x = np.array([[0.5, 9], [0.6, 2], [0.6, 2.1]])
    assert Trees(**FIELDS).probabilities(x).tolist() == [[0.75, 0.25], [0.25, 0.75], [0.5, 0.5]]


def test_json_and_batches_change_nothing():
    trees = Trees(**FIELDS)
    x = np.random.default_rng(0).normal(1, 2, size=(40_000, 2))
    again = Trees.model_validate_json(trees.model_dump_json())
    assert np.array_equal(again.probabilities(x[-7:]), trees.probabilities(x)[-7:])


def test_a_tree_needs_no_split():
    empty = {name: [] for name in ("genes", "thresholds", "left", "right")}
    trees = Trees(**FIELDS | empty | {"roots": [~1]})
    assert trees.probabilities(np.zeros((1, 2))).tolist() == [[0, 1]]


@pytest.mark.parametrize(
    "damage",
    [
        {"roots": []},
        {"roots": [0, ~3]},
        {"roots": [0, 1]},
        {"roots": [~0], "left": [~0, 0]},
        {"genes": [0, 2]},
        {"genes": [-1, 1]},
        {"thresholds": [0.5]},
        {"right": [2, ~2]},
        {"leaves": [[1, 1], [0, 1], [1, 0]]},
        {"leaves": [[2, -1], [0, 1], [1, 0]]},
        {"leaves": [[], [], []]},
    ],
)
def test_damage_is_refused(damage):
    with pytest.raises(ValidationError, match="expected"):
        Trees(**FIELDS | damage)
