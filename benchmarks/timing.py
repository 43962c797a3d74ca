"""Timing our code beside a peer. Each benchmark module has `run() -> list[Row]`."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from threadpoolctl import threadpool_limits


@dataclass(frozen=True)
class Row:
    """One comparison, in seconds. `target` is the least ratio of the peer's time to ours."""

    work: str
    peer: str
    peer_seconds: float
    our_seconds: float
    target: float
    agreement: str
    """How the two results compare, as measured in this run."""


def best_seconds(work: Callable[[], Any], repeats: int = 3) -> float:
    """The least time that `work` takes on one thread. Use it for both sides, warmed up."""
    times = []
    with threadpool_limits(1):
        for _ in range(repeats):
            start = time.perf_counter()
            work()
            times.append(time.perf_counter() - start)
    return min(times)


def show(rows: Iterable[Row]) -> None:
    """Print the rows as a Markdown table."""
    print("| Work | Peer | Peer's time | Ours | Ratio | Target | Agreement |")
    print("|---|---|---|---|---|---|---|")
    for row in rows:
        ratio = row.peer_seconds / row.our_seconds
        missed = "" if ratio >= row.target else " (missed)"
        print(
            f"| {row.work} | {row.peer} | {row.peer_seconds:.3g} s | {row.our_seconds:.3g} s "
            f"| {ratio:.3g}x | {row.target:g}x{missed} | {row.agreement} |",
            flush=True,
        )
