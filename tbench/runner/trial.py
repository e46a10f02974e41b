"""The unit of work: a fresh classifier is fitted once, and asked about some texts.

Carry out one trial: tune in each fold if asked, then fit and question a classifier for each.

Make the records of a trial: its key before it runs, and its result after.
"""

import random
import time
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import msgspec
import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from tbench import metrics
from tbench.hashing import derive_seed
from tbench.model import Case
from tbench.model_selection.dataset import Dataset
from tbench.paths import short_paths
from tbench.plugins import contract
from tbench.plugins.contract import Predictions
from tbench.plugins.fingerprints import Identity, library_version
from tbench.plugins.loading import Plugin
from tbench.plugins.registry import Reference
from tbench.privacy import hide, hide_in_data, hide_parameter
from tbench.results.record import Record, Result, make_result
from tbench.runner.calls import Call, Executor, Failure, timed_out
from tbench.runner.executors import Scheduler
from tbench.runner.plan import ClassifierSpec


class FitRequest(Struct, frozen=True):
    """The classifier gets `seed`, and `order_seed` shuffles the texts. With `recall` it is asked its training too."""

    training: list[Case]
    asked: list[str]
    classes: tuple[str, ...]
    seed: int
    order_seed: int = 0
    recall: bool = False
    libraries: tuple[str, ...] = ()


class FitResult(Struct, frozen=True):
    """`recalled` says of each training case whether it was then got right. A cluster has `versions` of its own."""

    predictions: Predictions
    seconds: float
    versions: dict[str, str]
    recalled: list[bool] = []
    chosen: dict[str, Any] | None = None
    warnings: list[str] = []


def versions(libraries: Sequence[str]) -> dict[str, str]:
    return {name: library_version(name) for name in ("tbench", *libraries)}


def fit_and_predict(reference: Reference, fit: FitRequest) -> FitResult:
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
    return FitResult(answer, seconds, versions(fit.libraries), recalled, contract.best_params(classifier), said)


def leave_each_out(reference: Reference, fit: FitRequest) -> FitResult | None:
    """An answer for each training case with its work left out, if the classifier can give that in one pass."""
    plugin = Plugin(reference)
    started = time.perf_counter()
    answer = contract.leave_one_out(plugin.make(fit.seed), *columns(fit.training), fit.classes)
    return None if answer is None else FitResult(answer, time.perf_counter() - started, versions(fit.libraries))


def columns(cases: Sequence[Case]) -> tuple[list[str], list[str], list[str]]:
    return [case.text for case in cases], [case.label for case in cases], [case.work for case in cases]


def _ask_shuffled(classifier: Any, texts: list[str], fit: FitRequest) -> Predictions:
    """Cases are stored class by class, and that order must not give their labels away."""
    # random() is the one method whose stream Python promises to keep.
    draw = random.Random(fit.order_seed).random
    order = np.argsort([draw() for _ in texts])
    answer = contract.predict(classifier, [texts[index] for index in order.tolist()], fit.classes)
    back = np.argsort(order)
    return Predictions(
        [answer.predicted[i] for i in back.tolist()], None if answer.scores is None else answer.scores[back]
    )


Map = Callable[[Callable[[Any], FitResult], Iterable[Any]], Iterator[FitResult]]


class TrialFailedError(Exception):
    def __init__(self, failure: Failure) -> None:
        self.failure = failure


class TrialFits(Struct, frozen=True):
    fits: list[FitResult]
    seconds: float
    tuned_on: str | None


def run_trial(
    spec: ClassifierSpec,
    dataset: Dataset,
    scheduler: Scheduler,
    timeout: float | None,
    advance: Callable[[float], None],
) -> TrialFits:
    trial = _Trial(spec, dataset, scheduler.executor, timeout, scheduler.each, advance)
    return TrialFits(trial.run(), trial.seconds, trial.tuned_on)


