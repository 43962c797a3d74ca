from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import RandomForestClassifier

from pybiomark._core.errors import InputError
from pybiomark._core.options import as_list, positive, share


@pytest.mark.parametrize(
    "one", ["TP53", 3, Path("a.tsv"), pd.DataFrame(), RandomForestClassifier()]
)
def test_one_thing_is_a_list_of_one(one):
    (only,) = as_list(one)
    assert only is one


@pytest.mark.parametrize(
    "several", [(1, 2), range(1, 3), np.array([[1], [2]]), pd.Series([1, 2], ["fit", "columns"])]
)
def test_several_things_are_listed(several):
    assert as_list(several) == [1, 2]


@pytest.mark.parametrize("check", [share, positive])
@pytest.mark.parametrize("value", [0, -0.5, np.nan, np.inf, "0.5", None, True])
def test_a_bad_number_is_refused_by_name(check, value):
    with pytest.raises(InputError, match="alpha must be a number"):
        check(value, "alpha")


def test_a_share_may_be_zero_on_request_and_never_over_one():
    assert (share(0, "rate", allow_zero=True), share(np.float32(1), "rate")) == (0, 1)
    with pytest.raises(InputError, match="from 0 to 1"):
        share(1.5, "rate", allow_zero=True)
