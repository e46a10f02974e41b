"""Reading a table of short rows and making its cases. Ten times the rows should take at most 12 times as long."""

import csv
import random
import sys
from pathlib import Path

import pytest

from support.writing import AUTHORS, write

PREPARE = """
from tbench.data import catalogue
from tbench.model_selection.dataset import Dataset
from tbench.model_selection.prepare import prepare
from tbench.model import Setting
from tbench.data.download import DownloadCache

print(len(Dataset(prepare(catalogue.find("rows.csv"), DownloadCache(), Setting()), seed=0).tested))
"""


@pytest.mark.parametrize(
    ("rows", "limits"), [(50_000, {}), (500_000, {"time": 12, "megabytes": 1000})], ids=["50000", "500000"]
)
def test_reading_and_cutting(measure, benchmark, rows, limits):
    rows //= 1000 if benchmark.disabled else 1
    words = {author: write(author, words=5000).split() for author in AUTHORS}
    rng = random.Random(0)
    with Path("rows.csv").open("w", newline="") as stream:
        table = csv.writer(stream)
        table.writerow(["text", "label"])
        for author in rng.choices(AUTHORS, k=rows):
            table.writerow([" ".join(rng.choices(words[author], k=15)), author])
    assert int(measure("a table, ten times the rows", [sys.executable, "-c", PREPARE], rounds=1, **limits)) == rows
