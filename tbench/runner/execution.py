"""Carry out a run: check what was asked for, then go through the plan a problem at a time.

A trial's stored result is reused if its key matches. Otherwise the trial is computed, and stored as soon as it ends.
Until then its finished fits are kept under the same key, so that it can be resumed.
"""

from collections.abc import Callable, Sequence, Set
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from itertools import groupby
from pathlib import Path

from msgspec import Struct
from msgspec.structs import asdict, replace

from tbench.data import catalogue
from tbench.data.catalogue import Entry
from tbench.errors import NothingToHoldBackError, TbenchError, UnavailableError, counted
from tbench.metrics import scorer_for
from tbench.model import ReadOptions, Setting, storable
from tbench.model_selection.dataset import Dataset
from tbench.model_selection.design import Design
from tbench.model_selection.prepare import Loader, require_runnable
from tbench.options import RunOptions
from tbench.paths import short_paths
from tbench.plugins.fingerprints import Identity
from tbench.plugins.inputs import Input, places_written, without_own_files
from tbench.plugins.registry import Reference
from tbench.results.record import FailedTrial, Record, Result, key_of, make_record, now
from tbench.results.store import ResultsFolder
from tbench.runner.calls import Executor, Failure
from tbench.runner.checkpoints import Checkpoints
from tbench.runner.executors import LocalExecutor, Scheduler, scheduler_for
from tbench.runner.outcome import Outcome, explain_missing_results, give_warnings, with_warnings
from tbench.runner.plan import ClassifierSpec, PlannedTrial, Tuning, classifier_spec, make_plan, with_tuning
from tbench.runner.progress import Progress, shown_progress
from tbench.runner.replies import trial_title
from tbench.runner.trial import TrialFailedError, expected_versions, run_trial
from tbench.terminal import notices_once, notify

_Started = Outcome | Future[Outcome]
"""A trial's outcome, or its future if it is still being computed."""


class RunRequest(Struct, frozen=True):
    """What the user asked to run. There is a trial for each combination of problem, setting, seed and classifier.

    Attributes:
        classifiers: Each classifier, with the alias that it was given from Python, if any.
        entries: The problems. If there are none, the default suite is run.
        reading: How the user's own texts are to be read.
        metric: What tuning maximises and the tables show, or None for each problem's own.
    """

    classifiers: Sequence[tuple[Reference, str | None]]
    entries: Sequence[Entry]
    reading: ReadOptions = ReadOptions()
    settings: Sequence[Setting] = (Setting(),)
    seeds: Sequence[int] = (0,)
    tuning: Tuning = {}
    metric: str | None = None


def run_request(request: RunRequest, options: RunOptions) -> list[Outcome]:
    """Identify the classifiers, check the problems, run every trial, and return the outcomes.

    If no problem was named and some of the default suite can't be downloaded, the fallback suite is run as well.
    """
    loader = Loader()
    with LocalExecutor(options) as local, notices_once():
        specs = [classifier_spec(reference, local, alias) for reference, alias in request.classifiers]
        specs = with_tuning(specs, request.tuning, local, request.metric)
        is_tuning = any(spec.id.tuning for spec in specs)

        def run_on(entries: Sequence[Entry]) -> list[Outcome]:
            entries = catalogue.with_reading(entries, request.reading)
            if request.settings[0].dev:
                entries = catalogue.for_development(entries)
            entries = _passing(entries, request, is_tuning, require_runnable)
            loader.fetch_ahead(entries, request.settings[0])
            entries = _check_problems(entries, request, is_tuning, loader)
            return execute(make_plan(entries, request.settings, request.seeds, specs), local, loader, options)

        default, fallback = catalogue.suite_with_role("default"), catalogue.suite_with_role("fallback")
        outcomes = run_on(request.entries or catalogue.entries_of(default))
        if not request.entries and any(each.status == "unavailable" for each in outcomes):
            others = [each for each in run_on(catalogue.entries_of(fallback)) if each.status != "unavailable"]
            if others:
                notify(f"Some of {default.name} can't be had, so the suite {fallback.name} is run as well.")
            outcomes += others
    explain_missing_results(outcomes)
    return outcomes


