"""The one way to spread work over cores or a cluster."""

import threading
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import joblib
import numpy as np
from numpy.typing import NDArray

from pybiomark._core.errors import InputError
from pybiomark._core.progress import progress

T = TypeVar("T")
_this_thread = threading.local()


def spawn_seeds(random_state: Any, count: int) -> NDArray[np.uint64]:
    """One seed for each unit of work. The first k do not depend on `count`."""
    if isinstance(random_state, np.random.RandomState):
        random_state = random_state.randint(2**31)
    if isinstance(random_state, float) and random_state.is_integer():
        random_state = int(random_state)
    return np.random.default_rng(random_state).integers(2**64, size=count, dtype=np.uint64)


def worker_count(n_jobs: int | None) -> int:
    """How many units `run_jobs` would work on at once, called from here."""
    if n_jobs is not None and (n_jobs == 0 or n_jobs != int(n_jobs)):
        raise InputError(f"n_jobs must be a number of workers, or -1 for all, not {n_jobs!r}.")
    if getattr(_this_thread, "is_worker", False):
        return 1
    return int(joblib.effective_n_jobs(n_jobs and int(n_jobs)))


def _as_worker(function: Callable[..., T], unit: Any, *shared: Any) -> T:
    _this_thread.is_worker = True
    try:
        return function(unit, *shared)
    finally:
        _this_thread.is_worker = False


def run_jobs(
    function: Callable[..., T],
    units: Sequence[Any],
    *shared: Any,
    n_jobs: int | None,
    label: str | None = None,
) -> list[T]:
    """`[function(unit, *shared) for unit in units]`, in parallel.

    Workers are threads unless the caller has chosen another joblib back end, so `function` must
    be picklable and return its result. Inside a worker, further calls run one by one. Work with a
    `label` gets a progress bar.
    """
    workers = min(worker_count(n_jobs), len(units))
    if workers <= 1:
        results = (function(unit, *shared) for unit in units)
    else:
        results = joblib.Parallel(workers, prefer="threads", return_as="generator")(
            joblib.delayed(_as_worker)(function, unit, *shared) for unit in units
        )
    shown = None if getattr(_this_thread, "is_worker", False) else label
    return list(progress(results, len(units), shown))
