"""Minimum redundancy, maximum relevance."""

import numpy as np

from pybiomark._core.arrays import Floats, Ints
from pybiomark._core.moments import ClassMoments
from pybiomark._core.options import share
from pybiomark.classification.centroids import pooled_deviation
from pybiomark.selection.base import Selector
from pybiomark.selection.class_pairs import DEPTH_IF_UNLIMITED, ClassPairs

_COPY = 1 - 1e-9


class MRMRSelector(Selector):
    """Add, one by one, the gene with the best ratio of F to mean correlation with those chosen.

    A copy of a chosen gene is never added.

    Args:
        n_genes: How many genes to keep; None keeps 100.
        least_correlation: Smaller absolute correlations count as this. By default it is their
            sampling error, one over the root of the number of samples. Among thousands of genes
            some are uncorrelated by chance, and a floor near zero would pick those for it.
        by_pair: With more than two classes, whether relevance counts most the pairs of classes
            that are still confused. False uses plain F, under which one large or distinct class
            can take the whole panel.

    Attributes:
        scores_: The number of chosen genes from this one on; zero for the others.
    """

    def __init__(
        self,
        *,
        n_genes: int | None = 10,
        least_correlation: float | None = None,
        by_pair: bool = True,
    ) -> None:
        self.n_genes = n_genes
        self.least_correlation = least_correlation
        self.by_pair = by_pair

    def _rank(self, x: Floats, y: Ints) -> tuple[Floats, Ints]:
        floor = len(x) ** -0.5 if self.least_correlation is None else self.least_correlation
        floor = share(floor, "least_correlation")
        moments = ClassMoments.of(x, y)
        centroids = (moments.means - moments.grand_mean) / pooled_deviation(moments)
        pairs, f = ClassPairs(centroids), moments.f
        unit = x - moments.grand_mean
        lengths = np.sqrt(np.einsum("ig,ig->g", unit, unit))
        unit /= np.where(lengths > 0, lengths, 1)

        depth = int(self.n_genes or DEPTH_IF_UNLIMITED)
        chosen = [int((pairs.relevance(centroids) if self.by_pair else f).argmax())]
        is_open, redundancy = lengths > 0, np.zeros(x.shape[1])
        while len(chosen) < depth:
            correlations = np.abs(unit[:, chosen[-1]] @ unit)
            is_open &= correlations < _COPY
            if not is_open.any():
                break
            redundancy += np.maximum(correlations, floor)
            pairs.add(chosen[-1])
            relevance = pairs.relevance(centroids) if self.by_pair else f
            chosen.append(int(np.where(is_open, relevance / redundancy, -1).argmax()))
        scores = np.zeros(x.shape[1])
        scores[chosen] = np.arange(len(chosen), 0, -1)
        return scores, np.array(chosen)
