"""A small generated problem, on which a classifier is checked.

Fit and question a classifier on generated texts, to find faults that would spoil its scores.
"""

import os
import random
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from msgspec import Struct

from tbench.errors import first_few
from tbench.plugins import contract, estimators
from tbench.plugins.contract import ContractError, Predictions
from tbench.plugins.fingerprints import DataFiles, data_read_within
from tbench.plugins.loading import Plugin, forget_file
from tbench.plugins.registry import Reference
from tbench.privacy import hide
from tbench.terminal import notify

_COMMON_WORDS = ("the", "of", "and", "to", "in", "that", "it", "was", "with", "but", "upon", "which")


class ToyDataset:
    """Training works in several styles, and test texts that blend the styles, so that close calls are common."""

    def __init__(self, classes: Sequence[str], seed: int) -> None:
        rng = random.Random(seed)
        coined = ("".join(rng.choices("etaoinshrdlucmfwypvbg", k=rng.randint(3, 8))) for _ in range(300))
        words = [*_COMMON_WORDS, *coined]
        styles = [[rng.uniform(0.3, 1) / rank for rank in range(1, len(words) + 1)] for _ in classes]

        def write(weights: Sequence[float]) -> str:
            return " ".join(" ".join(rng.choices(words, weights, k=12)) + rng.choice(".,;") for _ in range(12))

        self.classes = sorted(classes)
        self.labels = [label for label in classes for _ in range(12)]
        self.works = [f"{label} {number // 3}" for label in classes for number in range(12)]
        self.texts = [write(style) for style in styles for _ in range(12)]
        blend = [sum(weights) for weights in zip(*styles, strict=True)]
        self.questions = [write(style) for style in (*styles, blend, blend) for _ in range(10)]

    def fitted(self, classifier: Any) -> Any:
        contract.fit(classifier, self.texts, self.labels, self.works)
        return classifier

    def answer(self, classifier: Any, questions: Sequence[str] | None = None) -> Predictions:
        return contract.predict(classifier, questions or self.questions, self.classes)


class CheckResult(Struct, frozen=True):
    """`fault` is None if the check passed."""

    check: str
    fault: str | None


def check_classifier(reference: Reference) -> list[CheckResult]:
    """A file that the key would miss gets a notice, since it may well be one that never changes."""
    if reference.built_in or reference.live is not None:
        return _verdicts(Plugin(reference))
    forget_file(reference)  # What it reads while it is imported counts too.
    with data_read_within([Path.cwd(), *([reference.path.parent] if reference.path else [])]) as read:
        verdicts = _verdicts(plugin := Plugin(reference))
    if undeclared := sorted(os.path.relpath(path) for path in read - DataFiles(plugin).paths):
        notify(
            f"{reference.name} reads {first_few(undeclared)}, which depends_on doesn't list. "
            "After a change there, a run would reuse its old results."
        )
    return verdicts


def _verdicts(plugin: Plugin) -> list[CheckResult]:
    three, two = ToyDataset(["oak", "elm", "ash"], seed=1), ToyDataset(["fir", "elm"], seed=2)

    def fresh(exercise: ToyDataset = three) -> Any:
        return exercise.fitted(plugin.make(seed=7))

    verdicts: list[CheckResult] = []

    def passes(title: str, test: Callable[[], object]) -> bool:
        try:
            test()
            verdicts.append(CheckResult(title, None))
        except Exception as error:
            cause = str(error) if isinstance(error, ContractError) else f"{type(error).__name__}: {error}"
            verdicts.append(CheckResult(title, hide(cause)))
        return verdicts[-1].fault is None

    if any(hasattr(plugin.example, name) for name in estimators.DECLARATIONS):
        passes("its declarations can be read", lambda: _declarations_are_sound(plugin))
    answers: list[Predictions] = []
    if not passes("gives one known label for each text", lambda: answers.append(_not_silent(three.answer(fresh())))):
        return verdicts
    first = answers[0]
    passes("scores agree with predictions", lambda: _scores_agree(fresh(), three))
    repeats = "two copies with one seed disagree; draw from random_state, and keep no state outside the instance"
    if passes("has no unseeded randomness", lambda: _same(three.answer(fresh()), first, repeats)):
        passes("ignores the order of the test cases", lambda: _order_is_ignored(fresh, three, first))
        passes("handles two classes", lambda: _scores_agree(fresh(two), two))
        shared = "a new copy answers differently after another was fitted; state is kept in the class or module"
        passes("keeps no state between copies", lambda: _same(three.answer(fresh()), first, shared))
        kept = "fitting it twice differs from fitting it once; state is kept between fits, so reset it in fit"
        passes("keeps no state between fits", lambda: _same(three.answer(three.fitted(fresh(two))), first, kept))
        if callable(getattr(plugin.example, "leave_one_out", None)):
            passes("leave_one_out equals refitting", lambda: _subtraction_is_exact(plugin, three))
    return verdicts


