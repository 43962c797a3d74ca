"""The intragene methylation measures.

One function serves both sizes of job, with the same digits: compiled for cohorts, and as plain
Python for a panel's few probes, where starting the compiler would take longer than the work.
Its inner loops run over samples, without branches, so that the processor does several at once.
"""

import functools
from collections.abc import Callable
from math import ceil, isnan, nan, sqrt
from typing import Any

import numpy as np

from pybiomark._core.arrays import Floats, Ints

_LANES = 128
# Where each row of sums starts. Known distances show the compiler that rows cannot overlap.
_ROWS = range(0, 16 * _LANES, _LANES)
_COUNT, _MIDDLE, _LAST, _SLOPE, _REACH, MEAN, VAR, DERIV, DEV, ASYMM = _ROWS[:10]
DERIV_PER_BASE, DEV_ENDS, DEV_ABSOLUTE, SKEW, HALVES, _END = _ROWS[10:]
_REACH_OF_BETAS = 0.55
"""From one half. Batch correction can leave betas a little outside 0 to 1."""
_WORTH_COMPILING = 10_000
_TURNED_AT_ONCE = 36


def _measure(
    betas: Floats,
    starts: Ints,
    columns: Ints,
    sites: Ints,
    coordinates: Ints,
    wanted: Ints,
    min_cpgs: int,
    out: Floats,
) -> int:
    """`measure` on probes by samples. It calls no helpers, as they would need compiling too."""
    longest, has_variants, strays = 0, False, 0
    for gene in range(len(starts) - 1):
        longest = max(longest, starts[gene + 1] - starts[gene])
    for kind in wanted:
        has_variants |= kind > ASYMM
    block, places = np.empty((longest, min(_LANES, len(out)))), np.empty(longest)
    beta, at = np.empty(longest), np.empty(longest)
    sums = np.empty(_END)

    for first in range(0, len(out), _LANES):
        lanes = min(_LANES, len(out) - first)
        for gene in range(len(starts) - 1):
            n = opener = 0
            for probe in range(starts[gene], starts[gene + 1]):
                given, row = betas[columns[probe], first:], block[n]
                if n == 0 or sites[probe] != sites[probe - 1]:
                    for i in range(lanes):
                        row[i] = given[i]
                    places[n], opener = coordinates[probe] - coordinates[starts[gene]], probe
                    n += 1
                    continue
                for i in range(lanes):
                    total, copies = 0.0, 0
                    for replicate in range(opener, probe + 1):
                        if not isnan(betas[columns[replicate], first + i]):
                            total += np.float64(betas[columns[replicate], first + i])
                            copies += 1
                    block[n - 1, i] = total / copies if copies else nan

            for i in range(lanes):
                sums[_COUNT + i] = sums[_MIDDLE + i] = sums[_LAST + i] = sums[_SLOPE + i] = 0.0
                sums[_REACH + i] = sums[MEAN + i] = sums[VAR + i] = sums[DERIV + i] = 0.0
                sums[ASYMM + i] = sums[HALVES + i] = 0.0
            for site in range(n):
                row, place = block[site], places[site]
                for i in range(lanes):
                    value, last, count = row[i], sums[_LAST + i], sums[_COUNT + i]
                    strays += abs(value - 0.5) > _REACH_OF_BETAS
                    known = 1.0 if value == value else 0.0
                    value = value if value == value else last
                    sums[DERIV + i] += abs(value - last) if count > 0 else 0.0
                    sums[MEAN + i] += known * value
                    sums[_MIDDLE + i] += known * place
                    sums[_LAST + i], sums[_COUNT + i] = value, count + known
            for i in range(lanes):
                share, last = 1 / max(sums[_COUNT + i], 1.0), sums[_LAST + i]
                mean = sums[MEAN + i] * share
                # A flat gene's mean is exact, so that its other measures are exactly zero.
                sums[MEAN + i] = mean if sums[DERIV + i] > 0 else last
                sums[_MIDDLE + i] *= share
            for site in range(n):
                row, place = block[site], places[site]
                for i in range(lanes):
                    rise, run = row[i] - sums[MEAN + i], place - sums[_MIDDLE + i]
                    rise, run = (rise if rise == rise else 0.0), (run if rise == rise else 0.0)
                    sums[VAR + i] += rise * rise
                    sums[_SLOPE + i] += rise * run
                    sums[_REACH + i] += run * run
            for i in range(lanes):
                count, squares, products = sums[_COUNT + i], sums[VAR + i], sums[_SLOPE + i]
                # CpGs at two or more places have a reach of at least a half.
                slope = products / (sums[_REACH + i] if sums[_REACH + i] > 0.25 else np.inf)
                sums[DEV + i] = sqrt(max(squares - slope * products, 0.0) / max(count, 1.0))
                share = 1 / max(count - 1, 1.0)
                sums[VAR + i], sums[_SLOPE + i] = squares * share, slope
                sums[DERIV + i] *= share

            for i in range(lanes):
                if sums[_COUNT + i] < min_cpgs or (sums[_COUNT + i] == n and not has_variants):
                    continue
                m = 0
                for site in range(n):
                    beta[m], at[m] = block[site, i], places[site]
                    m += not isnan(beta[m])
                    block[site, i] = 0.0
                # The known values move out to both ends, where they mirror each other again.
                for j in range(m // 2):
                    block[j, i], block[n - 1 - j, i] = beta[j], beta[m - 1 - j]
                if has_variants:
                    chord = (beta[m - 1] - beta[0]) / max(at[m - 1] - at[0], 1.0)
                    per_base = off_chord = off_line = squares = cubes = 0.0
                    for j in range(m):
                        if j:
                            per_base += abs(beta[j] - beta[j - 1]) / max(at[j] - at[j - 1], 1.0)
                        if j < m // 2:
                            sums[HALVES + i] += (beta[j] - beta[m - 1 - j]) / (m // 2)
                        rise, gap = beta[j] - sums[MEAN + i], beta[j] - beta[0]
                        gap -= chord * (at[j] - at[0])
                        off_chord += gap * gap
                        off_line += abs(rise - sums[_SLOPE + i] * (at[j] - sums[_MIDDLE + i]))
                        squares += rise * rise
                        cubes += rise * rise * rise
                    sums[DERIV_PER_BASE + i] = per_base / max(m - 1, 1)
                    sums[DEV_ENDS + i], sums[DEV_ABSOLUTE + i] = sqrt(off_chord / m), off_line / m
                    sums[SKEW + i] = cubes / max(squares * sqrt(squares / m), 1e-300)
            for site in range(n // 2):
                row, mirror = block[site], block[n - 1 - site]
                for i in range(lanes):
                    sums[ASYMM + i] += abs(row[i] - mirror[i])

            for i in range(lanes):
                sums[ASYMM + i] *= 2 / max(sums[_COUNT + i], 1.0)
            for i in range(lanes):
                is_known = sums[_COUNT + i] >= min_cpgs
                for slot in range(len(wanted)):
                    out[first + i, gene, slot] = sums[wanted[slot] + i] if is_known else nan
    return strays


def _turn(x: Floats, turned: Floats) -> None:
    for probe in range(x.shape[1]):
        for sample in range(len(x)):
            turned[probe, sample] = x[sample, probe]


@functools.cache
def _compiled() -> tuple[Callable[..., Any], Callable[..., Any]]:
    from pybiomark._kernels.jit import kernel

    return kernel(_measure), kernel(_turn)


def measure(
    x: Floats,
    starts: Ints,
    columns: Ints,
    sites: Ints,
    coordinates: Ints,
    wanted: Ints,
    min_cpgs: int,
) -> tuple[Floats, int]:
    """Samples by genes by `wanted`, and how many of the values cannot be betas.

    Gene g reads `columns[starts[g]:starts[g + 1]]` of `x`, which run along the DNA. Neighbours
    with the same number in `sites` are replicates.
    """
    out = np.empty((len(x), len(starts) - 1, len(wanted)))
    layout = (starts, columns, sites, coordinates, wanted, min_cpgs)
    if len(x) * len(columns) < _WORTH_COMPILING:
        with np.errstate(over="ignore", invalid="ignore"):
            return out, _measure(x.T, *layout, out)
    measure_all, turn = _compiled()
    if x.flags.f_contiguous:
        return out, measure_all(x.T, *layout, out)
    height = ceil(len(x) / ceil(len(x) / _TURNED_AT_ONCE))
    strays, turned = 0, np.empty((x.shape[1], height), x.dtype)
    for first in range(0, len(x), height):
        rows = slice(first, first + height)
        turn(x[rows], turned)
        strays += measure_all(turned, *layout, out[rows])
    return out, strays
