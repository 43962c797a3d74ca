"""The nearest-neighbour classifier."""

import numpy as np

from pybiomark._core.arrays import Floats, Ints
from pybiomark._core.options import whole_number
from pybiomark.classification.base import Classifier
from pybiomark.classification.locked.neighbours import Neighbours


class NearestNeighbour(Classifier):
    """Call a sample as its nearest training samples are labelled, as Weka's IBk does.

    Each gene is divided by its training range. All samples as near as the last neighbour vote.
    The fitted model holds the training values of its genes, without names and in sorted order.

    Args:
        n_neighbours: How many training samples vote; all of them, if there are fewer.
    """

    def __init__(self, *, n_neighbours: int = 1) -> None:
        self.n_neighbours = n_neighbours

    def _learn(self, x: Floats, y: Ints) -> Neighbours:
        ranges, order = np.ptp(x, axis=0), np.lexsort((x.sum(axis=1), y))
        return Neighbours(
            n_neighbours=min(whole_number(self.n_neighbours, "n_neighbours"), len(y)),
            scales=1 / np.where(ranges > np.finfo(float).tiny, ranges, np.inf),
            points=x[order],
            classes=y[order],
        )
