"""Write the `tbench run` commands that run trials again, in a form that works when it is pasted into a shell."""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from tbench import shell
from tbench.data import catalogue
from tbench.model import ClassifierId, ProblemId, Trial
from tbench.options import as_arguments
from tbench.paths import relative_path
from tbench.privacy import MARK, variable_behind


def has_command(trial: Trial) -> bool:
    """Return whether a command can run a trial. One that needs Python's objects, or was imported, has none."""
    classifier, problem = trial.classifier, trial.problem
    has_inputs = bool(problem.built_in or problem.path) and trial.task != ""
    return classifier.origin == "plugin" and not classifier.alias and has_inputs


def run_commands(
    trials: Iterable[Trial],
    folder: Path | None,
    suites: Mapping[ProblemId, str | None] | None = None,
    force: bool = False,
) -> list[str]:
    """Return as few commands as will run those of the trials that have one.

    `suites` names the suite with which each problem was run. A user's problem stays in it only if it is run with it.
    With `force` the commands reuse no result, and classifiers that have the same trials share one.
    """
    alike: dict[tuple[str, ...], tuple[dict[str, None], set[int]]] = {}
    for trial in filter(has_command, trials):
        flag, problem = _problem_option(trial.problem, (suites or {}).get(trial.problem))
        problems, seeds = alike.setdefault((_classifier(trial.classifier), flag, *_options(trial)), ({}, set()))
        problems[problem] = None
        seeds.add(trial.seed)
    where = ["--results", str(folder)] if folder and folder != Path("results") else []
    names: dict[tuple[str | None, tuple[str, ...]], list[str]] = {}
    for (name, flag, *options), (problems, seeds) in alike.items():
        seed_option = [] if seeds == {0} else ["--seed", *map(str, sorted(seeds))]
        rest = flag, *problems, *options, *seed_option, *where
        names.setdefault((None if force else name, rest), []).append(name)
    commands = []
    for (_, arguments), classifiers in names.items():
        command = shell.join(["tbench", "run", "-c", *classifiers, *arguments, *(["--force"] if force else [])])
        commands.append(MARK.sub(_as_variable, command))
    return commands


def _as_variable(mark: re.Match[str]) -> str:
    """Name the environment variable that holds a secret, if one does, so that the shell puts the secret back."""
    name = variable_behind(mark[0])
    return shell.variable_in_quotes(name) if name else mark[0]


def _classifier(classifier: ClassifierId) -> str:
    name = classifier.name
    if classifier.path and ".py" in name:
        name = _path(classifier.path) + name.rpartition(".py")[2]
    return name + classifier.suffix


def _problem_option(problem: ProblemId, suite: str | None) -> tuple[str, str]:
    if not problem.path:
        return "-p", problem.name
    parent = Path(problem.path).parent
    return (
        ("--suite", _path(parent))
        if parent.name == suite and not problem.reading.texts
        else ("-p", _path(problem.path))
    )


def _path(absolute: str | Path) -> str:
    """Return a path from the working folder that can't be taken for an option, or for a built-in problem or suite."""
    path = relative_path(absolute)
    is_ambiguous = path.startswith(("-", "~")) or path.lower() in {*catalogue.built_in(), *catalogue.built_in_suites()}
    return f"./{path}" if is_ambiguous else path


def _options(trial: Trial) -> Iterator[str]:
    """Yield the options that give a trial's setting, reading, task and tuning."""
    yield from as_arguments(trial.setting)
    yield from as_arguments(trial.problem.reading)
    if trial.task:
        yield from ("--task", _path(trial.task))
    if trial.classifier.tuning_metric:
        yield from ("--metric", trial.classifier.tuning_metric)
    for key, values in trial.classifier.tuning:
        yield from ("--tune", f"{key}={','.join(values)}")
