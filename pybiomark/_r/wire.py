"""Values as trees of plain nodes, which rpy2 and reticulate both carry unchanged.

A node is a dictionary with a `type`. Its other entries are float64 or int32 arrays, byte arrays,
nodes, or lists of nodes. `r_scripts/R/wire.R` is the other end.
"""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types

from pybiomark._core.errors import InputError

Node = dict[str, Any]

_NA_INTEGER = np.iinfo(np.int32).min
EXACT_IN_DOUBLE = 2**53
_NUMBERS_AS = {
    "boolean": "boolean",
    "integer": "Int64",
    "floating": "float64",
    "decimal": "float64",
}


@dataclass(frozen=True)
class Untouched:
    """An object of either language, which the other only passes along."""

    value: Any


def encode(value: Any) -> Node:
    """The node for a value. Raises TypeError if R has nothing like it."""
    if value is None:
        return {"type": "null"}
    if isinstance(value, Untouched):
        return {"type": "untouched", "object": value.value}
    if isinstance(value, os.PathLike):
        return encode(os.fspath(value))
    if isinstance(value, Mapping):
        return _list(value.values()) | {"names": _text([str(key) for key in value])}
    if isinstance(value, pd.DataFrame):
        is_numbered = value.index.equals(pd.RangeIndex(len(value)))
        return _list(column for _, column in value.items()) | {
            "type": "frame",
            "names": _text(value.columns.astype(str)),
            "rows": encode(len(value)) if is_numbered else _text(value.index.astype(str)),
        }
    if hasattr(value, "tocsc"):
        return _sparse(value)
    if types.is_scalar(value):
        return _vector(pd.Series([value]))
    if isinstance(value, list | tuple):
        return _vector(pd.Series(value, dtype=object)) if is_vector(value) else _list(value)
    if isinstance(value, np.ma.MaskedArray):
        return encode(np.where(np.ma.getmaskarray(value), np.array(None), value.data))
    if isinstance(value, np.ndarray) and value.ndim > 1:
        if value.dtype.kind == "f":
            return {"type": "double", "values": value}
        flat = _vector(pd.Series(np.asarray(value).ravel(order="F")))
        return {"type": "array", "values": flat, "dim": np.array(value.shape, dtype=np.int32)}
    if isinstance(value, np.ndarray):
        return _vector(pd.Series(np.atleast_1d(value), copy=False))
    if isinstance(value, pd.Series | pd.Index | pd.api.extensions.ExtensionArray):
        return _vector(pd.Series(value, copy=False))
    raise TypeError(f"R has nothing like a {type(value).__name__}")


def is_vector(items: Any) -> bool:
    """Whether the items are scalars of one kind, not all missing."""
    kind = types.infer_dtype(pd.Series(items, dtype=object).dropna())
    return kind not in ("mixed", "mixed-integer", "empty", "unknown-array")


def _list(items: Any) -> Node:
    return {"type": "list", "items": [encode(item) for item in items]}


def _vector(values: pd.Series) -> Node:
    if isinstance(values.dtype, pd.SparseDtype):
        values = values.sparse.to_dense()
    if types.is_object_dtype(values):
        values = _typed(values)
    if isinstance(values.dtype, pd.CategoricalDtype):
        return {
            "type": "ordered" if values.cat.ordered else "factor",
            "values": _integers(values.cat.codes.astype("Int32").mask(values.isna()) + 1),
            "levels": _text([str(level) for level in values.cat.categories]),
        }
    if types.is_bool_dtype(values):
        return {"type": "logical", "values": _integers(values)}
    if types.is_integer_dtype(values):
        largest = max(-int(values.min()), int(values.max())) if values.count() else 0
        if largest > EXACT_IN_DOUBLE:
            return _text(values.astype("string"))
        if largest < -_NA_INTEGER:
            return {"type": "integer", "values": _integers(values)}
    if types.is_complex_dtype(values):
        numbers = values.to_numpy(np.complex128)
        return {"type": "complex", "real": numbers.real, "imaginary": numbers.imag}
    if types.is_numeric_dtype(values):
        return {"type": "double", "values": _doubles(values)}
    if values.dtype.kind == "m":
        return {"type": "duration", "values": _doubles(values.dt.total_seconds())}
    if values.dtype.kind == "M":
        return _times(pd.DatetimeIndex(values))
    return _text(values.astype("string"))


def _typed(objects: pd.Series) -> pd.Series:
    """Python objects under the type that they share."""
    known = objects.dropna()
    kind = types.infer_dtype(known).replace("mixed-integer-float", "floating")
    if kind in _NUMBERS_AS:
        try:
            return objects.where(objects.notna(), None).astype(_NUMBERS_AS[kind])
        except (OverflowError, TypeError):
            return objects
    if kind in ("date", "datetime", "datetime64"):
        return pd.to_datetime(objects)
    if not all(map(types.is_scalar, known if "mixed" in kind else ())):
        raise TypeError("R has no vector of such objects")
    return objects


def _integers(values: pd.Series) -> np.ndarray:
    if isinstance(values.dtype, np.dtype):
        return values.to_numpy(np.int32)
    return values.astype("Int32").to_numpy(np.int32, na_value=_NA_INTEGER)


