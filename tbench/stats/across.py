"""Compare classifiers across several problems, as Demšar (2006) recommends.

A matrix of scores has a row for each problem and a column for each classifier. Higher is better throughout.
"""

import math
from collections.abc import Sequence
from functools import cache

import numpy as np
from msgspec import Struct
from scipy import special

from tbench.metrics import Floats, count_below
from tbench.stats.equivalence import Lead
from tbench.stats.intervals import Interval
from tbench.stats.paired import sign_flip

_SIGNIFICANT_DIGITS = 12
_WILCOXON_EXACT_UP_TO = 13
_WILCOXON_EXACT_WITHOUT_TIES_UP_TO = 50


class Friedman(Struct, frozen=True):
    """The outcome of Friedman's test. `p` is that of Iman and Davenport's `f`. A figure that is undefined is None."""

    chi2: float
    chi2_tie_corrected: float | None
    f: float | None
    degrees_of_freedom: tuple[int, int]
    p: float


def ranks(scores: Floats) -> Floats:
    """Rank the classifiers on each problem. The best has rank 1, and those that tie share their mean rank."""
    return np.array([_ranked(-_rounded(row, row)) for row in scores]).reshape(scores.shape)


def friedman(scores: Floats) -> Friedman:
    """Test whether the mean ranks differ at all, by Friedman's test with Iman and Davenport's (1980) statistic.

    SciPy's version needs three classifiers, and gives only the statistic that is corrected for ties.
    """
    ranked = ranks(scores)
    n, k = ranked.shape
    squares_between = n * float(((ranked.mean(axis=0) - (k + 1) / 2) ** 2).sum())
    squares_in_all = float(((ranked - (k + 1) / 2) ** 2).sum())
    chi2 = 12 * squares_between / (k * (k + 1))
    tie_corrected = n * (k - 1) * squares_between / squares_in_all if squares_in_all else None
    dof = k - 1, (k - 1) * (n - 1)
    if math.isclose(chi2, n * (k - 1)):
        # Every problem ranks them alike. F is then infinite, so p is the exact chance of such agreement.
        return Friedman(chi2, tie_corrected, None, dof, math.exp(-(n - 1) * math.lgamma(k + 1)))
    f = (n - 1) * chi2 / (n * (k - 1) - chi2)
    return Friedman(chi2, tie_corrected, f, dof, float(special.fdtrc(*dof, f)))


def critical_difference(n_classifiers: int, n_problems: int, alpha: float) -> float:
    """Return the gap between two mean ranks beyond which Nemenyi's test finds that the classifiers differ."""
    q = _studentized_range(n_classifiers, alpha) / math.sqrt(2)
    return q * math.sqrt(n_classifiers * (n_classifiers + 1) / (6 * n_problems))


@cache
def _studentized_range(k: int, alpha: float) -> float:
    """Return the value that the range of k standard normal variables exceeds with probability `alpha`.

    `scipy.stats` has this too, but takes longer to import than the rest of a small report takes to make.
    """
    least, step = np.linspace(-12, 12, 1201, retstep=True)
    weights = k * np.exp(-(least**2) / 2) / math.sqrt(2 * math.pi) * step
    low, high = 0.0, 20.0
    while high - low > 1e-12:
        middle = (low + high) / 2
        chance_within = weights @ (special.ndtr(least + middle) - special.ndtr(least)) ** (k - 1)
        low, high = (middle, high) if chance_within < 1 - alpha else (low, middle)
    return low


def nemenyi_groups(mean_ranks: Sequence[float], difference: float) -> list[tuple[int, int]]:
    """Return the first and last place of each longest run of the sorted mean ranks that spans at most `difference`."""
    groups: list[tuple[int, int]] = []
    for first, rank in enumerate(mean_ranks):
        last = max(place for place, other in enumerate(mean_ranks) if other - rank <= difference)
        if last > first and (not groups or last > groups[-1][1]):
            groups.append((first, last))
    return groups


