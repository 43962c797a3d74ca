"""The parameters and local scores of a given structure."""

import numpy as np

from pybiomark._core.arrays import Floats, Ints
from pybiomark.networks.structure import Structure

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

    def __init__(self, z: Floats, y: Ints, structure: Structure, added_variance: float) -> None:
        n_classes, n_genes = y.max() + 1, z.shape[1]
        self.intercepts, self.variances = np.empty((2, n_classes, n_genes))
        self.slopes = np.empty((n_classes, len(structure.edges)))
        self.scores = np.empty(n_genes)
        by_class = [z[y == code] for code in range(n_classes)]
        for gene, has_class in enumerate(structure.class_children):
            links = np.flatnonzero(structure.edges[:, 1] == gene)
            strata = by_class if has_class else [z]
            fits = [_fit(part[:, structure.edges[links, 0]], part[:, gene]) for part in strata]
            self.intercepts[:, gene], self.slopes[:, links], squares = map(
                np.array, zip(*fits, strict=True)
            )
            sizes = np.array([len(part) for part in strata])
            variance = np.maximum(squares / sizes + added_variance, 1e-12)
            deviance = sizes * np.log(2 * np.pi * variance) + squares / variance
            self.scores[gene] = -0.5 * (deviance + (len(links) + 2) * np.log(len(z))).sum()
            df = np.maximum(sizes - len(links) - 1, 0)
            pooled = squares.sum() / max(df.sum(), 1)
            steadied = (squares + _PRIOR_SAMPLES * pooled) / (df + _PRIOR_SAMPLES)
            self.variances[:, gene] = np.maximum(steadied + added_variance, 1e-12)


def _fit(parents: Floats, child: Floats) -> tuple[float, Floats, float]:
    design = np.column_stack([np.ones(len(child)), parents])
    weights = np.linalg.lstsq(design, child)[0]
    residuals = child - design @ weights
    return weights[0], weights[1:], residuals @ residuals
