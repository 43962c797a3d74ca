# A panel carries the text of its file, so it outlives the Python session that made it.

predict.pybiomark_panel <- function(object, newdata, ...) {
  if (is.numeric(newdata) && is.null(dim(newdata))) newdata <- cbind(sample = newdata)
  ask(":predict", list(object, as_data(newdata), ...))
}

read_panel <- function(path) {
  ask(":read_panel", list(path.expand(path)))
}

save_panel <- function(panel, path) {
  if (!inherits(panel, "pybiomark_panel")) {
    fail("Expected a panel, such as discover(...)$panel or the value of fit_panel().")
  }
  ask(":save_panel", list(panel, path.expand(path)))
  invisible(path)
}

print.pybiomark_panel <- function(x, ...) {
  writeLines(strwrap(attr(x, "summary")))
  invisible(x)
}
