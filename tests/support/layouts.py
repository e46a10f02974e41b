"""Small data sets, written as their publishers write them."""

import csv
import io
import json
from pathlib import Path

from tbench.data.layouts.registry import read_problem
from tbench.model import ReadOptions


def rows_of(side, labels=("ham", "spam"), each=3):
    return [(f"Some {side} text, number {n} of class {label}", label) for n in range(each) for label in labels]


def delimited(rows, separator=","):
    stream = io.StringIO()
    csv.writer(stream, delimiter=separator).writerows(rows)
    return stream.getvalue()


def json_lines(rows, keys=("text", "label")):
    return "".join(json.dumps(dict(zip(keys, row, strict=True))) + "\n" for row in rows)


def read(source, **reading):
    return read_problem(Path(source) if isinstance(source, str) else source, "mine", ReadOptions(**reading))


def found(source, **reading):
    return [(work.text, work.label, work.split) for work in read(source, **reading).works]


def expected(*sides, **options):
    """What `found` gives for the `rows_of` these splits."""
    return [(text, label, side) for side in sides for text, label in rows_of(side, **options)]
