"""How often genes would share a set by chance, if set sizes and gene counts stayed as they are."""

import numpy as np

from pybiomark._core.arrays import Bools, Ints
from pybiomark._kernels.jit import kernel
from pybiomark._kernels.random import State, below

_BURN_IN = 50


@kernel
def tally_shuffles(holds: Bools, observed: Ints, tallies: Ints, n_draws: int, state: State) -> None:
    """Shuffle `holds`, sets by genes, in place; count the pairs of its first genes in each draw.

    To the upper triangles of `tallies` are added the count, whether it is at least `observed`,
    and whether it is at most that.
    """
    owners, genes = np.nonzero(holds)
    n_tested = len(observed)
    together, members = np.empty_like(observed), np.empty(n_tested, np.int64)
    for draw in range(_BURN_IN + n_draws):
        # Two sets trade a gene. Refused trades count as steps, which keeps the draws uniform.
        for _ in range(len(genes)):
            one, other = below(state, len(genes)), below(state, len(genes))
            left, right, given, taken = owners[one], owners[other], genes[one], genes[other]
            if not (holds[left, taken] | holds[right, given]):
                holds[left, given] = holds[right, taken] = False
                holds[left, taken] = holds[right, given] = True
                genes[one], genes[other] = taken, given
        if draw < _BURN_IN:
            continue
        together.fill(0)
        for row in range(len(holds)):
            size = 0
            for gene in range(n_tested):
                members[size] = gene
                size += holds[row, gene]
            for second in range(size):
                for first in range(second):
                    together[members[first], members[second]] += 1
        for first in range(n_tested):
            for second in range(first + 1, n_tested):
                count = together[first, second]
                tallies[0, first, second] += count
                tallies[1, first, second] += count >= observed[first, second]
                tallies[2, first, second] += count <= observed[first, second]
