"""Say what a grid leaves out, and how to get it back."""

import os
import shlex
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Literal

from msgspec.structs import asdict, replace

from tbench.comparison.grid import CellKey, Column, Grid, Row
from tbench.errors import first_few
from tbench.model import Trial
from tbench.results.record import FORMAT, Record
from tbench.results.shipped import is_shipped
from tbench.terminal import notify

Cause = Literal["other texts", "other code", "other seeds", "other folds", "other imports"]
_BECAUSE: dict[Cause, str] = {
    "other texts": "they were run on another version of their problem",
    "other code": "they come from other code than their column's newest",
    "other seeds": "not every classifier has their seed on that problem",
    "other folds": "their seed dealt other cases",
    "other imports": "an imported column shows one seed, which --seed chooses",
}
_STILL_SOUND: tuple[Cause, ...] = ("other seeds", "other imports")
_MOST_NAMED = 12


class Omissions:
    def __init__(self) -> None:
        self.records: dict[tuple[Row, Column, int], tuple[Cause, Record]] = {}

    @property
    def cells(self) -> list[CellKey]:
        return [(row, column) for row, column, _ in self.records]

    def add(self, cause: Cause, row: Row, column: Column, record: Record) -> None:
        self.records[row, column, record.trial.seed] = cause, record

    def forget_replaced(
        self, row: Row, current: Mapping[Column, Mapping[int, Record]], is_filled: Callable[[Column], bool]
    ) -> None:
        """An old result is no loss where a new one stands in its place."""
        for key, (cause, record) in list(self.records.items()):
            own_row, column, seed = key
            if own_row is not row or cause in _STILL_SOUND:
                continue
            has_one_seed = is_shipped(record) or column.classifier.is_imported
            if seed in current.get(column, {}) or (has_one_seed and is_filled(column)):
                del self.records[key]


def notes_on(
    grid: Grid, omissions: Omissions, partial: Sequence[Column], superseded: Sequence[Column], folder: Path | None
) -> Grid:
    notes = list(_left_out(grid, omissions, folder))
    if partial:
        notes.append(
            f"Left out, because they are not shipped for all these problems: {_names(partial)}. Name one with -c."
        )
    if superseded:
        notes.append(f"The code of {_names(superseded)} has changed since these results, and has been run elsewhere.")
    if mixed := [column for column in grid.columns if _mixes_formats(grid, column)]:
        notes.append(
            f"Some results of {_names(mixed)} are from an earlier tbench, which kept no record of the code. "
            "Run them again to be sure that the column is one version."
        )
    for column in grid.columns:
        if tuning := column.classifier.tuning:
            notes.append(f"{column.name} is tuned over {' and '.join(key for key, _ in tuning)}, within each fold.")
        notes += _warnings(grid, column)
    return replace(grid, notes=tuple(notes))


def _left_out(grid: Grid, omissions: Omissions, folder: Path | None) -> Iterator[str]:
    for cause, because in _BECAUSE.items():
        lost = [
            (row, column, record)
            for (row, column, _), (own, record) in omissions.records.items()
            if own == cause and row in grid.rows and column in grid.columns
        ]
        names = [
            f"{column.name} on {row.name}" + (f" (seed {record.trial.seed})" if cause in _STILL_SOUND else "")
            for row, column, record in lost
        ]
        if names:
            yield f"Left out, because {because}: {first_few(sorted(set(names)), _MOST_NAMED)}."
        if cause not in _STILL_SOUND:
            trials = (
                replace(record.trial, classifier=column.classifier, seed=seed)
                for row, column, record in lost
                for seed in (grid.seeds[row] if cause == "other folds" else [record.trial.seed])
            )
            for command in _commands(trials, folder)[:_MOST_NAMED]:
                if os.sep in command:  # A report is for other people, who are not to see the user's folders.
                    notify(f"To renew results that are left out: {command}")
                else:
                    yield f"To renew them: {command}"


def _warnings(grid: Grid, column: Column) -> Iterator[str]:
    places: dict[str, dict[str, None]] = {}
    for row in grid.rows:
        for message in (each for result in grid.results.get((row, column), ()) for each in result.warnings):
            places.setdefault(message, {})[row.name] = None
    for message, names in places.items():
        yield f"{column.name} warns, on {first_few(list(names), 3)}: {message.removesuffix('.')}."


def _mixes_formats(grid: Grid, column: Column) -> bool:
    results = (each for row in grid.rows for each in grid.results.get((row, column), ()))
    return len({result.format == FORMAT for result in results}) > 1


def _names(columns: Iterable[Column]) -> str:
    return ", ".join(column.name for column in columns)


def _commands(trials: Iterable[Trial], folder: Path | None) -> list[str]:
    """As few as will run them. What came from Python or from an import has none."""
    alike: dict[tuple[str, ...], tuple[dict[str, None], dict[str, None]]] = {}
    for trial in trials:
        classifier, problem = trial.classifier, trial.problem
        if classifier.origin != "plugin" or classifier.alias:
            continue
        name = classifier.name
        if classifier.path and ".py" in name:
            name = os.path.relpath(classifier.path) + name.partition(".py")[2]
        problems, seeds = alike.setdefault(("-c", name + classifier.suffix, *_options(trial)), ({}, {}))
        problems[os.path.relpath(problem.path) if problem.path else problem.name] = None
        seeds[str(trial.seed)] = None
    where = ["--results", str(folder)] if folder and folder != Path("results") else []
    return [
        shlex.join(["tbench", "run", *options[:2], "-p", *problems, *options[2:], *_seeds(seeds), *where])
        for options, (problems, seeds) in alike.items()
    ]


def _seeds(seeds: Iterable[str]) -> list[str]:
    return [] if list(seeds) == ["0"] else ["--seed", *sorted(seeds, key=int)]


def _options(trial: Trial) -> Iterator[str]:
    reading = replace(
        trial.problem.reading, texts=trial.problem.reading.texts and os.path.relpath(trial.problem.reading.texts)
    )
    for key, value in (asdict(trial.setting) | asdict(reading)).items():
        option = "--" + key.replace("_", "-")
        if value is True:
            yield option
        elif value is False and key == "join":
            yield "--no-join"
        elif value:
            yield from (option, *map(str, value if isinstance(value, tuple) else [value]))
    for key, values in trial.classifier.tuning:
        yield from ("--tune", f"{key}={','.join(values)}")
