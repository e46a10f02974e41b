"""Run one trial: in each fold, tune the classifier if asked, then fit a fresh copy and predict the test cases.

The unit of work is one fit with its predictions. `run_trial` stays in the run's process and hands each fit to an
executor, so `fit_and_predict` and `predict_leaving_one_out` may run in a worker or on a cluster.
"""

import random
import threading
import warnings
from collections.abc import Callable, Sequence, Set
from functools import partial
from typing import Any

import msgspec
import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from tbench import metrics
from tbench.hashing import derive_seed
from tbench.model import Case, Task
from tbench.model_selection.dataset import Dataset
from tbench.paths import short_paths
from tbench.plugins import contract
from tbench.plugins.contract import ContractError, Predictions, Reply
from tbench.plugins.dependencies import library_version
from tbench.plugins.fingerprints import Identity
from tbench.plugins.inputs import Input
from tbench.plugins.loading import Plugin
from tbench.plugins.registry import Reference
from tbench.plugins.watching import files_read
from tbench.privacy import hide, hide_in_data, hide_parameter
from tbench.results.cost import Cost, combined
from tbench.results.record import Record, Result, make_result
from tbench.runner.batches import Batch, predict_in_batches
from tbench.runner.calls import Call, Failure, Listener, timed_out
from tbench.runner.checkpoints import Checkpoints
from tbench.runner.executors import Scheduler
from tbench.runner.measuring import Meter
from tbench.runner.plan import ClassifierSpec
from tbench.runner.progress import Advance
from tbench.runner.replies import announce_requests, report_replies, reported_models, trial_title

SLOW_SECONDS = 0.2  # A built-in's fit is kept for resuming only if it took this long.


class FitRequest(Struct, frozen=True):
    """All that one fit needs, apart from the classifier.

    Attributes:
        classes: The labels of the problem, in sorted order.
        seed: The classifier's `random_state`.
        shuffle_seed: The seed of the order in which the classifier is given the texts to predict.
        return_train_score: Whether to predict the training cases too.
        libraries: The libraries whose versions are to be reported.
        task: What the classifier is told of the problem, if it asks.
        kept: The predictions of the batches that an earlier run finished, by their `start`.
        afresh: Whether the classifier must not use replies that it has kept itself.
        destination: Where the user was told that the texts go.
    """

    train: list[Case]
    test_texts: list[str]
    classes: tuple[str, ...]
    seed: int
    shuffle_seed: int = 0
    return_train_score: bool = False
    libraries: tuple[str, ...] = ()
    task: Task | None = None
    kept: dict[int, Predictions] = {}
    afresh: bool = False
    destination: str = ""


class FitResult(Struct, frozen=True):
    """What one fit gave.

    Attributes:
        seconds, cost: The time taken to fit and predict, and its parts, with the memory and the machine.
        versions: The libraries' versions where the fit ran. A cluster's may differ from this machine's.
        train_correct: Whether each training case was predicted correctly, if `return_train_score` asked for that.
        chosen: The parameter values that were chosen, by tuning or by the classifier's own search.
        n_features: How many features it used in each fold that this fit stands for, if it says.
        warnings: The distinct warnings that the classifier gave.
        reads: What the classifier had found in the user's files by the end of the fit.
    """

    predictions: Predictions
    seconds: float
    cost: Cost
    versions: dict[str, str]
    train_correct: list[bool] = []
    chosen: dict[str, Any] | None = None
    n_features: list[int] = []
    warnings: list[str] = []
    reads: list[Input] = []


