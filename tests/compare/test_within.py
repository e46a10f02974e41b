import numpy as np
import pytest
from msgspec.structs import replace

from support.results import make_result
from tbench.compare.within import Confusion, MissedWork, analyse_nulls, analyse_problem, interval_of
from tbench.model import ClassifierInfo, ProblemInfo

LABELS = "aaaabbbbcc"
WORKS = list("1122334456")
DUMMY = ClassifierInfo("dummy", dummy=True)


def result(predicted, labels=LABELS, works=WORKS, fold=None, repeated=(), **fields):
    """A question mark is no answer."""
    predicted = [None if each == "?" else each for each in predicted]
    made = make_result(labels, predicted, works, classes="abc", folds=fold or [0] * len(labels), **fields)
    return replace(made, cases=replace(made.cases, repeated=list(repeated)))


def analyse(cells, metric="accuracy", focus=None):
    return analyse_problem("p", cells, metric, 0.05, list(cells), focus)


def test_a_standing_averages_scores_and_adds_counts_over_seeds():
    results = [result("bba?bbbbcc"), result("bcaabbbacc", seed=1), result(LABELS, seed=2)]
    [standing] = analyse({"one": results}).classifiers
    assert (standing.score, standing.sd) == pytest.approx((0.8, 0.03**0.5))
    assert (standing.seeds, standing.unanswered, standing.score_without_repeats) == (3, 1, None)
    assert standing.confusion == [[7, 3, 1], [1, 11, 0], [0, 0, 6]]
    assert standing.confusions == [Confusion("a", "b", 3, 12), Confusion("a", "c", 1, 12), Confusion("b", "a", 1, 12)]
    assert standing.most_missed == [
        MissedWork("1", "a", 4, 6, "b"),
        MissedWork("2", "a", 1, 6, "(no answer)"),
        MissedWork("4", "b", 1, 6, "a"),
    ]
    assert standing.interval == interval_of(results, "accuracy", 0.05)


def test_a_predicted_class_with_no_test_case_is_in_the_confusion_matrix():
    [standing] = analyse({"one": [result("acb", "aab", list("123"))]}).classifiers
    assert standing.confusion == [[1, 0, 1], [0, 1, 0], [0, 0, 0]]


def test_the_most_missed_works_of_all_leave_out_dummies():
    within = analyse({"one": [result("aaaabbbbca")], "dummy": [result("a" * 10, classifier=DUMMY)]})
    assert within.most_missed == [MissedWork("6", "c", 1, 1, "a")]


@pytest.mark.parametrize(("repeated", "expected"), [([0, 1], 5 / 8), (range(10), None)])
def test_the_score_without_texts_that_are_also_in_training(repeated, expected):
    within = analyse({"one": [result("aabbbbbbca", repeated=repeated)]})
    assert (within.repeated, within.classifiers[0].score_without_repeats) == (len(repeated), expected)


@pytest.mark.parametrize(
    ("metric", "chance"),
    [("accuracy", 0.4), ("balanced-accuracy", 1 / 3), ("macro-f1", 1 / 3), ("weighted-f1", 0.36), ("f1:c", 1 / 3)],
)
def test_chance_fits_the_metric(metric, chance):
    assert analyse({"one": [result(LABELS)]}, metric).chance == pytest.approx(chance)


@pytest.mark.parametrize("metric", ["accuracy", "macro-f1"])
@pytest.mark.parametrize("fold", [None, [0, 0, 1, 1] * 2 + [0, 1]])
def test_no_figure_depends_on_the_other_columns_or_their_order(metric, fold):
    cells = {name: [result(name, fold=fold)] for name in (LABELS, "bbabbabaca", "ccccccbbcc")}
    everyone, reversed_pair = analyse(cells, metric), analyse(dict(reversed(list(cells.items())[:2])), metric)
    assert everyone.classifiers[:2] == reversed_pair.classifiers[::-1]
    forth, [back] = everyone.pairs[0], reversed_pair.pairs
    assert (forth.p, forth.difference, forth.interval[0]) == (back.p, -back.difference, -back.interval[1])
    assert everyone.test_method.name == ("corrected t test" if fold else "sign-flip test")


