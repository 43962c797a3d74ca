"""ComBat as a fitted step: sva joins the training cohorts, and new batches are brought to them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal, Self

import numpy as np
from pydantic import model_validator

from pybiomark._core.arrays import Bools, Floats, Ints
from pybiomark._core.errors import InputError
from pybiomark._core.locked import FloatVector, require
from pybiomark._core.messages import counted, listed, warn
from pybiomark._core.moments import ClassMoments
from pybiomark.resampling.samples import Samples
from pybiomark.transforms.base import Learner
from pybiomark.transforms.batches import refuse_lone_sample, training_batches
from pybiomark.transforms.subset import ReadsAllGenes

_TOLERANCE = 1e-4
_MOST_ROUNDS = 1000


def adjustable_genes(x: Floats, batch: Ints) -> Bools:
    """Which genes vary within every batch. In a batch of one sample, a known value is enough."""
    adjustable = np.ones(x.shape[1], dtype=bool)
    for code in np.unique(batch):
        first, *others = np.flatnonzero(batch == code)
        least, most = x[first].copy(), x[first].copy()
        for row in others:
            np.fmin(least, x[row], out=least)
            np.fmax(most, x[row], out=most)
        adjustable &= least < most if others else least == most
    _require_genes_to_pool(adjustable)
    return adjustable


def _require_genes_to_pool(adjustable: Bools) -> None:
    if adjustable.sum() < 2:
        raise InputError(
            "ComBat pools its estimates over genes, but fewer than two genes vary within every "
            "batch. Check for a batch that holds only copies of one sample."
        )


def _shrunken(shift: Floats, variance: Floats, n: int) -> tuple[Floats, Floats]:
    """Empirical Bayes estimates of a batch's shift and variance for each standardised gene."""
    prior_shift, shift_variance = shift.mean(), shift.var(ddof=1)
    m, v = variance.mean(), variance.var(ddof=1)
    gamma, delta = shift, variance
    for _ in range(_MOST_ROUNDS):
        weight = n * shift_variance
        new_gamma = (weight * shift + delta * prior_shift) / (weight + delta)
        squares = (n - 1) * variance + n * (shift - new_gamma) ** 2
        # The inverse gamma posterior mean, multiplied through by v so that v may be zero.
        new_delta = (v * (m + squares / 2) + m**3) / (v * (n / 2 + 1) + m**2)
        # sva divides by the signed shift. Stopping where it stops makes the results equal.
        moved = np.abs(new_gamma - gamma)[gamma > 0] > _TOLERANCE * gamma[gamma > 0]
        has_settled = not moved.any() and (np.abs(new_delta - delta) <= _TOLERANCE * delta).all()
        gamma, delta = new_gamma, new_delta
        if has_settled:
            break
    return gamma, delta


class ComBatStep(ReadsAllGenes):
    """Each gene's mean and standard deviation in the harmonised training samples.

    A spread of 0 marks a gene that was constant within a training cohort, and is not yielded.
    """

    serves_batches_only: ClassVar[bool] = True

    kind: Literal["combat"] = "combat"
    centre: FloatVector
    spread: FloatVector
    mean_only: bool = False

    @model_validator(mode="after")
    def _check_moments(self) -> Self:
        require(len(self.centre) == len(self.spread) == len(self.genes), "moments for each gene")
        require((self.spread >= 0).all(), "spreads that are not negative")
        require((self._kept_columns(self.spread[None]) > 0).all(), "a spread for each kept gene")
        return self

    def apply(self, x: Floats) -> Floats:
        """Leave the values as they are: in one sample, batch and biology cannot be told apart."""
        return self._kept_columns(x)

    def apply_to_batch(self, x: Floats) -> Floats:
        """Adjust as `sva::ComBat` does with the training samples as `ref.batch`."""
        refuse_lone_sample(x)
        n = len(x)
        moments = ClassMoments.of(x, np.zeros(n, dtype=np.int64))
        is_constant = moments.squares[0] == 0
        pooled = (self.spread > 0) & ~is_constant
        _require_genes_to_pool(pooled)
        self._flag(self._kept_columns(is_constant[None])[0])
        centre, spread = self.centre[pooled], self.spread[pooled]
        shift = (moments.means[0, pooled] - centre) / spread
        delta: Floats = np.ones(len(shift))
        if self.mean_only:
            # sva weighs the observed shift as one sample here, whatever the batch's size.
            weight = shift.var(ddof=1)
            gamma = (weight * shift + shift.mean()) / (weight + 1)
        else:
            gamma, delta = _shrunken(shift, moments.within[pooled] / spread**2, n)
        x[:, pooled] = (x[:, pooled] - centre - gamma * spread) / np.sqrt(delta) + centre
        return self._kept_columns(x)

    def _flag(self, is_constant: Bools) -> None:
        if genes := [self.outputs[column] for column in np.flatnonzero(is_constant)]:
            warn(
                f"ComBat left {counted(len(genes), 'gene')} unadjusted, as constant within the "
                f"new batch: {listed(genes)}."
            )

    def narrowed(self, wanted: Sequence[str]) -> Self:
        """The priors pool over all adjustable genes, so only the others can go."""
        pooled = np.flatnonzero(self.spread > 0)
        return type(self)(
            genes=[self.genes[column] for column in pooled],
            kept=list(wanted),
            centre=self.centre[pooled],
            spread=self.spread[pooled],
            mean_only=self.mean_only,
        )


@dataclass(frozen=True)
class ComBat(Learner):
    """Harmonise the training cohorts with `sva::ComBat`, without their labels.

    Genes that are constant within a cohort cannot be adjusted, and are left out. A single
    training cohort is left as it is, and needs no R.

    Args:
        mean_only: Adjust means but not variances. Allows training cohorts of one sample.
    """

    adjusts_batches: ClassVar[bool] = True

    mean_only: bool = False

    def learn(self, samples: Samples) -> tuple[ComBatStep, Floats]:
        from pybiomark._r.combat import combat

        batch = training_batches(samples, "combat", allow_lone=self.mean_only)
        adjustable = adjustable_genes(samples.x, batch)
        x = samples.x if adjustable.all() else samples.x[:, adjustable]
        if batch.any():
            x = combat(x, batch, mean_only=self.mean_only)
        moments = ClassMoments.of(x, np.zeros_like(batch))
        centre, spread = np.zeros((2, len(adjustable)))
        centre[adjustable] = moments.means[0]
        spread[adjustable] = np.sqrt(moments.squares[0] / len(x))
        step = ComBatStep(
            genes=samples.genes.tolist(),
            kept=None if adjustable.all() else samples.genes[adjustable].tolist(),
            centre=centre,
            spread=spread,
            mean_only=self.mean_only,
        )
        return step, x
