"""Any selector behind the fold-change filter."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import clone
from sklearn.utils.validation import has_fit_parameter

from pybiomark._core.arrays import Floats, Ints
from pybiomark.classification.base import training_arrays
from pybiomark.selection.base import Selector
from pybiomark.selection.fold_change import prefiltered


class Prefiltered(Selector):
    """Let `selector` see only the `n_candidates` genes that `FoldChangeSelector` ranks first."""

    def __init__(
        self,
        selector: Selector,
        *,
        n_candidates: int = 1000,
        n_genes: int | None = 10,
        n_jobs: int | None = -1,
    ) -> None:
        self.selector = selector
        self.n_candidates = n_candidates
        self.n_genes = n_genes
        self.n_jobs = n_jobs

    @property
    def nested(self) -> bool:  # type: ignore[override]
        return self.selector.nested

    def fit(
        self, X: ArrayLike, y: ArrayLike, cohort: Ints | None = None, groups: Ints | None = None
    ) -> Self:
        """Rank the genes. `cohort` and `groups` go to the selector if it uses them."""
        x, codes = training_arrays(self, X, y)
        self.scores_, self.order_ = self._rank(x, codes, cohort=cohort, groups=groups)
        return self

    def _rank(self, x: Floats, y: Ints, **design: Ints | None) -> tuple[Floats, Ints]:
        self.candidates_ = prefiltered(x, y, self.n_candidates)
        inner, shared = clone(self.selector), {"n_genes": self.n_genes, "n_jobs": self.n_jobs}
        inner.set_params(**{name: shared[name] for name in shared.keys() & inner.get_params()})
        known = {name: codes for name, codes in design.items() if has_fit_parameter(inner, name)}
        self.selector_ = inner.fit(x[:, self.candidates_], y, **known)
        scores = np.full(x.shape[1], inner.scores_.min(), dtype=float)
        scores[self.candidates_] = inner.scores_
        return scores, self.candidates_[inner.order_]

    def subset(self, size: int | None) -> Ints:
        return self.candidates_[self.selector_.subset(size)]
