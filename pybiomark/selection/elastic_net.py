"""Selecting genes by elastic-net logistic regression."""

import numpy as np

from pybiomark._core.arrays import Floats, Ints
from pybiomark.classification.centroids import in_turns
from pybiomark.classification.logistic_path import StandardGenes, logistic_path, sample_weights
from pybiomark.selection.base import Selector


class ElasticNetSelector(Selector):
    """Rank genes by when they enter an elastic-net logistic regression as its penalty falls.

    Genes are standardised and classes weigh the same. The ridge term lets correlated genes enter
    together, so in one joint model the most distinct class would fill the panel. With more than
    two classes each therefore has its own path against the rest, and they take turns.

    Args:
        n_genes: How many genes to keep; None ranks them all.
        l1_ratio: The share of the L1 penalty, above 0 and at most 1, as glmnet's `alpha`.

    Attributes:
        scores_: The largest penalty at which each gene is in a model; for a gene that never
            entered, its last gradient on the same scale.
    """

    def __init__(self, *, n_genes: int | None = 10, l1_ratio: float = 0.5) -> None:
        self.n_genes = n_genes
        self.l1_ratio = l1_ratio

    def _rank(self, x: Floats, y: Ints) -> tuple[Floats, Ints]:
        genes, n_classes = StandardGenes.of(x), y.max() + 1
        codes = range(n_classes) if n_classes > 2 else [1]
        scores, strength = np.zeros(x.shape[1]), np.empty((len(codes), x.shape[1]))
        for row, code in zip(strength, codes, strict=True):
            is_member = y == code
            path = logistic_path(
                genes,
                is_member.astype(np.int64),
                sample_weights(y, balanced=True) * np.where(is_member, n_classes - 1, 1),
                l1_ratio=self.l1_ratio,
                max_genes=None if self.n_genes is None else int(self.n_genes),
            )
            scores = np.maximum(scores, path.entry)
            row[path.order] = -np.arange(x.shape[1])
            # Less than one place: it settles only which class goes first.
            row += path.entry / (1 + path.entry)
        return scores, in_turns(strength, self.n_genes)
