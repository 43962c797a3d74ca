import pybiomark as pb
from tests.files import MATRIX, SHEET, assert_values, saved
from tests.support import command


def test_convert_joins_the_sheet(tmp_path):
    values, sheet = saved(tmp_path, MATRIX.replace(".", ",")), saved(tmp_path, SHEET, "sheet.tsv")
    done = command("convert", values, "--samples", sheet, "--out", tmp_path / "a.h5ad")
    assert done.stdout.startswith("Wrote 3 samples by 3 genes"), done.stderr
    adata = pb.read(tmp_path / "a.h5ad")
    assert_values(adata)
    assert list(adata.obs["class"]) == ["Tumor", "Normal", "Tumor"]


def test_convert_never_overwrites_its_input(tmp_path):
    values = saved(tmp_path, MATRIX)
    done = command("convert", values, "--out", values)
    assert done.returncode == 1
    assert done.stderr.startswith("Error:") and "Traceback" not in done.stderr
    assert values.read_text() == MATRIX
