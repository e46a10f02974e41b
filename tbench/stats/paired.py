"""Which pairs are compared, and the correction for comparing many.

The sign-flip test, without random draws.

Do two classifiers differ on one problem, and by how much?

Is a score above chance? The predictions stay, and the labels are shuffled among the test works.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np
from msgspec import Struct
from scipy import special

from tbench.metrics import Floats, Formula, Ints, ratio
from tbench.stats.intervals import FACTOR_FOR_MANY_FOLDS, Answers, Estimate, Interval, count_pairs, with_seeds


def pairs(count: int, focus: int | None) -> list[tuple[int, int]]:
    if focus is None:
        return list(combinations(range(count), 2))
    return [(focus, other) for other in range(count) if other != focus]


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's step-down adjusted p-values, in the order given."""
    order = np.argsort(p_values, kind="stable")
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(np.array(p_values)[order] * np.arange(len(order), 0, -1))
    return [min(float(p), 1.0) for p in adjusted]


_ENUMERATED = 10
_SIGNS = 1.0 - 2 * (np.arange(2**_ENUMERATED)[:, None] >> np.arange(_ENUMERATED) & 1)
EXACT_UP_TO = 2 * _ENUMERATED
_ROUNDING = 1e-9


def sign_flip(differences: Floats) -> float:
    """The two-sided chance of a sum so far from 0, if each difference were as likely to have the other sign.

    The signs of the largest differences are enumerated. So are the rest's, unless they are many: their sum is then
    taken as normal, with a correction for continuity.
    """
    sizes = np.abs(differences)
    tolerance = _ROUNDING * sizes.max(initial=0)
    sizes = np.sort(sizes[sizes > tolerance])[::-1]
    largest, rest = sizes[:_ENUMERATED], sizes[_ENUMERATED:]
    needed = abs(differences.sum()) - tolerance - _all_sums(largest)
    if len(sizes) <= EXACT_UP_TO:
        sums = np.sort(_all_sums(rest))
        tail = 1 - np.searchsorted(sums, needed).mean() / len(sums)
    else:
        tail = special.ndtr((rest[-1] - needed) / np.sqrt(rest @ rest)).mean()
    return min(2 * float(tail), 1.0)


def _all_sums(sizes: Floats) -> Floats:
    return _SIGNS[: 2 ** len(sizes), : len(sizes)] @ sizes


_PRIOR_DISAGREEMENTS = 2.0


class Difference(Struct, frozen=True):
    """The `interval` leaves out 0 just when `p` is at most alpha."""

    value: float
    interval: Interval
    p: float
    seeds: int


def paired_test(one: Estimate, other: Estimate, alpha: float) -> Difference:
    """Their runs are on the same cases, in order. A single run is paired with each of the other's."""
    value, by_seed = one.score - other.score, one.scores - other.scores
    gaps = one.influence - other.influence
    # Two that never disagreed on a few cases may yet do so. Bonett and Price (2012) add a disagreement each way.
    unseen = _PRIOR_DISAGREEMENTS / (one.cases * other.cases)
    seen = float(gaps @ gaps)
    variance, freedom = with_seeds(max(seen + unseen, one.inflation * seen), one.freedom, by_seed)
    p = 2 * float(special.stdtr(freedom, -abs(value) / math.sqrt(variance)))
    reach = -float(special.stdtrit(freedom, alpha / 2)) * math.sqrt(variance)
    near, far = abs(value) - reach, abs(value) + reach
    if one.is_one_split and other.is_one_split:
        # Flipping the works' signs can't see luck that a seed brings to every work at once.
        p = max(sign_flip(_work_differences(one, other)), p if np.ptp(by_seed) else 0)
        if (near > 0) != (p <= alpha):
            near = _near_end(abs(value), p, alpha)
    low, high = (near, far) if value >= 0 else (-far, -near)
    return Difference(value, (max(low, -1.0), min(high, 1.0)), p, len(by_seed))


def _near_end(size: float, p: float, alpha: float) -> float:
    """The end of the interval that a normal test with this p would give."""
    return size * (1 - float(special.ndtri(alpha / 2) / special.ndtri(p / 2))) if p < 1 else -size


