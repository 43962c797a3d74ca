"""Steps that must read every gene, however few they yield."""

from collections.abc import Sequence
from typing import Self

from pydantic import model_validator

from pybiomark._core.arrays import Floats
from pybiomark._core.locked import require
from pybiomark.transforms.base import Step


class ReadsAllGenes(Step):
    """A step whose result for one gene depends on all the others."""

    kept: list[str] | None = None
    """The genes that it yields; None for all."""

    @model_validator(mode="after")
    def _check_kept(self) -> Self:
        distinct = set(self.genes)
        require(0 < len(distinct) == len(self.genes), "distinct genes")
        require(distinct.issuperset(self.kept or ()), "the kept genes to be among those read")
        return self

    @property
    def outputs(self) -> list[str]:
        return self.genes if self.kept is None else self.kept

    def narrowed(self, wanted: Sequence[str]) -> Self:
        return self.model_copy(update={"kept": list(wanted)})

    def _kept_columns(self, x: Floats) -> Floats:
        return x if self.kept is None else x[:, self.positions(self.kept)]
