\name{panel}
\alias{predict.pybiomark_panel}
\alias{print.pybiomark_panel}
\alias{read_panel}
\alias{save_panel}
\title{Use, save and read a panel}
\description{
A panel is a list of \code{genes}, \code{required_genes}, \code{classes}, \code{scale},
\code{estimate} (from \code{discover}) and \code{provenance}, which
carries its fitted model with it. Its file is the same JSON file that
Python and the command line use. \code{saveRDS} keeps a panel whole too.
}
\usage{
\method{predict}{pybiomark_panel}(object, newdata, ...)

\method{print}{pybiomark_panel}(x, ...)

save_panel(panel, path)

read_panel(path)
}
\arguments{
  \item{object, x, panel}{A panel from \code{\link{discover}}, \code{\link{fit_panel}} or
    \code{read_panel}.}
  \item{newdata}{Anything that \code{\link{discover}} takes, or one sample as a named vector. Genes
    are found by name.}
  \item{\dots}{For \code{predict}, options of Python's \code{Panel.predict}, such as \code{layer},
    \code{impute = TRUE} or \code{prevalence = c(tumour = 0.1)}.}
  \item{path}{The panel file.}
}
\value{
\code{predict} returns a data frame with a row for each sample: \code{call}, a probability
\code{p_<class>} for each class, and the \code{reason} where there is no call. \code{read_panel}
returns a panel, and \code{save_panel} its \code{path}, invisibly.
}
\examples{
if (reticulate::py_module_available("pybiomark")) withAutoprint({
  se <- leukaemia()
  panel <- fit_panel(se[, -(1:3)], "class", n_genes = 5, selector = "f_test")
  path <- save_panel(panel, tempfile(fileext = ".json"))
  predict(read_panel(path), se[, 1:3])
})
}
