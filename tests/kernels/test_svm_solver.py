import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import config_context
from sklearn.metrics.pairwise import rbf_kernel

from benchmarks.data import cohort, standardised
from benchmarks.ga_svm import our_errors, peer_errors, singh
from pybiomark._kernels.svm_solver import cross_validated_loss, scratch_for
from pybiomark.selection.ga_svm import GASVMSelector
from tests.support import shared, simulate


def four_subtypes():
    values, sheet = cohort("gbm-verhaak-core")
    return standardised(values.to_numpy()), np.unique(sheet["subtype"], return_inverse=True)[1]


def offsets(search, n_sets, largest):
    rng, n_genes = np.random.default_rng(0), search.z.shape[1]
    sets = [rng.permutation(n_genes)[:size] for size in rng.integers(1, largest + 1, n_sets)]
    fold_of = search.folds(0)
    with config_context(assume_finite=True, skip_parameter_validation=True):
        return np.abs(our_errors(search, fold_of, sets) - peer_errors(search, fold_of, sets))


@pytest.mark.parametrize("data", [singh, four_subtypes])
def test_error_counts_are_scikit_learns_on_real_data(data):
    shared()
    off = offsets(GASVMSelector(balanced=False).search(*data()), 500, 25)
    assert (off == 0).mean() >= 0.98
    assert off.max() <= 2


@pytest.mark.parametrize(
    ("sizes", "options"),
    [
        ([70, 9], {}),
        ([31, 14, 8], {"C": 20, "gamma": 0.5}),
        ([20, 21, 1], {"balanced": False}),
        ([7, 8, 9, 10, 11, 13, 17], {"scaling": "range", "gamma": 2}),
    ],
)
def test_error_counts_are_scikit_learns_with_unequal_classes(sizes, options):
    y = np.repeat(np.arange(len(sizes)), sizes)
    rng = np.random.default_rng(1)
    x = np.round(rng.normal(size=(len(y), 30)) + rng.normal(size=(len(sizes), 30))[y], 1)
    off = offsets(GASVMSelector(**options).search(x, y), 30, 12)
    assert (off == 0).sum() >= 29
    assert off.max() <= 1


@given(n=st.integers(2, 40), magnitude=st.sampled_from([1e-30, 1, 30, 1e100]), seed=st.integers(0))
def test_the_kernel_matrix_is_gaussian_at_any_size_and_magnitude(n, magnitude, seed):
    x = np.random.default_rng(seed).integers(-3, 4, (n, 4)).astype(float)
    y = np.arange(n) % 2
    search = GASVMSelector(scaling=None, gamma=0.1).search(x * magnitude, y)
    problem = search.problem(np.arange(n))
    scratch = scratch_for(problem)
    cross_validated_loss(problem, scratch, np.arange(4), 0)
    if magnitude > 1e15:
        assert (np.diag(scratch.gram) == 1).all()
        assert ((scratch.gram >= 0) & (scratch.gram <= 1)).all()
    else:
        expected = rbf_kernel(x, gamma=0.1 * magnitude**2)
        np.testing.assert_allclose(scratch.gram[:n, :n], expected, atol=5e-6)


def test_a_loss_does_not_depend_on_the_sets_judged_before():
    search = GASVMSelector().search(simulate(50, 20, 3).X, np.arange(50) % 3)
    sets = [np.arange(start, start + 4) for start in range(16)]
    forwards = our_errors(search, search.folds(0), sets)
    assert len(set(forwards)) > 3
    np.testing.assert_array_equal(forwards, our_errors(search, search.folds(0), sets[::-1])[::-1])
