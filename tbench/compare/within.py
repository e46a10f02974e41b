"""What each interval and test is called, and how a methods paragraph describes it.

A row's results in the form that the statistics take, and which of them can be paired.

Which works classifiers miss, and which classes they confuse.

The statistics of one row of a comparison, as plain values.

A figure depends only on the columns that it is about, but for Holm's correction, which counts the tests that are made.

Verdicts on null problems, whose classes are arbitrary, so that a sound classifier finds nothing.
"""

from collections.abc import Mapping, Sequence
from itertools import chain
from statistics import fmean, stdev

import numpy as np
from msgspec import Struct, field
from msgspec.structs import replace

from tbench import metrics
from tbench.errors import counted
from tbench.metrics import Formula, Ints
from tbench.results.record import Result, on_same_cases
from tbench.stats.intervals import (
    FACTOR_FOR_MANY_FOLDS,
    MANY_FOLDS,
    Answers,
    Estimate,
    Interval,
    estimate,
    score_interval,
)
from tbench.stats.paired import DRAWS, above_chance, holm, paired_test, pairs


class Procedure(Struct, frozen=True):
    """`name` fits a caption. `description` is a sentence without its stop, and `citations` are BibTeX keys."""

    name: str
    description: str
    citations: tuple[str, ...] = ()


_WIDENED = (
    "multiplied, because folds share training works, by Nadeau and Bengio's (2k - 1)/(k - 1) for k folds "
    f"(by {FACTOR_FOR_MANY_FOLDS} for more than {MANY_FOLDS})"
)
_INTERVAL = (
    "a score's interval is Korn and Graubard's, which is Clopper and Pearson's on the effective number of cases, "
    "with the variance from a jackknife over test works"
)
_SHUFFLE = f"we tested for scores above chance by shuffling the labels among test works up to {DRAWS:,} times"

INTERVAL = Procedure("Korn-Graubard interval", f"On a single split, {_INTERVAL}", ("korn1998",))
FOLDS_INTERVAL = Procedure(
    "Korn-Graubard interval", f"Under cross-validation, {_INTERVAL}, {_WIDENED}", ("korn1998", "nadeau2003")
)
SIGN_FLIP = Procedure(
    "sign-flip test",
    "On a single split, whose training works are taken as given, pairs were compared by two-sided sign-flip tests "
    "over test works, and a difference's interval is Student's, from a jackknife over test works",
)
CORRECTED_T = Procedure(
    "corrected t test",
    "Under cross-validation, pairs were compared by two-sided t tests and intervals, with the variance from a "
    f"jackknife over test works, {_WIDENED}",
    ("nadeau2003",),
)
PLAIN_T = Procedure(
    "t test",
    "Where seeds held out different works, pairs were compared by two-sided t tests and intervals, with the "
    "variance from a jackknife over test works, scaled to the number that one seed holds out",
)
SHUFFLE = Procedure("label-shuffle test", f"On null problems with a single split, {_SHUFFLE}")
FOLDS_SHUFFLE = Procedure(
    "corrected label-shuffle test",
    f"On cross-validated null problems, {_SHUFFLE}, with the variance {_WIDENED}",
    ("nadeau2003",),
)


Cells = Mapping[str, Sequence[Result]]
"""Each column's results on one row, a result a seed. A shipped or imported cell has one."""

FEWEST_WORKS = 2