def _check_problems(entries: Sequence[Entry], request: RunRequest, is_tuning: bool, loader: Loader) -> list[Entry]:
    """Raise an error for a faulty problem before any work starts, and return the problems to run."""
    # The run itself loads a lone problem before any work.
    is_only_one = len(entries) == len(request.settings) == 1 == len(entries[0].settings(request.settings[0]))

    def check(entry: Entry, setting: Setting) -> None:
        is_known_to_be_sound = entry.is_built_in and entry.reading == ReadOptions()
        is_known_to_be_sound &= setting in entry.settings(Setting())
        if not (is_tuning or request.metric) and (is_known_to_be_sound or is_only_one):
            return
        with suppress(UnavailableError):  # That will be the outcome of its trials.
            design = loader.load(entry, setting)
            if request.metric:  # A class that it names may be missing.
                for dataset in (Dataset(design, seed) for seed in request.seeds):
                    scorer_for(request.metric, dataset.info, dataset.classes, [case.label for case in dataset.tested])
            if is_tuning:
                dataset = Dataset(design, request.seeds[0])
                for fold in range(len(dataset.folds)):
                    dataset.design_for_tuning(fold)

    return _passing(entries, request, is_tuning, check)


def _passing(
    entries: Sequence[Entry], request: RunRequest, is_tuning: bool, check: Callable[[Entry, Setting], None]
) -> list[Entry]:
    """Return the problems that pass a check under each setting, or raise the check's error.

    Under --dev or --tune, a suite's problem that has no works to hold back is left out, unless it was named itself.
    """
    kept, refusals = [], []
    for entry in entries:
        try:
            for asked in request.settings:
                for setting in entry.settings(asked):
                    check(entry, setting)
            kept.append(entry)
        except NothingToHoldBackError as error:
            if entry.is_named or not (is_tuning or request.settings[0].dev):
                raise
            refusals.append(str(error))
    if refusals and not kept:
        raise NothingToHoldBackError(refusals[0])
    for refusal in refusals:
        notify(f"{refusal} It is left out.")
    return kept


def execute(plan: Sequence[PlannedTrial], local: Executor, loader: Loader, options: RunOptions) -> list[Outcome]:
    """Return an outcome for each trial of a plan, in the plan's order."""
    folder = ResultsFolder(options.results) if options.results else None
    if folder:
        folder.move_old_tracebacks()
    with scheduler_for(options, local) as scheduler, shown_progress(len(plan)) as progress:
        execution = _Execution(scheduler, progress, folder, options)
        started: list[_Started] = []
        for _, trials in groupby(plan, lambda planned: (planned.entry, planned.trial.setting)):
            started += execution.start_problem(list(trials), loader)
        outcomes = [each if isinstance(each, Outcome) else each.result() for each in started]
    give_warnings(outcomes)
    return outcomes


