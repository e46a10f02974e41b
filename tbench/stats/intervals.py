"""A classifier's score on one problem, with its variance and its confidence interval.

Cases from one work are not independent, so works are treated as the clusters of a cluster sample. Variances come from
a jackknife that leaves out each test work in turn. docs/statistics.md has the methods, and docs/error-rates.md
measures them.
"""

from collections.abc import Sequence
from functools import cached_property
from statistics import fmean

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from scipy import special

from tbench.metrics import Floats, Ints, Scorer, count_below, ratio

Interval = tuple[float, float]

MANY_FOLDS = 5
INFLATION_FOR_MANY_FOLDS = 2.5
_PRIOR_ERRORS = 1.0


class EncodedPredictions(Struct, frozen=True, eq=False):
    """One run of a classifier, as arrays of numbers with an item for each test case.

    Runs that are compared must number their works and classes alike, so some of the `n_works` may have no case in
    this run. The number after the last class stands for no answer. `scores` are as `Scorer.against_rest` gives them.
    """

    work: Ints
    true: Ints
    predicted: Ints
    n_works: int
    n_folds: int = 1
    scores: Floats | None = None

    def only(self, kept: Ints) -> "EncodedPredictions":
        """Return the run with just the cases at these places."""
        scores = None if self.scores is None else self.scores[kept]
        return replace(self, work=self.work[kept], true=self.true[kept], predicted=self.predicted[kept], scores=scores)

    def counts(self, scorer: Scorer) -> Floats:
        """Return the counts from which the scorer works out the run's score."""
        return scorer.counts(self.true, self.predicted, self.scores)

    def work_sizes(self) -> Floats:
        """Return each work's number of cases."""
        return np.bincount(self.work, minlength=self.n_works).astype(float)

    def sum_by_work(self, values: Floats) -> Floats:
        """Add up the cases' values within each work."""
        return np.bincount(self.work, values, self.n_works).astype(float)

    def work_labels(self) -> Ints:
        """Return each work's class, or one of them if it has several, or 0 for a work that was not tested."""
        labels = np.zeros(self.n_works, np.intp)
        labels[self.work] = self.true
        return labels


class Estimate(Struct, frozen=True, eq=False, dict=True):
    """A classifier's score, and what intervals and tests need to know of it.

    Seeds are averaged, and never count as more works or cases.

    runs, counts, scores: The predictions, the scorer's counts and the score, for each seed.
    influence: Each work's jackknife deviation, scaled so that the squares add up to the score's variance.
    effective_works: The number of equal works that would give as precise a score.
    effective_cases: The number of independent cases that would, given how errors cluster within works.
    dof: The degrees of freedom of the variance.
    variance_inflation: The factor by which the variance is greater because folds share training works.
    is_one_split: Whether every run tested the same works, in one fold.
    """

    runs: Sequence[EncodedPredictions]
    scorer: Scorer
    counts: Sequence[Floats]
    scores: Floats
    influence: Floats
    effective_works: float
    effective_cases: float
    dof: float
    variance_inflation: float
    is_one_split: bool

    @cached_property
    def score(self) -> float:
        """The mean score over the seeds."""
        return fmean(self.scores.tolist())

    @property
    def chance(self) -> float:
        """The score of guessing on the same cases."""
        return fmean(self.scorer.chance(true) for _, true, _ in self.counts)

    @cached_property
    def span(self) -> float:
        """How far the score would rise from all cases wrong to all right. It is 1 for a share."""
        return 1 - fmean(self.scorer.all_wrong(true) for _, true, _ in self.counts)


def estimate(runs: Sequence[EncodedPredictions], scorer: Scorer) -> Estimate:
    """Estimate a classifier's score and its variance from its runs, of which there is one for each seed."""
    counts = [run.counts(scorer) for run in runs]
    samples = [_sample(run, scorer) for run in runs]
    weights = [_work_weights(sample, scorer) for sample in samples]
    effective_works = fmean(map(_effective_size, weights))
    influence = np.mean([_jackknife(run, scorer, own) for run, own in zip(runs, counts, strict=True)], axis=0)
    # Seeds that test different works would otherwise pass for a larger test set.
    scale = np.sqrt(_effective_size(np.mean(weights, axis=0)) / effective_works)
    return Estimate(
        runs,
        scorer,
        counts,
        scores=np.array([scorer.score(own) for own in counts]),
        influence=influence * scale,
        effective_works=effective_works,
        effective_cases=fmean(map(_effective_cases, samples, weights)),
        dof=fmean(_degrees_of_freedom(run, scorer, own) for run, own in zip(runs, weights, strict=True)),
        variance_inflation=variance_inflation(runs[0].n_folds),
        is_one_split=all(run.n_folds == 1 and np.array_equal(run.work, runs[0].work) for run in runs),
    )


