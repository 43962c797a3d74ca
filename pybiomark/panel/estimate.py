"""The figure to quote for a panel."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Estimate:
    """The balanced accuracy to expect on new samples, with its 95% interval."""

    balanced_accuracy: float
    low: float
    high: float
    chance: float

    @property
    def is_above_chance(self) -> bool:
        return self.low > self.chance

    def __str__(self) -> str:
        return f"{self.balanced_accuracy:.1%} (95% interval {self.low:.1%} to {self.high:.1%})"
