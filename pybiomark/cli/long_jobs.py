"""What every command with `--jobs` also gets: resuming, and `--scheduler`."""

import functools
import hashlib
import inspect
import shutil
import sys
import time
from collections.abc import Callable
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Annotated, Any

import typer

_ABANDONED_SECONDS = 30 * 24 * 3600
_SCHEDULER = inspect.Parameter(
    "scheduler",
    inspect.Parameter.KEYWORD_ONLY,
    default=None,
    annotation=Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
    ],
)


def _unfinished_folder() -> Path:
    """A folder in the user's cache for this very command. Those long abandoned are cleared."""
    from platformdirs import user_cache_path

    root = user_cache_path("pybiomark") / "unfinished"
    for folder in root.glob("*"):
        with suppress(OSError):
            if time.time() - folder.stat().st_mtime > _ABANDONED_SECONDS:
                shutil.rmtree(folder)
    return root / hashlib.sha256(repr((Path.cwd(), sys.argv[1:])).encode()).hexdigest()[:24]


def as_long_job(command: Callable[..., None]) -> Callable[..., None]:
    """`command`, made resumable and given `--scheduler`, if it works in parallel."""
    signature = inspect.signature(command, eval_str=True)
    if "jobs" not in signature.parameters:
        return command

    @functools.wraps(command)
    def run(*, scheduler: str | None, **options: Any) -> None:
        from pybiomark._core.cluster import on_cluster
        from pybiomark._core.resume import resumable

        with resumable(_unfinished_folder()), on_cluster(scheduler) if scheduler else nullcontext():
            command(**options)

    vars(run)["__signature__"] = signature.replace(
        parameters=[*signature.parameters.values(), _SCHEDULER]
    )
    return run
