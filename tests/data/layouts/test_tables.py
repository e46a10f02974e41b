import json

import pytest

from support.layouts import SPLITS, delimited, expected, rows_of, save_table
from support.writing import save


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
def test_a_file_a_split(export, names):
    for name, split in zip(names, SPLITS, strict=True):
        save_table(f"set/{name}", rows_of(split))
    for name in ("README.md", "LICENSE", "categories.json", "original/notes.txt"):
        save(f"set/{name}", '["ham", "spam"]')
    assert export().rows == expected(*SPLITS)
    assert len({work.work for work in export().works}) == 18


def test_other_tables_are_named_and_a_second_format_is_not_read_twice(export):
    for name in ("train.csv", "train.jsonl", "train_small.csv", "sample_submission.csv"):
        save_table(f"set/{name}", rows_of("train"))
    save("set/test.csv", delimited([("label", "text"), *(row[::-1] for row in rows_of("test"))]))
    read_back = export(options="--columns text=1,label=2")
    assert read_back.rows == expected("train", "test")
    assert "3 files beside the data (sample_submission.csv, train.jsonl, train_small.csv)" in read_back.notices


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
def test_texts_and_labels_paired_by_line(export, texts, labels):
    for split in SPLITS:
        save_pair(f"set/{texts.format(split)}", f"set/{labels.format(split)}", rows_of(split))
    assert export().rows == expected(*SPLITS)
    export(options="--no-header").refuses_with("--no-header has no effect")


@pytest.mark.parametrize(("paired", "table"), [("train", "test"), ("test", "train")])
def test_paired_files_and_a_table_are_not_splits_of_one_data_set(export, paired, table):
    save_pair(f"set/{paired}/texts.txt", f"set/{paired}/labels.txt", rows_of(paired))
    save_table(f"set/{table}/data.csv", rows_of(table))
    export().refuses("texts.txt", "data.csv")


def test_paired_files_may_have_headings(export):
    save_pair("set/texts.txt", "set/labels.txt", [("tweet", "Label"), *rows_of(None)])
    assert export().rows == expected(None)


def test_an_empty_split_is_pointed_out(export):
    save("set/train.csv", delimited([("text", "label", "split"), *expected("train")]))
    save_table("set/dev.csv", [])
    save_table("set/test.csv", rows_of("test"))
    assert "1 table with no rows (dev.csv)" in export().notices


def test_pairs_stay_in_step_or_are_refused(export):
    save_pair("set/texts.txt", "set/labels.txt", [("one\x85\u2028 more", "a"), ("", "a"), ("#two", "b")])
    assert export().rows == [("one\x85\u2028 more", "a", None), ("#two", "b", None)]
    save("set/labels.txt", "a\nb\n")
    export().refuses_with(r"has 3 lines, but labels\.txt has 2")


def test_the_file_of_one_split_is_read_with_a_notice_of_the_other(export):
    for name in ("news_train.csv", "mail_test.csv"):
        save_table(name, rows_of("train"))
    assert "beside it" not in export("news_train.csv").notices
    save_table("news_test.csv", rows_of("test"))
    assert "news_test.csv beside it is not used" in export("news_train.csv").notices


def test_a_lone_training_file_keeps_its_own_split(export):
    save("set/train.csv", delimited([("text", "label", "split"), *expected("train", "test")]))
    assert export().rows == expected("train", "test")


def test_one_table_with_no_suffix_beside_a_readme(export):
    save("set/Collection", "".join(f"{label}\t{text}\n" for text, label in rows_of(None)))
    save("set/readme", "About it.")
    assert export().rows == expected(None)


def test_a_file_a_class_with_a_text_a_line(export):
    save("set/reviews.neg", "bad\ndull\n")
    save("set/reviews.pos", "good\n")
    assert export().rows == [("bad", "neg", None), ("dull", "neg", None), ("good", "pos", None)]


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
def test_a_folder_of_several_data_sets_is_refused(export, names, cause):
    for name in names:
        save_table(f"set/{name}", rows_of(name))
    export().refuses_with(cause)


def test_what_in_a_suites_folder_is_a_problem(cli, essays):
    save_table("news.txt", rows_of(None))
    save_table("rows.csv", rows_of(None))
    for name in ("README.md", "notes.txt", "scripts/run.py", "results/a/b.json", "results/c/d.json", "labels.json"):
        save(name, "Some words.\nMore words.\n")
    problems = [row["problem"] for row in cli("run -c majority --suite . --format json").json]
    assert problems == ["essays", "news", "rows"]


def test_a_json_object_of_splits(export):
    splits = {"oos_train": "train", "val": "dev", "train": "train", "oos_test": "test", "test": "test"}
    path = save("a.json", json.dumps({key: rows_of(split) for key, split in splits.items()}))
    assert export(path).rows == expected("train", "dev", "test")
    assert "2 tables outside the splits (oos_test, oos_train)" in export(path).notices


@pytest.mark.parametrize(("works", "cutting"), [("--with-labels", ""), ("--works", "--case-size 999")])
def test_an_export_is_a_problem_with_the_same_scores(cli, essays, works, cutting):
    save("again.jsonl", cli(f"export essays {works}").out)
    first, again = cli(f"run -c markov -p essays again.jsonl {cutting} --format json").json
    assert (again["cases"], again["correct"]) == (first["cases"], first["correct"])
