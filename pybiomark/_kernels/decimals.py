"""Cutting text into cells and converting the plain decimals among them, in one pass."""

import numpy as np
from numpy.typing import NDArray

from pybiomark._core.arrays import Floats, Ints
from pybiomark._kernels.jit import inlined, kernel

_NEWLINE, _MINUS, _POINT, _ZERO, _N, _A = b"\n-.0NA"
_EXACT_POWERS = np.array([float(10**exponent) for exponent in range(23)])
_LARGEST_MANTISSA = 10**17
"""One more digit still fits an int64."""


@inlined
def _halves(value: float) -> tuple[float, float]:
    """Veltkamp's split into two parts whose products are exact."""
    scaled = value * (2.0**27 + 1)
    high = scaled - (scaled - value)
    return high, value - high


@inlined
def _long_quotient(mantissa: int, power: float) -> float:
    """The float nearest to `mantissa / power`, or infinity if that is too close to call."""
    high = float(mantissa)
    quotient = high / power
    product = quotient * power
    (a, b), (c, d) = _halves(quotient), _halves(power)
    product_error = ((a * c - product) + a * d + b * c) + b * d
    correction = (((high - product) - product_error) + (mantissa - np.int64(high))) / power
    nearest = quotient + correction * (1 + 1e-9)
    return nearest if nearest == quotient + correction * (1 - 1e-9) else np.inf


@kernel
def cut_and_convert(codes: NDArray[np.uint8], separator: int, ends: Ints, values: Floats) -> int:
    """Fill in each cell's end and its correctly rounded value.

    NA becomes NaN. Any other cell that is not like -12.345 is left to the caller, marked by an
    infinity. `codes` must end in a newline. Returns the number of cells, or -1 if too many.
    """
    one, at, cell = np.uint64(1), np.uint64(0), 0
    while at < len(codes):
        if cell == len(ends):
            return -1
        start, is_negative = at, codes[at] == _MINUS
        at += np.uint64(is_negative)
        mantissa, first, decimals = np.int64(0), at, np.int64(0)
        while np.uint8(codes[at] - _ZERO) < 10:
            mantissa = mantissa * 10 + (np.int64(codes[at]) - _ZERO)
            at += one
        digits = np.int64(at - first)
        if codes[at] == _POINT:
            at += one
            first = at
            while mantissa < _LARGEST_MANTISSA and np.uint8(codes[at] - _ZERO) < 10:
                mantissa = mantissa * 10 + (np.int64(codes[at]) - _ZERO)
                at += one
            decimals = np.int64(at - first)
        value = np.inf
        if codes[at] != separator and codes[at] != _NEWLINE:
            while codes[at] != separator and codes[at] != _NEWLINE:
                at += one
            if at - start == 2 and codes[start] == _N and codes[start + one] == _A:
                value = np.nan
        elif 0 < digits <= 17 and decimals < len(_EXACT_POWERS):
            power = _EXACT_POWERS[decimals]
            value = mantissa / power if mantissa < 2**53 else _long_quotient(mantissa, power)
        values[cell] = -value if is_negative else value
        ends[cell] = at
        cell += 1
        at += one
    return cell
