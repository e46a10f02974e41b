import json
import unicodedata
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow
import pytest
from pyarrow import parquet

import tbench
from support.layouts import SPLITS, delimited, expected, rows_of, save_all, save_table
from support.writing import save


def save_labels(*labels, path="a.csv"):
    save_table(path, [(f"Text {number} of {path}", label) for number, label in enumerate(labels)])
    return path


@pytest.mark.parametrize(
    ("labels", "name"),
    [
        (["Spam", "spam.", "spam", "SPAM", "spam"], "spam"),
        (["spam", "Spam", "Spam"], "Spam"),
        (["Spam", "spam.", "spam"], "spam"),
        (["spam", "ｓｐａｍ", "spam"], "spam"),
        (["1.0", "1", "+1", "1.00"], "1"),
        (["-1.0", "-1"], "-1"),
        (["New  York", "new york", "New York", "New York"], "New York"),
        (["Bront\u00eb", "Bronte\u0308", "BRONT\u00cb"], "Bront\u00eb"),
        (["['north']", '["north"]', "North"], "north"),
    ],
)
def test_spellings_are_one_class_in_the_commonest(export, labels, name):
    for order in (labels, labels[::-1]):
        read_back = export(save_labels(*order, "else"))
        assert read_back.labels == [name] * len(labels) + ["else"]
        assert "Merged the labels" in read_back.notices
    exact = export("a.csv", "--exact-labels")
    assert exact.labels == [unicodedata.normalize("NFC", label) for label in (*labels[::-1], "else")]


@pytest.mark.parametrize(
    "labels",
    [
        ["C", "C++", "C#", ".NET", "NET"],
        ["A+", "A", "A-"],
        ["-1", "0", "1"],
        ["-2", "-1", "0", "1", "2"],
        ["1.1", "1.10", "1", "01", "10", "1e1"],
        [".", ",", "!"],
        ["Smith, John", "Smith, Jane", "Doe, John", "Smith", "James, Henry", "Doe, Jane", "Roe, Ann"],
        ["a|b", "c;d", "[other]"],
        ["positive", "very positive", "negative", "very negative"],
        ["science", "fiction", "science fiction"],
        ["sport", "other", "none", "NA"],
    ],
    ids=lambda labels: labels[0],
)
def test_distinct_labels_stay_as_they_are(export, labels):
    assert export(save_labels(*labels)).labels == labels


def test_spellings_are_merged_across_splits_and_folders(export):
    save_all("train/Elm/1.txt", "train/Elm/2.txt", "test/elm./3.txt", "train/Ash/1.txt", "test/Ash/2.txt")
    assert export().labels == ["Ash", "Elm", "Elm", "Ash", "Elm"]
    for spelling in ("Elm", "elm."):
        assert export(options=f"--skip-class {spelling}").labels == ["Ash", "Ash"]


def test_predictions_may_have_any_of_the_sources_spellings(cli):
    save_labels("spam", "spam", "ham", "ham", path="set/train.csv")
    save_labels("Spam.", "HAM", "spam", path="set/test.csv")
    save("guesses.txt", "Spam.\nHAM\nham\n")
    assert cli("import mine guesses.txt -p set --as-published --format json").json[0]["correct"] == 2


def test_a_list_of_labels_names_numbers_in_any_spelling(export):
    save_labels("0", "1.0", "0.0", path="set/all.csv")
    save("set/classes.txt", "ham\nspam\n")
    assert export().labels == ["ham", "spam", "ham"]


