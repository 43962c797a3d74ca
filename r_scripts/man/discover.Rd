\name{discover}
\alias{discover}
\alias{fit_panel}
\title{Find a gene panel}
\description{
\code{discover} compares selectors and panel sizes on the same cross-validation folds, estimates
the accuracy on new samples, and locks a panel. \code{fit_panel} only locks a panel.
}
\usage{
discover(x, label, ...)

fit_panel(x, label, ...)
}
\arguments{
  \item{x}{A \code{SummarizedExperiment}, an \code{ExpressionSet}, a \code{DGEList}, or a matrix
    with genes in rows.}
  \item{label}{The name of the sample column that holds the classes, or a vector with the class of
    each sample. A vector with names is matched by sample name.}
  \item{\dots}{Options of Python's \code{pybiomark.tl.discover} or \code{fit_panel}, whose defaults
    apply. The usual ones are:
    \describe{
      \item{\code{n_genes}}{The most genes that the panel may have.}
      \item{\code{selector}}{A name such as \code{"ga_svm"}; for \code{discover}, also several.}
      \item{\code{classifier}}{A name such as \code{"lda"}.}
      \item{\code{cohort}}{Each sample's study or batch, given as \code{label} is. \code{discover}
        leaves one cohort out at a time.}
      \item{\code{groups}}{For \code{discover}: each sample's patient, given as \code{label} is. No
        group is split between training and test.}
      \item{\code{layer}}{The assay to use, if not the first.}
      \item{\code{random_state}}{The seed. \code{set.seed} plays no part.}
      \item{\code{n_jobs}}{How many workers; -1 for all cores.}
    }}
}
\value{
\code{fit_panel} returns a \link[=predict.pybiomark_panel]{panel}. \code{discover} returns a
\link[=add_results]{result}: a list whose parts include
  \item{estimate}{The figure to quote: \code{balanced_accuracy}, from \code{low} to \code{high}.}
  \item{reliable}{Whether \code{estimate$low} is above chance.}
  \item{evaluation}{A data frame with a row for each selector and size.}
  \item{panel}{The panel.}
}
\examples{
if (reticulate::py_module_available("pybiomark")) withAutoprint({
  found <- discover(leukaemia(), "class", n_genes = 5, selector = "f_test")
  found$estimate
  found$panel$genes
})
}
