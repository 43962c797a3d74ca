"""The one resampling loop."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from pybiomark._core.parallel import run_jobs
from pybiomark.resampling.folds import Fold
from pybiomark.resampling.samples import Samples, SampleSource

T = TypeVar("T")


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
