"""The keys of a spec, the mistakes that it may hold, and the specs that `new problem` writes."""

import json
import re

import pytest

from support.writing import save, write, write_folder
from tbench.data import catalogue
from tbench.data.download import DownloadCache
from tbench.model import PublishedFigure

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
        ("name: mine", "format: 99\nname: mine", ["line 1", "Upgrade tbench"]),
        ("name: mine", "name: [mine", ["not valid YAML"]),
        ("kind:", "\tkind:", ["Line 2 is indented with a tab"]),
        ("name: mine", "name:\u00a0mine", ["Line 1 has a no-break space"]),
        ("name: mine", "```yaml\nname: mine", ["Line 1 is a code fence"]),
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


ROWS = "stars;head;body;part\n1;a; one ;train\n2;b;two;Validation\n2;c;three;train\n3;d;four;test\n1;e;five;test\n"
TABLE_SPEC = """\
name: mine
sources: {rows: {path: rows.csv}}
works: [{from: rows, steps: [table]}]
columns: text=head+body,label=stars,split=part
"""


def read(spec):
    save("rows.csv", ROWS)
    return catalogue.read(catalogue.find(str(save("mine.yaml", spec))), DownloadCache())


def test_a_table_gives_its_texts_unstripped_and_needs_no_counts():
    problem = read(TABLE_SPEC + "codes: {1: bad, 2: fair}\nskip_class: 3\nduplicates: keep")
    assert [(work.text, work.label, work.split) for work in problem.works] == [
        ("a  one ", "bad", "train"),
        ("b two", "fair", "dev"),
        ("c three", "fair", "train"),
        ("e five", "bad", "test"),
    ]
    assert (problem.codes, problem.duplicates) == ({"1": "bad", "2": "fair"}, "keep")


@pytest.mark.parametrize(
    "counts",
    [
        "classes: [1, 2, 3]",
        "classes: {1: {works: 2}, 2: {dev: 1}, 3: }",
        "totals: {classes: 3, train: 2, dev: 1, test: 2}",
        "totals: {test: 2, works: 3}",
    ],
)
def test_true_counts_pass(counts):
    assert len(read(TABLE_SPEC + counts).works) == 5


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ("classes: [1, 2]", "gets the label '3'"),
        ("classes: {1: {}, 2: {dev: 0}, 3: {}}", "'2' should have dev: 0, but the recipe finds 1"),
        ("totals: {classes: 2}", "should have classes: 2, but the recipe finds 3"),
        ("totals: {works: 4}", "should have works: 4, but the recipe finds 5"),
        ("metric: macro_f1", "Did you mean 'macro-f1'?"),
        ("metric: f1:4", "there is no class '4'"),
        ("meta: [rwo]", "Did you mean 'row'?"),
        ("meta: label", "every work has its 'label'"),
        ("protocol: kfold", "Did you mean 'k-fold'?"),
        ("skip_class: 4", "there is no class '4'"),
        ("duplicates: ignore", "'ignore' is not allowed"),
        ("published: [{source: A, scores: {B: 50}}]", "with `metric`"),
        ("published: [{source: A, metric: accuracy, scores: {B: 500}}]", "100"),
        ("pretext: {normalise: false}", "keep_case: true"),
        ("steps: [table: txet=1]", "Did you mean 'text'?"),
        ("steps: [delete: 'a{99999999999999}']", "not a regular expression"),
        ("steps: [delete: '(?a)(?u)a']", "not a regular expression"),
        pytest.param(f"steps: [delete: '{'(' * 900}{')' * 900}']", "nests too deeply", id="deep pattern"),
    ],
)
def test_a_mistake_about_a_table_is_named_with_its_line(cli, more, cause):
    save("rows.csv", ROWS)
    cli("export --works", save("mine.yaml", TABLE_SPEC + more)).refuses("mine.yaml, line 5", cause)


def test_the_fields_that_meta_names_are_exported_where_a_work_has_them(cli):
    save("rows.csv", ROWS)
    spec = TABLE_SPEC + "steps: [set: {fields: {genre: ode}, where: {field: row, in: 2}}]\nmeta: genre"
    first, second, *_ = map(json.loads, cli("export --works", save("mine.yaml", spec)).out.splitlines())
    assert first == {"text": "a  one ", "label": "1", "split": "train", "work": "rows.csv-1"}
    assert second == {"text": "b two", "label": "2", "split": "dev", "work": "rows.csv-2", "genre": "ode"}


