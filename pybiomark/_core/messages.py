"""Telling the user what was decided."""

import logging
import sys
import warnings
from collections.abc import Iterable
from typing import Any

from pybiomark._core.errors import PybiomarkWarning


class _ToStandardError(logging.Handler):
    # Looks the stream up each time, as progress bars and notebooks replace it.
    def emit(self, record: logging.LogRecord) -> None:
        print(self.format(record), file=sys.stderr)


logger = logging.getLogger("pybiomark")
logger.addHandler(_ToStandardError())
logger.setLevel(logger.level or logging.INFO)
logger.propagate = False


def say(*texts: str) -> None:
    """State decisions or facts on standard error."""
    for text in texts:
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
