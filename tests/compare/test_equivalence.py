"""`report --equivalence`: two one-sided tests, across problems and within one."""

from pathlib import Path

import numpy as np
import pytest
from scipy import stats

import tbench
from support.results import make_result, store, store_field
from tbench.errors import TbenchError
from tbench.model import ProblemInfo
from tbench.results.store import ResultsFolder
from tbench.stats.equivalence import Lead, holm_for_two_sides

MINE = [0.80, 0.71, 0.93, 0.64, 0.77, 0.85]
THEIRS = [0.78, 0.72, 0.90, 0.64, 0.75, 0.82]


def store_both(mine=MINE, theirs=THEIRS):
    for number, scores in enumerate(zip(mine, theirs, strict=True)):
        for name, score in zip(("mine", "theirs"), scores, strict=True):
            store(f"problem {number}", name, score)


def only_pair(**options):
    [pair] = tbench.report(**options).to_dict()["equivalence"]
    return pair


def test_across_problems_the_tests_are_scipys_one_sided_t_tests():
    store_both()
    differences = np.subtract(MINE, THEIRS)
    pair = only_pair(equivalence=3)
    assert (pair["a"], pair["b"], pair["equivalent"]) == ("mine", "theirs", True)
    assert (pair["low"], pair["high"]) == pytest.approx(stats.ttest_1samp(differences, 0).confidence_interval(0.9))
    assert pair["no_worse_p"] == pytest.approx(stats.ttest_1samp(differences, -0.03, alternative="greater").pvalue)
    assert pair["equivalent_p"] == pytest.approx(stats.ttest_1samp(differences, 0.03, alternative="less").pvalue)


@pytest.mark.parametrize(
    ("focus", "points", "finding", "words"),
    [
        ("mine", 3, "equivalent", "find mine equivalent to theirs"),
        ("mine", 1, "no worse", "find mine no worse than theirs"),
        ("theirs", 1, "inconclusive", "are inconclusive between theirs and mine"),
        ("theirs", 0.1, "worse", "find theirs worse than mine by more than that"),
    ],
)
def test_the_verdict_gives_the_finding(focus, points, finding, words):
    store_both()
    data = tbench.report(equivalence=points, focus=focus).to_dict()
    assert [(pair["finding"], pair["equivalent"]) for pair in data["equivalence"]] == [(finding, points == 3)]
    assert words in data["verdict"]


def test_a_family_counts_once():
    store_both()
    alone = only_pair(equivalence=3)
    for copy in range(3):
        for name, score in ("mine", MINE[0]), ("theirs", THEIRS[0]):
            store(ProblemInfo(f"copy {copy}", family="problem 0"), name, score)
    assert only_pair(equivalence=3) == pytest.approx(alone)


@pytest.mark.parametrize(("works", "finding"), [(400, "equivalent"), (8, "inconclusive")])
def test_within_a_problem_the_unit_is_the_work(works, finding):
    labels, names = "a" * 200 + "b" * 200, [str(case * works // 400) for case in range(400)]
    for name in "one", "other":
        ResultsFolder(Path("results")).save(make_result(labels, labels, names, classifier=name))
    pair = only_pair(equivalence=2)
    assert pair["finding"] == finding
    assert pair["high"] == -pair["low"] >= 1 - 0.05 ** (1 / works)  # The exact limit when no disagreement is seen.


@pytest.mark.parametrize(("points", "finding"), [(7, "equivalent"), (2, "inconclusive")])
def test_classifiers_that_always_agree_are_equivalent_only_as_far_as_their_works_show(points, finding):
    store_both([1] * 6, [1] * 6)
    assert only_pair(equivalence=points)["finding"] == finding


@pytest.mark.parametrize("scale", [1, 100])
def test_a_point_is_the_same_in_a_file_of_fractions_or_of_percentages(scale):
    rows = (f"p{n},{a * scale:g},{b * scale:g}\n" for n, (a, b) in enumerate(zip(MINE, THEIRS, strict=True)))
    Path("scores.csv").write_text("problem,mine,theirs\n" + "".join(rows))
    findings = [only_pair(scores="scores.csv", equivalence=points)["finding"] for points in (1, 3)]
    assert findings == ["no worse", "equivalent"]


def test_a_lead_that_never_varies_in_a_file_shows_nothing():
    Path("scores.csv").write_text("problem,mine,theirs\np,90,90\nq,80,80\n")
    pair = only_pair(scores="scores.csv", equivalence=5)
    assert (pair["low"], pair["finding"]) == (None, "inconclusive")


def test_the_paper_has_the_table_and_the_method(tmp_path):
    store_field(["a", "b", "c"], problems=3)
    comparison = tbench.report(equivalence=5, details=True)
    assert comparison.render().count("Equivalent p") == 4
    assert len(comparison.to_dict()["equivalence_within"]) == 9
    assert "--equivalence 5" in comparison.render("html")
    comparison.save(tmp_path / "paper")
    assert "Equivalent p" in (tmp_path / "paper/tests.tex").read_text()
    assert "schuirmann1987" in (tmp_path / "paper/references.bib").read_text()
    assert "quivalen" not in tbench.report(details=True).render()


@pytest.mark.parametrize("options", [{"equivalence": 0}, {"equivalence": 100}, {"equivalence": 1, "alpha": 0.5}])
def test_a_margin_that_can_show_nothing_is_refused(options):
    store_both()
    with pytest.raises(TbenchError, match="equivalence"):
        tbench.report(**options)


def test_holms_correction_counts_the_pairs_that_are_still_open():
    assert holm_for_two_sides([(0.01, 0.04)]) == [(0.01, 0.04)]
    assert holm_for_two_sides([(0.001, 0.01), (0.04, 0.5)]) == [(0.002, 0.02), (0.04, 0.5)]
    assert holm_for_two_sides([(0.001, 0.3), (0.04, 0.4)]) == [(0.002, 0.6), (0.08, 0.6)]


def test_the_interval_lies_within_the_margin_just_when_the_tests_reject():
    rng = np.random.default_rng(0)
    for _ in range(500):
        cases, margin = rng.uniform(5, 500), rng.uniform(0, 0.2)
        lead = Lead(rng.normal(0, 0.05), rng.uniform(1.5, 6) / cases, rng.uniform(1, 50), cases)
        (low, high), (lower_p, upper_p) = lead.interval(0.05), lead.one_sided_p_values(margin)
        assert (low > -margin, high < margin) == (lower_p < 0.05, upper_p < 0.05)
