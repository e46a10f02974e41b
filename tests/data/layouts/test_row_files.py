import gzip
import json
from pathlib import Path

import pyarrow
import pytest
from pyarrow import parquet

from support.layouts import delimited, expected, found, json_lines, read, rows_of
from support.writing import save
from tbench.data.layouts.registry import can_read
from tbench.errors import TbenchError

SIDES = ("train", "dev", "test")


def save_table(path, rows):
    if ".jsonl" in path:
        text = json_lines(rows)
    elif path.endswith((".csv", ".tsv")):
        text = delimited([("text", "label"), *rows], "," if path.endswith(".csv") else "\t")
    else:
        text = "".join(f"__label__{label} {text}\n" for text, label in rows)
    save(path, gzip.compress(text.encode()) if path.endswith(".gz") else text)


def save_pair(texts, labels, rows):
    save(texts, "".join(f"{text} \n" for text, _ in rows))
    save(labels, "\n".join(label for _, label in rows))


@pytest.mark.parametrize(
    "names",
    [
        ("train.csv", "valid.jsonl.gz", "test.tsv"),
        ("news.train", "news.valid", "news.test"),
        ("Training Set.csv", "Development Data.csv", "TestSet.csv"),
        ("smstrain.csv", "smsdev.csv", "smstest.csv"),
        ("train_10k.txt", "val_1k.txt", "test_2k.txt"),
        ("test-bed-train.csv", "test-bed-dev.csv", "test-bed-test.csv"),
        ("train/data.csv", "validation/data.csv", "test/data.csv"),
        ("repo-main/data/train.csv", "repo-main/data/dev.csv", "repo-main/data/test.csv"),
    ],
    ids=lambda names: names[0],
)
def test_a_file_a_split(names):
    for name, side in zip(names, SIDES, strict=True):
        save_table(f"set/{name}", rows_of(side))
    for name in ("README.md", "LICENSE", "categories.json", "original/notes.txt"):
        save(f"set/{name}", '["ham", "spam"]')
    assert found("set") == expected(*SIDES)
    assert len({work.name for work in read("set").works}) == 18


def test_other_tables_are_named_and_a_second_format_is_not_read_twice(capsys):
    for name in ("train.csv", "train.jsonl", "train_small.csv", "sample_submission.csv"):
        save_table(f"set/{name}", rows_of("train"))
    save("set/test.csv", delimited([("label", "text"), *(row[::-1] for row in rows_of("test"))]))
    assert found("set", columns="text=1,label=2") == expected("train", "test")
    assert "3 files beside the data (sample_submission.csv, train.jsonl, train_small.csv)" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("texts", "labels"),
    [
        ("{}_text.txt", "{}_labels.txt"),
        ("X_{}.txt", "y_{}.txt"),
        ("{}.txt", "{}.label"),
        ("{}/seq.in", "{}/label"),
        ("{}_reviews.txt", "{}_labels.txt"),
    ],
)
def test_texts_and_labels_paired_by_line(texts, labels):
    for side in SIDES:
        save_pair(f"set/{texts.format(side)}", f"set/{labels.format(side)}", rows_of(side))
    assert found("set") == expected(*SIDES)
    with pytest.raises(TbenchError, match="--no-header has no effect"):
        read("set", no_header=True)


def test_paired_files_may_have_headings():
    save_pair("set/texts.txt", "set/labels.txt", [("tweet", "Label"), *rows_of(None)])
    assert found("set") == expected(None)


def test_an_empty_split_and_an_overruled_split_column_are_pointed_out(capsys):
    save("set/train.csv", delimited([("text", "label", "split"), *expected("train", "dev")]))
    save_table("set/dev.csv", [])
    save_table("set/test.csv", rows_of("test"))
    read("set")
    told = capsys.readouterr().err
    assert "1 table with no rows (dev.csv)" in told and "its column 'split' also has dev" in told


@pytest.mark.parametrize("name", ["all.train", "all.csv"])
def test_fasttexts_converted_tables(name):
    save(name, "".join(f"__label__{label} , {text}\n" for text, label in rows_of(None)))
    assert found(name) == expected(None)


@pytest.mark.parametrize("mark", ";|")
def test_a_mark_in_every_quoted_text_is_no_separator(mark):
    rows = [(f"{text}{mark} and, so on", label) for text, label in rows_of(None)]
    save("all.csv", delimited(row[::-1] for row in rows))
    assert found("all.csv") == [(*row, None) for row in rows]


def test_a_heading_may_be_a_class_too():
    save("all.csv", delimited([("message", "spam"), *rows_of(None)]))
    assert found("all.csv", columns="label=spam") == expected(None)


def test_a_pointer_to_large_files_is_told_from_the_data():
    save("all.csv", "version https://git-lfs.github.com/spec/v1\noid sha256:ab\nsize 12\n")
    with pytest.raises(TbenchError, match="git lfs pull"):
        read("all.csv")


def test_pairs_stay_in_step_or_are_refused():
    save_pair("set/texts.txt", "set/labels.txt", [("one\x85\u2028 more", "a"), ("", "a"), ("#two", "b")])
    assert found("set") == [("one\x85\u2028 more", "a", None), ("#two", "b", None)]
    save("set/labels.txt", "a\nb\n")
    with pytest.raises(TbenchError, match=r"has 3 lines, but labels\.txt has 2"):
        read("set")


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
def test_a_list_of_labels_names_the_numbers(name, contents, codes):
    names = dict(zip(codes, ("ham", "spam"), strict=True))
    for side in SIDES:
        save(f"set/{side}.csv", delimited((label, text) for text, label in rows_of(side, codes)))
    save(f"set/{name}", contents)
    problem = read("set")
    assert (problem.codes, [work.label for work in problem.works]) == (names, ["ham", "spam"] * 9)
    assert {work.label for work in read("set", skip_class=(codes[0],)).works} == {"spam"}


