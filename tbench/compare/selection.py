"""Choose the results that a report compares, from the names that the user gives.

A problem or a classifier may be named as a table shows it, or as it was given to `run`.
"""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from tbench.compare.cells import fill_grid
from tbench.compare.grid import Column, Grid, Row
from tbench.compare.histories import (
    History,
    classifier_histories,
    make_columns,
    make_rows,
    problem_histories,
    texts_path,
)
from tbench.data import catalogue
from tbench.data.catalogue import built_in_suites, find_suite, suite_with_role
from tbench.data.download import DownloadCache
from tbench.errors import TbenchError, first_few, suggest
from tbench.model import ReadOptions, Setting
from tbench.model_selection.prepare import prepare
from tbench.paths import short_path
from tbench.plugins import registry
from tbench.plugins.registry import Reference, parse_value, spell
from tbench.privacy import hide_in_name, hide_parameter
from tbench.results.record import Record, Result
from tbench.results.store import ResultsFolder, read_shipped
from tbench.runner.outcome import Outcome
from tbench.terminal import no_notices

Renames = Mapping[str, str] | Iterable[str]
"""The new name for each old one, or else each pair written as OLD=NEW."""


def from_folder(
    path: Path,
    classifiers: Sequence[str] = (),
    suites: Sequence[str] = (),
    problems: Sequence[str] = (),
    seeds: Sequence[int] = (),
    baselines: bool = False,
    dev: bool = False,
    only: Callable[[Record], bool] | None = None,
) -> Grid:
    """Return the grid of the results in a folder that these names and options choose.

    With no names, every result is taken. `only` limits the records that may be chosen from.
    """
    folder = ResultsFolder(path)
    stored = _with_seeds([*folder.read_all(), *folder.read_failures()], seeds, path)
    if dev and not (stored := [record for record in stored if record.trial.setting.dev]):
        raise TbenchError(f"{path} holds no results that were made with --dev.")
    shipped = read_shipped(_shipped_problems(stored, suites, problems)) if baselines and not dev else []
    records = [*shipped, *sorted(stored, key=lambda record: record.created)]
    if not records:
        raise TbenchError(f"There are no results in {path}. Make some with: tbench run -c markov svm --results {path}")
    if not (records := list(filter(only, records))):
        raise TbenchError(f"{path} holds no results on these texts with these options.")

    rows, other_settings = _choose_rows(problem_histories(records), suites, problems)
    columns = _choose_columns(classifier_histories(records), classifiers)
    is_named = bool(classifiers) and "all" not in classifiers
    grid = fill_grid(rows, columns, other_settings, path, keep_rows=bool(problems), keep_columns=is_named)
    if not grid.results and not grid.failures:
        raise TbenchError(" ".join([f"{path} holds no results for these classifiers on these problems.", *grid.notes]))
    return replace(grid, order_is_chosen=is_named)


def from_outcomes(outcomes: Sequence[Outcome]) -> Grid:
    """Return the grid of one run's results. The problems keep the order in which they were run."""
    records = [record for outcome in outcomes if (record := outcome.failed or outcome.result)]
    if not any(isinstance(record, Result) for record in records):
        raise TbenchError("No classifier gave a result, so there is nothing to compare.")
    places = {id(record): place for place, record in enumerate(records)}
    problems = sorted(problem_histories(records), key=lambda history: places[id(history[0])])
    return fill_grid(problems, _choose_columns(classifier_histories(records), ()))


def narrowed(grid: Grid, classifiers: Sequence[str], problems: Sequence[str]) -> Grid:
    """Return the named rows and columns of a grid that was read from a table of scores."""
    rows: list[Row] = [row for given in problems for row in _find_rows(given, grid.rows)]
    columns: list[Column] = [find_column(given, grid.columns) for given in classifiers]
    return replace(
        grid,
        rows=list(dict.fromkeys(rows)) or grid.rows,
        columns=list(dict.fromkeys(columns)) or grid.columns,
        order_is_chosen=bool(classifiers),
    )


