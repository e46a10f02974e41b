"""The statistics within one problem: each classifier's score, interval and errors, and the tests between them.

This module turns results into the arrays that `tbench.stats` takes, and returns plain values. Their fields are those
of the report's JSON, so their spelling and order must not change.

A figure depends only on the classifiers that it is about, except through Holm's correction, which counts the tests.
"""

from collections.abc import Mapping, Sequence
from statistics import fmean, stdev

import numpy as np
from msgspec import Struct, field
from msgspec.structs import replace

from tbench.compare.by_class import Confusion, confusion_counts, confusion_matrix, confusions
from tbench.compare.grid import Column
from tbench.errors import counted
from tbench.metrics import Scorer, class_numbers, metric_of
from tbench.results.record import Result, on_same_cases
from tbench.stats.equivalence import Lead
from tbench.stats.intervals import (
    INFLATION_FOR_MANY_FOLDS,
    MANY_FOLDS,
    EncodedPredictions,
    Estimate,
    Interval,
    estimate,
    score_interval,
)
from tbench.stats.paired import Difference, can_flip_signs, holm, paired_lead, paired_test, pairs_to_test
from tbench.stats.shuffle import SHUFFLES, shuffle_test

Cells = Mapping[str, Sequence[Result]]
"""Each classifier's results on one problem, one for each seed. A shipped or imported classifier has one result."""

_FEWEST_WORKS = 2
_MOST_LISTED = 10
_NO_ANSWER = "(no answer)"


class Procedure(Struct, frozen=True):
    """A kind of interval or test, as a report describes it.

    `name` fits a caption, `description` is a sentence without its full stop, and `citations` are BibTeX keys.
    """

    name: str
    description: str
    citations: tuple[str, ...] = ()


_INFLATED = (
    "multiplied, because folds share training works, by Nadeau and Bengio's (2k - 1)/(k - 1) for k folds "
    f"(by {INFLATION_FOR_MANY_FOLDS} for more than {MANY_FOLDS})"
)
_KORN_GRAUBARD = (
    "a score's interval is Korn and Graubard's, which is Clopper and Pearson's on the effective number of cases, "
    "with the variance from a jackknife over test works"
)
_SHUFFLED = f"we tested for scores above chance by shuffling the labels among test works up to {SHUFFLES:,} times"

_INTERVAL = Procedure("Korn-Graubard interval", f"On a single split, {_KORN_GRAUBARD}", ("korn1998",))
_CORRECTED_INTERVAL = Procedure(
    "Korn-Graubard interval", f"Under cross-validation, {_KORN_GRAUBARD}, {_INFLATED}", ("korn1998", "nadeau2003")
)
_SIGN_FLIP_TEST = Procedure(
    "sign-flip test",
    "On a single split, whose training works are taken as given, pairs were compared by two-sided sign-flip tests "
    "over test works, and a difference's interval is Student's, from a jackknife over test works",
)
_T_TEST = Procedure(
    "t test",
    "Where seeds held out different works, pairs were compared by two-sided t tests and intervals, with the "
    "variance from a jackknife over test works, scaled to the number that one seed holds out",
)
_T_TEST_OF_SCORES = Procedure(
    "t test",
    "On a single split, whose training works are taken as given, areas under the ROC curve were compared by two-sided "
    "t tests and intervals, with the variance from a jackknife over test works",
)
_CORRECTED_T_TEST = Procedure(
    "corrected t test",
    "Under cross-validation, pairs were compared by two-sided t tests and intervals, with the variance from a "
    f"jackknife over test works, {_INFLATED}",
    ("nadeau2003",),
)
_SHUFFLE_TEST = Procedure("label-shuffle test", f"On null problems with a single split, {_SHUFFLED}")
_CORRECTED_SHUFFLE_TEST = Procedure(
    "corrected label-shuffle test",
    f"On cross-validated null problems, {_SHUFFLED}, with the variance {_INFLATED}",
    ("nadeau2003",),
)


class MissedWork(Struct, frozen=True):
    """A work that classifiers get wrong: `missed` of the `predictions` for its cases were wrong."""

    work: str
    label: str
    missed: int
    predictions: int
    usually_taken_for: str


class ClassifierScore(Struct, frozen=True):
    """One classifier's figures on one problem. Scores are means over its `seeds`, and counts are sums over them.

    `sd` is None with one seed. `score_without_repeats` leaves out the test texts that are also in training, and is
    None if there are none. `confusions` are the commonest. With very many classes `confusion`, the matrix, is None,
    and `confusions` has them all.
    """

    classifier: str
    score: float
    interval: Interval | None
    confusion: list[list[int]] | None
    rank_histogram: list[int] | None
    seeds: int
    sd: float | None
    unanswered: int
    score_without_repeats: float | None
    most_missed: list[MissedWork]
    confusions: list[Confusion]


