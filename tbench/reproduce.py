"""Run an experiment's trials again, and say which differ and what has changed."""

from collections.abc import Hashable, Iterator
from contextlib import chdir, suppress
from importlib import metadata
from pathlib import Path
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from tbench import shell
from tbench.data import catalogue
from tbench.data.catalogue import Entry
from tbench.errors import TbenchError, counted
from tbench.files import one_encoding_notice
from tbench.model import ClassifierId, Package, ProblemId, ReadOptions, Setting, Trial
from tbench.model_selection.dataset import Dataset
from tbench.model_selection.design import Design
from tbench.model_selection.prepare import Loader
from tbench.naming import tuning_mark
from tbench.options import RunOptions
from tbench.paths import short_path
from tbench.plugins import registry
from tbench.plugins.registry import Reference, parse_value
from tbench.privacy import MARK, hide, hide_in_name, hide_parameter, restore_from_environment
from tbench.results.experiment import Experiment, ListedTrial, listed
from tbench.results.migrations import former_default_folds, had_former_defaults
from tbench.runner.execution import execute
from tbench.runner.executors import LocalExecutor
from tbench.runner.outcome import Outcome
from tbench.runner.plan import ClassifierSpec, PlannedTrial, classifier_spec, with_tuning
from tbench.terminal import notices_once, notify, one_line, plain_table

Status = Literal["same", "differs", "failed", "not reproducible"]
_EDITIONS = "treats editions that share most of their text as copies"


class Check(Struct, frozen=True):
    """How one trial fared. `changes` says what is not as it was, or why the trial could not be run."""

    problem: str
    classifier: str
    seed: int
    status: Status
    changes: list[str]


def reproduce(experiment: Experiment, options: RunOptions) -> list[Check]:
    """Run each trial of the experiment afresh, store nothing, and compare the predictions with those listed."""
    directory, options = Path(experiment.directory), replace(options, force=True)
    with chdir(directory if directory.is_dir() else Path()), LocalExecutor(options) as local, notices_once():
        loader = Loader()
        former = _FormerTrials(loader)
        trials = [former.with_its_folds(each) for each in experiment.trials]
        runnable = [each.trial for each in trials if not _why_not_runnable(each.trial)]
        _announce(runnable)
        plan, faults = _plan(runnable, local, loader)
        outcomes = dict(zip((each.trial for each in plan), execute(plan, local, loader, options), strict=True))
    return [
        Check(
            each.problem,
            hide_in_name(each.classifier) + tuning_mark(each.trial.classifier.tuning),
            each.trial.seed,
            *_compare(each, outcomes.get(each.trial), faults, former.corrections.get(each.trial, _Corrections())),
        )
        for each in trials
    ]


class _Corrections(Struct, frozen=True):
    """Phrases for what tbench now does otherwise with a trial's texts, and with its folds, than its release did."""

    texts: tuple[str, ...] = ()
    folds: tuple[str, ...] = ()


class _FormerTrials:
    """Find the folds that the trials of earlier releases had, and the `corrections` that have reached each since."""

    def __init__(self, loader: Loader) -> None:
        self._loader = loader
        self._found: dict[Hashable, tuple[Setting, _Corrections]] = {}
        self.corrections: dict[Trial, _Corrections] = {}

    def with_its_folds(self, listed: ListedTrial) -> ListedTrial:
        """Return the trial, with its number of folds spelt out if that was a default which has since changed."""
        trial = listed.trial
        is_unchanged = trial.problem.built_in and trial.problem.reading == ReadOptions() and not trial.setting.dev
        if not had_former_defaults(listed.versions) or _why_not_runnable(trial) or is_unchanged:
            return listed
        key = trial.problem, trial.setting, trial.classifier.tuning and (trial.seed,)
        with suppress(TbenchError):  # The run will meet the error again, and report it.
            setting, corrections = self._found.get(key) or self._found.setdefault(key, self._examine(trial))
            trial = replace(trial, setting=setting)
            self.corrections[trial] = corrections
        return replace(listed, trial=trial)

    def _examine(self, trial: Trial) -> tuple[Setting, _Corrections]:
        entry, setting = catalogue.find_again(trial.problem), trial.setting
        with one_encoding_notice() as code_pages:
            design = self._loader.load(entry, setting)
        if not setting.folds and (folds := _former_folds(design)):
            setting = replace(setting, protocol=design.splitter.name, folds=folds)
            design = self._loader.load(entry, setting)

        of_texts = list(design.problem.corrections)
        if others := sorted(set(code_pages.values()) - {"cp1252"}):
            of_texts.append(f"detects encodings, and so reads {' and '.join(others)} where it read Windows-1252")
        of_folds = [_EDITIONS] if design.near_copies else []
        if trial.classifier.tuning:
            dataset = Dataset(design, trial.seed)
            if any(_former_folds(dataset.design_for_tuning(fold)) for fold in range(len(dataset.folds))):
                of_folds.append("tunes on more inner folds than the smallest class has works")
        return setting, _Corrections(tuple(of_texts), tuple(of_folds))


