"""Fit a classifier on generated texts, to find faults that would spoil its scores. This is `tbench check`."""

import random
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from msgspec import Struct

from tbench.model import Task
from tbench.plugins import contract, estimators
from tbench.plugins.contract import ContractError, Predictions
from tbench.plugins.loading import Plugin
from tbench.plugins.registry import Reference
from tbench.privacy import hide

FEW_CASES = 34  # The short form of the checks predicts five texts six times, and four texts once.

_SEED = 7
_COMMON_WORDS = ("the", "of", "and", "to", "in", "that", "it", "was", "with", "but", "upon", "which")


class CheckResult(Struct, frozen=True):
    """The title of a check, and the fault that it found, which is None if it passed."""

    check: str
    fault: str | None


def check_classifier(reference: Reference, is_short: bool) -> list[CheckResult]:
    """Run the checks on a classifier, and return a result for each one that could be run.

    The short form asks for `FEW_CASES` cases, since a language model's answers are slow or paid for.
    """
    return _Checks(Plugin(reference), is_short).run()


class ToyDataset:
    """A small generated problem, in which each class has its own word frequencies.

    Some test texts blend the classes, so that close calls are common. `texts`, `labels` and `works` are for training.
    The short form has few and short texts. Each names its class, so that a language model can answer without training.
    """

    def __init__(self, classes: Sequence[str], seed: int, is_short: bool) -> None:
        rng = random.Random(seed)
        coined = ("".join(rng.choices("etaoinshrdlucmfwypvbg", k=rng.randint(3, 8))) for _ in range(300))
        words = [*_COMMON_WORDS, *coined]
        styles = [[rng.uniform(0.3, 1) / rank for rank in range(1, len(words) + 1)] for _ in classes]
        blend = [sum(weights) for weights in zip(*styles, strict=True)]

        n_clauses, n_tests = (2, 1) if is_short else (12, 10)

        def write(label: str, weights: Sequence[float]) -> str:
            clauses = (" ".join(rng.choices(words, weights, k=12)) + rng.choice(".,;") for _ in range(n_clauses))
            return (f"This tree is the {label}. " if is_short else "") + " ".join(clauses)

        self.classes = sorted(classes)
        self.task = Task("Say which tree a text names.", {label: f"It names the {label}." for label in self.classes})
        self.labels = [label for label in classes for _ in range(12)]
        self.works = [f"{label} {number // 3}" for label in classes for number in range(12)]
        self.texts = [write(*each) for each in zip(classes, styles, strict=True) for _ in range(12)]
        tested = [*zip(classes, styles, strict=True), (classes[0], blend), (classes[1], blend)]
        self.test_texts = [write(*each) for each in tested for _ in range(n_tests)]

    def fit(self, classifier: Any) -> Any:
        """Fit the classifier on the training texts, and return it."""
        contract.fit(classifier, self.texts, self.labels, self.works, self.task)
        return classifier

    def predict(self, classifier: Any, order: Sequence[int] = ()) -> Predictions:
        """Return a fitted classifier's predictions for the test texts, which it gets in batches as in a run."""
        texts = [self.test_texts[row] for row in order] or self.test_texts
        size = contract.batch_size(classifier) or len(texts)
        batches = (texts[start : start + size] for start in range(0, len(texts), size))
        return Predictions.concatenate([contract.predict(classifier, batch, self.classes) for batch in batches])


