import bz2
import gzip
import json
import sys

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.layouts import delimited, expected, found, json_lines, read, rows_of
from support.writing import save
from tbench.data.layouts.cells import delimited_table
from tbench.errors import TbenchError

ROWS = [
    ['He said, "café";\nshe left.', "NA", "train", "w1"],
    ["Second\ttext", "01", "train", "w2"],
    ["Third text", "no", "test", "w3"],
]
HEADER = ["text", "label", "split", "work"]
FRAME = pd.DataFrame(ROWS, columns=HEADER)
PLAIN = rows_of(None)
TURNED = [row[::-1] for row in PLAIN]


def by_name(value):
    return value if isinstance(value, str) and len(value) < 20 else ""


@pytest.mark.parametrize(
    ("name", "contents"),
    [
        ("clean.csv", delimited([HEADER, *ROWS])),
        ("semicolons.CSV", delimited([["Text", " Label", "SPLIT", "Work"], *ROWS], ";").encode("cp1252")),
        ("tabs.tsv", delimited([HEADER, *ROWS], "\t").encode("utf-16")),
        ("titled.csv", delimited([["My corpus"], [], HEADER, ROWS[0], [""] * 4, *ROWS[1:], []]).encode("utf-8-sig")),
        ("columns.csv", delimited([["id", *row[::-1]] for row in (HEADER, *ROWS)])),
        ("pasted.csv", delimited([HEADER, ROWS[0], HEADER, *ROWS[1:]])),
        ("lines.jsonl", json_lines(ROWS, HEADER).replace("\n", "\n\n")),
        ("lines.json", json_lines(ROWS, HEADER)),
        ("packed.jsonl.gz", gzip.compress(json_lines(ROWS, HEADER).encode())),
        ("packed.csv.bz2", bz2.compress(delimited([HEADER, *ROWS]).encode())),
        ("arrays.json", json.dumps([HEADER, *ROWS], indent=1)),
        ("wrapped.json", json.dumps({"version": 1, "data": FRAME.to_dict("records")})),
        ("lists.json", json.dumps(FRAME.to_dict("list"))),
        *((f"{orient}.json", FRAME.to_json(orient=orient)) for orient in ("records", "columns", "index")),
        ("frame.parquet", FRAME.to_parquet()),
    ],
    ids=by_name,
)
def test_a_table_as_users_save_it(name, contents):
    assert [[w.text, w.label, w.split, w.name] for w in read(save(name, contents)).works] == ROWS


@pytest.mark.parametrize(
    ("name", "contents", "reading"),
    [
        ("named.csv", delimited([("Sentence", "category"), *PLAIN]), {}),
        ("indexed.csv", pd.DataFrame(PLAIN, columns=["review", "sentiment"]).to_csv(), {}),
        ("numbered.csv", pd.DataFrame(PLAIN).to_csv(index=False), {}),
        ("Collection", delimited(TURNED, "\t"), {}),
        ("trailing.csv", delimited((*row, "") for row in TURNED), {}),
        ("bare.txt", delimited(PLAIN, ";"), {}),
        ("bare.jsonl", "\n".join(map(json.dumps, PLAIN)), {}),
        ("v.csv", "v1,v2,,\n" + delimited(TURNED), {"columns": "text=V2, label=v1"}),
        ("places.csv", "Export\nv1,v2\n" + delimited(TURNED), {"columns": "text=2,label=1"}),
        ("signs.csv", '"a+b","c, d"\n' + delimited(PLAIN), {"columns": "text=a+b,label=c, d"}),
        ("two.csv", delimited([(b, *a.split(" ", 1)) for a, b in PLAIN]), {"columns": "text=2+3,label=1"}),
        ("told.csv", delimited(TURNED), {"columns": "text=2,label=1", "no_header": True}),
        ("keys.jsonl", json_lines(PLAIN, ("q", "a")), {"columns": "text=q,label=a"}),
        ("other.csv", delimited([("text", "label", "x"), *((a, "1", b) for a, b in PLAIN)]), {"columns": "label=x"}),
        ("first.ft.txt", "".join(f"__label__{label} {text}\n" for text, label in PLAIN), {}),
        ("last.train", "".join(f"{text} __label__{label}\n" for text, label in PLAIN), {}),
        ("spaced.txt", "".join(f"{label} {text.replace(',', '')}\n" for text, label in PLAIN), {"no_header": True}),
    ],
    ids=by_name,
)
def test_any_columns_give_the_same_works(name, contents, reading):
    works = read(save(name, contents), **reading).works
    assert [(w.text.replace(",", ""), w.label) for w in works] == [(a.replace(",", ""), b) for a, b in PLAIN]
    assert [work.name for work in works] == [f"text {number}" for number in range(1, 7)]


