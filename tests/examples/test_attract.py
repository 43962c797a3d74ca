import pytest

import pybiomark as pb
from examples.attract import run
from tests.support import shared


@pytest.mark.r
def test_the_example_runs_with_the_incomplete_probe(tmp_path):
    mueller = pb.read(shared("stemcell-mueller", "expression.tsv.gz"))
    assert run(tmp_path, n_permutations=50)["rank"].max() == 12
    saved = pb.read(tmp_path / "results.h5ad")
    assert saved.n_vars == mueller.n_vars and saved.varm["attract"]["flat"].sum() == 242
