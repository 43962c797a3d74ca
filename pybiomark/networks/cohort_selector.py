"""What the selectors that compare cohorts share."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from pybiomark._core.arrays import Ints
from pybiomark.selection.base import Selector
from pybiomark.selection.subset_fitness import codes_of


class CohortSelector(Selector):
    """A selector whose `_rank` reads the codes in `_cohort` and `_groups`."""

    _cohort: Ints | None
    _groups: Ints | None

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        cohort: ArrayLike | None = None,
        groups: ArrayLike | None = None,
    ) -> Self:
        """Rank the genes of samples by genes `X` for the labels `y`.

        Args:
            X: Log-scale values.
            y: The class of each sample.
            cohort: The study of each sample.
            groups: Such as the patient of each sample. A group is never split between parts.
        """
        n_samples = 0 if cohort is None and groups is None else np.size(y)
        self._cohort = codes_of(cohort, "cohort", n_samples)
        self._groups = codes_of(groups, "groups", n_samples)
        return super().fit(X, y)