@pytest.mark.parametrize(
    ("name", "contents", "reading", "cause"),
    [
        ("a.csv", "v1,v2\n" + delimited(TURNED), {}, "columns are: v1, v2.*--columns text=v2,label=v1"),
        ("a.csv", delimited([(b, a, a) for a, b in PLAIN]), {}, r"--no-header --columns text=2\+3,label=1"),
        ("a.csv", "text,author,topic\nx,a,b", {}, "which column holds the label"),
        ("a.csv", "text,label\nx,a\ny,", {}, "line 3: this row has no label"),
        ("a.csv", "text,label\none, two,a", {}, "line 2: 3 cells"),
        ("a.csv", 'text,label\n"open,a\nx,b', {}, "line 2: a quotation mark"),
        ("a.csv", "text,label,split\nx,a,trian", {}, "Did you mean 'train'"),
        ("a.csv", "text,label,Label\nx,a,b", {}, "two columns"),
        ("a.csv", "text,label\n", {}, "no rows"),
        ("a.csv", "", {}, "empty"),
        ("a.csv", "text,label\nx,a", {"columns": "text=3"}, "no column '3'. Its columns are: text, label"),
        ("a.csv", "text,label\nx,a", {"columns": "text=1+2,label=2"}, "label in the text"),
        ("a.csv", "text,label\nx,a", {"columns": "lable=2"}, "Did you mean 'label'"),
        ("a.csv", "text,label\nx,a", {"columns": "2"}, "ROLE=COLUMN"),
        ("a.csv", "text,label\nx,a", {"columns": "text=1,text=2"}, "twice"),
        ("a.csv", "text,label\nx,a\ny,b", {"no_header": True, "columns": "text=1,label=2"}, "first row is a header"),
        ("a.csv.gz", gzip.compress(b"text,label\nx,a")[:-9], {}, "can't be unpacked"),
        ("a.jsonl", '{"text": "x", "label": "a"}\n{"text": ', {}, "line 2: not JSON"),
        ("a.jsonl", '{"text": "x", "label": ["a"]}', {}, "must be text or a number"),
        ("a.jsonl", '{"text": "x", "label": "a", "label": "b"}', {}, "given twice"),
        ("a.jsonl", '{"text": "\\ud800", "label": "a"}', {}, "surrogate"),
        ("a.jsonl", "[" * 100_000, {}, "line 1"),
        ("a.jsonl", json_lines(PLAIN), {"no_header": True}, "--no-header has no effect"),
        ("a.txt", "__label__a x\n__label__a __label__b y", {}, "line 2: has the labels a, b"),
        ("a.txt", "__label__a x\ny", {}, "line 2: this row has no label"),
        ("a.txt", "__label__a x", {"columns": "text=1"}, "--columns has no effect"),
        ("a.txt", "A letter.\nIt has no labels.", {}, "not a table"),
        ("a.xlsx", "PK", {}, "Save it as CSV"),
        ("a.tar.gz", "", {}, "Unpack it"),
        ("a.parquet", "PAR1", {}, "not a whole Parquet file"),
        ("a.parquet", FRAME.to_parquet(), {"encoding": "cp1251"}, "--encoding has no effect"),
    ],
    ids=by_name,
)
def test_a_faulty_table_is_refused_with_the_cause(name, contents, reading, cause):
    with pytest.raises(TbenchError, match=cause):
        read(save(name, contents), **reading)


@pytest.mark.parametrize("label_first", [False, True])
@pytest.mark.parametrize(
    "texts", [['"Well', "then", 'so be it"', "again"], ['"One" more', "b", "c", "d"], ['"Open', "b", "c", "d"]]
)
def test_stray_quotation_marks_in_tsv_are_text(texts, label_first):
    rows = [("text", "label"), *zip(texts, "abab", strict=True)]
    path = save("a.tsv", "".join("\t".join(row[::-1] if label_first else row) + "\n" for row in rows))
    assert [work.text for work in read(path).works] == texts


