"""Structure learning beside bnlearn's hill climbing, at the same limit on parents."""

import functools
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.data import DATA, leukaemia_arrays, standardised
from benchmarks.peers import PEER_RSCRIPT, rscript
from benchmarks.timing import Row, best_seconds, show
from pybiomark._core.arrays import Floats, Ints
from pybiomark.networks.classifier import BayesianNetwork

_HILL_CLIMBING = """
suppressMessages(library(bnlearn))
given <- commandArgs(TRUE)
values <- read.csv(file.path(given[1], "values.csv"))
invisible(hc(values[1:3]))
seconds <- system.time(theirs <- hc(values, maxp = as.integer(given[2])))[["elapsed"]]
ours <- empty.graph(names(values))
ends <- scan(file.path(given[1], "edges.txt"), quiet = TRUE) + 1
arcs(ours) <- matrix(names(values)[ends], ncol = 2, byrow = TRUE)
cat(seconds, score(theirs, values), score(ours, values), match(t(arcs(theirs)), names(values)) - 1)
"""


@dataclass(frozen=True)
class Climb:
    """What `bnlearn::hc` found, and bnlearn's own BIC of its network and of ours."""

    seconds: float
    bic: float
    our_bic: float
    edges: Ints


def hill_climb(x: Floats, max_parents: int, our_edges: Ints) -> Climb:
    with tempfile.TemporaryDirectory() as folder:
        pd.DataFrame(x).add_prefix("g").to_csv(Path(folder, "values.csv"), index=False)
        np.savetxt(Path(folder, "edges.txt"), our_edges, fmt="%d")
        printed = rscript(_HILL_CLIMBING, folder, max_parents, program=PEER_RSCRIPT).split()
    seconds, bic, our_bic = map(float, printed[:3])
    return Climb(seconds, bic, our_bic, np.array(printed[3:], dtype=int).reshape(-1, 2))


def syntren(name: str) -> tuple[Floats, Ints]:
    """A SynTReN data set, standardised, and its true edges as column numbers."""
    folder = DATA / f"syntren-{name}"
    values = pd.read_csv(folder / "expression.tsv.gz", sep="\t", index_col=0)
    ends = pd.read_csv(folder / "edges.tsv", sep="\t").to_numpy().ravel()
    return standardised(values.to_numpy().T), values.index.get_indexer(ends).reshape(-1, 2)


def skeleton_f1(found: Ints, true: Ints) -> float:
    """F1 of the undirected edges, without self-loops."""
    ours, truth = (
        {frozenset(e) for e in edges.tolist() if e[0] != e[1]} for edges in (found, true)
    )
    return 2 * len(ours & truth) / (len(ours) + len(truth))


def _compare(name: str, x: Floats, max_parents: int, target: float, true: Ints | None) -> Row:
    network = BayesianNetwork(max_parents=max_parents).fit(x)
    peer = hill_climb(x, max_parents, network.edges_)
    agreement = f"bnlearn's BIC (higher is better): ours {peer.our_bic:,.0f}, hc {peer.bic:,.0f}"
    if true is not None:
        # Some genes here are exact linear functions of others, which bnlearn scores minus infinity.
        ours, theirs = skeleton_f1(network.edges_, true), skeleton_f1(peer.edges, true)
        agreement = f"skeleton F1: ours {ours:.3f}, hc {theirs:.3f}"
    work = f"Bayesian network, {name}, {len(x)} x {x.shape[1]}, at most {max_parents} parents"
    seconds = best_seconds(functools.partial(network.fit, x))
    return Row(work, "bnlearn::hc", peer.seconds, seconds, target, agreement)


def run() -> list[Row]:
    x, _ = leukaemia_arrays(150)
    rows = [_compare("leukaemia", standardised(x), 10, 10, None)]
    for name, max_parents in (("yeast50", 10), ("ecoli300", 3)):
        x, true = syntren(name)
        rows.append(_compare(f"SynTReN {name}", x, max_parents, 2, true))
    return rows


if __name__ == "__main__":
    show(run())
