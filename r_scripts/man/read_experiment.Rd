\name{read_experiment}
\alias{read_experiment}
\alias{leukaemia}
\title{Read data, or take the example}
\description{
\code{read_experiment} reads any format that Python's \code{pybiomark.read} does, such as h5ad, a
GEO series matrix, GCT or a text table. \code{leukaemia} returns 79 adult B-cell leukaemias from
Bioconductor's ALL data (Artistic-2.0), with BCR/ABL or NEG in the column \code{class}.
}
\usage{
read_experiment(path, ...)

leukaemia(...)
}
\arguments{
  \item{path}{The file.}
  \item{\dots}{Options of \code{pybiomark.read}, such as \code{samples}, the sample sheet. For
    \code{leukaemia}, \code{lineage = NULL} adds 32 T-cell samples.}
}
\value{A \code{SummarizedExperiment}.}
\examples{
if (reticulate::py_module_available("pybiomark")) withAutoprint({
  path <- tempfile(fileext = ".csv")
  write.csv(SummarizedExperiment::assay(leukaemia())[1:20, 1:4], path)
  read_experiment(path)
})
}