@pytest.mark.parametrize(
    ("contents", "doubt"),
    [
        ('text,label\n"A verse,\nand more",b\n"Well,a\nthen,b\nso be it",a', "a.csv, line 4 seems to hold other rows"),
        ('label,text\nb,first\na,"Well\nb,so be it"', "a.csv, line 3 seems to hold other rows"),
        ("label,text,,\na,one,,\nb,two, and more,", "1 row with cells under no heading, which are not used: line 3"),
        ("text,label,subset\nx,a,train\ny,b,test", "add split=subset to --columns"),
        ("text,label\nx,1\ny,1.0\nz,0", "almost alike, and are kept apart: 1, 1.0"),
        ("text,label\nx,1\ny,-1\nz,0", "--skip-class=-1"),
    ],
    ids=["stray quotes", "label first", "overflow", "split", "spelling", "minus one"],
)
def test_a_doubtful_reading_is_pointed_out(contents, doubt, capsys):
    read(save("a.csv", contents))
    assert doubt in capsys.readouterr().err


def test_labels_may_be_longer_than_the_texts():
    rows = [("Li", "Chinese"), ("Wu", "Chinese"), ("Sá", "Portuguese"), ("Li", "Chinese")]
    assert found(save("a.csv", delimited(rows))) == [(*row, None) for row in rows]


def test_a_text_that_is_its_columns_name_leaves_the_header_a_header():
    assert found(save("a.csv", "message,class\nmessage,a\nother,b")) == [("message", "a", None), ("other", "b", None)]


@given(st.lists(st.text('ab ,;"\n\x85\u2028#', min_size=1).filter(str.strip), min_size=1), st.sampled_from(",;\t|"))
def test_whatever_csv_writes_is_read_back(texts, separator):
    written = delimited([("text", "label"), *((text, "x") for text in texts)], separator).replace("\r\n", "\n")
    assert delimited_table(written, "a", names=("text", "label"), exact=True).column("text") == texts


def test_empty_texts_are_counted_and_named(capsys):
    assert len(read(save("a.csv", "text,label\nx,a\n,a\ny,b\n ,b\n")).works) == 2
    assert capsys.readouterr().err == (
        "Read a.csv as CSV: 2 classes (a, b); 2 works, with no split. Left out 2 rows with no text (line 3, line 5).\n"
    )


def test_a_split_column_in_any_spelling():
    spellings = {"train": "Training", "dev": "validation", "test": "TEST SET"}
    rows = [(text, label, spellings[side]) for text, label, side in expected(*spellings)]
    assert found(save("a.jsonl", json_lines(rows, HEADER[:3]))) == expected(*spellings)


def test_a_json_object_of_splits(capsys):
    splits = {"oos_train": "train", "val": "dev", "train": "train", "oos_test": "test", "test": "test"}
    path = save("a.json", json.dumps({key: rows_of(side) for key, side in splits.items()}))
    assert found(path) == expected("train", "dev", "test")
    assert "2 arrays outside the splits (oos_test, oos_train)" in capsys.readouterr().err


def test_a_frame_with_numbers_for_labels():
    frame = pd.DataFrame({"body": ["x", None, "z"], "y": [0, None, 1], "vector": [[1], [2], [3]]}, index=[7, 7, 2])
    assert found(frame, columns="text=body,label=y") == [("x", "0", None), ("z", "1", None)]
    assert found(frame.astype({"y": "category"}), columns="text=1,label=2") == [("x", "0", None), ("z", "1", None)]
    with pytest.raises(TbenchError, match="mine, row 1: 'vector' must be text"):
        read(frame, columns="text=body,label=vector")
    with pytest.raises(TbenchError, match="no effect on a DataFrame"):
        read(FRAME, no_header=True)


def test_parquet_without_the_extra_gives_the_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(TbenchError, match=r"pip install 'tbench\[parquet\]'"):
        read(save("a.parquet", "PAR1"))


@pytest.mark.parametrize("works", ["", "--works"])
def test_an_export_is_a_problem_with_the_same_scores(cli, essays, works):
    save("again.jsonl", cli(f"export essays {works}").out)
    first, again = cli("run -c markov -p essays again.jsonl --format json").json
    assert (again["cases"], again["correct"]) == (first["cases"], first["correct"])
