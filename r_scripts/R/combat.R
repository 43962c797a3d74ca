# ComBat on a plain matrix, genes in rows. Batches arrive as codes and covariates as numbers.

combat_adjust <- function(values, batch, covariates = NULL, reference = NULL, mean_only = FALSE,
                          parametric = TRUE) {
  need_package("sva")
  adjusted <- sva::ComBat(
    values, batch,
    mod = covariates, par.prior = parametric, mean.only = mean_only, ref.batch = reference
  )
  # sva's non-parametric priors multiply one density for each sample, which can underflow.
  if (!parametric && sum(!is.finite(adjusted)) > sum(is.na(values))) {
    refuse(
      "Non-parametric ComBat failed on batches this large or this different. ",
      "Use the parametric form, which suits batches of any size."
    )
  }
  adjusted
}
