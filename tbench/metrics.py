"""The metrics, and how predictions are scored by them.

To add a metric, give it an entry in `METRICS`. Specs, `--metric`, `--tune`, the intervals, the tests and the reports
all follow from that table.

Every metric is a weighted mean over classes, so one piece of arithmetic serves scores, intervals and tests. A
prediction of None is no answer: it is wrong, and is no class's false positive.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from tbench.errors import TbenchError, first_few, suggest
from tbench.model import ProblemInfo

# `tbench --help` lists the metrics and must start quickly, so NumPy is imported only by the functions that need it.
if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Floats = NDArray[np.float64]
    Ints = NDArray[np.intp]
else:
    Floats = Ints = Any


class Metric(Struct, frozen=True):
    """An entry in the table of metrics.

    title: The metric's name in a sentence.
    formula: A function from each class's numbers of right, true and predicted cases to that class's points and
        weight. The score is the sum of the points over the sum of the weights, from 0 to 1, and higher is better.
        The function must treat each class by itself, and use only arithmetic and comparisons, since the paired test
        differentiates it. Intervals take the sample to be the true cases of the classes that have weight, which is too
        large a sample for a metric that rests only on the predicted cases.
    takes_class: Whether the metric is of one class alone, which is named as in `f1:CLASS`.
    """

    title: str
    formula: Callable[[Floats, Floats, Floats], tuple[Floats, Floats]]
    takes_class: bool = False


def ratio(top: Floats, bottom: Floats) -> Floats:
    """Divide one array by another, where 0 out of 0 is 0."""
    quotient: Floats = top / (bottom + (bottom == 0))
    return quotient


def _accuracy(right: Floats, true: Floats, predicted: Floats) -> tuple[Floats, Floats]:
    return right, true


def _mean_recall(right: Floats, true: Floats, predicted: Floats) -> tuple[Floats, Floats]:
    """Average over the classes that have test cases, as scikit-learn does."""
    return ratio(right, true), (true > 0).astype(float)


def _mean_f1(right: Floats, true: Floats, predicted: Floats) -> tuple[Floats, Floats]:
    """Average over the classes that have test cases or were predicted, as scikit-learn does."""
    return ratio(2 * right, true + predicted), (true + predicted > 0).astype(float)


def _weighted_f1(right: Floats, true: Floats, predicted: Floats) -> tuple[Floats, Floats]:
    return true * ratio(2 * right, true + predicted), true


METRICS = {
    "accuracy": Metric("accuracy", _accuracy),
    "balanced-accuracy": Metric("balanced accuracy", _mean_recall),
    "macro-f1": Metric("macro F1", _mean_f1),
    "weighted-f1": Metric("weighted F1", _weighted_f1),
    "f1": Metric("F1", _mean_f1, takes_class=True),
}

OFFICIAL = "official"
"""The value of `--metric` that stands for each problem's own metric. It is the default of reports and of tuning."""

_FALLBACK = "balanced-accuracy"  # Plain accuracy would reward a classifier that only names the largest class.


def choices() -> list[str]:
    """Return the metrics as a user spells them, such as `accuracy` and `f1:CLASS`."""
    return [f"{name}:CLASS" if entry.takes_class else name for name, entry in METRICS.items()]


def is_metric(metric: str) -> bool:
    """Return whether this names an entry of the table, with a class if and only if the entry takes one."""
    name, colon, target = metric.partition(":")
    return name in METRICS and (bool(target) if METRICS[name].takes_class else not colon)


def check_metric(metric: str) -> None:
    """Raise an error if `--metric` can't take this value. A class that it names is checked when it is scored."""
    if metric != OFFICIAL:
        _parse(metric)


def metric_name(metric: str) -> str:
    """Return the metric's name as it stands in a sentence, such as "macro F1" or "F1 of spam"."""
    if metric == OFFICIAL:
        return "official score"
    name, target = _parse(metric)
    return f"{METRICS[name].title} of {target}" if target else METRICS[name].title


def metric_of(info: ProblemInfo, metric: str) -> str:
    """Return `metric`, or if that is `official` the problem's own, which is balanced accuracy unless it names one."""
    if metric != OFFICIAL:
        return metric
    own = info.metric or _FALLBACK
    if not is_metric(own):
        raise TbenchError(f"{info.name} can't be scored by its official metric. {_unknown(own)}")
    return own


def common_metric(infos: Iterable[ProblemInfo], metric: str) -> str:
    """Return the one metric that `metric` comes to on all these problems, or `official` if they differ."""
    own = {metric_of(info, metric) for info in infos}
    return own.pop() if len(own) == 1 else metric


