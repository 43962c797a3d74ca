import numpy as np
import pytest
from anndata import AnnData
from scipy import sparse

import pybiomark as pb
from pybiomark._core.errors import InputError
from tests.support import simulate


def test_the_detection_filter_needs_three_quarters_of_one_class():
    scores = np.zeros((8, 3))
    scores[:3, 0], scores[2:6, 1], scores[4:, 2] = 0.99, 1, 0.98
    adata = simulate(n_samples=8, n_genes=3, n_informative=0)
    adata.obs["class"], adata.layers["score"] = list("AAAABBBB"), scores
    p_values = 1 - adata.to_df("score").T.iloc[::-1] - 1e-9
    for kept in (
        pb.pp.filter_detected(adata, "class", "score"),
        pb.pp.filter_detected(adata, "class", p_values, p_values=True),
    ):
        assert list(kept.var_names) == ["g0000"]
    with pytest.raises(InputError, match="filter_detected"):
        pb.tl.discover(kept, "class")
    assert pb.pp.filter_detected(AnnData(sparse.csr_matrix(scores)), share=0.5).n_vars == 2
    with pytest.raises(InputError, match="No gene is detected"):
        pb.pp.filter_detected(adata, None, "score")
