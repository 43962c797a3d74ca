"""ClaNC's choice of genes."""

from pybiomark._core.arrays import Floats, Ints
from pybiomark.classification.centroids import in_turns
from pybiomark.classification.clanc import Candidates
from pybiomark.selection.base import Selector


class ClaNCSelector(Selector):
    """Give each class an equal share of genes, by its t statistic against all samples.

    With `n_genes` a multiple of the number of classes, these are the genes of
    `pybiomark.classification.ClaNC`. Any left over go to the most distinct classes.

    Args:
        n_genes: How many genes to keep.

    Attributes:
        scores_: Each gene's largest |t| over the classes.
    """

    def __init__(self, *, n_genes: int | None = 10) -> None:
        self.n_genes = n_genes

    def _rank(self, x: Floats, y: Ints) -> tuple[Floats, Ints]:
        candidates = Candidates.of(x, y)
        return abs(candidates.t).max(axis=0), in_turns(candidates.strength, self.n_genes)
