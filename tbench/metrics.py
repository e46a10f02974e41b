"""The metrics, and how predictions are scored by them.

To add a metric, give it an entry in `METRICS`. Specs, `--metric`, `--tune`, the intervals, the tests and the reports
all follow from that table.

Every metric is a function of sums over the classes, so one piece of arithmetic serves scores, intervals and tests. A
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

Scores = Floats | Sequence[Sequence[float]] | None
"""A classifier's scores, if it gives any, with a row for each case and a column for each class."""


def ratio(top: Floats, bottom: Floats) -> Floats:
    """Divide one array by another, where 0 out of 0 is 0."""
    quotient: Floats = top / (bottom + (bottom == 0))
    return quotient


class Metric(Struct, frozen=True):
    """An entry in the table of metrics. The best score is 1.

    title: The metric's name in a sentence.
    formula: A function from each class's numbers of right, true and predicted cases to that class's terms: its points,
        its weight, and any others that `combine` needs. It must treat each class by itself.
    takes_class: Whether the metric is of one class alone, which is named as in `f1:CLASS`.
    combine: A function from the sum of each term to the score, which by default is the points over the weight. Both
        functions must use only arithmetic and comparisons, since the paired test differentiates them.
    uses_scores: Whether the metric is of the classifier's scores, and not of its answers. The formula then gets each
        class's numbers of wins, of its own cases and of other cases. A win is a pair of an own case and another in
        which the own case has the higher score for the class. A tie is half a win.
    rests_on_predicted: Whether intervals take a class's sample to be the cases predicted as it, and not its true ones.
    class_weights: A function from the classes' sizes to their weights in that sample, if those aren't the formula's.
    lowest: The worst score.
    """

    title: str
    formula: Callable[[Floats, Floats, Floats], tuple[Floats, ...]]
    takes_class: bool = False
    combine: Callable[..., Floats] = ratio
    uses_scores: bool = False
    rests_on_predicted: bool = False
    class_weights: Callable[[Floats], Floats] | None = None
    lowest: float = 0.0

    @property
    def contrasts_classes(self) -> bool:
        """Whether the metric sets the classes against each other, and so says nothing of the cases of one alone."""
        return self.uses_scores or self.lowest < 0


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


def _mean_precision(right: Floats, true: Floats, predicted: Floats) -> tuple[Floats, Floats]:
    return ratio(right, predicted), (predicted > 0).astype(float)


def _matthews_terms(right: Floats, true: Floats, predicted: Floats) -> tuple[Floats, ...]:
    return right, true, predicted, true * predicted, true * true, predicted * predicted


def _matthews(
    right: Floats, cases: Floats, answered: Floats, products: Floats, true_squares: Floats, predicted_squares: Floats
) -> Floats:
    """Return the correlation between true and predicted classes. No answer counts as a class that is never true."""
    variances = (cases**2 - true_squares) * (cases**2 - predicted_squares - (cases - answered) ** 2)
    return ratio(right * cases - products, variances**0.5)


def _contrasts(sizes: Floats) -> Floats:
    """Count each class's pairs with other classes' cases. Two classes have as many, however small one of them is."""
    pairs: Floats = sizes * (sizes.sum() - sizes)
    return pairs


def _mean_auc(wins: Floats, own: Floats, others: Floats) -> tuple[Floats, Floats]:
    """Average the area of one class against the rest, over the classes that have test cases."""
    return ratio(wins, own * others), (own * others > 0).astype(float)


