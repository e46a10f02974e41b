"""Present a comparison as tables, prose and figures, in each format. This package computes no statistic."""
