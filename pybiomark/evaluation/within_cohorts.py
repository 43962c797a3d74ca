"""Describing genes without the differences between cohorts, which can reverse an effect."""

import numpy as np

from pybiomark._core.moments import column_blocks
from pybiomark.resampling.samples import Samples

_RIDGE = 1e-3
"""Where cohort and class cannot be told apart, this leaves the difference with the class."""


def remove_cohort_levels(samples: Samples) -> None:
    """Subtract each gene's cohort effects, fitted beside its class effects, in place.

    This uses the labels, so the result describes the data and must not reach an estimate.
    """
    if samples.cohort is None:
        return
    classes, members = (
        np.eye(codes.max() + 1)[codes] for codes in (samples.labels, samples.cohort)
    )
    beyond_class = members - classes @ np.linalg.lstsq(classes, members)[0]
    gram = beyond_class.T @ beyond_class + _RIDGE * np.eye(members.shape[1])
    effects = np.linalg.solve(gram, beyond_class.T)
    for block in column_blocks(samples.x):
        samples.x[:, block] -= (members - members.mean(axis=0)) @ (effects @ samples.x[:, block])
