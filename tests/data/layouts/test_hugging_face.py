"""Hugging Face's data sets in `tbench.run`. The stand-ins have only what tbench uses of them."""

from types import SimpleNamespace

import pandas as pd
import pytest

import tbench
from support.layouts import rows_of


class Dataset:
    def __init__(self, split, labels=(0, 1), names=("ham", "spam")):
        self._frame = pd.DataFrame(rows_of(split, labels), columns=["sentence", "label"])
        self.features = {"sentence": SimpleNamespace(dtype="string"), "label": SimpleNamespace(names=list(names))}

    def __len__(self):
        return len(self._frame)

    def to_pandas(self):
        return self._frame


def cases_of(source):
    return tbench.run("majority", {"mine": source}, results=None).predictions()


def test_the_splits_and_the_names_of_the_classes_are_kept():
    splits = {name: Dataset(name) for name in ("test", "train", "validation")}
    cases = cases_of({**splits, "unsupervised": Dataset("other", labels=[-1])})
    assert sorted(zip(cases.text, cases.label, strict=True)) == sorted(
        (text, ["ham", "spam"][code]) for text, code in rows_of("test", (0, 1))
    )


def test_with_the_test_labels_withheld_the_validation_split_is_tested():
    cases = cases_of({"train": Dataset("train"), "validation": Dataset("dev"), "test": Dataset("test", labels=[-1])})
    assert sorted(cases.text) == sorted(text for text, _ in rows_of("dev", (0, 1)))


@pytest.mark.parametrize("source", [Dataset("all"), {"train": Dataset("all")}, {"test": Dataset("all")}])
def test_a_single_table_is_cross_validated(source):
    assert sorted(cases_of(source).label) == ["ham"] * 3 + ["spam"] * 3


def test_data_frames_may_be_splits_too():
    assert len(cases_of({name: Dataset(name).to_pandas() for name in ("train", "test")})) == 6


@pytest.mark.parametrize(
    ("problems", "cause"),
    [
        (Dataset("train"), "needs a name"),
        ({"train": Dataset("train"), "test": Dataset("test")}, "needs a name"),
        ({"mine": {}}, "must be"),
        ({"mine": {"train": [1]}}, "must be"),
        ({"mine": {"a": Dataset("a"), "b": Dataset("b")}}, "none is named for a training split"),
        ({"mine": {"train": Dataset("train"), "test": Dataset("test", names=["spam", "ham"])}}, "differently"),
    ],
)
def test_what_cannot_be_read_rightly_is_refused(problems, cause):
    with pytest.raises(tbench.TbenchError, match=cause):
        tbench.run("majority", problems)
