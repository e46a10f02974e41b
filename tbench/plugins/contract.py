"""Call a classifier's methods, and refuse any output that breaks the contract in docs/plugin-contract.md."""

import inspect
import math
import re
from collections.abc import Collection, Iterable, Sequence
from numbers import Integral, Real
from typing import Any

import msgspec
import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray

from tbench.errors import counted
from tbench.model import Task
from tbench.plugins import estimators
from tbench.privacy import hide_in_data

Scores = NDArray[np.float64]

_LABELS_BY_NUMBER = "_tbench_labels"  # The attribute in which a classifier that was fitted on numbers keeps the labels.
_NUMBERS_ADVICE = "If it needs its labels as numbers from 0, set numbered_labels = True on it"
_WANTS_NUMBERS = re.compile(r"invalid classes|\b(label|class|target).*\b(integer|numeric)", re.IGNORECASE)


class ContractError(Exception):
    """A classifier did not behave as the contract requires. The message says how."""


class Reply(Struct, frozen=True):
    """What came of one request to a server, as an item of a classifier's `replies_` tells it.

    Attributes:
        text: What the server said. It may quote a case, so it is shown, but never kept among the results.
        model: The model that the server reported.
        cached: Whether it was kept from an earlier request, and so cost nothing now.
        unanswered: Why the case has no answer, as a clause that quotes no text.
    """

    text: str = ""
    model: str = ""
    input_tokens: int = 0
    output_tokens: int = 0
    cached: bool = False
    unanswered: str = ""


class Predictions(Struct, frozen=True):
    """A classifier's output for some texts.

    Attributes:
        predicted: The label of each text, or None where the classifier gave no answer.
        scores: A row for each text and a column for each class in sorted order, or None if it gives no scores.
        replies: What came of the requests that it made for them, if it says, in no particular order.
    """

    predicted: list[str | None]
    scores: Scores | None
    replies: list[Reply] = []

    def take(self, rows: Sequence[int]) -> "Predictions":
        """Return the predictions at these positions, in this order."""
        scores = None if self.scores is None else self.scores[list(rows)]
        return Predictions([self.predicted[row] for row in rows], scores, self.replies)

    def for_keeping(self) -> "Predictions":
        """Return the predictions as a later run should find them: with their replies paid for, and without texts."""
        return replace(self, replies=[replace(reply, text="", cached=True) for reply in self.replies])

    @staticmethod
    def concatenate(parts: Sequence["Predictions"]) -> "Predictions":
        """Return the parts end to end. There are scores only if every part has them."""
        scores = [part.scores for part in parts if part.scores is not None]
        labels = [label for part in parts for label in part.predicted]
        replies = [reply for part in parts for reply in part.replies]
        return Predictions(labels, np.concatenate(scores) if scores and len(scores) == len(parts) else None, replies)


def is_zero_shot(classifier: Any) -> bool:
    """Return whether the classifier is to be fitted on no texts."""
    return estimators.declared(classifier, "zero_shot") is True


def batch_size(classifier: Any) -> int | None:
    """Return the classifier's `checkpoint_every`, or None if it takes all its test cases at once."""
    size = estimators.declared(classifier, "checkpoint_every")
    if size is not None and (not isinstance(size, Integral) or isinstance(size, bool) or int(size) < 1):
        raise ContractError(f"checkpoint_every must be a whole number, at least 1, not {size!r:.60}")
    return None if size is None else int(size)


def declared_texts(classifier: Any, name: str) -> list[str]:
    """Return the distinct strings that the classifier and its parts have as this attribute."""
    values = (getattr(part, name, None) for part in estimators.parts(classifier))
    return list(dict.fromkeys(value for value in values if value and isinstance(value, str)))


def ask_afresh(classifier: Any) -> None:
    """Tell each part of the classifier that keeps its own replies not to use them."""
    for part in estimators.parts(classifier):
        if getattr(part, "afresh", None) is False:
            part.afresh = True


def fit(
    classifier: Any, texts: Sequence[str], labels: Sequence[str], works: Sequence[str], task: Task | None = None
) -> None:
    """Fit a classifier, with the works as its groups. It gets the labels as numbers from 0 if it needs that.

    The task must name every class. Without one, a classifier that takes a task is told only the labels.
    """
    task = (task or Task()).for_labels(task.classes if task else sorted(set(labels)))
    if is_zero_shot(classifier):
        texts = labels = works = []
    if estimators.wants_numbered_labels(classifier):
        numbers = {label: number for number, label in enumerate(task.classes)}
        estimators.fit_with_groups(classifier, list(texts), [numbers[label] for label in labels], list(works), task)
        setattr(classifier, _LABELS_BY_NUMBER, dict(enumerate(numbers)))
        return
    try:
        estimators.fit_with_groups(classifier, list(texts), list(labels), list(works), task)
    except (TypeError, ValueError) as error:
        message = str(error)
        if _WANTS_NUMBERS.search(message) or any(repr(label) in message for label in set(labels)):
            raise ContractError(f"{type(error).__name__}: {message.strip().rstrip('.')}. {_NUMBERS_ADVICE}") from error
        raise


