"""The table by class and the heat map of confusions."""

import random
import re
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import precision_recall_fscore_support

import tbench
from support.results import make_result, store
from tbench.results.store import ResultsFolder


def keep(labels, predicted, **fields):
    ResultsFolder(Path("results")).save(make_result(labels, predicted, **fields))


def figure_texts(path):
    return re.findall(r"<text[^>]*>([^<]*)</text>", Path(path).read_text())


@pytest.mark.parametrize("n_seeds", [1, 3])
def test_the_figures_by_class_are_scikit_learns(n_seeds):
    """The class a is never predicted, e has no test case, and f is neither tested nor predicted."""
    rng, expected = random.Random(0), []
    labels = rng.choices("abcd", [1, 2, 4, 8], k=120)
    for seed in range(n_seeds):
        predicted = [each if each != "a" and rng.random() < 0.6 else rng.choice([*"bcde", None]) for each in labels]
        keep(labels, predicted, classes="abcdef", seed=seed)
        answers = [each or "none" for each in predicted]
        expected.append(precision_recall_fscore_support(labels, answers, labels=[*"abcde"], zero_division=0))
    rows = tbench.report(details=True).to_dict()["by_class"]
    assert [(row["problem"], row["classifier"], row["label"]) for row in rows] == [("p", "c", each) for each in "abcde"]
    found = [[row[key] for row in rows] for key in ("precision", "recall", "f1", "support")]
    assert np.array(found) == pytest.approx(np.mean(expected, axis=0))


def test_the_table_and_the_heat_map_have_true_classes_in_rows(cli):
    keep([*"aaaa", "$b_", "$b_"], [*"aa", "$b_", None, "$b_", "$b_"])
    assert "| a | 100.0 | 50.0 | 66.7 | 4 |" in cli("report --details --format markdown --output paper").out
    assert r"\$b\_ & 66.7 & 100.0 & 80.0 & 2" in Path("paper/problems.tex").read_text()
    assert "{confusion-p}" in Path("paper/figures.tex").read_text()
    texts = figure_texts("paper/confusion-p.svg")
    assert {"$b_ (2)", "a (4)", "(no answer)"} <= set(texts) and texts[-4:] == ["100", "25", "50", "25"]


def test_many_problems_get_heat_maps_with_details_under_names_that_differ():
    for problem in "a b", "a_b", "α", "β":
        store(problem, "c", 0.8)
    for details, count in (False, 0), (True, 4):
        paths = tbench.report(details=details).save("paper")
        assert len({path for path in paths if re.fullmatch(r"confusion[-a-z0-9]*\.pdf", path.name)}) == count


def test_a_heat_map_of_many_classes_shows_the_most_confused():
    labels = [f"k{number}" for number in range(77) for _ in range(4)]
    keep(labels, [{"k70": "k50"}.get(label, label) for label in labels])
    tbench.report().save("paper")
    rows = [text for text in figure_texts("paper/confusion-p.svg") if text.endswith("(4)")]
    assert len(rows) == 16 and rows[:2] == ["k70 (4)", "k50 (4)"]


def test_memory_grows_with_the_cases_and_no_confusion_is_lost():
    labels = [f"k{number}" for number in range(3000)]
    keep(labels, labels[1:] + labels[:1])
    tbench.report(problems=[]).to_frame()  # Imports are not to be counted.
    tracemalloc.start()
    [scored] = tbench.report(details=True).to_dict()["within"][0]["standings"]
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 8 * 3000**2 / 2 and scored["confusion"] is None and len(scored["confusions"]) == 3000
