import gzip

import pytest

from support.layouts import SPLITS, expected, rows_of
from support.workbooks import ods, xlsx
from support.writing import save
from tbench import TbenchError
from tbench.data.layouts.workbooks import read_sheet

HEADER = ("text", "label")
ROWS = [("Café, “so”\nand more", 0), ("Second text", 1), (1984, 1.5), ("Fourth text", "01"), ("Fifth text", 0)]
READ = [(str(text), str(label), None) for text, label in ROWS]


@pytest.mark.parametrize(("name", "write"), [("a.xlsx", xlsx), ("a.XLSM", xlsx), ("a.xls", xlsx), ("a.ods", ods)])
def test_a_sheet_as_people_lay_it_out(export, name, write):
    table = [("Text ", "LABEL"), *ROWS[:2], (), ("", ""), *ROWS[2:], ()]
    rows = [(), ("My corpus",), ("Saved on", "Monday", "by me"), (), *((None, *row) for row in table)]
    read_back = export(save(name, write({"Empty": [], "Notes": [("About",), ("it",)], "Data": rows})))
    assert read_back.rows == READ
    assert "2 rows above the header (row 2, row 3); 1 sheet beside the table (Notes)" in read_back.notices


@pytest.mark.parametrize("options", ["", "--no-header", "--columns text=2,label=3"])
def test_a_sheet_with_no_header_has_its_columns_numbered_from_a(export, options):
    assert export(save("a.xlsx", xlsx({"S": [(None, *row) for row in ROWS]})), options).rows == READ


def test_one_of_several_tables_must_be_named(export):
    sheets = {"First try": [HEADER, *rows_of("train")], "2024": [HEADER, *ROWS], "Blank": []}
    path = save("a.xlsx", xlsx(sheets))
    export(path).refuses("--sheet 'First try'", "--sheet 2024")
    assert export(path, "--sheet 2024").rows == READ
    assert len(export(path, "--sheet 'first TRY'").works) == 6
    export(path, "--sheet 2025").refuses("Did you mean '2024'")
    export(path, "--sheet Blank").refuses("is empty")


def test_a_hidden_sheet_is_read_only_by_name(export):
    path = save("a.xlsx", xlsx({"Old": [HEADER, *rows_of(None)], "New": [HEADER, *ROWS]}, hidden=["Old"]))
    assert export(path).rows == READ
    assert export(path, "--sheet Old").rows == expected(None)


def test_an_error_is_neither_a_text_nor_a_class(export):
    read_back = export(save("a.xlsx", xlsx({"S": [HEADER, ("#N/A", 0), *ROWS]})))
    assert read_back.rows == READ
    assert "1 row with no text (row 2)" in read_back.notices
    export(save("a.xlsx", xlsx({"S": [(), HEADER, ("A text", "#N/A"), *ROWS]}))).refuses("row 3: this row has no label")


def test_a_workbook_a_split_while_one_is_open(export):
    for split in SPLITS:
        save(f"set/{split}.xlsx", xlsx({"S": [HEADER, *rows_of(split)]}))
    save("set/~$train.xlsx", "A user's name")
    save("set/.~lock.test.xlsx#", "A user's name")
    assert export().rows == expected(*SPLITS)
    export("set/~$train.xlsx").refuses("lock file")


@pytest.mark.parametrize(
    ("name", "contents", "options", "cause"),
    [
        ("a.xlsx", lambda: xlsx({"S": [HEADER, *ROWS]})[:-40], "", "can't be read as a workbook"),
        ("a.xls", lambda: "text\tlabel\nx\ta", "", "can't be read as a workbook"),
        ("a.xlsx", lambda: xlsx({"S": []}), "", "sheets are empty"),
        ("a.xlsx.gz", lambda: gzip.compress(xlsx({"S": ROWS})), "", "Unpack it"),
        ("a.xlsx", lambda: xlsx({"S": ROWS}), "--delimiter ,", "--delimiter has no effect"),
        ("a.csv", lambda: "text,label\nx,a", "--sheet S", "--sheet has no effect"),
        ("a.xlsx", lambda: xlsx({"S": {1: HEADER, 1_048_576: {"XFD": 1}}}), "", "stray cell"),
    ],
)
def test_a_faulty_workbook_is_refused_with_the_cause(export, name, contents, options, cause):
    export(save(name, contents()), options).refuses(name, cause)


def test_the_limit_of_size_holds_after_unpacking(tmp_path):
    for contents in (xlsx({"S": [("x" * 2_000_000, 1)]}), ods({"S": [("x" * 1000, 1)]}, repeated=2000)):
        (tmp_path / "small").write_bytes(contents)
        with pytest.raises(TbenchError, match="unpacked, it is over the limit of 1 MB"):
            read_sheet(tmp_path / "small", limit=1_000_000)
