"""The same code is the same classifier, whether it is a file or is installed, and whatever its line ends."""

import json
import shutil
from pathlib import Path

import pytest

from support.packages import install, shell
from support.writing import write_folder

MINE = b"""class Mine:
    def fit(self, texts, labels):
        self.label = min(labels)

    def predict(self, texts):
        return [self.label for text in texts]

class Other(Mine):
    pass

classifier = Mine
"""
WITH_HELPER = b"from . import helper\n" + MINE
EDITED = MINE.replace(b"min(", b"max(")


def write(path, contents):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_bytes(contents)


def columns(cli, own, theirs):
    """Run a file on one problem and an installed package on another, and count the problems in each column."""
    write_folder("first")
    write_folder("second")
    assert cli(f"run -c {own} -p first").status == 0
    assert shell(site="site")(f"run -c {theirs} -p second --results theirs").status == 0
    problems = cli("report --results results theirs --format json").json["problems"]
    return {name: sum(each["scores"][name] is not None for each in problems) for name in problems[0]["scores"]}


@pytest.mark.parametrize(
    ("files", "target", "name"),
    [
        ({"mine.py": MINE.replace(b"\n", b"\r\n")}, "mine:Mine", "mine"),
        ({"shelf/__init__.py": b"from .core import Mine", "shelf/core.py": MINE}, "shelf:Mine", "ours"),
        ({"shelf/__init__.py": b"SIZE = 1", "shelf/mine.py": MINE}, "shelf.mine", "shelf.mine:Mine"),
    ],
    ids=["module", "passed on by the package", "by its module's name"],
)
def test_a_file_and_an_installed_copy_fill_one_column(cli, files, target, name):
    write("mine.py", MINE)
    install("site", files, {"mine": target, "ours": target})
    assert list(columns(cli, "mine.py", name).values()) == [2]
    assert cli("report --results results theirs -c mine.py --format json").json["covered"] == ["first", "second"]


@pytest.mark.parametrize(("helper", "expected"), [(b"", [2]), (b"SIZE = 2", [1, 1])])
def test_the_modules_that_it_imports_must_be_the_same_too(cli, helper, expected):
    write("own/mine.py", WITH_HELPER)
    write("own/helper.py", b"")
    files = {"shelf/__init__.py": b'"""Ours."""', "shelf/mine.py": WITH_HELPER, "shelf/helper.py": helper}
    install("site", files, {"mine": "shelf.mine:Mine"})
    assert list(columns(cli, "own/mine.py", "mine").values()) == expected


@pytest.mark.parametrize(("source", "target"), [(EDITED, "mine:Mine"), (MINE, "mine:Other")], ids=["code", "class"])
def test_other_code_is_another_classifier(cli, source, target):
    write("own/mine.py", MINE)
    install("site", {"mine.py": source}, {"mine": target})
    assert columns(cli, "own/mine.py", "mine") == {"mine": 1, "mine.py": 1}


def test_other_line_ends_make_no_result_stale(cli, essays):
    write("mine.py", MINE)
    cli("run -c mine.py -p essays")
    write("mine.py", MINE.replace(b"\n", b"\r\n"))
    assert cli("report").status == 0
    assert [row["cached"] for row in cli("run -c mine.py -p essays --format json").json] == [True]


def test_an_installed_copy_is_no_clash_of_names_until_it_differs(essays):
    write("classifiers/mine.py", MINE)
    install("site", {"shelf/__init__.py": b"", "shelf/mine.py": MINE}, {"mine": "shelf.mine:Mine"})
    assert shell(site="site")("run -c mine -p essays").status == 0
    write("classifiers/mine.py", EDITED)
    shell(site="site")("run -c mine -p essays").refuses("Two plugins are called 'mine'")


def test_reproduce_says_which_version_to_install(cli, essays):
    install("site", {"shelf.py": MINE}, {})
    shell(site="site")("run -c shelf:Mine -p essays")
    cli("report --output paper")
    shutil.rmtree("site")
    install("site", {"shelf.py": EDITED}, {}, version="2.0")
    [check] = json.loads(shell(site="site")("reproduce paper --format json").out)
    assert check["status"] == "differs" and "the package clipped-words, from 1.2.0 to 2.0" in check["changes"]
    assert "pip install clipped-words==1.2.0" in check["changes"][-1]
