"""RMA and chip layouts from R, on plain arrays, samples by probes."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pybiomark._core.arrays import Floats, Ints
from pybiomark._core.errors import RError
from pybiomark._r.bridge import call


class RMAFit(NamedTuple):
    values: Floats
    """Log2 expression, samples by probe sets."""
    target: Floats
    effects: Floats
    """Each probe's affinity, one probe set after another."""


class Layout(NamedTuple):
    """The perfect-match probes of a chip."""

    probesets: NDArray[np.object_]
    sizes: Ints
    cells: Ints
    """Cell numbers from 0, one probe set after another."""
    n_cells: float
    """The size of the chip; NaN if the layout does not say."""


def _call_on_probes(function: str, x: Floats, probeset: Ints) -> Any:
    try:
        return call(function, intensities=x.T, probeset=probeset)
    except RError as error:
        if "pthread_create" not in str(error):
            raise
        raise RError(
            f"{error}\nR's preprocessCore cannot start its threads here, a known clash with some "
            "builds of OpenBLAS. Install it without threads, in R: BiocManager::install("
            'c("preprocessCore", "affy"), configure.args = "--disable-threading", force = TRUE)'
        ) from None


def rma(x: Floats, probeset: Ints) -> Floats:
    """`affy::rma`. `probeset` holds each probe's set as a code from 0, with none unused."""
    return _call_on_probes("rma_summarise", x, probeset).T


def fit_rma(x: Floats, probeset: Ints) -> RMAFit:
    """The values of `rma`, with the parameters that add-on RMA freezes."""
    fit = _call_on_probes("rma_fit", x, probeset)
    return RMAFit(fit["values"].T, fit["target"], fit["effects"])


def layout_from_file(path: Path) -> Layout:
    """From a binary CDF file."""
    return Layout(**call("rma_layout_from_file", path=path.resolve()))


def layout_from_package(chip: str, package: str | None) -> Layout:
    """From an installed CDF package; by default Bioconductor's for `chip`. Downloads nothing."""
    return Layout(**call("rma_layout_from_package", chip=chip, package=package))
