import json
import re

import pytest

from support.writing import save

SPEC = """\
name: mine
kind: authorship
classes:
  'no': {train: 3}
  '01': {train: 3, test: 2}
works:
  - {from: a, label: no, split: train}
  - {from: b, label: 01, split: train}
  - {from: c, label: 01, split: test}
steps:
  - delete: _
sources:
  a: {path: essays/train/Ashdown}
  b: {path: essays/train/Brightwell}
  c: {path: essays/test/Brightwell}
"""


@pytest.fixture
def export(cli, essays):
    return lambda spec: cli("export --works", save("mine.yaml", spec))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_labels_stay_text(export, encoding):
    works = [json.loads(line) for line in export(SPEC.replace("\n", "\r\n").encode(encoding)).out.splitlines()]
    assert [work["label"] for work in works] == ["no"] * 3 + ["01"] * 5


@pytest.mark.parametrize(
    ("old", "new", "phrases"),
    [
        ("kind:", "knid:", ["line 2", "Did you mean 'kind'?"]),
        ("label: no", "lable: no", ["line 7", "Did you mean 'label'?"]),
        ("authorship", "autorship", ["line 2", "Did you mean 'authorship'?"]),
        ("kind: authorship", "name: again", ["line 2", "'name' is repeated from line 1"]),
        ("{train: 3}", "{train: three}", ["line 4", "whole number", "three"]),
        ("{train: 3}", "{train: 4}", ["line 4", "should have train: 4, but the recipe finds 3"]),
        ("delete: _", "delet: _", ["line 11", "unknown step", "Did you mean 'delete'?"]),
        ("delete: _", "delete: '('", ["line 11", "not a regular expression"]),
        ("delete: _", "between: {after: nowhere}", ["line 11", "nothing matches 'nowhere'"]),
        ("delete: _", "use: absent", ["line 11", "unknown recipe"]),
        ("from: c", "from: cc", ["line 9", "Did you mean 'c'?"]),
        ("from: c", "from: b", ["line 15", "nothing uses 'c'"]),
        ("test/Brightwell", "train/Brightwell", ["Brightwell/0.txt", "both sides"]),
        ("name: mine", "name: !!python/object/apply:os.getcwd []", ["line 1", "tags"]),
        ("name: mine", "name: &a mine\ntitle: *a", ["line 2", "aliases"]),
        ("name: mine", "name: " + "[" * 30 + "]" * 30, ["line 1", "limit of 20"]),
        ("name: mine", "format: 2\nname: mine", ["line 1", "Upgrade tbench"]),
        ("name: mine", "name: [mine", ["not valid YAML"]),
        ("name: mine\n", "", ["'name' is missing"]),
        ("name: mine", "name: mine\npretext: {whole_works: true, join: true}", ["line 2", "neither cut nor joined"]),
        pytest.param("name: mine", "name: mine\n#" + "x" * 2_100_000, ["limit of 2 MB"], id="huge"),
    ],
)
def test_a_mistake_is_named_with_its_file_and_line(export, old, new, phrases):
    export(SPEC.replace(old, new)).refuses("mine.yaml", *phrases)


def test_a_recipe_that_uses_itself_is_refused(export):
    export(SPEC.replace("delete: _", "use: loop") + "recipes: {loop: [{use: loop}]}").refuses("uses itself")


def test_specs_share_recipes_by_including_them(export):
    save("common.yaml", "recipes: {blank: [{replace: {'[a-z]': x}}]}")
    outcome = export(SPEC.replace("delete: _", "use: blank") + "include: common.yaml")
    assert set(re.findall("[a-z]", json.loads(outcome.out.splitlines()[0])["text"])) == {"x"}
