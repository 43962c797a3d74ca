import shutil
from importlib.util import find_spec

import matplotlib as mpl
from hypothesis import settings

from tests.support import needs

mpl.use("agg")
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")


def pytest_runtest_setup(item):
    if item.get_closest_marker("r"):
        needs(shutil.which("Rscript") and find_spec("rpy2"), "R or rpy2")
