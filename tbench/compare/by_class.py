"""Count one classifier's answers by class: precision, recall and F1, and which classes it confuses.

Only the cells of the confusion matrix that hold a case are kept, so memory grows with the cases, however many classes
there are.
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from tbench.metrics import Scorer, ratio
from tbench.results.record import Result

ConfusionCounts = Counter[tuple[str, str | None]]
"""The number of cases with each true and predicted class. A prediction of None is no answer."""

_MOST_CLASSES_IN_MATRIX = 200


class ClassScore(Struct, frozen=True):
    """The figures of one class, as means over seeds. `support` is its number of test cases. 0 out of 0 is 0."""

    label: str
    precision: float
    recall: float
    f1: float
    support: float


class Confusion(Struct, frozen=True):
    """A cell of a confusion matrix: `count` of the `of` predictions for the class `label` named `predicted`."""

    label: str
    predicted: str
    count: int
    of: int


def class_scores(results: Sequence[Result]) -> list[ClassScore]:
    """Return the figures of each class that has a test case or was predicted, given a result for each seed."""
    classes = results[0].classes
    scorer = Scorer("accuracy", len(classes))
    by_seed = [scorer.counts(*result.numbered) for result in results]
    right, true, predicted = np.stack(by_seed, axis=1)[:3]
    figures = ratio(right, predicted), ratio(right, true), ratio(2 * right, true + predicted), true
    means = np.mean(figures, axis=1).T.tolist()
    return [
        ClassScore(label, precision, recall, f1, int(support) if support.is_integer() else support)
        for label, (precision, recall, f1, support), occurs in zip(
            classes, means, (true + predicted).any(axis=0), strict=True
        )
        if occurs
    ]


def confusion_counts(results: Sequence[Result]) -> ConfusionCounts:
    """Count the cases of these results by their true and predicted classes."""
    counts: ConfusionCounts = Counter()
    for result in results:
        counts.update(zip(result.cases.label, result.cases.predicted, strict=True))
    return counts


def class_sizes(counts: ConfusionCounts) -> Counter[str]:
    """Return the number of cases of each true class."""
    sizes: Counter[str] = Counter()
    for (label, _), count in counts.items():
        sizes[label] += count
    return sizes


def confusion_matrix(counts: ConfusionCounts, classes: Sequence[str]) -> list[list[int]] | None:
    """Return the counts with true classes in rows and predicted ones in columns, or None if the classes are many."""
    if len(classes) > _MOST_CLASSES_IN_MATRIX:
        return None
    return [[counts.get((label, predicted), 0) for predicted in classes] for label in classes]


def confusions(counts: ConfusionCounts) -> list[Confusion]:
    """Return each pair of classes of which one was taken for the other, the commonest first."""
    sizes = class_sizes(counts)
    found = [
        Confusion(label, predicted, count, sizes[label])
        for (label, predicted), count in counts.items()
        if predicted is not None and predicted != label
    ]
    return sorted(found, key=lambda each: (-each.count, each.label, each.predicted))
