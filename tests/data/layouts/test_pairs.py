"""X with y as pandas saves them, and a file for each split and class."""

import pandas as pd
import pytest

from support.layouts import SPLITS, expected, rows_of, save_table
from support.writing import save

SAVED = [{"index": index, "header": header} for index in (True, False) for header in (True, False)]


def frame_of(split, labels=("ham", "spam")):
    return pd.DataFrame(rows_of(split, labels), columns=["review", "stars"], index=[9, 0, 4, 12, 7, 1])


@pytest.mark.parametrize("for_x", SAVED, ids=str)
@pytest.mark.parametrize("for_y", SAVED, ids=str)
def test_with_or_without_an_index_and_a_header(export, for_x, for_y):
    for split in ("train", "test"):
        save(f"set/X_{split}.csv", frame_of(split).review.to_csv(**for_x))
        save(f"set/y_{split}.csv", frame_of(split).stars.to_csv(**for_y))
    assert export().rows == expected("train", "test")


@pytest.mark.parametrize("saved", SAVED, ids=str)
@pytest.mark.parametrize("separator", ",;\t")
def test_unnamed_columns_whose_heading_is_also_a_class(export, saved, separator):
    rows = [("Ok", "0"), ('One; "two",\nthree', "1"), ("", "0"), ("NA", "1"), ("More words", "0")]
    for name, cells in zip("Xy", zip(*rows, strict=True), strict=True):
        save(f"set/{name}.csv", pd.Series(cells).to_csv(sep=separator, **saved))
    assert export().rows == [(*row, None) for row in rows if row[0]] == export("set/X.csv").rows


def test_rows_are_matched_by_their_index(export):
    frame = frame_of(None).rename_axis("id")
    save("set/train.csv", frame.review.to_csv())
    save("set/train_labels.csv", frame.stars.sort_index().to_csv())
    assert export().rows == expected(None)
    save("set/train_labels.csv", frame.stars.reset_index(drop=True).rename_axis("id").to_csv())
    export().refuses("different indices")


def test_files_that_a_spreadsheet_has_saved_again(export):
    frame = frame_of(None).rename(columns={"stars": "Label"}).rename_axis("id").reset_index()
    save("set/X.csv", "My texts,\n \n" + frame[["id", "review"]].to_csv(index=False) + ",\n")
    save("set/y.csv", frame[["Label", "id"]].assign(checked="yes").sort_values("id").to_csv(index=False))
    assert export().rows == expected(None)
    save("set/y.csv", "".join(f"{label},\n" for label in frame.Label))
    assert export().rows == expected(None)


def test_several_columns_need_a_choice(export):
    frame = frame_of(None).assign(title="A title of sorts")
    save("set/X.csv", frame[["title", "review"]].to_csv())
    save("set/y.csv", frame.stars.to_csv())
    export().refuses("--columns text=title+review,label=label")
    assert export(options="--columns text=review,label=label").rows == expected(None)


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        ("label\n0\n1\n0\n1\n0\n", "has 6 rows, but y.csv has 5"),
        ("label\n0\n1\n0\n1\n0\n1\n0\n", "has 6 rows, but y.csv has 7"),
        ("a,b\n" + "0,1\n1,0\n" * 3, "one column of labels"),
        ("", "empty"),
    ],
)
def test_labels_that_do_not_match_are_refused(export, labels, cause):
    save("set/X.csv", frame_of(None).review.to_csv(index=False))
    save("set/y.csv", labels)
    export().refuses(cause)


def test_a_table_keeps_its_own_labels(export):
    save_table("set/data.csv", rows_of(None))
    save("set/labels.csv", "a\na\nb\nb\na\nb\n")
    assert export().rows == expected(None)


def test_test_texts_without_labels_are_named(export):
    for split in SPLITS:
        save(f"set/X_{split}.csv", frame_of(split).review.to_csv())
    for split in ("train", "dev"):
        save(f"set/y_{split}.csv", frame_of(split).stars.to_csv())
    assert len(export().works) == 12
    assert "X_test.csv" in export().notices


@pytest.mark.parametrize("name", ["{}.{}", "reviews-{}.{}", "{}/reviews.{}"])
def test_a_file_for_each_split_and_class(export, name):
    for split in SPLITS:
        for label in ("neg", "pos"):
            texts = [text for text, _ in rows_of(split, [label])]
            save(f"set/{name.format(split, label)}", "\n\n".join(texts))
    save("set/README.md", "About it.")
    assert sorted(export().rows) == sorted(expected(*SPLITS, labels=("neg", "pos")))


def test_the_class_files_of_training_alone_give_no_split(export):
    save("set/train.neg", "bad, and dull\nslow, and long\n")
    save("set/train.pos", "good\n")
    assert export().labels_and_splits == [("neg", None), ("neg", None), ("pos", None)]
