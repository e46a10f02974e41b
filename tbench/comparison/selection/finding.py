"""Find the rows and columns that a user names: as they are shown, or as they were given to `run`."""

import os
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from tbench import catalogue
from tbench.cases.prepare import prepare
from tbench.comparison.grid import Column, Row
from tbench.comparison.selection.histories import History, texts_path
from tbench.comparison.selection.naming import make_columns, make_rows
from tbench.errors import TbenchError, suggest
from tbench.model import Reading, Setting
from tbench.plugins import registry
from tbench.plugins.parameters import parse_value, spell
from tbench.plugins.registry import Reference
from tbench.privacy import hide_in_name, hide_parameter, short_path
from tbench.sources.store import Store
from tbench.suites import built_in_suites, find_suite
from tbench.terminal import no_notices


def choose_rows(
    histories: Sequence[History], suites: Sequence[str], problems: Sequence[str]
) -> tuple[list[History], list[History]]:
    """Those that are named, and the same problems under other settings. A problem's name means its standard setting."""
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


def find_rows(given: str, rows: Sequence[Row]) -> list[Row]:
    wanted = given.casefold()
    found = [row for row in rows if row.card.name.casefold() == wanted or row.name.casefold() == wanted]
    if not found:
        raise TbenchError(f"There are no results for the problem '{given}'. {suggest(given, (r.name for r in rows))}")
    return found


def _in_suite(given: str, histories: Sequence[History]) -> list[History]:
    """A user's suite is found by its name too, since its folder may be elsewhere."""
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
    if given.lower() in catalogue.built_in() or not given or not Path(given).expanduser().exists():
        rows = dict(zip(make_rows(histories), histories, strict=True))
        return [rows[row] for row in find_rows(given, list(rows))]
    if found := _at_path(catalogue.find(given), histories):
        return found
    raise TbenchError(f"There are no results for the texts in {given}. Make some with: tbench run -p {given}")


def _at_path(entry: catalogue.Entry, histories: Sequence[History]) -> list[History]:
    """Results that were made there, or else on the very same texts: the files may have moved since."""
    name, path = entry.card.name, entry.id.path

    @cache
    def fingerprint(reading: Reading, setting: Setting) -> str | None:
        with suppress(TbenchError), no_notices():
            return prepare(replace(entry, reading=reading), Store(), setting).fingerprint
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


def choose_columns(histories: Sequence[History], names: Sequence[str]) -> dict[Column, History]:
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
        replace(column, name=name, about=replace(column.about, name=name)): known[column]
        for column, name in chosen.items()
    }


def find_column(given: str, columns: Sequence[Column]) -> Column:
    return _find_column(given, {column: [] for column in columns})[0]


def _find_column(given: str, known: dict[Column, History]) -> tuple[Column, str]:
    """With the name to show it under."""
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
    """Those with these parameters, however they were spelt. An untuned one comes first."""
    given = {key: parse_value(hide_parameter(key, spell(value))) for key, value in reference.parameters.items()}
    found = []
    for column, history in known.items():
        classifier = column.classifier
        changed = {key: parse_value(value) for key, value in classifier.parameters}
        values = {key: parse_value(value) for key, value in column.about.parameters.items()} | changed
        is_same = changed.keys() <= given.keys() and all(values.get(key, ...) == given[key] for key in given)
        paths = {classifier.path, *(record.trial.classifier.path for record in history)}
        is_here = not reference.path or str(reference.path) in paths or not _is_elsewhere(classifier.path)
        if classifier.name == reference.base_name and not classifier.alias and is_same and is_here:
            found.append(column)
    return sorted(found, key=lambda column: (bool(column.classifier.tuning), column.classifier.is_imported))


def _is_elsewhere(path: str | None) -> bool:
    """Whether a stored path still leads somewhere, so that it can't be an old name for another."""
    return path is not None and os.path.lexists(path)
