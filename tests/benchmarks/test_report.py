"""A paper's files for the shipped results of four suites, with the classifiers that release 0.2.0 had.

The target is half of that release's time, for which a fixed script stands in: docs/speed.md has the ratio between them.
"""

import sys
from pathlib import Path

import pytest

from support.commands import TBENCH

SUITES = ["tbench96", "aaac", "authors", "nlp"]
CLASSIFIERS = (
    "burrows-delta cosine-delta eders-delta ensemble letters majority markov markov-frequent markov-smoothed "
    "naive-bayes nbsvm ppm ppm-centred random svm svm-centred word-svm"
)

# This must never change, since the target was set against it.
YARDSTICK = """
import json
import numpy as np

rng = np.random.default_rng(0)
for _ in range(1000):
    labels = json.loads(json.dumps([f"class {each}" for each in rng.integers(20, size=3000)]))
    counts = np.unique(labels, return_counts=True)[1]
print(counts.sum())
"""


@pytest.mark.parametrize("side", ["script", "tbench"])
def test_against_a_fixed_script(measure, benchmark, side):
    group = "report --output on four suites, against a fixed script"
    if side == "script":
        assert int(measure(group, [sys.executable, "-c", YARDSTICK], rounds=1)) == 3000
        return
    chosen = ["-p", "FEDS", "WY"] if benchmark.disabled else ["--suite", *SUITES]
    command = [*TBENCH, "report", "--baselines", *chosen, "-c", *CLASSIFIERS.split(), "--output", "paper"]
    measure(group, command, rounds=1, time=4.5)
    assert Path("paper/report.json").is_file()
