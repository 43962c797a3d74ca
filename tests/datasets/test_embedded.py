import numpy as np
import pytest

import pybiomark as pb
from benchmarks.peers import rscript


def test_the_demo_and_its_b_cell_part():
    adata = pb.datasets.leukaemia(lineage=None)
    assert adata.shape == (111, 12625)
    assert adata.obs["class"].value_counts().to_dict() == {"NEG": 74, "BCR/ABL": 37}
    b_cells = pb.datasets.leukaemia()
    assert b_cells.obs["class"].value_counts().to_dict() == {"NEG": 42, "BCR/ABL": 37}


@pytest.mark.r
def test_it_is_bioconductors_data():
    code = """suppressMessages(library(Biobase)); data("ALL", package = "ALL")
    cat(exprs(ALL)["1636_g_at", commandArgs(TRUE)])"""
    adata = pb.datasets.leukaemia(lineage=None)
    expected = np.array(rscript(code, *adata.obs_names).split(), dtype=float)
    np.testing.assert_allclose(adata[:, "1636_g_at"].X.ravel(), expected, atol=0.00051)
