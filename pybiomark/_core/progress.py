"""Progress bars for long work, on a terminal or in a notebook."""

import functools
import logging
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from pybiomark._core.messages import logger

T = TypeVar("T")
_QUIET_SECONDS = 0.5


@functools.cache
def _bars() -> Progress:
    return Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )


def progress(items: Iterable[T], total: int, label: str | None) -> Iterator[T]:
    """Yield `items`, under a bar once they prove slow. Nested bars stack."""
    bars = _bars()
    is_watched = bars.console.is_terminal or bars.console.is_jupyter
    if label is None or not is_watched or not logger.isEnabledFor(logging.INFO):
        yield from items
        return
    started, task = time.monotonic(), bars.add_task(label, total=total)
    try:
        for item in items:
            bars.advance(task)
            if time.monotonic() - started > _QUIET_SECONDS:
                bars.start()
            yield item
    finally:
        bars.remove_task(task)
        if not bars.tasks:
            bars.stop()