class TrialFits(Struct, frozen=True):
    """The fits of a finished trial.

    Attributes:
        fits: One for each fold that has test cases, or a single one if leave-one-out took one pass or the classifier
            is zero-shot. Their predictions, end to end, are in the order of the dataset's test cases.
        seconds, cost: The time taken by all the fits, including those of tuning, and what else they cost.
        tuned_on: The metric and the data by which parameters were chosen, in words, or None if none was tuned.
        reads: What the classifier found in the user's files, in any fit, including those of tuning.
        n_resumed: How many fits an earlier run had made.
        n_resumed_cases: How many cases it had answered in the fits that it left unfinished.
        last_fit: The classifier with any tuned values, and the seed, from which the last fold's fit can be made again.
    """

    fits: list[FitResult]
    seconds: float
    cost: Cost
    tuned_on: str | None = None
    reads: Set[Input] = frozenset()
    n_resumed: int = 0
    n_resumed_cases: int = 0
    last_fit: tuple[Reference, int] | None = None

    @property
    def versions(self) -> dict[str, str]:
        """The libraries' versions where the first fit ran."""
        return self.fits[0].versions

    @property
    def warnings(self) -> list[str]:
        """The distinct warnings of all the fits."""
        return list(dict.fromkeys(message for fit in self.fits for message in fit.warnings))

    def to_result(self, record: Record, dataset: Dataset) -> Result:
        """Complete the trial's record with the predictions. Scores are kept only if every fit gave them."""
        fits = self.fits
        train_correct = [is_correct for fit in fits for is_correct in fit.train_correct]
        return replace(
            make_result(record, dataset, _predicted_labels(fits), _scores(fits), self.versions),
            seconds=self.seconds,
            cost=self.cost,
            train_accuracy=sum(train_correct) / len(train_correct) if train_correct else None,
            chosen=[fit.chosen or {} for fit in fits] if any(fit.chosen for fit in fits) else None,
            tuned_on=self.tuned_on,
            n_features=[n for fit in fits for n in fit.n_features] if all(fit.n_features for fit in fits) else None,
            models=reported_models(_replies(fits)),
        )


class TrialFailedError(Exception):
    """A fit failed or the time ran out, so the trial has no result. `failure` says why."""

    def __init__(self, failure: Failure) -> None:
        self.failure = failure


def run_trial(
    spec: ClassifierSpec,
    dataset: Dataset,
    scheduler: Scheduler,
    timeout: float | None,
    advance: Advance,
    checkpoints: Checkpoints | None = None,
    afresh: bool = False,
) -> TrialFits:
    """Fit and test a classifier on every fold of a dataset, or raise `TrialFailedError`.

    Args:
        spec: The classifier, which must have been loaded without failure.
        dataset: The problem's cases, split into folds.
        scheduler: Makes the fits, side by side if it can.
        timeout: The most seconds that all the fits together may take, or None for no limit.
        advance: A function that is told each further fraction of the trial that is done.
        checkpoints: Where finished fits and batches are kept and resumed from, if anywhere.
        afresh: Whether a classifier that keeps a server's replies must ask for them again.
    """
    folds: Sequence[int | None] = [fold for fold, cases in enumerate(dataset.tests) if cases]
    if spec.info.zero_shot and not dataset.design.setting.mask:
        folds = [None]  # The folds differ only in their training, so one fit serves them all.
    keeps_fits = bool(spec.tuning) or len(folds) > 1
    fitter = _Fitter(spec, scheduler, timeout, advance, checkpoints, keeps_fits, afresh)
    announce_requests(spec, dataset, afresh)
    candidates = fitter.candidates
    if not candidates and _allows_shortcut(dataset) and (only_fit := fitter.leave_one_out(dataset)):
        return TrialFits([only_fit], fitter.seconds, only_fit.cost, reads=fitter.reads)
    fraction = 1 / len(folds) / (len(candidates) + 1)
    best = {fold: fitter.tune(dataset, fold or 0, candidates, fraction) if candidates else {} for fold in folds}
    fitter.start_counting(sum(map(len, dataset.tests)))
    fits = list(scheduler.map(lambda fold: fitter.fit(dataset, fold, best[fold], fraction), folds))
    report_replies(trial_title(spec, dataset), _replies(fits), fitter.inner_replies)
    tuned_on = _describe_tuning(spec, dataset) if candidates else None
    cost = combined(fitter.costs)
    resumed = len(fitter.resumed), sum(fitter.resumed_cases)
    last_fit = spec.with_values(best[folds[-1]]), fitter.seed(dataset, folds[-1])
    return TrialFits(fits, fitter.seconds, cost, tuned_on, fitter.reads, *resumed, last_fit)


