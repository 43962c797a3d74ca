# Values as trees of plain nodes, which rpy2 and reticulate both carry unchanged.
# pybiomark/_r/wire.py is the other end.

# Marks a vector of length one to reach Python as a number or string instead of an array.
scalar <- function(value) {
  stopifnot(length(value) == 1)
  structure(list(value), class = "pybiomark_scalar")
}

# Marks an object of either language, which the other only passes along.
untouched <- function(object) {
  structure(list(object), class = "pybiomark_untouched")
}

from_wire <- function(node) {
  values <- node[["values"]]
  if (length(dim(values)) == 1) dim(values) <- NULL
  switch(node$type,
    null = NULL,
    untouched = node$object,
    double = if (anyNA(values)) replace(values, is.na(values), NA) else values,
    integer = values,
    logical = as.logical(values),
    complex = complex(real = node$real, imaginary = node$imaginary),
    character = text_from_wire(node),
    array = `dim<-`(from_wire(values), as.vector(node$dim)),
    factor = ,
    ordered = structure(
      values,
      levels = make.unique(from_wire(node$levels)), class = union(node$type, "factor")
    ),
    date = .Date(replace(values, is.na(values), NA)),
    time = .POSIXct(replace(values, is.na(values), NA), from_wire(node$zone)),
    duration = .difftime(replace(values, is.na(values), NA), "secs"),
    list = list_from_wire(node),
    frame = frame_from_wire(node),
    sparse = sparse_from_wire(node)
  )
}

text_from_wire <- function(node) {
  text <- readBin(node$bytes, "character", length(node$missing))
  Encoding(text) <- "UTF-8"
  replace(text, node$missing == 1, NA)
}

list_from_wire <- function(node) {
  items <- lapply(node$items, from_wire)
  if (!is.null(node$names)) names(items) <- from_wire(node$names)
  items
}

frame_from_wire <- function(node) {
  rows <- from_wire(node$rows)
  rows <- if (is.character(rows)) make.unique(rows) else .set_row_names(rows)
  structure(list_from_wire(node), row.names = rows, class = "data.frame")
}

sparse_from_wire <- function(node) {
  need_package("Matrix")
  methods::new(
    methods::getClass("dgCMatrix", where = asNamespace("Matrix")),
    x = as.vector(node$values), i = as.vector(node$rows), p = as.vector(node$starts),
    Dim = as.vector(node$dim)
  )
}

# Names of vectors and dimnames of matrices stay behind; those of lists and data frames cross.
to_wire <- function(value) {
  if (is.null(value)) return(list(type = "null"))
  if (inherits(value, "pybiomark_scalar")) {
    return(list(type = "scalar", value = to_wire(value[[1]])))
  }
  if (inherits(value, "pybiomark_untouched")) return(list(type = "untouched", object = value[[1]]))
  if (is_sparse(value)) return(sparse_to_wire(value))
  if (is.data.frame(value)) return(frame_to_wire(value))
  if (is.factor(value)) return(factor_to_wire(value))
  if (inherits(value, "POSIXt")) return(time_to_wire(as.POSIXct(value)))
  if (inherits(value, "Date")) return(numbers_to_wire("date", as.double(value)))
  if (inherits(value, "difftime")) {
    return(numbers_to_wire("duration", as.double(value, units = "secs")))
  }
  if (inherits(value, "integer64")) return(to_wire(as.double(value)))
  if (is.object(value) && !isS4(value)) value <- unclass(value)
  switch(typeof(value),
    double = ,
    integer = numbers_to_wire(typeof(value), value),
    logical = numbers_to_wire("logical", `storage.mode<-`(value, "integer")),
    raw = to_wire(as.integer(value)),
    complex = list(type = "complex", real = as_array(Re(value)), imaginary = as_array(Im(value))),
    character = text_to_wire(value),
    list = list_to_wire(value),
    stop("Python has nothing like R's ", class(value)[1], ".", call. = FALSE)
  )
}

# reticulate makes NumPy arrays only of what has dimensions.
as_array <- function(values) {
  if (is.null(dim(values))) dim(values) <- length(values)
  values
}

numbers_to_wire <- function(type, values) {
  list(type = type, values = as_array(values), has_missing = as_array(as.integer(anyNA(values))))
}

text_to_wire <- function(text) {
  if (length(dim(text)) > 1) {
    return(list(type = "array", values = text_to_wire(as.vector(text)), dim = as_array(dim(text))))
  }
  list(
    type = "character",
    bytes = writeBin(enc2utf8(as.vector(text)), raw(), useBytes = TRUE),
    missing = as_array(as.integer(is.na(text)))
  )
}

factor_to_wire <- function(value) {
  known <- levels(value)[!is.na(levels(value))]
  list(
    type = if (is.ordered(value)) "ordered" else "factor",
    values = as_array(match(levels(value), known)[as.integer(value)]),
    levels = text_to_wire(known)
  )
}

time_to_wire <- function(value) {
  zone <- attr(value, "tzone")[1]
  if (!isTRUE(zone %in% OlsonNames())) zone <- "UTC"
  c(numbers_to_wire("time", as.double(value)), list(zone = text_to_wire(zone)))
}

list_to_wire <- function(value) {
  node <- list(type = "list", items = unname(lapply(value, to_wire)))
  if (!is.null(names(value))) node$names <- text_to_wire(names(value))
  node
}

frame_to_wire <- function(value) {
  rows <- if (.row_names_info(value) > 0) rownames(value) else nrow(value)
  list(
    type = "frame", items = unname(lapply(value, to_wire)),
    names = text_to_wire(as.character(names(value))), rows = to_wire(rows)
  )
}

sparse_to_wire <- function(value) {
  for (kind in c("CsparseMatrix", "generalMatrix", "dMatrix")) value <- methods::as(value, kind)
  c(
    numbers_to_wire("sparse", value@x),
    list(rows = as_array(value@i), starts = as_array(value@p), dim = as_array(dim(value)))
  )
}
