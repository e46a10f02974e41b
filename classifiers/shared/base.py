"""The base classes of the built-ins, with the input checks and the inner folds that they share.

The classes follow scikit-learn's conventions without inheriting from it, because importing scikit-learn would slow
every run. Throughout the built-ins, `targets` are the labels as numbers: each is its label's index in `classes_`.
"""

import importlib
import inspect
import random
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.intp]

_ROUNDING = 1e-12  # Scores that differ by less than this share of their size are equal.


class BaseEstimator:
    """The methods that let scikit-learn clone a classifier and search over its parameters."""

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Return the constructor's arguments. With `deep`, add those of a wrapped classifier, as `name__parameter`."""
        cls: type = type(self)
        own = {name: getattr(self, name) for name in _parameter_names(cls) if hasattr(self, name)}
        nested = {
            f"{name}__{key}": setting
            for name, value in own.items()
            if deep
            for key, setting in _wrapped_params(value).items()
        }
        return own | nested

    def set_params(self, **given: Any) -> Self:
        """Set parameters. Values that the constructor would refuse raise an error, and nothing is changed."""
        own = self.get_params(deep=False)
        for key in given:
            if key.partition("__")[0] not in own:
                known = ", ".join(own) or "none"
                raise ValueError(f"{type(self).__name__} has no parameter {key!r}. Its parameters: {known}")
        changed = {key: value for key, value in given.items() if key in own}
        checked = type(self)(**own | changed)
        for name in own:
            if nested := {key.partition("__")[2]: given[key] for key in given if key.startswith(f"{name}__")}:
                setattr(checked, name, _with_params(getattr(checked, name), nested))
        vars(self).update(vars(checked))  # This also copies whatever the constructor derives from the parameters.
        return self

    def __sklearn_tags__(self) -> Any:
        # An import statement would put scikit-learn's version in the key of results that owe nothing to it.
        utils = importlib.import_module("sklearn.utils")
        return utils.Tags(
            estimator_type="classifier",
            target_tags=utils.TargetTags(required=True),
            classifier_tags=utils.ClassifierTags(),
            input_tags=utils.InputTags(one_d_array=True, two_d_array=False, string=True),
        )


@cache
def _parameter_names(cls: type) -> list[str]:
    """Return the names of a constructor's parameters. They are cached, since reading a signature is slow."""
    signature = inspect.signature(cls).parameters.values()
    return [each.name for each in signature if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)]


def _wrapped_params(part: Any) -> dict[str, Any]:
    """Return the parameters of a wrapped classifier. Those of a plain class are its constructor's arguments.

    Setting one means constructing it again, so a plain class has none unless it keeps each under its own name.
    """
    if hasattr(part, "get_params"):
        return dict(part.get_params())
    if inspect.isclass(part) or not hasattr(part, "fit"):
        return {}
    names = inspect.signature(type(part)).parameters
    return {name: getattr(part, name) for name in names} if all(hasattr(part, name) for name in names) else {}


def _with_params(part: Any, given: dict[str, Any]) -> Any:
    """Return a wrapped classifier with these parameters.

    A plain class is constructed again, so that it checks the values and renews whatever it derives from them.
    """
    if hasattr(part, "set_params"):
        part.set_params(**given)
        return part
    current, name = _wrapped_params(part), type(part).__name__
    if unknown := given.keys() - current.keys():
        raise ValueError(f"{name} has no parameter {min(unknown)!r}. Its parameters: {', '.join(current) or 'none'}")
    if given.keys() == {"random_state"} and given["random_state"] == part.random_state:
        return part
    rebuilt = type(part)(**current | given)
    for key in sorted(current.keys() - given.keys()):
        if (kept := getattr(rebuilt, key)) is not current[key] and np.any(kept != current[key]):
            raise ValueError(f"{name} alters its argument {key!r}, so its others can't be set. Store it as it is given")
    for key in getattr(part, "__dict__", {}).keys() - getattr(rebuilt, "__dict__", {}).keys():
        setattr(rebuilt, key, getattr(part, key))  # It was set on the object after it was constructed.
    return rebuilt


