import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from benchmarks.peers import PEER_RSCRIPT
from pybiomark._core.errors import InputError, PybiomarkWarning, RError, RUnavailableError
from pybiomark._core.parallel import run_jobs
from pybiomark._r.bridge import call
from tests.support import needs

pytestmark = pytest.mark.r


def fresh_python(code, **environment):
    """What a new process prints, free of what an R started here has put in the environment."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("R_")}
    done = subprocess.run(
        [sys.executable, "-W", "error", "-c", code],
        env=inherited | environment,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize(
    ("value", "in_r"),
    [
        (None, "NULL"),
        (True, "TRUE"),
        (3, "3L"),
        (-(2**31), "-2147483648"),
        (2**60 + 1, '"1152921504606846977"'),
        (np.nan, "NA_real_"),
        (Path("a b"), '"a b"'),
        (['"); stop("', None, "NA", ""], 'c("\\"); stop(\\"", NA, "NA", "")'),
        ([1, None], "c(1L, NA)"),
        ([1, 2.5], "c(1, 2.5)"),
        ([False, None], "c(FALSE, NA)"),
        ([1, "a"], 'list(1L, "a")'),
        ([], "list()"),
        ({"a": None, "b": {"d": 1.0}}, "list(a = NULL, b = list(d = 1))"),
        (pd.Categorical([None], ["a"]), 'structure(NA_integer_, levels = "a", class = "factor")'),
        (np.array([[1, 3], [4, 9]]), "structure(c(1L, 4L, 3L, 9L), dim = c(2L, 2L))"),
    ],
)
def test_values_arrive_as_their_natural_r_type(value, in_r):
    assert call("deparse1", expr=value).tolist() == [in_r]


@pytest.mark.parametrize("shape", [(1, 3), (3, 1), (0, 2), (2, 3, 4), (1100, 600)])
@pytest.mark.parametrize("dtype", ["f8", ">f8", "f4", "i4", "?"])
def test_arrays_keep_their_shape_and_values_in_any_memory_order(shape, dtype):
    values = np.random.default_rng(0).uniform(0, 2, shape).round(1).astype(dtype)
    for view in (values, values.T, values[::-1]):
        np.testing.assert_array_equal(call("aperm", a=view), view.T)


def test_results_own_their_memory():
    values = np.ones((1100, 600))
    doubled = call("+", e1=values, e2=values)
    call("gc")
    call("identity", x=np.zeros_like(values))
    doubled += 1
    assert (doubled == 3).all()
    assert (values == 1).all()


def test_only_marked_values_come_back_as_scalars():
    assert call("identity", x="TP53").shape == (1,)
    assert [call("scalar", value=value) for value in ("é", 2, 0.5, True)] == ["é", 2, 0.5, True]


def test_conditions_become_pythons():
    with pytest.warns(PybiomarkWarning, match="NaNs produced"):
        assert np.isnan(call("log", x=-1.0)).all()
    with pytest.raises(RError, match="R stopped: it broke"):
        call("stop", text="it broke")
    with pytest.raises(InputError, match=r"^Too few\. Add some\.$"):
        call("refuse", cause="Too few. ", remedy="Add some.")
    with pytest.raises(RUnavailableError, match=r'not installed.*BiocManager::install\("absent"\)'):
        call("need_package", name="absent")
    with pytest.raises(InputError, match="NUL"):
        call("identity", x="a\0b")
    assert call("sum", x=[1, 2]) == 3


def test_r_prints_nothing_and_keeps_its_global_environment_empty(capfd):
    call("print", x="noise")
    call("message", text="noise")
    assert capfd.readouterr() == ("", "")
    assert not call("exists", x="answer", where=1)
    assert len(call("ls", name=1)) == 0


def total(number):
    return call("sum", x=np.full((200, 50), float(number))).item(), threading.get_ident()


def test_threads_and_workers_each_get_their_own_answer():
    with ThreadPoolExecutor(4) as pool:
        totals, threads = zip(*pool.map(total, range(60)), strict=True)
    assert len(set(threads)) > 1
    assert list(totals) == [10_000 * number for number in range(60)]
    assert [found for found, _ in run_jobs(total, range(8), n_jobs=2)] == list(totals[:8])


def test_worker_processes_start_their_own_r_and_a_signal_handler_stays():
    printed = fresh_python("""
