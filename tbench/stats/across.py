"""Tests over several problems, after Demšar (2006). Scores have a row a problem, and higher is better."""

import math
from collections.abc import Sequence

import numpy as np
from msgspec import Struct
from scipy import special, stats

from tbench.metrics import Floats
from tbench.stats.paired import sign_flip

# Scores that are equal but for rounding must tie.
_SIGNIFICANT_DIGITS = 12
_EXACT_UP_TO = 13


class Friedman(Struct, frozen=True):
    """`p` is that of Iman and Davenport's `f`. None stands for a figure that is not defined."""

    chi2: float
    chi2_tie_corrected: float | None
    f: float | None
    degrees_of_freedom: tuple[int, int]
    p: float


def _rounded(values: Floats, scale: Floats) -> Floats:
    largest = float(np.abs(scale).max(initial=0))
    return np.round(values / 10 ** math.ceil(math.log10(largest)), _SIGNIFICANT_DIGITS) if largest else values


def ranks(scores: Floats) -> Floats:
    """1 is best, and ties are averaged."""
    return np.array([stats.rankdata(-_rounded(row, row)) for row in scores]).reshape(scores.shape)


def friedman(scores: Floats) -> Friedman:
    """SciPy's version needs three classifiers, and gives only the statistic that is corrected for ties."""
    ranked = ranks(scores)
    n, k = ranked.shape
    between = n * float(((ranked.mean(axis=0) - (k + 1) / 2) ** 2).sum())
    total = float(((ranked - (k + 1) / 2) ** 2).sum())
    chi2 = 12 * between / (k * (k + 1))
    corrected = n * (k - 1) * between / total if total else None
    freedom = k - 1, (k - 1) * (n - 1)
    if math.isclose(chi2, n * (k - 1)):
        # Every problem ranks them alike. F is then infinite, so p is the exact chance of such agreement.
        return Friedman(chi2, corrected, None, freedom, math.exp(-(n - 1) * math.lgamma(k + 1)))
    f = (n - 1) * chi2 / (n * (k - 1) - chi2)
    return Friedman(chi2, corrected, f, freedom, float(stats.f.sf(f, *freedom)))


def critical_difference(classifiers: int, problems: int, alpha: float) -> float:
    """Nemenyi's."""
    q = float(stats.studentized_range.ppf(1 - alpha, classifiers, np.inf)) / math.sqrt(2)
    return q * math.sqrt(classifiers * (classifiers + 1) / (6 * problems))


def nemenyi_groups(mean_ranks: Sequence[float], difference: float) -> list[tuple[int, int]]:
    """The first and last place of each longest run, among sorted mean ranks, that spans no more than `difference`."""
    groups: list[tuple[int, int]] = []
    for first, rank in enumerate(mean_ranks):
        last = max(place for place, other in enumerate(mean_ranks) if other - rank <= difference)
        if last > first and (not groups or last > groups[-1][1]):
            groups.append((first, last))
    return groups


def _differences(one: Floats, other: Floats) -> Floats:
    return _rounded(one - other, np.append(one, other))


def wins_ties_losses(one: Floats, other: Floats) -> tuple[int, int, int]:
    differences = _differences(one, other)
    return int((differences > 0).sum()), int((differences == 0).sum()), int((differences < 0).sum())


def signed_ranks(one: Floats, other: Floats) -> Floats:
    """Their sum is the direction of Wilcoxon's test, which need not be that of the mean difference.

    As in Demšar, the ranks of ties are split between the two sides, and of an odd number of ties one is dropped.
    """
    differences = _differences(one, other)
    ties = np.flatnonzero(differences == 0)
    differences = np.delete(differences, ties[: len(ties) % 2])
    return np.asarray(np.sign(differences) * stats.rankdata(np.abs(differences)))


def wilcoxon(one: Floats, other: Floats) -> float:
    """The two-sided signed-rank test."""
    ranked = signed_ranks(one, other)
    if len(ranked) > _EXACT_UP_TO and ranked.any():
        return float(stats.wilcoxon(ranked, zero_method="zsplit").pvalue)
    return sign_flip(ranked)  # The same exact test as SciPy's, which takes seconds a pair when there are ties.


def mean_difference(one: Floats, other: Floats, alpha: float) -> tuple[float, tuple[float, float] | None]:
    """With Student's interval, unless the differences are all alike and so show no spread."""
    differences = one - other
    mean = math.fsum(differences) / len(differences)
    if not np.ptp(_differences(one, other)):
        return mean, None
    error = float(np.sort(differences).std(ddof=1)) / math.sqrt(len(differences))
    reach = -float(special.stdtrit(len(differences) - 1, alpha / 2)) * error
    return mean, (mean - reach, mean + reach)


def smallest_attainable_p(problems: int, comparisons: int) -> float:
    """After Holm's correction, for a classifier that wins on every problem."""
    return min(comparisons * 2.0 ** (1 - problems), 1.0)