def score_interval(estimated: Estimate, alpha: float) -> Interval:
    """Return Korn and Graubard's (1998) interval, which is Clopper and Pearson's on the effective number of cases.

    A score that can be negative is first put on a scale from 0 to 1.
    """
    if not all(estimated.scorer.terms(counts)[1].any() for counts in estimated.counts):
        return 0.0, 1.0  # Nothing is known of the precision of a class that was never predicted.
    lowest = 1 - estimated.span if estimated.score > 1 - estimated.span else estimated.scorer.metric.lowest
    span = 1 - lowest
    score = (estimated.score - lowest) / span
    between_works = estimated.variance_inflation * float(estimated.influence @ estimated.influence)
    variance, dof = add_seed_variance(between_works, estimated.dof, estimated.scores)
    cases = estimated.effective_cases
    if 0 < score < 1 and variance:
        cases = min(cases, score * (1 - score) * span**2 / variance)

    # Few works widen the interval, but no further than if each were a single case. Few seeds widen it too.
    z_squared, t_squared_of_works, t_squared = special.stdtrit([np.inf, estimated.dof, dof], alpha / 2) ** 2
    cases = max(cases * z_squared / t_squared_of_works, min(cases, estimated.effective_works))
    cases = cases * t_squared_of_works / t_squared

    right, wrong = cases * score, cases * (1 - score)
    low = special.betaincinv(right, wrong + 1, alpha / 2) if right > 0 else 0
    high = special.betaincinv(right + 1, wrong, 1 - alpha / 2) if wrong > 0 else 1
    return lowest + span * float(low), lowest + span * float(high)


def variance_inflation(n_folds: int) -> float:
    """Return how many times greater the variance is because folds share training works (Nadeau and Bengio, 2003).

    Their factor falls towards 2 as the folds grow in number. Near chance that is too little for leave-one-out, so
    many folds get a fixed factor.
    """
    if n_folds > MANY_FOLDS:
        return INFLATION_FOR_MANY_FOLDS
    return (2 * n_folds - 1) / (n_folds - 1) if n_folds > 1 else 1.0


def add_seed_variance(variance: float, dof: float, by_seed: Floats) -> tuple[float, float]:
    """Add the variance of a mean over seeds, and return the sum with Satterthwaite's (1946) degrees of freedom."""
    if len(by_seed) == 1 or by_seed.min() == by_seed.max():
        return variance, dof
    between = float(by_seed.var(ddof=1)) / len(by_seed)
    combined_dof = (variance + between) ** 2 / (variance**2 / dof + between**2 / (len(by_seed) - 1))
    return variance + between, min(combined_dof, dof)


def _sample(run: EncodedPredictions, scorer: Scorer) -> EncodedPredictions:
    """Return the cases on which the score rests. For a precision, those are the ones predicted as its class."""
    if not scorer.metric.rests_on_predicted:
        return run
    is_in_sample = run.predicted < scorer.n_classes if scorer.target is None else run.predicted == scorer.target
    return run.only(np.flatnonzero(is_in_sample))


def _work_weights(sample: EncodedPredictions, scorer: Scorer) -> Floats:
    """Return each work's weight in the score. The weights add up to 1, and an empty sample counts as one work."""
    classes = sample.predicted if scorer.metric.rests_on_predicted else sample.true
    sizes = np.bincount(classes, minlength=scorer.n_classes).astype(float)
    class_weights = scorer.class_weights(sizes)
    if not class_weights.any():
        return np.eye(1, sample.n_works).ravel()
    return sample.sum_by_work(ratio(class_weights / class_weights.sum(), sizes)[classes])


def _effective_size(weights: Floats) -> float:
    """Return Kish's (1965) effective sample size, by which unequal works count for fewer."""
    return 1 / float(weights @ weights)


