"""Where all its scores tie, a built-in gives no answer, so that the names of the classes decide nothing."""

import json
from itertools import permutations

import numpy as np
import pytest

import tbench
from support import pins
from support.commands import stored_cases
from support.plugins import stored_result
from support.writing import AUTHORS, GREEK, labelled, save, write, write_folder
from tbench.classifiers.centred import Centred
from tbench.classifiers.markov import Markov
from tbench.classifiers.naive_bayes import NaiveBayes
from tbench.plugins import registry
from tbench.results.migrations import decode_result

pytestmark = pytest.mark.filterwarnings("ignore:Most cases lack")
METHODS = [each.name for each in registry.resolve_all(["all"]) if each.name not in ("majority", "random")]
MIRRORED = ["aab abb", "abb aab ab", "ccd cdd", "cdd ccd cd", "eef eff", "eff eef ef"]


@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize("name", [name for name in METHODS if name != "eders-delta"])  # Its weights go by rank.
def test_classes_that_mirror_each_other_tie_on_a_text_with_nothing_to_count(name, n_classes):
    classifier = pins.BUILT_INS[name].load()().fit(MIRRORED[: 2 * n_classes], list("xxyyzz"[: 2 * n_classes]))
    assert classifier.predict(["文字", ""]) == [None, None]
    assert not np.ptp(classifier.decision_function(["文字", ""]), axis=1).any()


@pytest.mark.parametrize("name", ["majority", "random"])
def test_the_dummies_answer(name):
    assert None not in pins.BUILT_INS[name].load()().fit(MIRRORED, list("xxyyzz")).predict(["文字"])


def test_an_only_class_is_the_answer():
    assert Markov().fit(["one"], ["x"]).predict(["123"]) == ["x"]


def test_centring_keeps_a_tie():
    texts, labels, works = labelled()
    assert Centred(Markov(), per_character=True).fit(texts, labels, works).predict(["123"]) == [None]


@pytest.mark.parametrize("names", list(permutations("xyz")))
def test_priors_decide_only_if_one_is_the_largest(names):
    labels = [name for name in names for _ in range(2)]
    assert NaiveBayes().fit(MIRRORED[:5], labels[:5]).predict(["unknown", "eef"]) == [None, names[2]]
    assert NaiveBayes().fit(MIRRORED[1:5], labels[1:5]).predict(["unknown"]) == [names[1]]


@pytest.mark.parametrize("author", AUTHORS[:2])
def test_a_work_in_another_script_is_wrong_whichever_class_it_has(cli, author):
    save(write_folder("texts") / "test" / author / "greek.txt", write(author, 9, letters=GREEK))
    run = cli("run -c markov -p texts --format json")
    [row], [cases] = run.json, stored_cases().values()
    assert row["unanswered"] == row["cases"] - row["correct"] == cases["work"].count(f"test/{author}/greek.txt") > 1
    assert f"cases, of test/{author}/greek.txt" in run.err and "guesses" not in run.err
    assert cases["verdicts"][f"test/{author}/greek.txt"] is None


@pytest.mark.parametrize("name", ["markov", "markov:order=2", "naive-bayes"])
def test_subtraction_gives_no_answer_where_refitting_gives_none(name, monkeypatch):
    save(write_folder("texts", AUTHORS, train=3, test=0, split=False) / AUTHORS[0] / "digits.txt", "123 456")
    tbench.run(name, "texts", protocol="leave-one-out", whole_works=True, results="quick")
    monkeypatch.setattr(pins.BUILT_INS[name.partition(":")[0]].load(), "leave_one_out", None)
    tbench.run(name, "texts", protocol="leave-one-out", whole_works=True, results="slow")
    [quick], [slow] = stored_cases("quick").values(), stored_cases("slow").values()
    assert quick["predicted"] == slow["predicted"]
    assert [quick["work"][row] for row in quick["undecided"]] == [f"{AUTHORS[0]}/digits.txt"]
    assert quick["predicted"].count(None) == 1


@pytest.mark.parametrize(
    ("name", "changes", "version"),
    [
        ("markov", {}, 2),
        ("markov", {"undecided": [0]}, 1),
        ("markov", {"margin": 0}, 2),
        ("markov", {"margin": 1e-13}, 1),
        ("naive-bayes", {"margin": 0}, 1),
        ("majority", {}, 1),
    ],
)
def test_an_earlier_result_has_the_new_version_unless_it_may_have_had_a_tie(essays, name, changes, version):
    stored = stored_result(name) | {"format": 2}
    del stored["classifier"]["version"]
    stored["cases"]["undecided"] = changes.get("undecided", [])
    stored["cases"]["margin"][0] = changes.get("margin", 1)
    assert decode_result(json.dumps(stored).encode()).classifier.version == version
