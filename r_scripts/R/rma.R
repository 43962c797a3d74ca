# RMA on a plain matrix of perfect-match intensities, probes in rows. `probeset` holds each probe's
# set as a code from 0, and results come in the order of those codes.

rma_summarise <- function(intensities, probeset) {
  need_package("affy")
  rows <- split(seq_along(probeset), probeset)
  names(rows) <- sprintf("%09d", seq_along(rows))
  layout <- list2env(lapply(rows, function(pm) cbind(pm = pm, mm = NA)))
  # affy would look for the layout in the user's workspace, and then download one.
  settings <- getOption("BioC")
  settings$affy$probesloc <- list(list(what = "environment", where = list2env(list(chip = layout))))
  earlier <- options(BioC = settings)
  on.exit(options(earlier))
  arrays <- methods::new(
    methods::getClass("AffyBatch", where = asNamespace("affy")),
    exprs = intensities, cdfName = "chip", nrow = nrow(intensities), ncol = 1
  )
  Biobase::exprs(affy::rma(arrays, verbose = FALSE))
}

# The same values by the routines that affy calls, with what they learn on the way.
rma_fit <- function(intensities, probeset) {
  need_package("preprocessCore")
  signal <- preprocessCore::rma.background.correct(intensities)
  target <- preprocessCore::normalize.quantiles.determine.target(signal)
  signal <- log2(preprocessCore::normalize.quantiles.use.target(signal, target, copy = FALSE))
  fits <- preprocessCore::subrcModelMedianPolish(signal, probeset)
  estimates <- lapply(fits[order(as.integer(names(fits)))], `[[`, "Estimates")
  arrays <- seq_len(ncol(signal))
  list(
    values = do.call(rbind, lapply(estimates, `[`, arrays)),
    target = target,
    effects = unlist(lapply(estimates, `[`, -arrays), use.names = FALSE)
  )
}

# The perfect-match cells of a layout, numbered from 0, one probe set after another.
rma_probes <- function(layout, n_cells) {
  sets <- mget(sort(names(layout), method = "radix"), layout)
  cells <- lapply(sets, function(pairs) stats::na.omit(pairs[, 1]))
  list(
    probesets = names(cells),
    sizes = lengths(cells),
    cells = as.integer(unlist(cells, use.names = FALSE)) - 1L,
    n_cells = scalar(as.numeric(n_cells))
  )
}

rma_layout_from_file <- function(path) {
  need_package("makecdfenv")
  read <- makecdfenv::make.cdf.env(
    basename(path),
    cdf.path = dirname(path), return.env.only = FALSE, verbose = FALSE
  )
  rma_probes(read$env, read$syms$SIZEI)
}

rma_layout_from_package <- function(chip, package = NULL) {
  need_package("affy")
  if (is.null(package)) package <- affy::cleancdfname(chip)
  if (!requireNamespace(package, quietly = TRUE)) {
    refuse(
      "The layout (CDF) of the ", chip, " chip is missing. Install it in R with ",
      "BiocManager::install(\"", package, "\"), or name a CDF file (cdf= in Python, --cdf on ",
      "the command line)."
    )
  }
  found <- new.env()
  size <- sub("cdf$", "dim", package)
  suppressWarnings(utils::data(list = c(package, size), package = package, envir = found))
  if (!is.environment(found[[package]])) {
    refuse("The R package ", package, " holds no chip layout. Name a CDF package or file.")
  }
  n_cells <- found[[size]]$NROW * found[[size]]$NCOL
  rma_probes(found[[package]], if (length(n_cells)) n_cells else NaN)
}
