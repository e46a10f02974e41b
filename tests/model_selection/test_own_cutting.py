"""A user's row is one case as it was written, and a user's file is cut with its capitals kept."""

import json

import pandas
import pytest
import yaml

import tbench
from support.layouts import delimited
from support.writing import AUTHORS, save, write

ROWS = [
    (f"“{author}”  —  Row {n}\n\n" + " ".join(write(author, n).split()), author)
    for author in AUTHORS[:2]
    for n in range(3)
]
TEXTS = sorted(text for text, _ in ROWS)
FORSYTH = "name: old\nsources: {{texts: {{path: {}, layout: true}}}}\nworks: [{{from: texts}}]\n"


@pytest.fixture(autouse=True)
def _texts():
    save("rows.csv", delimited([("text", "label"), *ROWS]))
    for number, (text, label) in enumerate(ROWS):
        save(f"files/{label}/{number}.txt", text)


@pytest.fixture
def cases(cli):
    def texts(arguments):
        outcome = cli(f"export --with-labels {arguments}")
        assert outcome.status == 0, outcome.err
        return sorted(json.loads(line)["text"] for line in outcome.out.splitlines())

    return texts


@pytest.mark.parametrize("default", ["", "--whole-works", "--keep-case", "--whole-works --keep-case --no-join"])
def test_a_row_is_one_case_as_it_was_written(cli, cases, default):
    assert cases(f"rows.csv {default}") == TEXTS
    assert cli(f"run -c majority -p rows.csv {default} --format json").json[0]["variant"] is None


def test_folding_case_only_lowers_a_rows_letters(cases):
    assert cases("rows.csv --fold-case") == sorted(text.lower() for text in TEXTS)


def test_a_file_is_normalised_and_cut_and_keeps_its_capitals(cases):
    cut = cases("files")
    assert len(cut) > len(ROWS) and cut[0].startswith('"Ashdown"--Row 0 ')
    assert cases("files --keep-case --case-size 999 --normalise") == cut
    assert cases("files --fold-case") == sorted(text.lower() for text in cut)


@pytest.mark.parametrize(
    "options", ["--case-size 999", "--case-size 300 --fold-case", "--join", "--whole-works --normalise"]
)
def test_rows_that_are_cut_go_through_pretext_as_files_do(cases, options):
    assert cases(f"rows.csv {options}") == cases(f"files {options}")


@pytest.mark.parametrize("path", ["rows.csv", "files"])
def test_a_spec_of_format_1_keeps_forsyths_settings_which_two_options_give(cases, path):
    save("old.yaml", FORSYTH.format(path))
    assert cases("old.yaml") == cases(f"{path} --case-size 999 --fold-case") != cases(path)
    assert cases(f"old.yaml --texts {path}") == cases("old.yaml")


@pytest.mark.parametrize("path", ["rows.csv", "files"])
@pytest.mark.parametrize("options", ["", "--case-size 500", "--fold-case", "--whole-works"])
def test_a_new_spec_is_cut_as_its_path_is(cli, cases, path, options):
    cli(f"new problem {path} --output new.yaml")
    assert cases(f"new.yaml {options}") == cases(f"{path} {options}")


@pytest.mark.parametrize(
    ("pretext", "options"), [({"keep_case": False}, "--fold-case"), ({"case_size": 500}, "--case-size 500")]
)
def test_a_new_specs_pretext_changes_only_what_it_states(cases, pretext, options):
    save("new.yaml", FORSYTH.format("rows.csv") + yaml.safe_dump({"format": 2, "pretext": pretext}))
    assert cases("new.yaml") == cases(f"rows.csv {options}")


def test_published_rows_stay_as_they_are_when_they_are_cut(cases):
    pretext = "pretext: {normalise: false, whole_works: true, keep_case: true, wrap: false}\n"
    save("old.yaml", FORSYTH.format("rows.csv") + pretext)
    assert cases("old.yaml --case-size 5")[-1].startswith("“Brightwell”  —  Row")


def test_python_takes_a_frames_rows_as_written_and_folds_case_by_either_keyword():
    frame = {"rows": pandas.DataFrame(ROWS, columns=["text", "label"])}
    settings = {}, {"fold_case": False}, {"fold_case": True}, {"keep_case": False}, {"normalise": True}
    rows = [row for setting in settings for row in tbench.run("majority", frame, **setting)]
    assert [row["variant"] for row in rows] == [None, None, "case folded", "case folded", "normalised"]
    assert {row["cases"] for row in rows} == {len(ROWS)}
    with pytest.raises(tbench.TbenchError, match="opposite"):
        tbench.run("majority", frame, fold_case=True, keep_case=True)


def test_a_folder_of_tables_has_rows(cases):
    for split, rows in ("train", ROWS[1:5]), ("test", ROWS[::5]):
        save(f"splits/{split}.csv", delimited([("text", "label"), *rows]))
    assert cases("splits") == TEXTS
