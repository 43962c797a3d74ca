"""The one resampling loop."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from pybiomark._core.cluster import active_client
from pybiomark._core.parallel import run_jobs, worker_count
from pybiomark.resampling.folds import Fold
from pybiomark.resampling.samples import Samples, SampleSource

T = TypeVar("T")
_SPARE_BYTES = 150e6


def _run_fold(fold: Fold, work: Callable[[Samples, Samples], T], samples: SampleSource) -> T:
    return work(samples.take(fold.train), samples.take(fold.test).unlabelled())


def run_folds(
    work: Callable[[Samples, Samples], T],
    samples: SampleSource,
    folds: Sequence[Fold],
    *,
    n_jobs: int | None,
    label: str | None = None,
) -> list[T]:
    """Call `work(train, test)` for each fold, on copies that it may overwrite.

    `test` comes without labels, so nothing that `work` does can depend on them.
    """
    return run_jobs(_run_fold, folds, work, samples, n_jobs=n_jobs, label=label)


def folds_at_once(samples: SampleSource, copies: float, n_jobs: int | None) -> int | None:
    """Workers for folds that each take `copies` times the values' memory.

    By default, all together get twice the values' size.
    """
    if n_jobs != -1 or active_client() is not None:
        return n_jobs
    size = 8 * len(samples.labels) * len(samples.var)
    return max(1, min(int((2 * size + _SPARE_BYTES) / (copies * size)), worker_count(-1)))