def _former_folds(design: Design) -> int | None:
    """Return the number of folds that was the default up to 0.2.0, if the design has another by default."""
    folds = former_default_folds(design.groups.sizes.values())
    return None if design.problem.folds or design.splitter.stated_folds in (None, folds) else folds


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
    if trial.task == "":
        return "its task was a dict in a Python session; put it in a file"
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
            [entry] = catalogue.with_task([entry], trial.task)
            group = trial.problem, trial.setting, trial.task
            if group not in groups and (trial.task or not entry.is_built_in):
                loader.load(entry, trial.setting)
            if trial.classifier not in specs:
                specs[trial.classifier] = _load_classifier(_with_secrets(trial.classifier), local)
        except TbenchError as error:
            faults[trial] = str(error)
        else:
            planned = PlannedTrial(trial, entry, specs[trial.classifier])
            groups.setdefault(group, []).append(planned)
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
    return with_tuning([classifier_spec(reference, local, classifier.alias)], tuning, local, classifier.tuning_metric)[
        0
    ]


def _compare(
    then: ListedTrial, outcome: Outcome | None, faults: dict[Trial, str], corrections: _Corrections
) -> tuple[Status, list[str]]:
    if reason := _why_not_runnable(then.trial):
        return "not reproducible", [reason]
    if outcome is None or (result := outcome.result) is None:
        return "failed", [str(outcome.reason) if outcome else faults[then.trial], *_what_to_install(then.package)]
    now = listed(result)
    changes = list(_changes(then, now, corrections))
    if now.predictions == then.predictions:
        return "same", changes
    unknown = "the code, perhaps: it was not recorded" if then.code is None else "nothing that tbench can see"
    changes += _what_to_install(then.package)
    return "differs", changes or [f"{unknown}; the classifier may draw unseeded numbers, or read an undeclared file"]


def _what_to_install(package: Package | None) -> list[str]:
    """Return the command that installs the package from which a classifier came, unless that version is here."""
    if package is None:
        return []
    with suppress(metadata.PackageNotFoundError, ValueError):
        if metadata.version(package.name) == package.version:
            return []
    command = shell.join(["pip", "install", f"{package.name}=={package.version}"])
    return [
        f"it came from the package {package.name} {package.version}. Install that from its author, as in: {command}"
    ]


def _changes(then: ListedTrial, now: ListedTrial, corrections: _Corrections) -> Iterator[str]:
    """Yield a phrase for each input of the trial that is not as it was."""
    if now.fingerprint != then.fingerprint and corrections.texts:
        yield f"the texts, since tbench now {' and '.join(corrections.texts)}"
    elif now.fingerprint != then.fingerprint and _EDITIONS not in corrections.folds:  # They enter the fingerprint.
        yield "the texts"
    if corrections.folds and (now.fingerprint, now.predictions) != (then.fingerprint, then.predictions):
        yield f"the folds, since tbench now {' and '.join(corrections.folds)}"
    if then.task and now.task != then.task:
        yield "the task"
    parameters = {key: short_path(hide_parameter(key, value)) for key, value in then.parameters.items()}
    if then.package and now.package and then.package.version != now.package.version:
        yield f"the package {then.package.name}, from {then.package.version} to {now.package.version}"
    is_moved = then.source and then.source == now.source and bool(then.package) != bool(now.package)
    if then.code and now.code != then.code and not is_moved:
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
