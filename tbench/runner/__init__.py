"""Run classifiers on problems, in this process, in worker processes or on a cluster.

`plan` lists the trials, `execution` reuses or computes each one, and `trial` breaks a trial into fits. A fit is a
`Call`, which an executor makes: see `executors` for this machine, and `cluster` for Dask.
"""