def _with_seeds(stored: list[Record], seeds: Sequence[int], path: Path) -> list[Record]:
    """Keep the records of these seeds. An import with another seed stays, unless one of these can take its place."""
    if not seeds:
        return stored
    held = sorted({record.trial.seed for record in stored})
    if stored and (absent := [seed for seed in seeds if seed not in held]):
        known = first_few(list(map(str, held)))
        raise TbenchError(f"{path} holds no results with seed {absent[0]}. Its seeds are: {known}.")

    def but_for_seed(record: Record) -> object:
        return record.problem.name, record.fingerprint, record.trial.classifier

    answered = {but_for_seed(record) for record in stored if record.trial.seed in seeds}
    return [
        record
        for record in stored
        if record.trial.seed in seeds or (record.trial.classifier.is_imported and but_for_seed(record) not in answered)
    ]


def _shipped_problems(stored: Sequence[Record], suites: Sequence[str], problems: Sequence[str]) -> list[str]:
    """Return the problems that are named, or else those that the user has run, or else the default suite's."""
    if suites or problems:
        in_suites = (suite for name in suites if (suite := built_in_suites().get(name.lower())))
        named = [name for name in problems if name.lower() in catalogue.built_in()]
        return [*(name for suite in in_suites for name in suite.problems), *named]
    if stored:
        standard = (each.trial.problem for each in stored if not each.problem.variant)
        return [problem.name for problem in standard if problem.built_in]
    return list(suite_with_role("default").problems)


def _choose_rows(
    histories: Sequence[History], suites: Sequence[str], problems: Sequence[str]
) -> tuple[list[History], list[History]]:
    """Return the histories that are named, and those of the same problems under other settings.

    A problem's name means its standard setting, if it has been run with that.
    """
    if not suites and not problems:
        return list(histories), []
    found = [_in_suite(suite, histories) for suite in suites] + [_of_problem(name, histories) for name in problems]
    chosen: dict[int, History] = {}
    for alike in found:
        standard = [history for history in alike if history[-1].trial.setting == Setting()]
        plain = [history for history in standard if not history[-1].problem.variant]
        chosen |= {id(history[-1]): history for history in plain or standard or alike}
    others = {id(history[-1]): history for alike in found for history in alike if id(history[-1]) not in chosen}
    return list(chosen.values()), list(others.values())


def _find_rows(given: str, rows: Sequence[Row]) -> list[Row]:
    """Return the rows that have this name, with or without the marks of their setting."""
    wanted = given.casefold()
    found = [row for row in rows if row.info.name.casefold() == wanted or row.name.casefold() == wanted]
    if not found:
        raise TbenchError(f"There are no results for the problem '{given}'. {suggest(given, (r.name for r in rows))}")
    return found


def _in_suite(given: str, histories: Sequence[History]) -> list[History]:
    """Return the histories of a suite's problems. A user's suite is also found by name, as it may have moved."""
    known = {history[-1].problem.suite for history in histories}
    if given.lower() in built_in_suites() or (given not in known and not Path(given).is_dir()):
        name = find_suite(given).name
        found = [each for each in histories if each[-1].problem.suite == name and each[-1].trial.problem.built_in]
    elif Path(given).is_dir():
        entries = catalogue.entries_of(find_suite(given))
        found = [history for entry in entries for history in _at_path(entry, histories)]
    else:
        found = [history for history in histories if history[-1].problem.suite == given]
    if not found:
        raise TbenchError(f"There are no results for the suite {given}. Make some with: tbench run --suite {given}")
    return found


def _of_problem(given: str, histories: Sequence[History]) -> list[History]:
    """Return the histories of the problem that has this name or path."""
    if given.lower() in catalogue.built_in() or not given or not Path(given).expanduser().exists():
        rows = dict(zip(make_rows(histories), histories, strict=True))
        return [rows[row] for row in _find_rows(given, list(rows))]
    if found := _at_path(catalogue.find(given), histories):
        return found
    raise TbenchError(f"There are no results for the texts in {given}. Make some with: tbench run -p {given}")


def _at_path(entry: catalogue.Entry, histories: Sequence[History]) -> list[History]:
    """Return the histories that were made at the entry's path, or on the same texts before they were moved."""
    name, path = entry.info.name, entry.id.path

    @cache
    def fingerprint(reading: ReadOptions, setting: Setting) -> str | None:
        with suppress(TbenchError), no_notices():
            return prepare(replace(entry, reading=reading), DownloadCache(), setting).fingerprint
        return None

    found = []
    for history in histories:
        trial = history[-1].trial
        if any(texts_path(record) == path for record in history):
            found.append(history)
        elif trial.problem.name == name and not trial.problem.built_in:
            if current := fingerprint(trial.problem.reading, trial.setting):
                found.append([record for record in history if record.fingerprint == current])
            elif not _is_elsewhere(texts_path(history[-1])):
                found.append(history)  # The texts can't be read as they were, so the name must do.
    return [history for history in found if history]


