"""The one compilation policy: cached on disk, free of the GIL, and announced."""

from collections.abc import Callable
from typing import Any

import numba
from numba.core import event

from pybiomark._core.messages import say

_POLICY: dict[str, Any] = {"cache": True, "nogil": True, "error_model": "numpy"}
_Function = Callable[..., Any]


def kernel(function: _Function) -> _Function:
    """Compile `function` on first use, with exact floating-point rules."""
    return numba.njit(**_POLICY)(function)


def fast_kernel(function: _Function) -> _Function:
    """As `kernel`, but sums may be reordered, and values must be finite."""
    return numba.njit(**_POLICY, fastmath=True)(function)


def lean_kernel(function: _Function) -> _Function:
    """As `kernel`, but it may not allocate arrays, and so spends no time counting references."""
    return numba.njit(**_POLICY, _nrt=False)(function)


def inlined(function: _Function) -> _Function:
    """A small piece of a kernel, compiled into each of its callers."""
    return numba.njit(**_POLICY, forceinline=True, no_cpython_wrapper=True)(function)


class _Announcer(event.Listener):
    has_spoken = False

    def on_start(self, compilation: Any) -> None:
        is_ours = compilation.data["dispatcher"].py_func.__module__.startswith("pybiomark.")
        if is_ours and not self.has_spoken:
            self.has_spoken = True
            say("Compiling for this processor. This happens once, and takes under a minute.")

    def on_end(self, compilation: Any) -> None:
        """Nothing to add once it is done."""


event.register("numba:compile", _Announcer())