def predict(classifier: Any, texts: Sequence[str], classes: Sequence[str]) -> Predictions:
    """Return a fitted classifier's labels and scores for the texts. `classes` are the training labels, sorted.

    A classifier that sets `predicts_best_score` is asked for its scores alone, which saves it a second pass.
    """
    if getattr(classifier, "predicts_best_score", False) is not True:
        labels, replies = predict_labels(classifier, texts, classes), _replies(classifier)
        return Predictions(labels, _predict_scores(classifier, texts, classes), replies)
    scores = _predict_scores(classifier, texts, classes)
    if scores is None:
        raise ContractError("predicts_best_score needs classes_, and decision_function or predict_proba")
    return replace(_from_scores(scores, classes, classifier), replies=_replies(classifier))


def predict_labels(classifier: Any, texts: Sequence[str], classes: Sequence[str]) -> list[str | None]:
    """Call `predict`, and raise an error unless it gives one known label, or None, for each text."""
    output = classifier.predict(list(texts))
    if not isinstance(output, Iterable) or isinstance(output, str | bytes | dict | set):
        raise ContractError(f"predict returned {type(output).__name__}, not a sequence of labels")
    predicted = _decode_labels(_flatten_column(output), classifier)
    if len(predicted) != len(texts):
        numbers = f"{counted(len(predicted), 'prediction')} for {counted(len(texts), 'text')}"
        raise ContractError(f"predict returned {numbers}")
    for label in predicted:
        if label is not None and not (isinstance(label, str) and label in classes):
            advice = f". {_NUMBERS_ADVICE}" if isinstance(label, Integral) else ""
            raise ContractError(f"predict returned the unknown label {label!r:.60}{advice}")
    return [None if label is None else str(label) for label in predicted]


def leave_one_out(
    classifier: Any, texts: Sequence[str], labels: Sequence[str], works: Sequence[str], classes: Sequence[str]
) -> Predictions | None:
    """Predict each text with its work left out of training, by the classifier's own `leave_one_out`.

    Return None if the classifier offers no such shortcut, so that it must be fitted again for each work.
    """
    if estimators.wants_numbered_labels(classifier) or estimators.parts_taking_task(classifier):
        return None
    if is_zero_shot(classifier) or batch_size(classifier):
        return None
    for cls in type(classifier).__mro__:
        if callable(vars(cls).get("leave_one_out")):
            break
        # A subclass that changes any method may not score as its parent's shortcut does.
        if any(inspect.isfunction(member) and not name.startswith("__") for name, member in vars(cls).items()):
            return None
    shortcut = getattr(classifier, "leave_one_out", None)
    output = shortcut(list(texts), list(labels), list(works)) if callable(shortcut) else None
    if output is None:
        return None
    return _from_scores(_check_scores(output, "leave_one_out", classifier, len(texts), classes), classes, classifier)


def can_explain(classifier: Any) -> bool:
    """Return whether the classifier has the optional method `explain`."""
    return callable(getattr(classifier, "explain", None))


def explain(classifier: Any, texts: Sequence[str], a: str, b: str) -> dict[str, float]:
    """Return each feature's contribution to the score of class `a` less that of `b`, summed over the texts."""
    output = classifier.explain(list(texts), *_as_fitted(classifier, a, b))
    if not hasattr(output, "items"):
        raise ContractError(f"explain returned {type(output).__name__}, not a mapping from features to numbers")
    contributions = {}
    for feature, value in output.items():
        if not (isinstance(feature, str) and isinstance(value, Real) and math.isfinite(value)):
            raise ContractError(f"explain must map names to finite numbers, not {feature!r:.60} to {value!r:.60}")
        contributions[str(feature)] = float(value)
    return contributions


def locate(classifier: Any, text: str, features: Collection[str]) -> list[tuple[str, int, int]]:
    """Return each occurrence of these features in a text, with its start and end.

    If the classifier has no `locate`, a feature is wherever its name stands as whole words, in either case.
    """
    if callable(method := getattr(classifier, "locate", None)):
        return [(feature, int(start), int(end)) for feature, start, end in method(text, features)]
    patterns = {feature: rf"(?<!\w){re.escape(feature)}(?!\w)" for feature in features if feature}
    return [(name, *match.span()) for name in patterns for match in re.finditer(patterns[name], text, re.IGNORECASE)]


def _as_fitted(classifier: Any, *labels: str) -> list[Any]:
    """Return the labels as the classifier's `fit` got them, which may be as numbers."""
    numbers = {label: n for n, label in getattr(classifier, "__dict__", {}).get(_LABELS_BY_NUMBER, {}).items()}
    return [numbers.get(label, label) for label in labels]


def scoring_method(classifier: Any) -> str | None:
    """Return the name of the method that gives a score for each class, or None if the classifier has none."""
    if hasattr(classifier, "decision_function") and not estimators.is_one_vs_one(classifier):
        return "decision_function"
    return "predict_proba" if hasattr(classifier, "predict_proba") else None


