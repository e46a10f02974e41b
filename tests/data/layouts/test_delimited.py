"""Separators, quotation marks and the limit of rows."""

import csv
import gzip
import io

import pandas as pd
import pytest

import tbench
from support.layouts import delimited, expected, rows_of, short_id
from support.workbooks import xlsx
from support.writing import save

PLAIN = [(f"text{number} of some words", label) for number in range(8) for label in ("north", "south")]


def joined(rows, separator=","):
    return "".join(separator.join(row) + "\n" for row in rows)


def with_stray_quotes(rows, first, last):
    rows = list(rows)
    rows[first] = ('"' + rows[first][0], rows[first][1])
    rows[last] = (rows[last][0] + '"', rows[last][1])
    return rows


@pytest.mark.parametrize("label_first", [False, True])
@pytest.mark.parametrize(
    "rows",
    [
        with_stray_quotes(PLAIN, 2, 13),
        with_stray_quotes(PLAIN, 14, 15),
        with_stray_quotes([*((text, "east") for text, _ in PLAIN), *PLAIN], 0, 16),
        [*PLAIN, ('"Never closed', "north"), *PLAIN],
        [*PLAIN, ('"Well" said he', "north")],
    ],
    ids=["many rows", "two rows", "a whole class", "never closed", "closed early"],
)
def test_a_stray_quote_stops_and_the_offer_reads_every_row(export, rows, label_first):
    path = save("a.csv", joined(row[::-1] if label_first else row for row in [("text", "label"), *rows]))
    export(path).refuses("a.csv, line", "--quote none")
    assert export(path, "--quote none").rows == [(*row, None) for row in rows]


def test_quoting_is_not_offered_off_where_that_would_fail(export):
    path = save("a.csv", joined([("text", "label"), ('"One, two"', "north"), *with_stray_quotes(PLAIN, 2, 9)]))
    export(path).refuses("line 5")
    assert "--quote none" not in export(path).err


@pytest.mark.parametrize("label_first", [False, True])
def test_texts_that_truly_span_lines_need_no_option(export, label_first):
    texts = ["A verse,\nand more", "Is it so? Well, yes\nI think, no", "So?\nyes, it is", "Hey, ho\n" * 9 + "Hey, ho"]
    rows = [(text, label) for text in texts for label in ("yes", "no")]
    path = save("a.csv", delimited(row[::-1] if label_first else row for row in [("text", "label"), *rows]))
    assert export(path).rows == [(*row, None) for row in rows]


def test_a_text_may_be_said_to_hold_what_look_like_rows(export):
    rows = [*PLAIN, ("one,north\ntwo,south\nthree", "north")]
    path = save("a.csv", delimited([("text", "label"), *rows]))
    export(path).refuses("""--quote '"'""")
    assert export(path, """--quote '"'""").rows == [(*row, None) for row in rows]


@pytest.mark.parametrize("header", [[], [("label", "text")]])
@pytest.mark.parametrize("name", ["a.csv", "a.txt"])
def test_single_quotes_are_offered(export, name, header):
    rows = [(f"{text}; so, it's" if index % 2 else f'{text} "so"', label) for index, (text, label) in enumerate(PLAIN)]
    stream = io.StringIO()
    csv.writer(stream, delimiter=";", quotechar="'").writerows([*header, *(row[::-1] for row in rows)])
    offer = """--delimiter ';' --quote "'" """
    export(save(name, stream.getvalue())).refuses(offer)
    assert export(name, offer).rows == [(*row, None) for row in rows]


@pytest.mark.parametrize("given", ["", "--no-header"])
@pytest.mark.parametrize("name", ["a.csv", "a.txt"])
@pytest.mark.parametrize("commas", [[1], [0, 1, 2]], ids=["regular", "ragged"])
def test_an_unusual_separator_is_offered(export, name, commas, given):
    rows = [(text + " , so ." * commas[index % len(commas)], label) for index, (text, label) in enumerate(PLAIN)]
    export(save(name, joined(rows, "@")), given).refuses("--delimiter @")
    assert export(name, f"{given} --delimiter @").rows == [(*row, None) for row in rows]


