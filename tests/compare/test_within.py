"""The statistics within one problem, as the report's JSON gives them."""

import tempfile
from pathlib import Path

import numpy as np
import pytest
from msgspec.structs import replace

import tbench
from support.results import make_result
from tbench.compare.within import analyse_problem
from tbench.metrics import choices
from tbench.model import ClassifierInfo, ProblemInfo
from tbench.results.store import ResultsFolder

LABELS = "aaaabbbbcc"
WORKS = "1122334456"
FOLDS = [0, 0, 1, 1] * 2 + [0, 1]
DUMMY = ClassifierInfo("dummy", dummy=True)
NULL = ProblemInfo("p", kind="null", metric="balanced-accuracy")


def result(predicted, labels=LABELS, works=WORKS, folds=None, repeated=(), **fields):
    """A question mark is no answer."""
    predicted = [None if each == "?" else each for each in predicted]
    made = make_result(labels, predicted, list(works), classes="abc", folds=folds or [0] * len(labels), **fields)
    return replace(made, cases=replace(made.cases, repeated=list(repeated)))


def report(*results, metric="accuracy", **options):
    folder = Path(tempfile.mkdtemp(dir="."))
    for each in results:
        ResultsFolder(folder).save(each)
    return tbench.report(results=folder, metric=metric, **options).to_dict()


def within(*results, **options):
    [problem] = report(*results, **options)["within"]
    return problem


def rows(records):
    return [tuple(record.values()) for record in records]


def test_scores_are_averaged_and_counts_are_added_over_seeds():
    results = result("bba?bbbbcc"), result("bcaabbbacc", seed=1), result(LABELS, seed=2)
    [figures] = within(*results, details=True)["standings"]
    assert figures.keys() - within(*results)["standings"][0].keys() == {"confusions", "most_missed"}
    assert (figures["score"], figures["sd"]) == pytest.approx((0.8, 0.03**0.5))
    assert (figures["seeds"], figures["unanswered"], figures["score_without_repeats"]) == (3, 1, None)
    assert figures["confusion"] == [[7, 3, 1], [1, 11, 0], [0, 0, 6]]
    assert rows(figures["confusions"]) == [("a", "b", 3, 12), ("a", "c", 1, 12), ("b", "a", 1, 12)]
    assert rows(figures["most_missed"]) == [
        ("1", "a", 4, 6, "b"),
        ("2", "a", 1, 6, "(no answer)"),
        ("4", "b", 1, 6, "a"),
    ]


@pytest.mark.parametrize("works", [WORKS, "1" * 10])
def test_a_point_on_a_curve_has_the_interval_of_its_cell(works):
    labels = LABELS if works == WORKS else "a" * 10
    orders = [ClassifierInfo(f"m:order={order}", parameters={"order": order}) for order in "12"]
    answers = "bba?bbbbcc", "bcaabbbacc"
    data = report(*(result(answers[seed], labels, works, classifier=m, seed=seed) for m in orders for seed in (0, 1)))
    intervals = [each["interval"] for each in data["within"][0]["standings"]]
    assert [point["interval"] for point in data["curves"][0]["lines"][0]["points"]] == intervals
    assert (None in intervals) == (works != WORKS)


def test_a_predicted_class_with_no_test_case_is_in_the_confusion_matrix():
    [figures] = within(result("acb", "aab", "123"))["standings"]
    assert figures["confusion"] == [[1, 0, 1], [0, 1, 0], [0, 0, 0]]


def test_the_most_missed_works_of_all_leave_out_dummies():
    problem = within(result("aaaabbbbca"), result("a" * 10, classifier=DUMMY))
    assert rows(problem["most_missed"]) == [("6", "c", 1, 1, "a")]


@pytest.mark.parametrize(("repeated", "expected"), [([0, 1], 5 / 8), (range(10), None)])
def test_the_score_without_texts_that_are_also_in_training(repeated, expected):
    problem = within(result("aabbbbbbca", repeated=repeated))
    assert (problem["repeated"], problem["standings"][0]["score_without_repeats"]) == (len(repeated), expected)


@pytest.mark.parametrize(
    ("metric", "chance"),
    [("accuracy", 0.4), ("balanced-accuracy", 1 / 3), ("macro-f1", 1 / 3), ("weighted-f1", 0.36), ("f1:c", 1 / 3)],
)
def test_chance_fits_the_metric(metric, chance):
    assert within(result(LABELS), metric=metric)["chance"] == pytest.approx(chance)


@pytest.mark.parametrize("metric", ["accuracy", "macro-f1"])
@pytest.mark.parametrize("folds", [None, FOLDS])
def test_no_figure_depends_on_the_other_columns_or_their_order(metric, folds):
    answers = {"x": LABELS, "y": "aabbbabaca", "z": "ccccccbbcc"}
    results = [result(predicted, folds=folds, classifier=name) for name, predicted in answers.items()]
    everyone = within(*results, metric=metric, classifiers=["x", "y", "z"])
    reversed_pair = within(*results, metric=metric, classifiers=["y", "x"], focus="y")
    assert everyone["standings"][:2] == reversed_pair["standings"][::-1]
    forth, [back] = everyone["pairs"][0], reversed_pair["pairs"]
    assert (forth["p"], forth["difference"]) == (back["p"], -back["difference"])
    assert forth["interval"][0] == -back["interval"][1]
    assert everyone["test_method"]["name"] == ("corrected t test" if folds else "sign-flip test")


