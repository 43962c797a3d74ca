"""AnnData's own file format."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import anndata
import pandas as pd
from anndata import AnnData

from pybiomark._core.errors import InputError
from pybiomark._core.history import note

# HDF5 reads a slash in a name as a folder. The division slash looks the same.
_STORED_SLASH = "\N{DIVISION SLASH}"


@contextmanager
def _quietly() -> Iterator[None]:
    """Without anndata's remarks on old files and repeated names, which need no action here."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "(Variable|Observation) names are not unique")
        warnings.filterwarnings("ignore", "Moving element from")
        warnings.filterwarnings("ignore", category=anndata.OldFormatWarning)
        yield


def read_h5ad(path: Path) -> AnnData:
    """The file's AnnData; sparse values stay sparse."""
    try:
        with _quietly():
            adata = anndata.read_h5ad(path)
    except Exception as error:  # h5py and anndata raise many kinds for a damaged file.
        raise InputError(
            f"{path} is truncated, damaged or not an AnnData file ({error}). Copy it again."
        ) from error
    for table in (adata.obs, adata.var):
        table.columns = table.columns.map(lambda name: name.replace(_STORED_SLASH, "/"))
    if adata.X is None:
        layer = next((name for name in adata.layers if name is not None), None)
        if layer is None:
            raise InputError(f"{path} holds annotation but no values.")
        adata.X = adata.layers[layer]
        note(adata, f"The file has no main matrix, so the layer {layer!r} is used.")
    return adata


def _storable(table: pd.DataFrame) -> pd.DataFrame:
    """A copy in which text with gaps, and columns of mixed types, are categories."""
    table = table.rename(columns=str)
    for name in table.select_dtypes(include=["object", "string"]):
        column = table[name]
        kind = pd.api.types.infer_dtype(column)
        if kind == "boolean":
            table[name] = column.astype("boolean")
        elif kind in ("integer", "floating", "mixed-integer-float"):
            table[name] = pd.to_numeric(column)
        elif kind != "string" or column.isna().any():
            table[name] = pd.Categorical(column.astype(object).map(str, na_action="ignore"))
    for name in table.select_dtypes(include=["datetime", "datetimetz"]):
        table[name] = pd.Categorical(table[name].astype(str).mask(table[name].isna()))
    if table.index.name in table.columns:
        table = table.rename_axis(None)
    return table.rename(columns=lambda name: name.replace("/", _STORED_SLASH))


def write_h5ad(adata: AnnData, path: Path) -> None:
    """Write `adata`, which is left as it is."""
    slots = ("layers", "obsm", "varm", "obsp", "varp")
    parts = {
        slot: {key: value for key, value in getattr(adata, slot).items() if key is not None}
        for slot in slots
    }
    with _quietly(), anndata.settings.override(allow_write_nullable_strings=True):
        obs, var = _storable(adata.obs), _storable(adata.var)
        stored = AnnData(adata.X, obs=obs, var=var, uns=adata.uns, raw=adata.raw, **parts)
        try:
            stored.write_h5ad(path, convert_strings_to_categoricals=False)
        except (TypeError, ValueError, anndata._io.specs.registry.IORegistryError) as error:
            where = " ".join(getattr(error, "__notes__", []))
            raise InputError(
                f"Part of the data has no form in an .h5ad file: {error}. {where}. Remove it."
            ) from error
