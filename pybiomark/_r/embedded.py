"""R inside Python, through rpy2."""

import ctypes
import functools
import mmap
import os
import shutil
import signal
import subprocess
import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from pybiomark._core.errors import RError, RUnavailableError
from pybiomark._r import sources
from pybiomark._r.wire import Node

RPY2_IS_MISSING = (
    "rpy2, which runs R inside Python, is missing. Install it with: pip install 'pybiomark[r]'"
)
_REBUILD_RPY2 = (
    "Build it for this R with: pip install --force-reinstall --no-cache-dir --no-binary "
    "rpy2-rinterface 'rpy2-rinterface!=3.6.6,!=3.6.7'"
)
_LIBRARY_PATHS = ("LD_LIBRARY_PATH", "DYLD_FALLBACK_LIBRARY_PATH")
# Under LC_ALL=C, Python still spells paths in UTF-8, and R could open only those in ASCII.
_USE_UTF8 = """local(for (name in c("C.UTF-8", "UTF-8")) {
  if (Sys.getlocale("LC_CTYPE") == "C") suppressWarnings(Sys.setlocale("LC_CTYPE", name))
})"""
_HUGE_PAGE = 1 << 21
_starting = threading.Lock()


def r_home() -> Path:
    """The folder of the R to use. Checked first, since R ends the process if it is wrong."""
    if named := os.environ.get("R_HOME"):
        if not Path(named, "library", "base", "R", "base").is_file():
            raise RUnavailableError(
                f"R_HOME is {named}, which holds no R. Use the R on the PATH with: unset R_HOME"
            )
        return Path(named)
    program = shutil.which("R")
    if program is None:
        raise RUnavailableError(
            "R is not on the PATH. Install it from https://cloud.r-project.org, or on Debian and "
            "Ubuntu with: sudo apt-get install r-base-dev"
        )
    asked = subprocess.run([program, "RHOME"], capture_output=True, text=True, check=False)
    home = Path(asked.stdout.strip())
    if not (home / "library" / "base" / "R" / "base").is_file():
        raise RUnavailableError(f"{program} does not lead to a working R. Install R again.")
    return home


def _check_library(home: Path) -> None:
    """A compiled rpy2 brings the R that it was built for, which crashes on another R's files."""
    from rpy2.situation import get_rlib_path

    if sys.platform != "linux":
        return
    try:
        ctypes.CDLL(get_rlib_path(str(home), "Linux"), mode=os.RTLD_NOLOAD)
    except OSError:
        raise RUnavailableError(
            f"rpy2 was built for another R than that in {home}. {_REBUILD_RPY2}"
        ) from None


@contextmanager
def _process_kept() -> Iterator[None]:
    """Undo what starting R does to the process and R does not need."""
    on_interrupt = signal.getsignal(signal.SIGINT)
    # With R's library path, a child Python would load the system's libpython instead of its own.
    paths = {name: os.environ.get(name) for name in _LIBRARY_PATHS}
    # What an .Rprofile prints must not land in a table on standard output.
    output = os.dup(1)
    os.dup2(2, 1)
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "R is not initialized by the main thread")
            yield
    finally:
        os.dup2(output, 1)
        os.close(output)
        for name, path in paths.items():
            if path is None:
                os.environ.pop(name, None)
            else:
                os.environ[name] = path
        # On the main thread, rpy2 replaces the program's own handler.
        if on_interrupt is not None and signal.getsignal(signal.SIGINT) is not on_interrupt:
            signal.signal(signal.SIGINT, on_interrupt)


@contextmanager
def _signals_deferred() -> Iterator[None]:
    """Run signal handlers after R. Inside rpy2's callbacks, what they raise would be dropped."""
    is_main = threading.current_thread() is threading.main_thread()
    numbers = signal.valid_signals() if is_main else ()
    handlers: dict[int, Any] = {n: act for n in numbers if callable(act := signal.getsignal(n))}
    arrived: dict[int, Any] = {}
    try:
        for number in handlers:
            signal.signal(number, arrived.__setitem__)
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        for number, frame in arrived.items():
            handlers[number](number, frame)