class PairWithin(Struct, frozen=True):
    """The test of two classifiers on one problem, over the `seeds` on which both had the same cases.

    `difference` is the first's score less the second's. Its `interval` goes with `p`, and so is not corrected for the
    number of pairs.
    """

    first: str
    second: str
    difference: float
    p: float
    holm_p: float
    interval: Interval
    seeds: int


class ProblemAnalysis(Struct, frozen=True):
    """All the statistics of one problem.

    `why_untestable` gives the reason if there can be no intervals and tests. `metric` is never `official`, and
    `chance` is the score of guessing. `works`, `cases` and `repeated` count the test set of one seed.
    """

    problem: str
    classes: tuple[str, ...]
    why_untestable: str | None = field(name="shortage")
    classifiers: list[ClassifierScore] = field(name="standings")
    pairs: list[PairWithin]
    most_missed: list[MissedWork]
    metric: str
    chance: float
    works: int
    cases: int
    repeated: int
    interval_method: Procedure | None
    test_method: Procedure | None


class NullVerdict(Struct, frozen=True):
    """Whether a classifier scores above chance on a null problem, whose classes are arbitrary. A sound one does not.

    What is tested is the `score`, by `metric`. The `gap` between training and test is in accuracy, whatever the metric.
    """

    problem: str
    classifier: str
    train_accuracy: float | None
    test_accuracy: float
    gap: float | None
    p: float | None
    holm_p: float | None
    verdict: str
    metric: str
    score: float
    chance: float
    test_method: Procedure | None


def analyse_problem(
    problem: str, cells: Cells, metric: str, alpha: float, tested: Sequence[str], focus: str | None = None
) -> ProblemAnalysis:
    """Score each classifier in `cells`, and test the pairs of those in `tested` that have results, in the orders given.

    With a `focus`, only its pairs are tested. No pairs are tested on a null problem.
    """
    runs = _ProblemRuns(cells, metric)
    first = runs.first
    tested = [name for name in tested if name in cells]
    can_test = not (runs.why_untestable or first.problem.is_null or (focus and focus not in tested))
    pairs = _test_pairs(runs, tested, focus, alpha) if can_test else []
    of_all_but_dummies = [run for name in _without_dummies(cells) for run in runs.predictions[name]]
    with_most_seeds = max(cells, key=lambda name: len(cells[name]))
    interval_method = _CORRECTED_INTERVAL if runs.is_cross_validated else _INTERVAL
    return ProblemAnalysis(
        problem,
        first.classes,
        runs.why_untestable,
        classifiers=[_score_classifier(runs, name, results, alpha) for name, results in cells.items()],
        pairs=pairs,
        most_missed=_most_missed(of_all_but_dummies, runs.works, first.classes),
        metric=runs.metric,
        chance=runs.estimate(with_most_seeds).chance,
        works=len(set(first.cases.work)),
        cases=len(first.cases.work),
        repeated=len(first.cases.repeated),
        interval_method=None if runs.why_untestable else interval_method,
        test_method=_test_method(runs, tested) if pairs else None,
    )


def interval_of(results: Sequence[Result], metric: str, alpha: float) -> Interval | None:
    """Return the interval of one classifier's score over its seeds, as `analyse_problem` would give it."""
    return _ProblemRuns({"": results}, metric).interval("", alpha)


def difference_by_work(one: Sequence[Result], other: Sequence[Result], metric: str, alpha: float) -> Difference | None:
    """Test two cells that have the same works in different folds, or return None if the works are too few."""
    runs = _ProblemRuns({"one": one, "other": other}, metric)
    if runs.why_untestable:
        return None
    # Seeds can be paired only if both have as many. Otherwise the cell with fewer enters by its mean.
    most = max(len(one), len(other))
    first, second = (
        each if len(each.scores) == most else replace(each, scores=np.array([each.score]))
        for each in map(runs.estimate, ("one", "other"))
    )
    return paired_test(first, second, alpha)


def leads_by_work(
    results: Mapping[Column, Sequence[Result]], pairs: Sequence[tuple[Column, Column]], metric: str
) -> dict[tuple[Column, Column], Lead]:
    """Return the first classifier's lead in each of these pairs that can be tested on one problem's results."""
    if not (pairs := [pair for pair in pairs if set(pair) <= results.keys()]):
        return {}
    runs = _ProblemRuns({column.name: own for column, own in results.items()}, metric)
    return {
        (first, second): paired_lead(*estimates)
        for first, second in pairs
        if not runs.why_untestable and (estimates := runs.paired_estimates(first.name, second.name))
    }


