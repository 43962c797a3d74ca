import json

import numpy as np
import pytest
from pydantic import ValidationError

from benchmarks.peers import WEKA_JAR
from benchmarks.weka import weka_probabilities, write_arff
from pybiomark.classification.locked.neighbours import Neighbours
from pybiomark.classification.neighbour import NearestNeighbour
from tests.real import real_arrays
from tests.support import needs


@pytest.mark.parametrize("k", [1, 3])
def test_matches_weka(k, tmp_path):
    needs(WEKA_JAR.exists(), "Weka")
    x, y = real_arrays("bench-khan-srbct", slice(40))
    # Weka widens its ranges with each test sample, so its calls depend on their order.
    new = x[1::2].clip(x[::2].min(axis=0), x[::2].max(axis=0))
    train = write_arff(tmp_path / "train.arff", x[::2], y[::2])
    test = write_arff(tmp_path / "test.arff", new, y[1::2])
    ours = NearestNeighbour(n_neighbours=k).fit(x[::2], y[::2]).predict_proba(new)
    np.testing.assert_allclose(
        ours, weka_probabilities("lazy.IBk", train, test, "-K", k), atol=6e-4
    )


def test_all_tied_neighbours_vote_and_constant_genes_do_not_count():
    x = [[0.1, 7], [0.3, 7], [0.3, 7], [0.9, 7]]
    model = NearestNeighbour().fit(x, list("abba"))
    np.testing.assert_allclose(model.predict_proba([[0.2, 1e300]]), [[1.25 / 3.5, 2.25 / 3.5]])


@pytest.mark.parametrize(
    "damage",
    [{"n_neighbours": 5}, {"classes": [0, 0, 1, 10**12]}, {"scales": [1]}, {"scales": [1e308, 1]}],
)
def test_a_damaged_model_is_refused(damage):
    model = NearestNeighbour().fit(np.arange(8).reshape(4, 2), [0, 0, 1, 1]).model_
    stored = json.loads(model.model_dump_json())
    np.testing.assert_array_equal(Neighbours(**stored).points, model.points)
    with pytest.raises(ValidationError):
        Neighbours(**stored | damage)
