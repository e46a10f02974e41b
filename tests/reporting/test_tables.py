import re
from pathlib import Path

import pytest

import tbench
from support.results import store, store_field
from support.writing import save
from tbench.model import Pretext, ProblemInfo, Setting


def store_sizes(problem="p"):
    for size, accuracy in ((300, 0.7), (700, 0.8)):
        info, cutting = ProblemInfo(problem, variant=f"{size}-byte cases"), Pretext(case_size=size)
        store(info, "a", accuracy, setting=Setting(case_size=size), pretext=cutting, fingerprint=info.full_name)


@pytest.mark.parametrize("focus", [None, "A", "C"])
def test_only_the_best_is_bold(focus):
    scores = save("scores.csv", "problem,A,B,C\np,9.5,8.5,1.5\nq,7.5,6.5,2.5\n")
    text = tbench.report(scores=scores, focus=focus).render("markdown")
    assert re.findall(r"\*\*(.+?)\*\*", text) == ["9.5", "7.5", "8.5", "1.00"]


def test_the_summary_of_one_problem_gives_scores_and_intervals():
    store("p", "a", 0.9)
    store("p", "b", 0.6)
    tbench.report(metric="accuracy").save("paper")
    summary = Path("paper/summary.tex").read_text()
    assert re.search(r"\na & \\textbf\{90\.0\}.* & [\d.]+ to [\d.]+ \\\\\nb & 60\.0.*downarrow", summary)


def test_a_score_that_no_seed_changes_has_no_deviation():
    for seed in (0, 1):
        store("p", "steady", 0.9, seed=seed)
        store("p", "random", 0.6 + seed / 10, seed=seed)
    text = tbench.report(metric="accuracy", details=True).render("markdown")
    assert "65.0 ± 7.1" in text and "90.0" in text and not re.search(r"90\.0\** ±", text)


def test_the_rows_of_a_curve_are_its_sizes_in_a_paper():
    store_sizes()
    latex = tbench.report().render("latex")
    assert "on p for each sample size" in latex and "\nSample size & " in latex and "\n300-byte samples & " in latex


@pytest.mark.parametrize(
    ("rename", "names"),
    [
        ("P=Tales", ["Tales [300-byte cases]", "Tales [700-byte cases]"]),
        ("p [700-byte cases]=Long", ["p [300-byte cases]", "Long"]),
    ],
)
def test_a_problem_is_renamed_in_all_its_settings_or_in_one(rename, names):
    store_sizes()
    assert tbench.report(rename=rename).to_frame()["a"].to_dict() == pytest.approx(
        dict(zip(names, [0.7, 0.8], strict=True))
    )


def test_a_problem_in_a_file_of_scores_is_renamed():
    scores = save("scores.csv", "problem,A,B\np,9.5,8.5\nq,7.5,6.5\n")
    assert tbench.report(scores=scores, rename={"q": "Q2", "B": "B2"}).to_frame().loc["Q2", "B2"] == 6.5


def test_a_renamed_problem_still_counts_in_its_suite_and_keeps_its_name_in_commands():
    problems = ["FEDS", "WY", "trec"]
    comparison = tbench.report(["svm", "markov"], problems, baselines=True, rename={"FEDS": "Federalist"})
    plain = tbench.report(["svm", "markov"], problems, baselines=True)
    assert "(2 of " in plain.render("markdown")
    assert comparison.render("markdown") == plain.render("markdown").replace("FEDS", "Federalist")
    assert "-p FEDS WY" in comparison.render("html")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--rename", "problem 0=problem 1"], "two problems one name"),
        (["--rename", "problem 7=x"], "no classifier or problem 'problem 7'"),
        (["--rename", "a=x", "--rename-latex", "a=$y$"], "only one of them"),
        (["--rename-latex", "a=BERT$_{base}"], "not closed"),
        (["--rename-latex", "a=}x{"], "braces"),
        (["--rename-latex", "a=BERT_base"], "needs $ signs"),
        (["--rename-latex", "a=50%"], "before it"),
        (["--rename-latex", "a=x\\"], "ends in"),
        (["--label-prefix", "a}b"], "--label-prefix takes"),
    ],
)
def test_a_name_that_would_break_the_report_is_refused(cli, options, message):
    store_field("ab", problems=2)
    cli("report", *options).refuses(message)
