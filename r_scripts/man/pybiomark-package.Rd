\name{pybiomark-package}
\alias{pybiomark-package}
\alias{pybiomark}
\docType{package}
\title{From cohorts to a small gene panel}
\description{
Start with \code{\link{discover}}, which finds a panel and estimates how well it will call new
samples. \code{\link{analyse}} reaches every other analysis.
}
\section{Choosing Python}{
The methods run in the Python package of the same name and version. Before the first analysis,
name a Python that has it: \code{Sys.setenv(RETICULATE_PYTHON = "/path/to/python")}. Steps that
use limma, sva or affy run in this R session, so that Python needs no rpy2.
}
\section{Conditions}{
A problem with the data or an option is an error of class \code{pybiomark_error}, and a result that
may mislead gives a warning of class \code{pybiomark_warning}. What was decided on the way comes as
messages, once the call ends.
}
\keyword{package}
