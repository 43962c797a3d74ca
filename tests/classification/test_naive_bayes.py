import json

import numpy as np
import pytest
from pydantic import ValidationError

from benchmarks.peers import WEKA_JAR
from benchmarks.weka import weka_probabilities, write_arff
from pybiomark.classification.locked.naive_bayes import BinnedGaussians
from pybiomark.classification.naive_bayes import NaiveBayes
from tests.real import real_arrays
from tests.support import needs


@pytest.mark.parametrize(
    ("data", "decimals"),
    [
        (("gbm-verhaak-core", slice(0, 840, 70), "subtype"), 1),
        (("bench-golub", slice(100, 120)), 0),
    ],
)
def test_matches_weka(data, decimals, tmp_path):
    needs(WEKA_JAR.exists(), "Weka")
    x, y = real_arrays(*data)
    x = np.c_[x.round(decimals), np.ones(len(x))]
    train, test = (write_arff(tmp_path / f"{i}.arff", x[i::2], y[i::2]) for i in (0, 1))
    ours = NaiveBayes().fit(x[::2], y[::2]).predict_proba(x[1::2])
    np.testing.assert_allclose(ours, weka_probabilities("bayes.NaiveBayes", train, test), atol=6e-4)


def test_far_values_count_the_same_in_both_tails():
    x, y = np.array([[-3.0], [-1], [1], [3], [-4], [-2], [2], [4]]), np.repeat([0, 1], 4)
    below, above, beyond = NaiveBayes().fit(x, y).predict_proba([[-30], [30], [1e308]])
    np.testing.assert_allclose(above, below)
    assert above[1] > 0.999
    assert beyond.tolist() == [0.5, 0.5]


@pytest.mark.parametrize(
    "damage",
    [
        {"widths": [0, 1]},
        {"priors": [1, 1]},
        {"means": [[0, 0]]},
        {"deviations": [[1, -1], [1, 1]]},
    ],
)
def test_a_damaged_model_is_refused(damage):
    model = NaiveBayes().fit(np.arange(8).reshape(4, 2), [0, 0, 1, 1]).model_
    stored = json.loads(model.model_dump_json())
    np.testing.assert_array_equal(BinnedGaussians(**stored).means, model.means)
    with pytest.raises(ValidationError):
        BinnedGaussians(**stored | damage)
