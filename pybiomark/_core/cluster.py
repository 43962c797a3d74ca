"""Running on a Dask cluster, through joblib's back end."""

import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import joblib

from pybiomark._core.errors import PybiomarkError
from pybiomark._core.messages import say

_CONNECT_SECONDS = 10


@contextmanager
def on_cluster(scheduler: Any) -> Iterator[None]:
    """Send folds, runs, bootstraps and permutations within the block to a Dask cluster.

    Args:
        scheduler: A scheduler's address, such as "tcp://127.0.0.1:8786", or a `Client`.
    """
    try:
        from distributed import Client
    except ImportError as error:
        raise PybiomarkError('A cluster needs Dask: pip install "pybiomark[dask]".') from error
    with ExitStack() as stack:
        try:
            client = scheduler
            if not isinstance(scheduler, Client):
                client = stack.enter_context(Client(scheduler, timeout=_CONNECT_SECONDS))
        except (OSError, ValueError) as error:
            raise PybiomarkError(
                f"No Dask scheduler answers at {scheduler} ({error}). Start one with "
                "`dask scheduler`, and give the address that it prints."
            ) from error
        if not client.nthreads():
            say("Waiting for a Dask worker to join.")
            client.wait_for_workers(1)
        with client.as_current(), joblib.parallel_config(backend="dask"):
            yield


def active_client() -> Any:
    """The Dask client behind joblib's current back end, or None."""
    return getattr(joblib.parallel.get_active_backend()[0], "client", None)


class _Sealed:
    """Hides a value from Dask, which would search its containers for tasks."""

    def __init__(self, value: Any) -> None:
        self.value = value

    def __call__(self) -> Any:
        return self.value


def shared_with_workers(client: Any, value: Any) -> Any:
    """A future that each worker fetches once.

    Unlike scattered data, the result of a task comes back when its only holder dies.
    """
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        return client.submit(_Sealed(value), pure=False)