def _choose_columns(histories: Sequence[History], names: Sequence[str]) -> dict[Column, History]:
    """Return the named columns in the order given, each under the name that was typed, or else all of them."""
    known = dict(zip(make_columns(histories), histories, strict=True))
    if not names:
        return {column: known[column] for column in sorted(known, key=lambda column: column.name)}
    chosen: dict[Column, str] = {}
    for given in names:
        if given == "all" and not any(column.name == given for column in known):
            found = [each for built_in in registry.resolve_all([given]) for each in _by_value(built_in, known)[:1]]
            chosen |= {column: column.name for column in found if column not in chosen}
        else:
            column, spelling = _find_column(given, known)
            chosen.setdefault(column, spelling)
    if len(set(chosen.values())) < len(chosen):
        chosen = {column: column.name for column in chosen}
    return {
        replace(column, name=name, info=replace(column.info, name=name)): known[column]
        for column, name in chosen.items()
    }


def find_column(given: str, columns: Sequence[Column]) -> Column:
    """Return the column that a user means by this name."""
    return _find_column(given, {column: [] for column in columns})[0]


def _find_column(given: str, known: dict[Column, History]) -> tuple[Column, str]:
    """Return the column that a user means by this name, and the name to show it under."""
    for spelling in (str, str.casefold):
        if column := next((each for each in known if spelling(each.name) == spelling(given)), None):
            return column, column.name
    with suppress(TbenchError):
        reference = registry.resolve(given)
        if found := _by_value(reference, known):
            return found[0], short_path(reference.name)
    names = (column.name for column in known)
    raise TbenchError(f"There are no results for the classifier '{hide_in_name(given)}'. {suggest(given, names)}")


def _by_value(reference: Reference, known: dict[Column, History]) -> list[Column]:
    """Return the columns of this classifier and these parameters, however spelt. Untuned ones come first."""
    given = {key: parse_value(hide_parameter(key, spell(value))) for key, value in reference.parameters.items()}
    found = []
    for column, history in known.items():
        classifier = column.classifier
        changed = {key: parse_value(value) for key, value in classifier.parameters}
        values = {key: parse_value(value) for key, value in column.info.parameters.items()} | changed
        is_same = changed.keys() <= given.keys() and all(values.get(key, ...) == given[key] for key in given)
        paths = {classifier.path, *(record.trial.classifier.path for record in history)}
        is_here = not reference.path or str(reference.path) in paths or not _is_elsewhere(classifier.path)
        if classifier.name == reference.base_name and not classifier.alias and is_same and is_here:
            found.append(column)
    return sorted(found, key=lambda column: (bool(column.classifier.tuning), column.classifier.is_imported))


def _is_elsewhere(path: str | None) -> bool:
    """Return whether a stored path still leads somewhere, so that it can't be an old name for another path."""
    return path is not None and os.path.lexists(path)


__all__ = ["find_column", "from_folder", "from_outcomes", "narrowed"]


def new_columns(columns: Sequence[Column], renames: Renames) -> dict[Column, Column]:
    """Return each column with the one that takes its place after renaming."""
    if isinstance(renames, Mapping):
        names = {find_column(old, columns): new for old, new in renames.items()}
    else:
        names = dict(_split_rename(pair, columns) for pair in ([renames] if isinstance(renames, str) else renames))
    if not all(name.strip() for name in names.values()):
        raise TbenchError("--rename can't give a classifier an empty name.")
    new = {column: replace(column, name=names.get(column, column.name)) for column in columns}
    if len({column.name for column in new.values()}) < len(new):
        raise TbenchError("--rename would give two classifiers one name.")
    return new


def _split_rename(pair: str, columns: Sequence[Column]) -> tuple[Column, str]:
    """Split OLD=NEW. Either name may hold an equals sign, so the old one is the longest that names a column."""
    cuts = [place for place, character in enumerate(pair) if character == "=" and 0 < place < len(pair) - 1]
    if not cuts:
        raise TbenchError(f"--rename takes OLD=NEW, not '{pair}'.")
    for cut in reversed(cuts):
        with suppress(TbenchError):
            return find_column(pair[:cut], columns), pair[cut + 1 :]
    return find_column(pair[: cuts[-1]], columns), pair[cuts[-1] + 1 :]