class BaseClassifier(BaseEstimator, ABC):
    """A classifier that scores each class and predicts the best. A subclass writes `_fit` and `_decision_function`."""

    abstains_on_ties = True
    _last_scores: tuple[list[str], Floats] | None

    def fit(self, texts: Sequence[str], labels: Sequence[str]) -> Self:
        """Learn from the texts and their labels, and return the classifier."""
        texts, targets = as_texts(texts), self._encode_labels(labels)
        if len(texts) != len(targets) or not texts:
            raise ValueError(f"fit needs texts and a label for each, but got {len(texts)} and {len(targets)}")
        # Among classes of one size this takes the first to appear, so their names play no part.
        self._commonest_label = self.classes_[targets[np.bincount(targets)[targets].argmax()]]
        self._fit(texts, targets)
        return self

    def decision_function(self, texts: Sequence[str]) -> Floats:
        """Return scores with a row for each text and a column for each of `classes_`. Higher means likelier."""
        if not hasattr(self, "classes_"):
            raise ValueError(f"this {type(self).__name__} has not been fitted: call fit first")
        texts = as_texts(texts)
        if not texts:
            return np.empty((0, len(self.classes_)))
        # Callers ask for the scores and the predictions of the same texts, and scoring is the costly part.
        if self._last_scores is None or self._last_scores[0] != texts:
            scores = np.concatenate([self._decision_function(batch) for batch in self._batches(texts)])
            self._last_scores = texts, level_ties(scores)
        return self._last_scores[1].copy()

    def predict(self, texts: Sequence[str]) -> list[str | None]:
        """Return the class with the highest score for each text, or None if all the classes tie.

        A tie among only some of them goes to the first in sorted order.
        """
        scores = self.decision_function(texts)
        predicted = _Predictions(self.classes_[best] for best in scores.argmax(axis=1).tolist())
        predicted.default = self._commonest_label
        if self.abstains_on_ties:
            for row in np.flatnonzero(all_tie(scores)).tolist():
                predicted[row] = None
        return predicted

    def score(self, texts: Sequence[str], labels: Sequence[str], sample_weight: Any = None) -> float:
        """Return the accuracy, which is what scikit-learn's searches maximise unless told otherwise."""
        correct = [predicted == true for predicted, true in zip(self.predict(texts), as_list(labels), strict=True)]
        return float(np.average(correct, weights=sample_weight))

    @abstractmethod
    def _fit(self, texts: list[str], targets: Integers) -> None:
        """Learn from input that has been checked. `classes_` is already set."""

    @abstractmethod
    def _decision_function(self, texts: list[str]) -> Floats:
        """Return the scores of one batch of texts, which is never empty."""

    def _batches(self, texts: list[str]) -> Iterable[list[str]]:
        """Return the texts as one batch. A method that needs much memory for each text returns several."""
        return [texts]

    def _encode_labels(self, labels: Sequence[str]) -> Integers:
        """Begin a fit: set `classes_`, forget the last scores, and return the targets."""
        labels = as_list(labels)
        self.classes_: list[str] = _Classes(sorted(set(labels)))
        self._last_scores = None
        indices = {label: index for index, label in enumerate(self.classes_)}
        return np.array([indices[label] for label in labels])


class _Classes(list[str]):
    """A list with the parts of an array's interface that scikit-learn expects of `classes_`."""

    @property
    def shape(self) -> tuple[int]:
        return (len(self),)

    def tolist(self) -> list[str]:
        return list(self)


class _Predictions(list[str | None]):
    """Predicted labels, with None for no answer.

    scikit-learn's metrics and ensembles fail on None. They read the list as an array, in which it becomes `default`.
    """

    default: str

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array([self.default if label is None else label for label in self], dtype)


class GroupedClassifier(BaseClassifier):
    """A classifier that holds out training works in inner folds, and so keeps each case's work in `works_`."""

    def fit(self, texts: Sequence[str], labels: Sequence[str], groups: Sequence[str] | None = None) -> Self:
        """Learn from the texts and their labels. `groups` names each case's work; without it, each case is a work."""
        self.works_ = list(map(str, range(len(labels)) if groups is None else as_list(groups)))
        if len(self.works_) != len(labels):
            raise ValueError(f"groups must name a work for each of the {len(labels)} cases, not {len(self.works_)}")
        return super().fit(texts, labels)


