import numpy as np
import pytest

from pybiomark.evaluation.estimate import pick_and_estimate

Y = np.arange(100) % 2


def wrong_on(n_samples):
    return np.where(np.arange(100) < n_samples, 1 - Y, Y)[None]


def test_the_best_of_many_guesses_is_estimated_at_chance():
    rng = np.random.default_rng(0)
    naive, corrected = [], []
    for _ in range(20):
        calls = list(rng.integers(0, 2, (40, 1, 100)))
        winner, estimate = pick_and_estimate(calls, [5] * 40, Y)
        naive.append((calls[winner] == Y).mean())
        corrected.append(estimate.balanced_accuracy)
    assert np.mean(naive) > 0.59
    assert np.mean(corrected) == pytest.approx(0.5, abs=0.025)


def test_the_smallest_panel_within_one_standard_error_wins():
    # The best is 90% right, with a standard error of 3 points.
    calls = [wrong_on(20), wrong_on(14), wrong_on(12), wrong_on(10)]
    assert pick_and_estimate(calls, [1, 2, 5, 10], Y)[0] == 2


def test_no_errors_still_leave_doubt():
    estimate = pick_and_estimate([Y[None, :12]], [3], Y[:12])[1]
    assert (estimate.balanced_accuracy, estimate.high) == (1, 1)
    assert estimate.low == pytest.approx(12 / (12 + 1.3 * 1.96**2), abs=1e-3)


def test_groups_and_uneven_cohorts_widen_the_interval():
    def width(**known):
        estimate = pick_and_estimate([wrong_on(20)], [3], Y, **known)[1]
        return estimate.high - estimate.low

    assert width(groups=np.arange(100) // 10 * 2 + Y) > 1.7 * width()
    assert width(cohort=np.arange(100) // 25) > 1.7 * width()
