"""One result as arrays. Cases from one work are not independent, so every interval and test counts works.

A classifier's score on one problem, how much each test work sways it, and its interval.
"""

from collections.abc import Sequence
from statistics import fmean

import numpy as np
from msgspec import Struct
from scipy import special

from tbench.metrics import Floats, Formula, Ints, ratio

MANY_FOLDS = 5
FACTOR_FOR_MANY_FOLDS = 2.5


class Answers(Struct, frozen=True, eq=False):
    """An item for each test case. Results that are compared number their `works` and classes alike.

    The number after the last class stands for no answer.
    """

    work: Ints
    true: Ints
    predicted: Ints
    works: int
    folds: int = 1

    def by_work(self, values: Floats | None = None) -> Floats:
        """The sum of each work's values, or its number of cases."""
        return np.bincount(self.work, values, self.works).astype(float)

    def labels(self) -> Ints:
        """Each work's class, or 0 for a work that was not tested."""
        labels = np.zeros(self.works, np.intp)
        labels[self.work] = self.true
        return labels


def count_pairs(works: Ints, classes: Ints) -> tuple[Ints, Ints, Ints]:
    """The distinct pairs of a work and a class, and how often each occurs. A full table of them could be huge."""
    width = int(classes.max(initial=0)) + 1
    cells, counts = np.unique(works * width + classes, return_counts=True)
    return cells // width, cells % width, counts


def shared_training_factor(folds: int) -> float:
    """How much greater the variance is because folds share training works, after Nadeau and Bengio (2003).

    Their factor falls towards 2 as the folds grow in number, which near chance is too little for leave-one-out.
    """
    if folds > MANY_FOLDS:
        return FACTOR_FOR_MANY_FOLDS
    return (2 * folds - 1) / (folds - 1) if folds > 1 else 1.0


Interval = tuple[float, float]
_PRIOR_ERRORS = 1.0


class Estimate(Struct, frozen=True, eq=False):
    """From one classifier's `runs`, a run a seed. Seeds are averaged, and never raise a count.

    influence: each work's jackknife deviation, scaled so that the squares add up to the score's variance.
    works: how many equal works the test works are worth.
    cases: how many independent cases the test cases are worth, given how errors gather within works.
    freedom: the degrees of freedom of the variance.
    inflation: the variance's factor for folds that share training works.
    is_one_split: whether every run tested the same works, in one fold.
    """

    runs: Sequence[Answers]
    formula: Formula
    totals: Sequence[Floats]
    scores: Floats
    influence: Floats
    works: float
    cases: float
    freedom: float
    inflation: float
    is_one_split: bool

    @property
    def score(self) -> float:
        return fmean(self.scores.tolist())

    @property
    def chance(self) -> float:
        return fmean(self.formula.chance(true) for _, true, _ in self.totals)


def estimate(runs: Sequence[Answers], formula: Formula) -> Estimate:
    totals = [formula.totals(run.true, run.predicted) for run in runs]
    shares = [_shares(run, formula, own[1]) for run, own in zip(runs, totals, strict=True)]
    works = fmean(map(_worth, shares))
    influence = np.mean([_influence(run, formula, own) for run, own in zip(runs, totals, strict=True)], axis=0)
    return Estimate(
        runs,
        formula,
        totals,
        scores=np.array([formula.score(own) for own in totals]),
        # Seeds that test different works would otherwise pass for a larger test set.
        influence=influence * np.sqrt(_worth(np.mean(shares, axis=0)) / works),
        works=works,
        cases=fmean(map(_independent_cases, runs, shares)),
        freedom=fmean(_freedom(run, formula, own) for run, own in zip(runs, shares, strict=True)),
        inflation=shared_training_factor(runs[0].folds),
        is_one_split=all(run.folds == 1 and np.array_equal(run.work, runs[0].work) for run in runs),
    )