@pytest.mark.parametrize(
    "labels",
    [
        ["joy", "joy|fear", "anger"],
        ["calm", "joy|fear", "joy|anger"],
        ["0", "0,2", "1"],
        ["joy", "joy, fear", "fear"],
        ["calm", "joy, fear", "fear, anger", "anger, joy"],
        ["Doe, Jane", "Doe, Jane; Roe, Ann", "Poe, Ed"],
        ["a", "a b", "b", "c", "b c"],
        ["['joy']", "['anger', 'fear']"],
        ["[0]", "[1 2]"],
    ],
    ids=lambda labels: labels[1],
)
def test_several_labels_a_text_are_refused(export, labels):
    export(save_labels(*labels)).refuses_with("a.csv, line 3: .* several labels.* --exact-labels")
    assert export("a.csv", "--exact-labels").labels == labels


@pytest.mark.parametrize("name", ["a.jsonl", "a.parquet"])
def test_a_list_of_one_label_is_that_label_and_a_longer_one_is_refused(export, name):
    def save_lists(*labels):
        rows = [{"text": f"Text {number}", "label": label} for number, label in enumerate(labels)]
        save("a.jsonl", "\n".join(map(json.dumps, rows)))
        parquet.write_table(pyarrow.Table.from_pylist(rows), "a.parquet")

    save_lists(["north"], ["south"])
    assert export(name).labels == ["north", "south"]
    save_lists(["north"], ["south", "north"])
    export(name).refuses_with(f"{name}, (line|row) 2: 'label' .*several labels")


def test_a_data_frames_labels_may_be_arrays_of_one():
    frame = pd.DataFrame({"text": [f"Text {n}" for n in range(8)], "label": [np.array([n % 2]) for n in range(8)]})
    assert set(tbench.run("majority", {"rows": frame}, results=None).predictions()["label"]) == {"0", "1"}


@pytest.mark.parametrize("name", ["unsup", "Unlabeled"])
def test_unlabelled_training_texts_are_not_learnt(export, name):
    save_all("train/urls_pos.txt", "train/labeledBow.feat", f"train/{name}/0_0.txt")
    save_all(*(f"{split}/{label}/1_9.txt" for split in ("train", "test") for label in ("neg", "pos")))
    assert export().labels == export(options=f"--skip-class {name}").labels == ["neg", "pos"] * 2
    assert f"1 class of unlabelled training texts ({name})" in export().notices
    assert (name, "train") in export(options="--exact-labels").labels_and_splits
    export(options=f"--skip-class {name}p").refuses_with(f"Did you mean '{name}'")


@pytest.mark.parametrize(
    ("label", "splits"),
    [("Unknown", [""]), ("unsup", [""]), ("unknown", ["test"]), ("other", ["train"]), ("unsup", ["train", "test"])],
)
def test_a_class_that_may_be_none_is_asked_about(export, label, splits):
    sides = ["train", "test"] if any(splits) else [""]
    save_all(*(f"{split}/{name}/1.txt" for split in sides for name in ("Ash", "Elm")))
    save_all(*(f"{split}/{label}/1.txt" for split in splits))
    export().refuses_with(f"--skip-class {label}.*--exact-labels")
    assert set(export(options=f"--skip-class {label}").labels) == {"Ash", "Elm"}
    assert label in export(options="--exact-labels").labels


def test_minus_one_beside_a_count_from_zero_is_asked_about(export):
    export(save_labels("0", "1", "2", "-1")).refuses_with("--skip-class=-1")
    assert export("a.csv", "--skip-class=-1").labels == ["0", "1", "2"]


@pytest.mark.parametrize("label", ["unknown", "other"])
def test_a_class_with_training_and_test_works_is_real(export, label):
    save_all(*(f"{split}/{name}/1.txt" for split in ("train", "test") for name in ("Ash", label)))
    assert export().labels == ["Ash", label] * 2


def test_a_test_split_with_one_label_is_asked_about(export):
    save_labels("0", "1", path="set/train.csv")
    save_labels("0", "0.0", path="set/test.csv")
    export().refuses_with("all 2 test rows have the label '0'.*--test-labels withheld.*--test-labels real")
    assert export(options="--test-labels real").labels_and_splits[2:] == [("0", "test")] * 2
    assert export(options="--test-labels withheld").labels_and_splits == [("0", None), ("1", None)]
    export("set/train.csv", "--test-labels withheld").refuses_with("no test split")


