"""Telling the user what was decided, and wording the common complaints."""

import difflib
import logging
import numbers
import sys
import warnings
from collections.abc import Iterable
from typing import Any

from pybiomark._core.errors import InputError, PybiomarkWarning


class _ToStandardError(logging.Handler):
    # Looks the stream up each time, as progress bars and notebooks replace it.
    def emit(self, record: logging.LogRecord) -> None:
        print(self.format(record), file=sys.stderr)


logger = logging.getLogger("pybiomark")
logger.addHandler(_ToStandardError())
logger.setLevel(logger.level or logging.INFO)
logger.propagate = False


def say(text: str) -> None:
    """State a decision or a fact on standard error."""
    logger.info("%s", text)


def warn(text: str) -> None:
    """Warn that the result may mislead."""
    warnings.warn(text, PybiomarkWarning, stacklevel=3)


def listed(names: Iterable[Any], limit: int = 8) -> str:
    """The first few names, and how many more there are."""
    texts = [str(name) for name in names]
    more = f" and {len(texts) - limit:,} more" if len(texts) > limit else ""
    return ", ".join(texts[:limit]) + more


def counted(number: int, noun: str) -> str:
    """A number with its noun: "1 gene", "12,600 genes"."""
    return f"{number:,} {noun}" + ("" if number == 1 else "es" if noun.endswith("s") else "s")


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
    is_number = isinstance(value, numbers.Real) and not isinstance(value, bool)
    if not is_number or not float(value).is_integer() or value < minimum:
        raise InputError(f"{name} must be a whole number of at least {minimum}, not {value!r}.")
    return int(value)