def test_a_cell_of_one_seed_is_paired_with_the_seeds_that_have_its_cases():
    deals = [0, 0, 1, 1] * 2 + [0, 1], [1, 1, 0, 0] * 2 + [0, 1], [1, 1, 0, 0] * 2 + [1, 0]
    own = [result(LABELS, fold=deals[0]), result("a" * 10, fold=deals[1], seed=1)]
    shipped, apart = [result("aaaabbbbaa", fold=deals[0])], [result(LABELS, fold=deals[2])]
    [pair] = analyse({"own": own, "shipped": shipped, "apart": apart}).pairs
    assert (pair.first, pair.second, pair.seeds, pair.difference) == ("own", "shipped", 1, pytest.approx(0.2))
    [pair] = analyse({"own": [result(LABELS), result("a" * 10, seed=1)], "shipped": [result("aaaabbbbaa")]}).pairs
    assert (pair.seeds, pair.difference) == (2, pytest.approx(-0.1))


def test_a_focus_is_tested_against_each_other_or_not_at_all():
    cells = {name: [result(LABELS)] for name in "xyz"}
    assert [(pair.first, pair.second) for pair in analyse(cells, focus="y").pairs] == [("y", "x"), ("y", "z")]
    assert (analyse(cells, focus="absent").pairs, analyse(cells, focus="absent").test_method) == ([], None)


def test_one_work_a_class_gets_a_wide_interval():
    [standing] = analyse({"one": [result("abc", "abc", list("123"))]}, "balanced-accuracy").classifiers
    assert standing.interval == pytest.approx((0.025 ** (1 / 3), 1))


@pytest.mark.parametrize(
    ("labels", "works", "metric", "owner"), [("aaa", "111", "accuracy", "problem"), ("aab", "123", "f1:b", "class b")]
)
def test_a_single_test_work_gets_the_reason(labels, works, metric, owner):
    cells = {name: [result(labels, labels, list(works))] for name in "xy"}
    within, [verdict, _] = analyse(cells, metric), analyse_nulls({"p": cells}, metric, 0.05)
    assert within.why_untestable == f"the {owner} has 1 test work, and at least 2 are needed"
    assert (within.classifiers[0].interval, within.pairs, interval_of(cells["x"], metric, 0.05)) == (None, [], None)
    assert (verdict.verdict, verdict.p, verdict.holm_p) == (f"not tested: {within.why_untestable}", None, None)


def test_a_null_verdict_gives_the_score_that_it_tests():
    info = ProblemInfo("p", kind="null", metric="balanced-accuracy")
    cells = {
        "one": [result("a" * 10, problem=info, train_accuracy=0.9)],
        "dummy": [result(LABELS, problem=info, classifier=DUMMY)],
    }
    [verdict] = analyse_nulls({"p": cells}, "official", 0.05)
    assert (verdict.metric, verdict.verdict, verdict.p) == ("balanced-accuracy", "found nothing", 1)
    assert (verdict.score, verdict.chance, verdict.test_accuracy, verdict.gap) == pytest.approx(
        (1 / 3, 1 / 3, 0.4, 0.5)
    )
    assert analyse(cells).pairs == []


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("metric", ["accuracy", "balanced-accuracy", "macro-f1", "weighted-f1", "f1:a"])
def test_any_answers_give_finite_figures_in_order(metric):
    rng = np.random.default_rng(0)
    for _ in range(15):
        work = np.append([0, 3], rng.integers(0, rng.integers(1, 7), rng.integers(0, 9)))
        labels, fold = ["abc"[number % 3] for number in work], (work % rng.integers(1, 3)).tolist()
        answers = labels, "?" * len(work), "c" * len(work), rng.choice(list("abc?"), len(work)).tolist()
        cells = {str(n): [result(each, labels, list(map(str, work)), fold)] for n, each in enumerate(answers)}
        within = analyse(cells, metric)
        assert all(0 <= each.interval[0] <= each.score <= each.interval[1] <= 1 for each in within.classifiers)
        assert all(each.interval[0] <= each.difference <= each.interval[1] for each in within.pairs)
        assert all(0 < each.p <= each.holm_p <= 1 for each in within.pairs)