def _doubles(values: pd.Series | pd.Index) -> np.ndarray:
    return values.to_numpy(np.float64, na_value=np.nan)


def _times(times: pd.DatetimeIndex) -> Node:
    seconds = _doubles((times - pd.Timestamp(0, unit="s", tz=times.tz and "UTC")).total_seconds())
    if times.tz is None and times.equals(times.normalize()):
        return {"type": "date", "values": seconds / 86400}
    # R knows zones by name only, so a bare offset becomes the same instant in UTC.
    zone = getattr(times.tz, "key", None) or getattr(times.tz, "zone", None) or "UTC"
    return {"type": "time", "values": seconds, "zone": _text([zone])}


def _text(values: Any) -> Node:
    """Strings as one run of bytes, as rpy2 and reticulate are slow with them one by one."""
    texts = np.array(values, dtype=object)
    is_missing = pd.isna(texts)
    texts[is_missing] = ""
    joined = "\0".join([*texts, ""])
    if joined.count("\0") != len(texts):
        raise InputError("R cannot hold text with a NUL character. Remove it.")
    return {
        "type": "character",
        "bytes": bytearray(joined, "utf-8", "surrogateescape"),
        "missing": is_missing.astype(np.int32),
    }


def _sparse(matrix: Any) -> Node:
    columns = matrix.tocsc()
    if not columns.has_canonical_format:
        columns = columns.copy()
        columns.sum_duplicates()
    return {
        "type": "sparse",
        "values": columns.data.astype(np.float64, copy=False),
        "rows": columns.indices.astype(np.int32, copy=False),
        "starts": columns.indptr.astype(np.int32, copy=False),
        "dim": np.array(columns.shape, dtype=np.int32),
    }


def decode(node: Node) -> Any:
    """The value of a node, whose arrays it may overwrite and keep."""
    return _DECODERS[node["type"]](node)


def _decode_doubles(node: Node) -> np.ndarray:
    values = node["values"]
    # R's NA is a signalling NaN, about which NumPy would warn at every operation.
    if node["has_missing"][0]:
        values[np.isnan(values)] = np.nan
    return values


def _decode_integers(node: Node) -> Any:
    values, is_logical = node["values"], node["type"] == "logical"
    if not node["has_missing"][0]:
        return values.astype(bool) if is_logical else values
    is_missing = values == _NA_INTEGER
    if values.ndim > 1:
        return np.where(is_missing, np.nan, values)
    if is_logical:
        return pd.arrays.BooleanArray(values == 1, is_missing)
    return pd.arrays.IntegerArray(values, is_missing)


def _decode_text(node: Node) -> np.ndarray:
    texts = np.array(node["bytes"].decode("utf-8", "replace").split("\0")[:-1], dtype=object)
    texts[node["missing"] == 1] = None
    return texts


def _decode_factor(node: Node) -> pd.Categorical:
    codes = np.maximum(node["values"], 0) - 1
    return pd.Categorical.from_codes(
        codes, list(decode(node["levels"])), ordered=node["type"] == "ordered"
    )


def _microseconds(node: Node, per_unit: float, dtype: str) -> np.ndarray:
    counts = np.round(_decode_doubles(node) * per_unit)
    is_known = np.isfinite(counts)
    return np.where(is_known, counts, np.iinfo(np.int64).min).astype(np.int64).view(dtype)


def _decode_time(node: Node) -> Any:
    times = pd.DatetimeIndex(_microseconds(node, 1e6, "M8[us]"), tz="UTC")
    return times.tz_convert(decode(node["zone"])[0]).array


def _decode_list(node: Node) -> list[Any] | dict[str, Any]:
    items = [decode(item) for item in node["items"]]
    return dict(zip(decode(node["names"]), items, strict=True)) if "names" in node else items


def _decode_frame(node: Node) -> pd.DataFrame:
    rows = decode(node["rows"])
    index = pd.Index(list(rows)) if rows.dtype == object else pd.RangeIndex(rows[0])
    frame = pd.DataFrame(dict(enumerate(map(decode, node["items"]))), index=index)
    return frame.set_axis(list(decode(node["names"])), axis="columns")


def _decode_sparse(node: Node) -> Any:
    from scipy.sparse import csc_matrix

    parts = (_decode_doubles(node), node["rows"], node["starts"])
    return csc_matrix(parts, shape=tuple(node["dim"]))


def _decode_scalar(node: Node) -> Any:
    (value,) = decode(node["value"]).tolist()
    return None if value is pd.NA else value


_DECODERS: dict[str, Callable[[Node], Any]] = {
    "null": lambda node: None,
    "untouched": lambda node: node["object"],
    "double": _decode_doubles,
    "integer": _decode_integers,
    "logical": _decode_integers,
    "complex": lambda node: node["real"] + 1j * node["imaginary"],
    "character": _decode_text,
    "array": lambda node: np.asarray(decode(node["values"])).reshape(node["dim"], order="F"),
    "factor": _decode_factor,
    "ordered": _decode_factor,
    "date": lambda node: _microseconds(node, 86400e6, "M8[us]"),
    "duration": lambda node: _microseconds(node, 1e6, "m8[us]"),
    "time": _decode_time,
    "list": _decode_list,
    "frame": _decode_frame,
    "sparse": _decode_sparse,
    "scalar": _decode_scalar,
}