class _Fitter:
    """Resumes one trial's fits or sends them to the executor, and counts their time against the timeout."""

    def __init__(
        self,
        spec: ClassifierSpec,
        scheduler: Scheduler,
        timeout: float | None,
        advance: Advance,
        checkpoints: Checkpoints | None,
        keeps_fits: bool,
        afresh: bool,
    ) -> None:
        assert isinstance(spec.identity, Identity)
        self._spec = spec
        self._identity = spec.identity
        self._scheduler = scheduler
        self._timeout = timeout
        self._advance = advance
        self._checkpoints = checkpoints
        self._keeps_fits = keeps_fits
        self._afresh = afresh
        self._lock = threading.Lock()
        self._n_answered = self._n_cases = 0
        self._seed_name = spec.id.alias or spec.id.name  # Seeds don't depend on parameters or their spelling.
        self._durations: list[float] = []  # Several threads may append to a list at once.
        self.candidates = spec.candidates
        self.costs: list[Cost] = []
        self.reads: set[Input] = set()
        self.inner_replies: list[Reply] = []
        self.resumed: list[object] = []
        self.resumed_cases: list[int] = []

    @property
    def seconds(self) -> float:
        return sum(self._durations)

    def seed(self, dataset: Dataset, fold: int | None) -> int:
        """Return the classifier's `random_state` in a fold."""
        return derive_seed(dataset.seed, self._seed_name, fold)

    def start_counting(self, n_cases: int) -> None:
        """Tell progress by case from now on, if the classifier answers in batches. The trial has this many cases."""
        self._n_answered, self._n_cases = 0, n_cases if self._identity.is_batched else 0
        self._report(0, 0)

    def _report(self, fraction: float, n_answered: int) -> None:
        with self._lock:
            self._n_answered += n_answered
            self._advance(fraction, f"{self._n_answered:,} of {self._n_cases:,} cases" if self._n_cases else "")

    def fit(
        self, dataset: Dataset, fold: int | None, values: dict[str, Any], fraction: float, is_inner: bool = False
    ) -> FitResult:
        """Fit and test on one fold, with these values of the tuned parameters. It is this fraction of the trial.

        With no fold, fit on nothing and test them all.
        """
        tuned = {key: self._storable_value(key, value) for key, value in values.items()}
        # Each inner dataset has a seed of its own. Hiding can make two candidates look alike, but not their places.
        name = is_inner, dataset.seed, fold, tuned, self.candidates.index(values) if values else None
        n_answered, n_cases = 0, len(dataset.tested if fold is None else dataset.tests[fold])

        def count(n_more: int) -> None:
            nonlocal n_answered
            n_answered += n_more
            self._report(fraction * n_more / n_cases, n_more)

        fit = self._resume(name)
        if fit is None:
            fit = self._fit_afresh(dataset, fold, values, name, count)
            # The scores are most of a fit's size, and tuning seldom needs them.
            if is_inner and not metrics.entry_of(dataset.info, _tuning_metric(self._spec, dataset)).uses_scores:
                fit = replace(fit, predictions=replace(fit.predictions, scores=None))
            self._keep(name, fit)
        # Predicting the inner folds is part of tuning, and so of fitting.
        self.costs.append(replace(fit.cost, fit_seconds=fit.seconds, predict_seconds=0) if is_inner else fit.cost)
        count(n_cases - n_answered)
        return replace(fit, chosen=((fit.chosen or {}) | tuned) or None)

    def _fit_afresh(
        self, dataset: Dataset, fold: int | None, values: dict[str, Any], name: object, count: Callable[[int], None]
    ) -> FitResult:
        """Make a fit. Each batch is kept under the fit's name, and `count` is told how many cases it has."""

        def on_batch(batch: Batch) -> None:
            if self._checkpoints:
                reads = [*self._identity.reads, *batch.reads]
                part = replace(batch, predictions=batch.predictions.for_keeping(), reads=[])
                self._checkpoints.save((name, batch.start), part, reads)
            count(len(batch.predictions.predicted))

        kept = self._resume_batches(name)
        count(sum(len(batch.predictions.predicted) for batch in kept))
        is_zero_shot, is_batched = self._spec.info.zero_shot, self._identity.is_batched
        train, texts = ([], [case.text for case in dataset.tested]) if fold is None else dataset.for_classifier(fold)
        request = FitRequest(
            train=train,
            test_texts=texts,
            classes=dataset.classes,
            seed=self.seed(dataset, fold),
            shuffle_seed=derive_seed(dataset.seed, "order", fold),
            return_train_score=dataset.info.is_null and not (is_zero_shot or is_batched),  # Batched answers are costly.
            libraries=self._identity.libraries,
            task=dataset.task,
            kept={batch.start: batch.predictions for batch in kept},
            afresh=self._afresh,
            destination=self._identity.destination,
        )
        fit = self._call(fit_and_predict, request, values, on_batch if is_batched else None)
        assert fit
        kept_seconds = sum(batch.seconds for batch in kept)
        self._durations.append(kept_seconds)
        kept_costs = [Cost(0, batch.seconds, None, 0, batch.machine) for batch in kept]
        return replace(fit, seconds=fit.seconds + kept_seconds, cost=combined([fit.cost, *kept_costs]))

    def _resume_batches(self, name: object) -> list[Batch]:
        """Return the batches that an earlier run kept of this fit, as far as they can stand for fresh ones."""
        batches: list[Batch] = []
        if not (self._checkpoints and self._identity.is_batched):
            return batches
        start, versions = 0, expected_versions(self._identity)
        while (kept := self._checkpoints.load((name, start), Batch)) and kept[0].versions == versions:
            batches.append(kept[0])
            self.reads.update(kept[1])
            start += len(kept[0].predictions.predicted)
        self.resumed_cases.append(start)
        return batches

    def _keep(self, name: object, fit: FitResult) -> None:
        """Keep a fit that was slow, or that ran the user's code. The warnings of such code might quote a text."""
        is_built_in = self._spec.reference.built_in
        is_worth_keeping = fit.seconds >= SLOW_SECONDS or not is_built_in or self._identity.named
        if self._checkpoints and self._keeps_fits and is_worth_keeping:
            safe_warnings = short_paths(fit.warnings) if is_built_in else []
            kept = replace(fit, predictions=fit.predictions.for_keeping(), warnings=safe_warnings, reads=[])
            self._checkpoints.save(name, kept, [*self._identity.reads, *fit.reads])

    def _resume(self, name: object) -> FitResult | None:
        """Return the fit that an earlier run kept under this name, if it can stand for a fresh one."""
        if not (self._checkpoints and (kept := self._checkpoints.load(name, FitResult))):
            return None
        fit, reads = kept
        if fit.versions != expected_versions(self._identity):  # It was made on a cluster that has other libraries.
            return None
        self._durations.append(fit.seconds)
        self.reads.update(reads)
        self.resumed.append(name)
        return fit

    def tune(self, dataset: Dataset, fold: int, candidates: list[dict[str, Any]], fraction: float) -> dict[str, Any]:
        """Return the parameter values that score best on the inner folds. A tie goes to the first.

        Each candidate counts as this fraction of the trial.
        """
        inner = dataset.for_tuning(fold)
        n_splits = len(inner.tests)

        def fit_inner(job: tuple[dict[str, Any], int]) -> FitResult:
            values, inner_fold = job
            return self.fit(inner, inner_fold, values, fraction / n_splits, is_inner=True)

        jobs = [(values, inner_fold) for values in candidates for inner_fold in range(n_splits)]
        fits = list(self._scheduler.map(fit_inner, jobs))
        self.inner_replies += _replies(fits)
        labels = [case.label for case in inner.tested]
        metric = _tuning_metric(self._spec, dataset)
        scores = [
            metrics.score_labels(labels, _predicted_labels(own), metric, _scores(own), inner.classes)
            for own in (fits[start : start + n_splits] for start in range(0, len(fits), n_splits))
        ]
        return candidates[scores.index(max(scores))]

    def leave_one_out(self, dataset: Dataset) -> FitResult | None:
        """Test every fold in one pass, or return None if the classifier has no such shortcut."""
        # A fold may hold several copies of one text. They are left out together, so they go under one work's name.
        cases = [Case(case.text, case.label, fold[0].work) for fold in dataset.tests for case in fold]
        seed = derive_seed(dataset.seed, self._seed_name)
        request = FitRequest(cases, [], dataset.classes, seed, libraries=self._identity.libraries)
        return self._call(predict_leaving_one_out, request, {})

    def _call(
        self,
        function: Callable[..., FitResult | None],
        request: FitRequest,
        values: dict[str, Any],
        listener: Listener | None = None,
    ) -> FitResult | None:
        """Make one call. The timeout is for the whole trial, so each fit has what the others have left."""
        seconds_left = self._timeout and self._timeout - self.seconds
        if seconds_left is not None and seconds_left <= 0:
            raise TrialFailedError(timed_out(self._timeout))
        reference = self._spec.with_values(values)
        call = Call(reference, function, (request,), seconds_left, self._identity.isolated, self._identity.files)
        fit: FitResult | Failure | None = self._scheduler.executor.run(replace(call, listener=listener))
        if isinstance(fit, Failure):
            raise TrialFailedError(fit)
        if fit:
            self._durations.append(fit.seconds)
            self.reads.update(fit.reads)
            fit = replace(fit, cost=replace(fit.cost, parallel=self._scheduler.executor.concurrency > 1))
        return fit

    def _storable_value(self, key: str, value: Any) -> Any:
        """Return a tuned value without secrets. A path keeps as many folders as tell it from the other candidates."""
        if isinstance(value, str):
            texts = [each[key] for each in self.candidates if isinstance(each[key], str)]
            return short_paths([hide_parameter(key, text) for text in (value, *texts)])[0]
        return hide_in_data(msgspec.json.decode(msgspec.json.encode(value)), key)


