"""Reading a table of short rows and making its cases.

Ten times the rows should take at most 12 times as long. And 500,000 rows should take at most 1.5 times as long as in
release 0.2.0, for which a fixed script stands in: docs/speed.md has the ratio between the two.
"""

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

# This must never change, since the target was set against it.
YARDSTICK = """
import csv, hashlib, random

with open("rows.csv", newline="") as stream:
    rows = [(" ".join(row["text"].lower().split()), row["label"]) for row in csv.DictReader(stream)]
by_checksum = {(hashlib.sha256(text.encode()).hexdigest(), n): label for n, (text, label) in enumerate(rows)}
order = sorted(by_checksum)
random.Random(0).shuffle(order)
print(len(order))
"""


@pytest.fixture
def write_table(benchmark):
    def run(rows):
        rows //= 1000 if benchmark.disabled else 1
        words = {author: write(author, words=5000).split() for author in AUTHORS}
        rng = random.Random(0)
        with Path("rows.csv").open("w", newline="") as stream:
            table = csv.writer(stream)
            table.writerow(["text", "label"])
            for author in rng.choices(AUTHORS, k=rows):
                table.writerow([" ".join(rng.choices(words[author], k=15)), author])
        return rows

    return run


@pytest.mark.parametrize(
    ("rows", "limits"), [(50_000, {}), (500_000, {"time": 12, "megabytes": 1000})], ids=["50000", "500000"]
)
def test_reading_and_cutting(measure, write_table, rows, limits):
    rows = write_table(rows)
    assert int(measure("a table, ten times the rows", [sys.executable, "-c", PREPARE], rounds=1, **limits)) == rows


@pytest.mark.parametrize(("script", "limits"), [(YARDSTICK, {}), (PREPARE, {"time": 4})], ids=["script", "tbench"])
def test_against_a_fixed_script(measure, write_table, script, limits):
    rows = write_table(500_000)
    assert int(measure("500,000 rows, against a fixed script", [sys.executable, "-c", script], 1, **limits)) == rows
