"""`pybiomark demo`."""

from pathlib import Path

from pybiomark.cli import shared


def demo(out: shared.Out = Path("demo-out"), seed: shared.Seed = 0, jobs: shared.Jobs = -1) -> None:
    """Find a panel for BCR/ABL in the B-cell leukaemia cohort that comes with pybiomark."""
    import pybiomark as pb

    found = pb.tl.discover(
        pb.datasets.leukaemia(), "class", n_genes=10, random_state=seed, n_jobs=jobs
    )
    shared.finish(found, out)
