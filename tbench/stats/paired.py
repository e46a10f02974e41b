"""Test whether two classifiers differ on one problem, and correct for testing many pairs."""

import math
from collections.abc import Sequence
from itertools import combinations
from typing import TypeVar

import numpy as np
from msgspec import Struct
from scipy import special

from tbench.metrics import Floats, Scorer
from tbench.stats.equivalence import Lead
from tbench.stats.intervals import EncodedPredictions, Estimate, Interval, add_seed_variance

T = TypeVar("T")

_PRIOR_DISAGREEMENTS = 2.0
_COMPLEX_STEP = 2.0**-100
_RELATIVE_TOLERANCE = 1e-9
_MOST_ENUMERATED = 10
# Each row is one of the patterns of signs that so many differences can have.
_SIGNS = 1.0 - 2 * (np.arange(2**_MOST_ENUMERATED)[:, None] >> np.arange(_MOST_ENUMERATED) & 1)


class Difference(Struct, frozen=True):
    """One score less another, over this number of `seeds`. The `interval` excludes 0 just when `p` is at most alpha."""

    value: float
    interval: Interval
    p: float
    seeds: int


def paired_test(one: Estimate, other: Estimate, alpha: float) -> Difference:
    """Test the difference between two scores, two-sided, with the work as the unit.

    This is a sign-flip test where it can be. Otherwise it is a t test with the jackknife's variance, which under
    cross-validation has Nadeau and Bengio's (2003) correction. The two classifiers' runs must be on the same cases,
    in order, except that a single run is paired with each of the other's.
    """
    lead, by_seed = paired_lead(one, other), one.scores - other.scores
    value = lead.value
    p = 2 * float(special.stdtr(lead.dof, -abs(value) / lead.standard_error))
    half_width = -float(special.stdtrit(lead.dof, alpha / 2)) * lead.standard_error
    near, far = abs(value) - half_width, abs(value) + half_width
    if can_flip_signs(one) and can_flip_signs(other):
        sign_flip_p = sign_flip(_differences_by_work(one, other))
        # Flipping the works' signs can't see luck that a seed brings to every work at once, but the t test can.
        p = max(sign_flip_p, p) if len(by_seed) > 1 and np.ptp(by_seed) else sign_flip_p
        if (near > 0) != (p <= alpha):
            near = _test_based_limit(abs(value), p, alpha)
    low, high = (near, far) if value >= 0 else (-far, -near)
    widest = 1.0 - one.scorer.metric.lowest
    return Difference(value, (max(low, -widest), min(high, widest)), p, len(by_seed))


def can_flip_signs(estimated: Estimate) -> bool:
    """Return whether works' answers can be exchanged with another classifier's. Scores have no common scale."""
    return estimated.is_one_split and not estimated.scorer.metric.uses_scores


def paired_lead(one: Estimate, other: Estimate) -> Lead:
    """Return the difference between two scores, with its standard error over the works and the seeds."""
    between_works = _variance_of_difference(one, other)
    variance, dof = add_seed_variance(between_works, min(one.dof, other.dof), one.scores - other.scores)
    cases = min(one.effective_cases / one.span, other.effective_cases / other.span)
    return Lead(one.score - other.score, math.sqrt(variance), dof, cases)


def sign_flip(differences: Floats) -> float:
    """Return the two-sided p of Fisher's randomisation test, in which each difference may as well have the other sign.

    The test makes no random draws. It enumerates the signs of the ten largest differences, and those of the rest too
    if they are at most ten more. Otherwise it takes the sum of the rest as normal, with a correction for continuity.
    """
    sizes = np.abs(differences)
    tolerance = _RELATIVE_TOLERANCE * sizes.max(initial=0)
    sizes = np.sort(sizes[sizes > tolerance])[::-1]
    largest, rest = sizes[:_MOST_ENUMERATED], sizes[_MOST_ENUMERATED:]
    needed_from_rest = abs(differences.sum()) - tolerance - _signed_sums(largest)
    if len(rest) <= _MOST_ENUMERATED:
        sums = np.sort(_signed_sums(rest))
        tail = 1 - np.searchsorted(sums, needed_from_rest).mean() / len(sums)
    else:
        tail = special.ndtr((rest[-1] - needed_from_rest) / np.sqrt(rest @ rest)).mean()
    return min(2 * float(tail), 1.0)