class _Trial:
    """`each` maps a function over fits, side by side if it can. `advance` is told each share of the trial done."""

    def __init__(
        self,
        spec: ClassifierSpec,
        dataset: Dataset,
        executor: Executor,
        timeout: float | None = None,
        each: Map = map,
        advance: Callable[[float], None] = lambda share: None,
    ) -> None:
        assert isinstance(spec.identity, Identity)
        self._entrant, self._identity, self._dataset = spec, spec.identity, dataset
        self._executor, self._timeout, self._each, self._advance = executor, timeout, each, advance
        self._name = spec.id.alias or spec.id.name  # Seeds don't depend on parameters or their spelling.
        self._durations: list[float] = []
        self.tuned_on: str | None = None

    @property
    def seconds(self) -> float:
        return sum(self._durations)

    def run(self) -> list[FitResult]:
        """The answers for the dataset's test cases, in their order, in one part or in a part a fold."""
        dataset, candidates = self._dataset, self._entrant.candidates
        if not candidates and (whole := self._by_subtraction()):
            return [whole]
        folds = range(len(dataset.tests))
        share = 1 / len(folds) / (len(candidates) + 1)
        values = [self._tune(fold, candidates, share) if candidates else {} for fold in folds]
        return list(self._each(lambda fold: self._fit(dataset, fold, values[fold], share), folds))

    def _by_subtraction(self) -> FitResult | None:
        dataset = self._dataset
        design = dataset.design
        # A null problem needs training accuracy too.
        if not design.splitter.is_leave_one_out or dataset.info.is_null or design.setting.train_works:
            return None
        if design.groups.untested or any(len({case.label for case in cases}) > 1 for cases in dataset.tests):
            return None
        # Copies of one text leave together, so they go under one name.
        cases = [Case(case.text, case.label, cases[0].work) for cases in dataset.tests for case in cases]
        fit = FitRequest(
            cases, [], dataset.classes, derive_seed(dataset.seed, self._name), libraries=self._identity.libraries
        )
        return self._call(leave_each_out, fit, {})

    def _tune(self, fold: int, candidates: list[dict[str, Any]], share: float) -> dict[str, Any]:
        """The first of the best candidates."""
        inner = self._dataset.for_tuning(fold)
        parts = len(inner.tests)
        jobs = [(values, part) for values in candidates for part in range(parts)]
        fitted = list(self._each(lambda job: self._fit(inner, job[1], job[0], share / parts), jobs))
        labels, metric = [case.label for case in inner.tested], inner.info.metric or "balanced-accuracy"
        scores = [
            metrics.score_labels(labels, _predicted(fitted[start : start + parts]), metric)
            for start in range(0, len(jobs), parts)
        ]
        where = "the dev split" if self._dataset.dev_works else "inner folds of the training works"
        self.tuned_on = f"{metric.replace('-', ' ')} on {where}"
        return candidates[scores.index(max(scores))]

    def _fit(self, dataset: Dataset, fold: int, values: dict[str, Any], share: float) -> FitResult:
        fit = FitRequest(
            training=dataset.training(fold),
            asked=[case.text for case in dataset.tests[fold]],
            classes=dataset.classes,
            seed=derive_seed(dataset.seed, self._name, fold),
            order_seed=derive_seed(dataset.seed, "order", fold),
            recall=dataset.info.is_null,
            libraries=self._identity.libraries,
        )
        fitted = self._call(fit_and_predict, fit, values)
        assert fitted
        self._advance(share)
        as_stored = {key: self._as_stored(key, value) for key, value in values.items()}
        return msgspec.structs.replace(fitted, chosen=(fitted.chosen or {}) | as_stored or None)

    def _as_stored(self, key: str, value: Any) -> Any:
        """A tuned path keeps as much as tells it from the other candidates."""
        if isinstance(value, str):
            texts = [each[key] for each in self._entrant.candidates if isinstance(each[key], str)]
            return short_paths([hide_parameter(key, text) for text in (value, *texts)])[0]
        return hide_in_data(msgspec.json.decode(msgspec.json.encode(value)), key)

    def _call(
        self, function: Callable[..., FitResult | None], fit: FitRequest, values: dict[str, Any]
    ) -> FitResult | None:
        """The timeout is for the whole trial, so each fit has what the others have left."""
        left = self._timeout and self._timeout - self.seconds
        if left is not None and left <= 0:
            raise TrialFailedError(timed_out(self._timeout))
        identity = self._identity
        call = Call(self._entrant.with_values(values), function, (fit,), left, identity.isolated, identity.files)
        fitted: FitResult | Failure | None = self._executor.run(call)
        if isinstance(fitted, Failure):
            raise TrialFailedError(fitted)
        if fitted:
            self._durations.append(fitted.seconds)
        return fitted


def _predicted(parts: list[FitResult]) -> list[str | None]:
    return [label for part in parts for label in part.predictions.predicted]


def result_of_fits(record: Record, dataset: Dataset, fits: Sequence[FitResult], seconds: float) -> Result:
    """Join the fits of a trial, which are in the order of its folds, into its result."""
    scores = [fit.predictions.scores for fit in fits if fit.predictions.scores is not None]
    recalled = [is_right for fit in fits for is_right in fit.recalled]
    result = make_result(
        record,
        dataset,
        predicted=[label for fit in fits for label in fit.predictions.predicted],
        scores=np.concatenate(scores) if len(scores) == len(fits) else None,
        versions=fits[0].versions,
    )
    return replace(
        result,
        seconds=seconds,
        train_accuracy=sum(recalled) / len(recalled) if recalled else None,
        chosen=[fit.chosen or {} for fit in fits] if any(fit.chosen for fit in fits) else None,
    )
