"""The record that a run stores for each trial: a prediction for every test case, or the reason why there is none.

A record holds the names of works and classes, and no text. The field names here are those of the stored files, which
docs/result-format.md describes, so renaming one needs a new format number and a migration.
"""

from collections.abc import Sequence
from datetime import UTC, datetime
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np
from msgspec import Struct
from msgspec.structs import asdict, replace
from numpy.typing import NDArray

from tbench.hashing import digest
from tbench.metrics import Ints, Scorer, class_numbers, entry_of, scorer_for
from tbench.model import ClassifierInfo, Pretext, ProblemInfo, Sketch, Task, Trial
from tbench.model_selection.dataset import Dataset
from tbench.model_selection.domains import domains_of_rows
from tbench.model_selection.splitters import SPLITTERS
from tbench.plugins.inputs import Input
from tbench.results.cost import Cost

FORMAT = 3
MOST_CLASSES_WITH_SCORES = 20

Chosen = dict[str, object]
"""The parameter values that tuning chose in one fold."""

Scores = NDArray[np.float64]
"""A classifier's scores, with a row for each case and a column for each class in sorted order."""


class Cases(Struct, frozen=True):
    """The test cases of a result, as parallel lists with an item for each case.

    Attributes:
        fold, work, label: The fold that tested the case, the work that it comes from, and its true class.
        predicted: The predicted class, or None if the classifier gave no answer.
        scores: The score of each class. They are left out if there are many classes, so that a result stays small.
        rank: The rank of the true class among the scores, counted from 0.
        margin: The lead of the best score over the next.
        verdicts: The class that is predicted for each work of several cases, or each part as `_units` names it.
        repeated: The positions of the cases whose text is also in training.
        undecided: The positions of the cases in which every class has the same score.
    """

    fold: list[int]
    work: list[str]
    label: list[str]
    predicted: list[str | None]
    scores: list[list[float]] | None = None
    rank: list[float] | None = None
    margin: list[float] | None = None
    verdicts: dict[str, str | None] = {}
    repeated: list[int] = []
    undecided: list[int] = []


class Record(Struct, frozen=True, kw_only=True):
    """What is stored of a trial, whether it succeeded or failed.

    Attributes:
        key: A digest of all that decides the predictions, or None if the result can never be reused.
        fingerprint: A digest of the problem's works and setting.
        code: A digest of the classifier's code, or None if that is unknown.
        state, environment: Digests of the object that a user's plugin built, and of the variables that it names.
        sources: The user's source files, and those in `depends_on`. `code` covers them.
        sketch: What tells whether another problem shares this one's texts. Earlier releases stored none.
        task: What the classifier was told of the problem, or None if its `fit` takes no task.
    """

    format: int = FORMAT
    key: str | None
    created: str
    trial: Trial
    problem: ProblemInfo
    fingerprint: str
    classifier: ClassifierInfo
    code: str | None = None
    state: str | None = None
    environment: str | None = None
    sources: tuple[Input, ...] = ()
    sketch: Sketch | None = None
    task: Task | None = None


class FailedTrial(Record, frozen=True, kw_only=True):
    """A trial that gave no result. Only the kind of its reason is stored or reported, as the rest may quote a text."""

    reason: str