def _allows_shortcut(dataset: Dataset) -> bool:
    """Return whether a classifier's own `leave_one_out` would give all that fitting each fold gives."""
    design = dataset.design
    return (
        design.splitter.is_leave_one_out
        and not dataset.info.is_null  # A null problem needs the training accuracy too.
        and not design.setting.train_works
        and not design.setting.test_works
        and not design.setting.mask  # Each fold has its own list of words.
        and not design.groups.untested
        and all(len({case.label for case in fold}) <= 1 for fold in dataset.tests)
    )


def _tuning_metric(spec: ClassifierSpec, dataset: Dataset) -> str:
    return metrics.metric_of(dataset.info, spec.id.tuning_metric or metrics.OFFICIAL)


def _describe_tuning(spec: ClassifierSpec, dataset: Dataset) -> str:
    where = "the dev split" if dataset.tuning_works else "inner folds of the training works"
    return f"{metrics.metric_name(_tuning_metric(spec, dataset))} on {where}"


def _scores(fits: Sequence[FitResult]) -> metrics.Floats | None:
    scores = [fit.predictions.scores for fit in fits if fit.predictions.scores is not None]
    return np.concatenate(scores) if len(scores) == len(fits) else None


def _predicted_labels(fits: Sequence[FitResult]) -> list[str | None]:
    return [label for fit in fits for label in fit.predictions.predicted]