import signal
from joblib import Parallel, delayed
from pybiomark._r.bridge import call
signal.signal(signal.SIGINT, print)
here = call("Sys.getpid").item()
there = Parallel(2, backend="loky")(delayed(call)("Sys.getpid") for _ in range(2))
print(here not in [pid.item() for pid in there], signal.getsignal(signal.SIGINT) is print)
""")
    assert printed.split() == ["True", "True"]


@pytest.mark.parametrize("path", [None, "/opt/lib"])
def test_child_pythons_keep_their_own_libraries(path, monkeypatch):
    monkeypatch.delenv("LD_LIBRARY_PATH", raising=False)
    code = """
import subprocess, sys
from pybiomark._r.bridge import call
call("need_package", name="stats")
child = "import os, ssl; print(os.environ.get('LD_LIBRARY_PATH'))"
subprocess.run([sys.executable, "-c", child], check=True)
"""
    assert fresh_python(code, **({"LD_LIBRARY_PATH": path} if path else {})) == f"{path}\n"


def test_r_starts_late_and_from_any_thread():
    printed = fresh_python("""
import sys
from concurrent.futures import ThreadPoolExecutor
from pybiomark._r.bridge import call
print("rpy2" in sys.modules)
with ThreadPoolExecutor(3) as pool:
    print(*pool.map(lambda n: call("sum", x=[n, 1]).item(), range(3)))
print(call("sum", x=[3, 1]).item())
""")
    assert printed.split() == ["False", "1", "2", "3", "4"]


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_a_signal_during_an_r_call_is_not_lost(name):
    printed = fresh_python(f"""
import signal
from pybiomark._r.bridge import call
from rpy2 import rinterface
signal.signal(signal.{name}, signal.default_int_handler)
call("sum", x=1)
rinterface.evalr('''work <- function() {{
  tools::pskill(Sys.getpid(), tools::{name})
  for (i in 1:1e6) i
}}''')
try:
    call("work")
except KeyboardInterrupt:
    print("stopped", call("sum", x=[1, 2]).item())
""")
    assert printed == "stopped 3\n"


def test_paths_beyond_ascii_open_in_the_c_locale(tmp_path):
    file = tmp_path / "données.rds"
    code = f"from pybiomark._r.bridge import call; call('saveRDS', object=1, file={str(file)!a})"
    fresh_python(code, LC_ALL="C")
    assert file.is_file()


TRY_R = """
from pybiomark import RUnavailableError
from pybiomark._r.bridge import call
try:
    print(call("describe_r", packages=["stats"])["home"])
except RUnavailableError as error:
    print(error)
"""


def test_a_missing_r_or_rpy2_is_explained(tmp_path):
    assert "apt-get install r-base-dev" in fresh_python(TRY_R, PATH=str(tmp_path))
    assert "unset R_HOME" in fresh_python(TRY_R, R_HOME=str(tmp_path))
    without_rpy2 = f"import sys; sys.modules['rpy2'] = None{TRY_R}"
    assert "pip install 'pybiomark[r]'" in fresh_python(without_rpy2)


def test_an_r_profile_is_obeyed_off_standard_output_and_its_failure_explained(tmp_path):
    profile = tmp_path / "profile.R"
    profile.write_text('cat("Welcome"); options(greeted = TRUE, warn = 2)\n')
    code = "from pybiomark._r.bridge import call; print(call('getOption', x='greeted').item())"
    assert fresh_python(code, R_PROFILE_USER=str(profile)) == "True\n"
    profile.write_text("library(absent)\n")
    assert "error in an .Rprofile" in fresh_python(TRY_R, R_PROFILE_USER=str(profile))


def test_another_r_than_rpy2_was_built_for_never_aborts_python():
    needs(PEER_RSCRIPT.exists(), "a second R")
    home = PEER_RSCRIPT.resolve().parents[1] / "lib" / "R"
    assert str(home) in fresh_python(TRY_R, R_HOME=str(home))
