"""Problems that share most of their texts count once, whatever their files are called."""

import csv
import json
import random
from pathlib import Path

import pytest

import tbench
from support.results import store
from support.writing import AUTHORS, write
from tbench.data import catalogue
from tbench.model import ProblemInfo
from tbench.model_selection.sketch import make_sketch, share_most_texts


def write_table(name, numbers, edit=str, labels=AUTHORS):
    rows = [(edit(write(AUTHORS[number % 2], number, words=20)), labels[number % 2]) for number in numbers]
    random.Random(name).shuffle(rows)
    with Path(f"{name}.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("text", "label"), *rows])
    return f"{name}.csv"


def families():
    members = {}
    for problem in tbench.report().to_dict()["problems"]:
        members.setdefault(problem["family"], []).append(problem["name"].partition(" ")[0])
    return sorted(map("".join, members.values()))


def test_six_copies_of_a_table_are_one_family_and_give_no_test():
    plain = [write_table(name, range(40)) for name in "abc"]
    edited = [write_table("d", range(40), str.upper), write_table("e", range(40), labels="xy")]
    tbench.run(["naive-bayes", "ppm"], [*plain, *edited], folds=2)
    tbench.run(["naive-bayes", "ppm"], write_table("f", range(40)), folds=2, case_size=50)
    data = tbench.report().to_dict()
    assert (len(data["covered"]), data["families"], data["pairs"]) == (6, 1, [])


def test_a_family_holds_what_is_related_through_others():
    tables = {"a": range(40), "b": range(10, 50), "c": range(20, 60), "d": range(30, 70), "e": range(62, 102)}
    tbench.run("majority", [write_table(name, numbers) for name, numbers in tables.items()], folds=2)
    assert families() == ["abcd", "e"]


def test_found_and_declared_families_are_joined():
    sketch = make_sketch("abcdefgh")
    for name, family, fields in (
        ("a", "", {"fingerprint": "old"}),
        ("b", "declared", {"fingerprint": "old"}),
        ("c", "declared", {"sketch": sketch}),
        ("d", "", {"sketch": sketch}),
        ("e", "", {"sketch": make_sketch("stuvwxyz")}),
    ):
        store(ProblemInfo(name, family=family), "mine", 0.8, **fields)
    assert families() == ["abcd", "e"]


def test_a_built_in_problem_has_todays_family_whatever_was_stored():
    infos = [entry.info for entry in catalogue.built_in().values()]
    for info in infos:
        store(ProblemInfo(info.name, suite=info.suite, family="out of date"), "mine", 0.8)
    found = {problem["name"]: problem["family"] for problem in tbench.report().to_dict()["problems"]}
    assert found == {info.name: info.family or info.name.casefold() for info in infos}
    assert found["EZRA"] == found["WY"]


def test_a_copy_of_a_built_in_problem_is_of_its_family(cli, real_texts):
    works = [json.loads(line) for line in cli("export JP --works").out.splitlines()]
    with Path("copy.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("text", "label"), *((work["text"], work["label"]) for work in works)])
    tbench.run("majority", ["JP", "copy.csv"])
    assert families() == ["JPcopy"]


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (range(5000), range(1500, 6500), True),
        (range(5000), range(3500, 8500), False),
        (range(5000), range(1000), True),
        (range(50_000), range(50_000, 50_004), False),
        (range(4), range(4), True),
    ],
)
def test_sketches_tell_whether_most_of_the_smaller_problem_is_shared(first, second, expected):
    one, other = (make_sketch(f"row {number}" for number in numbers) for numbers in (first, second))
    assert share_most_texts(one, other) == share_most_texts(other, one) == expected
    assert len(one.signature) == 256
