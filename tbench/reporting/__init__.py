"""Present a comparison as tables, prose and figures, in each format. The statistics all come from `tbench.compare`.

`tables`, `prose` and `figures` turn the numbers into `blocks`, which belong to no format, and `document` puts those in
order. `text`, `latex`, `html` and `images` each write blocks in one format, and `comparison` is what users call.
"""