def test_a_row_without_text_is_named(cli):
    save("rows.csv", ROWS + "1;;;train\n3;f;six;train\n")
    assert "1 work with no text: rows.csv-6" in cli("export", save("mine.yaml", TABLE_SPEC)).err


def test_columns_that_nothing_reads_are_refused(cli):
    cli("export", save("mine.yaml", TABLE_SPEC.replace("[table]", "[]"))).refuses("line 4", "nothing uses `columns`")


def test_a_file_of_labels_pairs_with_the_texts_by_line(cli):
    spec = """name: mine
sources: {texts: {path: texts.txt}, labels: {path: labels.txt}}
works: [{from: texts, labels: labels, steps: [match: '.+']}]
"""
    save("texts.txt", "one\ntwo\u2028halves\n")
    save("labels.txt", "a\r\nb")
    assert [(work.text, work.label) for work in read(spec).works] == [("one", "a"), ("two\u2028halves", "b")]
    save("texts.txt", "one\n\nthree\n")  # A blank line must not shift the labels.
    save("labels.txt", "a\nb\na\n")
    cli("export mine.yaml").refuses("line 3", "3 lines, but there are 2 texts")


def test_a_spec_overrides_what_it_includes_and_adds_to_its_notes():
    save("first.yaml", "folds: 3\nnotes: second")
    save("last.yaml", "folds: 4\nkind: subject\nmetric: accuracy\nnotes: third")
    problem = read(
        TABLE_SPEC
        + "include: [first.yaml, last.yaml]\nkind: chronology\nnotes: first\nfamily: ours\ncautions: Beware.\n"
        "published: [{source: A, scores: {B: 61.7}, same_protocol: false, difference: Tuned.}]"
    )
    info = problem.info
    assert (problem.folds, info.kind, info.notes) == (3, "chronology", ("first", "second", "third"))
    assert (info.family, info.cautions) == ("ours", ("Beware.",))
    assert info.published == (PublishedFigure("B", "accuracy", 0.617, "A", False, "Tuned."),)


def test_stretches_of_a_download_can_be_skipped(cli, mirror):
    source = mirror.publish("a.txt", "0123456789").removesuffix("}")
    spec = f"name: mine\nsources:\n  a: {source}, skip: 1-3 5-9}}\nworks: [{{from: a, label: x}}]"
    assert [work.text for work in read(spec).works] == ["0349"]
    cli("export", save("mine.yaml", spec.replace("5-9", "2-9"))).refuses("line 3", "must not overlap")


def _table(name, separator=",", header="text,label,work\n"):
    rows = [
        (write(label, row, 20).replace("\n", " "), label, f"{label}{row // 2}") for label in "abc" for row in range(8)
    ]
    return save(name, header + "".join(separator.join(f'"{cell}"' for cell in row) + "\n" for row in [*rows, rows[0]]))


def _tei(folder):
    for label in "ab":
        for work in range(3):
            text = f"<TEI><teiHeader>{label}</teiHeader><text><body><p>{write(label, work)}</p></body></text></TEI>"
            save(f"{folder}/{label}/{work}.xml", text)
    return folder


@pytest.mark.parametrize(
    ("make", "options"),
    [
        (lambda: write_folder("my texts", authors=("no", "01")), ""),
        (lambda: write_folder("my texts", authors="abc", split=False), "--skip-class c"),
        (lambda: _tei("my texts"), ""),
        (lambda: _table("my texts.csv"), "--duplicates keep"),
        (lambda: _table("my texts.tsv", "\t", header=""), "--no-header --columns text=1,label=2,work=none"),
    ],
    ids=["split", "unsplit", "TEI", "works in rows", "no header"],
)
def test_a_drafted_spec_gives_the_cases_and_folds_of_its_source(cli, make, options):
    source = f"'{make()}' {options}"
    assert cli(f"new problem {source} --output specs/mine.yaml").status == 0
    from_source = cli(f"export {source} --with-labels").out
    assert len([json.loads(line) for line in from_source.splitlines()]) > 10
    assert cli("export specs/mine.yaml --with-labels").out == from_source
    cli(f"new problem {source} --output specs/mine.yaml").refuses("exists already")


def test_codes_that_fit_no_label_are_refused(cli):
    save("rows.csv", "text,label\none,0\ntwo,1\n")
    spec = "format: 1\nname: rows\nsources: {s: {path: rows.csv}}\nworks: [{from: s, steps: [table]}]\n"
    cli("export", save("rows.yaml", spec + "codes: {ham: a, spam: b}")).refuses("line 5", "None fits the labels")
