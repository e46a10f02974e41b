"""The keys that say how to read and check a problem's texts, and the specs that `new problem` writes."""

import json

import pytest

from support.writing import save, write, write_folder
from tbench.data import catalogue
from tbench.data.download import DownloadCache
from tbench.model import PublishedFigure

ROWS = "stars;head;body;part\n1;a; one ;train\n2;b;two;Validation\n2;c;three;train\n3;d;four;test\n1;e;five;test\n"
SPEC = """\
name: mine
sources: {rows: {path: rows.csv}}
works: [{from: rows, steps: [table]}]
columns: text=head+body,label=stars,split=part
"""


def read(spec):
    save("rows.csv", ROWS)
    return catalogue.read(catalogue.find(str(save("mine.yaml", spec))), DownloadCache())


def test_a_table_gives_its_texts_unstripped_and_needs_no_counts():
    problem = read(SPEC + "codes: {1: bad, 2: fair}\nskip_class: 3\nduplicates: keep")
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
    assert len(read(SPEC + counts).works) == 5


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ("classes: [1, 2]", "gets the label '3'"),
        ("classes: {1: {}, 2: {dev: 0}, 3: {}}", "'2' should have dev: 0, but the recipe finds 1"),
        ("totals: {classes: 2}", "should have classes: 2, but the recipe finds 3"),
        ("totals: {works: 4}", "should have works: 4, but the recipe finds 5"),
        ("metric: macro_f1", "Did you mean 'macro-f1'?"),
        ("metric: f1:4", "there is no class '4'"),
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
def test_a_mistake_is_named_with_its_line(cli, more, cause):
    save("rows.csv", ROWS)
    cli("export --works", save("mine.yaml", SPEC + more)).refuses("mine.yaml, line 5", cause)


def test_a_row_without_text_is_named(cli):
    save("rows.csv", ROWS + "1;;;train\n3;f;six;train\n")
    assert "1 work with no text: rows.csv-6" in cli("export", save("mine.yaml", SPEC)).err


def test_columns_that_nothing_reads_are_refused(cli):
    cli("export", save("mine.yaml", SPEC.replace("[table]", "[]"))).refuses("line 4", "nothing uses `columns`")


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
        SPEC + "include: [first.yaml, last.yaml]\nkind: chronology\nnotes: first\nfamily: ours\ncautions: Beware.\n"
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
        (lambda: _table("my texts.tsv", "\t", header=""), "--no-header --columns text=1,label=2"),
    ],
    ids=["split", "unsplit", "TEI", "works in rows", "no header"],
)
def test_a_drafted_spec_gives_the_cases_and_folds_of_its_source(cli, make, options):
    source = f"'{make()}' {options}"
    assert cli(f"new problem {source} --output specs/mine.yaml").status == 0
    from_source = cli(f"export {source}").out
    assert len([json.loads(line) for line in from_source.splitlines()]) > 10
    assert cli("export specs/mine.yaml").out == from_source
    cli(f"new problem {source} --output specs/mine.yaml").refuses("exists already")


def test_codes_that_fit_no_label_are_refused(cli):
    save("rows.csv", "text,label\none,0\ntwo,1\n")
    spec = "format: 1\nname: rows\nsources: {s: {path: rows.csv}}\nworks: [{from: s, steps: [table]}]\n"
    cli("export", save("rows.yaml", spec + "codes: {ham: a, spam: b}")).refuses("line 5", "None fits the labels")
