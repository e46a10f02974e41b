"""Each interval and test against SciPy's, or against a slow and obvious version."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from scipy import stats

from tbench.metrics import METRICS, Scorer
from tbench.stats.intervals import EncodedPredictions, add_seed_variance, estimate, score_interval, variance_inflation
from tbench.stats.paired import paired_test, sign_flip
from tbench.stats.shuffle import shuffle_test

ACCURACY = Scorer("accuracy", 2)
SCORERS = {name: Scorer(name, 3, 1 if entry.takes_class else None) for name, entry in METRICS.items()}
each_metric = pytest.mark.parametrize("scorer", SCORERS.values(), ids=SCORERS)


def predictions(right, sizes=1, folds=1):
    """Works of two classes in turn, with these numbers of right cases."""
    sizes = np.broadcast_to(sizes, len(right))
    work = np.repeat(np.arange(len(right)), sizes)
    is_right = np.concatenate([np.arange(size) < count for count, size in zip(right, sizes, strict=True)])
    return EncodedPredictions(work, work % 2, np.where(is_right, work % 2, 1 - work % 2), len(right), folds)


def scored(*arguments, **options):
    return estimate([predictions(*arguments, **options)], ACCURACY)


def noisy(seed, accuracy, works=9, folds=1):
    """Unequal works of three classes, with some cases unanswered."""
    rng, work = np.random.default_rng(seed), np.repeat(np.arange(works), np.resize([3, 4, 5, 6], works))
    predicted = np.where(rng.random(len(work)) < accuracy, work % 3, rng.integers(0, 4, len(work)))
    scores = np.eye(4, 3)[predicted] + rng.integers(0, 3, (len(work), 3))
    return EncodedPredictions(work, work % 3, predicted, works, folds, scores)


def score_of(scorer, run, **changes):
    return float(scorer.score(replace(run, **changes).counts(scorer)))


@each_metric
def test_influence_is_that_of_leaving_each_work_out(scorer):
    run = noisy(0, 0.5)
    without = [score_of(scorer, run.only(np.flatnonzero(run.work != work))) for work in range(9)]
    stratum = 3 if scorer.name in ("balanced-accuracy", "macro-f1", "roc-auc") else 9
    expected = (score_of(scorer, run) - np.array(without)) * (1 - 1 / stratum) ** 0.5
    assert estimate([run], scorer).influence == pytest.approx(expected)


@each_metric
def test_so_is_that_of_works_with_several_classes(scorer):
    run = noisy(0, 0.5)
    run = replace(run, work=np.random.default_rng(0).permutation(run.work))
    without = [score_of(scorer, run.only(np.flatnonzero(run.work != work))) for work in range(9)]
    expected = (score_of(scorer, run) - np.array(without)) * (8 / 9) ** 0.5
    assert estimate([run], scorer).influence == pytest.approx(expected)


def test_on_works_of_one_case_the_variance_of_an_auc_is_delongs():
    rng, true, scorer = np.random.default_rng(0), np.repeat([0, 1], [30, 12]), Scorer("roc-auc", 2)
    scores = true + rng.normal(size=42)
    wins = scores[true == 1][:, None] > scores[true == 0]
    expected = wins.mean(axis=1).var(ddof=1) / 12 + wins.mean(axis=0).var(ddof=1) / 30
    run = EncodedPredictions(np.arange(42), true, true, 42, scores=scorer.against_rest(np.c_[-scores, scores]))
    assert np.linalg.norm(estimate([run], scorer).influence) ** 2 == pytest.approx(expected)


@pytest.mark.parametrize("named", [0, 1, 5])
def test_a_precision_rests_on_the_cases_predicted_as_its_class(named):
    true = np.repeat([0, 1], 200)
    run = EncodedPredictions(np.arange(400), true, (np.arange(400) >= named).astype(int), 400)
    low = stats.binomtest(named, named).proportion_ci().low if named else 0
    assert score_interval(estimate([run], Scorer("precision", 2, 0)), 0.05) == pytest.approx((low, 1))


def test_a_precision_from_three_cases_is_not_found_better_than_one_from_many():
    true, cases = np.repeat([0, 1], [140, 260]), np.arange(400)
    few, many = (
        estimate([EncodedPredictions(cases, true, (cases >= named).astype(int), 400, 5)], Scorer("precision", 2, 0))
        for named in (3, 200)
    )
    assert paired_test(few, many, 0.05).p == paired_test(many, few, 0.05).p > 0.3


@pytest.mark.parametrize("right", [20, 100, 180, 200])
def test_between_two_equal_classes_matthews_correlation_is_accuracy_stretched(right):
    run = predictions(np.arange(200) < right)
    expected = 2 * np.array(score_interval(estimate([run], ACCURACY), 0.05)) - 1
    assert score_interval(estimate([run], Scorer("mcc", 2)), 0.05) == pytest.approx(expected, abs=0.005)


def test_classes_of_one_work_are_pooled():
    work = np.repeat(np.arange(3), 4)
    run = EncodedPredictions(work, work, np.array([0, 0, 0, 0, 1, 1, 0, 0, 2, 0, 0, 0]), 3)
    estimated = estimate([run], Scorer("balanced-accuracy", 3))
    assert (np.linalg.norm(estimated.influence), estimated.dof) == pytest.approx((stats.sem([1, 0.5, 0.25]), 2))


def test_each_class_mean_costs_a_degree_of_freedom():
    assert estimate([predictions([1, 2, 3, 3], 3)], Scorer("balanced-accuracy", 2)).dof == pytest.approx(2)


def test_unequal_works_count_for_fewer():
    estimated = scored([5, 1, 1, 0], [7, 1, 1, 1])
    assert (estimated.effective_works, estimated.dof) == pytest.approx((100 / 52, 100 / 52 * 3 / 4))


@pytest.mark.parametrize("right", [0, 1, 150, 199, 200])
def test_works_of_one_case_get_clopper_and_pearsons_interval(right):
    expected = stats.binomtest(right, 200).proportion_ci(0.9)
    assert score_interval(scored(np.arange(200) < right), 0.1) == pytest.approx(expected, abs=3e-4)


def test_with_no_errors_only_the_works_count():
    assert score_interval(scored([50] * 4, 50), 0.05) == pytest.approx((0.025 ** (1 / 4), 1))


def test_scattered_errors_give_a_narrower_interval_than_clustered_ones():
    scattered, clustered = (np.ptp(score_interval(scored(right, 10), 0.05)) for right in ([8] * 10, [0, 0] + [10] * 8))
    assert 0.16 < scattered < 0.2 < 0.5 < clustered


def test_the_factor_for_shared_training_works():
    assert [variance_inflation(folds) for folds in (1, 2, 3, 5, 6, 400)] == [1, 3, 2.5, 2.25, 2.5, 2.5]


@given(st.lists(st.integers(-4, 4), min_size=1, max_size=12))
def test_the_sign_flip_counts_every_pattern_of_signs(differences):
    sums = np.array(list(itertools.product([1, -1], repeat=len(differences)))) @ differences
    assert sign_flip(np.array(differences) / 7) == pytest.approx(np.mean(abs(sums) >= abs(sum(differences))))


@pytest.mark.parametrize(("wins", "losses", "error"), [(15, 5, 1e-9), (16, 5, 0.08), (40, 22, 0.03), (560, 480, 0.01)])
def test_on_works_of_one_case_the_paired_test_is_mcnemars(wins, losses, error):
    one, other = scored([1] * wins + [0] * losses + [1, 0]), scored([0] * wins + [1] * losses + [1, 0])
    assert paired_test(one, other, 0.05).p == pytest.approx(stats.binomtest(wins, wins + losses).pvalue, rel=error)


def test_the_sign_flip_of_many_unequal_works_is_scipys():
    differences = np.random.default_rng(0).standard_t(2, 40) + 0.5
    expected = stats.permutation_test((differences,), np.sum, permutation_type="samples", rng=0).pvalue
    assert sign_flip(differences) == pytest.approx(expected, abs=0.006)


@pytest.mark.parametrize("name", [name for name, entry in METRICS.items() if not entry.uses_scores])
def test_the_paired_test_is_that_of_exchanging_works(name):
    scorer, one, other = SCORERS[name], noisy(1, 0.7), noisy(2, 0.45)

    def gap(exchanged):
        first, second = (np.where(exchanged, b.predicted, a.predicted) for a, b in ((one, other), (other, one)))
        return abs(score_of(scorer, one, predicted=first) - score_of(scorer, one, predicted=second))

    gaps = np.array([gap(np.array(pattern)[one.work]) for pattern in itertools.product([0, 1], repeat=9)])
    p = paired_test(estimate([one], scorer), estimate([other], scorer), 0.05).p
    assert p == pytest.approx(np.mean(gaps >= gaps[0] - 1e-12), abs=0.01)


@each_metric
@pytest.mark.parametrize("folds", [1, 3])
def test_a_differences_interval_agrees_with_its_test_either_way_round(scorer, folds):
    for seed in range(12):
        one, other = (estimate([noisy(seed + 99 * own, own / 10, 6, folds)], scorer) for own in (9, 5))
        p = paired_test(one, other, 0.05).p
        for alpha in (p * 0.99, min(p * 1.01, 0.999)):
            forth, back = paired_test(one, other, alpha), paired_test(other, one, alpha)
            low, high = forth.interval
            assert scorer.metric.lowest - 1 <= low <= forth.value <= high <= 1 - scorer.metric.lowest
            assert (low > 0 or high < 0) == (p <= alpha)
            assert (back.value, back.interval, back.p) == (-forth.value, (-high, -low), p)


def test_two_that_always_agree_may_still_differ():
    difference = paired_test(scored([1] * 50), scored([1] * 50), 0.05)
    half_width = stats.t.ppf(0.975, 49) * 2**0.5 / 50
    assert (difference.value, difference.p, *difference.interval) == pytest.approx((0, 1, -half_width, half_width))


@pytest.mark.parametrize("folds", [1, 3])
def test_seeds_that_change_nothing_change_no_figure(folds):
    def figures(first, second):
        one, other = (
            estimate([noisy(n, 0.7 / n, 9, folds)] * s, SCORERS["macro-f1"]) for n, s in ((1, first), (2, second))
        )
        difference = paired_test(one, other, 0.05)
        return *score_interval(one, 0.05), difference.p, *difference.interval, shuffle_test(other, 99)

    assert figures(5, 5) == pytest.approx(figures(1, 1))
    assert figures(1, 5) == pytest.approx(figures(1, 1))


def test_a_lucky_seed_is_no_evidence_however_many_the_works():
    steady = scored(np.arange(2000) < 1600)
    erratic = estimate([predictions(np.arange(2000) < right) for right in (1500, 1600, 1900)], ACCURACY)
    expected = stats.ttest_1samp([0.75, 0.8, 0.95], 0.8).pvalue
    assert paired_test(erratic, steady, 0.05).p == pytest.approx(expected, abs=0.01)
    assert score_interval(erratic, 0.05)[0] < 0.6


def test_seeds_add_their_variance_with_satterthwaites_degrees_of_freedom():
    assert add_seed_variance(2, 8, np.array([0, 2.0])) == pytest.approx((3, 9 / (4 / 8 + 1)))


def test_seeds_that_hold_out_other_works_do_not_enlarge_the_test_set():
    run = predictions([3, 1, 2, 0], 3)
    halves = [EncodedPredictions(run.work + start, run.true, run.predicted, 8) for start in (0, 4)]
    alone, both = estimate(halves[:1], ACCURACY), estimate(halves, ACCURACY)
    assert score_interval(both, 0.05) == pytest.approx(score_interval(alone, 0.05))
    assert np.linalg.norm(both.influence) == pytest.approx(np.linalg.norm(alone.influence))
    assert (alone.is_one_split, both.is_one_split) == (True, False)


@each_metric
@pytest.mark.parametrize(("folds", "factor"), [(1, 1), (2, 3)])
def test_the_shuffle_test_is_that_of_every_permutation_of_the_labels(scorer, folds, factor):
    run = noisy(3, 0.25, 6, folds)
    orders = set(itertools.permutations([0, 1, 2] * 2))
    scores = np.array([score_of(scorer, run, true=np.array(order)[run.work]) for order in orders])
    widened = scores.mean() + (scores - scores.mean()) * factor**0.5
    expected = np.mean(widened >= score_of(scorer, run) - 1e-12)
    assert shuffle_test(estimate([run], scorer)) == pytest.approx(expected, abs=0.025)


def test_the_shuffle_test_of_many_works_is_near_fishers():
    expected = stats.fisher_exact([[160, 140], [140, 160]], alternative="greater").pvalue
    assert shuffle_test(scored(np.arange(600) < 320)) == pytest.approx(expected, rel=0.4)


@pytest.mark.parametrize("works", [20, 2000])
def test_always_naming_one_class_finds_nothing(works):
    assert shuffle_test(scored(np.arange(works) % 2)) == 1