def score_interval(estimated: Estimate, alpha: float) -> Interval:
    """Korn and Graubard's (1998): Clopper and Pearson's interval, on the effective number of cases."""
    score = estimated.score
    by_works = estimated.inflation * float(estimated.influence @ estimated.influence)
    variance, freedom = with_seeds(by_works, estimated.freedom, estimated.scores)
    cases = min(estimated.cases, score * (1 - score) / variance) if 0 < score < 1 and variance else estimated.cases
    # Few works widen the interval, but no further than if each were a single case. Few seeds widen it too.
    normal, for_works, for_seeds = special.stdtrit([np.inf, estimated.freedom, freedom], alpha / 2) ** 2
    cases = max(cases * normal / for_works, min(cases, estimated.works)) * for_works / for_seeds
    right, wrong = cases * score, cases * (1 - score)
    low = special.betaincinv(right, wrong + 1, alpha / 2) if right > 0 else 0
    high = special.betaincinv(right + 1, wrong, 1 - alpha / 2) if wrong > 0 else 1
    return float(low), float(high)


def with_seeds(variance: float, freedom: float, by_seed: Floats) -> tuple[float, float]:
    """Add the uncertainty of a mean over few seeds. The degrees of freedom are Satterthwaite's."""
    if by_seed.min() == by_seed.max():
        return variance, freedom
    between = float(by_seed.var(ddof=1)) / len(by_seed)
    combined = (variance + between) ** 2 / (variance**2 / freedom + between**2 / (len(by_seed) - 1))
    return variance + between, min(combined, freedom)


def _shares(run: Answers, formula: Formula, true: Floats) -> Floats:
    """Each work's weight in the score."""
    _, weights = formula.terms(np.array([true, true, true]))
    return run.by_work(ratio(weights / weights.sum(), true)[run.true])


def _worth(shares: Floats) -> float:
    """Kish's effective number: unequal works count for fewer."""
    return 1 / float(shares @ shares)


def _influence(run: Answers, formula: Formula, totals: Floats) -> Floats:
    """Leave out each work in turn. Only its own class and those that it was taken for change."""
    sizes, labels, is_right = run.by_work(), run.labels(), run.true == run.predicted
    right = run.by_work(is_right.astype(float))
    is_confused = ~is_right & (run.predicted < formula.classes)
    confused, taken_for, times = count_pairs(run.work[is_confused], run.predicted[is_confused])
    works, classes = np.append(np.arange(run.works), confused), np.append(labels, taken_for)
    removed = np.hstack([[right, sizes, right], np.outer([0, 0, 1], times)])
    points, weights = (
        whole.sum() + np.bincount(works, without - whole[classes])
        for whole, without in zip(
            formula.terms(totals), formula.terms(totals[:, classes] - removed, classes), strict=True
        )
    )
    deviations = formula.score(totals) - ratio(points, weights)
    return np.asarray(deviations * np.sqrt(1 - 1 / _peers(run, formula)))


def _peers(run: Answers, formula: Formula) -> Floats:
    """For each work, the number of works whose mean it is measured against: its class's, or else all."""
    is_tested, labels = run.by_work() > 0, run.labels()
    in_class = np.bincount(labels, is_tested)[labels]
    has_class_means = formula.kind in ("balanced-accuracy", "macro-f1")
    return np.where(has_class_means & (in_class > 1), in_class, is_tested.sum())


def _freedom(run: Answers, formula: Formula, shares: Floats) -> float:
    return max(_worth(shares) * float(shares @ (1 - 1 / _peers(run, formula))), 1.0)


def _independent_cases(run: Answers, shares: Floats) -> float:
    """A few errors can't show whether errors come singly or by whole works, so the worst is assumed until they do."""
    sizes, wrong = run.by_work(), run.by_work((run.true != run.predicted).astype(float))
    is_long = sizes > 1
    cases, errors = sizes[is_long].sum(), wrong[is_long].sum()
    within_works = ratio(wrong * (sizes - wrong), sizes - 1).sum()
    in_all = ratio(errors * (cases - errors), cases)
    correlation = max(1 - within_works / (in_all + _PRIOR_ERRORS), 0)
    return 1 / float((shares**2 * (correlation + (1 - correlation) / np.maximum(sizes, 1))).sum())
