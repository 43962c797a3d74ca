"""RMA's background correction of one array, so that scoring a new CEL file needs no R.

Intensity is modelled as normal noise plus exponential signal. The estimates are those of
preprocessCore, which corrects the training arrays.
"""

import numpy as np

from pybiomark._core.arrays import Floats
from pybiomark._core.errors import InputError

_POINTS = 1 << 14


def _mode(values: Floats) -> float:
    """The peak of a binned Epanechnikov density with Silverman's bandwidth, on R's grids."""
    if len(values) < 2 or values.min() == values.max():
        raise InputError(
            "An array has too few distinct intensities to estimate its background. "
            "Its scan may have failed; leave it out."
        )
    deviation = values.std(ddof=1)
    lower, upper = np.quantile(values, [0.25, 0.75])
    bandwidth = 0.9 * (min(deviation, (upper - lower) / 1.34) or deviation) * len(values) ** -0.2
    low, high = values.min() - 7 * bandwidth, values.max() + 7 * bandwidth
    share, left = np.modf((values - low) / (high - low) * (_POINTS - 1))
    bins = left.astype(np.int64)
    mass = np.bincount(bins, 1 - share, _POINTS + 1) + np.bincount(bins + 1, share, _POINTS + 1)
    # The kernel's step differs slightly from that of the bins, as it does in R.
    step = 2 * (high - low) / (2 * _POINTS - 1) / (bandwidth * np.sqrt(5))
    reach = int(1 / step)
    kernel = 1 - (np.arange(-reach, reach + 1) * step) ** 2
    density = np.convolve(mass, kernel)[reach : reach + _POINTS]
    grid = np.linspace(low + 4 * bandwidth, high - 4 * bandwidth, _POINTS)
    return float(grid[np.interp(grid, np.linspace(low, high, _POINTS), density).argmax()])


def background_corrected(intensities: Floats) -> Floats:
    """The expected signal at each perfect-match probe of one array."""
    from scipy.special import erfcx

    noise_mean = _mode(intensities[intensities < _mode(intensities)])
    excess = intensities - noise_mean
    signal_mean = _mode(excess[excess > 0])
    below = excess[excess < 0]
    noise_variance = 2 * (below @ below) / max(1, len(below) - 1)
    signal = excess - noise_variance / signal_mean
    # erfcx gives the ratio of normal density to probability without underflow in the tail.
    scaled = erfcx(-signal / np.sqrt(2 * noise_variance))
    return signal + np.sqrt(2 * noise_variance / np.pi) / scaled
