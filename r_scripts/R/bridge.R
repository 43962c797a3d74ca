# The one door through which Python calls the functions of this folder.

# Runs the function that `request` names. Errors and warnings go back as data, so that no R
# condition unwinds through Python; what R would print is dropped.
answer <- function(request) {
  warnings <- character()
  sink(nullfile())
  on.exit(sink())
  reply <- tryCatch(
    withCallingHandlers(
      list(value = to_wire(run_request(from_wire(request)))),
      warning = function(condition) {
        warnings <<- c(warnings, conditionMessage(condition))
        tryInvokeRestart("muffleWarning")
      },
      message = function(condition) tryInvokeRestart("muffleMessage")
    ),
    error = function(condition) {
      list(error = to_wire(c(class(condition)[1], conditionMessage(condition))))
    }
  )
  c(reply, list(warnings = to_wire(unique(warnings))))
}

run_request <- function(request) {
  action <- get(request$name, environment(run_request), mode = "function")
  # Called by name, since R deparses the values in a call, whole matrices too, on a warning.
  symbols <- sapply(names(request$arguments), as.name, simplify = FALSE)
  eval(as.call(c(action, symbols)), request$arguments, baseenv())
}

# Stops with what Python raises as InputError: the cause and the remedy, pasted together.
refuse <- function(...) {
  stop(errorCondition(paste0(...), class = "pybiomark_input_error"))
}

# Loads a package's namespace, or stops with what Python raises as RUnavailableError.
need_package <- function(name) {
  tryCatch(
    suppressPackageStartupMessages(loadNamespace(name)),
    error = function(condition) {
      cause <- if (nzchar(system.file(package = name))) {
        paste0("does not load (", conditionMessage(condition), ")")
      } else {
        "is not installed"
      }
      text <- paste0("The R package ", name, " ", cause, ". ", install_advice(name))
      stop(errorCondition(text, class = "pybiomark_unavailable"))
    }
  )
  invisible(name)
}

install_advice <- function(name) {
  paste0(
    "Install it with: Rscript -e 'install.packages(\"BiocManager\", repos = ",
    "\"https://cloud.r-project.org\"); BiocManager::install(\"", name, "\")'"
  )
}

# R's version and home, and each package's version or else why it is of no use.
describe_r <- function(packages) {
  problems <- vapply(packages, function(name) {
    tryCatch({
      need_package(name)
      NA_character_
    }, pybiomark_unavailable = conditionMessage)
  }, "")
  versions <- vapply(packages, function(name) {
    if (is.na(problems[[name]])) as.character(getNamespaceVersion(name)) else NA_character_
  }, "")
  list(
    version = scalar(as.character(getRversion())), home = scalar(R.home()),
    packages = data.frame(version = versions, problem = problems, row.names = packages)
  )
}
