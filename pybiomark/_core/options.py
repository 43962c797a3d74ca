"""Checking the options that a caller gives."""

import difflib
import math
import numbers
from collections.abc import Iterable
from typing import Any

import numpy as np

from pybiomark._core.errors import InputError
from pybiomark._core.messages import listed


def one_of(name: Any, choices: Iterable[Any], what: str) -> Any:
    """The choice called `name`, in any letter case; otherwise an error that lists the choices."""
    known = list(choices)
    if name in known:
        return name
    alike = [c for c in known if str(c).strip().casefold() == str(name).strip().casefold()]
    if len(alike) == 1:
        return alike[0]
    close = difflib.get_close_matches(str(name), [str(choice) for choice in known], n=1)
    hint = f" Did you mean {close[0]!r}?" if close else ""
    remedy = f"Choose from: {listed(known, 30)}." if known else "There are none to choose from."
    raise InputError(f"There is no {what} {name!r}.{hint} {remedy}")


def whole_number(value: Any, name: str, minimum: int = 1) -> int:
    """`value` as an int. Floats such as 10.0 pass, because that is how R sends numbers."""
    if not _is_number(value) or not float(value).is_integer() or value < minimum:
        raise InputError(f"{name} must be a whole number of at least {minimum}, not {value!r}.")
    return int(value)


def share(value: Any, name: str, *, allow_zero: bool = False) -> float:
    """`value`, if it is above 0 and at most 1."""
    if not _is_number(value) or not 0 <= value <= 1 or not (value or allow_zero):
        span = "from 0 to 1" if allow_zero else "above 0 and at most 1"
        raise InputError(f"{name} must be a number {span}, not {value!r}.")
    return float(value)


def positive(value: Any, name: str) -> float:
    """`value`, if it is a finite number above zero."""
    if not _is_number(value) or not 0 < value < math.inf:
        raise InputError(f"{name} must be a number above zero, not {value!r}.")
    return float(value)


def _is_number(value: Any) -> bool:
    return isinstance(value, numbers.Real) and not isinstance(value, bool)


def as_list(given: Any) -> list[Any]:
    """None, one thing or several, as a list. A text, a table and an estimator are each one."""
    if given is None:
        return []
    # Asked of the type, since a Series also answers to its labels, and fit is a gene.
    is_one = isinstance(given, str) or any(hasattr(type(given), n) for n in ("columns", "fit"))
    if isinstance(given, Iterable) and not is_one:
        return given.ravel().tolist() if isinstance(given, np.ndarray) else list(given)
    return [given]
