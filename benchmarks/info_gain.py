"""Information gain beside Weka."""

import tempfile
from pathlib import Path

import numpy as np

from benchmarks.data import cohort
from benchmarks.timing import Row, best_seconds, show
from benchmarks.weka import weka_gains, write_arff
from pybiomark.selection.info_gain import InfoGainSelector


def run() -> list[Row]:
    values, sheet = cohort("bench-singh-prostate")
    x = values.to_numpy(dtype=np.float64)
    y = np.unique(sheet["class"], return_inverse=True)[1]
    with tempfile.TemporaryDirectory() as folder:
        arff = write_arff(Path(folder, "singh.arff"), x, y)
        theirs = weka_gains(arff)
        peer_seconds = best_seconds(lambda: weka_gains(arff))
    ours = InfoGainSelector().fit(x, y).scores_
    return [
        Row(
            f"Information gain, {len(x)} x {x.shape[1]:,}",
            "Weka, whole process",
            peer_seconds,
            best_seconds(lambda: InfoGainSelector().fit(x, y), repeats=10),
            target=20,
            agreement=f"scores differ by at most {np.abs(ours - theirs).max():.1g} bits",
        )
    ]


if __name__ == "__main__":
    show(run())
