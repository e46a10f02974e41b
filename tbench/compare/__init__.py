"""Choose results, and then score, rank and test them. This package computes numbers and formats none."""
