"""Calling the functions of `r_scripts/R`, through rpy2 or, inside R, through reticulate."""

from typing import Any

from pybiomark._core.errors import InputError, RError, RUnavailableError
from pybiomark._core.messages import warn
from pybiomark._r import embedded, hosted
from pybiomark._r.wire import decode, encode

_ERRORS = {"pybiomark_input_error": InputError, "pybiomark_unavailable": RUnavailableError}


def call(function: str, /, **arguments: Any) -> Any:
    """Run an R function of this package. R starts at the first call; any thread may call.

    Arrays keep their shape, so pass `x.T` for genes in rows; a matrix is copied once each way.
    Lists of one kind of scalar become vectors, other lists and dictionaries lists, and None NULL.
    Data frames, categoricals, times and sparse matrices cross too.

    An R vector comes back as an array whatever its length, unless R wraps it in `scalar()`. Names
    of vectors and dimnames stay behind. Integer and logical vectors with gaps come back as
    pandas' nullable arrays, and text as an array of objects with None for gaps.

    Raises:
        RUnavailableError: R, rpy2, or a package asked for with `need_package()` is missing.
        InputError: The function called `refuse()`.
        RError: R stopped for any other reason. Its warnings become `PybiomarkWarning`.
    """
    side = hosted if hosted.is_inside_r() else embedded
    reply = side.exchange(encode({"name": function, "arguments": arguments}))
    for text in decode(reply["warnings"]):
        warn(text)
    if "error" in reply:
        kind, text = decode(reply["error"])
        raise _ERRORS[kind](text) if kind in _ERRORS else RError(f"R stopped: {text}")
    return decode(reply["value"])
