"""The question whether rows or numbered files are parts of works, and its answers."""

import json
import re
import shlex

import pytest

from support.writing import AUTHORS, save, write

RUN = "run -c majority -p"


def passages(name="t.jsonl", **columns):
    """Write 36 rows, in which each of three authors has three books. Each column is a function of the row's number."""
    rows = [
        {"text": write(AUTHORS[n % 3], n, words=20), "label": AUTHORS[n % 3]}
        | {column: value(n) for column, value in columns.items()}
        for n in range(36)
    ]
    return save(name, "\n".join(map(json.dumps, rows)))


def book(row):
    return f"book {row % 9}"


def folds_of_works(cli, options):
    outcome = cli(f"export {options}")
    assert outcome.status == 0, outcome.err
    return {(case["work"], case["fold"]) for case in map(json.loads, outcome.out.splitlines())}


@pytest.mark.parametrize(("column", "given"), [("book", ""), ("book's title", "--columns text=text")])
def test_a_column_of_works_raises_a_question_whose_answers_work_as_printed(cli, column, given):
    outcome = cli(f"{RUN} {passages(**{column: book})} {given}")
    outcome.refuses(f"'{column}' has 9 values")
    offers = [shlex.split(offer)[0] for offer in re.findall(r"--columns (.*?)(?:\. If|$)", outcome.err, re.M)]
    assert [len(folds_of_works(cli, f"t.jsonl --columns {shlex.quote(offer)}")) for offer in offers] == [9, 36]


@pytest.mark.parametrize(
    "column",
    [
        {"id": lambda n: n},
        {"stars": lambda n: n % 5 + 1},
        {"rating": lambda n: n % 6},
        {"posted": lambda n: f"2020-01-0{n % 9 + 1}"},
        {"code": lambda n: n % 3},
        {"hotel": lambda n: n // 6},
        {"thread": lambda n: n % 9 if n < 18 else n},
        {"note": lambda n: book(n) if n < 18 else ""},
    ],
)
def test_other_columns_raise_none(cli, column):
    assert cli(f"{RUN} {passages(**column)}").status == 0


def test_the_evidence_is_weighed_on_the_classes_as_they_are_run(cli):
    passages(book=book, label=lambda n: "unsup" if n > 30 else AUTHORS[n % 3].upper() if n % 2 else AUTHORS[n % 3])
    cli(f"{RUN} t.jsonl --skip-class unsup").refuses("work=book")


def test_it_is_asked_only_where_folds_are_dealt(cli):
    passages(book=book)
    for command in ("show t.jsonl", "audit t.jsonl", "export t.jsonl --works"):
        assert cli(command).status in (0, 1), command
    cli("export t.jsonl").refuses("work=book")
    cli(f"attribute {save('q.txt', write('Stranger'))} --known t.jsonl").refuses("work=book")

    passages(book=book, split=lambda n: "test" if n % 9 > 5 else "train")
    assert cli(f"{RUN} t.jsonl").status == 0
    for options in ("--dev", "--folds 2", "-c naive-bayes --tune smoothing=1,2"):
        cli(f"{RUN} t.jsonl {options}").refuses("work=book")

    passages(book=book, split=lambda n: ("train", "dev", "test")[n % 9 // 3])
    assert cli("run -c naive-bayes -p t.jsonl --tune smoothing=1,2").status == cli(f"{RUN} t.jsonl --dev").status == 0


def test_a_spec_is_asked_too(cli):
    passages(book=book)
    assert cli("new problem t.jsonl").status == 0
    cli(f"{RUN} t.yaml").refuses("work=book", "In a spec")


def files(*names, folder="texts"):
    for author in AUTHORS[:2]:
        for name in names:
            save(f"{folder}/{author}/{name}", write(author, folder + name, words=50))


@pytest.mark.parametrize("pattern", ["{}_0{}.txt", "{}-{}.txt", "{} {}.TXT", "{}.{}"])
def test_numbered_files_raise_a_question(cli, pattern):
    files(*(pattern.format(name, number) for name in ("emma", "sanditon") for number in (1, 2, 3)))
    cli(f"{RUN} texts").refuses("--numbered-files parts", "--numbered-files works")
    assert len(folds_of_works(cli, "texts --numbered-files parts")) == 4
    assert len(folds_of_works(cli, "texts --numbered-files works")) == 12


@pytest.mark.parametrize(
    "names",
    [
        "1.txt 2.txt 3.txt",
        "tale1.txt tale2.txt ode1.txt ode2.txt",
        "essay_1.txt essay_2.txt ode_1.txt",
        "2020-01-01.txt 2020-01-02.txt 2020-02-01.txt 2020-02-02.txt",
    ],
)
def test_other_names_raise_none(cli, names):
    files(*names.split())
    assert cli(f"{RUN} texts").status == cli(f"{RUN} texts --numbered-files works").status == 0


def test_series_of_one_name_in_different_folders_are_different_works(cli):
    for author in AUTHORS[:2]:
        for name in ("one/ch_1", "one/ch_2", "two/ch_1", "two/ch_2"):
            save(f"texts/{author}/{author} {name}.txt", write(author, name))
    assert len(folds_of_works(cli, "texts --numbered-files parts")) == 4


def test_parts_are_refused_where_nothing_is_numbered(cli):
    files("tale1.txt", "tale2.txt")
    for problem in ("texts", passages()):
        cli(f"{RUN} {problem} --numbered-files parts").refuses("no series of numbered files")


def test_parts_on_both_sides_of_a_split_are_refused(cli):
    files("emma_1.txt", "emma_2.txt", "ode_1.txt", "ode_2.txt", folder="texts/train")
    files("emma_3.txt", folder="texts/test")
    assert cli(f"{RUN} texts").status == 0
    cli(f"{RUN} texts --numbered-files parts").refuses("'Ashdown/emma' is in both train and test")
