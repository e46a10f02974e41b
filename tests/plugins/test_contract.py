"""The shapes in which a classifier may give its predictions and scores."""

import numpy as np
import pandas as pd
import pytest

import tbench
from support.plugins import stored_result

COLUMNS = {
    "array": lambda values: np.array(values)[:, None],
    "array of objects": lambda values: np.array(values, object)[:, None],
    "data frame": lambda values: pd.DataFrame({"prediction": values}),
    "lists": lambda values: [[value] for value in values],
    "arrays": lambda values: [np.array([value]) for value in values],
}


class ByLength:
    def __init__(self, shape=list, numbered_labels=False):
        self.shape, self.numbered_labels = shape, numbered_labels

    def fit(self, texts, labels):
        self.classes_ = sorted(set(labels))

    def predict(self, texts):
        return self.shape([self.classes_[len(text) % 2] for text in texts])

    def decision_function(self, texts):
        return self.shape([len(text) % 2 - 0.5 for text in texts])


@pytest.mark.parametrize("numbered_labels", [False, True])
@pytest.mark.parametrize("kind", COLUMNS)
def test_a_column_gives_what_a_list_gives(essays, kind, numbered_labels):
    expected = stored_result(ByLength())["cases"]
    assert len(set(expected["predicted"])) == 2
    assert stored_result(ByLength(COLUMNS[kind], numbered_labels))["cases"] == expected


def test_a_table_of_two_columns_is_refused(essays):
    [row] = tbench.run(ByLength(lambda values: pd.DataFrame({"a": values, "b": values})), "essays")
    assert row["status"] == "failed" and "not one label for each text" in row["reason"]
