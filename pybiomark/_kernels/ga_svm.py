"""One run of the genetic algorithm of Scheubert et al. (2011).

A gene set is a row of bits. Fitness is a whole number, so that ties are exact: the score of the
set's size less its cross-validated loss.
"""

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import NDArray

from pybiomark._core.arrays import Ints
from pybiomark._kernels.jit import inlined, kernel
from pybiomark._kernels.random import State, below, next_bits, uniform
from pybiomark._kernels.svm_solver import Problem, Scratch, cross_validated_loss

Bits = NDArray[np.uint64]
UNFIT = -(2**61)


class Rules(NamedTuple):
    """How a population is made and bred."""

    n_generations: int
    start_chance: float
    crossover_chance: float
    mutation_chance: float
    size_scores: Ints
    """The fitness of a faultless set of each size, from zero up to the largest allowed."""
    required: Ints
    """The genes that every set holds."""
    least_weight: int
    """The floor under a set's share of the roulette wheel."""
    shortcuts: bool
    """Whether to look up sets seen before, and to drop a set once it cannot survive."""


class Record(NamedTuple):
    """What a run writes."""

    sets: Bits
    """Each set that was made, in order."""
    fitness: Ints
    slots: Ints
    """A hash table of rows of `sets`; -1 where empty."""
    populations: Ints
    """Generations by members, fittest first, as rows of `sets`."""


def record_for(n_genes: int, population_size: int, n_generations: int) -> Record:
    most = population_size * (1 + 3 * n_generations)
    return Record(
        np.zeros((most, -(-n_genes // 64)), np.uint64),
        np.zeros(most, np.int64),
        np.full(2 << most.bit_length(), -1, np.int32),
        np.zeros((1 + n_generations, population_size), np.int64),
    )


@inlined
def _flip(sets: Bits, row: int, gene: int) -> None:
    sets[row, gene >> 6] ^= np.uint64(1) << np.uint64(gene & 63)


@inlined
def _mutate(sets: Bits, row: int, n_genes: int, chance: float, state: State) -> None:
    """Flip each bit with the given chance, by drawing the distances between flips."""
    gene, log_miss = -1.0, np.log1p(-chance)
    while True:
        gene += 1 + np.floor(np.log(1 - uniform(state)) / log_miss)
        if not gene < n_genes:
            return
        _flip(sets, row, np.int64(gene))


@inlined
def _list_genes(sets: Bits, row: int, genes: Ints) -> int:
    size = 0
    for word in range(sets.shape[1]):
        bits = sets[row, word]
        while bits:
            genes[size] = 64 * word + np.int64(trailing_zeros(bits))
            bits &= bits - np.uint64(1)
            size += 1
    return size


@inlined
def _fit_size(sets: Bits, row: int, genes: Ints, rules: Rules, state: State) -> int:
    """Add or remove genes at random until the set is allowed; list them in `genes`."""
    while True:
        for gene in rules.required:
            sets[row, gene >> 6] |= np.uint64(1) << np.uint64(gene & 63)
        size = _list_genes(sets, row, genes)
        if 0 < size < len(rules.size_scores):
            return size
        _flip(sets, row, genes[below(state, size)] if size else below(state, len(genes)))


@inlined
def _first_alike(sets: Bits, row: int, slots: Ints) -> np.int64:
    """The first row that holds the same set as `row`."""
    digest = np.uint64(0)
    for word in range(sets.shape[1]):
        digest = (digest ^ sets[row, word]) * np.uint64(0x9E3779B97F4A7C15)
        digest ^= digest >> np.uint64(32)
    slot = np.int64(digest >> np.uint64(1))
    while True:
        slot = (slot + 1) & (len(slots) - 1)
        if slots[slot] < 0:
            slots[slot] = row
        difference = np.uint64(0)
        for word in range(sets.shape[1]):
            difference |= sets[slots[slot], word] ^ sets[row, word]
        if not difference:
            return np.int64(slots[slot])


@inlined
def _spin(wheel: Ints, state: State) -> int:
    """A member, with a chance in proportion to its step in the running totals `wheel`."""
    target, low, high = uniform(state) * wheel[-1], 0, len(wheel) - 1
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if wheel[middle] > target else (middle + 1, high)
    return low


@inlined
def _breed(
    record: Record, members: Ints, n_made: int, n_genes: int, rules: Rules, state: State
) -> int:
    """Append children, then a mutant of each member and child. Returns the number of sets."""
    sets, wheel, total = record.sets, np.empty(len(members), np.int64), 0
    for k in range(len(members)):
        total += max(record.fitness[members[k]], rules.least_weight)
        wheel[k] = total
    first_child = n_made
    for _ in range(len(members)):
        if uniform(state) < rules.crossover_chance:
            mother, father = members[_spin(wheel, state)], members[_spin(wheel, state)]
            for word in range(sets.shape[1]):
                coins = next_bits(state)
                sets[n_made, word] = sets[mother, word] & coins | sets[father, word] & ~coins
            n_made += 1
    for k in range(len(members) + n_made - first_child):
        source = members[k] if k < len(members) else first_child + k - len(members)
        for word in range(sets.shape[1]):
            sets[n_made, word] = sets[source, word]
        _mutate(sets, n_made, n_genes, rules.mutation_chance, state)
        n_made += 1
    return n_made


@kernel
def evolve(problem: Problem, scratch: Scratch, rules: Rules, record: Record, state: State) -> int:
    """Fill in `record`, and return the number of sets that were made."""
    sets, fitness, slots, populations = record
    n_genes, n_members = len(problem.x), populations.shape[1]
    genes, standings = np.empty(n_genes, np.int64), np.full(n_members, UNFIT)
    members = np.zeros(n_members, np.int64)
    for row in range(n_members):
        _mutate(sets, row, n_genes, rules.start_chance, state)
    n_judged, n_made = 0, n_members
    for generation in range(1 + rules.n_generations):
        if generation:
            n_made = _breed(record, members, n_made, n_genes, rules, state)
        for row in range(n_judged, n_made):
            size = _fit_size(sets, row, genes, rules, state)
            # The bar only ever rises, so a set that was dropped early stays below it.
            bar = standings[-1] if rules.shortcuts else UNFIT
            first, score = _first_alike(sets, row, slots), rules.size_scores[size]
            if first < row and rules.shortcuts:
                score = fitness[first]
            elif score > bar:
                score -= cross_validated_loss(problem, scratch, genes[:size], score - bar)
            fitness[row] = score
            if score > standings[-1]:
                place = n_members - 1
                while place and standings[place - 1] < score:
                    standings[place], members[place] = standings[place - 1], members[place - 1]
                    place -= 1
                standings[place], members[place] = score, row
        n_judged = n_made
        for k in range(n_members):
            populations[generation, k] = members[k]
    return n_made
