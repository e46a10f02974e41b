"""Call a classifier, and refuse any answer that breaks the contract."""

import inspect
import re
from collections.abc import Iterable, Sequence
from numbers import Integral, Real
from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from tbench.errors import counted
from tbench.plugins import estimators
from tbench.plugins.estimators import fit_with_works
from tbench.plugins.registry import printed_whole
from tbench.privacy import hide_in_data

Scores = NDArray[np.float64]

_LABELS_BY_NUMBER = "_tbench_labels"
_NUMBERS_CURE = "If it needs its labels as numbers from 0, set numbered_labels = True on it"
_WANTS_NUMBERS = re.compile(r"invalid classes|\b(label|class|target).*\b(integer|numeric)", re.IGNORECASE)


class ContractError(Exception):
    pass


class Predictions(Struct, frozen=True):
    """A prediction of None is no answer. `scores` has a row a text, and a column a class in sorted order."""

    predicted: list[str | None]
    scores: Scores | None


def fit(classifier: Any, texts: Sequence[str], labels: Sequence[str], works: Sequence[str]) -> None:
    if estimators.wants_numbered_labels(classifier):
        numbers = {label: number for number, label in enumerate(sorted(set(labels)))}
        fit_with_works(classifier, list(texts), [numbers[label] for label in labels], list(works))
        setattr(classifier, _LABELS_BY_NUMBER, dict(enumerate(numbers)))
        return
    try:
        fit_with_works(classifier, list(texts), list(labels), list(works))
    except (TypeError, ValueError) as error:
        if _WANTS_NUMBERS.search(str(error)) or any(repr(label) in str(error) for label in set(labels)):
            raise ContractError(f"{type(error).__name__}: {str(error).strip().rstrip('.')}. {_NUMBERS_CURE}") from error
        raise


def predict(classifier: Any, texts: Sequence[str], classes: Sequence[str]) -> Predictions:
    if getattr(classifier, "predicts_best_score", False) is not True:
        return Predictions(predict_labels(classifier, texts, classes), _scores(classifier, texts, classes))
    scores = _scores(classifier, texts, classes)
    if scores is None:
        raise ContractError("predicts_best_score needs classes_, and decision_function or predict_proba")
    return Predictions([classes[best] for best in scores.argmax(axis=1)], scores)


def predict_labels(classifier: Any, texts: Sequence[str], classes: Sequence[str]) -> list[str | None]:
    given = classifier.predict(list(texts))
    if not isinstance(given, Iterable) or isinstance(given, str | bytes | dict | set):
        raise ContractError(f"predict returned {type(given).__name__}, not a sequence of labels")
    predicted = _as_labels(given, classifier)
    if len(predicted) != len(texts):
        numbers = f"{counted(len(predicted), 'prediction')} for {counted(len(texts), 'text')}"
        raise ContractError(f"predict returned {numbers}")
    for label in predicted:
        if label is not None and not (isinstance(label, str) and label in classes):
            cure = f". {_NUMBERS_CURE}" if isinstance(label, Integral) else ""
            raise ContractError(f"predict returned the unknown label {label!r:.60}{cure}")
    return [None if label is None else str(label) for label in predicted]


def _scores(classifier: Any, texts: Sequence[str], classes: Sequence[str]) -> Scores | None:
    method = scoring_method(classifier)
    if method is None or not hasattr(classifier, "classes_"):
        return None
    return _checked_scores(getattr(classifier, method)(list(texts)), method, classifier, len(texts), classes)


def _as_labels(given: Iterable[Any], classifier: Any) -> list[Any]:
    labels = getattr(classifier, "__dict__", {}).get(_LABELS_BY_NUMBER, {})
    return [labels.get(each, each) if isinstance(each, Real) else each for each in given]


def best_params(classifier: Any) -> dict[str, Any] | None:
    """The best parameters of a fitted search, or of those among a pipeline's steps, as JSON can hold them."""
    best = {str(key): _plain(value) for key, value in getattr(classifier, "best_params_", {}).items()}
    for name, step in estimators.steps(classifier):
        best |= {f"{name}__{key}": value for key, value in (best_params(step) or {}).items()}
    return hide_in_data(best) or None


def _plain(value: Any) -> Any:
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, str | int | None) or (isinstance(value, float) and np.isfinite(value)):
        return value
    return " ".join(printed_whole(value).split())


def scoring_method(classifier: Any) -> str | None:
    if hasattr(classifier, "decision_function") and not estimators.scores_pairs(classifier):
        return "decision_function"
    return "predict_proba" if hasattr(classifier, "predict_proba") else None


def leave_one_out(
    classifier: Any, texts: Sequence[str], labels: Sequence[str], works: Sequence[str], classes: Sequence[str]
) -> Predictions | None:
    """Leave-one-out in one pass, if the classifier offers it."""
    if estimators.wants_numbered_labels(classifier):
        return None
    for cls in type(classifier).__mro__:
        if callable(vars(cls).get("leave_one_out")):
            break
        # A subclass that changes any method may not score as its parent's shortcut does.
        if any(inspect.isfunction(member) and not name.startswith("__") for name, member in vars(cls).items()):
            return None
    shortcut = getattr(classifier, "leave_one_out", None)
    given = shortcut(list(texts), list(labels), list(works)) if callable(shortcut) else None
    if given is None:
        return None
    scores = _checked_scores(given, "leave_one_out", classifier, len(texts), classes)
    return Predictions([classes[best] for best in scores.argmax(axis=1)], scores)


def _checked_scores(given: Any, method: str, classifier: Any, cases: int, classes: Sequence[str]) -> Scores:
    order = [str(label) for label in _as_labels(getattr(classifier, "classes_", ()), classifier)]
    if sorted(order) != list(classes):
        raise ContractError(f"classes_ is {order!r:.100}, but the training labels are {list(classes)!r:.100}")
    try:
        scores = np.array(given, dtype=float)
    except (TypeError, ValueError):
        raise ContractError(f"{method} returned something that is not a table of numbers") from None
    if scores.ndim == 1 and len(classes) == 2:  # scikit-learn's convention: the score of the second class.
        scores = np.column_stack([1 - scores if method == "predict_proba" else -scores, scores])
    if scores.shape != (cases, len(classes)):
        raise ContractError(f"{method} returned scores of shape {scores.shape}, not {(cases, len(classes))}")
    if np.isnan(scores).any():
        raise ContractError(f"{method} returned NaN")
    finite: Scores = np.nan_to_num(scores)  # JSON has no infinity.
    return finite[:, [order.index(label) for label in classes]]
