\name{analyse}
\alias{analyse}
\alias{analyses}
\title{Run any analysis by name}
\description{
Calls a function of Python's \code{pybiomark.tl} (analyses) or \code{pybiomark.pp} (preparation).
\code{analyses} lists them.
}
\usage{
analyse(x, analysis, ...)

analyses()
}
\arguments{
  \item{x}{The function's first argument: usually a \code{SummarizedExperiment}, an
    \code{ExpressionSet}, a matrix with genes in rows, or a list of those.}
  \item{analysis}{The function's name.}
  \item{\dots}{Its other arguments, by position or under their Python names: vectors, lists, data
    frames, experiments, panels, results, or objects made with reticulate. A named list or vector
    stands for a dictionary, and \code{NULL} for \code{None}. Where the name of one sample column
    is expected, a vector with a value for each sample will do.}
}
\value{
An analysis returns a \link[=add_results]{result}, and a preparation a new
\code{SummarizedExperiment}. \code{x} is never changed.
}
\examples{
if (reticulate::py_module_available("pybiomark")) withAutoprint({
  analyses()
  analyse(leukaemia(), "differential", "class")
})
}
