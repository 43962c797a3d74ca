"""What the steps that adjust whole batches ask of a batch."""

import numpy as np

from pybiomark._core.arrays import Floats, Ints
from pybiomark._core.errors import InputError
from pybiomark.resampling.samples import Samples

_INSEPARABLE = "in one sample, batch and biology cannot be told apart"


def training_batches(samples: Samples, step: str, *, allow_lone: bool = False) -> Ints:
    """Cohort codes from 0 with none unused. Without cohorts, the samples are one batch."""
    if samples.cohort is None:
        return np.zeros(len(samples.x), dtype=np.int64)
    _, batch, sizes = np.unique(samples.cohort, return_inverse=True, return_counts=True)
    if (sizes.max() if allow_lone else sizes.min()) < 2:
        raise InputError(
            f"The step {step!r} met a training cohort of one sample: {_INSEPARABLE}. "
            "Leave that sample out, or count it with a related cohort."
        )
    return batch


def refuse_lone_sample(x: Floats) -> None:
    """Stop unless a new batch has at least two samples."""
    if len(x) < 2:
        raise InputError(
            f"A lone sample cannot be adjusted for batch: {_INSEPARABLE}. "
            "Give its whole batch, or do without batch adjustment."
        )
