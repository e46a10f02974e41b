"""Execute a plan, a problem at a time: reuse what is stored, compute the rest, and store each result as it ends.

From what a user asked for to the outcomes: identify, plan, check, execute and explain.
"""

from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from itertools import groupby

from msgspec import Struct
from msgspec.structs import asdict, replace

from tbench.data import catalogue
from tbench.data.catalogue import Entry, suite_with_role
from tbench.errors import NothingToHoldBackError, TbenchError, UnavailableError
from tbench.model import ReadOptions, Setting, storable
from tbench.model_selection.dataset import Dataset
from tbench.model_selection.design import Design
from tbench.model_selection.prepare import Loader
from tbench.options import RunOptions
from tbench.paths import short_paths
from tbench.plugins.fingerprints import Identity
from tbench.plugins.registry import Reference
from tbench.results.record import FailedTrial, Record, key_of, make_record, now
from tbench.results.store import ResultsFolder
from tbench.runner.calls import Executor, Failure
from tbench.runner.executors import LocalExecutor, Scheduler, scheduler_for
from tbench.runner.outcome import Outcome, with_notices
from tbench.runner.plan import ClassifierSpec, PlannedTrial, Tuning, classifier_spec, make_plan, with_tuning
from tbench.runner.progress import Progress, shown_progress
from tbench.runner.trial import TrialFailedError, result_of_fits, run_trial, versions
from tbench.terminal import notices_once, notify


def execute(plan: Sequence[PlannedTrial], local: Executor, loader: Loader, options: RunOptions) -> list[Outcome]:
    """An outcome for each trial, in the plan's order."""
    folder = ResultsFolder(options.results) if options.results else None
    if folder:
        folder.move_old_tracebacks()
    with (
        scheduler_for(options, local) as scheduler,
        shown_progress(len(plan)) as progress,
    ):
        execution = _Execution(scheduler.executor, scheduler, progress, folder, options)
        begun = [
            each
            for _, trials in groupby(plan, lambda planned: (planned.entry, planned.trial.setting))
            for each in execution.begin_problem(list(trials), loader)
        ]
        return [each if isinstance(each, Outcome) else each.result() for each in begun]


class _Execution:
    def __init__(
        self,
        executor: Executor,
        scheduler: Scheduler,
        progress: Progress,
        folder: ResultsFolder | None,
        options: RunOptions,
    ) -> None:
        self._executor, self._scheduler, self._progress = executor, scheduler, progress
        self._folder, self._options = folder, options

    def begin_problem(self, trials: list[PlannedTrial], loader: Loader) -> list[Outcome | Future[Outcome]]:
        entry = trials[0].entry
        try:
            design = loader.load(entry, trials[0].trial.setting)
        except UnavailableError as error:
            info = entry.info
            for _ in trials:
                self._progress.pass_over()
            return [Outcome(each.trial, info, each.spec.info, "unavailable", reason=str(error)) for each in trials]
        by_seed = groupby(trials, lambda planned: planned.trial.seed)
        return [each for seed, alike in by_seed for each in self._begin_seed(list(alike), design, seed)]

    def _begin_seed(self, trials: list[PlannedTrial], design: Design, seed: int) -> list[Outcome | Future[Outcome]]:
        dataset = Dataset(design, seed)
        return [self._begin(planned, dataset) for planned in trials]

    def _begin(self, planned: PlannedTrial, dataset: Dataset) -> Outcome | Future[Outcome]:
        spec, folder = planned.spec, self._folder
        identity = spec.identity
        record = make_record(planned.trial, dataset, spec.info, spec.code)
        if folder and isinstance(identity, Identity) and identity.reusable and not self._options.force:
            wanted = replace(record, key=key_of(record, dataset, versions(identity.libraries)))
            if stored := folder.reuse(wanted):
                self._progress.pass_over()
                return with_notices(stored, stored.warnings, cached=True)
        if folder:
            folder.require_writable(dataset.info)
        if isinstance(identity, Failure):
            self._progress.pass_over()
            return self._failed(record, identity)
        return self._scheduler.start(partial(self._compute, record, spec, dataset))

    def _compute(self, record: Record, spec: ClassifierSpec, dataset: Dataset) -> Outcome:
        name = f"{spec.name} on {dataset.info.full_name}" + (f", seed {dataset.seed}" if dataset.seed else "")
        with self._progress.trial(name) as advance:
            timeout = self._options.timeout
            try:
                done = run_trial(spec, dataset, self._scheduler, timeout, advance)
                parts = done.fits
            except TrialFailedError as error:
                return self._failed(record, error.failure)
        if isinstance(spec.identity, Identity) and spec.identity.reusable:
            record = replace(record, key=key_of(record, dataset, parts[0].versions))
        warnings = list(dict.fromkeys(message for part in parts for message in part.warnings))
        result = replace(
            result_of_fits(record, dataset, parts, done.seconds),
            tuned_on=done.tuned_on,
            warnings=short_paths(warnings) if spec.reference.built_in else [],
        )
        if self._folder:
            self._folder.save(result)
        return with_notices(result, warnings, cached=False)

    def _failed(self, record: Record, failure: Failure) -> Outcome:
        if self._scheduler.is_stopped:  # Then it was the run that killed the worker.
            raise TbenchError("The run was stopped.")
        failed = FailedTrial(**asdict(replace(record, created=now())), reason=storable(failure.reason))
        path = self._folder.save_failure(failed, failure.details) if self._folder else None
        if not path:
            notify(failure.details)
        return Outcome.of_failure(failed, path)


