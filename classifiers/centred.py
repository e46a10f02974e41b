"""Centring removes the bias of a method's scores towards the classes with most text.

Scores on a method's own training cases can't show that bias, so each training work is scored while held out.
"""

import copy
import inspect
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from .shared.base import (
    Floats,
    GroupedClassifier,
    Integers,
    all_tie,
    check_bool,
    check_number,
    halve_single_cases,
    inner_folds,
    per_class_scores,
)

_SCORING_METHODS = ("decision_function", "predict_proba")


@dataclass
class Centred(GroupedClassifier):
    """Another classifier's scores, less their mean on held-out training works, with every class counting equally.

    Parameters
    ----------
    classifier : object
        Any classifier with `classes_`, and `decision_function` or `predict_proba`. It
        is copied for each fit.
    folds : int, default=5
        The number of inner folds, in which the training works are held out in turn.
    per_character : bool, default=False
        Whether the mean is taken per character. Set it for scores that grow with a
        text's length, as log-likelihoods do.
    random_state : int or None, default=None
        Seeds the inner folds, and the classifier if its own seed is None. None means
        0. A run sets it from --seed.

    Examples
    --------
    >>> from tbench.classifiers.centred import Centred
    >>> from tbench.classifiers.ppm import Ppm
    >>> texts = ["the cat", "the old hat", "un chat", "un vieux rat"]
    >>> labels = ["en", "en", "fr", "fr"]
    >>> Centred(Ppm(), per_character=True).fit(texts, labels).predict(["the rat"])
    ['en']
    """

    classifier: Any
    folds: int = 5
    per_character: bool = False
    random_state: int | None = None

    def __post_init__(self) -> None:
        if inspect.isclass(self.classifier) or not any(hasattr(self.classifier, name) for name in _SCORING_METHODS):
            raise ValueError(
                f"classifier must be an object with decision_function or predict_proba, not {self.classifier!r:.80}"
            )
        settings = self.get_params().items()
        if any(key.endswith("decision_function_shape") and value == "ovo" for key, value in settings):
            raise ValueError("centring needs a score for each class, not each pair; set decision_function_shape='ovr'")
        check_number("folds", self.folds, 2, 100, whole=True)
        check_bool("per_character", self.per_character)

    @property
    def citation(self) -> Any:
        """The wrapped classifier's citation."""
        return getattr(self.classifier, "citation", "")

    @property
    def depends_on(self) -> Any:
        """The files that the wrapped classifier reads."""
        return getattr(self.classifier, "depends_on", [])

    @property
    def checkpoint_every(self) -> Any:
        """The wrapped classifier's size of a batch, if it has one."""
        return self.classifier.checkpoint_every

    @property
    def takes_task(self) -> bool:
        """Whether the wrapped classifier takes a task. Otherwise the task has no bearing on the predictions."""
        return bool(_task_keywords(self.classifier))

    @property
    def n_features_(self) -> Any:
        """How many features the wrapped classifier used, in its fit on all the training cases."""
        return self.model_.n_features_

    def fit(
        self, texts: Sequence[str], labels: Sequence[str], groups: Sequence[str] | None = None, task: Any = None
    ) -> Self:
        """Learn from the texts and their labels. A `task` is passed on to the wrapped classifier, if it takes one."""
        self.task_ = task
        return super().fit(texts, labels, groups)

    def _fit(self, texts: list[str], targets: Integers) -> None:
        self.offsets_ = self._held_out_mean(*halve_single_cases(texts, targets, self.works_))
        if not np.isfinite(self.offsets_).all():
            raise ValueError("the classifier gave a held-out case an infinite score or NaN, so there is no mean")
        self.model_ = self._fit_copy(texts, targets, self.works_)

    def _decision_function(self, texts: list[str]) -> Floats:
        scores = self._scores_of(self.model_, texts)
        # Where the classifier itself gives no answer, the offsets alone must not pick a class.
        is_unanswered = all_tie(scores) & getattr(self.model_, "abstains_on_ties", False)
        return np.where(is_unanswered[:, None], scores, scores - self.offsets_ * self._scales(texts))

    def _held_out_mean(self, texts: list[str], targets: Integers, works: list[str]) -> Floats:
        """Return the mean out-of-fold score for each class, with every class's cases counting equally."""
        folds = inner_folds(targets, works, self.folds, self.random_state or 0)
        scores = np.empty((len(texts), len(self.classes_)))
        for fold in np.unique(folds):
            train, test = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
            model = self._fit_copy([texts[row] for row in train], targets[train], [works[row] for row in train])
            scores[test] = self._scores_of(model, [texts[row] for row in test])
            del model  # Otherwise two models would be in memory at once.
        scores /= np.maximum(self._scales(texts), 1)
        return np.asarray(np.average(scores, axis=0, weights=1 / np.bincount(targets)[targets]))

    def _scales(self, texts: list[str]) -> Floats:
        """Return a column with what the offsets are multiplied by for each text: its length, or 1."""
        return np.array([[len(text) if self.per_character else 1] for text in texts], float)

    def _fit_copy(self, texts: list[str], targets: Integers, works: list[str]) -> Any:
        """Return a fitted copy of the wrapped classifier. It is seeded if it has no seed of its own."""
        model = copy.deepcopy(self.classifier)
        if getattr(model, "random_state", 0) is None:
            model.random_state = self.random_state or 0
        if getattr(model, "zero_shot", False) is True:
            texts, targets, works = [], targets[:0], []
        fit_params: dict[str, Any] = {"groups": works} if "groups" in inspect.signature(model.fit).parameters else {}
        if self.task_ is not None:
            fit_params |= dict.fromkeys(_task_keywords(model), self.task_)
        model.fit(texts, [self.classes_[target] for target in targets], **fit_params)
        return model

    def _scores_of(self, model: Any, texts: list[str]) -> Floats:
        """Return a fitted copy's scores, with the columns in the order of `classes_`."""
        method = next(getattr(model, name) for name in _SCORING_METHODS if hasattr(model, name))
        columns = {label: column for column, label in enumerate(model.classes_)}
        return per_class_scores(np.asarray(method(texts), float))[:, [columns[label] for label in self.classes_]]


def _task_keywords(model: Any, prefix: str = "") -> list[str]:
    """Return the keywords by which a model's `fit` takes the task, for itself or for a pipeline's steps."""
    if hasattr(type(model), "named_steps"):
        return [keyword for name, step in model.steps for keyword in _task_keywords(step, f"{prefix}{name}__")]
    has_argument = hasattr(model, "fit") and "task" in inspect.signature(model.fit).parameters
    return [f"{prefix}task"] if has_argument and getattr(model, "takes_task", True) else []
