import json

import pandas as pd
import pytest

from support.layouts import delimited, expected, json_lines, rows_of, short_id
from support.writing import save

PLAIN = rows_of(None)
TURNED = [row[::-1] for row in PLAIN]


def test_a_heading_may_be_a_class_too(export):
    save("all.csv", delimited([("message", "spam"), *rows_of(None)]))
    assert export("all.csv", "--columns label=spam").rows == expected(None)


@pytest.mark.parametrize(
    ("name", "contents", "options"),
    [
        ("named.csv", delimited([("Sentence", "category"), *PLAIN]), ""),
        ("indexed.csv", pd.DataFrame(PLAIN, columns=["review", "sentiment"]).to_csv(), ""),
        ("numbered.csv", pd.DataFrame(PLAIN).to_csv(index=False), ""),
        ("Collection", delimited(TURNED, "\t"), ""),
        ("trailing.csv", delimited((*row, "") for row in TURNED), ""),
        ("bare.txt", delimited(PLAIN, ";"), ""),
        ("bare.jsonl", "\n".join(map(json.dumps, PLAIN)), ""),
        ("v.csv", "v1,v2,,\n" + delimited(TURNED), "--columns 'text=V2, label=v1'"),
        ("places.csv", "Export\nv1,v2\n" + delimited(TURNED), "--columns text=2,label=1"),
        ("signs.csv", '"a+b","c, d"\n' + delimited(PLAIN), "--columns 'text=a+b,label=c, d'"),
        ("two.csv", delimited([(b, *a.split(" ", 1)) for a, b in PLAIN]), "--columns text=2+3,label=1"),
        ("told.csv", delimited(TURNED), "--columns text=2,label=1 --no-header"),
        ("keys.jsonl", json_lines(PLAIN, ("q", "a")), "--columns text=q,label=a"),
        ("other.csv", delimited([("text", "label", "x"), *((a, "1", b) for a, b in PLAIN)]), "--columns label=x"),
        ("first.ft.txt", "".join(f"__label__{label} {text}\n" for text, label in PLAIN), ""),
        ("last.train", "".join(f"{text} __label__{label}\n" for text, label in PLAIN), ""),
        ("spaced.txt", "".join(f"{label} {text.replace(',', '')}\n" for text, label in PLAIN), "--no-header"),
    ],
    ids=short_id,
)
def test_any_columns_give_the_same_works(export, name, contents, options):
    works = export(save(name, contents), options).works
    assert [(w.text.replace(",", ""), w.label) for w in works] == [(a.replace(",", ""), b) for a, b in PLAIN]
    assert [work.work for work in works] == [f"text {number}" for number in range(1, 7)]


def test_cells_under_no_heading_are_asked_about(export):
    save("a.csv", "label,text,,\na,one,,\nb,two, and more,")
    export("a.csv").refuses_with(r"a.csv, line 3: .*--columns text=text\+3\+4,label=label.*--columns text=text,")
    assert export("a.csv", "--columns text=text+3+4,label=label").rows[1] == ("two and more", "b", None)
    read_back = export("a.csv", "--columns text=text,label=label")
    assert read_back.rows[1] == ("two", "b", None)
    assert "cells under no heading (line 3)" in read_back.notices


def test_a_column_of_train_and_test_is_the_split(export):
    save("a.csv", delimited([("text", "label", "subset"), *expected("train", "test")]))
    assert export("a.csv").rows == expected("train", "test")
    assert "split=subset" in export("a.csv").notices
    assert {split for _, _, split in export("a.csv", "--columns split=none").rows} == {None}


@pytest.mark.parametrize(
    ("contents", "offer"),
    [
        ("v,label,old,new\nx,a,train,test\ny,b,test,train", "text=v,split=old or --columns text=v,split=new"),
        ("v,label,team\nx,a,training\ny,b,development", "use --columns text=v,split=team"),
        ("v,label,part\nx,a,train\ny,b,test\nz,b,spare", "change 'spare' in it"),
    ],
    ids=["two columns", "no test", "another value"],
)
def test_a_column_that_may_be_the_split_is_asked_about(export, contents, offer):
    export(save("a.csv", contents), "--columns text=v").refuses_with(f"{offer}.*--columns text=v,split=none")
    assert {split for _, _, split in export("a.csv", "--columns text=v,split=none").rows} == {None}


def test_a_split_column_that_contradicts_the_files_names_is_asked_about(export):
    save("set/train.csv", "text,label,split\nx,a,train\ny,b,dev")
    save("set/test.csv", "text,label\nz,a")
    export().refuses_with("train.csv: .* has dev.*split=split.*split=none")
    assert [split for _, _, split in export(options="--columns split=split").rows] == ["train", "dev", "test"]
    assert [split for _, _, split in export(options="--columns split=none").rows] == ["train", "train", "test"]


def test_none_overrules_the_columns_named_work_and_split(export):
    save("a.csv", "text,label,work,split\nx,a,book,train\ny,b,book,test")
    works = export("a.csv", "--columns work=none,split=None").works
    assert [(work.work, work.split) for work in works] == [("text 1", None), ("text 2", None)]


def test_labels_may_be_longer_than_the_texts(export):
    rows = [("Li", "Chinese"), ("Wu", "Chinese"), ("Sá", "Portuguese"), ("Li", "Chinese")]
    assert export(save("a.csv", delimited(rows))).rows == [(*row, None) for row in rows]


def test_a_text_that_is_its_columns_name_leaves_the_header_a_header(export):
    assert export(save("a.csv", "message,class\nmessage,a\nother,b")).rows == [
        ("message", "a", None),
        ("other", "b", None),
    ]


def test_empty_texts_are_counted_and_named(export):
    read_back = export(save("a.csv", "text,label\nx,a\n,a\ny,b\n ,b\n"))
    assert len(read_back.works) == 2
    assert read_back.notices == (
        "Read a.csv as CSV: 2 classes (a, b); 2 works, with no split. Left out 2 rows with no text (line 3, line 5).\n"
    )


def test_a_split_column_in_any_spelling(export):
    spellings = {"train": "Training", "dev": "validation", "test": "TEST SET"}
    rows = [(text, label, spellings[split]) for text, label, split in expected(*spellings)]
    assert export(save("a.jsonl", json_lines(rows, ("text", "label", "split")))).rows == expected(*spellings)
