"""Reading samples by genes from any supported file."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from pybiomark._core.files import PathLike
from pybiomark._core.history import note
from pybiomark._core.messages import counted, listed, one_of
from pybiomark.io.checks import refuse_unusable, report_flaws, settle_scale
from pybiomark.io.grid import read_grid
from pybiomark.io.orientation import oriented
from pybiomark.io.rows import opened_table
from pybiomark.io.sample_sheet import SampleSheet
from pybiomark.io.text import existing_file, suffix_of

if TYPE_CHECKING:
    from anndata import AnnData


def read(
    path: PathLike,
    *,
    samples: PathLike | pd.DataFrame | None = None,
    scale: str | None = None,
    genes_in: str | None = None,
    genes: Sequence[str] | None = None,
) -> AnnData:
    """Read samples by genes."""
    sheet = None if samples is None else SampleSheet.of(samples)
    file: Path = existing_file(path)
    if suffix_of(file) == ".h5ad":
        from pybiomark.io.h5ad import read_h5ad

        adata = read_h5ad(file)
    elif suffix_of(file) in (".rds", ".rda", ".rdata"):
        from pybiomark.io.bioconductor import read_r

        adata = read_r(file)
    else:
        genes_in = genes_in and one_of(genes_in, ("rows", "columns"), "genes_in")
        with opened_table(file) as rows:
            adata = oriented(read_grid(rows), genes_in, sheet, genes)
    refuse_unusable(adata, file)
    if sheet is not None and (unused := sheet.join(adata, file)):
        note(adata, f"No values for {counted(len(unused), 'row')} of the sheet: {listed(unused)}.")
    report_flaws(adata)
    settle_scale(adata, scale)
    return adata
