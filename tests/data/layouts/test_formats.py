import bz2
import gzip
import json
import sys

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.layouts import delimited, expected, json_lines, rows_of, short_id
from support.writing import save
from tbench import TbenchError
from tbench.data.layouts.delimited import delimited_table
from tbench.data.layouts.registry import read_problem
from tbench.model import ReadOptions

PLAIN = rows_of(None)
TURNED = [row[::-1] for row in PLAIN]
ROWS = [
    ['He said, "café";\nshe left.', "NA", "train", "w1"],
    ["Second\ttext", "01", "train", "w2"],
    ["Third text", "no", "test", "w3"],
]
HEADER = ["text", "label", "split", "work"]
FRAME = pd.DataFrame(ROWS, columns=HEADER)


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
    ids=short_id,
)
def test_a_table_as_users_save_it(export, name, contents):
    assert [[w.text, w.label, w.split, w.work] for w in export(save(name, contents)).works] == ROWS


@pytest.mark.parametrize(
    ("name", "contents", "options", "cause"),
    [
        ("a.csv", "v1,v2\n" + delimited(TURNED), "", "columns are: v1, v2.*--columns text=v2,label=v1"),
        ("a.csv", delimited([(b, a, a) for a, b in PLAIN]), "", r"--no-header --columns text=2\+3,label=1"),
        ("a.csv", "text,author,topic\nx,a,b", "", "which column holds the label"),
        ("a.csv", "text,label\nx,a\ny,", "", "line 3: this row has no label"),
        ("a.csv", "text,label\none, two,a", "", "line 2: 3 cells"),
        ("a.csv", 'text,label\n"open,a\nx,b', "", "line 2: a quotation mark"),
        ("a.csv", "text,label,split\nx,a,trian", "", "Did you mean 'train'"),
        ("a.csv", "text,label,Label\nx,a,b", "", "two columns"),
        ("a.csv", "text,label\n", "", "no rows"),
        ("a.csv", "", "", "empty"),
        ("a.csv", "text,label\nx,a", "--columns text=3", "no column '3'. Its columns are: text, label"),
        ("a.csv", "text,label\nx,a", "--columns text=1+2,label=2", "label in the text"),
        ("a.csv", "text,label\nx,a", "--columns lable=2", "Did you mean 'label'"),
        ("a.csv", "text,label\nx,a", "--columns 2", "ROLE=COLUMN"),
        ("a.csv", "text,label\nx,a", "--columns text=1,text=2", "twice"),
        ("a.csv", "text,label\nx,a\ny,b", "--no-header --columns text=1,label=2", "first row is a header"),
        ("a.csv.gz", gzip.compress(b"text,label\nx,a")[:-9], "", "can't be unpacked"),
        ("a.jsonl", '{"text": "x", "label": "a"}\n{"text": ', "", "line 2: not JSON"),
        ("a.jsonl", '{"text": "x", "label": {"a": 1}}', "", "must be text or a number"),
        ("a.jsonl", '{"text": "x", "label": "a", "label": "b"}', "", "given twice"),
        ("a.jsonl", '{"text": "\\ud800", "label": "a"}', "", "surrogate"),
        ("a.jsonl", "[" * 100_000, "", "line 1"),
        ("a.jsonl", json_lines(PLAIN), "--no-header", "--no-header has no effect"),
        ("a.txt", "__label__a x\n__label__a __label__b y", "", "line 2: has the labels a, b"),
        ("a.txt", "__label__a x\ny", "", "line 2: this row has no label"),
        ("a.txt", "__label__a x", "--columns text=1", "--columns has no effect"),
        ("a.txt", "A letter.\nIt has no labels.", "", "not a table"),
        ("a.docx", "PK", "", "Save it as CSV"),
        ("a.tar.gz", "", "", "Unpack it"),
        ("a.parquet", "PAR1", "", "not a whole Parquet file"),
        ("a.parquet", FRAME.to_parquet(), "--encoding cp1251", "--encoding has no effect"),
    ],
    ids=short_id,
)
def test_a_faulty_table_is_refused_with_the_cause(export, name, contents, options, cause):
    export(save(name, contents), options).refuses_with(cause)


@pytest.mark.parametrize("label_first", [False, True])
@pytest.mark.parametrize(
    "texts", [['"Well', "then", 'so be it"', "again"], ['"One" more', "b", "c", "d"], ['"Open', "b", "c", "d"]]
)
def test_stray_quotation_marks_in_tsv_are_text(export, texts, label_first):
    rows = [("text", "label"), *zip(texts, "abab", strict=True)]
    path = save("a.tsv", "".join("\t".join(row[::-1] if label_first else row) + "\n" for row in rows))
    assert [work.text for work in export(path).works] == texts


@given(st.lists(st.text('ab ,;"\n\x85\u2028#', min_size=1).filter(str.strip), min_size=1), st.sampled_from(",;\t|"))
def test_whatever_csv_writes_is_read_back(texts, separator):
    written = delimited([("text", "label"), *((text, "x") for text in texts)], separator).replace("\r\n", "\n")
    assert delimited_table(written, "a", names=("text", "label"), exact=True).column("text") == texts


def test_parquet_without_the_extra_gives_the_command(export, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    export(save("a.parquet", "PAR1")).refuses_with("pip install pyarrow")


@pytest.mark.parametrize("name", ["all.train", "all.csv"])
def test_fasttexts_converted_tables(export, name):
    save(name, "".join(f"__label__{label} , {text}\n" for text, label in rows_of(None)))
    assert export(name).rows == expected(None)


@pytest.mark.parametrize("mark", ";|")
def test_a_mark_in_every_quoted_text_is_no_separator(export, mark):
    rows = [(f"{text}{mark} and, so on", label) for text, label in rows_of(None)]
    save("all.csv", delimited(row[::-1] for row in rows))
    assert export("all.csv").rows == [(*row, None) for row in rows]


def test_a_pointer_to_large_files_is_told_from_the_data(export):
    save("all.csv", "version https://git-lfs.github.com/spec/v1\noid sha256:ab\nsize 12\n")
    export("all.csv").refuses_with("git lfs pull")


def test_a_frame_with_numbers_for_labels():
    def read_frame(frame, **options):
        return [(w.text, w.label, w.split) for w in read_problem(frame, "mine", ReadOptions(**options)).works]

    frame = pd.DataFrame({"body": ["x", None, "z"], "y": [0, None, 1], "vector": [[1, 0], [2], [3]]}, index=[7, 7, 2])
    assert read_frame(frame, columns="text=body,label=y") == [("x", "0", None), ("z", "1", None)]
    assert read_frame(frame.astype({"y": "category"}), columns="text=1,label=2") == [("x", "0", None), ("z", "1", None)]
    with pytest.raises(TbenchError, match="mine, row 1: 'vector' is a list"):
        read_frame(frame, columns="text=body,label=vector")
    with pytest.raises(TbenchError, match="no effect on a DataFrame"):
        read_frame(frame, no_header=True)
