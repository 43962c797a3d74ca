"""Each page's examples run in order, from an empty folder."""

import os
import re
import subprocess
import sys
from pathlib import Path

import matplotlib.pyplot as plt
import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def examples(language):
    block = re.compile(rf"^```{language}\n(.*?)^```$", re.MULTILINE | re.DOTALL)
    found = {page: block.findall(page.read_text(encoding="utf-8")) for page in PAGES}
    return [pytest.param("\n".join(found[p]), id=p.stem) for p in PAGES if found[p]]


@pytest.mark.r
@pytest.mark.filterwarnings("ignore::pybiomark.PybiomarkWarning")
@pytest.mark.parametrize("code", examples("python"))
def test_python_examples_run(code, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(compile(code, "the page", "exec"), {})
    plt.close("all")


@pytest.mark.parametrize("code", examples("bash"))
def test_shell_examples_run(code, tmp_path):
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(["bash", "-ec", code], cwd=tmp_path, env=env, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
