"""The Python end of the R package in `r_scripts`."""
