import numpy as np
import pytest

from pybiomark.pathways.synexpression import synexpression_groups, unit_rows
from tests.support import simulate


@pytest.mark.parametrize(("n_genes", "sizes"), [(5, []), (6, [6]), (11, [11]), (12, [6, 6])])
def test_no_group_is_smaller_than_the_minimum(n_genes, sizes):
    x = simulate(n_genes=n_genes, n_informative=n_genes, effect=8).X
    groups = synexpression_groups(x, unit_rows(x, np.arange(x.shape[1])), np.arange(60) % 2, 6)
    assert [len(group) for group in groups] == sizes
