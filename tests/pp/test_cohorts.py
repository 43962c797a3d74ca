"""Merging, collapsing and standardising."""

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from anndata import AnnData

import pybiomark as pb
from pybiomark._core.errors import InputError, PybiomarkWarning
from pybiomark._core.history import record_step, steps_of
from tests.files import MATRIX, VALUES, assert_values, said, saved
from tests.support import shared, simulate


def test_merge_keeps_shared_genes_by_name_and_reports_the_rest():
    first = AnnData(VALUES, obs=pd.DataFrame({"class": list("aba")}, index=VALUES.index))
    other = pd.DataFrame({"MYC": [1.5, 2], "KRAS": 3.0, "TP53": [4.5, 5]}, index=["s1", "t2"])
    second = AnnData(other, obs=pd.DataFrame({"Class": ["b", None]}, index=other.index))
    second.X = scipy.sparse.csr_matrix(second.X)
    merged = pb.pp.merge({"x": first, "y": second})
    expected = pd.concat([VALUES, other], join="inner")
    assert_values(merged, expected.set_axis(["s1_x", "s2", "s3", "s1_y", "t2"]))
    assert merged.obs.fillna("?").to_dict("list") == {"class": [*"abab?"], "cohort": [*"xxxyy"]}
    assert merged.uns["merge"]["lost"].to_numpy().tolist() == [["x", "EGFR"], ["y", "KRAS"]]
    assert "Genes lost: x 1, y 1" in said(merged)


def test_merge_keeps_the_record_of_what_shaped_each_cohort(tmp_path):
    first, second = simulate(4, 6), simulate(4, 6, seed=1)
    record_step(first, "combat", covariates=["class"])
    back = pb.read(pb.write(pb.pp.merge([first, second]), tmp_path / "a.h5ad"))
    assert [step["name"] for step in steps_of(back)] == ["combat", "merge"]
    assert list(steps_of(back)[0]["covariates"]) == ["class"]


def test_merge_speaks_up_when_few_or_no_genes_are_shared():
    first, second = simulate(4, 20), simulate(4, 20)
    second.var_names = second.var_names.str.upper()
    with pytest.raises(InputError, match="share no gene: cohort_1 has g0000"):
        pb.pp.merge([first, second])
    second.var_names = [*first.var_names[:2], *second.var_names[2:]]
    with pytest.warns(PybiomarkWarning, match="Only 2 genes"):
        pb.pp.merge([first, second])


def test_files_on_different_scales_are_merged_only_once_logged(tmp_path):
    counts = "gene,c1,c2\nTP53,0,10\nEGFR,250,30\nMYC,250,60\nKRAS,500,900\n"
    linear = (2**VALUES).T.add_prefix("l").to_csv()
    files = [
        saved(tmp_path, t, f"{n}.txt") for n, t in zip("abc", (MATRIX, linear, counts), strict=True)
    ]
    with pytest.raises(InputError, match="different scales: a log, b linear, c counts"):
        pb.read(files)
    merged = pb.read(files, to_log=True)
    np.testing.assert_allclose(merged.X[3:6], VALUES)
    np.testing.assert_allclose(merged.X[6], np.log2([1, 250_001, 250_001]))
    assert merged.uns["pybiomark"]["scale"] == "log"


def test_each_file_may_have_its_own_sheet(tmp_path):
    files = [saved(tmp_path, MATRIX, f"study_{name}.tsv") for name in "ab"]
    sheets = [pd.DataFrame({"id": VALUES.index, "class": list(text)}) for text in ("xxy", "yyx")]
    obs = pb.read(files, samples=sheets).obs
    assert obs.to_dict("list") == {"class": [*"xxyyyx"], "cohort": [*"aaabbb"]}
    with pytest.raises(InputError, match="named twice"):
        pb.read([files[0], files[0]])


def test_the_prostate_cohorts_from_their_files():
    folder = shared("prostate-4cohorts")
    adata = pb.read(sorted(folder.glob("expression_*")), samples=folder / "samples.tsv")
    assert adata.shape == (315, 1358)
    sizes = {"Lapointe": 112, "Yu": 108, "Tomlins": 76, "Varambally": 19}
    assert adata.obs["cohort"].value_counts().to_dict() == sizes
    assert "no values for" not in said(adata)


@pytest.fixture
def probes():
    x = np.array([[2, 8, 3, 1, 9, 4], [4, np.nan, 5, 1, 9, 6]])
    var = pd.DataFrame({"Gene Symbol": ["B", "B", "A /// A", "---", "A /// B", None]})
    return AnnData(x, var=var.set_axis([f"p{i}" for i in range(6)]))


def test_collapsing_by_mean(probes):
    genes = pb.pp.collapse_probes(probes)
    assert genes.to_df().to_dict("list") == {"A": [3, 5], "B": [5, 4]}
    assert genes.var.to_dict("list") == {"probes": ["p2", "p0;p1"], "n_probes": [1, 2]}
    assert "Dropped 2 with no gene and 1 with several" in said(genes)
    assert steps_of(genes) == [{"name": "collapse_probes", "by": "Gene Symbol", "method": "mean"}]


def test_collapsing_to_the_brightest(probes):
    probes.var["entrez"] = [7, 7, np.nan, 9, 9, 9]
    genes = pb.pp.collapse_probes(probes, "entrez", method="brightest")
    np.testing.assert_array_equal(genes.X, [[8, 9], [np.nan, 9]])
    assert genes.var["probes"].to_dict() == {"7": "p1", "9": "p4"}


def test_collapsing_repeated_names_or_nothing(tmp_path):
    repeated = pb.read(saved(tmp_path, MATRIX.replace("MYC", "TP53")))
    assert pb.pp.collapse_probes(repeated).X[0].tolist() == [5.5, 8.625]
    with pytest.raises(InputError, match="annotation"):
        pb.pp.collapse_probes(simulate(4, 6))


@pytest.mark.parametrize("cohort", [None, "class"])
def test_standardising_equals_pandas_with_gaps_and_constant_genes(cohort):
    adata = simulate(12, 8)
    adata.X[:, 0] = 0.1
    adata.X[[0, 3], :3] = np.nan
    before = adata.to_df().copy()
    groups = before.groupby(adata.obs["class"] if cohort else np.zeros(12))
    expected = (before - groups.transform("mean")) / groups.transform("std", ddof=0)
    expected.iloc[:, 0] = before.iloc[:, 0] * 0
    np.testing.assert_allclose(pb.pp.standardise(adata, cohort).X, expected, atol=1e-12)
    assert_values(adata, before)


def test_a_cohort_of_one_cannot_be_standardised():
    with pytest.raises(InputError, match="Leave out: B"):
        pb.pp.standardise(simulate(3, 6), "class")
