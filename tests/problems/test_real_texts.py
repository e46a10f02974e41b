"""The built-in problems, on their real texts."""

import csv
import json
from collections import Counter

import numpy as np
import pytest

import tbench
from support import SHARED, slow_markov
from support.commands import stored_cases
from tbench.data import catalogue

TBENCH96 = [entry.name for entry in catalogue.select(["tbench96"], [])]
COLUMNS = {
    "markov": "markov",
    "markov-smoothed": "markov_smoothed",
    "naive-bayes": "word_naive_bayes",
    "cosine-delta": "cosine_delta_500",
    "svm": "char_2to5_tfidf_svm",
    "ppm": "char_5gram_language_model",
}


def read_table(path):
    return list(csv.DictReader((SHARED / path).read_text().splitlines(), delimiter="\t"))


def exported(cli, *arguments):
    return [json.loads(line) for line in cli("export --with-labels", *arguments).out.splitlines()]


@pytest.mark.parametrize("name", TBENCH96)
def test_a_spec_states_its_provenance(name):
    file = catalogue.find(name).spec_file()
    assert file.is_pinned and all([file.info.kind, file.info.fidelity, file.info.original, file.info.texts])
    assert all(each.source.licence for files in file.files.values() for each in files)


@pytest.mark.parametrize("name", TBENCH96)
def test_works_and_cases_are_as_many_as_expected(cli, real_texts, name):
    rows = [row for row in read_table("corpora/tbench96/expected-counts.tsv") if row["problem"] == name]
    works, cases = (Counter((r["label"], r["split"]) for r in exported(cli, name, *more)) for more in (["--works"], []))
    assert works == {(row["label"], row["split"]): int(row["works"]) for row in rows}
    for row in rows:
        assert cases[row["label"], row["split"]] == pytest.approx(int(row["cases"]), abs=2, rel=0.02)


@pytest.mark.parametrize("name", TBENCH96)
def test_markov_equals_the_slow_version_and_the_reference(cli, real_texts, name):
    [row] = tbench.run("markov", name)
    train, test = ([case for case in exported(cli, name) if case["split"] == side] for side in ("train", "test"))
    slow = slow_markov.scores([c["text"] for c in train], [c["label"] for c in train], [c["text"] for c in test])
    assert np.array(stored_cases()[name, "markov"]["scores"]) == pytest.approx(np.array(slow))
    [reference] = (each for each in read_table("figures/baselines.tsv") if each["problem"] == name)
    if name != "MAGS":  # The reference keeps three abstracts that stand on both sides of the split.
        assert (row["cases"], row["correct"]) == (int(reference["test_cases"]), int(reference["markov"]))


@pytest.mark.parametrize("name", COLUMNS)
def test_a_baseline_is_as_good_as_its_reference(real_texts, name):
    accuracies = [row["accuracy"] for row in tbench.run(name, suite="tbench96") if row["kind"] != "null"]
    reference = next(row for row in read_table("figures/baselines.tsv") if row["problem"].startswith("mean accuracy"))
    assert len(accuracies) == 11
    assert 100 * np.mean(accuracies) >= float(reference[COLUMNS[name]]) - 1


def test_the_federalist_by_leave_one_out(real_texts):
    [row] = tbench.run("markov", "federalist")
    assert (row["correct"], row["cases"]) == (62, 65)


@pytest.mark.parametrize("name", TBENCH96)
def test_the_audit_finds_only_what_the_spec_records(cli, real_texts, name):
    recorded = {"JOJO": {"class-name"}, "EZRA": {"class-name"}, "JP": {"class-name"}, "TROY": {"near-duplicate"}}
    assert {each["kind"] for each in cli("audit --format json", name).json} == recorded.get(name, set())
