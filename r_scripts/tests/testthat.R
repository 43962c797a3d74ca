library(testthat)
library(pybiomark)

test_check("pybiomark")