class Result(Record, frozen=True, kw_only=True, dict=True):
    """A trial's predictions, with how they were made.

    Attributes:
        versions: The versions of tbench and of the libraries that the classifier imports.
        cost: The parts of `seconds`, the memory, and the machine. Imported and earlier results have none of these.
        train_accuracy: The accuracy on the training cases. It is measured on null problems only.
        chosen, tuned_on: The tuned parameters of each fold, and the criterion by which they were chosen.
        n_features: How many features the classifier used in each fold, if it says.
        near_copies: The pairs of works that share most of their text, and were kept from opposite sides for that.
        warnings: What a built-in warned of. Another classifier's warnings might quote a text, so they are not kept.
        reads: What else the classifier found in the user's files.
        earlier_reader: Whether tbench read texts otherwise then, so that the same files may give another fingerprint.
        domains: The names of the domains, if they decided the folds. `across-domains` tests them in this order.
        models: The models that a server reported to the classifier.
    """

    protocol: str
    pretext: Pretext
    seed: int
    versions: dict[str, str]
    seconds: float
    train_accuracy: float | None
    classes: tuple[str, ...]
    cases: Cases
    cost: Cost = Cost()
    chosen: list[Chosen] | None = None
    tuned_on: str | None = None
    n_features: list[int] | None = None
    has_capitals: bool | None = None
    near_copies: tuple[tuple[str, str], ...] = ()
    warnings: list[str] = []
    reads: tuple[Input, ...] = ()
    earlier_reader: bool = False
    domains: tuple[str, ...] = ()
    models: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.protocol not in SPLITTERS:
            raise ValueError(f"its protocol, '{self.protocol}', is not one that this tbench has")
        cases = self.cases
        columns = cases.fold, cases.work, cases.predicted, cases.scores, cases.rank, cases.margin
        if not cases.label or any(column is not None and len(column) != len(cases.label) for column in columns):
            raise ValueError("its lists of cases differ in length")
        if not {*cases.label, *cases.predicted, *cases.verdicts.values()} <= {*self.classes, None}:
            raise ValueError("it names a class that the problem lacks")
        if any(len(row) != len(self.classes) for row in cases.scores or ()):
            raise ValueError("it lacks a score for some class")

    def scorer(self, metric: str) -> Scorer:
        """Return the scorer of a metric, as `--metric` spells it, for this result's classes."""
        return scorer_for(metric, self.problem, self.classes, self.cases.label)

    def score(self, metric: str) -> float:
        """Return the score by a metric, as `--metric` spells it. The cases of all folds are pooled."""
        if metric not in self._known_scores:
            scorer = self.scorer(metric)
            counts = scorer.counts(*self.numbered, scorer.against_rest(self.cases.scores))
            self._known_scores[metric] = float(scorer.score(counts))
        return self._known_scores[metric]

    @cached_property
    def numbered(self) -> tuple[Ints, Ints]:
        """The true and the predicted classes, as `class_numbers` gives them."""
        return class_numbers(self.classes, self.cases.label), class_numbers(self.classes, self.cases.predicted)

    @cached_property
    def unanswered(self) -> int:
        """The number of cases to which the classifier gave no answer."""
        return self.cases.predicted.count(None)

    @cached_property
    def _known_scores(self) -> dict[str, float]:
        """A report asks for each score many times."""
        return {}

    def lacks_scores_for(self, metric: str) -> bool:
        """Return whether the metric is of the classes' scores, and the result has none."""
        return self.cases.scores is None and entry_of(self.problem, metric).uses_scores

    def rank_histogram(self) -> list[int] | None:
        """Count the cases by the rank of their true class, or return None if the classifier gave no scores.

        Ranks start at 0, as in Khmelev and Tweedie. A tied case counts at its mean rank, rounded up.
        """
        if self.cases.rank is None:
            return None
        counts: list[int] = np.bincount(np.ceil(self.cases.rank).astype(int), minlength=len(self.classes)).tolist()
        return counts


def make_record(trial: Trial, dataset: Dataset, classifier: ClassifierInfo, code: str | None) -> Record:
    """Begin the record of a trial.

    The problem has been read by now, so the trial takes its true name, and just those settings that change it.
    """
    design = dataset.design
    return Record(
        key=None,
        created=now(),
        trial=replace(trial, problem=replace(trial.problem, name=dataset.info.name), setting=design.setting),
        problem=dataset.info,
        fingerprint=design.fingerprint,
        classifier=classifier,
        code=code,
        sketch=design.problem.sketch,
    )


def key_of(record: Record, dataset: Dataset, versions: dict[str, str]) -> str:
    """Return a digest of all that decides a trial's predictions. Where its files lie is no part of that."""
    classifier = replace(record.trial.classifier, path=None)
    # The rule for duplicates may change the dev works on which parameters are chosen, and nothing else.
    criterion = (dataset.info.metric, dataset.design.problem.duplicates) if classifier.tuning else None
    problem = record.fingerprint, dataset.cases_digest, dataset.info.is_null, criterion
    task = [record.task] if record.task else []
    return digest(FORMAT, problem, record.trial.seed, classifier, record.code, record.state, versions, *task)


def make_result(
    record: Record, dataset: Dataset, predicted: list[str | None], scores: Scores | None, versions: dict[str, str]
) -> Result:
    """Complete a record with the predictions for the dataset's test cases, which are given fold by fold."""
    tested = dataset.tested
    cases = Cases(
        fold=[fold for fold, cases in enumerate(dataset.tests) for _ in cases],
        work=[case.work for case in tested],
        label=[case.label for case in tested],
        predicted=predicted,
        repeated=dataset.repeated,
    )
    return Result(
        **asdict(replace(record, created=now())),
        protocol=dataset.design.splitter.name,
        pretext=dataset.pretext,
        seed=dataset.seed,
        versions=versions,
        seconds=0,
        train_accuracy=None,
        classes=dataset.classes,
        domains=tuple(sorted(set(domains_of_rows(dataset.works)))) if dataset.design.splitter.uses_domains else (),
        cases=with_scores(cases, scores, dataset.classes),
        has_capitals=dataset.pretext.keep_case and any(case.text != case.text.lower() for case in tested),
        near_copies=(dataset.design.problem if record.trial.classifier.tuning else dataset.design).near_copies,
    )


