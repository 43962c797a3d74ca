"""Keeping finished units of long work, so that an interrupted run goes on where it stopped."""

import pickle
import shutil
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import joblib

from pybiomark._core.errors import InputError
from pybiomark._core.files import PathLike, atomic_file
from pybiomark._core.messages import counted, say

_SUFFIX = ".unit"
_WORTH_KEEPING_SECONDS = 1.0


@dataclass
class _Store:
    folder: Path
    earlier: set[str]
    """The units that were there at the start. With none, nothing is hashed until work is slow."""


_store: ContextVar[_Store | None] = ContextVar("store", default=None)


@contextmanager
def resumable(folder: PathLike) -> Iterator[None]:
    """Keep finished folds and runs in `folder` until the block ends without an error.

    Running the block again after an interruption reuses them, if the data, the options and the
    code are the same. The files are pickles: use a folder that only you can write to.
    """
    place = Path(folder)
    earlier = {file.name for file in place.glob(f"*{_SUFFIX}")}
    if earlier:
        say(f"Found {counted(len(earlier), 'finished unit')} of an interrupted run.")
    token = _store.set(_Store(place, earlier))
    try:
        yield
    finally:
        _store.reset(token)
    for file in place.glob(f"*{_SUFFIX}"):
        file.unlink(missing_ok=True)
    if place.is_dir() and all(left.name.startswith(".writing-") for left in place.iterdir()):
        shutil.rmtree(place, ignore_errors=True)


@cache
def _code() -> str:
    """A digest of this package and the libraries that its results depend on."""
    from importlib.metadata import version

    sources = [file.read_bytes() for file in sorted(Path(__file__).parents[1].rglob("*.py"))]
    return str(joblib.hash([sources, *map(version, ("numpy", "scipy", "scikit-learn"))]))


class Ledger:
    """The results of one call of `run_jobs`, named by a digest of all that they depend on."""

    def __init__(self, work: Any, units: Sequence[Any]) -> None:
        self._store, self._work, self._units = _store.get(), work, units
        self._started, self._unsaved = time.monotonic(), list[int]()
        self.results: dict[int, Any] = {}
        if self._store is not None and self._store.earlier:
            for index in range(len(units)):
                file = self._store.folder / self._name(index)
                if file.name in self._store.earlier:
                    self._load(index, file)

    def _load(self, index: int, file: Path) -> None:
        # A power cut can leave a file short; its unit is then simply done again.
        with suppress(OSError, EOFError, pickle.UnpicklingError):
            self.results[index] = pickle.loads(file.read_bytes())

    @cached_property
    def _digest(self) -> str:
        # Processors have instructions for SHA-1, and none for joblib's default.
        return str(joblib.hash((_code(), self._work), "sha1"))

    def _name(self, index: int) -> str:
        return f"{joblib.hash((self._digest, index, self._units[index]))}{_SUFFIX}"

    def add(self, index: int, result: Any) -> None:
        """Record a finished unit. Once the work has proved slow, all so far go to disk."""
        self.results[index] = result
        self._unsaved.append(index)
        if self._store is None or time.monotonic() - self._started < _WORTH_KEEPING_SECONDS:
            return
        while self._unsaved:
            index = self._unsaved.pop()
            try:
                with atomic_file(self._store.folder / self._name(index)) as scratch:
                    scratch.write_bytes(pickle.dumps(self.results[index]))
            except InputError as error:
                say(f"The run goes on, but cannot be resumed if it is stopped. {error}")
                _store.set(None)
                self._store = None
                return
