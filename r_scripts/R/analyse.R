# The analyses. Python owns their options and defaults; the help pages are in man/.

analyse <- function(x, analysis, ...) {
  if (!is.character(analysis) || length(analysis) != 1 || startsWith(analysis, ":")) {
    fail("analysis must be one name. See analyses() for the choices.")
  }
  ask(analysis, list(first_argument(x), ...))
}

# A first argument that is a matrix, or a list of them, holds genes in rows.
first_argument <- function(x) {
  if (is_values(x)) return(as_data(x))
  if (is.list(x) && !is.object(x)) lapply(x, first_argument) else x
}

analyses <- function() {
  found <- ask(":analyses")
  unique(unlist(found, use.names = FALSE))
}

discover <- function(x, label, ...) {
  ask("discover", list(as_data(x), label, ...))
}

fit_panel <- function(x, label, ...) {
  ask("fit_panel", list(as_data(x), label, ...))
}

leukaemia <- function(...) {
  ask(":leukaemia", list(...))
}

read_experiment <- function(path, ...) {
  ask(":read", list(path.expand(path), ...))
}
