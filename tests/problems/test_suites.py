"""The authors, nlp and transfer suites, on their real texts."""

import csv
import shutil
from collections import Counter

import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import tbench
from support import ROOT, SHARED
from tbench.data import catalogue
from tbench.data.download import DownloadCache

AUTHORS, NLP, TRANSFER = (
    [entry.name for entry in catalogue.select([suite], [])] for suite in ("authors", "nlp", "transfer")
)


def rows_for(name, path):
    rows = csv.DictReader((SHARED / path).read_text("utf-8").splitlines(), delimiter="\t")
    return [row for row in rows if row["problem"] == name]


def read(name):
    return catalogue.read(catalogue.find(str(name)), DownloadCache())


@pytest.mark.parametrize("name", AUTHORS)
def test_the_authors_works_are_as_many_and_as_long_as_expected(real_texts, name):
    [expected] = rows_for(name, "corpora/authors/expected-counts.tsv")
    works = read(name).works
    assert (len({work.label for work in works}), len(works)) == (int(expected["classes"]), int(expected["works"]))
    assert sum(len(work.text.encode()) for work in works) == pytest.approx(int(expected["bytes"]), rel=0.001)


@pytest.mark.parametrize("name", ["novels-uk", "drama-la", "prose-ja"])
def test_skipping_most_of_a_file_changes_no_work(real_texts, tmp_path, name):
    folder = shutil.copytree(ROOT / "problems/authors", tmp_path / "whole")
    rows = [line.split("\t") for line in (folder / f"{name}.tsv").read_text("utf-8").splitlines()]
    assert rows[0][-1] == "skip" and sum(bool(row[-1]) for row in rows) > len(rows) / 2
    (folder / f"{name}.tsv").write_text("".join("\t".join(row[:-1]) + "\n" for row in rows), "utf-8")
    assert read(folder / f"{name}.yaml").works == read(name).works


@pytest.mark.parametrize("name", NLP)
def test_the_nlp_rows_are_as_many_as_published_and_the_task_describes_their_classes(real_texts, name):
    problem = read(name)
    works = problem.works
    assert problem.task.description and set(problem.task.classes) <= {work.label for work in works}
    if expected := rows_for(name, "figures/nlp-baselines.tsv"):
        assert sum(work.split == "test" for work in works) == int(expected[0]["test_rows"])
    else:
        assert len(works) == {"mr": 10_662, "subj": 10_000}[name]


@pytest.mark.parametrize("name", ["trec", "sms-spam", "tweet-irony"])
def test_the_plain_pipeline_gets_its_known_count(real_texts, name):
    plain = make_pipeline(TfidfVectorizer(sublinear_tf=True, ngram_range=(1, 2)), LinearSVC(random_state=0))
    [row], [expected] = tbench.run(plain, name), rows_for(name, "figures/nlp-baselines.tsv")
    assert row["correct"] == pytest.approx(int(expected["right"]), abs=2)


def test_texts_keep_their_white_space_and_quotation_marks(real_texts):
    assert all(work.text.endswith(" ") for work in read("tweet-irony").works)
    assert sum("\n" in work.text for work in read("banking77").works) == 13
    assert sum(work.text.startswith('"') for work in read("sms-spam").works) == 54


@pytest.mark.parametrize("name", NLP)
def test_the_published_figures_are_the_confirmed_ones(real_texts, name):
    rows = rows_for(name, "figures/nlp-published.tsv")
    confirmed = [row for row in rows if not row["confirmed_at"].startswith("unconfirmed")]
    assert {
        (each.system, round(100 * each.score, 2), each.same_protocol) for each in catalogue.find(name).info.published
    } == {(row["system"], float(row["value"]), row["same_protocol"] == "yes") for row in confirmed}


@pytest.mark.parametrize("name", TRANSFER)
def test_each_class_has_the_expected_works_and_bytes_in_each_domain_and_a_description(real_texts, name):
    problem, works, size = read(name), Counter(), Counter()
    for work in problem.works:
        works[work.label, work.meta["domain"]] += 1
        size[work.label, work.meta["domain"]] += len(work.text.encode())
    assert {cell: (works[cell], size[cell]) for cell in works} == {
        (row["label"], row["domain"]): (int(row["works"]), int(row["bytes"]))
        for row in rows_for(name, "corpora/transfer/expected-counts.tsv")
    }
    assert problem.task.description and set(problem.task.classes) == {label for label, _ in works}


def test_a_transfer_problem_runs_both_protocols_on_the_same_works(real_texts):
    across, mixed = tbench.run("markov", "machine-text")
    assert (across["variant"], mixed["variant"]) == ("across-domains", "mixed-domains")
    assert across["cases"] == mixed["cases"] == 450 and across["correct"] < mixed["correct"]
