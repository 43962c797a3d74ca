"""AnnData's own file format."""

import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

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
    with _quietly():
        for slot in ("obs", "var", "uns", "obsm", "varm"):
            setattr(adata, slot, _each_table(getattr(adata, slot), _as_named))
    if adata.X is None:
        layer = next((name for name in adata.layers if name is not None), None)
        if layer is None:
            raise InputError(f"{path} holds annotation but no values.")
        adata.X = adata.layers[layer]
        note(adata, f"The file has no main matrix, so the layer {layer!r} is used.")
    return adata


def storable(table: pd.DataFrame) -> pd.DataFrame:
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
    return table.rename_axis(None) if table.index.name in table.columns else table


def _as_stored(table: pd.DataFrame) -> pd.DataFrame:
    return storable(table).rename(columns=lambda name: name.replace("/", _STORED_SLASH))


def _as_named(table: pd.DataFrame) -> pd.DataFrame:
    return table.rename(columns=lambda name: name.replace(_STORED_SLASH, "/"))


def _each_table(part: Any, change: Callable[[pd.DataFrame], pd.DataFrame]) -> Any:
    """`part`, with every table in it changed, however deep."""
    if isinstance(part, Mapping):
        return {key: _each_table(value, change) for key, value in part.items() if key is not None}
    return change(part) if isinstance(part, pd.DataFrame) else part


def write_h5ad(adata: AnnData, path: Path) -> None:
    """Write `adata`, which is left as it is."""
    slots = ("obs", "var", "uns", "layers", "obsm", "varm", "obsp", "varp")
    parts = {slot: _each_table(getattr(adata, slot), _as_stored) for slot in slots}
    with _quietly(), anndata.settings.override(allow_write_nullable_strings=True):
        stored = AnnData(adata.X, raw=adata.raw, **parts)
        try:
            stored.write_h5ad(path, convert_strings_to_categoricals=False)
        except (TypeError, ValueError, anndata._io.specs.registry.IORegistryError) as error:
            where = " ".join(getattr(error, "__notes__", []))
            raise InputError(
                f"Part of the data has no form in an .h5ad file: {error}. {where}. Remove it."
            ) from error
