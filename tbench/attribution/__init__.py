"""Rank the candidate authors of a questioned text, say how sure that is, and give a verdict where there are grounds.

`verdicts.attribute` is the entry point. It cuts the texts (`questioned`), chooses the works to train on (`candidates`),
scores both (`scoring`), and turns the scores into probabilities (`calibration`). It then tests the first candidate
against other authors (`impostors`), and looks for changes of hand (`segments`). `summary` and `page` show the outcome.
`problems` finds the known works and the impostors from the names that the user gave.
"""
