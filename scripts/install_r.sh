#!/usr/bin/env bash
# Installs R and the R packages that pybiomark calls. Does nothing if they are all there.
set -euo pipefail
# shellcheck source=scripts/apt.sh
. "$(dirname "$0")/apt.sh"

bioconductor=(SummarizedExperiment SingleCellExperiment Biobase limma edgeR sva affy makecdfenv
    preprocessCore)
cran=(Matrix statmod)

# Debian's packages serve only Debian's own R, or one that is still to be installed.
if has_apt && { ! command -v R >/dev/null || [ "$(R RHOME | tail -n 1)" = /usr/lib/R ]; }; then
    # r-base-dev and libtirpc-dev are what pip needs to compile rpy2.
    read -ra packages <<<"$(tr '[:upper:]' '[:lower:]' \
        <<<"r-base-dev libtirpc-dev ${bioconductor[*]/#/r-bioc-} ${cran[*]/#/r-cran-}")"
    # They also conflict with a newer R from another apt source; BiocManager then takes over.
    apt_install "${packages[@]}" && exit
fi

if ! command -v Rscript >/dev/null; then
    echo "R is not on the PATH. Install R 4.2 or newer from https://cloud.r-project.org" \
        "(on macOS: brew install r), and run this again." >&2
    exit 1
fi

Rscript - "${bioconductor[@]}" "${cran[@]}" <<'R'
absent <- function(names) Filter(function(name) !nzchar(system.file(package = name)), names)
wanted <- absent(commandArgs(TRUE))
if (length(wanted)) {
  if (file.access(.libPaths()[1], 2) != 0) {
    dir.create(Sys.getenv("R_LIBS_USER"), recursive = TRUE, showWarnings = FALSE)
    .libPaths(c(Sys.getenv("R_LIBS_USER"), .libPaths()))
  }
  if ("@CRAN@" %in% getOption("repos")) options(repos = c(CRAN = "https://cloud.r-project.org"))
  if (length(absent("BiocManager"))) install.packages("BiocManager")
  try(BiocManager::install(wanted, update = FALSE, ask = FALSE))
  if (length(absent(wanted))) {
    stop("Install these with BiocManager::install(): ", toString(absent(wanted)), call. = FALSE)
  }
}
R