def best_params(classifier: Any) -> dict[str, Any] | None:
    """Return what a fitted search chose, or the searches among a pipeline's steps, in a form that JSON can hold."""
    best = {str(key): _as_json(value) for key, value in getattr(classifier, "best_params_", {}).items()}
    for name, step in estimators.steps(classifier):
        best |= {f"{name}__{key}": value for key, value in (best_params(step) or {}).items()}
    return hide_in_data(best) or None


def _replies(classifier: Any) -> list[Reply]:
    if (replies := estimators.declared(classifier, "replies_")) is None or not declared_texts(
        classifier, "sends_texts_to"
    ):
        return []
    try:
        return msgspec.convert(replies, list[Reply])
    except msgspec.ValidationError as error:
        raise ContractError(f"replies_ must be a list with a dict for each request: {error}") from None


def n_features(classifier: Any, leaving_one_out: bool = False) -> list[int]:
    """Return how many features a classifier used in its fit, or for each work that it left out, or else nothing."""
    if leaving_one_out:
        numbers = list(getattr(classifier, "n_features_by_work_", ()))
    elif steps := estimators.steps(classifier):
        numbers = [getattr(steps[-1][1], "n_features_in_", None)]
    else:
        numbers = [getattr(classifier, "n_features_", None)]
    return list(map(int, numbers)) if all(isinstance(each, Integral) for each in numbers) else []


def _predict_scores(classifier: Any, texts: Sequence[str], classes: Sequence[str]) -> Scores | None:
    method = scoring_method(classifier)
    if method is None or not hasattr(classifier, "classes_"):
        return None
    return _check_scores(getattr(classifier, method)(list(texts)), method, classifier, len(texts), classes)


def _check_scores(output: Any, method: str, classifier: Any, n_texts: int, classes: Sequence[str]) -> Scores:
    """Return a method's output as finite scores, with the columns in the order of `classes`, or raise an error."""
    order = [str(label) for label in _decode_labels(getattr(classifier, "classes_", ()), classifier)]
    if sorted(order) != list(classes):
        raise ContractError(f"classes_ is {order!r:.100}, but the training labels are {list(classes)!r:.100}")
    try:
        scores = np.asarray(output, dtype=float)
    except (TypeError, ValueError):
        raise ContractError(f"{method} returned something that is not a table of numbers") from None
    is_one_column = scores.ndim == 1 or scores.shape[1:] == (1,)
    if is_one_column and len(classes) == 2:  # By scikit-learn's convention, this is the score of the second class.
        scores = np.column_stack([1 - scores if method == "predict_proba" else -scores, scores])
    if scores.shape != (n_texts, len(classes)):
        raise ContractError(f"{method} returned scores of shape {scores.shape}, not {(n_texts, len(classes))}")
    if np.isnan(scores).any():
        raise ContractError(f"{method} returned NaN")
    in_order = scores[:, sorted(range(len(order)), key=order.__getitem__)]  # With many classes, each copy is large.
    largest = np.finfo(float).max  # JSON has no infinity.
    finite: Scores = np.clip(in_order, -largest, largest, out=in_order)
    return finite


def _from_scores(scores: Scores, classes: Sequence[str], classifier: Any) -> Predictions:
    """Predict the first class with the best score. If all tie, a classifier with `abstains_on_ties` gives no answer."""
    predicted: list[str | None] = [classes[best] for best in scores.argmax(axis=1)]
    if getattr(classifier, "abstains_on_ties", False) is True:
        for row in np.flatnonzero(scores.max(axis=1) == scores.min(axis=1)).tolist():
            predicted[row] = None
    return Predictions(predicted, scores)


def _flatten_column(output: Iterable[Any]) -> Iterable[Any]:
    """Return the values of a table of one column, such as CatBoost predicts. Any other output is left as it is."""
    shape: Sequence[int] = getattr(output, "shape", ())
    if len(shape) == 2:
        if shape[1] != 1:
            raise ContractError(f"predict returned a table of shape {tuple(shape)}, not one label for each text")
        output = np.asarray(output).tolist()  # Iterating over a DataFrame would give the names of its columns.
    rows = [row.tolist() if isinstance(row, np.ndarray) else row for row in output]
    is_column = all(isinstance(row, list | tuple) and len(row) == 1 for row in rows)
    return [row[0] for row in rows] if is_column else rows


def _decode_labels(output: Iterable[Any], classifier: Any) -> list[Any]:
    """Turn numbers back into labels, if the classifier was fitted on numbers."""
    labels = getattr(classifier, "__dict__", {}).get(_LABELS_BY_NUMBER, {})
    return [labels.get(each, each) if isinstance(each, Real) else each for each in output]


def _as_json(value: Any) -> Any:
    """Convert a value to JSON's types. Anything that JSON can't hold is printed on one line."""
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return [_as_json(item) for item in value]
    if isinstance(value, dict):
        return {str(key): _as_json(item) for key, item in value.items()}
    if isinstance(value, str | int | None) or (isinstance(value, float) and np.isfinite(value)):
        return value
    return " ".join(estimators.full_repr(value).split())
