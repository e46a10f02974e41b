"""Write plugins for tests, and read what a run stores about them."""

import json
import tempfile
from pathlib import Path

import tbench

from .writing import save

SOUND = """
import os, random, signal, subprocess, sys, time
from pathlib import Path

class Mine:
    def __init__(self, shift=0):
        self.shift = shift

    def fit(self, texts, labels):
        self.classes_ = sorted(set(labels))
        {fit}

    def predict(self, texts):
        guesses = [self.classes_[(len(text) + self.shift) % len(self.classes_)] for text in texts]
        {predict}
        return guesses

    {more}
"""


def plugin(path="mine.py", fit="", predict="", more="", before=""):
    """Write a sound classifier, with a line added to each part, and return its path."""
    return save(path, before + SOUND.format(fit=fit, predict=predict, more=more))


def stored_result(classifier, problem="essays", **options):
    """Run one trial afresh, and return the file that it stores."""
    with tempfile.TemporaryDirectory() as folder:
        [row] = tbench.run(classifier, problem, results=folder, **options)
        assert row["status"] == "ok", row["reason"]
        [path] = Path(folder).rglob("*.json")
        return json.loads(path.read_bytes())
