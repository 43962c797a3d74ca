"""Quinlan's C4.5 decision tree."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.special import entr, ndtri

from pybiomark._core.arrays import Floats, Ints
from pybiomark._core.errors import InputError
from pybiomark._core.options import whole_number
from pybiomark.classification.base import Classifier
from pybiomark.classification.locked.trees import Trees

_TOLERANCE = 1e-6
_LEAST_GAP = 1e-5
_PRUNING_SLACK = 0.1


@dataclass(eq=False)
class _Node:
    rows: Ints
    gene: int = 0
    threshold: float = 0.0
    children: tuple[_Node, ...] = ()

    def walk(self) -> Iterator[_Node]:
        """Parents before children. The children of a node may be changed when it is yielded."""
        pending = [self]
        while pending:
            yield (node := pending.pop())
            pending.extend(reversed(node.children))

    def route(self, x: Floats, rows: Ints) -> Iterator[tuple[_Node, Ints]]:
        """Each node from here down, with those of `rows` that would reach it."""
        pending = [(self, rows)]
        while pending:
            node, rows = pending.pop()
            yield node, rows
            if node.children:
                pending.extend(zip(node.children, node.divide(x, rows), strict=True))

    def divide(self, x: Floats, rows: Ints) -> tuple[Ints, Ints]:
        goes_left = x[rows, self.gene] <= self.threshold
        return rows[goes_left], rows[~goes_left]

    def leaves(self) -> list[_Node]:
        return [node for node in self.walk() if not node.children]


class C45(Classifier):
    """A decision tree grown by gain ratio and pruned pessimistically, as Weka's J48.

    Probabilities are the class frequencies of a leaf's training samples.

    Args:
        confidence: Smaller values prune more; at most 0.5. None leaves the tree unpruned.
        min_leaf: The fewest training samples on each side of a split.
        subtree_raising: Whether pruning may replace a node by its larger branch.
    """

    def __init__(
        self, *, confidence: float | None = 0.25, min_leaf: int = 2, subtree_raising: bool = True
    ) -> None:
        self.confidence = confidence
        self.min_leaf = min_leaf
        self.subtree_raising = subtree_raising

    def _learn(self, x: Floats, y: Ints) -> Trees:
        if self.confidence is not None and not 0 < self.confidence <= 0.5:
            raise InputError(f"confidence must be above 0 and at most 0.5, not {self.confidence}.")
        root = _grow(x, y, whole_number(self.min_leaf, "min_leaf"))
        for node in root.walk():
            if sum(_errors(y[leaf.rows]) for leaf in node.leaves()) >= _errors(y[node.rows]):
                node.children = ()
        if self.confidence is not None:
            _prune(root, x, y, self.confidence, self.subtree_raising)
        return _locked(root, y, x.shape[1])


def _grow(x: Floats, y: Ints, min_leaf: int) -> _Node:
    from pybiomark._kernels.entropy import c45_cuts

    # Weka's gap is fixed, which would leave a gene in very small units without any cut.
    gaps = _LEAST_GAP * np.minimum(1, np.ptp(x, axis=0))
    root, n_classes = _Node(np.arange(len(y))), y.max() + 1
    for node in root.walk():
        rows, n = node.rows, len(node.rows)
        if n < 2 * min_leaf or not _errors(y[rows]):
            continue
        least_side = math.ceil(max(min_leaf, min(25, 0.1 * n / n_classes)) - _TOLERANCE)
        gains, sizes = c45_cuts(x[rows], y[rows], least_side, gaps)
        useful = np.flatnonzero(gains > _TOLERANCE)
        if not len(useful):
            continue
        # A lopsided cut has a high ratio however little it tells, so only good gains compete.
        good = useful[gains[useful] >= gains[useful].mean() - 1e-3]
        share = sizes[good] / n
        ratios = gains[good] * np.log(2) / (entr(share) + entr(1 - share))
        node.gene = good[np.argmax(ratios >= ratios.max() - _TOLERANCE)]
        values, size = x[:, node.gene], sizes[node.gene]
        below, above = np.sort(values[rows])[size - 1 : size + 1]
        middle = below / 2 + above / 2 + gaps[node.gene] / 10
        node.threshold = values[(values <= middle) & (values < above)].max()
        node.children = tuple(map(_Node, node.divide(x, rows)))
    return root


def _errors(labels: Ints) -> int:
    return int(len(labels) - np.bincount(labels).max())


def _pessimistic_errors(labels: Ints, confidence: float) -> float:
    """The upper confidence limit of a leaf's errors."""
    n, errors = len(labels), _errors(labels)
    if not errors:
        return n * (1 - confidence ** (1 / n))
    z, rate = ndtri(1 - confidence), (errors + 0.5) / n
    margin = z * math.sqrt(rate * (1 - rate) / n + (z / (2 * n)) ** 2)
    return n * (rate + z * z / (2 * n) + margin) / (1 + z * z / n)


def _prune(root: _Node, x: Floats, y: Ints, confidence: float, may_raise: bool) -> None:
    def errors_through(branch: _Node, rows: Ints) -> float:
        reached = (rows for node, rows in branch.route(x, rows) if not node.children)
        return sum(_pessimistic_errors(y[rows], confidence) for rows in reached)

    pending = list(root.walk())
    while pending:
        node = pending.pop()
        if not node.children:
            continue
        larger = max(reversed(node.children), key=lambda child: len(child.rows))
        as_tree = errors_through(node, node.rows)
        as_branch = errors_through(larger, node.rows) if may_raise else np.inf
        as_leaf = _pessimistic_errors(y[node.rows], confidence)
        if as_leaf <= min(as_tree, as_branch) + _PRUNING_SLACK:
            node.children = ()
        elif as_branch <= as_tree + _PRUNING_SLACK:
            node.gene, node.threshold = larger.gene, larger.threshold
            node.children = larger.children
            for below, rows in node.route(x, node.rows):
                below.rows = rows
            pending.extend(node.walk())


def _locked(root: _Node, y: Ints, n_genes: int) -> Trees:
    splits, leaves = [node for node in root.walk() if node.children], root.leaves()
    number = {node: i for i, node in enumerate(splits)}
    number |= {leaf: ~i for i, leaf in enumerate(leaves)}
    counts = np.array([np.bincount(y[leaf.rows], minlength=y.max() + 1) for leaf in leaves])
    return Trees(
        n_genes=n_genes,
        roots=np.array([number[root]]),
        genes=np.array([node.gene for node in splits]),
        thresholds=np.array([node.threshold for node in splits]),
        left=np.array([number[node.children[0]] for node in splits]),
        right=np.array([number[node.children[1]] for node in splits]),
        leaves=counts / counts.sum(axis=1, keepdims=True),
    )
