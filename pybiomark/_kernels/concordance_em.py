"""EM for a bivariate mixture of null, down and up components, on a grid of z-scores."""

import numpy as np

from pybiomark._core.arrays import Floats, Ints
from pybiomark._kernels.jit import fast_kernel, inlined

_MOST_ITERATIONS = 1000
_TOLERANCE = 1e-3
# The likelihood costs a logarithm for each cell, which is more than the rest of an iteration.
_CHECK_EVERY = 5
_LEAST_DENSITY = 1e-130


@inlined
def _densities(levels: Floats, means: Floats, variances: Floats, out: Floats) -> None:
    """Normal densities at evenly spaced levels, each a multiple of its neighbour's."""
    step = levels[1] - levels[0] if len(levels) > 1 else 1.0
    for k in range(3):
        height, rate = 1 / np.sqrt(2 * np.pi * variances[k]), -0.5 / variances[k]
        peak = min(max(round((means[k] - levels[0]) / step), 0), len(levels) - 1)
        gap, bend = levels[peak] - means[k], np.exp(2 * rate * step**2)
        for way, end in ((1, len(levels)), (-1, -1)):
            density = height * np.exp(rate * gap**2)
            ratio = np.exp(rate * step * (step + 2 * way * gap))
            for a in range(peak, end, way):
                out[a, k] = density = max(density, _LEAST_DENSITY)
                density, ratio = density * ratio, ratio * bend


@inlined
def _update_components(levels: Floats, mass: Floats, means: Floats, variances: Floats) -> None:
    for k in range(1, 3):
        total, first, second = 1e-300, 0.0, 0.0
        for a in range(len(levels)):
            total += mass[a, k]
            first += mass[a, k] * levels[a]
            second += mass[a, k] * levels[a] ** 2
        mean = min(first / total, 0.0) if k == 1 else max(first / total, 0.0)
        means[k], variances[k] = mean, max((second - 2 * mean * first) / total + mean**2, 1.0)


@fast_kernel
def maximise(
    xs: Floats,
    ys: Floats,
    starts: Ints,
    columns: Ints,
    counts: Floats,
    weights: Floats,
    means: Floats,
    variances: Floats,
    is_independent: bool,
) -> float:
    """Improve `weights`, `means` and `variances` in place, and return the log-likelihood.

    The counts of genes at levels `xs` by `ys` are a compressed sparse row matrix. A weight of
    zero stays zero.
    """
    at_x, at_y = np.empty((len(xs), 3)), np.empty((len(ys), 3))
    mass_x, mass_y = np.empty((len(xs), 3)), np.empty((len(ys), 3))
    shares, n_genes, likelihood = np.empty((3, 3)), counts.sum(), -1e300
    for iteration in range(_MOST_ITERATIONS + 1):
        _densities(xs, means[0], variances[0], at_x)
        _densities(ys, means[1], variances[1], at_y)
        mass_y.fill(0.0)
        shares.fill(0.0)
        is_checked, latest = iteration % _CHECK_EVERY == 0, 0.0
        for a in range(len(xs)):
            null = down = up = to_null = to_down = to_up = 0.0
            for i in range(3):
                null += at_x[a, i] * weights[i, 0]
                down += at_x[a, i] * weights[i, 1]
                up += at_x[a, i] * weights[i, 2]
            for cell in range(starts[a], starts[a + 1]):
                b = np.uint32(columns[cell])
                density = null * at_y[b, 0] + down * at_y[b, 1] + up * at_y[b, 2]
                if is_checked:
                    latest += counts[cell] * np.log(density)
                scale = counts[cell] / density
                as_null, as_down, as_up = scale * at_y[b, 0], scale * at_y[b, 1], scale * at_y[b, 2]
                mass_y[b, 0] += as_null * null
                mass_y[b, 1] += as_down * down
                mass_y[b, 2] += as_up * up
                to_null, to_down, to_up = to_null + as_null, to_down + as_down, to_up + as_up
            for i in range(3):
                mass_x[a, i] = 0.0
                for j, pull in enumerate((to_null, to_down, to_up)):
                    mass = at_x[a, i] * weights[i, j] * pull
                    shares[i, j] += mass / n_genes
                    mass_x[a, i] += mass
        if is_checked:
            before, likelihood = likelihood, latest
            if latest - before < _TOLERANCE * _CHECK_EVERY or iteration == _MOST_ITERATIONS:
                break
        for i in range(3):
            for j in range(3):
                row = shares[i, 0] + shares[i, 1] + shares[i, 2]
                column = shares[0, j] + shares[1, j] + shares[2, j]
                if weights[i, j] > 0:
                    weights[i, j] = max(row * column if is_independent else shares[i, j], 1e-12)
        _update_components(xs, mass_x, means[0], variances[0])
        _update_components(ys, mass_y, means[1], variances[1])
    return likelihood
