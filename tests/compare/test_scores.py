"""Families, seeds, units and curves, with figures that are worked out by hand."""

from pathlib import Path

import msgspec
import pytest
from msgspec.structs import replace

import tbench
from support.results import make_result, store
from support.writing import save
from tbench.compare.analysis import PairTest, PairwiseTests
from tbench.model import ClassifierInfo, Pretext, ProblemInfo, Setting
from tbench.results.store import ResultsFolder


def keep(result):
    ResultsFolder(Path("results")).save(result)


def store_at_size(size, classifier, accuracy):
    changes = {"setting": Setting(case_size=size), "pretext": Pretext(case_size=size), "fingerprint": f"f{size}"}
    store(ProblemInfo("p", variant=f"{size}-byte cases"), classifier, accuracy, **changes)


def points(curve):
    return {
        line["classifier"]: [(each["value"], round(each["score"], 9)) for each in line["points"]]
        for line in curve["lines"]
    }


def test_a_cell_is_the_mean_and_standard_deviation_over_seeds():
    for seed, accuracy in enumerate((0.6, 0.7, 0.8)):
        store("p", "a", accuracy, seed=seed)
    [problem] = tbench.report().to_dict()["problems"]
    assert problem["seeds"] == [0, 1, 2]
    assert (problem["scores"]["a"], problem["sd"]["a"]) == pytest.approx((0.7, 0.1))
    assert "| p | 70.0 ± 10.0 |" in tbench.report().render("markdown")
    assert tbench.report(seed=[0, 1]).to_dict()["problems"][0]["scores"]["a"] == pytest.approx(0.65)


def test_a_family_counts_once_in_ranks_and_tests():
    for name, family, ahead in (("p", "f", "a"), ("q", "f", "a"), ("r", "f", "a"), ("s", "", "b"), ("t", "", "b")):
        for classifier in "ab":
            store(ProblemInfo(name, family=family), classifier, 0.8 if classifier == ahead else 0.7)
    data = tbench.report().to_dict()
    assert data["families"] == 3 and len(data["covered"]) == 5
    assert [(each["name"], each["mean_rank"]) for each in data["classifiers"]] == [("b", 4 / 3), ("a", 5 / 3)]
    [pair] = data["pairs"]
    assert (pair["wins"], pair["losses"], pair["difference"]) == (2, 1, pytest.approx(0.1 / 3))
    again = tbench.report(scores=save("scores.csv", tbench.report().render("csv"))).to_dict()
    assert again["pairs"] == data["pairs"]


def test_six_sizes_of_one_problem_are_a_curve_and_no_test():
    sizes = [100, 200, 400, 800, 1600, 3200]
    for place, size in enumerate(sizes):
        store_at_size(size, "a", 0.7 + place / 50)
        store_at_size(size, "b", 0.6)
    data = tbench.report().to_dict()
    assert (data["families"], data["pairs"], data["friedman"]) == (1, [], None)
    [curve] = data["curves"]
    assert points(curve)["a"] == [(size, pytest.approx(0.7 + place / 50)) for place, size in enumerate(sizes)]
    assert all(each["interval"][0] < each["score"] < each["interval"][1] for each in curve["lines"][0]["points"])


def test_settings_that_were_not_asked_for_still_make_a_curve():
    store("p", "a", 0.9)
    store_at_size(100, "a", 0.6)
    data = tbench.report(problems="p").to_dict()
    assert data["covered"] == ["p"] and points(data["curves"][0]) == {"a": [(100, 0.6), (999, 0.9)]}


def test_values_of_one_parameter_make_a_line_for_each_value_of_the_others():
    for name, order, case, accuracy in (
        ("m", 1, "upper", 0.6),
        ("m:order=3", 3, "upper", 0.8),
        ("m:case=lower", 1, "lower", 0.5),
        ("m:case=lower,order=2", 2, "lower", 0.7),
        ("m:case=mixed,order=5", 5, "mixed", 0.9),
    ):
        store("p", ClassifierInfo(name, parameters={"order": str(order), "case": case}), accuracy)
    [curve] = tbench.report().to_dict()["curves"]
    assert curve["axis"] == "order"
    assert points(curve) == {"m": [(1, 0.6), (3, 0.8)], "m:case=lower": [(1, 0.5), (2, 0.7)]}


def test_a_work_is_scored_once_by_its_summed_scores():
    scores = [[1, 0], [1, 0], [0, 9], [0, 1], [0, 1]]
    keep(make_result(list("aaabb"), list("aabbb"), list("xxxyz"), scores))
    by_case, by_work = (tbench.report(unit=unit, metric="accuracy").to_frame()["c"]["p"] for unit in ("case", "work"))
    assert (by_case, by_work) == (4 / 5, 2 / 3)


@pytest.mark.parametrize(("stored_format", "has_scores"), [(3, True), (2, True), (2, False), (1, True)])
@pytest.mark.parametrize(("predicted", "expected"), [("aaaaaa", 0.5), ("bbaaab", 0.0), ("abbbbb", 1.0)])
def test_scores_decide_a_work_only_if_the_answers_follow_them(stored_format, has_scores, predicted, expected):
    """The summed scores get both works right. Only the last answers follow them, and their votes would miss one."""
    scores = [[9, 0], [0, 1], [0, 1], [0, 1], [0, 1], [0, 1]]
    result = make_result("aaabbb", predicted, "xxxyyy", scores)
    if stored_format == 3:
        keep(result)
    else:
        cases = replace(result.cases, verdicts={"x": "a", "y": "b"}, scores=result.cases.scores if has_scores else None)
        save("results/p/c.json", msgspec.json.encode(replace(result, format=stored_format, cases=cases)))
    assert tbench.report(unit="work").to_frame()["c"].tolist() == [expected]


@pytest.mark.parametrize("metric", [None, "official"])
def test_each_problem_has_its_official_metric_or_else_balanced_accuracy(metric):
    for info in (ProblemInfo("p", metric="f1:b"), ProblemInfo("q")):
        keep(make_result(list("aaab"), list("aabb"), problem=info))
    data = tbench.report(metric=metric).to_dict()
    scores = {each["metric"]: each["scores"]["c"] for each in data["problems"]}
    assert scores == pytest.approx({"f1:b": 2 / 3, "balanced-accuracy": 5 / 6})
    assert tbench.report(problems="q", metric=metric).to_dict()["metric"] == "balanced-accuracy"


def test_naming_the_largest_class_does_not_lead():
    for problem in "pq":
        keep(make_result("aaaaaaaabb", "aaaaaaaaaa", classifier="lazy", problem=problem))
        keep(make_result("aaaaaaaabb", "aaaabbbbbb", classifier="fair", problem=problem))
    comparison = tbench.report()
    data = comparison.to_dict()
    assert [(each["name"], each["mean_score"]) for each in data["classifiers"]] == [("fair", 0.75), ("lazy", 0.5)]
    assert data["mean_accuracy"] == {"fair": 0.6, "lazy": 0.8}
    assert "mean balanced accuracy 75.0%" in data["verdict"]
    assert "| Mean plain accuracy | 60.0 | 80.0 |" in comparison.render("markdown")


def test_no_bar_joins_a_pair_that_the_test_tells_apart():
    """A is like C, but unlike B, which ranks between them."""
    findings = dict.fromkeys(["AC", "BC", "CD"], "no evidence") | dict.fromkeys(["AB", "AD", "BD"], "better")
    pairwise = PairwiseTests(
        "test", "ABCD", [PairTest(*pair, 1, None, 0, 0, finding) for pair, finding in findings.items()]
    )
    assert pairwise.groups == [["B", "C"], ["C", "D"]]