def official_notes(infos: Iterable[ProblemInfo]) -> list[str]:
    """Return the sentences that tell the reader of a table of official scores which metric each problem has."""
    problems: dict[str, dict[str, None]] = {}
    for info in infos:
        problems.setdefault(info.metric, {})[info.name] = None
    unnamed = list(problems.pop("", {}))
    notes = []
    if problems:
        uses = (f"{metric_name(metric)} for {', '.join(names)}" for metric, names in sorted(problems.items()))
        notes.append(f"The official metric is {'; '.join(uses)}.")
    if unnamed:
        notes.append(f"A problem that names none is scored by {metric_name(_FALLBACK)}: {first_few(unnamed, 10)}.")
    if len({*problems, _FALLBACK} if unnamed else problems) > 1:
        notes.append("A mean over these problems mixes metrics.")
    return notes


def _parse(metric: str) -> tuple[str, str | None]:
    """Return the metric's key in the table, and the class that it names, if any."""
    if not is_metric(str(metric)):
        raise TbenchError(_unknown(str(metric)))
    name, _, target = metric.partition(":")
    return name, target or None


def _unknown(metric: str) -> str:
    return f"Unknown metric '{metric}'. {suggest(metric, [*choices(), OFFICIAL])}"


class Scorer(Struct, frozen=True):
    """A metric, applied to classes that are numbered from 0. The number `n_classes` stands for no answer.

    `name` is a key of `METRICS`, and `target` is the number of the class, for a metric that takes one.

    The methods pass each other *counts*: an array whose three rows hold each class's numbers of right, true and
    predicted cases. Classes lie along the last axis, so an axis in between can hold many sets of predictions.
    """

    name: str
    n_classes: int
    target: int | None = None

    def counts(self, true: Ints, predicted: Ints) -> Floats:
        """Count each class's right, true and predicted cases."""
        import numpy as np

        rows = true[true == predicted], true, predicted
        return np.array([np.bincount(row, minlength=self.n_classes)[: self.n_classes] for row in rows], float)

    def terms(self, counts: Floats, classes: Ints | None = None) -> tuple[Floats, Floats]:
        """Return each class's points and weight. `classes` says whose the counts are, if not every class's in order."""
        import numpy as np

        points, weights = METRICS[self.name].formula(*counts)
        if self.target is None:
            return points, weights
        is_target = (np.arange(self.n_classes) if classes is None else classes) == self.target
        return points * is_target, weights * is_target

    def score(self, counts: Floats) -> Floats:
        """Return the score of each set of predictions in the counts."""
        points, weights = self.terms(counts)
        return ratio(points.sum(axis=-1), weights.sum(axis=-1))

    def score_labels(self, classes: Sequence[str], labels: Sequence[str], predicted: Sequence[str | None]) -> float:
        """Return the score of one set of predictions, whose classes are given by name."""
        return float(self.score(self.counts(class_numbers(classes, labels), class_numbers(classes, predicted))))

    def chance(self, true: Floats) -> float:
        """Return the score of guessing, given each class's number of cases.

        That is the better of two scores: of always naming the target or else the largest class, and of naming each
        class in proportion to its size.
        """
        import numpy as np

        always = np.arange(self.n_classes) == (true.argmax() if self.target is None else self.target)
        guesses = always, true / true.sum()
        return max(float(self.score(np.array([true * guess, true, true.sum() * guess]))) for guess in guesses)

    @property
    def is_macro_average(self) -> bool:
        """Whether every class has the same weight in the score, whatever its size."""
        import numpy as np

        sizes = np.array([1.0, 2.0])
        _, (of_small, of_large) = METRICS[self.name].formula(sizes, sizes, sizes)
        return self.target is None and bool(of_small == of_large)


def scorer_for(metric: str, info: ProblemInfo, classes: Sequence[str], labels: Sequence[str]) -> Scorer:
    """Return the scorer for a problem with these classes, whose test cases have these labels.

    Raise an error if the metric is of a class that has no test case.
    """
    metric = metric_of(info, metric)
    name, target = _parse(metric)
    if target and target not in labels:
        lacking = "test case of the class" if target in classes else "class"
        hint = f"Give --metric {_FALLBACK}." if metric == info.metric else suggest(target, sorted(set(labels)))
        raise TbenchError(f"--metric {metric}: {info.full_name} has no {lacking} '{target}'. {hint}")
    return Scorer(name, len(classes), classes.index(target) if target else None)


def score_labels(labels: Sequence[str], predicted: Sequence[str | None], metric: str) -> float:
    """Score predictions by any metric but `official`. A metric of a class that never occurs is 0."""
    name, target = _parse(metric)
    classes = sorted(label for label in {*labels, *predicted, target} if label is not None)
    scorer = Scorer(name, len(classes), classes.index(target) if target else None)
    return scorer.score_labels(classes, labels, predicted)


def class_numbers(classes: Sequence[str], labels: Sequence[str | None]) -> Ints:
    """Return each label's place among the classes. No answer gets the number after the last class's."""
    import numpy as np

    numbers = {label: number for number, label in enumerate([*classes, None])}
    return np.fromiter(map(numbers.__getitem__, labels), np.intp, len(labels))
