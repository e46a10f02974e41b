"""Generated tables whose works have a class and a genre, and a classifier that records what it is given."""

import csv
from pathlib import Path

import pandas

from support.writing import save, write

BOTH = ["across-domains", "mixed-domains"]


def rows_of(sizes, words=30):
    """Rows for a dict such as {"ax": 3}, which asks for three works of the class a in the genre x."""
    return [
        {"text": " ".join(write(label, (genre, n), words).split()), "label": label, "genre": genre, "work": f"{key}{n}"}
        for key, size in sizes.items()
        for label, genre in [key]
        for n in range(size)
    ]


def frame_of(rows):
    return pandas.DataFrame(rows).rename(columns={"genre": "domain"})


def table_of(rows, name="t.csv"):
    Path(name).parent.mkdir(exist_ok=True)
    with Path(name).open("w", newline="", encoding="utf-8") as stream:
        writer = csv.DictWriter(stream, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return name


def spec_of(rows):
    """A spec, p.yaml, that asks for both protocols."""
    source = f"sources: {{all: {{path: {table_of(rows)}, layout: true}}}}\nworks: [{{from: all}}]\n"
    return save("p.yaml", f"format: 2\nname: p\nprotocol: {BOTH}\ncolumns: domain=genre\n{source}")


def spy(calls):
    """A classifier that appends each fit's training texts and test texts to `calls`. A copy of it still does."""

    class Spy:
        def __init__(self, knob=0):
            self.knob = knob

        def get_params(self, deep=True):
            return {"knob": self.knob}

        def set_params(self, knob):
            self.knob = knob
            return self

        def fit(self, texts, labels):
            self.texts, self.label = list(texts), labels[0]
            return self

        def predict(self, texts):
            calls.append((self.texts, list(texts)))
            return [self.label] * len(texts)

    return Spy()
