"""`run --metric`: what the tables show and mark, and what tuning maximises."""

import re
from pathlib import Path

import pytest
from sklearn.metrics import matthews_corrcoef, roc_auc_score

import tbench
from support.writing import save

PLUGIN = """
class Threshold:
    def __init__(self, cut=5, sign=1):
        self.cut, self.sign = cut, sign

    def fit(self, texts, labels):
        self.classes_ = ["ham", "spam"]

    def decision_function(self, texts):
        return [self.sign * (int(text[0]) - self.cut + 0.5) for text in texts]

    def predict(self, texts):
        return [self.classes_[score > 0] for score in self.decision_function(texts)]
"""
# A cut at 5 finds all the spam, with six false alarms. A cut at 9 finds half of it, with none.
CASES = [(1, "ham")] * 18 + [(6, "ham")] * 6 + [(6, "spam")] * 3 + [(9, "spam")] * 3


@pytest.fixture(autouse=True)
def mail():
    save("threshold.py", PLUGIN)
    rows = (f"{n} {side} {row},{label},{side}\n" for row, (n, label) in enumerate(CASES) for side in ("train", "test"))
    save("mail.csv", "text,label,split\n" + "".join(rows))


@pytest.mark.parametrize(("option", "best"), [("", "87.5"), ("--metric accuracy", "90.0"), ("--metric mcc", "66.7")])
def test_the_best_is_marked_by_the_reports_metric_or_the_one_given(cli, option, best):
    outcome = cli(f"run -c threshold.py threshold.py:cut=9 -p mail.csv --debug {option}")
    assert re.findall(r"\*(\d+\.\d)", outcome.out) == [best]
    assert "Accuracy" in outcome.out and f"tbench report {option}".strip() in outcome.out


def test_tuning_maximises_the_metric_and_each_result_is_kept(cli):
    def tuned(metric):
        [row] = tbench.run("threshold.py", "mail.csv", tune={"cut": [5, 9]}, metric=metric, debug=True)
        return row["chosen"][0]["cut"], row["cached"]

    assert list(map(tuned, [None, "precision:spam", "official"])) == [(5, False), (9, False), (5, True)]
    report = tbench.report()
    assert list(report.to_frame()) == [f"threshold.py (tuned over cut){mark}" for mark in ("", " [by precision:spam]")]
    report.save("paper")
    assert "by precision of spam" in Path("paper/methods.md").read_text("utf-8")
    assert cli("reproduce paper").status == 0


def test_tuning_can_maximise_the_area_under_the_curve():
    [row] = tbench.run("threshold.py", "mail.csv", tune={"sign": [-1, 1]}, metric="roc-auc", debug=True)
    assert row["chosen"] == [{"sign": 1}]


def test_an_untuned_result_serves_every_metric_and_its_scores_are_among_the_predictions():
    first, second = (tbench.run("threshold.py", "mail.csv", metric=each, debug=True) for each in ("mcc", "roc-auc"))
    [by_mcc], [by_auc], cases = first, second, second.predictions()
    assert by_auc["cached"] and second.compare().to_dict()["metric"] == "roc-auc"
    assert by_mcc["score"] == pytest.approx(matthews_corrcoef(cases.label, cases.predicted))
    assert by_auc["score"] == pytest.approx(roc_auc_score(cases.label, cases["score:spam"]))
    assert list(cases["score:spam"]) == [int(text[0]) - 4.5 for text in cases.text]
    assert "ROC AUC" in repr(second) and "93.8%" in repr(second)


@pytest.mark.parametrize("metric", ["auc", "recall:Spam"])
def test_a_wrong_metric_is_refused_before_any_work(cli, metric):
    assert cli(f"run -c threshold.py -p mail.csv --metric {metric}").status == 2
    assert not list(Path().glob("results/*/*.json"))