METRICS = {
    "accuracy": Metric("accuracy", _accuracy),
    "balanced-accuracy": Metric("balanced accuracy", _mean_recall),
    "macro-f1": Metric("macro F1", _mean_f1),
    "weighted-f1": Metric("weighted F1", _weighted_f1),
    "f1": Metric("F1", _mean_f1, takes_class=True),
    "precision": Metric("precision", _mean_precision, takes_class=True, rests_on_predicted=True),
    "recall": Metric("recall", _mean_recall, takes_class=True),
    "mcc": Metric("Matthews correlation", _matthews_terms, combine=_matthews, class_weights=_contrasts, lowest=-1),
    "roc-auc": Metric("ROC AUC", _mean_auc, uses_scores=True),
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


def entry_of(info: ProblemInfo, metric: str) -> Metric:
    """Return the table's entry for the metric that `metric` comes to on this problem."""
    return METRICS[_parse(metric_of(info, metric))[0]]


def common_metric(infos: Iterable[ProblemInfo], metric: str) -> str:
    """Return the one metric that `metric` comes to on all these problems, or `official` if they differ."""
    own = {metric_of(info, metric) for info in infos}
    return own.pop() if len(own) == 1 else metric


def official_notes(infos: Iterable[ProblemInfo], noun: str) -> list[str]:
    """Return the sentences that tell a reader of official scores each problem's metric. `noun` names a problem."""
    problems: dict[str, dict[str, None]] = {}
    for info in infos:
        problems.setdefault(info.metric, {})[info.name] = None
    unnamed = list(problems.pop("", {}))
    notes = []
    if problems:
        uses = (f"{metric_name(metric)} for {', '.join(names)}" for metric, names in sorted(problems.items()))
        notes.append(f"The official metric is {'; '.join(uses)}.")
    if unnamed:
        notes.append(f"A {noun} that names none is scored by {metric_name(_FALLBACK)}: {first_few(unnamed, 10)}.")
    if len({*problems, _FALLBACK} if unnamed else problems) > 1:
        notes.append(f"A mean over these {noun}s mixes metrics.")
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

    The methods pass each other *counts*: an array whose three rows hold the three numbers that a formula gets for
    each class. Classes lie along the last axis, so an axis in between can hold many sets of predictions.
    """

    name: str
    n_classes: int
    target: int | None = None

    @property
    def metric(self) -> Metric:
        """The entry in the table."""
        return METRICS[self.name]

    def counts(self, true: Ints, predicted: Ints, scores: Floats | None = None) -> Floats:
        """Count what the metric's formula takes. The `scores`, if it uses them, are those of `against_rest`."""
        import numpy as np

        if self.metric.uses_scores:
            assert scores is not None
            own = np.bincount(true, minlength=self.n_classes)
            wins = [count_below(of[true == number], of[true != number]).sum() for number, of in enumerate(scores.T)]
            return np.array([wins, own, len(true) - own], float)
        rows = true[true == predicted], true, predicted
        return np.array([np.bincount(row, minlength=self.n_classes)[: self.n_classes] for row in rows], float)

    def terms(self, counts: Floats, classes: Ints | None = None) -> Floats:
        """Return the classes' terms, in rows. `classes` says whose the counts are, if not every class's in order."""
        import numpy as np

        terms = np.array(self.metric.formula(*counts))
        if self.target is None:
            return terms
        return np.asarray(terms * ((np.arange(self.n_classes) if classes is None else classes) == self.target))

    def score(self, counts: Floats) -> Floats:
        """Return the score of each set of predictions in the counts."""
        return self.metric.combine(*self.terms(counts).sum(axis=-1))

    def score_labels(
        self, classes: Sequence[str], labels: Sequence[str], predicted: Sequence[str | None], scores: Scores = None
    ) -> float:
        """Return the score of one set of predictions, whose classes are given by name."""
        true, answers = class_numbers(classes, labels), class_numbers(classes, predicted)
        return float(self.score(self.counts(true, answers, self.against_rest(scores))))

    def against_rest(self, scores: Scores) -> Floats | None:
        """Turn a classifier's scores into ones that compare between cases, or return None if the metric uses none.

        Probabilities do already. Other scores may share a part that says nothing of the class, as log-likelihoods fall
        with a text's length, so they become the log-odds of their softmax. Of two classes, the second decides.
        """
        import numpy as np

        if not self.metric.uses_scores:
            return None
        if scores is None:
            raise TbenchError(f"{self.name} needs a score for each class, and the classifier gives only answers.")
        given = np.asarray(scores, float)
        if not (given.min() >= 0 and given.max() <= 1 and np.allclose(given.sum(axis=1), 1, atol=1e-4)):
            padded = np.pad(given, ((0, 0), (1, 1)), constant_values=-np.inf)
            with np.errstate(over="ignore"):
                before, after = (np.logaddexp.accumulate(each, axis=1)[:, :-2] for each in (padded, padded[:, ::-1]))
                given = given - np.logaddexp(before, after[:, ::-1])
        return given[:, 1:] * [-1, 1] if self.n_classes == 2 else given

    def class_weights(self, sizes: Floats) -> Floats:
        """Return each class's weight in the sample on which the score rests, given its number of cases there."""
        import numpy as np

        weigh = self.metric.class_weights
        return weigh(sizes) if weigh else self.terms(np.array([sizes, sizes, sizes]))[1]

    def all_wrong(self, true: Floats) -> float:
        """Return the score of naming each class as often as it occurs but never rightly, which is 0 for most."""
        import numpy as np

        return max(float(self.score(np.array([0 * true, true, true]))), self.metric.lowest)

    def chance(self, true: Floats) -> float:
        """Return the score of guessing, given each class's number of cases.

        That is the better of two scores: of always naming the target or else the largest class, and of naming each
        class in proportion to its size. Scores that are guessed win half of their pairs.
        """
        import numpy as np

        if self.metric.uses_scores:
            return float(self.score(np.array([_contrasts(true) / 2, true, true.sum() - true])))
        always = np.arange(self.n_classes) == (true.argmax() if self.target is None else self.target)
        guesses = always, true / true.sum()
        return max(float(self.score(np.array([true * guess, true, true.sum() * guess]))) for guess in guesses)

    @property
    def is_macro_average(self) -> bool:
        """Whether every class has the same weight in the score, whatever its size."""
        import numpy as np

        sizes = np.array([1.0, 2.0])
        of_small, of_large = self.metric.formula(sizes, sizes, sizes)[1]
        return self.target is None and bool(of_small == of_large)


def scorer_for(metric: str, info: ProblemInfo, classes: Sequence[str], labels: Sequence[str]) -> Scorer:
    """Return the scorer for a problem with these classes, whose test cases have these labels.

    Raise an error if the metric is of a class that has no test case, or sets classes against each other and has one.
    """
    metric = metric_of(info, metric)
    name, target = _parse(metric)
    if target and target not in labels:
        lacking = "test case of the class" if target in classes else "class"
        hint = f"Give --metric {_FALLBACK}." if metric == info.metric else suggest(target, sorted(set(labels)))
        raise TbenchError(f"--metric {metric}: {info.full_name} has no {lacking} '{target}'. {hint}")
    if METRICS[name].uses_scores and len(set(labels)) < 2:
        raise TbenchError(f"--metric {metric} needs test cases of two classes, and {info.full_name} has one.")
    return Scorer(name, len(classes), classes.index(target) if target else None)


def score_labels(
    labels: Sequence[str],
    predicted: Sequence[str | None],
    metric: str,
    scores: Scores = None,
    classes: Sequence[str] = (),
) -> float:
    """Score predictions by any metric but `official`. A metric of a class that never occurs is 0.

    The `scores`, if the metric uses them, are those of all the `classes`, in sorted order.
    """
    name, target = _parse(metric)
    classes = sorted(label for label in {*classes, *labels, *predicted, target} if label is not None)
    scorer = Scorer(name, len(classes), classes.index(target) if target else None)
    return scorer.score_labels(classes, labels, predicted, scores)


def count_below(values: Floats, others: Floats) -> Floats:
    """Return how many of the others lie below each value. A tie counts as a half."""
    import numpy as np

    ordered = np.sort(others)
    return (np.searchsorted(ordered, values, "left") + np.searchsorted(ordered, values, "right")) / 2


def class_numbers(classes: Sequence[str], labels: Sequence[str | None]) -> Ints:
    """Return each label's place among the classes. No answer gets the number after the last class's."""
    import numpy as np

    numbers = {label: number for number, label in enumerate([*classes, None])}
    return np.fromiter(map(numbers.__getitem__, labels), np.intp, len(labels))
