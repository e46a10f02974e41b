"""The unit of work: a fresh classifier is fitted once, and asked about some texts."""

import random
import time
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from msgspec import Struct

from tbench.model import Case
from tbench.plugins import contract
from tbench.plugins.contract import Answer
from tbench.plugins.dependencies import library_version
from tbench.plugins.loading import Plugin
from tbench.plugins.registry import Reference
from tbench.privacy import hide


class Fit(Struct, frozen=True):
    """The classifier gets `seed`, and `order_seed` shuffles the texts. With `recall` it is asked its training too."""

    training: list[Case]
    asked: list[str]
    classes: tuple[str, ...]
    seed: int
    order_seed: int = 0
    recall: bool = False
    libraries: tuple[str, ...] = ()


class Fitted(Struct, frozen=True):
    """`recalled` says of each training case whether it was then got right. A cluster has `versions` of its own."""

    answer: Answer
    seconds: float
    versions: dict[str, str]
    recalled: list[bool] = []
    chosen: dict[str, Any] | None = None
    warnings: list[str] = []


def versions(libraries: Sequence[str]) -> dict[str, str]:
    return {name: library_version(name) for name in ("tbench", *libraries)}


def fit_and_ask(reference: Reference, fit: Fit) -> Fitted:
    plugin = Plugin(reference)
    started = time.perf_counter()
    with warnings.catch_warnings(record=True) as caught:
        classifier = plugin.make(fit.seed)
        contract.fit(classifier, *columns(fit.training))
        answer = _ask_shuffled(classifier, fit.asked, fit)
        recalled = []
        if fit.recall:
            again = _ask_shuffled(classifier, [case.text for case in fit.training], fit).predicted
            recalled = [label == case.label for label, case in zip(again, fit.training, strict=True)]
    seconds = time.perf_counter() - started
    said = list(dict.fromkeys(hide(str(each.message)) for each in caught))
    return Fitted(answer, seconds, versions(fit.libraries), recalled, contract.chosen(classifier), said)


def leave_each_out(reference: Reference, fit: Fit) -> Fitted | None:
    """An answer for each training case with its work left out, if the classifier can give that in one pass."""
    plugin = Plugin(reference)
    started = time.perf_counter()
    answer = contract.subtract(plugin.make(fit.seed), *columns(fit.training), fit.classes)
    return None if answer is None else Fitted(answer, time.perf_counter() - started, versions(fit.libraries))


def columns(cases: Sequence[Case]) -> tuple[list[str], list[str], list[str]]:
    return [case.text for case in cases], [case.label for case in cases], [case.work for case in cases]


def _ask_shuffled(classifier: Any, texts: list[str], fit: Fit) -> Answer:
    """Cases are stored class by class, and that order must not give their labels away."""
    # random() is the one method whose stream Python promises to keep.
    draw = random.Random(fit.order_seed).random
    order = np.argsort([draw() for _ in texts])
    answer = contract.ask(classifier, [texts[index] for index in order.tolist()], fit.classes)
    back = np.argsort(order)
    return Answer([answer.predicted[i] for i in back.tolist()], None if answer.scores is None else answer.scores[back])
