import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics as theirs

import tbench
from support.results import make_result
from tbench import metrics
from tbench.errors import TbenchError
from tbench.model import ProblemInfo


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
    }
    result = make_result(true, predicted, classes="abcd")
    assert {name: metrics.score(result, name) for name in expected} == pytest.approx(expected)
    assert {name: metrics.score_labels(true, predicted, name) for name in expected} == pytest.approx(expected)


@pytest.mark.parametrize(("official", "expected"), [("", 3 / 4), ("balanced-accuracy", 5 / 6), ("f1:b", 2 / 3)])
def test_the_official_metric_is_the_problems_own_or_else_accuracy(official, expected):
    result = make_result("aaab", "aabb", problem=ProblemInfo("p", metric=official))
    assert metrics.score(result, "official") == pytest.approx(expected)


def test_notes_name_each_official_metric():
    infos = [
        ProblemInfo("A", metric="macro-f1"),
        ProblemInfo("B", metric="f1:irony"),
        ProblemInfo("C"),
        ProblemInfo("D", metric="macro-f1"),
    ]
    assert metrics.official_notes(infos) == [
        "The official metric is F1 of irony for B; macro F1 for A, D.",
        "Accuracy stands in where a problem names no official metric: C.",
        "A mean over these problems mixes metrics.",
    ]
    assert len(metrics.official_notes([ProblemInfo("A", metric="accuracy"), ProblemInfo("C")])) == 2


@pytest.mark.parametrize(
    ("metric", "message"),
    [
        ("macro_f1", "Unknown metric 'macro_f1'. Did you mean 'macro-f1'?"),
        ("f1", "f1:CLASS"),
        ("f1:", "f1:CLASS"),
        ("f1:Spam", "p has no class 'Spam'. Did you mean 'spam'?"),
        ("f1:eggs", "p has no test case of the class 'eggs'"),
        ("official", "p can't be scored by its official metric. Unknown metric 'mcc'"),
    ],
)
def test_an_unknown_metric_or_class_is_refused(metric, message):
    result = make_result(["spam", "ham"], ["spam", "eggs"], problem=ProblemInfo("p", metric="mcc"))
    with pytest.raises(TbenchError, match=re.escape(message)):
        metrics.score(result, metric)


def test_tied_classes_share_their_mean_rank():
    result = make_result("abc", "aaa", scores=[[1, 1, 0], [2, 2, 2], [3, 2, 1]])
    assert metrics.true_class_ranks(result).tolist() == [0.5, 1, 2]
    assert metrics.rank_histogram(result) == [0, 2, 1]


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
