"""Data and outside programs for the tests."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from anndata import AnnData

from benchmarks.data import DATA


def shared(*parts):
    """A path in the real data. Skips the test, visibly, where that folder is absent."""
    if not DATA.is_dir():
        pytest.skip("the real data sets are absent; set PYBIOMARK_DATA to their folder")
    return DATA.joinpath(*parts)


def needs(is_present, what):
    """Skip without a reference program; in CI, fail."""
    if not is_present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is missing: make setup")


def simulate(n_samples=60, n_genes=200, n_classes=2, n_informative=6, effect=2.0, seed=0):
    """Log-scale data whose first genes are each raised in one class. Labels: `obs["class"]`."""
    rng = np.random.default_rng(seed)
    y = np.arange(n_samples) % n_classes
    x = rng.normal(size=(n_samples, n_genes)) + rng.uniform(6, 10, n_genes)
    for gene in range(n_informative):
        x[y == gene % n_classes, gene] += effect
    return AnnData(
        x,
        obs=pd.DataFrame(
            {"class": [chr(ord("A") + code) for code in y]},
            index=[f"s{i:03}" for i in range(n_samples)],
        ),
        var=pd.DataFrame(index=[f"g{i:04}" for i in range(n_genes)]),
    )


def command(*arguments, **options):
    """Run the installed `pybiomark` command in a process of its own."""
    program = Path(sys.executable).with_name("pybiomark")
    return subprocess.run(
        [program, *map(str, arguments)], capture_output=True, text=True, **options
    )
