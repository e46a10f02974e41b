"""Run an experiment's trials again, and say which differ and what has changed."""

from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path
from typing import Literal

from msgspec import Struct

from tbench.data import catalogue
from tbench.data.catalogue import Entry
from tbench.errors import TbenchError, counted
from tbench.model import ClassifierId, ProblemId, Trial
from tbench.model_selection.prepare import Loader
from tbench.naming import tuning_mark
from tbench.options import RunOptions
from tbench.paths import short_path
from tbench.plugins import registry
from tbench.plugins.registry import Reference, parse_value
from tbench.privacy import MARK, hide, hide_in_name, hide_parameter, restore_from_environment
from tbench.results.experiment import Experiment, ListedTrial, listed
from tbench.runner.execution import execute
from tbench.runner.executors import LocalExecutor
from tbench.runner.outcome import Outcome
from tbench.runner.plan import ClassifierSpec, PlannedTrial, classifier_spec, with_tuning
from tbench.terminal import notices_once, notify, one_line, plain_table

Status = Literal["same", "differs", "failed", "not reproducible"]


class Check(Struct, frozen=True):
    """How one trial fared. `changes` says what is not as it was, or why the trial could not be run."""

    problem: str
    classifier: str
    seed: int
    status: Status
    changes: list[str]


def reproduce(experiment: Experiment, options: RunOptions) -> list[Check]:
    """Run each trial of the experiment afresh, store nothing, and compare the predictions with those listed."""
    runnable = [each.trial for each in experiment.trials if not _why_not_runnable(each.trial)]
    directory = Path(experiment.directory)
    with chdir(directory if directory.is_dir() else Path()), LocalExecutor(options) as local, notices_once():
        _announce(runnable)
        loader = Loader()
        plan, faults = _plan(runnable, local, loader)
        outcomes = dict(zip((each.trial for each in plan), execute(plan, local, loader, options), strict=True))
    return [
        Check(
            each.problem,
            hide_in_name(each.classifier) + tuning_mark(each.trial.classifier.tuning),
            each.trial.seed,
            *_compare(each, outcomes.get(each.trial), faults),
        )
        for each in experiment.trials
    ]


def has_succeeded(checks: list[Check]) -> bool:
    """Return whether some trial was run, and every trial that was run gave the same predictions."""
    statuses = {check.status for check in checks}
    return "same" in statuses and statuses <= {"same", "not reproducible"}


def _why_not_runnable(trial: Trial) -> str | None:
    """Return the reason why a trial can't be run from its listing, or None if it can."""
    if trial.classifier.is_imported:
        return "it was imported, so tbench never saw how it was trained"
    if trial.classifier.origin == "live":
        return "it was an object in a Python session; put it in a file"
    if not trial.problem.built_in and not trial.problem.path:
        return "its result doesn't say where the texts are, as with a DataFrame"
    restored = _with_secrets(trial.classifier)
    for key, value in (*restored.parameters, *restored.tuning):
        if mark := MARK.search(str(value)):
            return (
                f"its parameter {key} held a secret, which was not stored. Put that secret in an environment "
                f"variable of any name, or write your own in place of {mark[0]} in a private copy of experiment.yaml"
            )
    return None


def _with_secrets(classifier: ClassifierId) -> ClassifierId:
    return classifier.with_values(lambda _, value: restore_from_environment(value))


def _announce(trials: list[Trial]) -> None:
    """Name the code that is about to run, since the experiment may be a stranger's and gets the user's rights."""
    built_in = {claims[0].name for claims in registry.registered().values() if claims[0].built_in}
    for classifier in dict.fromkeys(trial.classifier for trial in trials):
        if classifier.path or classifier.name not in built_in:
            notify(f"About to run the plugin {classifier.path or classifier.name}")
            continue
        fixed = [value for key, value in classifier.parameters if key == "run"]
        for program in [*fixed, *dict(classifier.tuning).get("run", ())]:
            notify(f"About to run the program {hide(program)}")


