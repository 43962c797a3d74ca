"""Taking the values out of an AnnData, and putting prepared ones into a new one."""

import copy
from typing import Any

import numpy as np
import pandas as pd
from anndata import AnnData

from pybiomark._core.arrays import Floats, dense
from pybiomark._core.columns import count_missing, genes_by_name, matrix_of
from pybiomark._core.errors import InputError
from pybiomark._core.history import note, notes_of, record_step, remember
from pybiomark._core.messages import say
from pybiomark.resampling.samples import Samples
from pybiomark.transforms.logarithm import Logarithm
from pybiomark.transforms.scale import DESCRIPTIONS, Scale, detect_scale, scale_of

_FIRST = {
    "counts": "Turn them into log counts per million with pp.voom (--voom) first",
    "probes": "Summarise them with pp.rma (or preprocess) first",
}


def _checked(adata: AnnData, layer: str | None, scale: str | None) -> tuple[Any, Scale]:
    if not isinstance(adata, AnnData) or not adata.n_obs or not adata.n_vars:
        raise InputError("Expected an AnnData with samples and genes, as from pybiomark.read.")
    matrix = matrix_of(adata, layer)
    count_missing(matrix, adata)
    notes: list[str] = []
    found = scale_of(adata, matrix, layer, scale, notes)
    say(*notes)
    return matrix, found


def values_of(adata: AnnData, layer: str | None, scale: str | None) -> tuple[Floats, Scale]:
    """The values as dense float64, not to be overwritten, and their scale."""
    matrix, found = _checked(adata, layer, scale)
    return np.asarray(dense(matrix), float), found


def samples_of(adata: AnnData, layer: str | None, scale: str | None) -> tuple[Samples, Scale]:
    """A copy of all samples, with a column for each gene in order of name, and their scale."""
    matrix, found = _checked(adata, layer, scale)
    var, columns = genes_by_name(adata.var)
    return Samples(columns.fetch(matrix, np.arange(adata.n_obs)), var), found


def refuse_raw(scale: Scale, work: str) -> None:
    """Stop at counts and probe intensities, which need a step of their own first."""
    if scale in _FIRST:
        raise InputError(f"{work} does not suit {scale}. {_FIRST[scale]}, or state another scale.")


def logged(x: Floats) -> Floats:
    """Log2 of linear intensities, with zeros and negative values treated as `discover` does."""
    unnamed = pd.DataFrame(index=np.arange(x.shape[1]).astype(str))
    return Logarithm().learn(Samples(x.copy(), unnamed))[1]


def m_values(beta: Floats) -> Floats:
    """log2(beta / (1 - beta)), with beta kept a thousandth away from 0 and 1."""
    beta = np.clip(beta, 1e-3, 1 - 1e-3)
    return np.log2(beta / (1 - beta))


def derived(
    adata: AnnData,
    x: Floats,
    scale: Scale,
    step: str,
    summary: str,
    *,
    var: pd.DataFrame | None = None,
    **settings: Any,
) -> AnnData:
    """A new AnnData of the same samples with `x` as its values, and the step on record.

    With `var` the genes are new, and what was known about the old ones is dropped.
    """
    result = AnnData(
        x,
        obs=adata.obs.copy(),
        var=adata.var.copy() if var is None else var,
        uns=copy.deepcopy(dict(adata.uns)),
    )
    for slot in ("obsm", "obsp") if var is not None else ("obsm", "obsp", "varm", "varp", "layers"):
        for name, part in getattr(adata, slot).items():
            if name is not None:
                getattr(result, slot)[name] = part.copy()
    outdated = [text for other, text in DESCRIPTIONS.items() if other != scale]
    current = [text for text in notes_of(adata) if not any(old in text for old in outdated)]
    remember(result, scale=scale, detected_scale=detect_scale(x), notes=current)
    record_step(result, step, **settings)
    note(result, summary)
    return result