def wilcoxon(one: Floats, other: Floats) -> float:
    """Return the two-sided p of Wilcoxon's signed-rank test of two classifiers' scores.

    The p is that of SciPy's `wilcoxon` with `zero_method="zsplit"`, which is too slow for a page's thousands of pairs.
    """
    ranked = signed_ranks(one, other)
    n, n_zeros, total = len(ranked), int((ranked == 0).sum()), abs(float(ranked.sum()))
    if n <= _WILCOXON_EXACT_UP_TO or n_zeros == n:
        return sign_flip(ranked)
    if n <= _WILCOXON_EXACT_WITHOUT_TIES_UP_TO and len(set(np.abs(ranked).tolist()) - {0}) == n:
        smaller_sum = round((n * (n + 1) / 2 - total) / 2)
        return min(2 * float(_rank_sum_distribution(n)[smaller_sum]), 1.0)
    squares = float(ranked @ ranked) + n_zeros * ((n_zeros + 1) / 2) ** 2
    return 2 * float(special.ndtr(-total / math.sqrt(squares)))


@cache
def _rank_sum_distribution(n: int) -> Floats:
    """Return the chance that a random subset of the ranks 1 to n adds up to at most 0, 1, 2 and so on."""
    chances = np.ones(1)
    for rank in range(1, n + 1):
        chances = (np.pad(chances, (0, rank)) + np.pad(chances, (rank, 0))) / 2
    return np.cumsum(chances)


def signed_ranks(one: Floats, other: Floats) -> Floats:
    """Rank the differences by size, and give each rank the sign of its difference.

    Their sum is the direction of Wilcoxon's test, which need not be that of the mean difference. As in Demšar, the
    ranks of ties are split between the two sides, and of an odd number of ties one is dropped.
    """
    differences = _rounded_differences(one, other)
    ties = np.flatnonzero(differences == 0)
    differences = np.delete(differences, ties[: len(ties) % 2])
    return np.asarray(np.sign(differences) * _ranked(np.abs(differences)))


def wins_ties_losses(one: Floats, other: Floats) -> tuple[int, int, int]:
    """Count the problems on which the first classifier scores higher than the other, the same, and lower."""
    differences = _rounded_differences(one, other)
    return int((differences > 0).sum()), int((differences == 0).sum()), int((differences < 0).sum())


def mean_lead(one: Floats, other: Floats) -> Lead:
    """Return the mean difference, whose standard error is 0 if the differences are all alike."""
    differences = one - other
    sd = float(np.sort(differences).std(ddof=1)) if np.ptp(_rounded_differences(one, other)) else 0.0
    return Lead(math.fsum(differences) / len(differences), sd / math.sqrt(len(differences)), len(differences) - 1)


def mean_difference(one: Floats, other: Floats, alpha: float) -> tuple[float, Interval | None]:
    """Return the mean difference and Student's interval, which is None if the differences are all alike."""
    lead = mean_lead(one, other)
    return lead.value, lead.interval(alpha / 2) if lead.standard_error else None


def smallest_attainable_p(n_problems: int, n_comparisons: int) -> float:
    """Return Wilcoxon's p, after Holm's correction, for a classifier that wins on every problem."""
    return min(n_comparisons * 2.0 ** (1 - n_problems), 1.0)


def _ranked(values: Floats) -> Floats:
    """Rank the values from 1 for the least. Those that tie share their mean rank."""
    return count_below(values, values) + 0.5


def _rounded_differences(one: Floats, other: Floats) -> Floats:
    return _rounded(one - other, np.append(one, other))


def _rounded(values: Floats, scale: Floats) -> Floats:
    """Rescale and round the values, so that those tie which differ only by rounding error at the size of `scale`."""
    largest = float(np.abs(scale).max(initial=0))
    return np.round(values / 10 ** math.ceil(math.log10(largest)), _SIGNIFICANT_DIGITS) if largest else values
