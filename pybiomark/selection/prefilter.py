"""Any selector behind the fold-change filter."""

import numpy as np

from pybiomark._core.arrays import Floats, Ints
from pybiomark.selection.base import Selector, with_settings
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

    def _rank(self, x: Floats, y: Ints) -> tuple[Floats, Ints]:
        self.candidates_ = prefiltered(x, y, self.n_candidates)
        inner = with_settings(self.selector, n_genes=self.n_genes, n_jobs=self.n_jobs)
        self.selector_ = inner.fit(
            x[:, self.candidates_], y, cohort=self._cohort, groups=self._groups
        )
        scores = np.full(x.shape[1], inner.scores_.min(), dtype=float)
        scores[self.candidates_] = inner.scores_
        return scores, self.candidates_[inner.order_]

    def subset(self, size: int | None) -> Ints:
        return self.candidates_[self.selector_.subset(size)]