class _Checks:
    """The checks of one plugin. Each is a method that raises an error if it finds a fault."""

    _expected: Predictions  # What the first copy predicts. Later checks compare other copies with it.

    def __init__(self, plugin: Plugin, is_short: bool) -> None:
        self._plugin = plugin
        self._data = ToyDataset(["oak", "elm", "ash"], seed=1, is_short=is_short)
        self._binary = ToyDataset(["fir", "elm"], seed=2, is_short=is_short)
        self._results: list[CheckResult] = []

    def run(self) -> list[CheckResult]:
        """Run the checks in order, and stop where a fault would make the rest meaningless."""
        example = self._plugin.example
        if any(hasattr(example, name) for name in estimators.DECLARATIONS):
            self._run("its declarations can be read", self._check_declarations)
        if not self._run("gives one known label for each text", self._check_labels):
            return self._results
        self._run("scores agree with predictions", lambda: self._check_scores(self._data))
        if not self._run("has no unseeded randomness", self._check_repeatable):
            return self._results
        self._run("ignores the order of the test cases", self._check_order)
        self._run("handles two classes", lambda: self._check_scores(self._binary))
        self._run("keeps no state between copies", self._check_copies)
        self._run("keeps no state between fits", self._check_refit)
        if callable(getattr(example, "leave_one_out", None)):
            self._run("leave_one_out equals refitting", self._check_leave_one_out)
        return self._results

    def _run(self, title: str, check: Callable[[], None]) -> bool:
        """Run one check, record its result, and return whether it passed."""
        fault = None
        try:
            check()
        except ContractError as error:
            fault = hide(str(error))
        except Exception as error:
            fault = hide(f"{type(error).__name__}: {error}")
        self._results.append(CheckResult(title, fault))
        return fault is None

    def _fitted(self, data: ToyDataset) -> Any:
        return data.fit(self._plugin.make(_SEED))

    def _check_declarations(self) -> None:
        """A run ignores a declaration of the wrong type, so this is where the user learns of it."""
        for name, kind in estimators.DECLARATIONS.items():
            if name in ("depends_on", "checkpoint_every"):  # These were checked when the classifier was identified.
                continue
            value = getattr(self._plugin.example, name, kind())
            if not isinstance(value, kind):
                raise ContractError(f"{name} must be a {kind.__name__}, not {value!r:.60}")

    def _check_labels(self) -> None:
        self._expected = self._data.predict(self._fitted(self._data))
        if all(label is None for label in self._expected.predicted):
            raise ContractError("it gave no answer for any text, so nothing more can be checked")

    def _check_scores(self, data: ToyDataset) -> None:
        classifier = self._fitted(data)
        predictions = data.predict(classifier)
        labels, scores = predictions.predicted, predictions.scores
        if scores is None:
            if method := contract.scoring_method(classifier):
                raise ContractError(f"it has {method} but no classes_, so its scores can't be read")
            return
        if getattr(classifier, "predicts_best_score", False):  # Then predict has not been called yet.
            labels = contract.predict_labels(classifier, data.test_texts, data.classes)
        for label, row in zip(labels, scores, strict=True):
            if label is None and getattr(classifier, "predicts_best_score", False):
                raise ContractError("predict may give no answer, which predicts_best_score would hide; take that out")
            if label is not None and row[data.classes.index(label)] < row.max():
                raise ContractError("the predicted class is not always the one with the highest score; check classes_")

    def _check_repeatable(self) -> None:
        fault = "two copies with one seed disagree; draw from random_state, and keep no state outside the instance"
        _require_same(self._data.predict(self._fitted(self._data)), self._expected, fault)

    def _check_order(self) -> None:
        texts = self._data.test_texts
        order = random.Random(3).sample(range(len(texts)), len(texts))
        shuffled = self._data.predict(self._fitted(self._data), order)
        _require_same(shuffled, self._expected.take(order), "its answers change with the order of the test cases")

    def _check_copies(self) -> None:
        """This must follow the check of two classes, which fits another copy on other texts."""
        fault = "a new copy answers differently after another was fitted; state is kept in the class or module"
        _require_same(self._data.predict(self._fitted(self._data)), self._expected, fault)

    def _check_refit(self) -> None:
        refitted = self._data.fit(self._fitted(self._binary))
        fault = "fitting it twice differs from fitting it once; state is kept between fits, so reset it in fit"
        _require_same(self._data.predict(refitted), self._expected, fault)

    def _check_leave_one_out(self) -> None:
        data = self._data
        shortcut = contract.leave_one_out(self._plugin.make(_SEED), data.texts, data.labels, data.works, data.classes)
        if shortcut is None:
            return
        for work in dict.fromkeys(data.works):
            test = [row for row, name in enumerate(data.works) if name == work]
            train = [row for row, name in enumerate(data.works) if name != work]
            texts, labels, works = ([column[row] for row in train] for column in (data.texts, data.labels, data.works))
            classifier = self._plugin.make(_SEED)
            contract.fit(classifier, texts, labels, works)
            refitted = contract.predict(classifier, [data.texts[row] for row in test], data.classes)
            _require_same(shortcut.take(test), refitted, "its scores differ from those of a fit without the work")


def _require_same(one: Predictions, other: Predictions, fault: str) -> None:
    """Raise the fault unless the labels are equal, and any scores equal up to rounding."""
    if one.predicted != other.predicted:
        raise ContractError(fault)
    if one.scores is None or other.scores is None:
        return
    if not np.allclose(one.scores, other.scores, rtol=1e-4, atol=1e-6):
        raise ContractError(fault)
