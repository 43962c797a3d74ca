"""Python inside R, through reticulate: the host's R does the work, and rpy2 is not needed."""

import ctypes
import queue
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

import numpy as np

from pybiomark._r import sources
from pybiomark._r.wire import Node

_answer: Callable[[Node], Node] | None = None
_waiting: queue.SimpleQueue[tuple[Node, Future[Node]]] = queue.SimpleQueue()


def is_inside_r() -> bool:
    """Whether reticulate started this Python; `rpycall` is the module that it builds in."""
    return "rpycall" in sys.builtin_module_names or "rpycall" in sys.modules


def use_callback(answer: Callable[[Node], Node]) -> None:
    """Send all calls to the R package's own `answer`."""
    global _answer
    _answer = answer


def owned(part: Any) -> Any:
    """A node with copies of its arrays, which reticulate lends from R's memory."""
    if isinstance(part, dict):
        return {key: owned(item) for key, item in part.items()}
    if isinstance(part, list):
        return [owned(item) for item in part]
    return part.copy(order="F") if isinstance(part, np.ndarray) else part


def _ask(request: Node) -> Node:
    global _answer
    if _answer is None:
        # After a plain reticulate::import(), R is reached through reticulate's `r` object.
        _answer = sys.modules["__main__"].r[sources.LOADER](str(sources.FOLDER))
    return owned(_answer(request))


@ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p)
def _serve_one(_: int) -> int:
    request, reply = _waiting.get()
    try:
        reply.set_result(_ask(request))
    except BaseException as error:
        reply.set_exception(error)
    return 0


def exchange(request: Node) -> Node:
    """Hand a request to R, and return its reply.

    The host's R may run on the main thread only. Another thread's request is served there between
    two Python instructions, as while joblib polls its workers.
    """
    if threading.current_thread() is threading.main_thread():
        return _ask(request)
    reply: Future[Node] = Future()
    _waiting.put((request, reply))
    while ctypes.pythonapi.Py_AddPendingCall(_serve_one, None) != 0:
        threading.Event().wait(0.01)
    return reply.result()
