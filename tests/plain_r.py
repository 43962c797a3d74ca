"""Results from plain R, in a process of its own, to compare the bridge's with."""

import tempfile
from pathlib import Path

import numpy as np

from benchmarks.peers import rscript

_ARRAYS = """
folder <- commandArgs(TRUE)[1]
for (file in list.files(folder)) {
  numbers <- readBin(file.path(folder, file), "double", file.size(file.path(folder, file)) / 8)
  assign(file, matrix(numbers[-1], numbers[1]))
}
keep <- function(...) for (name in ...names()) {
  values <- as.matrix(list(...)[[name]])
  writeBin(as.double(c(nrow(values), values)), file.path(folder, paste0(name, ".kept")))
}
paths <- commandArgs(TRUE)[-1]
"""


def plain_r(code, *paths, **arrays):
    """What `code` hands to `keep(name = ...)`, to the last bit.

    Each array is a matrix in R, and `paths` a character vector. One column comes back as a vector.
    """
    with tempfile.TemporaryDirectory() as folder:
        for name, values in arrays.items():
            np.r_[len(values), np.ravel(values, order="F")].astype(float).tofile(Path(folder, name))
        rscript(_ARRAYS + code, folder, *paths)
        kept = {file.stem: np.fromfile(file) for file in Path(folder).glob("*.kept")}
    matrices = {
        name: np.where(np.isnan(v[1:]), np.nan, v[1:]).reshape(int(v[0]), -1, order="F")
        for name, v in kept.items()
    }
    return {name: m[:, 0] if m.shape[1] == 1 else m for name, m in matrices.items()}


def assert_equal_to_r(ours, theirs):
    np.testing.assert_allclose(np.asarray(ours, dtype=float), theirs, rtol=0, atol=1e-8)