def _declarations_are_sound(plugin: Plugin) -> None:
    """A run passes over a declaration of the wrong type."""
    for name, kind in estimators.DECLARATIONS.items():
        if name != "depends_on" and not isinstance(value := getattr(plugin.example, name, kind()), kind):
            raise ContractError(f"{name} must be a {kind.__name__}, not {value!r:.60}")


def _not_silent(answer: Predictions) -> Predictions:
    if all(label is None for label in answer.predicted):
        raise ContractError("it gave no answer for any text, so nothing more can be checked")
    return answer


def _same(one: Predictions, other: Predictions, fault: str) -> None:
    scores_differ = not (
        one.scores is None or other.scores is None or np.allclose(one.scores, other.scores, rtol=1e-4, atol=1e-6)
    )
    if one.predicted != other.predicted or scores_differ:
        raise ContractError(fault)


def _rows(answer: Predictions, rows: Sequence[int]) -> Predictions:
    return Predictions(
        [answer.predicted[row] for row in rows], None if answer.scores is None else answer.scores[list(rows)]
    )


def _scores_agree(classifier: Any, exercise: ToyDataset) -> None:
    answer = exercise.answer(classifier)
    if answer.scores is None:
        if method := contract.scoring_method(classifier):
            raise ContractError(f"it has {method} but no classes_, so its scores can't be read")
        return
    # Asked apart, since a run never calls predict if predicts_best_score is set.
    for label, scores in zip(
        contract.predict_labels(classifier, exercise.questions, exercise.classes), answer.scores, strict=True
    ):
        if label is None and getattr(classifier, "predicts_best_score", False):
            raise ContractError("predict may give no answer, which predicts_best_score would hide; take that out")
        if label is not None and scores[exercise.classes.index(label)] < scores.max():
            raise ContractError("the predicted class is not always the one with the highest score; check classes_")


def _order_is_ignored(fresh: Callable[[], Any], exercise: ToyDataset, first: Predictions) -> None:
    order = random.Random(3).sample(range(len(exercise.questions)), len(exercise.questions))
    shuffled = exercise.answer(fresh(), [exercise.questions[row] for row in order])
    _same(shuffled, _rows(first, order), "its answers change with the order of the test cases")


def _subtraction_is_exact(plugin: Plugin, exercise: ToyDataset) -> None:
    quick = contract.leave_one_out(
        plugin.make(seed=7), exercise.texts, exercise.labels, exercise.works, exercise.classes
    )
    for work in dict.fromkeys(exercise.works) if quick else ():
        rows = [row for row, name in enumerate(exercise.works) if name == work]
        others = [row for row in range(len(exercise.works)) if row not in rows]
        classifier = plugin.make(seed=7)
        contract.fit(
            classifier, *([part[row] for row in others] for part in (exercise.texts, exercise.labels, exercise.works))
        )
        slow = exercise.answer(classifier, [exercise.texts[row] for row in rows])
        assert quick
        _same(_rows(quick, rows), slow, "its scores differ from those of a fit without the work")
