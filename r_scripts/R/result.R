# What every analysis returns: a list of tables, with the rest in the attribute "about".

about <- function(result) {
  if (!inherits(result, "pybiomark_result")) fail("Expected the result of discover() or analyse().")
  attr(result, "about")
}

print.pybiomark_result <- function(x, ...) {
  writeLines(strwrap(strsplit(about(x)$summary, "\n")[[1]]))
  writeLines(strwrap(paste0("Parts: ", toString(names(Filter(Negate(is.null), x)))), exdent = 2))
  invisible(x)
}

plot.pybiomark_result <- function(x, which = 1, ...) {
  figure <- ask(":figure", list(x, which))
  picture <- png::readPNG(figure$png)
  width <- graphics::par("fin")[1] / graphics::strwidth("n", "inches", cex = 0.8)
  caption <- strwrap(figure$caption, width)
  before <- graphics::par(mar = c(length(caption) + 0.5, 0, 0, 0))
  on.exit(graphics::par(before))
  graphics::plot.new()
  graphics::plot.window(c(0, ncol(picture)), c(0, nrow(picture)), xaxs = "i", yaxs = "i", asp = 1)
  graphics::rasterImage(picture, 0, 0, ncol(picture), nrow(picture))
  graphics::mtext(caption, side = 1, line = seq_along(caption) - 1, cex = 0.8)
  invisible(figure$caption)
}

save_results <- function(result, folder) {
  about(result)
  ask(":save_results", list(result, path.expand(folder)))
  invisible(folder)
}

add_results <- function(x, result) {
  found <- about(result)
  if (!methods::is(x, "SummarizedExperiment")) x <- as_experiment(x)
  genes <- names_or_numbers(rownames(x), nrow(x))
  samples <- names_or_numbers(colnames(x), ncol(x))
  if (!any(genes %in% rownames(found$by_gene), samples %in% rownames(found$by_sample)) &&
        !is.null(c(found$by_gene, found$by_sample))) {
    fail("The result shares no names with this data. Pass the data analysed.")
  }
  SummarizedExperiment::rowData(x) <- with_columns(
    SummarizedExperiment::rowData(x), genes, found$by_gene, found$analysis
  )
  SummarizedExperiment::colData(x) <- with_columns(
    SummarizedExperiment::colData(x), samples, found$by_sample, found$analysis
  )
  S4Vectors::metadata(x)[[found$analysis]] <- found$stored
  x
}

as_experiment <- function(x) {
  parts <- parts_of(x)
  if (length(parts$lost)) {
    warning("These were left out: ", toString(parts$lost), ".", call. = FALSE)
  }
  experiment_of(parts)
}

# The annotation with a result's columns in place of any from an earlier run of that analysis.
with_columns <- function(annotation, names, table, analysis) {
  if (is.null(table)) return(annotation)
  rows <- match(names, rownames(table))
  # Such as methylation's, whose rows are not probes but measures of genes.
  if (all(is.na(rows))) {
    text <- paste("A table was not added: the data lacks its rows, such as", rownames(table)[1])
    warning(warningCondition(text, class = "pybiomark_warning"))
    return(annotation)
  }
  prefix <- paste0(analysis, ".")
  annotation <- annotation[, !startsWith(names(annotation), prefix), drop = FALSE]
  for (name in names(table)) {
    annotation[[paste0(prefix, name)]] <- table[[name]][rows]
  }
  annotation
}