class RowAnswers:
    def __init__(self, cells: Cells, metric: metrics.Metric) -> None:
        self.first = next(iter(cells.values()))[0]
        self.metric = metrics.metric_of(self.first.problem, metric)
        self.formula = metrics.formula_for(self.first, self.metric)
        self._designs: list[Result] = []
        self._design_of = {name: [self._design(result) for result in results] for name, results in cells.items()}
        self.works = sorted(set(chain.from_iterable(each.cases.work for each in self._designs)))
        numbers = {work: number for number, work in enumerate(self.works)}
        works = [np.array([numbers[work] for work in each.cases.work]) for each in self._designs]
        true = [metrics.class_numbers(self.first.classes, each.cases.label) for each in self._designs]
        folds = [len(set(each.cases.fold)) for each in self._designs]
        self.runs = {
            name: [
                Answers(
                    works[design],
                    true[design],
                    metrics.class_numbers(self.first.classes, result.cases.predicted),
                    len(self.works),
                    folds[design],
                )
                for design, result in zip(self._design_of[name], results, strict=True)
            ]
            for name, results in cells.items()
        }
        self.why_untestable = self._shortage()
        self._estimates: dict[tuple[str, tuple[int, ...]], Estimate] = {}

    def estimate(self, name: str, among: Sequence[int] | None = None) -> Estimate:
        """From all of a column's runs, or those at these places."""
        places = tuple(range(len(self.runs[name])) if among is None else among)
        if (name, places) not in self._estimates:
            self._estimates[name, places] = estimate([self.runs[name][place] for place in places], self.formula)
        return self._estimates[name, places]

    def paired(self, one: str, other: str) -> tuple[Estimate, Estimate] | None:
        """From the runs that are on the same cases as one of the other's, if there are any."""
        first, second = (
            [place for place, design in enumerate(self._design_of[name]) if design in self._design_of[rival]]
            for name, rival in ((one, other), (other, one))
        )
        return (self.estimate(one, first), self.estimate(other, second)) if first else None

    def _design(self, result: Result) -> int:
        """A number that results on the same cases share."""
        for number, known in enumerate(self._designs):
            if on_same_cases(result, known):
                return number
        self._designs.append(result)
        return len(self._designs) - 1

    def _shortage(self) -> str | None:
        """Why there can be no interval or test, if so."""
        run, target = next(iter(self.runs.values()))[0], self.formula.target
        works = len(np.unique(run.work if target is None else run.work[run.true == target]))
        if works >= FEWEST_WORKS:
            return None
        owner = "the problem" if target is None else f"the class {self.first.classes[target]}"
        return f"{owner} has {counted(works, 'test work')}, and at least {FEWEST_WORKS} are needed"


MOST_LISTED = 10
NO_ANSWER = "(no answer)"


class MissedWork(Struct, frozen=True):
    """`missed` of the `predictions` for this work's cases were wrong."""

    work: str
    label: str
    missed: int
    predictions: int
    usually_taken_for: str


class Confusion(Struct, frozen=True):
    """`count` of the `of` predictions for the class `label` named the class `predicted`."""

    label: str
    predicted: str
    count: int
    of: int


def most_missed(runs: Sequence[Answers], works: Sequence[str], classes: Sequence[str]) -> list[MissedWork]:
    """Ties go to the shorter work, then to the first."""
    if not runs:
        return []
    work = np.concatenate([run.work for run in runs])
    true = np.concatenate([run.true for run in runs])
    predicted = np.concatenate([run.predicted for run in runs])
    predictions = np.bincount(work)
    work, true, predicted = (column[true != predicted] for column in (work, true, predicted))
    missed = np.bincount(work, minlength=len(predictions))
    answers = [*classes, NO_ANSWER]
    return [
        MissedWork(
            works[number],
            classes[true[work == number][0]],
            int(missed[number]),
            int(predictions[number]),
            answers[np.bincount(predicted[work == number]).argmax()],
        )
        for number in np.lexsort((predictions, -missed))[:MOST_LISTED]
        if missed[number]
    ]


def confusion_matrix(runs: Sequence[Answers], classes: int) -> Ints:
    """A row for each true class, and a column for each predicted one. The last column is for no answer."""
    cells = np.concatenate([run.true * (classes + 1) + run.predicted for run in runs])
    return np.bincount(cells, minlength=classes * (classes + 1)).reshape(classes, -1)


