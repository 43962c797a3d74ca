import pytest

from examples import crisman
from pybiomark._core.errors import PybiomarkWarning
from tests.support import shared


def test_the_protocol_keeps_its_final_cohorts_and_patients_untouched(tmp_path):
    shared("gbm-verhaak-core")
    with pytest.warns(PybiomarkWarning, match="present twice"):
        found = crisman.run(crisman.REDUCED, tmp_path, n_jobs=1)
    arrays, rna_seq = found["arrays"], found["rna_seq"]

    is_final = arrays.adata.obs["study"].isin(["phillips", "freije"])
    assert ((arrays.samples["role"] == "validation") == is_final).all()
    table = arrays.validation.pivot_table("agreement", "selector", "cohort")
    assert {"garf", "varselrf", "forest_rfe", "random"} < set(table.index)
    assert (table[["phillips", "freije"]] > 0.7).all(axis=None)
    assert arrays.guided["agreement"][0] > arrays.validation["agreement"][0]

    used = rna_seq.adata.obs.loc[rna_seq.samples.query("role != 'left out'").index]
    assert not used["patient"].isin(arrays.adata.obs["patient"]).any()
    assert "G-CIMP" not in set(used["subtype_brennan2013"])
    assert rna_seq.validation["low"][0] > 0.4
    assert (tmp_path / "survival.png").stat().st_size > 10_000
