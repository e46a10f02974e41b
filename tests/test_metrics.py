import json
import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import softmax
from sklearn import metrics as theirs

import tbench
from support.results import make_result, store
from support.writing import save
from tbench.errors import TbenchError
from tbench.metrics import METRICS, Metric, ratio, score_labels
from tbench.model import ProblemInfo
from tbench.results.store import ResultsFolder


@pytest.mark.filterwarnings("ignore::UserWarning")
@settings(max_examples=40)
@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from([*"abcd", None])), min_size=1, max_size=20))
def test_metrics_equal_scikit_learns(pairs):
    true, predicted = zip(*pairs, strict=True)
    named, occurring = [each or "no answer" for each in predicted], sorted({*true, *predicted} - {None})
    expected = {
        "accuracy": theirs.accuracy_score(true, named),
        "balanced-accuracy": theirs.balanced_accuracy_score(true, named),
        "macro-f1": theirs.f1_score(true, named, labels=occurring, average="macro"),
        "weighted-f1": theirs.f1_score(true, named, labels=occurring, average="weighted"),
        f"f1:{true[0]}": theirs.f1_score(true, named, labels=true[:1], average="macro"),
        f"precision:{true[0]}": theirs.precision_score(true, named, labels=true[:1], average="macro"),
        f"recall:{true[0]}": theirs.recall_score(true, named, labels=true[:1], average="macro"),
        "mcc": theirs.matthews_corrcoef(true, named),
    }
    result = make_result(true, predicted, classes="abcd")
    assert {name: result.score(name) for name in expected} == pytest.approx(expected)
    assert {name: score_labels(true, predicted, name) for name in expected} == pytest.approx(expected)


@pytest.mark.parametrize("classes", ["ab", "abcd"])
def test_roc_auc_equals_scikit_learns_whatever_the_scores_of_a_case_share(classes):
    rng = np.random.default_rng(0)
    true = rng.choice(list(classes), 60).tolist()
    logits = rng.normal(size=(20, len(classes)))[rng.integers(0, 20, 60)]  # Some cases tie.
    probabilities = softmax(logits, axis=1)
    expected = theirs.roc_auc_score(true, probabilities[:, 1] if classes == "ab" else probabilities, multi_class="ovr")
    for scores in probabilities, logits, logits - 1000 * np.abs(logits[:, :1]):
        assert make_result(true, true, scores=scores).score("roc-auc") == pytest.approx(expected)


def save_scored(classifier, scores, labels="aaaabbbb", works="11223344"):
    scores = scores and [[-score, score] for score in scores]
    ResultsFolder(Path("results")).save(make_result(labels, labels, works, scores, classifier=classifier))


def test_a_result_without_scores_has_no_auc_and_the_table_says_why():
    save_scored("good", [-1, -1, -1, -1, 1, 1, 1, 1])
    save_scored("fair", [-1, -1, -3, 2, 1, 1, 1, 1])
    assert '<option value="roc-auc">' in tbench.report().render("html")
    save_scored("mute", None)
    report = tbench.report(metric="roc-auc", details=True, equivalence=5)
    data = report.to_dict()
    assert data["problems"][0]["scores"] == {"good": 1, "fair": 0.75, "mute": None}
    assert any(note.startswith("There is no ROC AUC for mute on p, because") for note in data["notes"])
    assert data["test"] == "t test" and "no scores" in report.render() and report.save("paper")
    assert '<option value="roc-auc">' not in tbench.report().render("html")
    assert tbench.report(metric="roc-auc", unit="work").to_frame().loc["p", "fair"] == 1


@pytest.mark.parametrize("metric", ["mcc", "roc-auc"])
def test_a_contrast_with_a_single_work_has_no_interval(metric):
    save_scored("c", [-1] * 6 + [1] * 2, "aaaaaabb")
    [within] = tbench.report(metric=metric).to_dict()["within"]
    assert within["standings"][0]["interval"] is None and "1 test work" in within["shortage"]


@pytest.mark.parametrize(("official", "expected"), [("", 5 / 6), ("balanced-accuracy", 5 / 6), ("f1:b", 2 / 3)])
def test_the_official_metric_is_the_problems_own_or_else_balanced_accuracy(official, expected):
    result = make_result("aaab", "aabb", problem=ProblemInfo("p", metric=official))
    assert result.score("official") == pytest.approx(expected)


def test_notes_name_each_official_metric():
    for name, metric in {"A": "macro-f1", "B": "f1:a", "C": "", "D": "macro-f1", "E": "accuracy"}.items():
        store(ProblemInfo(name, metric=metric), "c", 0.8)
    assert {
        "The official metric is F1 of a for B; macro F1 for A, D.",
        "A problem that names none is scored by balanced accuracy: C.",
        "A mean over these problems mixes metrics.",
    } <= set(tbench.report(problems=list("ABCD"), metric="official").to_dict()["notes"])
    unmixed = " ".join(tbench.report(problems=list("AD"), metric="official").render().split())
    assert "Macro F1 (%) on each problem" in unmixed and "official" not in unmixed


