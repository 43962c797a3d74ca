import matplotlib.pyplot as plt
import pytest

from pybiomark.evaluation.survival import compare_survival
from pybiomark.pl.survival import kaplan_meier


def test_curves_start_at_one_and_ticks_sit_on_censored_samples():
    found = compare_survival([1, 2, 3, 4, 5], [1, 0, 1, 1, 0], ["_$a$"] * 4 + ["b"])
    ax = kaplan_meier(found.curves, p=found.p)
    curve, ticks = ax.lines[:2]
    assert curve.get_ydata() == pytest.approx([1, 0.75, 0.75, 0.375, 0])
    assert ticks.get_xydata().ravel() == pytest.approx([2, 0.75])
    assert [text.get_text() for text in ax.get_legend().texts] == [
        r" _\$a\$ (3 of 4)",
        "b (0 of 1)",
    ]
    plt.close()
