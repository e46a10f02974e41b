"""Every metric is a weighted mean over classes, so one piece of arithmetic serves scores, intervals and tests.

The figures that derive from a result. A prediction of None is no answer, and counts as wrong.
"""

from collections.abc import Iterable, Sequence
from typing import Literal

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from tbench.errors import TbenchError, first_few, suggest
from tbench.model import NamedMetric, ProblemInfo
from tbench.results.record import Result

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Kind = Literal[NamedMetric, "f1"]


class Formula(Struct, frozen=True):
    """A metric over classes that are numbered from 0. `target` is the class whose own F1 is wanted.

    Totals have three rows: each class's numbers of right, true and predicted cases.
    """

    kind: Kind
    classes: int
    target: int | None = None

    def totals(self, true: Ints, predicted: Ints) -> Floats:
        """The number after the last class stands for no answer."""
        columns = true[true == predicted], true, predicted
        return np.array([np.bincount(each, minlength=self.classes)[: self.classes] for each in columns], float)

    def terms(self, totals: Floats, numbers: Ints | None = None) -> tuple[Floats, Floats]:
        """Each class's points and weight. `numbers` says which classes these are, if not all in order.

        As in scikit-learn, balanced accuracy averages over the classes that have test cases, and macro F1 over those
        that have test cases or were predicted.
        """
        right, true, predicted = totals
        if self.kind == "accuracy":
            return right, true
        if self.kind == "balanced-accuracy":
            return ratio(right, true), (true > 0).astype(float)
        if self.kind == "macro-f1":
            weights = (true + predicted > 0).astype(float)
        elif self.kind == "weighted-f1":
            weights = true
        else:
            weights = np.where((np.arange(self.classes) if numbers is None else numbers) == self.target, 1.0, 0.0)
        return weights * ratio(2 * right, true + predicted), weights

    def score(self, totals: Floats) -> Floats:
        """Classes lie along the last axis."""
        points, weights = self.terms(totals)
        return ratio(points.sum(axis=-1), weights.sum(axis=-1))

    def chance(self, true: Floats) -> float:
        """What guessing scores: by always naming one class, or in the classes' proportions, whichever is better."""
        shares = true / true.sum()
        always = np.arange(self.classes) == (true.argmax() if self.target is None else self.target)
        return max(float(self.score(np.array([true * guess, true, true.sum() * guess]))) for guess in (always, shares))


def ratio(top: Floats, bottom: Floats) -> Floats:
    """For counts, where 0 out of 0 is 0."""
    return np.asarray(top / np.where(bottom > 0, bottom, 1))


Metric = str
"""As `--metric` spells it: a key of METRIC_NAMES, `f1:CLASS`, or `official` for each problem's own."""

OFFICIAL = "official"
METRIC_NAMES: dict[Kind, str] = {
    "accuracy": "accuracy",
    "balanced-accuracy": "balanced accuracy",
    "macro-f1": "macro F1",
    "weighted-f1": "weighted F1",
}
_ONE_CLASS = "f1:"


def check_metric(metric: Metric) -> None:
    """Whether a problem has the class in `f1:CLASS` is checked when it is scored."""
    if metric != OFFICIAL:
        _parse(metric)


def metric_name(metric: Metric) -> str:
    if metric == OFFICIAL:
        return "official score"
    kind, target = _parse(metric)
    return f"F1 of {target}" if target else METRIC_NAMES[kind]


def metric_of(info: ProblemInfo, metric: Metric) -> Metric:
    """The metric by which this problem is scored."""
    if metric != OFFICIAL:
        return metric
    try:
        _parse(info.metric or "accuracy")
    except TbenchError as error:
        raise TbenchError(f"{info.name} can't be scored by its official metric. {error}") from None
    return info.metric or "accuracy"


def official_notes(infos: Iterable[ProblemInfo]) -> list[str]:
    """What a table of official scores must say."""
    problems: dict[Metric, dict[str, None]] = {}
    for info in infos:
        problems.setdefault(info.metric, {})[info.name] = None
    unnamed = list(problems.pop("", {}))
    notes = []
    if problems:
        uses = (f"{metric_name(metric)} for {', '.join(names)}" for metric, names in sorted(problems.items()))
        notes.append(f"The official metric is {'; '.join(uses)}.")
    if unnamed:
        notes.append(f"Accuracy stands in where a problem names no official metric: {first_few(unnamed, 10)}.")
    if len({*problems, "accuracy"} if unnamed else problems) > 1:
        notes.append("A mean over these problems mixes metrics.")
    return notes


def formula_for(result: Result, metric: Metric) -> Formula:
    metric = metric_of(result.problem, metric)
    _, target = _parse(metric)
    if target and target not in result.cases.label:
        lacks = "test case of the class" if target in result.classes else "class"
        raise TbenchError(
            f"--metric {metric}: {result.problem.full_name} has no {lacks} '{target}'. "
            + suggest(target, sorted(set(result.cases.label)))
        )
    return _formula(metric, result.classes)


def score(result: Result, metric: Metric) -> float:
    return _score(formula_for(result, metric), result.classes, result.cases.label, result.cases.predicted)


def score_labels(labels: Sequence[str], predicted: Sequence[str | None], metric: Metric) -> float:
    """`metric` is not `official`: see `metric_of`. A class that never occurs has an F1 of 0."""
    _, target = _parse(metric)
    classes = sorted(label for label in {*labels, *predicted, target} if label is not None)
    return _score(_formula(metric, classes), classes, labels, predicted)


def class_numbers(classes: Sequence[str], labels: Sequence[str | None]) -> Ints:
    """No answer has the number after the last class's."""
    places = {label: place for place, label in enumerate([*classes, None])}
    return np.fromiter(map(places.__getitem__, labels), np.intp, len(labels))


def true_class_ranks(result: Result) -> Floats | None:
    """Counted from 0, as in Khmelev and Tweedie. Tied classes share their mean rank."""
    return None if result.cases.rank is None else np.array(result.cases.rank)


def rank_histogram(result: Result) -> list[int] | None:
    """A tied case counts at its mean rank, rounded up."""
    ranks = true_class_ranks(result)
    return None if ranks is None else np.bincount(np.ceil(ranks).astype(int), minlength=len(result.classes)).tolist()


def _parse(metric: Metric) -> tuple[Kind, str | None]:
    for kind in METRIC_NAMES:
        if metric == kind:
            return kind, None
    if isinstance(metric, str) and metric.startswith(_ONE_CLASS) and metric != _ONE_CLASS:
        return "f1", metric.removeprefix(_ONE_CLASS)
    raise TbenchError(f"Unknown metric '{metric}'. {suggest(str(metric), [*METRIC_NAMES, 'f1:CLASS', OFFICIAL])}")


def _formula(metric: Metric, classes: Sequence[str]) -> Formula:
    kind, target = _parse(metric)
    return Formula(kind, len(classes), classes.index(target) if target else None)


def _score(formula: Formula, classes: Sequence[str], labels: Sequence[str], predicted: Sequence[str | None]) -> float:
    return float(formula.score(formula.totals(class_numbers(classes, labels), class_numbers(classes, predicted))))