def analyse_nulls(problems: Mapping[str, Cells], metric: str, alpha: float) -> list[NullVerdict]:
    """Test each classifier but the dummies on these null problems, with Holm's correction over all the tests."""
    verdicts = []
    for problem, cells in problems.items():
        if tested := _without_dummies(cells):
            runs = _ProblemRuns(tested, metric)
            verdicts += [_test_null(problem, runs, name, results) for name, results in tested.items()]
    p_values = {place: each.p for place, each in enumerate(verdicts) if each.p is not None}
    for place, holm_p in zip(p_values, holm(list(p_values.values())), strict=True):
        verdict = "above chance" if holm_p <= alpha else "found nothing"
        verdicts[place] = replace(verdicts[place], holm_p=holm_p, verdict=verdict)
    return verdicts


class _ProblemRuns:
    """The classifiers' results on one problem, as arrays that number the works and classes alike.

    Seeds may split the works differently, and two runs can be paired only if they are on the same split.
    """

    def __init__(self, cells: Cells, metric: str) -> None:
        self.first = next(iter(cells.values()))[0]
        self.metric = metric_of(self.first.problem, metric)
        self.scorer = self.first.scorer(self.metric)
        self.is_cross_validated = len(set(self.first.cases.fold)) > 1
        self._one_of_each_split: list[Result] = []
        self._splits = {name: list(map(self._split_number, results)) for name, results in cells.items()}
        self.works = sorted({work for result in self._one_of_each_split for work in result.cases.work})
        self.predictions = self._as_arrays(cells)
        self.why_untestable = self._why_untestable()
        self._estimates: dict[tuple[str, tuple[int, ...]], Estimate] = {}

    def estimate(self, name: str, among: Sequence[int] | None = None) -> Estimate:
        """Return a classifier's estimate from all of its runs, or from those at these places."""
        runs = self.predictions[name]
        places = tuple(range(len(runs)) if among is None else among)
        if (name, places) not in self._estimates:
            self._estimates[name, places] = estimate([runs[place] for place in places], self.scorer)
        return self._estimates[name, places]

    def interval(self, name: str, alpha: float) -> Interval | None:
        """Return the interval of a classifier's score, or None if there are too few test works."""
        return None if self.why_untestable else score_interval(self.estimate(name), alpha)

    def paired_estimates(self, one: str, other: str) -> tuple[Estimate, Estimate] | None:
        """Return two classifiers' estimates from the splits that they have in common, or None if they have none."""
        common = set(self._splits[one]) & set(self._splits[other])
        if not common:
            return None
        first, second = (
            self.estimate(name, [place for place, split in enumerate(self._splits[name]) if split in common])
            for name in (one, other)
        )
        return first, second

    def _split_number(self, result: Result) -> int:
        """Return the number that all results on the same cases share."""
        for number, known in enumerate(self._one_of_each_split):
            if on_same_cases(result, known):
                return number
        self._one_of_each_split.append(result)
        return len(self._one_of_each_split) - 1

    def _as_arrays(self, cells: Cells) -> dict[str, list[EncodedPredictions]]:
        """Convert each result. Those on one split share their arrays of works and labels, to save time and memory."""
        classes, numbers = self.first.classes, {work: number for number, work in enumerate(self.works)}
        splits = [result.cases for result in self._one_of_each_split]
        works = [np.array([numbers[work] for work in cases.work]) for cases in splits]
        true = [class_numbers(classes, cases.label) for cases in splits]
        n_folds = [len(set(cases.fold)) for cases in splits]

        def convert(result: Result, split: int) -> EncodedPredictions:
            predicted = class_numbers(classes, result.cases.predicted)
            scores = self.scorer.against_rest(result.cases.scores)
            return EncodedPredictions(works[split], true[split], predicted, len(numbers), n_folds[split], scores)

        return {name: list(map(convert, results, self._splits[name])) for name, results in cells.items()}

    def _why_untestable(self) -> str | None:
        run, target = next(iter(self.predictions.values()))[0], self.scorer.target
        classes, works = self.first.classes, {"the problem": run.work}
        if target is not None:
            works = {f"the class {classes[target]}": run.work[run.true == target]}
        elif self.scorer.metric.contrasts_classes:
            largest = int(np.bincount(run.work_labels()[np.unique(run.work)]).argmax())
            works[f"besides those of {classes[largest]}, the problem"] = run.work[run.true != largest]
        for owner, own in works.items():
            if (n_works := len(np.unique(own))) < _FEWEST_WORKS:
                return f"{owner} has {counted(n_works, 'test work')}, and at least {_FEWEST_WORKS} are needed"
        return None


def _without_dummies(cells: Cells) -> Cells:
    return {name: results for name, results in cells.items() if not results[0].classifier.dummy}