def test_a_focus_is_tested_against_each_other_or_not_at_all():
    elsewhere = [result(LABELS, classifier=name, problem="q") for name in "xz"]
    data = report(*(result(LABELS, classifier=name) for name in "xyz"), *elsewhere, focus="y")
    with_focus, without = data["within"]
    assert [(pair["first"], pair["second"]) for pair in with_focus["pairs"]] == [("y", "x"), ("y", "z")]
    assert (without["pairs"], without["test_method"]) == ([], None)


def test_one_work_a_class_gets_a_wide_interval():
    [figures] = within(result("abc", "abc", "123"), metric="balanced-accuracy")["standings"]
    assert figures["interval"] == pytest.approx((0.025 ** (1 / 3), 1))


@pytest.mark.parametrize(
    ("labels", "works", "metric", "owner"), [("aaa", "111", "accuracy", "problem"), ("aab", "123", "f1:b", "class b")]
)
def test_a_single_test_work_gets_the_reason(labels, works, metric, owner):
    results = [result(labels, labels, works, classifier=name, problem=info) for name in "xy" for info in ("q", NULL)]
    data = report(*results, metric=metric)
    problem, verdict = data["within"][0], data["null_verdicts"][0]
    assert (problem["problem"], problem["shortage"]) == ("q", f"the {owner} has 1 test work, and at least 2 are needed")
    assert (problem["standings"][0]["interval"], problem["pairs"]) == (None, [])
    assert (verdict["verdict"], verdict["p"], verdict["holm_p"]) == (f"not tested: {problem['shortage']}", None, None)


def test_a_null_verdict_gives_the_score_that_it_tests():
    data = report(
        result("a" * 10, problem=NULL, train_accuracy=0.9),
        result(LABELS, problem=NULL, classifier=DUMMY),
        metric="official",
    )
    [verdict] = data["null_verdicts"]
    assert (verdict["metric"], verdict["verdict"], verdict["p"]) == ("balanced-accuracy", "found nothing", 1)
    figures = [verdict[name] for name in ("score", "chance", "test_accuracy", "gap")]
    assert figures == pytest.approx([1 / 3, 1 / 3, 0.4, 0.5])


def test_no_pair_is_tested_on_a_null_problem():
    data = report(*(result(LABELS, classifier=name, problem=info) for name in "xy" for info in ("q", NULL)))
    assert {each["problem"]: len(each["pairs"]) for each in data["within"]} == {"q": 1, "p": 0}


def analyse(cells, metric="accuracy"):
    """Skip the choosing of results, so that a cell can hold any of them."""
    return analyse_problem("p", cells, metric, 0.05, list(cells))


def test_a_cell_of_one_seed_is_paired_with_the_seeds_that_have_its_cases():
    splits = FOLDS, [1, 1, 0, 0] * 2 + [0, 1], [1, 1, 0, 0] * 2 + [1, 0]
    own = [result(LABELS, folds=splits[0]), result("a" * 10, folds=splits[1], seed=1)]
    shipped, apart = [result("aaaabbbbaa", folds=splits[0])], [result(LABELS, folds=splits[2])]
    [pair] = analyse({"own": own, "shipped": shipped, "apart": apart}).pairs
    assert (pair.first, pair.second, pair.seeds, pair.difference) == ("own", "shipped", 1, pytest.approx(0.2))
    [pair] = analyse({"own": [result(LABELS), result("a" * 10, seed=1)], "shipped": [result("aaaabbbbaa")]}).pairs
    assert (pair.seeds, pair.difference) == (2, pytest.approx(-0.1))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("metric", [choice.replace("CLASS", "a") for choice in choices()])
def test_any_answers_give_finite_figures_in_order(metric):
    rng = np.random.default_rng(0)
    for _ in range(15):
        work = np.append([0, 3, 1, 4], rng.integers(0, rng.integers(1, 7), rng.integers(0, 9)))
        labels, folds = ["abc"[number % 3] for number in work], (work % rng.integers(1, 3)).tolist()
        answers = labels, "?" * len(work), "c" * len(work), rng.choice(list("abc?"), len(work)).tolist()
        cells = {
            str(n): [result(each, labels, map(str, work), folds, scores=rng.integers(0, n + 1, (len(work), 3)))]
            for n, each in enumerate(answers)
        }
        problem, low = analyse(cells, metric), -1 if metric == "mcc" else 0
        assert all(low <= each.interval[0] <= each.score <= each.interval[1] <= 1 for each in problem.classifiers)
        assert all(each.interval[0] <= each.difference <= each.interval[1] for each in problem.pairs)
        assert all(0 < each.p <= each.holm_p <= 1 for each in problem.pairs)
