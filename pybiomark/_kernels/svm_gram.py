"""The Gaussian kernel matrix of a gene set."""

from typing import Any

import numpy as np

from pybiomark._core.arrays import Floats, Ints
from pybiomark._kernels.jit import inlined
from pybiomark._kernels.lanes import LANES, floats, load, multiply_add, store
from pybiomark._kernels.svm_lanes import half_to_the, load_repeated, mirror_tile


@inlined
def _add_square(difference: Any, total: Any) -> Any:
    return multiply_add(difference, difference, total)


@inlined
def fill_gram(x: Floats, genes: Ints, gram: Floats) -> None:
    """Set `gram` to 2 ** -(squared distance) over the rows `genes` of `x`, genes by samples."""
    n = x.shape[1]
    for row in range(0, n, LANES):
        for column in range(0, row + 1, LANES):
            # A tile of 8 x 8 distances stays in registers while the genes go by.
            d0 = d1 = d2 = d3 = d4 = d5 = d6 = d7 = floats(np.float32(0))
            for k in range(len(genes)):
                values, at = load(x, genes[k] * n + column), genes[k] * n + row
                d0 = _add_square(values - load_repeated(x, at), d0)
                d1 = _add_square(values - load_repeated(x, at + 1), d1)
                d2 = _add_square(values - load_repeated(x, at + 2), d2)
                d3 = _add_square(values - load_repeated(x, at + 3), d3)
                d4 = _add_square(values - load_repeated(x, at + 4), d4)
                d5 = _add_square(values - load_repeated(x, at + 5), d5)
                d6 = _add_square(values - load_repeated(x, at + 6), d6)
                d7 = _add_square(values - load_repeated(x, at + 7), d7)
            corner = row * n + column
            store(gram, corner, half_to_the(d0))
            store(gram, corner + n, half_to_the(d1))
            store(gram, corner + 2 * n, half_to_the(d2))
            store(gram, corner + 3 * n, half_to_the(d3))
            store(gram, corner + 4 * n, half_to_the(d4))
            store(gram, corner + 5 * n, half_to_the(d5))
            store(gram, corner + 6 * n, half_to_the(d6))
            store(gram, corner + 7 * n, half_to_the(d7))
            mirror_tile(gram, corner, column * n + row, n)
