"""Execute a plan, a problem at a time: reuse what is stored, compute the rest, and store each result as it ends."""

from collections.abc import Sequence
from concurrent.futures import Future
from functools import partial
from itertools import groupby

from msgspec.structs import asdict, replace

from tbench.cases.dataset import Dataset
from tbench.cases.design import Design
from tbench.errors import TbenchError, UnavailableError
from tbench.model import storable
from tbench.plugins.identity import Identity
from tbench.privacy import short_paths
from tbench.results.folder import ResultsFolder
from tbench.results.record import FailedTrial, Record, now
from tbench.running.calls import Executor, Failure
from tbench.running.entrants import Entrant
from tbench.running.fitting import versions
from tbench.running.loader import Loader
from tbench.running.notices import with_notices
from tbench.running.options import Options
from tbench.running.outcome import Outcome
from tbench.running.performing import Performance, TrialFailedError
from tbench.running.plan import PlannedTrial
from tbench.running.progress import Progress, shown_progress
from tbench.running.recording import heading, key_of, make_result
from tbench.running.scheduling import Scheduler, executor_for
from tbench.terminal import notify


def execute(plan: Sequence[PlannedTrial], local: Executor, loader: Loader, options: Options) -> list[Outcome]:
    """An outcome for each trial, in the plan's order."""
    folder = ResultsFolder(options.results) if options.results else None
    if folder:
        folder.move_old_tracebacks()
    with (
        executor_for(options, local) as executor,
        Scheduler(executor) as scheduler,
        shown_progress(len(plan)) as progress,
    ):
        execution = _Execution(executor, scheduler, progress, folder, options)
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
        options: Options,
    ) -> None:
        self._executor, self._scheduler, self._progress = executor, scheduler, progress
        self._folder, self._options = folder, options

    def begin_problem(self, trials: list[PlannedTrial], loader: Loader) -> list[Outcome | Future[Outcome]]:
        entry = trials[0].entry
        try:
            design = loader.load(entry, trials[0].trial.setting)
        except UnavailableError as error:
            card = entry.card
            for _ in trials:
                self._progress.pass_over()
            return [Outcome(each.trial, card, each.entrant.about, "unavailable", reason=str(error)) for each in trials]
        by_seed = groupby(trials, lambda planned: planned.trial.seed)
        return [each for seed, alike in by_seed for each in self._begin_seed(list(alike), design, seed)]

    def _begin_seed(self, trials: list[PlannedTrial], design: Design, seed: int) -> list[Outcome | Future[Outcome]]:
        dataset = Dataset(design, seed)
        return [self._begin(planned, dataset) for planned in trials]

    def _begin(self, planned: PlannedTrial, dataset: Dataset) -> Outcome | Future[Outcome]:
        entrant, folder = planned.entrant, self._folder
        identity = entrant.identity
        record = heading(planned.trial, dataset, entrant.about, entrant.code)
        if folder and isinstance(identity, Identity) and identity.reusable and not self._options.force:
            wanted = replace(record, key=key_of(record, dataset, versions(identity.libraries)))
            if stored := folder.reuse(wanted):
                self._progress.pass_over()
                return with_notices(stored, stored.warnings, cached=True)
        if folder:
            folder.require_writable(dataset.card)
        if isinstance(identity, Failure):
            self._progress.pass_over()
            return self._failed(record, identity)
        return self._scheduler.start(partial(self._compute, record, entrant, dataset))

    def _compute(self, record: Record, entrant: Entrant, dataset: Dataset) -> Outcome:
        name = f"{entrant.name} on {dataset.card.full_name}" + (f", seed {dataset.seed}" if dataset.seed else "")
        with self._progress.trial(name) as advance:
            timeout = self._options.timeout
            performance = Performance(entrant, dataset, self._executor, timeout, self._scheduler.each, advance)
            try:
                parts = performance.run()
            except TrialFailedError as error:
                return self._failed(record, error.failure)
        if isinstance(entrant.identity, Identity) and entrant.identity.reusable:
            record = replace(record, key=key_of(record, dataset, parts[0].versions))
        warnings = list(dict.fromkeys(message for part in parts for message in part.warnings))
        result = replace(
            make_result(record, dataset, parts, performance.seconds),
            tuned_on=performance.tuned_on,
            warnings=short_paths(warnings) if entrant.reference.built_in else [],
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