def pairs_to_test(classifiers: Sequence[T], focus: T | None) -> list[tuple[T, T]]:
    """Return every pair of the classifiers or, if there is a focus, the pairs of the focus with each other one."""
    if focus is None:
        return list(combinations(classifiers, 2))
    return [(focus, other) for other in classifiers if other != focus]


def holm(p_values: Sequence[float]) -> list[float]:
    """Return the p-values as Holm's (1979) step-down method adjusts them, in the order given."""
    order = np.argsort(p_values, kind="stable")
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(np.array(p_values)[order] * np.arange(len(order), 0, -1))
    return [min(float(p), 1.0) for p in adjusted]


def _signed_sums(sizes: Floats) -> Floats:
    """Return the sum of the sizes under every pattern of signs."""
    return _SIGNS[: 2 ** len(sizes), : len(sizes)] @ sizes


def _variance_of_difference(one: Estimate, other: Estimate) -> float:
    """Return the jackknife's variance of the difference between two scores, corrected for shared training works.

    Two classifiers that never disagreed on a few cases may yet do so. So the variance is at least what one more
    disagreement each way would give, after Bonett and Price (2012).
    """
    influence = one.influence - other.influence
    observed = float(influence @ influence)
    first, second = (each.span / each.effective_cases for each in (one, other))  # What one case is worth.
    # Two precisions rest on different cases, and one of them may have far fewer.
    squared = (first**2 + second**2) / 2 if one.scorer.metric.rests_on_predicted else first * second
    unobserved = _PRIOR_DISAGREEMENTS * squared
    return max(observed + unobserved, one.variance_inflation * observed)


def _test_based_limit(size: float, p: float, alpha: float) -> float:
    """Return the lower confidence limit of a positive difference for which a normal test gave this p."""
    return size * (1 - float(special.ndtri(alpha / 2) / special.ndtri(p / 2))) if p < 1 else -size


def _differences_by_work(one: Estimate, other: Estimate) -> Floats:
    """Return each work's part in the difference, to first order, summed over the seeds.

    A work's part is 0 if the two classifiers gave it the same answers.
    """
    differences = np.zeros(one.runs[0].n_works)
    for seed in range(max(len(one.runs), len(other.runs))):
        first, second = seed % len(one.runs), seed % len(other.runs)
        # Exchanging a work's answers leaves the pooled counts as they are, so it only flips that work's sign.
        pooled = (one.counts[first] + other.counts[second]) / 2
        differences += _linearised_differences(one.runs[first], other.runs[second], one.scorer, pooled)
    return differences


def _linearised_differences(
    one: EncodedPredictions, other: EncodedPredictions, scorer: Scorer, pooled: Floats
) -> Floats:
    """Return each work's part in the difference between two runs, with the metric linearised at the pooled counts."""
    per_right, _, per_prediction = _gradient(scorer, pooled)
    per_prediction = np.append(per_prediction, 0)  # No answer adds to no class's count.
    cases = np.flatnonzero(one.predicted != other.predicted)
    true = one.true[cases]
    first, second = (
        np.where(predicted == true, per_right[true], 0) + per_prediction[predicted]
        for predicted in (one.predicted[cases], other.predicted[cases])
    )
    return np.asarray(np.bincount(one.work[cases], first - second, one.n_works), float)


def _gradient(scorer: Scorer, counts: Floats) -> Floats:
    """Return the derivative of the score by each of the counts, times the sum of the classes' weights.

    A complex step (Squire and Trapp, 1998) differentiates any metric's formula to the last digit. A finite difference
    would be too rough for the sign-flip test, which must see when two works' parts are equal.
    """
    sums = scorer.terms(counts).sum(axis=-1)
    steps = np.eye(len(counts))[:, :, None] * (_COMPLEX_STEP * 1j)
    stepped = sums[:, None, None] + 1j * scorer.terms(counts[:, None] + steps).imag
    return np.asarray(scorer.metric.combine(*stepped).imag * sums[1] / _COMPLEX_STEP)
