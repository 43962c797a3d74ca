"""Which of the data's genes each set holds."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import chain
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from pybiomark._core.arrays import Ints
from pybiomark._core.errors import InputError
from pybiomark._core.messages import listed, warn
from pybiomark.pathways.identifiers import GeneSets, checked_sets

_LEAST_SHARED = 0.05


def check_overlap(ours: Collection[str], theirs: Collection[str], what: str = "gene sets") -> None:
    """Stop if the data and the sets use different kinds of identifier; warn if few are shared."""
    ours, theirs = set(ours), set(theirs)
    shared = len(ours & theirs)
    if 2 * shared >= min(len(ours), len(theirs)) > 0:
        return
    in_any_case = len({name.casefold() for name in ours} & {name.casefold() for name in theirs})
    is_other_case = in_any_case > 2 * shared
    if shared > _LEAST_SHARED * min(len(ours), len(theirs)) and not is_other_case:
        return
    complaint = (
        f"The identifiers hardly overlap: only {shared:,} of the {len(theirs):,} in the {what} "
        f"({listed(sorted(theirs), 3)}) are among the data's {len(ours):,} "
        f"({listed(sorted(ours), 3)}). "
    )
    if is_other_case:
        complaint += f"{in_any_case:,} match apart from letter case, as across species. "
    complaint += (
        "Name the gene column that holds the same kind of identifier, or translate them through "
        "a table of identifiers or orthologs."
    )
    if is_other_case or not shared:
        raise InputError(complaint)
    warn(complaint)


@dataclass(frozen=True)
class Membership:
    """A matrix of ones and zeros, sets by genes."""

    sets: pd.Index
    genes: pd.Index
    matrix: sparse.csr_array

    @classmethod
    def of(cls, gene_sets: GeneSets, genes: pd.Index, identifiers: pd.Series | None = None) -> Self:
        """Match sets to distinct `genes` by name, or through `identifiers`, indexed by gene."""
        sets = checked_sets(gene_sets)
        if identifiers is None:
            known, carriers = genes, np.arange(len(genes))
            codes = carriers
        else:
            codes, known = pd.factorize(identifiers)
            carriers = genes.get_indexer(identifiers.index)
        named = list(chain.from_iterable(sets.values()))
        check_overlap(known.tolist(), named)
        found = known.get_indexer(named)
        rows = np.repeat(np.arange(len(sets)), [len(members) for members in sets.values()])
        holds = _ones(rows[found >= 0], found[found >= 0], (len(sets), len(known)))
        matrix = (holds @ _ones(codes, carriers, (len(known), len(genes)))).sign()
        return cls(pd.Index(list(sets), name="set"), genes, matrix.sorted_indices())

    @property
    def sizes(self) -> Ints:
        return np.diff(self.matrix.indptr)

    @property
    def annotated(self) -> Ints:
        """The positions of the genes that are in at least one set."""
        return np.unique(self.matrix.indices)

    def members(self, name: str) -> Ints:
        """The positions of one set's genes, in rising order."""
        row = self.sets.get_loc(name)
        return self.matrix.indices[self.matrix.indptr[row] : self.matrix.indptr[row + 1]]

    def among(self, positions: Ints) -> Self:
        """The same sets over these genes only."""
        return type(self)(
            self.sets, self.genes[positions], self.matrix[:, positions].sorted_indices()
        )

    def at_least(self, min_size: int) -> Self:
        """The sets with at least `min_size` of the genes."""
        kept = np.flatnonzero(self.sizes >= min_size)
        if not len(kept):
            raise InputError(
                f"No gene set has {min_size} genes in the data; the largest has "
                f"{self.sizes.max()}. Lower min_size, or use other sets."
            )
        return type(self)(self.sets[kept], self.genes, self.matrix[kept])


def _ones(rows: Ints, columns: Ints, shape: tuple[int, int]) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(rows), dtype=np.int64), (rows, columns)), shape=shape)
