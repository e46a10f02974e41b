"""Small data sets, written as their publishers write them, and what tbench reads from them."""

import csv
import gzip
import io
import json
import re
from types import SimpleNamespace

from support.commands import Outcome
from support.writing import save

SPLITS = ("train", "dev", "test")


def rows_of(split, labels=("ham", "spam"), each=3):
    return [(f"Some {split} text, number {n} of class {label}", label) for n in range(each) for label in labels]


def delimited(rows, separator=","):
    stream = io.StringIO()
    csv.writer(stream, delimiter=separator).writerows(rows)
    return stream.getvalue()


def json_lines(rows, keys=("text", "label")):
    return "".join(json.dumps(dict(zip(keys, row, strict=True))) + "\n" for row in rows)


class Export(Outcome):
    """What `export --works` gave. Asking for its works asserts that it succeeded."""

    @property
    def works(self):
        assert self.status == 0, self.err
        return [SimpleNamespace(**json.loads(line)) for line in self.out.splitlines()]

    @property
    def rows(self):
        return [(work.text, work.label, work.split) for work in self.works]

    @property
    def labels(self):
        return [work.label for work in self.works]

    @property
    def labels_and_splits(self):
        return [(work.label, work.split) for work in self.works]

    @property
    def notices(self):
        assert self.status == 0, self.err
        return self.err

    def refuses_with(self, pattern):
        self.refuses()
        assert re.search(pattern, self.err), self.err


def save_table(path, rows):
    """Save texts and labels in the format that the suffix names, or else in fastText's."""
    if ".jsonl" in path:
        text = json_lines(rows)
    elif path.endswith((".csv", ".tsv")):
        text = delimited([("text", "label"), *rows], "," if path.endswith(".csv") else "\t")
    else:
        text = "".join(f"__label__{label} {text}\n" for text, label in rows)
    save(path, gzip.compress(text.encode()) if path.endswith(".gz") else text)


def save_all(*names):
    """Save a short text under each name in the folder `set`."""
    for name in names:
        save(f"set/{name}", f"The text of {name}.")


def short_id(value):
    return value if isinstance(value, str) and len(value) < 20 else ""


def expected(*splits, **options):
    """Return what `Export.rows` should be for the `rows_of` these splits."""
    return [(text, label, split) for split in splits for text, label in rows_of(split, **options)]
