"""Write and read experiment.yaml, which lists the trials behind a report so that `reproduce` can check them."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgspec
import yaml
from msgspec import Struct
from msgspec.structs import replace

from tbench.errors import TbenchError
from tbench.files import read_text
from tbench.hashing import digest
from tbench.model import Package, Trial, storable
from tbench.paths import found_path, short_path, stored_path
from tbench.results.migrations import trial_of_experiment_1
from tbench.results.record import Result
from tbench.results.store import is_shipped

FILE_NAME = "experiment.yaml"
FORMAT = 2
_HEADING = "# The trials behind this report. To run them again: tbench reproduce FOLDER\n"


class ListedTrial(Struct, frozen=True, omit_defaults=True):
    """One trial of an experiment, with the digests and versions by which a new run of it is compared.

    `problem` and `classifier` are the names to display. `predictions` is a digest of each test case's work and answer.
    `task` is a digest of what the classifier was told of the task, if it takes one.
    """

    problem: str
    classifier: str
    trial: Trial
    fingerprint: str
    parameters: dict[str, str]
    versions: dict[str, str]
    predictions: str
    code: str | None = None
    shipped: bool = False
    source: str | None = None
    package: Package | None = None
    task: str | None = None


class Experiment(Struct, frozen=True):
    """The trials behind a report. `directory` is where they were run, so a classifier's relative paths start there."""

    format: int
    directory: str
    trials: list[ListedTrial]


def listed(result: Result) -> ListedTrial:
    """Return what an experiment lists of a result."""
    return ListedTrial(
        problem=result.problem.full_name,
        classifier=short_path(result.classifier.name),
        trial=result.trial,
        fingerprint=result.fingerprint,
        parameters=result.classifier.parameters,
        versions=result.versions,
        predictions=digest(result.cases.work, result.cases.predicted),
        code=result.code,
        shipped=is_shipped(result),
        source=result.classifier.source,
        package=result.classifier.package,
        task=digest(result.task) if result.task else None,
    )


def manifest(results: Iterable[Result], folder: Path) -> str:
    """Return the text of experiment.yaml for a report in this folder. Its paths are relative to the folder."""
    trials = [replace(each, trial=each.trial.relative_to(folder)) for each in map(listed, results)]
    directory = storable(stored_path(Path.cwd(), folder.resolve()))
    data = msgspec.json.decode(msgspec.json.encode(Experiment(FORMAT, directory, trials)))
    dumper: Any = getattr(yaml, "CSafeDumper", yaml.SafeDumper)
    return _HEADING + yaml.dump(
        data, Dumper=dumper, sort_keys=False, allow_unicode=True, default_flow_style=None, width=120
    )


def read_experiment(given: Path) -> Experiment:
    """Read an experiment from its file or its folder, make its paths absolute, and migrate its trials."""
    path = given / FILE_NAME if given.is_dir() else given
    if not path.exists():
        raise TbenchError(f"{path}: no such file. `tbench report --output DIR` writes it.")
    try:
        data = yaml.load(read_text(path), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
        if isinstance(data, dict) and data.get("format", FORMAT) not in range(1, FORMAT + 1):
            raise TbenchError(f"{path} has format {data['format']}, which needs a newer tbench.")
        experiment = msgspec.convert(data, Experiment)
    except (yaml.YAMLError, msgspec.ValidationError) as error:
        raise TbenchError(f"{path} is damaged, or is not an experiment: {' '.join(str(error).split())}") from None
    trials = [replace(each, trial=each.trial.found_in(path.parent)) for each in experiment.trials]
    if experiment.format == 1:
        trials = [replace(each, trial=trial_of_experiment_1(each.trial)) for each in trials]
    return Experiment(FORMAT, found_path(experiment.directory, path.parent.resolve()), trials)
