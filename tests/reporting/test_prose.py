"""What a report says: its verdict, the marks and notes of its tables, and its methods."""

import re
from pathlib import Path

import pytest
from msgspec.structs import replace

import tbench
from support.results import make_result, store, store_field
from support.writing import save
from tbench.model import ClassifierInfo, ProblemInfo, PublishedFigure
from tbench.results.store import ResultsFolder


def from_scores(**columns):
    rows = (",".join(map(str, [f"p{place}", *row])) for place, row in enumerate(zip(*columns.values(), strict=True)))
    return save("scores.csv", "\n".join([",".join(["problem", *columns]), *rows]))


def said(comparison):
    return " ".join(comparison.render().split())


def methods(comparison):
    comparison.save("paper")
    return Path("paper/methods.md").read_text().replace("\\", "")


def appendix():
    return Path("paper/appendix.md").read_text().replace("\\", "")


def keep(result, **identity):
    trial = replace(result.trial, classifier=replace(result.trial.classifier, **identity))
    ResultsFolder(Path("results")).save(replace(result, trial=trial))


@pytest.fixture
def ten_problems():
    """A leads B by 1 on average, with a standard error of 1, and both always beat C."""
    return from_scores(A=[20 + lead for lead in (4, 4, 4, 4, 1, 1, -2, -2, -2, -2)], B=[20] * 10, C=range(10))


def test_every_format_begins_with_the_verdict(ten_problems):
    comparison = tbench.report(scores=ten_problems)
    assert comparison.to_dict()["verdict"] == (
        "A leads across 10 problems (mean rank 1.40 of 3; mean score 21.0), 1.0 ahead of B on average "
        "(uncorrected 95% interval -1.0 to 3.0). "
        "The Wilcoxon signed-rank test with Holm's correction, at level 0.05, finds it better than C, but no "
        "evidence of a difference from B."
    )
    for name in ("table", "markdown", "latex", "html"):
        text = comparison.render(name)
        assert text.index("A leads across 10 problems") < text.index("on each problem")


def test_the_bold_and_the_bars_follow_the_verdict(ten_problems):
    comparison = tbench.report(scores=ten_problems)
    assert comparison.to_dict()["groups"] == [["A", "B"]]
    assert "| Mean | 21.0 | 20.0 | 4.5 |\n| Mean rank | **1.40** | **1.60** | 3.00 |" in comparison.render("markdown")


def test_a_focus_that_trails_is_said_to(ten_problems):
    comparison = tbench.report(scores=ten_problems, focus="C")
    assert "C is 16.5 behind A on average" in said(comparison) and "finds C worse than A and B." in said(comparison)
    assert "| Mean rank | **1.40** ↑ | 1.60 ↑ | 3.00 |" in comparison.render("markdown")


def test_where_lower_is_better_the_lowest_leads(ten_problems):
    verdict = tbench.report(scores=ten_problems, lower_is_better=True).to_dict()["verdict"]
    assert verdict.startswith("C leads") and "15.5 ahead of B" in verdict and "better than B and A" in verdict


def test_too_few_problems_are_not_taken_for_a_draw():
    assert "no scores could" in tbench.report(scores=from_scores(A=[9, 8, 7], B=[1, 2, 3])).to_dict()["verdict"]


def test_too_few_problems_are_tested_one_by_one():
    for name, accuracy in (("p", 0.98), ("q", 0.95), ("r", 0.61)):
        store(name, "a", accuracy)
        store(name, "b", 0.6)
    assert re.search(r"Better No evidence Worse [- ]+ b 2 1 0 ", said(tbench.report()))


def test_on_one_problem_its_own_test_decides():
    store("p", "a", 0.95)
    store("p", "b", 0.6)
    verdict = tbench.report().to_dict()["verdict"]
    assert (
        "35.0 points ahead of b (95% interval" in verdict and "sign-flip test" in verdict and "better than b" in verdict
    )


@pytest.mark.parametrize(("accuracy", "words"), [(0.5, "No null problem raised"), (0.9, "leak: a on noise.")])
def test_the_verdict_tells_of_the_null_problems(accuracy, words):
    store("p", "a", 0.9)
    store(ProblemInfo("noise", kind="null"), "a", accuracy)
    assert words in tbench.report().to_dict()["verdict"]


def test_a_failure_is_shown_with_its_kind_and_never_ranked(cli, essays):
    save(
        "broken.py",
        "class Broken:\n    def fit(self, texts, labels): raise ValueError('out of ink')\n    predict = fit\n",
    )
    cli("run -c markov letters broken.py -p essays")
    comparison = tbench.report()
    [problem] = comparison.to_dict()["problems"]
    [(name, reason)] = problem["failed"].items()
    assert reason == "ValueError" and problem["ranks"][name] is None
    assert "| failed |" in comparison.render("markdown")
    assert re.search(f"{name} failed on essays: ValueError", said(comparison))