def _replies(fits: Sequence[FitResult]) -> list[Reply]:
    return [reply for fit in fits for reply in fit.predictions.replies]


def fit_and_predict(reference: Reference, request: FitRequest) -> FitResult:
    """Fit a fresh copy of a classifier on the training cases, and predict the test texts."""
    plugin = Plugin(reference)
    texts, labels, works = _columns(request.train)
    with Meter(may_keep_children=not reference.built_in) as meter, warnings.catch_warnings(record=True) as caught:
        classifier = plugin.make(request.seed)
        if any(each not in request.destination for each in contract.declared_texts(classifier, "sends_texts_to")):
            raise ContractError("a worker would send the texts to another server. Give it the run's own environment")
        if request.afresh:
            contract.ask_afresh(classifier)
        contract.fit(classifier, texts, labels, works, request.task)
        meter.end_fit()
        predictions = _predict_shuffled(reference, classifier, request.test_texts, request)
        train_correct = []
        if request.return_train_score:
            on_train = _predict_shuffled(reference, classifier, texts, request).predicted
            train_correct = [predicted == label for predicted, label in zip(on_train, labels, strict=True)]
    return FitResult(
        predictions=predictions,
        seconds=meter.seconds,
        cost=meter.cost,
        versions=library_versions(request.libraries),
        train_correct=train_correct,
        chosen=contract.best_params(classifier),
        n_features=contract.n_features(classifier),
        warnings=_messages(caught),
        reads=files_read(reference),
    )