class _Execution:
    """Starts the trials of a plan, and stores what becomes of them."""

    def __init__(
        self, scheduler: Scheduler, progress: Progress, folder: ResultsFolder | None, options: RunOptions
    ) -> None:
        self._scheduler = scheduler
        self._progress = progress
        self._folder = folder
        self._options = options

    def start_problem(self, trials: list[PlannedTrial], loader: Loader) -> list[_Started]:
        """Load a problem, and start these trials, which share it and its setting."""
        entry, setting = trials[0].entry, trials[0].trial.setting
        try:
            design = loader.load(entry, setting)
        except UnavailableError as error:
            info = entry.info
            for _ in trials:
                self._progress.skip()
            return [Outcome(each.trial, info, each.spec.info, "unavailable", reason=str(error)) for each in trials]
        started: list[_Started] = []
        for seed, with_seed in groupby(trials, lambda planned: planned.trial.seed):
            started += self._start_seed(list(with_seed), design, seed)
        return started

    def _start_seed(self, trials: list[PlannedTrial], design: Design, seed: int) -> list[_Started]:
        """Start the trials that share a seed. Their cases are local here, so they are freed before the next are cut."""
        dataset = Dataset(design, seed)
        return [self._start_trial(planned, dataset) for planned in trials]

    def _start_trial(self, planned: PlannedTrial, dataset: Dataset) -> _Started:
        spec = planned.spec
        record = make_record(planned.trial, dataset, spec.info, spec.code)
        if not isinstance(identity := spec.identity, Failure):
            record = replace(record, state=identity.state, environment=identity.environment, sources=identity.sources)
        if spec.takes_task:
            record = replace(record, task=dataset.task)
        if reused := self._reuse(record, spec, dataset):
            self._progress.skip()
            return reused
        if self._folder:
            self._folder.require_writable(dataset.info)
        if isinstance(spec.identity, Failure):
            self._progress.skip()
            return self._record_failure(record, spec.identity)
        return self._scheduler.start(partial(self._compute, record, spec, dataset))

    def _reuse(self, record: Record, spec: ClassifierSpec, dataset: Dataset) -> Outcome | None:
        """Return the trial's stored outcome, or None if it has none that may be served."""
        identity = spec.identity
        if not self._folder or self._options.force or isinstance(identity, Failure) or not identity.reusable:
            return None
        key = key_of(record, dataset, expected_versions(identity))
        stored = self._folder.reuse(replace(record, key=key))
        return with_warnings(stored, stored.warnings, cached=True) if stored else None

    def _compute(self, record: Record, spec: ClassifierSpec, dataset: Dataset) -> Outcome:
        """Run a trial, and store its result or its failure."""
        title = trial_title(spec, dataset)
        checkpoints = self._checkpoints(record, spec, dataset)
        if checkpoints and self._options.force:
            checkpoints.clear()
        with self._progress.trial(title) as advance:
            try:
                timeout, afresh = self._options.timeout, self._options.force
                fits = run_trial(spec, dataset, self._scheduler, timeout, advance, checkpoints, afresh)
            except TrialFailedError as error:
                return self._record_failure(record, error.failure)
        if not isinstance(spec.identity, Failure) and spec.identity.reusable:
            record = replace(record, key=key_of(record, dataset, fits.versions))
        assert not isinstance(spec.identity, Failure)
        result = _with_files(fits.to_result(record, dataset), spec.identity, fits.reads)
        if spec.reference.built_in:  # Another classifier's warnings might quote a text, so they are only shown.
            result = replace(result, warnings=short_paths(fits.warnings))
        if self._folder:
            self._folder.save(result)
        if checkpoints:
            checkpoints.clear()
        if fits.n_resumed_cases:
            notify(f"{title}: resumed from {counted(fits.n_resumed_cases, 'case')} that an earlier run had answered.")
        if fits.n_resumed:
            notify(f"{title}: resumed from {counted(fits.n_resumed, 'fit')} that an earlier run had finished.")
        return with_warnings(result, fits.warnings, cached=False)

    def _checkpoints(self, record: Record, spec: ClassifierSpec, dataset: Dataset) -> Checkpoints | None:
        """Return where the trial keeps its finished fits, or None if its result could not be reused either."""
        identity = spec.identity
        if not self._folder or isinstance(identity, Failure) or not identity.reusable:
            return None
        key = key_of(record, dataset, expected_versions(identity))
        return Checkpoints(self._folder.path.resolve(), record.trial, key)

    def _record_failure(self, record: Record, failure: Failure) -> Outcome:
        """Store a failure with its traceback. If the traceback can't be stored, print it."""
        if (
            self._scheduler.is_stopped
        ):  # Then it was the run that killed the worker, and the classifier is not at fault.
            raise TbenchError("The run was stopped.")
        failed = FailedTrial(**asdict(replace(record, created=now())), reason=storable(failure.reason))
        path = self._folder.save_failure(failed, failure.details) if self._folder else None
        if not path:
            notify(failure.details)
        return Outcome.of_failure(failed, path)


def _with_files(result: Result, identity: Identity, reads: Set[Input]) -> Result:
    """Record what the classifier read, apart from its own outputs and what the result's key covers already."""
    sources = tuple(each for each in identity.sources if each not in identity.named or each.holds())
    covered = [each.path for each in identity.sources]
    problem = result.trial.problem
    for texts in filter(None, [problem.path, problem.reading.texts]):
        if not any(Path(own).is_relative_to(texts) for own in (str(Path.cwd()), *covered)):
            covered.append(texts)
    found = without_own_files(sorted({*identity.reads, *reads}), places_written(reads))
    found = [each for each in found if not any(map(Path(each.path).is_relative_to, covered))]
    has_any = any(each.kind != "working folder" for each in found)
    return replace(result, sources=sources, reads=tuple(found) if has_any else ())
