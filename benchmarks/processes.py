"""The time and memory of whole programs."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

PYBIOMARK = Path(sys.executable).with_name("pybiomark")


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    printed: str


def cost_of(*arguments: object, cwd: Path | None = None, **environment: str) -> Cost:
    """Run a program to its end. Memory is its peak resident size."""
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, arguments)),
            stdout=output,
            stderr=errors,
            cwd=cwd,
            env=os.environ | environment,
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - start, status
        output.seek(0), errors.seek(0)
        if status:
            raise RuntimeError(f"{arguments} failed:\n{errors.read()}")
        return Cost(seconds, usage.ru_maxrss / 1024, output.read())