def predict_leaving_one_out(reference: Reference, request: FitRequest) -> FitResult | None:
    """Predict each training case with its work left out, or return None if the classifier can't do so in one pass."""
    plugin = Plugin(reference)
    with Meter(may_keep_children=not reference.built_in) as meter, warnings.catch_warnings(record=True) as caught:
        classifier = plugin.make(request.seed)
        predictions = contract.leave_one_out(classifier, *_columns(request.train), request.classes)
    if predictions is None:
        return None
    return FitResult(
        predictions=predictions,
        seconds=meter.seconds,
        cost=meter.cost,
        versions=library_versions(request.libraries),
        n_features=contract.n_features(classifier, leaving_one_out=True),
        warnings=_messages(caught),
        reads=files_read(reference),
    )


def _messages(caught: Sequence[warnings.WarningMessage]) -> list[str]:
    return list(dict.fromkeys(hide(str(each.message)) for each in caught))


def library_versions(libraries: Sequence[str]) -> dict[str, str]:
    """Return the versions of tbench and of these libraries, as installed for this process."""
    return {name: library_version(name) for name in ("tbench", *libraries)}


def expected_versions(identity: Identity) -> dict[str, str]:
    """Return the versions that a fit of this classifier would report on this machine."""
    return library_versions([name for name in identity.libraries if name not in identity.versions]) | identity.versions


def _columns(cases: Sequence[Case]) -> tuple[list[str], list[str], list[str]]:
    return [case.text for case in cases], [case.label for case in cases], [case.work for case in cases]


def _predict_shuffled(reference: Reference, classifier: Any, texts: list[str], request: FitRequest) -> Predictions:
    """Predict the texts in a random order, since cases are stored class by class and that would give labels away."""
    rng = random.Random(request.shuffle_seed)
    order = np.argsort([rng.random() for _ in texts])  # Python promises to keep the stream of no other method.
    texts = [texts[index] for index in order.tolist()]
    predict = partial(contract.predict, classifier, classes=request.classes)
    if size := contract.batch_size(classifier):
        shuffled = predict_in_batches(
            predict, texts, size, request.kept, reference, library_versions(request.libraries)
        )
    else:
        shuffled = predict(texts)
    return shuffled.take(np.argsort(order).tolist())
