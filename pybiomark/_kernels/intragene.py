"""The intragene methylation measures.

One function serves both sizes of job, with the same digits: compiled for cohorts, and as plain
Python for a panel's few probes, where starting the compiler would take longer than the work.
"""

import functools
from collections.abc import Callable
from math import isnan, sqrt

import numpy as np

from pybiomark._core.arrays import Floats, Ints

MEAN, VAR, DERIV, DEV, ASYMM, DERIV_PER_BASE, DEV_ENDS, DEV_ABSOLUTE, SKEW, HALVES = range(10)
_SLACK = 0.05
"""Batch correction can leave betas this far outside 0 to 1."""


def measure(
    x: Floats,
    starts: Ints,
    columns: Ints,
    sites: Ints,
    coordinates: Floats,
    wanted: Ints,
    min_cpgs: int,
    out: Floats,
) -> int:
    """Fill `out` (samples by genes by `wanted`), and count the values that cannot be betas.

    Gene g reads `columns[starts[g]:starts[g + 1]]`, which run along the DNA. Neighbours with the
    same number in `sites` are replicates. `starts` and `columns` are unsigned, which spares the
    compiled code a test of each index's sign.
    """
    longest, has_variants, strays = np.int64(0), False, 0
    for gene in range(len(starts) - 1):
        longest = max(longest, np.int64(starts[gene + 1] - starts[gene]))
    for kind in wanted:
        has_variants |= kind > ASYMM
    beta, at, found = np.empty(longest), np.empty(longest), np.empty(HALVES + 1)
    is_by_probe, one = x.strides[0] < x.strides[1], np.uint64(1)
    tile = np.empty((min(len(x), 17 if is_by_probe else 6), len(columns)))
    for first in range(0, len(x), max(1, len(tile))):
        # Probes lie scattered. Fetching them in loops that do nothing else hides the waiting.
        together = min(len(tile), len(x) - first)
        if is_by_probe:
            for probe in range(len(columns)):
                for lane in range(together):
                    tile[lane, probe] = x[first + lane, columns[probe]]
        else:
            for lane in range(together):
                for probe in range(len(columns)):
                    tile[lane, probe] = x[first + lane, columns[probe]]

        for gene in range(len(starts) - 1):
            for lane in range(together):
                count, last_site, copies = np.uint64(0), -1, 1
                for index in range(starts[gene], starts[gene + 1]):
                    value = tile[lane, index]
                    if not abs(value - 0.5) <= 0.5 + _SLACK:
                        strays += not isnan(value)
                    elif sites[index] == last_site:
                        copies += 1
                        beta[count - one] += (value - beta[count - one]) / copies
                    else:
                        beta[count], at[count] = value, coordinates[index]
                        count, last_site, copies = count + one, sites[index], 1
                n, sample = np.int64(count), first + lane
                if n < min_cpgs:
                    for slot in range(len(wanted)):
                        out[sample, gene, slot] = np.nan
                    continue

                # Sums are taken from the first CpG, which keeps their rounding errors small.
                rises = runs = squares = products = reach = steps = mirrored = 0.0
                for j in range(one, count):
                    rise, run = beta[j] - beta[0], at[j] - at[0]
                    rises += rise
                    runs += run
                    squares += rise * rise
                    products += rise * run
                    reach += run * run
                    steps += abs(beta[j] - beta[j - one])
                    mirrored += abs(beta[j] - beta[count - one - j])
                share, gap_share = 1 / n, 1 / max(n - 1, 1)
                mean, middle = beta[0] + rises * share, at[0] + runs * share
                squares -= rises * rises * share
                products -= rises * runs * share
                reach -= runs * runs * share
                slope = products / reach if reach > 0 else 0.0
                found[MEAN] = mean
                found[VAR] = squares * gap_share
                found[DERIV] = steps * gap_share
                found[DEV] = sqrt(max(squares - slope * products, 0.0) * share)
                found[ASYMM] = (mirrored + abs(beta[0] - beta[n - 1])) * share

                if has_variants:
                    chord = (beta[n - 1] - beta[0]) / max(at[n - 1] - at[0], 1.0)
                    per_base, off_chord, off_line, cubes, halves = 0.0, 0.0, 0.0, 0.0, 0.0
                    for i in range(n):
                        if i:
                            per_base += abs(beta[i] - beta[i - 1]) / max(at[i] - at[i - 1], 1.0)
                        if i < n // 2:
                            halves += beta[i] - beta[n - 1 - i]
                        rise, gap = beta[i] - mean, beta[i] - beta[0] - chord * (at[i] - at[0])
                        off_chord += gap * gap
                        off_line += abs(rise - slope * (at[i] - middle))
                        cubes += rise * rise * rise
                    found[DERIV_PER_BASE] = per_base / max(n - 1, 1)
                    found[DEV_ENDS] = sqrt(off_chord / n)
                    found[DEV_ABSOLUTE] = off_line / n
                    found[SKEW] = cubes / (squares * sqrt(squares / n)) if steps > 1e-12 else 0.0
                    found[HALVES] = halves / max(n // 2, 1)
                for slot in range(len(wanted)):
                    out[sample, gene, slot] = found[wanted[slot]]
    return strays


@functools.cache
def compiled() -> Callable[..., int]:
    """`measure`, compiled."""
    from pybiomark._kernels.jit import kernel

    return kernel(measure)