@functools.cache
def _start() -> Any:
    """Start R, unless the user already has, and return the door to our R code."""
    home = r_home()
    if find_spec("rpy2") is None:
        raise RUnavailableError(RPY2_IS_MISSING)
    try:
        from rpy2 import rinterface
    except Exception as error:
        raise RUnavailableError(f"rpy2 cannot load R ({error}). {_REBUILD_RPY2}") from error
    with rinterface.openrlib.rlock:
        if not rinterface.embedded.isinitialized():
            _check_library(home)
            rinterface.embedded.set_initoptions(("R", "--quiet", "--no-save", "--no-restore"))
            try:
                with _process_kept():
                    rinterface.initr(interactive=False)
            except (StopIteration, subprocess.CalledProcessError):
                # rpy2 first asks Rscript for R's environment variables, and takes a reply as given.
                raise RUnavailableError(
                    "R stops as it starts, most often at an error in an .Rprofile file. "
                    "See the cause with: Rscript -e 'invisible(Sys.getenv())'"
                ) from None
            rinterface.evalr(_USE_UTF8)
        with _signals_deferred():
            load = rinterface.evalr(sources.LOADER, envir=rinterface.baseenv)
            return load(str(sources.FOLDER))


def exchange(request: Node) -> Node:
    """Hand a request to R, and return its reply."""
    with _starting:
        answer = _start()
    from rpy2 import rinterface

    # R objects are made and released under the lock alone: none outlives it, even in a traceback.
    with rinterface.openrlib.rlock, _signals_deferred():
        try:
            return _from_r(answer(_to_r(request)))
        except rinterface.embedded.RRuntimeError as error:
            problem = str(error).strip()
    raise RError(f"R stopped: {problem}")


def _memory_of(vector: Any, shape: tuple[int, ...]) -> np.ndarray:
    """A view of an R vector's numbers, valid while the vector is held."""
    from rpy2.rinterface import RTYPES, openrlib

    pointer, kind = {
        RTYPES.REALSXP: (openrlib.REAL, "f8"),
        RTYPES.INTSXP: (openrlib.INTEGER, "i4"),
        RTYPES.RAWSXP: (openrlib.RAW, "u1"),
    }[vector.typeof]
    dtype = np.dtype(kind)
    memory = openrlib.ffi.buffer(pointer(vector.__sexp__._cdata), len(vector) * dtype.itemsize)
    return np.frombuffer(memory, dtype).reshape(shape, order="F")


def is_r_object(value: Any) -> bool:
    """Whether rpy2 made `value`."""
    return "rpy2.rinterface" in sys.modules and hasattr(value, "__sexp__")


def _allocate(values: np.ndarray) -> Any:
    """An R vector with room for `values`."""
    from rpy2.rinterface import RTYPES, FloatSexpVector, baseenv, openrlib
    from rpy2.rinterface_lib._rinterface_capi import SexpCapsule

    mode = {"f": "double", "i": "integer", "u": "raw"}[values.dtype.kind]
    is_large = mode == "double" and values.size * 8 > 2 * _HUGE_PAGE
    if not is_large or sys.platform != "linux" or baseenv["mem.maxVSize"]()[0] < np.inf:
        return baseenv["vector"](mode, float(values.size))
    # Page faults are most of the cost of a large copy, so ask for huge pages as NumPy does, before
    # anything touches the memory. R could not report a failure here; NumPy's trial does.
    np.empty(values.size)
    vector = FloatSexpVector(SexpCapsule(openrlib.rlib.Rf_allocVector(RTYPES.REALSXP, values.size)))
    start = _memory_of(vector, (values.size,)).ctypes.data
    skipped = -start % mmap.PAGESIZE
    ctypes.CDLL(None).madvise(
        ctypes.c_void_p(start + skipped),
        ctypes.c_size_t(values.size * 8 - skipped),
        mmap.MADV_HUGEPAGE,
    )
    return vector


def _to_r(part: Any) -> Any:
    from rpy2.rinterface import IntSexpVector, ListSexpVector, Sexp, StrSexpVector

    if isinstance(part, Sexp):
        return part
    if isinstance(part, str):
        return StrSexpVector([part])
    if isinstance(part, list):
        return ListSexpVector([_to_r(item) for item in part])
    if isinstance(part, dict):
        items = _to_r(list(part.values()))
        items.names = StrSexpVector(list(part))
        return items
    values = np.asarray(part)
    vector = _allocate(values)
    np.copyto(_memory_of(vector, values.shape), values)
    if values.ndim > 1:
        vector.do_slot_assign("dim", IntSexpVector(values.shape))
    return vector


def _from_r(part: Any) -> Any:
    from rpy2.rinterface import NULL, RTYPES

    if part.typeof == RTYPES.S4SXP:
        from rpy2.robjects.methods import RS4

        return RS4(part)
    if part.typeof == RTYPES.STRSXP:
        return part[0]
    if part.typeof == RTYPES.VECSXP:
        items = [_from_r(item) for item in part]
        return items if part.names is NULL else dict(zip(part.names, items, strict=True))
    if part.typeof == RTYPES.RAWSXP:
        return _memory_of(part, (len(part),)).tobytes()
    return _memory_of(part, tuple(part.do_slot("dim"))).copy(order="F")
