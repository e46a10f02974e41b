"""Run classifiers on problems, in this process, in worker processes or on a cluster."""
