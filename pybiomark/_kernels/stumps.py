"""Cross-validating a tree of one split on each gene."""

import numpy as np

from pybiomark._core.arrays import Floats, Ints
from pybiomark._kernels.jit import kernel


@kernel
def stump_errors(genes: Floats, orders: Ints, y: Ints, training: Floats, costs: Floats) -> Floats:
    """For each row of `genes`, which `orders` sorts, the summed cost of its wrong calls.

    `training` and `costs` are folds by samples: the weights to learn from, and what a wrong call
    costs. The split has the least Gini impurity, and lies midway between training values.
    """
    n_classes, errors = y.max() + 1, np.zeros(len(genes))
    totals, left = np.empty(n_classes), np.empty(n_classes)
    for fold in range(len(training)):
        weights, cost = training[fold], costs[fold]
        totals[:] = 0.0
        for i in range(len(y)):
            totals[y[i]] += weights[i]
        whole = totals.sum()
        for gene in range(len(genes)):
            values = genes[gene]
            left[:] = 0.0
            best, threshold, mass, previous = -1.0, np.inf, 0.0, 0.0
            low = high = int(totals.argmax())
            for i in orders[gene]:
                if weights[i] == 0:
                    continue
                if mass > 0 and values[i] > previous:
                    left_squares = right_squares = 0.0
                    for k in range(n_classes):
                        left_squares += left[k] ** 2
                        right_squares += (totals[k] - left[k]) ** 2
                    purity = left_squares / mass + right_squares / (whole - mass)
                    if purity > best * (1 + 1e-12):
                        best, threshold, low, high = purity, previous / 2 + values[i] / 2, 0, 0
                        for k in range(n_classes):
                            low = k if left[k] > left[low] else low
                            high = k if totals[k] - left[k] > totals[high] - left[high] else high
                left[y[i]] += weights[i]
                mass, previous = mass + weights[i], values[i]
            for i in range(len(y)):
                errors[gene] += cost[i] * ((low if values[i] <= threshold else high) != y[i])
    return errors