def _work_differences(one: Estimate, other: Estimate) -> Floats:
    """Each work's part in the difference, summed over the seeds. It is 0 where they gave the same answers."""
    differences = np.zeros(one.runs[0].works)
    for seed in range(max(len(one.runs), len(other.runs))):
        first, second = seed % len(one.runs), seed % len(other.runs)
        # Exchanging a work's answers leaves the pooled totals as they are, so it only flips that work's sign.
        gain, cost = _stakes(one.formula, (one.totals[first] + other.totals[second]) / 2)
        differences += _swing(one.runs[first], other.runs[second], gain, cost)
    return differences


def _stakes(formula: Formula, totals: Floats) -> tuple[Floats, Floats]:
    """For each class, what a right answer adds to the score, and what naming it takes away (for F1 alone)."""
    _, true, predicted = totals
    points, weights = formula.terms(totals)
    if formula.kind in ("accuracy", "balanced-accuracy"):
        return ratio(weights, true), np.zeros(formula.classes + 1)
    return ratio(2 * weights, true + predicted), np.append(ratio(points, true + predicted), 0)


def _swing(one: Answers, other: Answers, gain: Floats, cost: Floats) -> Floats:
    cases = np.flatnonzero(one.predicted != other.predicted)
    true = one.true[cases]
    first, second = (
        np.where(predicted == true, gain[true], 0) - cost[predicted]
        for predicted in (one.predicted[cases], other.predicted[cases])
    )
    return np.asarray(np.bincount(one.work[cases], first - second, one.works), float)


DRAWS = 9999
_ENOUGH_AS_HIGH = 30
_CELLS_AT_ONCE = 250_000
_SCORE_ROUNDING = 1e-12


def above_chance(estimated: Estimate, draws: int = DRAWS) -> float:
    """A one-sided p. The draws stop early once enough of them score as high, since p can then not be small."""
    # Seeds that hold out different works share training works as the folds of leave-one-out do.
    is_redrawn = estimated.runs[0].folds == 1 and not estimated.is_one_split
    widening = math.sqrt(FACTOR_FOR_MANY_FOLDS if is_redrawn else estimated.inflation)
    shuffled = np.empty(0)
    for batch in _shuffled_scores(estimated, draws):
        shuffled = np.append(shuffled, batch)
        widened = shuffled.mean() + widening * (shuffled - shuffled.mean())
        as_high = int((widened >= estimated.score - _SCORE_ROUNDING).sum())
        if as_high >= _ENOUGH_AS_HIGH:
            break
    return (as_high + 1) / (len(shuffled) + 1)


def _shuffled_scores(estimated: Estimate, draws: int) -> Iterator[Floats]:
    """In batches. Each shuffle serves every seed, whose scores are averaged."""
    runs, formula = estimated.runs, estimated.formula
    tested = np.unique(np.concatenate([run.work for run in runs]))
    labels = np.max([run.labels()[tested] for run in runs], axis=0)
    rng = np.random.default_rng(0)
    batch = math.ceil(_CELLS_AT_ONCE / max(len(tested), formula.classes))
    for start in range(0, draws, batch):
        shuffles = rng.permuted(np.tile(labels, (min(batch, draws - start), 1)), axis=1)
        yield np.mean([_scores(run, formula, tested, shuffles) for run in runs], axis=0)


def _scores(run: Answers, formula: Formula, tested: Ints, shuffles: Ints) -> Floats:
    """`shuffles` has a row a draw, which gives each of the `tested` works a label."""
    draws, classes = len(shuffles), formula.classes
    works, named, times = count_pairs(np.searchsorted(tested, run.work), run.predicted)
    labels = shuffles[:, works]
    cells = (labels + classes * np.arange(draws)[:, None]).ravel()
    right, true = (
        np.bincount(cells, cases.ravel(), draws * classes).reshape(draws, classes)
        for cases in (np.where(labels == named, times, 0), np.tile(times, (draws, 1)))
    )
    predicted = np.tile(formula.totals(run.true, run.predicted)[2], (draws, 1))
    return formula.score(np.array([right, true, predicted]))
