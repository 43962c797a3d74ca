"""Placing the nodes of a small graph."""

import numpy as np
from scipy.sparse.csgraph import shortest_path

from pybiomark._core.arrays import Floats


def node_positions(is_linked: np.ndarray) -> Floats:
    """Points whose distances follow the path lengths (stress majorisation from a circle)."""
    hops = shortest_path(is_linked, directed=False, unweighted=True)
    hops[np.isinf(hops)] = hops[np.isfinite(hops)].max() + 1
    weights = np.divide(1, hops**2, out=np.zeros_like(hops), where=hops > 0)
    solver = np.linalg.pinv(np.diag(weights.sum(axis=1)) - weights)
    points = np.exp(2j * np.pi * np.arange(len(hops)) / len(hops))
    for _ in range(200):
        gaps = points[:, None] - points
        points = solver @ (weights * hops * gaps / np.maximum(np.abs(gaps), 1e-9)).sum(axis=1)
    return np.column_stack([points.real, points.imag])
