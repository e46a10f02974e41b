"""Inputs in the layouts that public data sets and bug reports use. Without them, the tests skip."""

import json
import re
import shlex
import shutil
from collections import Counter
from pathlib import Path

import pytest

from support.layouts import Export

INPUTS = Path(__file__).parents[2] / "shared" / "awkward"
pytestmark = pytest.mark.skipif(not INPUTS.is_dir(), reason="the awkward inputs are not in ../shared")

COMPASS, TREES = ["north", "south"], ["Alder", "Birch", "Cedar"]


def typed(arguments):
    """Return the arguments with the first, which names an input, made into its path."""
    name, _, options = arguments.partition(" ")
    return f"{shlex.quote(str(INPUTS / name))} {options}"


@pytest.fixture
def works(cli):
    return lambda arguments: Export(**vars(cli(f"export {typed(arguments)} --works"))).works


@pytest.fixture
def cases(cli):
    return lambda arguments: Export(**vars(cli(f"export {typed(arguments)} --with-labels"))).works


@pytest.fixture
def run(cli):
    return lambda arguments, classifier="majority": cli(f"run --format json -c {classifier} -p {typed(arguments)}")


@pytest.fixture
def report(cli):
    return lambda arguments: cli(f"report --format json --scores {typed(arguments)}")


def labels_of(works):
    return sorted({work.label for work in works if work.split != "aside"})


@pytest.mark.parametrize(
    ("arguments", "offers"),
    [
        ("list-of-files/list.csv", ["--no-header --columns file=2,label=1"]),
        ("several-labels.tsv", ["several labels", "--exact-labels"]),
        ("single-quotes.csv", ["--quote"]),
        ("departments", ["--layout class-folders"]),
        ("vehicles", ["--layout class-folders"]),
        ("passages.csv", ["--columns work=book", "work=none"]),
        ("numbered-files", ["--numbered-files parts", "--numbered-files works"]),
        ("placeholder-labels", ["--test-labels"]),
        ("swallowed-rows.csv", ["--quote none"]),
    ],
)
def test_an_ambiguous_input_stops_with_the_options_that_settle_it(run, arguments, offers):
    run(arguments).refuses(*offers)


@pytest.mark.parametrize(
    ("arguments", "count", "classes"),
    [
        ("list-of-files/list.csv --no-header --columns file=2,label=1", 12, TREES),
        ("several-labels.tsv --exact-labels", None, 5),
        ("label-in-list.jsonl", None, COMPASS),
        ("strings.arff", 20, COMPASS),
        ("""single-quotes.csv --no-header --delimiter ";" --quote "'" --columns text=2,label=1""", 30, None),
        ("at-sign.txt --no-header --delimiter @ --columns text=1,label=2", None, COMPASS),
        ("workbook.xlsx", 20, ["0", "1"]),
        ("departments --layout class-folders", None, 4),
        ("vehicles --layout class-folders", None, 3),
        ("passages.csv --columns work=book", 9, None),
        ("numbered-files --numbered-files parts", 9, TREES),
        ("unlabelled-folder", None, ["neg", "pos"]),
        ("label-spellings.csv", 30, COMPASS),
        ("swallowed-rows.csv --quote none", 20, COMPASS),
        ("other-columns.csv --columns text=v2,label=v1", None, 2),
        ("no-header.csv --no-header --columns text=2+3,label=1", None, 2),
        ("fasttext.txt", 20, COMPASS),
        ("stray-quotes.tsv", 12, COMPASS),
        ("two-spellings", None, ["Alder", "Brontë"]),
    ],
)
def test_an_input_gives_its_works_and_classes(works, run, arguments, count, classes):
    found = works(arguments)
    assert count in (None, len({work.work for work in found}))
    assert classes in (None, labels_of(found), len(labels_of(found)))
    assert run(arguments).json[0]["status"] == "ok"


@pytest.mark.parametrize(
    ("name", "sizes"),
    [
        ("file-a-split", {"train": 20, "dev": 20, "test": 20}),
        ("paired-files", {"train": 20, "dev": 20, "test": 20}),
        ("split-by-another-name.csv", {"test": 10}),
        ("pan", {"test": 6}),
    ],
)
def test_a_split_is_found_and_its_test_works_are_scored(works, run, name, sizes):
    assert Counter(work.split for work in works(name)).items() >= sizes.items()
    assert run(f"{name} --whole-works").json[0]["cases"] == sizes["test"]


def test_split_folders_give_three_authors_on_that_split(works):
    found = works("split-folders")
    assert {(work.label, work.split) for work in found} == {
        (tree, side) for tree in TREES for side in ("train", "test")
    }


def test_a_dev_split_is_neither_trained_on_nor_scored(cases, run):
    sizes = Counter((case.split, case.fold) for case in cases("validation-split.jsonl"))
    assert sizes.keys() == {("train", None), ("dev", None), ("test", 0)}
    assert run("validation-split.jsonl").json[0]["cases"] == sizes["test", 0]


def test_pans_test_works_have_their_true_authors(works):
    truth = json.loads((INPUTS / "pan" / "ground-truth.json").read_text())["ground_truth"]
    authors = {each["unknown-text"]: each["true-author"] for each in truth if each["true-author"] != "<UNK>"}
    found = works("pan")
    assert len(labels_of(found)) == 3
    assert {Path(work.work).name: work.label for work in found if work.split == "test"} == authors


def test_a_longer_list_of_labels_is_refused(cli):
    text = (INPUTS / "label-in-list.jsonl").read_text().replace('["north"]', '["north", "south"]', 1)
    Path("several.jsonl").write_text(text)
    cli("export several.jsonl").refuses("several labels")


