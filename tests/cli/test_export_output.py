"""`export --output` writes files that tbench reads back as the same texts, and replaces nothing of the user's."""

import json
from pathlib import Path

import pytest

from support.writing import GREEK, save, write_folder


def works(cli, problem):
    lines = map(json.loads, cli(f"export {problem} --works").out.splitlines())
    return sorted((line["text"].strip(), line["label"], line["split"] or "") for line in lines)


def save_rows(*rows):
    """A table of these rows, each a text, a label and a work, beside a plain one."""
    fields = [dict(zip(("text", "label", "work"), row, strict=True)) for row in [*rows, ("Plain", "plain", "p")]]
    save("rows.jsonl", "".join(json.dumps(row) + "\n" for row in fields))


@pytest.mark.parametrize("split", [True, False])
@pytest.mark.parametrize("output", ["copy", "copy.csv", "copy.jsonl"])
def test_the_works_are_read_back(cli, output, split):
    write_folder("essays", split=split, letters=GREEK)
    assert f"Wrote 10 works to {output}" in cli(f"export essays --works --output {output}").err
    assert works(cli, output) == works(cli, "essays") != []


def test_a_file_of_cases_holds_what_is_printed(cli, essays):
    assert cli("export essays --output cases.jsonl").out == ""
    assert Path("cases.jsonl").read_text() == cli("export essays").out
    cli("export essays --output cases").refuses("Add --works")
    cli("export essays --output cases.xlsx").refuses(".csv")


def test_only_overwrite_replaces_an_edited_file(cli, essays):
    command = "export essays --works --output copy"
    assert (cli(command).status, cli(command).status) == (0, 0)
    edited = save("copy/train/Ashdown/0.txt", "Mine")
    cli(command).refuses("--overwrite")
    assert edited.read_text() == "Mine"
    assert cli(command, "--overwrite").status == 0
    assert edited.read_text() == (essays / "train/Ashdown/0.txt").read_text()


def test_the_input_is_never_replaced(cli):
    save_rows(("A text", "a", "one"))
    cli("export rows.jsonl --works --output rows.jsonl --overwrite").refuses("own input")


def test_a_works_name_stays_inside_the_folder(cli):
    save_rows(("A text", "a", "../../out"), ("Another", "a", "..\\what?"), ("A third", "a", "NUL"))
    assert cli("export rows.jsonl --works --output copy").status == 0
    assert sorted(path.name for path in Path("copy/a").iterdir()) == ["-.-what-.txt", "-.txt", "out.txt"]


@pytest.mark.parametrize(
    ("rows", "output"),
    [
        ([("=1+1", "a", "one")], "copy.csv"),
        ([("A text", "../a", "one")], "copy"),
        ([("A text", "a", "one"), ("Another", "a", "ONE")], "copy"),
    ],
)
def test_what_a_format_cannot_hold_is_refused(cli, rows, output):
    save_rows(*rows)
    cli(f"export rows.jsonl --works --output {output}").refuses(".jsonl")
    assert not Path(output).exists()


def test_works_that_are_set_aside_do_not_become_a_class(cli):
    save("rows.csv", "text,label,split\nOne,a,train\nTwo,b,train\nThree,a,test\nFour,b,test\nFive,a,aside\n")
    cli("export rows.csv --works --output copy").refuses("set aside")
