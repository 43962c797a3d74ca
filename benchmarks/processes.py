"""The time and memory of whole programs."""

import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

PYBIOMARK = Path(sys.executable).with_name("pybiomark")
# A child's peak memory starts at its parent's, so a small process has to start it.
_LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
try:
    subprocess.run(sys.argv[2:], check=True, timeout=float(sys.argv[1]))
except subprocess.TimeoutExpired:
    pass
print("", time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    printed: str
    is_stopped: bool


def cost_of(
    *arguments: object, cwd: Path | None = None, limit: float = 3600, **environment: str
) -> Cost:
    """Run a program to its end, or for `limit` seconds. Memory is its peak resident size."""
    done = subprocess.run(
        [sys.executable, "-c", _LAUNCHER, *map(str, (limit, *arguments))],
        capture_output=True,
        text=True,
        cwd=cwd,
        env=os.environ | environment,
        check=False,
    )
    if done.returncode:
        raise RuntimeError(f"{arguments} failed:\n{done.stderr}")
    printed, seconds, kilobytes = done.stdout.rsplit(" ", 2)
    return Cost(float(seconds), int(kilobytes) / 1024, printed, float(seconds) >= limit)