def with_scores(cases: Cases, scores: Scores | None, classes: Sequence[str]) -> Cases:
    """Add what the reports need of the scores: ranks, margins, ties, and the prediction for each work."""
    cases = replace(cases, verdicts=predictions_by_work(cases, scores, classes))
    if scores is None:
        return cases
    places = {label: place for place, label in enumerate(classes)}
    own = scores[np.arange(len(scores)), [places[label] for label in cases.label]][:, None]
    ranks = (scores > own).sum(axis=1) + ((scores == own).sum(axis=1) - 1) / 2  # Tied classes share their mean rank.
    second, best = np.sort(scores, axis=1)[:, -2:].T
    with np.errstate(over="ignore"):
        margins = np.nan_to_num(best - second)
    return replace(
        cases,
        scores=scores.tolist() if len(classes) <= MOST_CLASSES_WITH_SCORES else None,
        rank=ranks.tolist(),
        margin=[float(f"{margin:.6g}") for margin in margins.tolist()],
        undecided=np.flatnonzero(best == scores.min(axis=1)).tolist(),
    )


def predictions_by_work(cases: Cases, scores: Scores | None, classes: Sequence[str]) -> dict[str, str | None]:
    """Predict each work of several cases by the votes of its answered cases. A tie goes to the first class.

    The scores are summed instead if every answer is a class with the best score. Otherwise the classifier decides by
    something else, such as a threshold, and its scores don't speak for it.
    """
    if scores is not None and not _answers_follow_scores(cases.predicted, scores, classes):
        scores = None
    rows_by_work: dict[str, list[int]] = {}
    for row, work in enumerate(_units(cases)):
        rows_by_work.setdefault(work, []).append(row)
    verdicts: dict[str, str | None] = {}
    for work, rows in rows_by_work.items():
        if len(rows) == 1:
            continue
        answered = [row for row in rows if cases.predicted[row] is not None]
        if not answered:
            verdicts[work] = None
        elif scores is None:
            verdicts[work] = max(classes, key=[cases.predicted[row] for row in answered].count)
        else:  # Dividing first keeps the sum of very large scores finite.
            verdicts[work] = classes[int((scores[answered] / len(answered)).sum(axis=0).argmax())]
    return verdicts


def _units(cases: Cases) -> list[str]:
    """Return the name of each case's work. A work with several classes has no one answer, so it has a part for each."""
    pairs = list(zip(cases.work, cases.label, strict=True))
    last = dict(pairs)
    mixed = {work for work, label in pairs if last[work] != label}
    return [f"{work} ({label})" if work in mixed else work for work, label in pairs]


def _answers_follow_scores(predicted: Sequence[str | None], scores: Scores, classes: Sequence[str]) -> bool:
    answers = class_numbers(classes, predicted)
    rows = np.flatnonzero(answers < len(classes))
    return bool((scores[rows, answers[rows]] == scores.max(axis=1)[rows]).all())


def by_work(cases: Cases) -> Cases:
    """Return the cases that result from taking each test work as one case, with the mean of its cases' scores."""
    units = _units(cases)
    rows = list({unit: row for row, unit in enumerate(units)}.values())
    repeated = {units[row] for row in cases.repeated}
    return Cases(
        fold=[cases.fold[row] for row in rows],
        work=[cases.work[row] for row in rows],
        label=[cases.label[row] for row in rows],
        predicted=[cases.verdicts.get(units[row], cases.predicted[row]) for row in rows],
        scores=cases.scores and _means_by_unit(np.array(cases.scores), units).tolist(),
        repeated=[place for place, row in enumerate(rows) if units[row] in repeated],
    )


def _means_by_unit(scores: Scores, units: Sequence[str]) -> Scores:
    numbers = class_numbers(list(dict.fromkeys(units)), units)
    sizes = np.bincount(numbers)[numbers]
    return np.array([np.bincount(numbers, of_class / sizes) for of_class in scores.T], float).T


def some_cases(result: Result, is_kept: Sequence[bool]) -> Result | None:
    """Return the result with only the cases that are marked, for scoring, or None if none is."""
    if not any(is_kept):
        return None
    by_case = {name: getattr(result.cases, name) for name in ("fold", "work", "label", "predicted", "scores")}
    kept: dict[str, Any] = {name: items and list(compress(items, is_kept)) for name, items in by_case.items()}
    return replace(result, cases=Cases(**kept))


def on_same_cases(one: Result, other: Result) -> bool:
    """Return whether two results were trained and tested on the same cases, so that they can be paired."""
    same_draw = one.seed == other.seed or not one.trial.setting.train_works
    return same_draw and is_on_cases_of(one, other.fingerprint, other.cases.work, other.cases.fold)


def is_on_cases_of(result: Result, fingerprint: str, works: list[str], folds: list[int]) -> bool:
    """Return whether a result has this fingerprint, and whether its test cases have these works and folds."""
    return (result.fingerprint, result.cases.work, result.cases.fold) == (fingerprint, works, folds)


def now() -> str:
    """Return the time in the form of a record's `created`, which sorts in the order of time."""
    return datetime.now(UTC).isoformat(timespec="microseconds")
