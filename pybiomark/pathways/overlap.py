"""How many genes sets have in common."""

import numpy as np
import pandas as pd
from scipy import sparse

from pybiomark.pathways.membership import Membership


def overlaps(sets: Membership, names: pd.Index) -> pd.DataFrame:
    """Each pair of the named sets that shares genes: how many, and what share of the smaller."""
    rows = sets.sets.get_indexer(names)
    pairs = sparse.triu(sets.matrix[rows] @ sets.matrix[rows].T, k=1)
    first, second = sets.sizes[rows][pairs.row], sets.sizes[rows][pairs.col]
    table = pd.DataFrame(
        {
            "set": names[pairs.row],
            "other": names[pairs.col],
            "shared": pairs.data,
            "of_smaller": pairs.data / np.minimum(first, second),
            "jaccard": pairs.data / (first + second - pairs.data),
        }
    )
    return table.iloc[np.lexsort((pairs.col, pairs.row, -table["of_smaller"]))].reset_index(
        drop=True
    )
