"""The columns of linear models."""

import numpy as np

from pybiomark._core.arrays import Floats, Ints


def indicators(codes: Ints) -> Floats:
    """A column of zeros and ones for each code that occurs."""
    return (codes[:, None] == np.unique(codes)).astype(np.float64)


def independent_columns(design: Floats) -> list[int]:
    """The columns that the ones before them do not determine."""
    basis = np.empty((len(design), 0))
    independent = []
    for number, column in enumerate(design.T):
        rest = column - basis @ (basis.T @ column)
        # The tolerance is that of R's lm.fit.
        if (length := np.linalg.norm(rest)) > 1e-7 * np.linalg.norm(column):
            basis = np.column_stack([basis, rest / length])
            independent.append(number)
    return independent
