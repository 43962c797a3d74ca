"""Compiled loops. Import these modules inside the function that calls them, as numba is slow
to load."""