def test_imported_and_unanswered_are_marked():
    keep(make_result(list("aabb"), ["a", None, "b", None], classifier="llm", seed=4), origin="imported")
    comparison = tbench.report(times=True)
    assert "llm‡" in said(comparison) and "Unanswered samples count as wrong: llm 2." in said(comparison)
    assert "imported, for the samples of seed 4" in methods(comparison)
    [classifier] = comparison.to_dict()["classifiers"]
    assert classifier["imported"] and classifier["unanswered"] == 2
    assert comparison.to_dict()["problems"][0]["seconds"] == {"llm": None}


def test_a_caution_qualifies_an_exact_problem():
    store(ProblemInfo("plain", fidelity="exact"), "a", 0.9)
    store(ProblemInfo("odd", fidelity="exact", cautions=("One book is on both sides.",)), "a", 0.9)
    comparison = tbench.report()
    assert "exact§" in said(comparison) and "§ odd: One book is on both sides." in said(comparison)
    text = methods(comparison)
    assert "The texts of plain are the original" in text
    assert "A caution applies to odd: One book" in text


def test_the_methods_give_defaults_tuned_values_and_the_idle_rule():
    info = ClassifierInfo("m", parameters={"order": "1", "drop_capitals": "True", "smoothing": "0.5"})
    chosen = {"chosen": [{"order": 2}, {"order": 3}, {"order": 2}], "tuned_on": "accuracy on inner folds"}
    result = make_result(list("ab"), list("ab"), classifier=info, has_capitals=False, **chosen)
    keep(result, tuning=(("order", ("2", "3")),))
    text = methods(tbench.report())
    assert "drop_capitals=True, smoothing=0.5" in appendix() and "order=1" not in text + appendix()
    assert "order among 2 and 3, by accuracy on inner folds" in text
    assert "order=2 (2 folds) and order=3 (1 fold) on p" in appendix()
    assert "nothing to act on in p" in text


def test_published_figures_stand_beside_ours_in_their_own_metric_and_enter_no_rank():
    figure = PublishedFigure("CNN", "f1:b", 0.99, "Kim 2014", same_protocol=False, difference="More training data")
    keep(make_result(list("aaab"), list("aabb"), problem=ProblemInfo("p", published=(figure,))))
    shown = tbench.report(published=True)
    assert "CNN [1], other protocol F1 of b 99.0 66.7" in said(shown) and "[1] Kim 2014. More training" in said(shown)
    assert shown.to_dict()["classifiers"] == tbench.report().to_dict()["classifiers"]
    assert "CNN" not in said(tbench.report())


def test_suites_have_their_own_means_and_a_table_can_be_transposed():
    for name, suite, accuracy in (("p", "x", 0.9), ("q", "x", 0.7), ("r", "y", 0.6), ("s", "y", 0.4)):
        store(ProblemInfo(name, suite=suite, suite_title=f"the {suite} suite"), "a", accuracy)
        store(ProblemInfo(name, suite=suite), "b", 0.5)
    text = tbench.report(transpose=True).render("markdown")
    assert "| a | **1.25** | 80.0 (1.0) | 50.0 (1.5) | 65.0 |" in text
    assert "| Classifier | p | q | Mean, x | r | s | Mean, y | Mean rank | Mean |" in text


def test_a_title_is_given_or_says_what_is_compared(ten_problems):
    assert tbench.report(scores=ten_problems).to_dict()["title"] == "A, B and C on 10 problems"
    titled = tbench.report(scores=ten_problems, title="Three rivals")
    assert all("Three rivals" in titled.render(name) for name in ("table", "markdown", "json", "latex", "html"))


def test_each_claim_names_its_test():
    store_field("abc")
    text = tbench.report(details=True).render("markdown")
    assert all(name in text for name in ("Friedman", "Iman-Davenport", "Nemenyi", "Wilcoxon", "Holm", "sign-flip"))


def test_the_methods_say_only_what_was_done_and_cite_it(cli, essays):
    cli("run -c markov svm -p essays")
    cli("report --output paper")
    methods = Path("paper/methods.md").read_text()
    assert "sign-flip" in methods and "Friedman" not in methods and "cross-validation" not in methods
    cited = re.findall(r"\[@(\w+)\]", methods)
    assert sorted(cited) == ["holm1979", "joachims1998", "khmelev2001", "korn1998"]
    assert re.findall(r"@\w+\{(\w+),", Path("paper/references.bib").read_text()) == cited
