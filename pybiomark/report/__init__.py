"""HTML from result tables."""
