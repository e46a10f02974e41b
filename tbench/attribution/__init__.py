"""Rank the candidate authors of a questioned text, and estimate how often that ranking is right.

`verdicts.attribute` is the entry point. It cuts the texts (`questioned`), chooses the works to train on (`candidates`),
scores both (`scoring`), and tests whether the author is a candidate at all (`open_set`). `summary` and `page` show
the outcome.
"""
