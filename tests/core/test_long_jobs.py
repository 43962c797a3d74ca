import os
import signal
import subprocess
import time

import pytest
from distributed import Client, LocalCluster

import pybiomark as pb
from benchmarks.processes import PYBIOMARK
from pybiomark._core import resume
from pybiomark._core.parallel import run_jobs
from tests.support import command, simulate

calls = []


def multiply(unit, factor):
    calls.append(unit)
    if unit == int(os.environ.get("STOP_AT", -1)):
        raise KeyboardInterrupt
    return unit * factor


@pytest.fixture
def interrupted(tmp_path, monkeypatch):
    monkeypatch.setattr(resume, "_WORTH_KEEPING_SECONDS", 0)
    monkeypatch.setenv("STOP_AT", "3")
    with pytest.raises(KeyboardInterrupt), pb.resumable(tmp_path / "work"):
        run_jobs(multiply, range(5), 10, n_jobs=1)
    monkeypatch.delenv("STOP_AT")
    calls.clear()
    return tmp_path / "work"


def test_only_unfinished_units_are_done_again(interrupted):
    with pb.resumable(interrupted):
        assert run_jobs(multiply, range(5), 10, n_jobs=2) == [0, 10, 20, 30, 40]
    assert sorted(calls) == [3, 4]
    assert not interrupted.exists()


def test_changed_input_reuses_nothing(interrupted):
    with pb.resumable(interrupted):
        assert run_jobs(multiply, range(5), 7, n_jobs=1) == [0, 7, 14, 21, 28]
    assert calls == [0, 1, 2, 3, 4]


def test_a_file_cut_short_is_done_again(interrupted):
    next(interrupted.iterdir()).write_bytes(b"")
    with pb.resumable(interrupted):
        assert run_jobs(multiply, range(5), 10, n_jobs=1) == [0, 10, 20, 30, 40]
    assert len(calls) == 3


def cohort():
    return simulate(n_genes=300, effect=1)


def expected_panel():
    selector = pb.selection.GASVMSelector(n_runs=12)
    return pb.tl.discover(cohort(), "class", selector=selector, n_genes=4, n_repeats=1).panel


@pytest.fixture
def arguments(tmp_path):
    pb.write(cohort(), tmp_path / "cohort.h5ad")
    options = "--label class --selector ga_svm --runs 12 --genes 4 --repeats 1 --out"
    return ["discover", tmp_path / "cohort.h5ad", *options.split(), tmp_path / "out"]


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_a_stopped_command_resumes_to_the_same_panel(tmp_path, arguments, how):
    env = os.environ | {"XDG_CACHE_HOME": str(tmp_path / "cache")}
    with subprocess.Popen(
        [PYBIOMARK, *arguments],
        env=env,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as first:
        while first.poll() is None and not list(tmp_path.glob("cache/*/*/*/*.unit")):
            time.sleep(0.02)
        first.send_signal(how)
        assert b"Traceback" not in first.stderr.read()
    assert first.returncode != 0
    assert not (tmp_path / "out" / "panel.json").exists()
    second = command(*arguments, env=env)
    assert "of an interrupted run" in second.stderr
    assert pb.Panel.load(tmp_path / "out") == expected_panel()
    assert not list(tmp_path.rglob("*.unit"))


class Counted:
    """Counts, in a file for each process, how often it is unpickled."""

    def __init__(self, folder):
        self.folder = folder

    def __setstate__(self, state):
        self.__dict__ = state
        with (self.folder / str(os.getpid())).open("a") as file:
            file.write(".")


def process_of(unit, data):
    time.sleep(0.05)
    return os.getpid()


@pytest.mark.filterwarnings("ignore::ResourceWarning", "ignore::DeprecationWarning")
def test_a_cluster_gives_the_same_panel_even_if_a_worker_is_killed(tmp_path, arguments):
    layout = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "silence_logs": 50}
    with LocalCluster(**layout, dashboard_address=None) as cluster, Client(cluster) as client:
        workers = set(client.run(os.getpid).values())
        with pb.on_cluster(client):
            assert set(run_jobs(process_of, range(20), Counted(tmp_path), n_jobs=-1)) == workers
        assert [(tmp_path / str(pid)).read_text() for pid in workers] == [".", "."]

        def done_so_far():
            return client.run_on_scheduler(lambda dask_scheduler: dask_scheduler.n_tasks)

        start = done_so_far()
        with subprocess.Popen(
            [PYBIOMARK, *arguments, "--scheduler", cluster.scheduler_address]
        ) as run:
            while run.poll() is None and done_so_far() < start + 20:
                time.sleep(0.02)
            assert run.poll() is None
            os.kill(workers.pop(), signal.SIGKILL)
        assert run.returncode == 0
    assert pb.Panel.load(tmp_path / "out") == expected_panel()


def test_a_bad_scheduler_address_is_named(arguments):
    done = command(*arguments, "--scheduler", "nonsense://127.0.0.1:1")
    assert done.returncode == 1
    assert done.stderr.startswith("Error: No Dask scheduler answers at nonsense")
