import pandas as pd

from examples import anvar
from tests.support import shared


def test_the_example_runs_on_real_cohorts(tmp_path):
    shared()
    best = anvar.run(tmp_path, is_full=False)
    assert best["simulated"].map(lambda name: name.startswith("gene")).all(axis=None)
    for name in ("prostate", "stem-cells"):
        assert pd.read_csv(tmp_path / name / "network" / "tests.tsv", sep="\t")["holds"].any()
