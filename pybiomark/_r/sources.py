"""Where the R code is, and how R loads it."""

from pathlib import Path

_SHIPPED = Path(__file__).with_name("R")
FOLDER = _SHIPPED if _SHIPPED.is_dir() else Path(__file__).parents[2] / "r_scripts" / "R"

LOADER = """function(folder) {
  private <- new.env(parent = .BaseNamespaceEnv)
  for (file in list.files(folder, "[.]R$", full.names = TRUE)) {
    sys.source(file, private, keep.source = FALSE)
  }
  private$answer
}"""
"""An R function that loads `FOLDER` into an environment of its own, and returns its door."""
