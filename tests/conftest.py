import os
import shutil
from importlib.util import find_spec

import matplotlib as mpl
import pytest
from hypothesis import settings

mpl.use("agg")
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")


def pytest_runtest_setup(item):
    if item.get_closest_marker("r") and not (shutil.which("Rscript") and find_spec("rpy2")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("R or rpy2 is missing: make setup")