def halve_single_cases(texts: list[str], targets: Integers, works: list[str]) -> tuple[list[str], Integers, list[str]]:
    """Return the cases with each class's only case cut in half, so that every class has one to hold out."""
    class_sizes = Counter(targets.tolist())
    parts, rows = [], []
    for row, (text, target) in enumerate(zip(texts, targets.tolist(), strict=True)):
        middle = len(text) // 2
        for part in [text] if class_sizes[target] > 1 else [text[:middle], text[middle:]]:
            parts.append(part)
            rows.append(row)
    return parts, targets[rows], [works[row] for row in rows]


def inner_folds(targets: Integers, works: Sequence[str], n_folds: int, seed: int) -> Integers:
    """Return each case's fold. The folds are stratified by class, and keep a work's cases together.

    A class's only work is cut into runs of neighbouring cases, which stand in for works.
    """
    rng = random.Random(int(seed))
    folds = np.empty(len(targets), np.intp)
    for rows in rows_by_class(targets):
        groups = list(rows_by_work([works[row] for row in rows]))
        if len(groups) == 1:
            groups = np.array_split(groups[0], min(n_folds, len(rows)))
        for number, group in enumerate(sorted(groups, key=lambda _: rng.random())):
            folds[rows[group]] = number % n_folds
    return folds


def rows_by_class(targets: Integers) -> list[Integers]:
    """Return the row numbers of each class, in the order of the classes."""
    return np.split(np.argsort(targets, kind="stable"), np.cumsum(np.bincount(targets))[:-1])


def rows_by_work(works: Sequence[str]) -> Iterator[Integers]:
    """Yield the row numbers of each work, in order of first appearance."""
    rows: dict[str, list[int]] = {}
    for row, work in enumerate(works):
        rows.setdefault(work, []).append(row)
    return map(np.array, rows.values())


def batches(texts: list[str], characters: int = 1 << 20, rows: int = 1 << 10) -> Iterator[list[str]]:
    """Yield runs of whole texts. A run ends as soon as it has this many characters or rows."""
    start = size = 0
    for end, text in enumerate(texts, 1):
        size += len(text)
        if size >= characters or end - start == rows or end == len(texts):
            yield texts[start:end]
            start, size = end, 0


def all_tie(scores: Floats) -> NDArray[np.bool_]:
    """Return whether each row gives all of several classes the same score, up to rounding."""
    best, worst = scores.max(axis=1), scores.min(axis=1)
    return np.asarray(np.isclose(best, worst, rtol=_ROUNDING, atol=_ROUNDING) & (scores.shape[1] > 1))


def level_ties(scores: Floats) -> Floats:
    """Return the scores with each row that ties made exactly equal, so that rounding never picks a class."""
    return np.where(all_tie(scores)[:, None], scores.max(axis=1, keepdims=True), scores)


def per_class_scores(margins: Floats) -> Floats:
    """Return a column for each class. For two classes, scikit-learn gives only the scores of the second."""
    return np.column_stack([-margins, margins]) if margins.ndim == 1 else margins


def as_list(column: Iterable[Any]) -> list[Any]:
    """Return the values of a sequence, an array, a Series, or a table of one column."""
    if isinstance(column, str):
        raise TypeError("expected a value for each case, not one string")
    if not hasattr(column, "shape"):
        return list(column)
    array = np.asarray(column)
    if array.shape[1:] not in ((), (1,)):
        raise ValueError(f"expected one column, not a table of shape {array.shape}")
    return list(array.ravel().tolist())


def as_texts(column: Iterable[str]) -> list[str]:
    """Return the column as a list, and raise an error if any value is not a string."""
    texts = as_list(column)
    for index, text in enumerate(texts):
        if not isinstance(text, str):
            raise TypeError(f"texts must be strings, but the one at index {index} is {text!r:.60}")
    return texts


def check_number(name: str, value: Any, minimum: float, maximum: float = np.inf, whole: bool = False) -> None:
    """Raise an error unless the parameter is a finite number within the bounds, which are included."""
    is_number = isinstance(value, Integral if whole else Real) and not isinstance(value, bool)
    if not (is_number and minimum <= value <= maximum and np.isfinite(value)):
        bounds = f"at least {minimum}" if maximum == np.inf else f"from {minimum} to {maximum}"
        kind = "whole number" if whole else "number"
        raise ValueError(f"{name} must be a {kind}, {bounds}, not {value!r}")


def check_bool(name: str, value: object) -> None:
    """Raise an error unless the parameter is true or false."""
    if not isinstance(value, bool | np.bool_):
        raise ValueError(f"{name} must be true or false, not {value!r}")