def test_a_list_that_does_not_fit_names_nothing():
    save_table("set/all.csv", rows_of(None, "12"))
    save("set/classes.txt", "low\nmiddle\nhigh\n")
    assert found("set") == expected(None, labels="12")


@pytest.mark.parametrize(
    "test",
    ["index\ttext\n0\tx\n1\ty\n", "text\tlabel\nx\t-1\ny\t-1\n", "text\tlabel\nx\t\ny\t\n", "text\nx, y\nz, w\n"],
)
@pytest.mark.parametrize("columns", [None, "text=1,label=2"])
def test_the_dev_split_stands_in_for_a_test_with_no_labels(test, columns, capsys):
    save_table("set/train.tsv", rows_of("train"))
    save("set/test.tsv", test)
    assert found("set", columns=columns) == [(text, label, None) for text, label in rows_of("train")]
    save_table("set/dev.tsv", rows_of("dev"))
    problem = read("set", columns=columns)
    assert [(work.text, work.label) for work in problem.works if work.split == "test"] == rows_of("dev")
    assert "dev split is tested" in problem.info.cautions[0]
    assert problem.info.cautions[0] in capsys.readouterr().err


def test_minus_one_is_a_class_where_training_has_it():
    for side in ("train", "test"):
        save_table(f"set/{side}.csv", rows_of(side, ("-1", "1")))
    assert found("set") == expected("train", "test", labels=("-1", "1"))


def test_hugging_faces_shards_and_class_names(capsys):
    features = {"info": {"features": {"text": {"dtype": "string"}, "label": {"names": ["ham", "spam"]}}}}
    shards = {"train-00000-of-00002": [0, -1], "train-00001-of-00002": [1], "test-00000-of-00001": [1, 0]}
    save("set/README.md", "A card.")
    Path("set/data").mkdir()
    for name, labels in shards.items():
        columns = {"text": [f"{name} {label}" for label in labels], "label": labels}
        parquet.write_table(
            pyarrow.table(columns, metadata={"huggingface": json.dumps(features)}), f"set/data/{name}.parquet"
        )
    problem = read("set")
    assert [(w.name, w.label) for w in problem.works] == [
        *(("train 1", "ham"), ("train 3", "spam")),
        *(("test 1", "spam"), ("test 2", "ham")),
    ]
    assert problem.codes == {"0": "ham", "1": "spam"}
    assert "1 row with no label (train 2)" in capsys.readouterr().err
    Path("set/data/train-00001-of-00002.parquet").unlink()
    with pytest.raises(TbenchError, match="1 of the 2 shards"):
        read("set")


def test_one_side_of_a_split_is_read_with_a_notice_of_the_other(capsys):
    for name in ("news_train.csv", "mail_test.csv"):
        save_table(name, rows_of("train"))
    assert found("news_train.csv") and "beside it" not in capsys.readouterr().err
    save_table("news_test.csv", rows_of("test"))
    assert found("news_train.csv") and "news_test.csv beside it is not used" in capsys.readouterr().err


def test_a_lone_training_file_keeps_its_own_split():
    save("set/train.csv", delimited([("text", "label", "split"), *expected("train", "test")]))
    assert found("set") == expected("train", "test")


def test_one_table_with_no_suffix_beside_a_readme():
    save("set/Collection", "".join(f"{label}\t{text}\n" for text, label in rows_of(None)))
    save("set/readme", "About it.")
    assert found("set") == expected(None)


def test_a_file_a_class_with_a_text_a_line():
    save("set/reviews.neg", "bad\ndull\n")
    save("set/reviews.pos", "good\n")
    assert found("set") == [("bad", "neg", None), ("dull", "neg", None), ("good", "pos", None)]


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        (["a_train.csv", "a_test.csv", "b_train.csv", "b_test.csv"], "which of these make one data set"),
        (["train.csv", "dev_matched.csv", "dev_mismatched.csv"], "which of these make one data set"),
        (["a/train.csv", "a/test.csv", "b/train.csv", "b/test.csv"], "several data sets.*--suite set"),
        (["all/a/train.csv", "all/a/test.csv", "all/b/train.csv", "all/b/test.csv", "src/a.txt"], "--suite set/all"),
        (["first_set.csv", "second_set.csv"], "several tables.*--suite set"),
    ],
)
def test_a_folder_of_several_data_sets_is_refused(names, cause):
    for name in names:
        save_table(f"set/{name}", rows_of(name))
    with pytest.raises(TbenchError, match=cause):
        read("set")


def test_what_in_a_suites_folder_is_a_problem(essays):
    save_table("news.txt", rows_of(None))
    save_table("rows.csv", rows_of(None))
    for name in ("README.md", "notes.txt", "scripts/run.py", "results/a/b.json", "results/c/d.json", "labels.json"):
        save(name, "Some words.\nMore words.\n")
    assert sorted(path.name for path in Path().iterdir() if can_read(path)) == ["essays", "news.txt", "rows.csv"]