class RunRequest(Struct, frozen=True):
    """Each classifier comes with its alias, if it has one. No entries stands for the default suite."""

    classifiers: Sequence[tuple[Reference, str | None]]
    entries: Sequence[Entry]
    reading: ReadOptions = ReadOptions()
    settings: Sequence[Setting] = (Setting(),)
    seeds: Sequence[int] = (0,)
    tuning: Tuning = {}


def run_request(request: RunRequest, options: RunOptions) -> list[Outcome]:
    loader = Loader()
    with LocalExecutor(options) as local, notices_once():
        specs = [classifier_spec(reference, local, alias) for reference, alias in request.classifiers]
        specs = with_tuning(specs, request.tuning, local)

        def run_on(entries: Sequence[Entry]) -> list[Outcome]:
            entries = catalogue.with_reading(entries, request.reading)
            loader.fetch_ahead(entries, request.settings[0].keep_case)
            entries = _checked(entries, request, specs, loader)
            return execute(make_plan(entries, request.settings, request.seeds, specs), local, loader, options)

        default, fallback = suite_with_role("default"), suite_with_role("fallback")
        outcomes = run_on(request.entries or catalogue.entries_of(default))
        if not request.entries and any(each.status == "unavailable" for each in outcomes):
            others = [each for each in run_on(catalogue.entries_of(fallback)) if each.status != "unavailable"]
            if others:
                notify(f"Some of {default.name} can't be had, so the suite {fallback.name} is run as well.")
            outcomes += others
    explain(outcomes)
    return outcomes


def _checked(
    entries: Sequence[Entry], request: RunRequest, specs: Sequence[ClassifierSpec], loader: Loader
) -> list[Entry]:
    """Refuse a faulty problem before any work starts.

    Under --dev or --tune, a suite's problem that can't hold works back is left out, unless it was named itself.
    """
    tunes = any(spec.id.tuning for spec in specs)

    def check(entry: Entry, setting: Setting) -> None:
        is_known_to_be_sound = entry.is_built_in and entry.reading == ReadOptions() and setting == Setting()
        is_checked_in_time = len(entries) == len(request.settings) == 1
        if tunes or not (is_known_to_be_sound or is_checked_in_time):
            with suppress(UnavailableError):
                design = loader.load(entry, setting)
                if tunes:
                    dataset = Dataset(design, request.seeds[0])
                    for fold in range(len(dataset.folds)):
                        dataset.design_for_tuning(fold)

    kept, refusals = [], []
    for entry in entries:
        try:
            for setting in request.settings:
                check(entry, setting)
            kept.append(entry)
        except NothingToHoldBackError as error:
            if entry.is_named or not (tunes or request.settings[0].dev):
                raise
            refusals.append(str(error))
    if refusals and not kept:
        raise NothingToHoldBackError(refusals[0])
    for refusal in refusals:
        notify(f"{refusal} It is left out.")
    return kept


def explain(outcomes: Sequence[Outcome]) -> None:
    """Say why trials have no result, once for each reason."""
    alike: dict[tuple[str | None, str | None], list[Outcome]] = {}
    for each in outcomes:
        if each.status != "ok":
            alike.setdefault((each.classifier.name if each.status == "failed" else None, each.reason), []).append(each)
    for (classifier, reason), group in alike.items():
        names = ", ".join(dict.fromkeys(each.problem.full_name for each in group))
        where = f"\n  Traceback: {group[0].traceback}" if group[0].traceback else ""
        notify(f"{classifier} failed on {names}: {reason}{where}" if classifier else f"{names}: unavailable: {reason}")
    missing = {each.trial.problem for each in outcomes if each.status == "unavailable"}
    if any(catalogue.find_again(problem).spec_file().pins for problem in missing):
        notify(
            "To import the texts, run `tbench fetch --bundle texts.zip` on a machine that can download them, "
            "and then `tbench fetch --from texts.zip` here."
        )
