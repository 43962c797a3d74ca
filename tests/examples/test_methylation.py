import pytest

import pybiomark as pb
from examples.methylation import STUDIES, run
from tests.files import table_in
from tests.support import shared


@pytest.mark.filterwarnings("ignore::pybiomark._core.errors.PybiomarkWarning")
@pytest.mark.parametrize("name", STUDIES)
def test_each_450k_set_runs_through_to_a_panel_and_its_enrichment(name, tmp_path):
    betas = pb.read(shared(f"meth450k-{name}", "beta.tsv.gz"))
    figures = run(name, tmp_path, full=False)
    assert figures["balanced_accuracy"] > 0.6 and 0 < figures["p_adjusted"] <= 1
    calls = pb.Panel.load(tmp_path / name / "panel").predict(betas)["call"]
    truth = table_in(shared(f"meth450k-{name}"), "samples").set_index("sample")[STUDIES[name][0]]
    assert (calls == truth[calls.index]).mean() > 0.9
