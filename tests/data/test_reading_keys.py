"""A spec can say whatever a reading option says, and what a reader changed reaches the result and the report."""

import shlex
from pathlib import Path

import pytest
import yaml

from support.layouts import delimited, rows_of
from support.workbooks import xlsx
from support.writing import save, write, write_folder
from tbench import options
from tbench.results.store import ResultsFolder

ROWS = rows_of("own")
TABLE = delimited([("text", "label"), *ROWS])
SPELLINGS = TABLE + "One more,Ham\r\nAnd another,Ham\r\n"


def files(name, text="The text of {}."):
    return {f"set/{label}/{name.format(n)}": text.format(f"{label} {n}") for label in "ab" for n in range(4)}


# Each option has an input, and a value that changes what is read of it.
EXAMPLES = {
    "encoding": ("cp1251", {"set.csv": TABLE.replace("Some", "Café").encode("cp1252")}),
    "columns": ("text=label,label=text", {"set.csv": delimited([("label", "text"), *ROWS])}),
    "no_header": ("", {"set.csv": delimited([("The first text of all", "eggs"), *ROWS])}),
    "delimiter": ("@", {"set.csv": delimited([("text", "label"), *ROWS], "@")}),
    "quote": ("none", {"set.csv": 'text,label\n"One",a\nTwo,a\n"Three",b\nFour,b\n'}),
    "sheet": ("2", {"set.xlsx": {"1": [("text", "label"), *ROWS[:4]], "2": [("text", "label"), *ROWS]}}),
    "numbered_files": ("parts", files("emma_{}.txt") | files("mary_{}.txt", "More of {}.")),
    "skip_class": ("eggs", {"set.csv": TABLE + "One more,eggs\r\n"}),
    "layout": ("class-folders", files("{}.txt") | {"set/.NET/1.txt": "One.", "set/.NET/2.txt": "Two."}),
    "exact_labels": ("", {"set.csv": SPELLINGS}),
    "test_labels": ("withheld", {"set/train.csv": TABLE, "set/test.csv": "text,label\nOne,ham\nTwo,ham\n"}),
    "keep_elements": ("note", files("{}.xml", "<TEI><text><body><p>{}<note>A note</note></p></body></text></TEI>")),
    "read_as": ("0.2", {"set.csv": SPELLINGS}),
}


@pytest.mark.parametrize(
    "option", [each for each in options.READING if each.name != "texts"], ids=lambda each: each.name
)
def test_new_problem_carries_each_reading_option_into_the_spec(cli, option):
    value, contents = EXAMPLES[option.name]
    for path, content in contents.items():
        save(path, xlsx(content) if isinstance(content, dict) else content)
    path, given = Path(next(iter(contents))).parts[0], f"{option.flag} {value and shlex.quote(value)}"
    assert cli(f"new problem {path} {given} --output spec.yaml").status == 0
    wanted = cli(f"export {path} --works {given}").out
    assert cli("export spec.yaml --works").out == wanted != cli(f"export {path} --works").out

    if option.name not in ("encoding", "skip_class"):
        cli(f"export spec.yaml {given}").refuses(option.flag, f"`{option.name}` in the spec")
        spec = yaml.safe_load(Path("spec.yaml").read_text())
        del spec["sources"]["texts"]["layout"]
        save("spec.yaml", yaml.safe_dump(spec))
        cli("export spec.yaml").refuses(f"nothing uses `{option.name}`")


def test_a_wrong_value_is_refused_with_its_line(cli, essays):
    save("spec.yaml", "name: x\nsources: {a: {path: essays, layout: true}}\nworks: [{from: a}]\nnumbered_files: part\n")
    cli("export spec.yaml").refuses("line 4", "parts")


def test_two_readings_of_one_path_have_a_row_each(cli):
    save("set.csv", SPELLINGS)
    for reading in "", "--exact-labels", "--delimiter ,":
        cli(f"run -c majority -p set.csv {reading}")
    names = [each["name"] for each in cli("report --format json").json["problems"]]
    assert sorted(names) == ["set", "set [exact labels]"]


@pytest.mark.parametrize("problem", ["set.csv", "set.yaml"])
def test_what_was_merged_dropped_or_left_out_reaches_the_methods(cli, problem):
    rows = [(*row, split) for split in ("train", "test") for row in rows_of(split)]
    rows += [("One more", "Ham", "train"), ("", "ham", "train"), (*rows[-1][:2], "train"), ("Odd", "ham", "aside")]
    save("set.csv", delimited([("text", "label", "split"), *rows]))
    cli("new problem set.csv")
    cli(f"run -c markov letters -p {problem}")
    sentences = (
        "We merged the labels 'Ham' into 'ham'.",
        "We left out 1 row with no text.",
        "We set aside 1 work, neither trained on nor scored.",
        "We dropped 1 training copy of test texts.",
    )
    assert {result.problem.preparation for result in ResultsFolder(Path("results")).read_all()} == {sentences}
    cli("report --output paper")
    said = "In preparing set, w" + " ".join(sentences)[1:].replace("1 work", "1 example")
    assert said in " ".join(Path("paper/report.md").read_text().split())


def test_the_methods_count_the_files_that_were_left_out_and_name_none(cli):
    write_folder("essays", split=False)
    save("essays/Ashdown/private.txt", "")
    save("essays/Ashdown/revised.txt", write("Ashdown", 0) + "A new ending.")
    cli("run -c majority -p", Path("essays").resolve())
    [result] = ResultsFolder(Path("results")).read_all()
    assert result.problem.preparation == (
        "We left out 1 file with no text.",
        "We treated 1 pair of works that share most of their text as copies.",
    )


def test_elements_are_kept_only_of_files(cli):
    save("set.csv", TABLE)
    cli("export set.csv --keep-elements note").refuses("--keep-elements has no effect")