def test_a_mark_in_every_text_is_no_separator(export):
    rows = [(label, f"{text} #{'happy' if index % 3 else 'sad'}") for index, (text, label) in enumerate(PLAIN)]
    assert export(save("a.csv", joined(rows))).labels == [label for label, _ in rows]
    assert export(save("a.txt", joined(rows, " ")), "--no-header").labels == [label for label, _ in rows]


@pytest.mark.parametrize(("separator", "spelt"), [("\t", "tab"), ("\t", r"'\t'"), (" ", "space"), ("¬", "¬")])
def test_any_separator_can_be_given_for_a_folder_of_splits(export, separator, spelt):
    for split in ("train", "test"):
        save(f"set/{split}.txt", delimited([("text", "label"), *rows_of(split)], separator))
    assert export(options=f"--delimiter {spelt}").rows == expected("train", "test")


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("a.csv", "--delimiter ::", "one character"),
        ("a.csv", "--delimiter ''", "one character"),
        ("a.csv", "--quote off", "or none"),
        ("a.csv", "--delimiter @ --quote @", "can't both"),
        ("a.jsonl", "--quote none", "--quote has no effect on JSON"),
    ],
)
def test_an_option_that_cannot_apply_is_refused(export, name, options, cause):
    export(save(name, '{"text": "x", "label": "a"}'), options).refuses(cause)


def test_a_small_file_of_countless_rows_is_refused(export):
    save("a.csv.gz", gzip.compress(b"text,label\n") + gzip.compress(b"a,b\n" * 1_000_000) * 26)
    export("a.csv.gz").refuses("limit of 5,000,000 rows")


@pytest.fixture
def low_limit(monkeypatch):
    for module in ("cells", "delimited", "formats"):
        monkeypatch.setattr(f"tbench.data.layouts.{module}.ROW_LIMIT", 100)


@pytest.mark.parametrize(
    ("name", "start", "row", "end"),
    [
        ("a.csv.gz", "text,label\n", "a,b\n", ""),
        ("a.jsonl.gz", "", "[1,2]\n", ""),
        ("a.json.gz", "[", "[1,2],", "[1,2]]"),
        ("a.arff.gz", "@relation a\n@attribute text string\n@data\n", "a\n", ""),
        ("a.txt.gz", "", "1 b\n", ""),
        ("a.ft.gz", "__label__a b\n", "b\n", ""),
    ],
    ids=short_id,
)
def test_a_table_over_the_limit_of_rows_is_refused(export, low_limit, name, start, row, end):
    export(save(name, gzip.compress((start + row * 101 + end).encode()))).refuses(name, "limit of 100 rows")


def test_the_limit_of_rows_holds_for_every_other_table(export, low_limit):
    frame = pd.DataFrame({"text": "a", "label": "b"}, index=range(101))
    for name, contents in (
        ("a.parquet", frame.to_parquet()),
        ("a.json", frame.to_json()),
        ("a.xlsx", xlsx({"S": frame.values.tolist()})),
    ):
        export(save(name, contents)).refuses("limit of 100 rows")
    with pytest.raises(tbench.TbenchError, match="limit of 100 rows"):
        tbench.run("majority", {"mine": frame})


def test_the_limit_counts_rows_and_not_the_header_or_the_lines_within_them(export, low_limit):
    assert len(export(save("a.csv", delimited([("text", "label"), *[("a\nb", "x"), ("c", "y")] * 50]))).works) == 100


def test_a_specs_table_step_takes_the_separator_and_the_quotation_mark(export):
    rows = with_stray_quotes(PLAIN, 2, 13)
    save("a.csv", joined([("text", "label"), *rows], "@"))
    spec = "name: mine\nsources: {all: {path: a.csv}}\nworks: [{from: all, steps: [table]}]\ndelimiter: '@'\n"
    export(save("mine.yaml", spec)).refuses("line 4: a quotation mark joins 12 lines")
    assert export(save("mine.yaml", spec + "quote: none")).rows == [(*row, None) for row in rows]