def test_arffs_escapes_are_undone(works):
    assert "\\" in (INPUTS / "strings.arff").read_text()
    assert not any(re.search(r"\\['n]", work.text) for work in works("strings.arff"))


def test_a_hidden_class_is_named(run):
    assert ".NET" in run("dot-class").err


def test_long_rows_are_cut_only_on_request(cases, works):
    assert [case.text for case in cases("long-rows.csv")] == [work.text for work in works("long-rows.csv")]
    assert (len(cases("long-rows.csv")), len(cases("long-rows.csv --case-size 999 --fold-case"))) == (20, 40)


@pytest.mark.parametrize(
    ("arguments", "group"),
    [
        ("hotels.csv --columns work=hotel", lambda case: case.work),
        ("editions", lambda case: case.work.replace("-revised", "")),
        ("repeated-rows.csv", lambda case: case.text),
    ],
)
def test_what_belongs_together_shares_a_fold(cases, arguments, group):
    found = cases(arguments)
    assert len({(group(case), case.fold) for case in found}) == len(set(map(group, found))) < len(found)
    assert len({case.fold for case in found}) > 1


def test_a_training_copy_of_a_test_text_is_dropped_and_counted(cases, run):
    found = cases("repeated-across-split.jsonl")
    assert len({case.text for case in found}) == len(found)
    assert "dropped 1 training copy" in run("repeated-across-split.jsonl").err


def test_no_case_holds_gutenbergs_licence(cases):
    assert not any("licence" in case.text.lower() for case in cases("gutenberg"))


def test_every_work_in_mixed_encodings_is_cyrillic(works):
    assert all(re.fullmatch(r"[\u0400-\u04ff\W\d]+", work.text) for work in works("mixed-encodings"))


@pytest.mark.parametrize("encoding", ["utf8", "cp1252"])
def test_a_valid_encoding_is_recognised(works, encoding):
    folder = INPUTS / f"valid-{encoding}"
    assert all(work.text == (folder / work.work).read_text(encoding) for work in works(folder.name))


def test_a_work_in_another_script_is_unanswered_and_named(cases, run):
    outcome = run("other-script", "markov")
    assert outcome.json[0]["unanswered"] == sum("greek" in case.work for case in cases("other-script")) > 0
    assert "greek.txt" in outcome.err


def test_teis_details_are_read_as_its_guidelines_say(works):
    assert all(" ".join(work.text.split()).endswith("something written and first end") for work in works("tei-details"))


def test_only_the_body_of_tei_is_read(works):
    for work in works("tei"):
        body = (INPUTS / "tei" / work.work).read_text().partition("<body>")[2].partition("</body>")[0]
        assert work.text.split() == re.sub("<[^>]*>", " ", body).split()


def test_an_author_with_one_work_is_trained_on_and_never_tested(cases, run):
    assert {case.fold for case in cases("one-work-author") if case.label == "Dogwood"} == {None}
    assert "never tested: Dogwood" in run("one-work-author").err


def test_a_built_ins_name_comes_before_a_folders(cli, real_texts):
    shutil.copytree(INPUTS / "named-like-a-built-in", ".", dirs_exist_ok=True)
    outcome = cli("run -c majority -p news --format json")
    assert (outcome.json[0]["problem"], outcome.json[0]["suite"]) == ("NEWS", "tbench96") and "./news" in outcome.err


def test_a_questioned_text_beside_the_known_is_not_trained_on(cli):
    shutil.copytree(INPUTS / "questioned-beside-known", ".", dirs_exist_ok=True)
    outcome = cli("attribute --closed --known . --format json unknown/1.txt")
    assert outcome.json[0]["verdict"] == "Alder" and "'unknown' is no candidate" in outcome.err


def test_the_audit_finds_the_markers(cli):
    tags, letter = (finding["message"] for finding in cli(f"audit {typed('markers')} --format json").json)
    assert "numbered tags" in tags and "works of Birch" in tags
    assert "ù" in letter and "works of Cedar" in letter


@pytest.mark.parametrize(
    ("arguments", "order"),
    [
        ("long-scores.csv", ["a", "b", "c"]),
        ("scores/two-metrics.csv --columns score=macro_f1", ["c", "b", "a"]),
        ("scores/named-rep.csv", ["REP", "J48", "NB"]),
        ("scores/error-rates.csv --lower-is-better", ["a", "b"]),
    ],
)
def test_a_table_of_scores_gives_the_right_order(report, arguments, order):
    ranked = sorted(report(arguments).json["classifiers"], key=lambda each: each["mean_rank"])
    assert [each["name"] for each in ranked] == order


@pytest.mark.parametrize(
    ("name", "classifiers", "others"),
    [
        ("leaderboard", 3, ["Rank", "Model Size", "Memory"]),
        ("mean-and-sd", 2, ["a_std"]),
        ("average-column", 3, ["Average"]),
    ],
)
def test_what_is_no_score_is_named_and_never_ranked(report, name, classifiers, others):
    outcome = report(f"scores/{name}.csv")
    assert all(other in outcome.err for other in others)
    if outcome.status:
        outcome.refuses("--skip")
    else:
        assert (len(outcome.json["classifiers"]), len(outcome.json["covered"])) == (classifiers, 6)


@pytest.mark.parametrize(
    ("name", "phrases"),
    [
        ("resamples", ["one classifier"]),
        ("error-rates", ["--lower-is-better", "--higher-is-better"]),
        ("two-scales", ["'a'", "'b'"]),
    ],
)
def test_a_table_of_scores_that_would_mislead_is_refused(report, name, phrases):
    report(f"scores/{name}.csv").refuses(*phrases)
