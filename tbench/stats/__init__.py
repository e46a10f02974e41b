"""Confidence intervals and significance tests, within one problem and across several."""
