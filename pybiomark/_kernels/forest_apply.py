"""Sending samples down grown trees: for votes, and to see what permuting a gene costs."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pybiomark._core.arrays import Floats, Ints
from pybiomark._kernels.forest_grow import Grown, Training
from pybiomark._kernels.forest_lanes import WORD, add_bits, at_most, pointers
from pybiomark._kernels.jit import inlined, kernel
from pybiomark._kernels.random import State, below

MOST_TREES = 250
"""In one batch, so that a byte can count its votes."""
_BUSHY = 100
"""With more splits than this in a tree, it pays to skip those that no sample has reached."""


def by_gene(x: Floats) -> Floats:
    """Samples by genes as genes by samples, flat, with room to read a word past the end."""
    values = np.zeros(x.size + WORD)
    values[: x.size].reshape(x.shape[::-1])[:] = x.T
    return values


class _Ballot(NamedTuple):
    values: Floats
    n_samples: int
    n_classes: int
    is_out_of_bag: bool
    targets: Ints
    """`roots`, then `children`, as places in `reached`."""
    reached: NDArray[np.uint64]
    """The samples at each split, then the samples that each tree gives to each class."""
    votes: Ints


def votes(
    trees: Grown, values: Floats, n_samples: int, n_classes: int, is_out_of_bag: bool
) -> Ints:
    """Classes by samples, for `values` from `by_gene`: how many trees vote so."""
    n_trees, n_splits = len(trees.roots), len(trees.genes)
    ballot = _Ballot(
        values,
        n_samples,
        n_classes,
        is_out_of_bag,
        targets=np.empty(n_trees + 2 * n_splits, np.int64),
        reached=np.empty(n_splits + n_trees * n_classes, np.uint64),
        votes=np.zeros((n_classes, -(-n_samples // WORD) * WORD), np.uint8),
    )
    _vote(trees, ballot)
    return ballot.votes[:, :n_samples]


@kernel
def _vote(tree_arrays: Grown, ballot_arrays: _Ballot) -> None:
    """Takes 64 samples at a time through all splits in order, as the bits of one word."""
    trees, ballot = pointers(tree_arrays), pointers(ballot_arrays)
    n_trees, n_splits = len(tree_arrays.roots), len(tree_arrays.genes)
    targets, reached, n_words = ballot.targets, ballot.reached, -(-ballot.n_samples // WORD)
    for tree in range(n_trees):
        leaves, root = n_splits + tree * ballot.n_classes, trees.roots[tree]
        targets[tree] = root if root >= 0 else leaves + ~root
        for link in range(2 * trees.starts[tree], 2 * trees.starts[tree + 1]):
            child = trees.children[link]
            targets[n_trees + link] = child if child >= 0 else leaves + ~child
    is_bushy = n_splits > _BUSHY * n_trees
    for word in range(n_words):
        for place in range(len(ballot_arrays.reached)):
            reached[place] = 0
        for tree in range(n_trees):
            reached[targets[tree]] = (
                trees.out_of_bag[tree * n_words + word] if ballot.is_out_of_bag else ~np.uint64(0)
            )
        for split in range(n_splits):
            here = reached[split]
            if here | np.uint64(not is_bushy):
                start = trees.genes[split] * ballot.n_samples + word * WORD
                left = at_most(ballot.values, start, trees.thresholds[split])
                reached[targets[n_trees + 2 * split]] |= here & left
                reached[targets[n_trees + 2 * split + 1]] |= here & ~left
        for code in range(ballot.n_classes):
            for tree in range(n_trees):
                given = reached[n_splits + tree * ballot.n_classes + code]
                add_bits(ballot.votes, (code * n_words + word) * WORD, given)


class _Trial(NamedTuple):
    state: State
    n_classes: int
    samples: Ints
    donors: Ints
    home: Ints
    """For each gene, the one split of the present tree that collects its losses."""
    last_seen: Ints
    """For each such split, the last sample whose path met its gene."""
    losses: Ints
    sizes: Ints


def permutation_losses(
    trees: Grown, data: Training, n_classes: int, seed: int
) -> tuple[Ints, Ints]:
    """The right out-of-bag calls lost by permuting a gene, and the number of out-of-bag samples.

    The first is splits by classes: all that a gene loses in a tree stands at one of its splits
    there. The second is trees by classes.
    """
    trial = _Trial(
        state=np.array([seed], np.uint64),
        n_classes=n_classes,
        samples=np.empty(data.n_samples, np.int64),
        donors=np.empty(data.n_samples, np.int64),
        home=np.empty(len(data.ranks) // data.n_samples, np.int64),
        last_seen=np.full(len(trees.genes), -1, np.int64),
        losses=np.zeros((len(trees.genes), n_classes), np.int64),
        sizes=np.zeros((len(trees.roots), n_classes), np.int64),
    )
    _permute(trees, data, trial)
    return trial.losses, trial.sizes


@inlined
def _step(trees: Any, data: Any, split: int, sample: int) -> int:
    value = data.values[trees.genes[split] * data.n_samples + sample]
    return trees.children[2 * split + (value > trees.thresholds[split])]


@inlined
def _leaf(trees: Any, data: Any, node: int, sample: int, gene: int, donor: int) -> int:
    """Where `sample` ends up from `node`, with the value of `donor` for `gene`."""
    while node >= 0:
        node = _step(trees, data, node, donor if trees.genes[node] == gene else sample)
    return node


@kernel
def _permute(tree_arrays: Grown, data_arrays: Training, trial_arrays: _Trial) -> None:
    """Only a gene on a sample's path can change its call, so only those are tried.

    One permutation serves all genes of a tree: each gene's is still uniform, and new in each tree.
    """
    trees, data, trial = pointers(tree_arrays), pointers(data_arrays), pointers(trial_arrays)
    n_words = tree_arrays.out_of_bag.shape[1]
    for tree in range(len(tree_arrays.roots)):
        for split in range(trees.starts[tree], trees.starts[tree + 1]):
            trial.home[trees.genes[split]] = split
        size = 0
        for sample in range(data.n_samples):
            trial.samples[size] = sample
            word = trees.out_of_bag[tree * n_words + (sample >> 6)]
            size += (word >> np.uint64(sample & 63) & np.uint64(1)) != 0
        for i in range(size):
            trial.donors[i] = trial.samples[i]
            other = below(trial.state, i + 1)
            trial.donors[i], trial.donors[other] = trial.donors[other], trial.donors[i]
        for i in range(size):
            sample, donor, node = trial.samples[i], trial.donors[i], trees.roots[tree]
            code = data.labels[sample]
            trial.sizes[tree * trial.n_classes + code] += 1
            was_right = np.int64(_leaf(trees, data, node, sample, np.int64(-1), sample) == ~code)
            while node >= 0:
                gene = trees.genes[node]
                home = trial.home[gene]
                if trial.last_seen[home] != sample:
                    trial.last_seen[home] = sample
                    is_right = _leaf(trees, data, node, sample, gene, donor) == ~code
                    trial.losses[home * trial.n_classes + code] += was_right - is_right
                node = _step(trees, data, node, sample)
