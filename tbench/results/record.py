"""What a run stores: a trial's answer for every test case, or the reason why there is none. It holds no text.

Reduce a classifier's scores to what every figure needs, so that a result stays small with many classes.
"""

from collections.abc import Sequence
from datetime import UTC, datetime

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray

from tbench.model import ClassifierInfo, Pretext, ProblemInfo, ProtocolName, Trial

FORMAT = 2
Chosen = dict[str, object]


class Cases(Struct, frozen=True):
    """Parallel lists, with an item for each test case. A prediction of None is no answer.

    `rank` is that of the true class, from 0, and `margin` the best score's lead over the next. `verdicts` holds the
    class given to each work of several cases. `repeated` numbers the cases whose text is also in training, and
    `undecided` those in which every class has the same score.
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
    """`fingerprint` is the version of the problem, and `code` that of the classifier, where it is known."""

    format: int = FORMAT
    key: str | None
    created: str
    trial: Trial
    problem: ProblemInfo
    fingerprint: str
    classifier: ClassifierInfo
    code: str | None = None


class FailedTrial(Record, frozen=True, kw_only=True):
    """Only the kind of the reason is stored or reported, since the rest may quote a text."""

    reason: str


class Result(Record, frozen=True, kw_only=True):
    """`chosen` holds the tuned parameters of each fold, and `tuned_on` says how they were chosen.

    Only a built-in's `warnings` are kept, since another's might quote a text.
    """

    protocol: ProtocolName
    pretext: Pretext
    seed: int
    versions: dict[str, str]
    seconds: float
    train_accuracy: float | None
    classes: tuple[str, ...]
    cases: Cases
    chosen: list[Chosen] | None = None
    tuned_on: str | None = None
    has_capitals: bool | None = None
    warnings: list[str] = []

    def __post_init__(self) -> None:
        cases = self.cases
        columns = cases.fold, cases.work, cases.predicted, cases.scores, cases.rank, cases.margin
        if not cases.label or any(column is not None and len(column) != len(cases.label) for column in columns):
            raise ValueError("its lists of cases differ in length")
        if not {*cases.label, *cases.predicted, *cases.verdicts.values()} <= {*self.classes, None}:
            raise ValueError("it names a class that the problem lacks")
        if any(len(row) != len(self.classes) for row in cases.scores or ()):
            raise ValueError("it lacks a score for some class")


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")


def on_same_cases(one: Result, other: Result) -> bool:
    """Whether two results were trained and tested on the same cases, so that they can be paired."""
    same_draw = one.seed == other.seed or not one.trial.setting.train_works
    return same_draw and is_on_cases_of(one, other.fingerprint, other.cases.work, other.cases.fold)


def is_on_cases_of(result: Result, fingerprint: str, works: list[str], folds: list[int]) -> bool:
    return (result.fingerprint, result.cases.work, result.cases.fold) == (fingerprint, works, folds)


MOST_CLASSES_WITH_SCORES = 20


def with_scores(cases: Cases, scores: NDArray[np.float64] | None, classes: Sequence[str]) -> Cases:
    """`scores` has a row a case and a column a class."""
    cases = replace(cases, verdicts=_verdicts(cases, scores, classes))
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


def _verdicts(cases: Cases, scores: NDArray[np.float64] | None, classes: Sequence[str]) -> dict[str, str | None]:
    """By the summed scores of a work's answered cases, or else by their votes. A tie goes to the first class."""
    rows_by_work: dict[str, list[int]] = {}
    for row, work in enumerate(cases.work):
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
        else:
            verdicts[work] = classes[int((scores[answered] / len(answered)).sum(axis=0).argmax())]
    return verdicts


def by_work(cases: Cases) -> Cases:
    """Each test work as one case."""
    rows = list({work: row for row, work in enumerate(cases.work)}.values())
    repeated = {cases.work[row] for row in cases.repeated}
    return Cases(
        fold=[cases.fold[row] for row in rows],
        work=[cases.work[row] for row in rows],
        label=[cases.label[row] for row in rows],
        predicted=[cases.verdicts.get(cases.work[row], cases.predicted[row]) for row in rows],
        repeated=[place for place, row in enumerate(rows) if cases.work[row] in repeated],
    )