@pytest.mark.parametrize(
    ("name", "contents", "codes"),
    [
        ("mapping.txt", "1\tham\n0\tspam", "10"),
        ("classes.txt", "ham\nspam\n", "12"),
        ("labels.txt", "ham\nspam\n", "01"),
        ("label2id.json", '{"spam": 7, "ham": 5}', "57"),
        ("categories.json", '["ham", "spam"]', "01"),
        ("labels.csv", "id,name\n0,ham\n1,spam", "01"),
    ],
)
def test_a_list_of_labels_names_the_numbers(cli, export, name, contents, codes):
    for split in SPLITS:
        save(f"set/{split}.csv", delimited((label, text) for text, label in rows_of(split, codes)))
    save(f"set/{name}", contents)
    assert export().labels == ["ham", "spam"] * 9
    assert set(export(options=f"--skip-class {codes[0]}").labels) == {"spam"}
    save("codes.txt", "\n".join(codes * 3))
    assert cli("import numbers codes.txt -p set --as-published --format json").json[0]["correct"] == 6


def test_a_list_that_does_not_fit_names_nothing(export):
    save_table("set/all.csv", rows_of(None, "12"))
    save("set/classes.txt", "low\nmiddle\nhigh\n")
    assert export().rows == expected(None, labels="12")


@pytest.mark.parametrize(
    "test",
    ["index\ttext\n0\tx\n1\ty\n", "text\tlabel\nx\t-1\ny\t-1\n", "text\tlabel\nx\t\ny\t\n", "text\nx, y\nz, w\n"],
)
@pytest.mark.parametrize("options", ["", "--columns text=1,label=2"])
def test_the_dev_split_stands_in_for_a_test_with_no_labels(cli, export, test, options):
    save_table("set/train.tsv", rows_of("train"))
    save("set/test.tsv", test)
    assert export(options=options).rows == [(text, label, None) for text, label in rows_of("train")]
    save_table("set/dev.tsv", rows_of("dev"))
    read_back = export(options=options)
    assert [(text, label) for text, label, split in read_back.rows if split == "test"] == rows_of("dev")
    assert cli(f"run -c majority -p set {options}").status == 0
    [caution] = json.loads(next(Path("results").rglob("*.json")).read_bytes())["problem"]["cautions"]
    assert "dev split is tested" in caution and caution in read_back.notices


def test_minus_one_is_a_class_where_training_has_it(export):
    for split in ("train", "test"):
        save_table(f"set/{split}.csv", rows_of(split, ("-1", "1")))
    assert export().rows == expected("train", "test", labels=("-1", "1"))


def test_hugging_faces_shards_and_class_names(cli, export):
    features = {"info": {"features": {"text": {"dtype": "string"}, "label": {"names": ["ham", "spam"]}}}}
    shards = {"train-00000-of-00002": [0, -1], "train-00001-of-00002": [1], "test-00000-of-00001": [1, 0]}
    save("set/README.md", "A card.")
    Path("set/data").mkdir()
    for name, labels in shards.items():
        columns = {"text": [f"{name} {label}" for label in labels], "label": labels}
        parquet.write_table(
            pyarrow.table(columns, metadata={"huggingface": json.dumps(features)}), f"set/data/{name}.parquet"
        )
    read_back = export()
    assert [(work.work, work.label) for work in read_back.works] == [
        *(("train 1", "ham"), ("train 3", "spam")),
        *(("test 1", "spam"), ("test 2", "ham")),
    ]
    save("codes.txt", "1\n0\n")
    assert cli("import numbers codes.txt -p set --as-published --format json").json[0]["correct"] == 2
    assert "1 row with no label (train 2)" in read_back.notices
    Path("set/data/train-00001-of-00002.parquet").unlink()
    export().refuses_with("1 of the 2 shards")