@pytest.mark.parametrize(
    ("metric", "message"),
    [
        ("macro_f1", "Unknown metric 'macro_f1'. Did you mean 'macro-f1'?"),
        ("f1", "f1:CLASS"),
        ("f1:", "f1:CLASS"),
        ("accuracy:spam", "Unknown metric 'accuracy:spam'"),
        ("f1:Spam", "p has no class 'Spam'. Did you mean 'spam'?"),
        ("f1:eggs", "p has no test case of the class 'eggs'"),
        ("official", "p can't be scored by its official metric. Unknown metric 'bleu'"),
    ],
)
def test_an_unknown_metric_or_class_is_refused(metric, message):
    result = make_result(["spam", "ham"], ["spam", "eggs"], problem=ProblemInfo("p", metric="bleu"))
    with pytest.raises(TbenchError, match=re.escape(message)):
        result.score(metric)


def test_the_help_lists_every_metric(cli):
    shown = re.sub(r"-\s+", "-", cli("report --help").out)
    assert all(name in shown for name in METRICS) and "f1:CLASS" in shown


def test_tied_classes_share_their_mean_rank():
    result = make_result("abc", "aaa", scores=[[1, 1, 0], [2, 2, 2], [3, 2, 1]])
    assert (result.cases.rank, result.rank_histogram()) == ([0.5, 1, 2], [0, 2, 1])


class Undecided:
    def fit(self, texts, labels):
        self.classes_ = sorted(set(labels), reverse=True)

    def decision_function(self, texts):
        return [[0, 0]] * len(texts)

    def predict(self, texts):
        return self.classes_[:1] * len(texts)


def test_equal_scores_for_two_balanced_classes_give_a_half(essays):
    results = tbench.run(Undecided(), "essays")
    [row] = results
    assert (row["accuracy"], row["mean_rank"]) == (0.5, 0.5)
    assert results.compare().to_dict()["within"][0]["standings"][0]["confusion"] == [[0, 4], [0, 4]]


def mean_jaccard(right, true, predicted):
    return ratio(right, true + predicted - right), (true + predicted > 0).astype(float)


class Reader:
    """Answers with the letter at one place in the text."""

    def __init__(self, place=0):
        self.place = place

    def fit(self, texts, labels):
        self.classes_ = sorted(set(labels))

    def predict(self, texts):
        return [text[self.place] for text in texts]


TRUE = "a" * 8 + "b" * 12
GOOD = "a" * 7 + "b" * 13
POOR = "a" * 4 + "b" * 10 + "a" * 6


@pytest.fixture(params=["macro-jaccard", "jaccard:a"])
def new_metric(request, monkeypatch):
    monkeypatch.setitem(METRICS, "macro-jaccard", Metric("macro Jaccard index", mean_jaccard))
    monkeypatch.setitem(METRICS, "jaccard", Metric("Jaccard index", mean_jaccard, takes_class=True))
    return request.param


def write_spec(metric, kind):
    cases = enumerate(zip(TRUE, GOOD, POOR, strict=True))
    rows = [
        f"{good}{poor} {split} {number},{label},{split}\n"
        for number, (label, good, poor) in cases
        for split in ("train", "test")
    ]
    save("rows.csv", "text,label,split\n" + "".join(rows))
    return save(
        f"{kind}.yaml",
        f"name: {kind}-problem\nkind: '{kind}'\nmetric: '{metric}'\npretext: {{whole_works: true}}\n"
        "works: [{from: table}]\nsources: {table: {path: rows.csv, layout: true}}\n",
    )


def test_one_entry_in_the_table_gives_a_metric_its_intervals_tests_and_prose(new_metric):
    problems = [write_spec(new_metric, kind) for kind in ("authorship", "null")]
    tbench.run({"good": Reader(0), "poor": Reader(1)}, problems, debug=True)
    labels = ["a"] if ":" in new_metric else ["a", "b"]
    expected = [theirs.jaccard_score([*TRUE], [*each], labels=labels, average="macro") for each in (GOOD, POOR)]

    report = tbench.report(metric=new_metric, details=True)
    data = report.to_dict()
    within = data["within"][0]
    assert [each["score"] for each in within["standings"]] == pytest.approx(expected)
    assert all(0 < each["interval"][0] < each["score"] < each["interval"][1] for each in within["standings"])
    [pair] = within["pairs"]
    assert pair["p"] == pytest.approx(2 / 2**9)  # The good one is right on all nine works on which they differ.
    assert 0 < pair["interval"][0] < expected[0] - expected[1] < pair["interval"][1]
    assert [each["verdict"] for each in data["null_verdicts"]] == ["above chance", "found nothing"]
    assert tbench.report(metric="official", details=True).to_dict()["within"] == data["within"]

    report.save("paper")
    assert "Jaccard index" in data["verdict"] and "Jaccard index" in Path("paper/methods.md").read_text("utf-8")
    assert '<option value="macro-jaccard">' in tbench.report().render("html")


def test_tuning_maximises_a_new_official_metric(new_metric):
    tbench.run(Reader(), write_spec(new_metric, "authorship"), tune={"place": [1, 0]}, debug=True)
    [path] = Path("results").rglob("*.json")
    result = json.loads(path.read_bytes())
    assert result["chosen"] == [{"place": 0}] and "Jaccard" in result["tuned_on"]
