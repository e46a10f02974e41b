import json
from pathlib import Path

import pyarrow
import pytest
from pyarrow import parquet

from support.layouts import SPLITS, delimited, expected, rows_of, save_all, save_table
from support.writing import save


def test_a_class_with_no_test_works_is_pointed_out_and_can_be_skipped(export, cli):
    save_all("train/urls_pos.txt", "train/labeledBow.feat", "train/unsup/0_0.txt")
    save_all(*(f"{split}/{label}/1_9.txt" for split in ("train", "test") for label in ("neg", "pos")))
    assert ("unsup", "train") in export().labels_and_splits
    assert "no test works: unsup" in cli("export set").err
    assert {label for label, _ in export(options="--skip-class unsup").labels_and_splits} == {"neg", "pos"}
    assert "no test works" not in cli("export set --skip-class unsup").err
    export(options="--skip-class unsupp").refuses_with("Did you mean 'unsup'")


def test_a_class_that_may_be_none_is_pointed_out(export):
    save_all("Ash/1.txt", "Elm/1.txt", "Unknown/1.txt")
    assert "--skip-class Unknown" in export().notices


def test_a_class_has_one_spelling(export):
    save_all("Bront\u00eb_1.txt", "Bronte\u0308_2.txt", "Elm_1.txt", "Elm_2.txt", "elm_3.txt")
    assert {label for label, _ in export().labels_and_splits} == {"Bront\u00eb", "Elm", "elm"}
    assert "almost alike, and are kept apart: Elm, elm" in export().notices
    assert {label for label, _ in export(options="--skip-class Brontë").labels_and_splits} == {"Elm", "elm"}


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
    assert cli("import numbers codes.txt -p set --format json").json[0]["correct"] == 6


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
    assert cli("import numbers codes.txt -p set --format json").json[0]["correct"] == 2
    assert "1 row with no label (train 2)" in read_back.notices
    Path("set/data/train-00001-of-00002.parquet").unlink()
    export().refuses_with("1 of the 2 shards")
