"""limma, ComBat and RMA through the bridge, beside the same calls in plain R."""

import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np

from benchmarks.peers import rscript
from benchmarks.timing import Row, best_seconds, show
from pybiomark._core.arrays import Floats
from pybiomark._r.combat import combat
from pybiomark._r.limma import moderated_test
from pybiomark._r.rma import rma

N_GENES, N_SAMPLES, PROBES_PER_SET = 20_000, 800, 10

# Each piece of R defines `work`, given the matrix `x`. Only `work` is timed.
_LIMMA = """
work <- function(x) {
  design <- model.matrix(~ 0 + factor(seq_len(ncol(x)) %% 2))
  fit <- limma::eBayes(limma::contrasts.fit(limma::lmFit(x, design), c(1, -1)))
  limma::topTable(fit, number = Inf, sort.by = "none")$t^2
}"""
_COMBAT = "work <- function(x) sva::ComBat(x, (seq_len(ncol(x)) - 1) %% 4)"
_RMA = f"""
library(affy)
rows <- split(seq_len(nrow(x)), sprintf("%06d", (seq_len(nrow(x)) - 1) %/% {PROBES_PER_SET}))
chip <- list2env(lapply(rows, function(pm) cbind(pm = pm, mm = NA)))
work <- function(x) {{
  arrays <- new("AffyBatch", exprs = x, cdfName = "chip", nrow = nrow(x), ncol = 1)
  exprs(rma(arrays, verbose = FALSE))
}}"""


def _in_plain_r(code: str, x: Floats, repeats: int) -> tuple[float, Floats]:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "values")
        x.tofile(file)
        printed = rscript(
            f"""x <- matrix(readBin(commandArgs(TRUE), "double", {x.size}), {x.shape[1]})
            {code}
            invisible(work(x[, 1:8]))
            times <- numeric({repeats})
            for (i in seq_along(times)) {{
              times[i] <- system.time(result <- work(x), gcFirst = FALSE)[["elapsed"]]
            }}
            writeBin(as.vector(result), commandArgs(TRUE))
            cat("\\n", min(times))""",
            file,
        )
        return float(printed.split()[-1]), np.fromfile(file)


def _row(name: str, code: str, work: Callable[[Floats], Floats], x: Floats, repeats: int) -> Row:
    peer_seconds, theirs = _in_plain_r(code, x, repeats)
    results = [work(x[:8])]
    seconds = best_seconds(lambda: results.__setitem__(0, work(x)), repeats)
    return Row(
        f"{name} through the bridge, {x.shape[1]:,} x {len(x)}",
        "the same call in R",
        peer_seconds,
        seconds,
        1 / 1.1,
        f"largest difference {np.abs(results[0].ravel() - theirs).max():.1g}",
    )


def _limma_f(x: Floats) -> Floats:
    return moderated_test(x, np.eye(2)[np.arange(len(x)) % 2], np.array([[-1.0], [1.0]])).f


def run() -> list[Row]:
    rng = np.random.default_rng(0)
    x = rng.normal(size=(N_SAMPLES, N_GENES)) + rng.uniform(4, 12, N_GENES)
    samples, probeset = np.arange(N_SAMPLES), np.arange(N_GENES) // PROBES_PER_SET
    intensities = 2**x + rng.normal(100, 10, x.shape)
    return [
        _row("limma", _LIMMA, _limma_f, x, 5),
        _row("ComBat", _COMBAT, lambda x: combat(x, samples[: len(x)] % 4), x, 2),
        _row("RMA", _RMA, lambda x: rma(x, probeset), intensities, 1),
    ]


if __name__ == "__main__":
    show(run())