def commonest_confusions(matrix: Ints, classes: Sequence[str]) -> list[Confusion]:
    rows, columns = np.nonzero(matrix[:, :-1] - np.diag(matrix.diagonal()))
    order = np.argsort(-matrix[rows, columns], kind="stable")[:MOST_LISTED]
    return [
        Confusion(classes[row], classes[column], int(matrix[row, column]), int(matrix[row].sum()))
        for row, column in zip(rows[order], columns[order], strict=True)
    ]


class ClassifierScore(Struct, frozen=True):
    """One classifier on one problem. Scores are means over its `seeds`, and counts are sums over them.

    `sd` needs two seeds. `score_without_repeats` leaves out test texts that are also in training, if some are.
    """

    classifier: str
    score: float
    interval: Interval | None
    confusion: list[list[int]]
    rank_histogram: list[int] | None
    seeds: int
    sd: float | None
    unanswered: int
    score_without_repeats: float | None
    most_missed: list[MissedWork]
    confusions: list[Confusion]


class PairWithin(Struct, frozen=True):
    """`difference` is first less second, over the `seeds` on which both had the same cases.

    Its `interval` goes with `p`, and so is not corrected for the number of pairs.
    """

    first: str
    second: str
    difference: float
    p: float
    holm_p: float
    interval: Interval
    seeds: int


class ProblemAnalysis(Struct, frozen=True):
    """`shortage` says why there are no intervals and tests, if there are none. `metric` is never `official`.

    `chance` is the score of guessing. `works`, `cases` and `repeated` count the test set of one seed.
    """

    problem: str
    classes: tuple[str, ...]
    why_untestable: str | None = field(name="shortage")
    classifiers: list[ClassifierScore] = field(name="standings")
    pairs: list[PairWithin]
    most_missed: list[MissedWork]
    metric: metrics.Metric
    chance: float
    works: int
    cases: int
    repeated: int
    interval_method: Procedure | None
    test_method: Procedure | None


def analyse_problem(
    problem: str, cells: Cells, metric: metrics.Metric, alpha: float, tested: Sequence[str], focus: str | None = None
) -> ProblemAnalysis:
    """Standings are in the order of `cells`. Pairs are of those `tested` that have a cell, in that order."""
    row = RowAnswers(cells, metric)
    first, classes = row.first, row.first.classes
    rivals = [name for name in tested if name in cells]
    is_tested = not (row.why_untestable or first.problem.is_null or (focus and focus not in rivals))
    compared = _pairs(row, rivals, focus, alpha) if is_tested else []
    real_runs = [run for name, results in cells.items() if not results[0].classifier.dummy for run in row.runs[name]]
    is_folded = len(set(first.cases.fold)) > 1
    interval_method = FOLDS_INTERVAL if is_folded else INTERVAL
    return ProblemAnalysis(
        problem,
        classes,
        row.why_untestable,
        classifiers=[_standing(row, name, results, alpha) for name, results in cells.items()],
        pairs=compared,
        most_missed=most_missed(real_runs, row.works, classes),
        metric=row.metric,
        chance=row.estimate(max(cells, key=lambda name: len(cells[name]))).chance,
        works=len(set(first.cases.work)),
        cases=len(first.cases.work),
        repeated=len(first.cases.repeated),
        interval_method=None if row.why_untestable else interval_method,
        test_method=_test_method(row, rivals, is_folded) if compared else None,
    )


def interval_of(results: Sequence[Result], metric: metrics.Metric, alpha: float) -> Interval | None:
    """The interval of one cell alone, as in its Standing."""
    row = RowAnswers({"": results}, metric)
    return None if row.why_untestable else score_interval(row.estimate(""), alpha)


def _standing(row: RowAnswers, name: str, results: Sequence[Result], alpha: float) -> ClassifierScore:
    estimated, runs, classes = row.estimate(name), row.runs[name], row.first.classes
    matrix = confusion_matrix(runs, len(classes))
    histograms = [histogram for result in results if (histogram := metrics.rank_histogram(result))]
    return ClassifierScore(
        name,
        estimated.score,
        interval=None if row.why_untestable else score_interval(estimated, alpha),
        confusion=matrix[:, :-1].tolist(),
        rank_histogram=np.sum(histograms, axis=0).tolist() if len(histograms) == len(results) else None,
        seeds=len(results),
        sd=stdev(estimated.scores.tolist()) if len(results) > 1 else None,
        unanswered=int(matrix[:, -1].sum()),
        score_without_repeats=_without_repeats(results, runs, row.formula),
        most_missed=most_missed(runs, row.works, classes),
        confusions=commonest_confusions(matrix, classes),
    )


