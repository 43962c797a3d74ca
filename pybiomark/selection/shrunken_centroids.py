"""The genes of Tibshirani's nearest shrunken centroids (PAM)."""

import numpy as np

from pybiomark._core.arrays import Floats, Ints
from pybiomark._core.moments import ClassMoments
from pybiomark.classification.centroids import class_contrasts, pooled_deviation
from pybiomark.selection.base import Selector, best_first
from pybiomark.selection.class_pairs import DEPTH_IF_UNLIMITED, ClassPairs


class ShrunkenCentroidSelector(Selector):
    """Keep the genes that last longest as the class centroids shrink towards the overall one.

    Args:
        n_genes: How many genes to keep; None ranks them all, the first 100 by pair.
        by_pair: With more than two classes, whether each next gene is the one whose centroids
            differ most between the pairs of classes that are still confused. False is R's `pamr`:
            one threshold, under which the most distinct class can take the whole panel.

    Attributes:
        scores_: The `pamr` threshold at which each gene drops out.
        contrasts_: The standardised centroids before shrinking, classes by genes.
    """

    def __init__(self, *, n_genes: int | None = 10, by_pair: bool = True) -> None:
        self.n_genes = n_genes
        self.by_pair = by_pair

    def _rank(self, x: Floats, y: Ints) -> tuple[Floats, Ints]:
        moments = ClassMoments.of(x, y)
        deviation = pooled_deviation(moments)
        varying = deviation[np.isfinite(deviation)]
        offset = np.median(varying) if len(varying) else 0.0
        self.contrasts_ = class_contrasts(moments, deviation + offset)
        scores = np.abs(self.contrasts_).max(axis=0)
        order = best_first(scores)
        if not self.by_pair or len(moments.counts) == 2:
            return scores, order
        centred = moments.means - moments.grand_mean
        pairs, moderated = ClassPairs(centred / deviation), centred / (deviation + offset)
        is_open, chosen = np.isfinite(deviation), []
        for _ in range(min(len(varying), int(self.n_genes or DEPTH_IF_UNLIMITED))):
            chosen.append(gene := int(np.where(is_open, pairs.relevance(moderated), -1).argmax()))
            pairs.add(gene)
            is_open[gene] = False
        return scores, np.array([*chosen, *order[~np.isin(order, chosen)]])
