"""The parameters and local scores of a given structure."""

import numpy as np

from pybiomark._core.arrays import Floats, Ints
from pybiomark.networks.structure import Strata, Structure

# How many samples' worth of the pooled variance steady the variance of a class.
_PRIOR_SAMPLES = 4


class Regressions:
    """Each gene's least-squares regression on its parents; in each class, for the class's children.

    Attributes:
        intercepts: Classes by genes.
        slopes: Classes by edges.
        variances: Classes by genes, for prediction: unbiased, and pulled towards the pooled value.
        scores: Each gene's log-likelihood at its maximum-likelihood variance plus
            `added_variance`, less half of ln N for each parameter.
    """

    def __init__(self, strata: Strata, structure: Structure, added_variance: float) -> None:
        n_classes, n_genes = max(1, len(strata.sizes) - 1), len(structure.class_children)
        self.intercepts, self.variances = np.empty((2, n_classes, n_genes))
        self.slopes = np.empty((n_classes, len(structure.edges)))
        self.scores = np.empty(n_genes)
        parents, children = structure.edges.T
        by_child, counts = np.argsort(children, kind="stable"), np.bincount(children, None, n_genes)
        # Genes with as many parents, and the class among them or not, are solved together.
        for count, has_class in set(zip(counts, structure.class_children, strict=True)):
            genes = np.flatnonzero((counts == count) & (structure.class_children == has_class))
            links = by_child[counts.cumsum()[genes, None] + np.arange(-count, 0)]
            own = slice(1, None) if has_class else slice(1)
            self.intercepts[:, genes], self.slopes[:, links], residual = _fits(
                strata.means[own], strata.covariances[own], parents[links], genes
            )
            sizes = strata.sizes[own, None]
            squares, variance = sizes * residual, np.maximum(residual + added_variance, 1e-12)
            deviance = sizes * np.log(2 * np.pi * variance) + squares / variance
            self.scores[genes] = -0.5 * (deviance + (count + 2) * np.log(strata.sizes[0])).sum(0)
            df = np.maximum(sizes - count - 1, 0)
            pooled = squares.sum(axis=0) / max(df.sum(), 1)
            steadied = (squares + _PRIOR_SAMPLES * pooled) / (df + _PRIOR_SAMPLES)
            self.variances[:, genes] = np.maximum(steadied + added_variance, 1e-12)


def _fits(
    means: Floats, covariances: Floats, parents: Ints, genes: Ints
) -> tuple[Floats, Floats, Floats]:
    """Intercepts, slopes and residual variances: strata by `genes`, each with a row of parents."""
    shared = covariances[:, parents, genes[:, None]]
    among = covariances[:, parents[:, :, None], parents[:, None]]
    slopes = (np.linalg.pinv(among, 1e-12, hermitian=True) @ shared[..., None])[..., 0]
    residual = np.maximum(covariances[:, genes, genes] - (slopes * shared).sum(axis=2), 0)
    return means[:, genes] - (slopes * means[:, parents]).sum(axis=2), slopes, residual