def _jackknife(run: EncodedPredictions, scorer: Scorer, counts: Floats) -> Floats:
    """Return how far the score falls when each work is left out, scaled so that the squares add up to the variance.

    Leaving a work out changes the counts of its own classes and of the classes that it was taken for. Only the terms of
    those classes are worked out again, which is quick even with thousands of works and many classes.
    """
    works, classes, lost = (_wins_by_work if scorer.metric.uses_scores else _answers_by_work)(run, scorer)
    terms = scorer.terms(counts)
    changes = scorer.terms(counts[:, classes] - lost, classes) - terms[:, classes]
    sums = (term.sum() + np.bincount(works, change, run.n_works) for term, change in zip(terms, changes, strict=True))
    without_each = scorer.metric.combine(*sums)
    return np.asarray((scorer.score(counts) - without_each) * np.sqrt(1 - 1 / _stratum_sizes(run, scorer)))


def _answers_by_work(run: EncodedPredictions, scorer: Scorer) -> tuple[Ints, Ints, Floats]:
    """Return pairs of a work and a class, and the right, true and predicted cases that the class owes to the work."""
    is_right = run.true == run.predicted
    is_confused = ~is_right & (run.predicted < scorer.n_classes)
    first_cells = run.work * scorer.n_classes
    cells = np.append(first_cells + run.true, (first_cells + run.predicted)[is_confused])

    distinct, columns = np.unique(cells, return_inverse=True)
    works, classes = np.divmod(distinct, scorer.n_classes)
    of_true, of_confused = np.split(columns, [len(run.true)])
    right, true, confused = (
        np.bincount(each, minlength=len(distinct)) for each in (of_true[is_right], of_true, of_confused)
    )
    return works, classes, np.array([right, true, right + confused], float)


def _wins_by_work(run: EncodedPredictions, scorer: Scorer) -> tuple[Ints, Ints, Floats]:
    """Return every work with every class, and the wins, own cases and other cases that the class owes to the work."""
    assert run.scores is not None
    by_class = []
    for number, scores in enumerate(run.scores.T):
        is_own = run.true == number
        own, others = scores[is_own], scores[~is_own]
        wins = np.empty(len(scores))
        wins[is_own], wins[~is_own] = count_below(own, others), count_below(-others, -own)
        # A win within a work has now been counted for both of its cases. These keys sort by work, and then by score.
        starts = run.work * float(len(scores))
        keys = starts + np.unique(scores, return_inverse=True)[1]
        wins[is_own] -= count_below(keys[is_own], keys[~is_own]) - count_below(starts[is_own] - 0.5, keys[~is_own])
        by_class.append([run.sum_by_work(each) for each in (wins, 1.0 * is_own, 1.0 * ~is_own)])
    classes, works = np.divmod(np.arange(scorer.n_classes * run.n_works), run.n_works)
    return works, classes, np.concatenate(by_class, axis=1)


def _stratum_sizes(run: EncodedPredictions, scorer: Scorer) -> Floats:
    """Return the number of test works in each work's stratum.

    Under a macro average each class is a stratum, unless it has only one work. Otherwise all the works are one, as
    they are if any work has several classes.
    """
    is_tested, labels = run.work_sizes() > 0, run.work_labels()
    in_class = np.bincount(labels, is_tested)[labels]
    is_stratified = scorer.is_macro_average and np.array_equal(labels[run.work], run.true)
    return np.where(is_stratified & (in_class > 1), in_class, is_tested.sum())


def _degrees_of_freedom(run: EncodedPredictions, scorer: Scorer, weights: Floats) -> float:
    """Return the effective number of works, less about one for the mean of each stratum, and at least 1."""
    return max(_effective_size(weights) * float(weights @ (1 - 1 / _stratum_sizes(run, scorer))), 1.0)


def _effective_cases(run: EncodedPredictions, weights: Floats) -> float:
    """Return the number of cases over Kish's design effect, from the intraclass correlation of errors within works.

    A few errors can't show whether errors come singly or by whole works. So the correlation starts at 1, and falls
    only as errors are seen to be scattered.
    """
    sizes, wrong = run.work_sizes(), run.sum_by_work((run.true != run.predicted).astype(float))
    has_several = sizes > 1
    cases, errors = sizes[has_several].sum(), wrong[has_several].sum()
    squares_within_works = ratio(wrong * (sizes - wrong), sizes - 1).sum()
    squares_in_all = ratio(errors * (cases - errors), cases)
    correlation = max(1 - squares_within_works / (squares_in_all + _PRIOR_ERRORS), 0)
    return 1 / float((weights**2 * (correlation + (1 - correlation) / np.maximum(sizes, 1))).sum())
