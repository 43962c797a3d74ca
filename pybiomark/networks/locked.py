"""A fitted linear Gaussian network, as a panel stores it."""

import graphlib
from typing import Literal, Self

import numpy as np
from pydantic import model_validator

from pybiomark._core.arrays import Floats, Ints
from pybiomark._core.locked import FloatMatrix, FloatVector, IntVector, require
from pybiomark.classification.locked.base import LockedClassifier, softmax

# Bounds on standardised values and on parameters, within which no square can overflow.
_LARGEST = 1e30


class LockedNetwork(LockedClassifier):
    """In each class, a standardised gene is normal about a linear function of its parents.

    `intercepts` and `variances` are classes by genes. `slopes` is classes by links, where link k
    runs from gene `parents[k]` to gene `children[k]`. The classes have equal priors.
    """

    kind: Literal["network"] = "network"
    centre: FloatVector
    spread: FloatVector
    parents: IntVector
    children: IntVector
    intercepts: FloatMatrix
    slopes: FloatMatrix
    variances: FloatMatrix

    @model_validator(mode="after")
    def _check(self) -> Self:
        n_genes, n_classes = self.shape
        require(n_genes and n_classes, "at least one gene and one class")
        require(len(self.centre) == len(self.spread) == n_genes, "a centre and spread per gene")
        require(self.variances.shape == self.intercepts.shape, "a variance for each intercept")
        require(len(self.parents) == len(self.children), "a child for each parent")
        require(self.slopes.shape == (n_classes, len(self.parents)), "a slope per class and link")
        require((self.spread > 0).all(), "positive spreads")
        require((self.variances > 1 / _LARGEST).all(), "positive variances")
        for values in (self.intercepts, self.slopes, self.variances):
            require((abs(values) < _LARGEST).all(), "parameters on the scale of standardised genes")
        ends = np.concatenate([self.parents, self.children])
        require(((ends >= 0) & (ends < n_genes)).all(), "links between the network's genes")
        links = set(zip(self.parents.tolist(), self.children.tolist(), strict=True))
        require(len(links) == len(self.parents), "no link twice")
        graph: graphlib.TopologicalSorter[int] = graphlib.TopologicalSorter()
        for parent, child in links:
            graph.add(child, parent)
        try:
            graph.prepare()
        except graphlib.CycleError as error:
            raise ValueError("expected links that form no cycle") from error
        return self

    @property
    def shape(self) -> tuple[int, int]:
        return self.intercepts.shape[1], self.intercepts.shape[0]

    def probabilities(self, x: Floats) -> Floats:
        return softmax(self._log_densities(self._residuals(self._standardised(x))))

    def expected_genes(self, x: Floats) -> Floats:
        """Each gene's mean given all the other genes of its sample, with the class unknown."""
        z = self._standardised(x)
        residuals = self._residuals(z)
        pulls = np.ascontiguousarray(residuals / self.variances)
        precisions = np.ascontiguousarray(1 / self.variances)
        _add_at(pulls, self.parents, -self.slopes * pulls[..., self.children])
        _add_at(precisions, self.parents, self.slopes**2 * precisions[:, self.children])
        # Integrating a gene out of the density keeps its own value from voting on the class.
        without = self._log_densities(residuals)[..., None]
        without = without + 0.5 * (pulls**2 / precisions - np.log(precisions))
        expected = z - (softmax(without) * pulls / precisions).sum(axis=1)
        return self.centre + self.spread * expected

    def _standardised(self, x: Floats) -> Floats:
        with np.errstate(over="ignore"):
            return np.clip((x - self.centre) / self.spread, -_LARGEST, _LARGEST)

    def _residuals(self, z: Floats) -> Floats:
        """Samples by classes by genes."""
        residuals = np.ascontiguousarray(z[:, None, :] - self.intercepts)
        _add_at(residuals, self.children, -self.slopes * z[:, None, self.parents])
        return residuals

    def _log_densities(self, residuals: Floats) -> Floats:
        terms = residuals**2 / self.variances + np.log(self.variances)
        # What all classes share is dropped, lest a wild value there drown out the other genes.
        shared = terms.min(axis=1, keepdims=True)
        return -0.5 * (terms - shared).sum(axis=2)


def _add_at(by_gene: Floats, genes: Ints, by_link: Floats) -> None:
    """As `np.add.at` on the last axis, which is only quick in one dimension."""
    starts = np.arange(0, by_gene.size, by_gene.shape[-1])[:, None]
    np.add.at(by_gene.reshape(-1), (starts + genes).ravel(), by_link.ravel())