def _plan(trials: list[Trial], local: LocalExecutor, loader: Loader) -> tuple[list[PlannedTrial], dict[Trial, str]]:
    """Return the trials that can be run, a problem at a time, and the reason why each of the rest can't."""
    entries: dict[ProblemId, Entry] = {}
    specs: dict[ClassifierId, ClassifierSpec] = {}
    groups: dict[tuple[object, ...], list[PlannedTrial]] = {}
    faults: dict[Trial, str] = {}
    for trial in sorted(dict.fromkeys(trials), key=lambda trial: trial.seed):
        try:
            entry = entries.get(trial.problem) or entries.setdefault(trial.problem, catalogue.find_again(trial.problem))
            if (trial.problem, trial.setting) not in groups and not entry.is_built_in:
                loader.load(entry, trial.setting)
            if trial.classifier not in specs:
                specs[trial.classifier] = _load_classifier(_with_secrets(trial.classifier), local)
        except TbenchError as error:
            faults[trial] = str(error)
        else:
            planned = PlannedTrial(trial, entry, specs[trial.classifier])
            groups.setdefault((trial.problem, trial.setting), []).append(planned)
    loader.fetch_ahead(entry for entry in entries.values() if entry.is_built_in)
    return [planned for group in groups.values() for planned in group], faults


def _load_classifier(classifier: ClassifierId, local: LocalExecutor) -> ClassifierSpec:
    name = classifier.name + classifier.suffix
    if not classifier.path:
        reference = registry.resolve(name)
    elif Path(classifier.path).is_file():
        parameters = {key: parse_value(value) for key, value in classifier.parameters}
        attribute = classifier.name.partition(".py:")[2] or None
        reference = Reference(name, path=Path(classifier.path), attribute=attribute, parameters=parameters)
    else:
        raise TbenchError(f"{classifier.path}: no such file.")
    tuning = {key: list(map(parse_value, values)) for key, values in classifier.tuning}
    return with_tuning([classifier_spec(reference, local, classifier.alias)], tuning, local)[0]


def _compare(then: ListedTrial, outcome: Outcome | None, faults: dict[Trial, str]) -> tuple[Status, list[str]]:
    if reason := _why_not_runnable(then.trial):
        return "not reproducible", [reason]
    if outcome is None or (result := outcome.result) is None:
        return "failed", [str(outcome.reason) if outcome else faults[then.trial]]
    now = listed(result)
    changes = list(_changes(then, now))
    if now.predictions == then.predictions:
        return "same", changes
    unknown = "the code, perhaps: it was not recorded" if then.code is None else "nothing that tbench can see"
    return "differs", changes or [f"{unknown}; the classifier may draw unseeded numbers, or read an undeclared file"]


def _changes(then: ListedTrial, now: ListedTrial) -> Iterator[str]:
    """Yield a phrase for each input of the trial that is not as it was."""
    if now.fingerprint != then.fingerprint:
        yield "the texts"
    parameters = {key: short_path(hide_parameter(key, value)) for key, value in then.parameters.items()}
    if then.code and now.code != then.code:
        has_secret = MARK.search(str(now.parameters))
        yield "the classifier's code, or a " + ("secret or " if has_secret else "") + "file that it depends on"
    for what, old, new in (
        ("the parameter", parameters, now.parameters),
        ("the library", then.versions, now.versions),
    ):
        for key in sorted(old.keys() & new.keys()):
            if old[key] != new[key]:
                yield f"{what} {key}, from {old[key]} to {new[key]}"


def as_text(checks: list[Check]) -> str:
    """Return a table of the trials that were not the same, and a sentence that counts those that were."""
    rows = [
        [each.problem, each.classifier, str(each.seed), each.status, one_line("; ".join(each.changes))]
        for each in checks
        if each.status != "same"
    ]
    parts = [plain_table(["Problem", "Classifier", "Seed", "Status", "What changed, or why"], rows, 5)] if rows else []
    same = [each for each in checks if each.status == "same"]
    summary = f"{len(same):,} of {counted(len(checks), 'trial')} gave the same predictions"
    despite = dict.fromkeys(change for each in same for change in each.changes)
    return "\n\n".join(
        [*parts, one_line(summary + (f", despite changes in {'; '.join(despite)}." if despite else "."))]
    )
