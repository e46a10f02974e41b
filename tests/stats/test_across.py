import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import tbench
from support import SHARED
from tbench.stats import across
from tbench.stats.paired import holm

DEMSAR = SHARED / "figures/demsar2006.csv"


@pytest.mark.skipif(not DEMSAR.exists(), reason=f"Demšar's table is not in {SHARED}")
def test_demsars_example():
    report = tbench.report(scores=DEMSAR).to_dict()
    ranks = {each["name"]: round(each["mean_rank"], 3) for each in report["classifiers"]}
    assert list(ranks.items()) == [("C4.5+m+cf", 1.964), ("C4.5+m", 2.0), ("C4.5+cf", 2.893), ("C4.5", 3.143)]
    friedman = report["friedman"]
    assert [round(friedman[key], 2) for key in ("chi2", "chi2_tie_corrected", "f")] == [9.28, 10.23, 3.69]
    assert round(friedman["p"], 4) == 0.0198
    assert round(report["critical_difference"], 2) == 1.25
    assert round(tbench.report(scores=DEMSAR, alpha=0.1).to_dict()["critical_difference"], 2) == 1.12


@pytest.mark.parametrize("seed", range(3))
def test_friedman_equals_scipys(seed):
    scores = np.random.default_rng(seed).integers(0, 6, (8, 4)).astype(float)
    assert across.friedman(scores).chi2_tie_corrected == pytest.approx(stats.friedmanchisquare(*scores.T).statistic)


def test_friedmans_p_is_exact_when_every_problem_agrees():
    test = across.friedman(np.array([[3.0, 2, 1]] * 4))
    assert (test.chi2, test.f, test.degrees_of_freedom, test.p) == (8, None, (2, 6), pytest.approx(1 / 6**3))


@pytest.mark.parametrize(
    ("differences", "p"),
    [
        ([1, 2, 3, 4, 5, 6], 2 / 64),
        ([-1, 2, 3, 4, 5, 6], 4 / 64),
        ([1, -1, 2, 3, 4], 6 / 32),
        ([-1, 2, 3, 4], 4 / 16),
        ([0, 0, 0], 1),
        ([0] * 20, 1),
        (range(1, 14), 2 / 2**13),
        (range(1, 15), 2 / 2**14),
        ([-1, -2, *range(3, 21)], 10 / 2**20),
    ],
)
def test_wilcoxon_is_two_sided_at_every_size(differences, p):
    one, other = np.array(differences, float), np.zeros(len(differences))
    assert across.wilcoxon(one, other) == across.wilcoxon(other, one) == pytest.approx(p)


@pytest.mark.parametrize("size", [14, 30, 50, 51])
@pytest.mark.parametrize("spread", [3, 40, 10**6])
def test_wilcoxon_agrees_with_scipy(size, spread):
    rng = np.random.default_rng(size + spread)
    for zeros in (0, 2, 4):
        differences = rng.integers(1, spread, size) * rng.choice([-1.0, 1, 1], size)
        differences[:zeros] = 0
        expected = stats.wilcoxon(differences, zero_method="zsplit").pvalue
        assert across.wilcoxon(differences, np.zeros(size)) == pytest.approx(expected)


@pytest.mark.parametrize(("k", "alpha"), [(2, 0.05), (3, 0.9), (17, 0.001), (500, 0.05)])
def test_the_critical_difference_agrees_with_scipy(k, alpha):
    expected = stats.studentized_range.ppf(1 - alpha, k, np.inf) * (k * (k + 1) / 120) ** 0.5
    assert across.critical_difference(k, 10, alpha) == pytest.approx(expected)


def test_wilcoxon_with_tied_ranks_is_normal_above_thirteen_problems():
    one = np.array([1.0] * 11 + [-1.0] * 3)
    assert across.wilcoxon(one, 0 * one) == pytest.approx(2 * stats.norm.sf(8 / 14**0.5))
    assert across.wilcoxon(one[1:], np.zeros(13)) == pytest.approx(stats.binomtest(3, 13).pvalue)


@pytest.mark.parametrize(("ties", "ranks"), [(0, [-1, 2]), (1, [-1, 2]), (2, [0, 0, -3, 4]), (3, [0, 0, -3, 4])])
def test_of_an_odd_number_of_ties_one_is_dropped(ties, ranks):
    one = np.array([0.1 + 0.2] * ties + [0.2, 0.5])
    assert across.signed_ranks(one, np.full(len(one), 0.3)).tolist() == ranks


def test_wins_ties_and_losses():
    one = np.array([0.1 + 0.2, 0.3, 0.4, 0.5, 0.6, 0.1])
    assert across.wins_ties_losses(one, np.full(6, 0.3)) == (3, 2, 1)


def test_the_mean_difference_has_students_interval():
    one, other = np.array([0.9, 0.7, 0.85, 0.6]), np.array([0.8, 0.72, 0.7, 0.55])
    mean, interval = across.mean_difference(one, other, 0.1)
    assert (mean, *interval) == pytest.approx((0.07, *stats.ttest_rel(one, other).confidence_interval(0.9)))


@pytest.mark.parametrize("scores", [[0.5], [0.2, 0.7, 0.8]])
def test_differences_without_spread_have_no_interval(scores):
    assert across.mean_difference(np.array(scores) + 0.1, np.array(scores), 0.05) == (pytest.approx(0.1), None)


def test_scores_that_differ_only_by_rounding_tie():
    assert across.ranks(np.array([[0.1 + 0.2, 0.3, 0.2]])).tolist() == [[1.5, 1.5, 3]]


def test_holm_steps_down():
    assert holm([0.04, 0.01, 0.03, 0.6]) == pytest.approx([0.09, 0.04, 0.09, 0.6])


def test_eleven_problems_can_not_tell_eleven_classifiers_apart():
    assert round(across.smallest_attainable_p(11, 55), 3) == 0.054


@given(st.lists(st.floats(1, 9), min_size=2, max_size=9).map(sorted), st.floats(0.1, 5))
def test_a_bar_joins_just_those_within_the_critical_difference(ranks, difference):
    bars = across.nemenyi_groups(ranks, difference)
    for one in range(len(ranks)):
        for other in range(one + 1, len(ranks)):
            is_joined = any(first <= one and other <= last for first, last in bars)
            assert is_joined == (ranks[other] - ranks[one] <= difference)
