import numpy as np
import pytest

from benchmarks.peers import PEER_RSCRIPT, rscript
from pybiomark.selection.elastic_net import ElasticNetSelector
from pybiomark.selection.mrmr import MRMRSelector
from pybiomark.selection.shrunken_centroids import ShrunkenCentroidSelector
from tests.real import real_arrays
from tests.support import needs

PAMR = """
table <- as.matrix(read.table(commandArgs(TRUE)[1]))
data <- list(x = t(table[, -1]), y = factor(table[, 1]))
invisible(capture.output(fit <- pamr::pamr.train(data)))
for (threshold in c(1, 3, 5)) cat(pamr::pamr.predict(fit, data$x, threshold, "nonzero"), "\n")
"""


def test_keeps_the_genes_of_pamr_at_each_threshold(tmp_path):
    needs(PEER_RSCRIPT.exists(), "R with pamr")
    x, y = real_arrays("bench-khan-srbct")
    np.savetxt(tmp_path / "data.txt", np.c_[y, np.log2(x)])
    lines = rscript(PAMR, tmp_path / "data.txt", program=PEER_RSCRIPT).splitlines()
    selector = ShrunkenCentroidSelector(by_pair=False).fit(np.log2(x), y)
    for threshold, line in zip((1, 3, 5), lines, strict=True):
        theirs = [int(gene) - 1 for gene in line.split()]
        assert np.flatnonzero(selector.scores_ > threshold).tolist() == theirs
        assert sorted(selector.subset(len(theirs))) == theirs


@pytest.mark.parametrize("kind", [ShrunkenCentroidSelector, MRMRSelector, ElasticNetSelector])
def test_one_large_distinct_class_does_not_take_the_whole_panel(kind):
    y = np.repeat(np.arange(6), [60, 8, 8, 8, 8, 8])
    x = np.random.default_rng(0).normal(size=(100, 500))
    x[y == 0, 5:40] += 8
    for gene in range(5):
        x[y == gene + 1, gene] += 4
    x[:, 200:] = 3
    chosen = kind(n_genes=6).fit(x, y).subset(6)
    assert ((chosen >= 5) & (chosen < 40)).any()
    assert (chosen < 5).sum() >= 4
