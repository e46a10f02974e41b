"""Read users' own folders, tables and DataFrames into works. `registry` is the way in.

- Where each file is a work, `folders` or `pan` finds the files, and `documents` and `markup` read them.
- Where each row is a work, `tables` finds the files, `formats`, `delimited` and `lines` parse them into `cells`, and
  `columns` makes the works.
- Both kinds share `listing`, `splits`, `labels` and `summary`.
"""
