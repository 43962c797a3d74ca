"""Naive Bayes for continuous values."""

import numpy as np

from pybiomark._core.arrays import Floats, Ints
from pybiomark._core.moments import ClassMoments
from pybiomark.classification.base import Classifier
from pybiomark.classification.locked.naive_bayes import BinnedGaussians, rounded

_WIDTH_IF_CONSTANT = 0.01


class NaiveBayes(Classifier):
    """Gaussian naive Bayes, as Weka defines it.

    Values are rounded to each gene's mean gap between distinct training values, and no standard
    deviation is less than a sixth of that. A gene that is constant in one class, as floored
    intensities often are, therefore does not outweigh all others. Priors are the class
    frequencies, with one sample added to each class.
    """

    def _learn(self, x: Floats, y: Ints) -> BinnedGaussians:
        gaps = np.diff(np.sort(x, axis=0), axis=0)
        n_gaps = np.count_nonzero(gaps, axis=0)
        # Added one by one, as in Weka: the last digit decides which way a half is rounded.
        widths = gaps.cumsum(axis=0)[-1] / np.maximum(n_gaps, 1)
        widths[n_gaps == 0] = _WIDTH_IF_CONSTANT
        moments = ClassMoments.of(rounded(x, widths), y)
        return BinnedGaussians(
            priors=(moments.counts + 1) / (moments.counts + 1).sum(),
            widths=widths,
            means=moments.means,
            deviations=np.maximum(widths / 6, np.sqrt(moments.squares / moments.counts[:, None])),
        )