def _without_repeats(results: Sequence[Result], runs: Sequence[Answers], formula: Formula) -> float | None:
    repeats = [result.cases.repeated for result in results]
    if not any(repeats):
        return None
    totals = [
        formula.totals(np.delete(run.true, repeated), np.delete(run.predicted, repeated))
        for run, repeated in zip(runs, repeats, strict=True)
    ]
    return fmean(float(formula.score(own)) for own in totals) if all(own.any() for own in totals) else None


def _pairs(row: RowAnswers, rivals: Sequence[str], focus: str | None, alpha: float) -> list[PairWithin]:
    names = [(rivals[one], rivals[other]) for one, other in pairs(len(rivals), rivals.index(focus) if focus else None)]
    paired = {pair: estimates for pair in names if (estimates := row.paired(*pair))}
    differences = [paired_test(*estimates, alpha) for estimates in paired.values()]
    adjusted = holm([difference.p for difference in differences])
    return [
        PairWithin(*pair, difference.value, difference.p, holm_p, difference.interval, difference.seeds)
        for pair, difference, holm_p in zip(paired, differences, adjusted, strict=True)
    ]


def _test_method(row: RowAnswers, rivals: Sequence[str], is_folded: bool) -> Procedure:
    if is_folded:
        return CORRECTED_T
    return SIGN_FLIP if all(row.estimate(name).is_one_split for name in rivals) else PLAIN_T


class NullVerdict(Struct, frozen=True):
    """`score`, by `metric`, is what is tested. The `gap` is in accuracy, whatever the metric."""

    problem: str
    classifier: str
    train_accuracy: float | None
    test_accuracy: float
    gap: float | None
    p: float | None
    holm_p: float | None
    verdict: str
    metric: metrics.Metric
    score: float
    chance: float
    test_method: Procedure | None


def analyse_nulls(rows: Mapping[str, Cells], metric: metrics.Metric, alpha: float) -> list[NullVerdict]:
    """`rows` are the null problems, by name. Dummies are left out, and Holm's correction is over all the rest."""
    verdicts = []
    for problem, cells in rows.items():
        if real := {name: results for name, results in cells.items() if not results[0].classifier.dummy}:
            row = RowAnswers(real, metric)
            verdicts += [_uncorrected(problem, row, name, results) for name, results in real.items()]
    p_values = {place: each.p for place, each in enumerate(verdicts) if each.p is not None}
    for place, holm_p in zip(p_values, holm(list(p_values.values())), strict=True):
        verdict = "above chance" if holm_p <= alpha else "found nothing"
        verdicts[place] = replace(verdicts[place], holm_p=holm_p, verdict=verdict)
    return verdicts


def _uncorrected(problem: str, row: RowAnswers, name: str, results: Sequence[Result]) -> NullVerdict:
    estimated = row.estimate(name)
    trained = [result.train_accuracy for result in results if result.train_accuracy is not None]
    train = fmean(trained) if len(trained) == len(results) else None
    test = fmean(metrics.score(result, "accuracy") for result in results)
    method = SHUFFLE if estimated.is_one_split else FOLDS_SHUFFLE
    return NullVerdict(
        problem,
        name,
        train,
        test,
        gap=None if train is None else train - test,
        p=None if row.why_untestable else above_chance(estimated),
        holm_p=None,
        verdict=f"not tested: {row.why_untestable}" if row.why_untestable else "",
        metric=row.metric,
        score=estimated.score,
        chance=estimated.chance,
        test_method=None if row.why_untestable else method,
    )
