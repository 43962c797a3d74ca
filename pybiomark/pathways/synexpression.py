"""Splitting a pathway into groups of genes that move together, and finding their partners."""

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform

from pybiomark._core.arrays import Floats, Ints
from pybiomark._core.moments import ClassMoments

_BLOCK_CELLS = 1 << 17


def unit_rows(x: Floats, columns: Ints) -> Floats:
    """Genes as centred rows of length one, so that their products are Pearson correlations."""
    rows = np.ascontiguousarray(x.T[columns])
    rows -= rows.mean(axis=1, keepdims=True)
    rows /= np.maximum(np.sqrt(np.einsum("gi,gi->g", rows, rows)), 1e-300)[:, None]
    return rows


def synexpression_groups(x: Floats, unit: Floats, y: Ints, min_size: int) -> list[Ints]:
    """The most informative cut of a complete-linkage tree in which no group is too small.

    Informativeness is the mean, over groups, of the mean square between classes of the group's
    average profile. Of equally informative cuts, the coarsest wins.

    Args:
        x: Samples by the pathway's genes.
        unit: The same genes, from `unit_rows`.
        y: Class codes.
        min_size: The fewest genes in a group.

    Returns:
        Each group's columns, in order of their first.
    """
    n = len(unit)
    if n < min_size:
        return []
    tree = linkage(squareform(np.maximum(1 - unit @ unit.T, 0), checks=False), "complete")
    merges = tree[:, :2].astype(int).tolist()
    leaves = [[gene] for gene in range(n)]
    for left, right in merges:
        leaves.append(leaves[left] + leaves[right])
    cuts = [[len(leaves) - 1]]
    for node, children in reversed(list(enumerate(merges, start=n))):
        if min(len(leaves[child]) for child in children) < min_size:
            break
        cuts.append([other for other in cuts[-1] if other != node] + children)
    nodes = sorted({node for cut in cuts for node in cut})
    profiles = np.column_stack([x[:, leaves[node]].mean(axis=1) for node in nodes])
    between = dict(zip(nodes, ClassMoments.of(profiles, y).between, strict=True))
    best = max(cuts, key=lambda cut: sum(between[node] for node in cut) / len(cut))
    return sorted((np.sort(leaves[node]) for node in best), key=lambda group: group[0])


def partners_of(group: Ints, unit: Floats, cutoff: float) -> Ints:
    """The genes outside the group that correlate at `cutoff` or more with any one member."""
    members, height = unit[group], max(64, _BLOCK_CELLS // len(group))
    nearest = [(members @ unit[i : i + height].T).max(axis=0) for i in range(0, len(unit), height)]
    is_partner = np.concatenate(nearest) >= cutoff - 1e-14
    is_partner[group] = False
    return np.flatnonzero(is_partner)