def _score_classifier(runs: _ProblemRuns, name: str, results: Sequence[Result], alpha: float) -> ClassifierScore:
    estimated, predictions, classes = runs.estimate(name), runs.predictions[name], runs.first.classes
    counts = confusion_counts(results)
    matrix = confusion_matrix(counts, classes)
    histograms = [histogram for result in results if (histogram := result.rank_histogram())]
    return ClassifierScore(
        name,
        estimated.score,
        interval=runs.interval(name, alpha),
        confusion=matrix,
        rank_histogram=np.sum(histograms, axis=0).tolist() if len(histograms) == len(results) else None,
        seeds=len(results),
        sd=stdev(estimated.scores.tolist()) if len(results) > 1 else None,
        unanswered=sum(result.unanswered for result in results),
        score_without_repeats=_score_without_repeats(results, predictions, runs.scorer),
        most_missed=_most_missed(predictions, runs.works, classes),
        confusions=confusions(counts)[: _MOST_LISTED if matrix else None],
    )


def _score_without_repeats(
    results: Sequence[Result], runs: Sequence[EncodedPredictions], scorer: Scorer
) -> float | None:
    """Return the score on the test cases whose text is not in training, or None if that is all of them or none."""
    repeats = [result.cases.repeated for result in results]
    if not any(repeats):
        return None
    counts = [
        run.only(np.delete(np.arange(len(run.true)), repeated)).counts(scorer)
        for run, repeated in zip(runs, repeats, strict=True)
    ]
    return fmean(float(scorer.score(own)) for own in counts) if all(own.any() for own in counts) else None


def _most_missed(runs: Sequence[EncodedPredictions], works: Sequence[str], classes: Sequence[str]) -> list[MissedWork]:
    """Return the works with the most wrong predictions. A tie goes to the shorter work, and then to the first.

    A work with several classes is listed for each apart.
    """
    if not runs:
        return []
    parts, work = np.unique(np.concatenate([run.work * len(classes) + run.true for run in runs]), return_inverse=True)
    true = np.concatenate([run.true for run in runs])
    predicted = np.concatenate([run.predicted for run in runs])
    sizes = np.bincount(work)
    is_wrong = true != predicted
    work, predicted = work[is_wrong], predicted[is_wrong]
    missed = np.bincount(work, minlength=len(sizes))
    answers = [*classes, _NO_ANSWER]
    return [
        MissedWork(
            works[parts[number] // len(classes)],
            label=classes[parts[number] % len(classes)],
            missed=int(missed[number]),
            predictions=int(sizes[number]),
            usually_taken_for=answers[np.bincount(predicted[work == number]).argmax()],
        )
        for number in np.lexsort((sizes, -missed))[:_MOST_LISTED]
        if missed[number]
    ]


def _test_pairs(runs: _ProblemRuns, tested: Sequence[str], focus: str | None, alpha: float) -> list[PairWithin]:
    """Test the pairs that have a split in common, with Holm's correction over those."""
    differences = {
        pair: paired_test(*estimates, alpha)
        for pair in pairs_to_test(tested, focus)
        if (estimates := runs.paired_estimates(*pair))
    }
    adjusted = holm([difference.p for difference in differences.values()])
    return [
        PairWithin(*pair, difference.value, difference.p, holm_p, difference.interval, difference.seeds)
        for (pair, difference), holm_p in zip(differences.items(), adjusted, strict=True)
    ]


def _test_method(runs: _ProblemRuns, tested: Sequence[str]) -> Procedure:
    if runs.is_cross_validated:
        return _CORRECTED_T_TEST
    estimates = list(map(runs.estimate, tested))
    if all(map(can_flip_signs, estimates)):
        return _SIGN_FLIP_TEST
    return _T_TEST_OF_SCORES if all(each.is_one_split for each in estimates) else _T_TEST


def _test_null(problem: str, runs: _ProblemRuns, name: str, results: Sequence[Result]) -> NullVerdict:
    """Test one classifier against chance. The caller fills in the verdict, which depends on Holm's correction."""
    estimated = runs.estimate(name)
    known = [result.train_accuracy for result in results if result.train_accuracy is not None]
    train = fmean(known) if len(known) == len(results) else None
    test = fmean(result.score("accuracy") for result in results)
    method = _SHUFFLE_TEST if estimated.is_one_split else _CORRECTED_SHUFFLE_TEST
    return NullVerdict(
        problem,
        name,
        train,
        test,
        gap=None if train is None else train - test,
        p=None if runs.why_untestable else shuffle_test(estimated),
        holm_p=None,
        verdict=f"not tested: {runs.why_untestable}" if runs.why_untestable else "",
        metric=runs.metric,
        score=estimated.score,
        chance=estimated.chance,
        test_method=None if runs.why_untestable else method,
    )
