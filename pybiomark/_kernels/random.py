"""Random numbers inside kernels: SplitMix64, whose state is a uint64 array of length one."""

import numpy as np
from numpy.typing import NDArray

from pybiomark._kernels.jit import inlined

State = NDArray[np.uint64]


@inlined
def next_bits(state: State) -> np.uint64:
    """64 random bits."""
    state[0] += np.uint64(0x9E3779B97F4A7C15)
    bits = state[0]
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@inlined
def below(state: State, limit: int) -> np.int64:
    """An integer in [0, limit), for a limit under 2**32."""
    return np.int64(((next_bits(state) >> np.uint64(32)) * np.uint64(limit)) >> np.uint64(32))


@inlined
def uniform(state: State) -> float:
    """A number in [0, 1)."""
    return np.int64(next_bits(state) >> np.uint64(11)) * 2.0**-53
