"""Quantile normalisation, ranks and standardising, and what every fitted step must do."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from pydantic import ValidationError
from scipy.stats import rankdata, zscore

from pybiomark._core.errors import InputError
from pybiomark.resampling.samples import Samples
from pybiomark.transforms.combat import ComBat
from pybiomark.transforms.quantile import Quantile
from pybiomark.transforms.ranks import Ranks, rank_fractions
from pybiomark.transforms.standardise import Standardise
from tests.plain_r import assert_equal_to_r, plain_r
from tests.support import simulate

LEARNERS = pytest.mark.parametrize(
    "learner", [Quantile(), Ranks(), Standardise(), ComBat()], ids=repr
)


def learn(learner, x, cohort=None):
    var = pd.DataFrame(index=[f"g{i}" for i in range(x.shape[1])])
    return learner.learn(Samples(x.copy(), var, cohort=cohort))


@pytest.fixture
def x():
    return simulate(24, 60).X


@LEARNERS
def test_training_and_new_samples_are_treated_alike_and_alone(learner, x):
    step, training = learn(learner, x)
    np.testing.assert_allclose(step.apply(x.copy()), training, atol=1e-12)
    np.testing.assert_array_equal(step.apply(x[3:4].copy())[0], step.apply(x.copy())[3])


@LEARNERS
@pytest.mark.parametrize("method", ["apply", "apply_to_batch"])
def test_a_narrowed_and_saved_step_gives_the_same_values(learner, method, x):
    step, new = learn(learner, x)[0], simulate(9, 60, seed=1).X
    small = step.narrowed(["g40", "g7", "g2"]).narrowed(["g40", "g2"])
    small = type(step).model_validate_json(small.model_dump_json())
    assert small.outputs == ["g40", "g2"]
    np.testing.assert_allclose(
        getattr(small, method)(new[:, step.positions(small.genes)]),
        getattr(step, method)(new.copy())[:, [40, 2]],
        atol=1e-12,
    )


@pytest.mark.parametrize(
    ("learner", "damage"),
    [
        (Quantile(), {"target": [1.0, 2.0]}),
        (Quantile(), {"target": list(range(60, 0, -1))}),
        (Ranks(), {"kept": ["unknown"]}),
        (Ranks(), {"genes": ["g1", "g1"]}),
        (Standardise(), {"spread": [0.0] * 60}),
        (Standardise(), {"centre": [0.0]}),
        (ComBat(), {"spread": [0.0] * 60}),
        (ComBat(), {"centre": [0.0]}),
    ],
)
def test_a_damaged_step_does_not_load(learner, damage, x):
    step = learn(learner, x)[0]
    with pytest.raises(ValidationError):
        type(step).model_validate(json.loads(step.model_dump_json()) | damage)


@pytest.mark.r
def test_quantile_normalisation_equals_preprocesscore_with_ties(x):
    train, new = x.round(1), simulate(5, 60, seed=1).X.round()
    new[0] = 3
    theirs = plain_r(
        """library(preprocessCore)
        target <- normalize.quantiles.determine.target(train)
        keep(train = normalize.quantiles(train),
          new = normalize.quantiles.use.target(new, target))""",
        train=train.T,
        new=new.T,
    )
    step, training = learn(Quantile(), train)
    assert_equal_to_r(training.T, theirs["train"])
    assert_equal_to_r(step.apply(new).T, theirs["new"])


@given(
    arrays(
        float,
        st.tuples(st.integers(1, 3), st.integers(1, 12)),
        elements=st.sampled_from([-1e300, -1.0, -0.0, 0.0, 2.5, 1e300]),
    )
)
def test_ranks_equal_scipys(values):
    expected = (rankdata(values, axis=1) - 0.5) / values.shape[1]
    np.testing.assert_allclose(rank_fractions(values.copy()), expected)


def test_each_cohort_is_standardised_and_a_lone_sample_by_pooled_moments(x):
    cohort = np.repeat([2, 5], [10, 14])
    x[cohort == 5] = 3 * x[cohort == 5] + 20
    x[:, 0] = 4
    step, training = learn(Standardise(), x, cohort)
    assert not training[:, 0].any()
    for rows in (cohort == 2, cohort == 5):
        np.testing.assert_allclose(training[rows, 1:], zscore(x[rows, 1:]))
        np.testing.assert_allclose(step.apply_to_batch(x[rows]), training[rows])
    pooled = np.sqrt((10 * x[:10, 1:].var(axis=0) + 14 * x[10:, 1:].var(axis=0)) / 24)
    np.testing.assert_allclose(
        step.apply(x[:1].copy())[0, 1:], (x - x.mean(axis=0))[0, 1:] / pooled
    )


@pytest.mark.parametrize("learner", [Standardise(), ComBat()], ids=repr)
def test_a_batch_of_one_is_never_adjusted(learner, x):
    with pytest.raises(InputError, match="batch and biology cannot be told apart"):
        learn(learner, x)[0].apply_to_batch(x[:1])
    with pytest.raises(InputError, match="training cohort of one sample"):
        learn(learner, x, np.arange(24) // 23)
