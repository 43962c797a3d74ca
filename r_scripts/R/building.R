# A SummarizedExperiment from the plain parts of experiment.R.

experiment_of <- function(parts) {
  need_package("SummarizedExperiment")
  origin <- origin_of(parts)
  if (is.null(origin)) return(plain_experiment_of(parts))
  is_range <- !is.null(origin$seqinfo) &
    startsWith(as.character(names(parts$rowData)), "rowRanges.")
  is_reduced <- names(parts$colData) %in% names(origin$reducedDims)
  plain <- parts
  plain$metadata$bioconductor <- NULL
  plain$rowData <- parts$rowData[!is_range]
  plain$colData <- parts$colData[!is_reduced]
  x <- plain_experiment_of(plain)
  if (any(is_range) || !is.null(origin$rowRanges)) {
    ranges <- ranges_of(parts$rowData[is_range], origin, parts$genes)
    S4Vectors::mcols(ranges) <- SummarizedExperiment::rowData(x)
    SummarizedExperiment::rowRanges(x) <- ranges
  }
  if (!is.null(origin$reducedDims)) x <- single_cell_of(x, parts$colData[is_reduced], origin)
  x
}

# What parts_of() noted of a ranged or single-cell experiment, or NULL.
origin_of <- function(parts) {
  origin <- parts$metadata[["bioconductor"]]
  if (is.list(origin) && any(c("seqinfo", "reducedDims") %in% names(origin))) origin
}

# Loading SummarizedExperiment takes seconds and 400 MB, which every saved result would pay. So the
# slots are filled directly, in the layout that its files have; a test holds this identical to the
# constructor's object.
plain_experiment_of <- function(parts) {
  assays <- s4_object(
    "SimpleAssays", "SummarizedExperiment", data = s4_list("SimpleList", parts$assays)
  )
  samples <- s4_list(
    "DFrame", parts$colData, rownames = parts$samples, nrows = length(parts$samples)
  )
  genes <- s4_list("DFrame", parts$rowData, rownames = NULL, nrows = length(parts$genes))
  s4_object(
    "SummarizedExperiment", "SummarizedExperiment",
    colData = samples, assays = if (length(parts$assays)) assays, NAMES = parts$genes,
    elementMetadata = genes, metadata = parts$metadata
  )
}

s4_list <- function(class, items, ...) {
  s4_object(
    class, "S4Vectors", ...,
    listData = items, elementType = "ANY", elementMetadata = NULL, metadata = list()
  )
}

s4_object <- function(class, package, ...) {
  object <- methods::getClass("S4")@prototype
  slots <- list(...)
  for (name in names(slots)) methods::slot(object, name, check = FALSE) <- slots[[name]]
  attr(object, "class") <- structure(class, package = package)
  object
}

ranges_of <- function(columns, origin, genes) {
  is_grouped <- !is.null(origin$rowRanges)
  table <- if (is_grouped) origin$rowRanges[-1] else data.frame(columns)
  names(table) <- sub("^rowRanges[.]", "", names(table))
  # Seqinfo has moved between packages; GenomicRanges imports it from wherever it now is.
  genome <- do.call(get("Seqinfo", asNamespace("GenomicRanges")), as.list(origin$seqinfo))
  ranges <- GenomicRanges::makeGRangesFromDataFrame(table, TRUE, seqinfo = genome)
  if (is_grouped) {
    gene <- as.character(origin$rowRanges[[1]])
    ranges <- S4Vectors::split(ranges, factor(gene, union(gene, genes)))[genes]
  }
  names(ranges) <- genes
  ranges
}

single_cell_of <- function(x, reduced, origin) {
  need_package("SingleCellExperiment")
  x <- methods::as(x, "SingleCellExperiment")
  for (name in names(reduced)) {
    values <- reduced[[name]]
    labels <- origin$reducedDims[[name]]
    if (length(labels) == ncol(values)) colnames(values) <- labels
    SingleCellExperiment::reducedDim(x, name) <- values
  }
  x
}

untouched_experiment <- function(parts) {
  untouched(experiment_of(parts))
}
