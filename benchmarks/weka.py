"""Running Weka, the reference for information gain, C4.5, naive Bayes and nearest neighbour."""

import re
import subprocess
from pathlib import Path

import numpy as np

from benchmarks.peers import WEKA_JAR
from pybiomark._core.arrays import Floats, Ints


def write_arff(path: Path, x: Floats, y: Ints, n_classes: int | None = None) -> Path:
    """Write samples by genes, named g0, g1, ..., with their class codes last."""
    codes = ",".join(map(str, range(n_classes or y.max() + 1)))
    lines = [
        "@relation data",
        *(f"@attribute g{gene} numeric" for gene in range(x.shape[1])),
        f"@attribute class {{{codes}}}",
        "@data",
        *(
            ",".join(map(repr, [*row, code]))
            for row, code in zip(x.tolist(), y.tolist(), strict=True)
        ),
    ]
    path.write_text("\n".join(lines))
    return path


def weka(name: str, *options: object) -> str:
    """What the Weka class `name` prints."""
    command = ["java", "-cp", str(WEKA_JAR), f"weka.{name}", *map(str, options)]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def weka_gains(arff: Path) -> Floats:
    """Each gene's information gain, to the three or more decimals that Weka prints."""
    printed = weka("attributeSelection.InfoGainAttributeEval", "-i", arff)
    found = re.findall(r"^ *([\d.]+) +\d+ g(\d+)$", printed, re.MULTILINE)
    return np.array([float(gain) for gain, _ in sorted(found, key=lambda row: int(row[1]))])


def weka_probabilities(name: str, train: Path, test: Path, *options: object) -> Floats:
    """A classifier's probabilities for the test samples, to three decimals."""
    printed = weka(
        f"classifiers.{name}", "-t", train, "-T", test, "-p", 0, "-distribution", *options
    )
    rows = re.findall(r"([\d.*]+(?:,[\d.*]+)+) *$", printed, re.MULTILINE)
    return np.array([row.replace("*", "").split(",") for row in rows], dtype=np.float64)
