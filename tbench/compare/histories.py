"""Decide which stored records belong to one row or one column, and what that row or column is called.

A results folder keeps every version of a problem's texts and of a classifier's code. The *history* of a row or a column
is the list of all its records, oldest first. The newest record decides which version a report shows.
"""

import os
import re
from collections.abc import Callable, Hashable, Sequence

from msgspec.structs import replace

from tbench.compare.grid import Column, Row
from tbench.data import catalogue
from tbench.model import split_size
from tbench.model_selection.splitters import SPLITTERS
from tbench.naming import distinguishing_facts, tuning_mark
from tbench.options import FLAG, READING, as_list
from tbench.paths import path_endings, short_paths
from tbench.plugins.registry import name_key
from tbench.results.record import Record, Result
from tbench.results.store import is_shipped

History = list[Record]

# Two readings of one path are two rows if any of these options differ. Of the others, --texts is the path itself, and
# --skip-class is in the name. A change of --encoding or --read-as corrects a reading, so its result replaces the old.
_OPTIONS_OF_A_ROW = [option for option in READING if option.name not in ("texts", "skip_class", "encoding", "read_as")]
_DOMAIN_COLUMN = re.compile(r",\s*domain\s*=.*?(?=,[^,=]*=|\Z)", re.IGNORECASE)


def problem_histories(records: Sequence[Record]) -> list[History]:
    """Group records by problem and setting. Built-in problems come in their suites' order, and then others by name."""

    def cases(record: Record) -> Hashable:
        setting = record.trial.setting
        return record.problem.name, record.fingerprint, setting.dev, setting.duplicates

    # Releases have had different defaults, so two settings may have given the same cases and folds.
    newest_settings = {cases(record): record.trial.setting for record in records if record.fingerprint}

    def identity(record: Record) -> Hashable:
        problem = record.trial.problem
        is_standard = problem.built_in and not problem.reading.texts
        reading_of_frame = "" if texts_path(record) else _reading_mark(record)  # A file's is its location.
        setting = newest_settings.get(cases(record), record.trial.setting)
        return problem.name, is_standard, problem.reading.skip_class, reading_of_frame, setting

    def location(record: Record) -> Hashable:
        return texts_path(record) and (texts_path(record), _reading_mark(record))

    positions = {name: position for position, name in enumerate(catalogue.built_in())}

    def order(history: History) -> tuple[object, ...]:
        info, trial = history[-1].problem, history[-1].trial
        setting = trial.setting.dev, split_size(trial.setting.case_size or 0)[::-1], trial.setting.train_works or 0
        position = positions.get(info.name.lower(), len(positions)) if trial.problem.built_in else len(positions)
        return position, info.suite or "", info.name, setting, info.variant, texts_path(history[-1]) or ""

    return sorted(_histories(records, identity, location, lambda record: record.fingerprint), key=order)


def classifier_histories(records: Sequence[Record]) -> list[History]:
    """Group records by classifier. Parameters count by their values, however the user spelt them."""
    one_name = _names_of_one_plugin(records)
    # A result of an earlier release has no `source`, but a later one with the same `code` may show it.
    sources = {each.code: (each.classifier.source, each.classifier.data) for each in records if each.classifier.source}

    def by_value(record: Record) -> Hashable:
        classifier = record.trial.classifier
        own = one_name.get((classifier.name, classifier.path), classifier.name)
        name = (classifier.alias, ()) if classifier.alias else (own, classifier.parameters)
        return name, classifier.tuning, classifier.tuning_metric, classifier.is_imported

    def as_typed(record: Record) -> Hashable:
        classifier = record.trial.classifier
        return record.classifier.name, classifier.tuning, classifier.tuning_metric, classifier.is_imported

    def knows_defaults(record: Record) -> bool:
        """A record made without sight of the classifier's code takes a default that was spelt out for a change."""
        return isinstance(record, Result) and record.code is not None

    known = {as_typed(record): by_value(record) for record in records if knows_defaults(record)}

    def identity(record: Record) -> Hashable:
        return by_value(record) if knows_defaults(record) else known.get(as_typed(record), by_value(record))

    def version(record: Record) -> Hashable:
        """Two copies of a plugin's file are different classifiers if they read different files beside them."""
        read = frozenset(_files_read(record).values()) if record.trial.classifier.path else frozenset()
        code = sources.get(record.code, record.code)
        return (code, read) if read else code

    return _histories(records, identity, lambda record: record.trial.classifier.path, version)


def _names_of_one_plugin(records: Sequence[Record]) -> dict[tuple[str, str | None], str]:
    """Return one name for a plugin that was run under several, such as `mine.py` and an installed `mine`.

    The keys are each name with its path. Names are joined if their newest code is the same, but two files that the user
    has named differently stay apart.
    """
    ids = ((each.trial.classifier, each.classifier.source) for each in records if each.classifier.source)
    newest = {(classifier.name, classifier.path): source for classifier, source in ids}

    def stem(name: str) -> str:
        return name_key(name.partition(":")[0].removesuffix(".py").rpartition(".")[2])

    names = {}
    for (name, path), source in newest.items():
        alike = [other for other, its_source in newest.items() if its_source == source]
        files = [other for other, its_path in alike if its_path]
        namesakes = [other for other, _ in alike if stem(other) == stem(name)]
        if files and not path and not set(namesakes) & set(files):
            namesakes = [other for other, _ in alike if stem(other) == stem(min(files))]
        names[name, path] = min(namesakes, key=lambda other: (len(other), other))
    return names


def _histories(
    records: Sequence[Record],
    identity: Callable[[Record], Hashable],
    location: Callable[[Record], Hashable],
    version: Callable[[Record], Hashable],
) -> list[History]:
    """Group records by their identity, and then by the newest version at their location.

    So two folders or files with one name have a history each, unless their contents are now the same, as they are
    after a move or after two results folders are merged.
    """
    namesakes: dict[Hashable, History] = {}
    for record in records:
        namesakes.setdefault(identity(record), []).append(record)
    histories: list[History] = []
    for alike in namesakes.values():
        newest = {location(record): version(record) for record in alike if location(record)}
        last_version = next(reversed(newest.values()), None)
        by_version: dict[Hashable, History] = {}
        for record in alike:
            # A record that has no location goes with its own version, or else counts as an old version of the last.
            fallback = version(record) if version(record) in newest.values() else last_version
            by_version.setdefault(newest.get(location(record), fallback), []).append(record)
        histories += by_version.values()
    return histories


def is_same_code(one: Record, other: Record) -> bool:
    """Return whether two records of one column come from the same classifier, so that they may share a table.

    A built-in goes by the version that it declares, and anything else by its code and by the files that it read.
    """
    first, second = one.trial.classifier, other.trial.classifier
    old, new = one.classifier, other.classifier
    parameters_agree = all(new.parameters.get(key, value) == value for key, value in old.parameters.items())
    if old.version is not None and new.version is not None:
        return (first.name, old.version, old.data) == (second.name, new.version, new.data) and parameters_agree
    if old.version != new.version and isinstance(one, Result) and isinstance(other, Result):
        return False
    # An object that holds the time differs in every run, so another object counts only if the environment explains it.
    if one.state and other.state and one.state != other.state and one.environment != other.environment:
        return False
    read = _files_read(other)
    if any(read.get(path, digest) != digest for path, digest in _files_read(one).items()):
        return False
    if old.source and new.source:
        return (old.source, old.data, first.parameters) == (new.source, new.data, second.parameters)
    if one.code and other.code and not (is_shipped(one) or is_shipped(other)):
        return (one.code, first.name, first.parameters) == (other.code, second.name, second.parameters)
    # The code of one is unknown, or a built-in failed to load, as it does without its extra.
    return parameters_agree


def _files_read(record: Record) -> dict[str, str]:
    reads = record.reads if isinstance(record, Result) else ()
    return {each.path: each.digest for each in reads if each.kind == "contents"}


def texts_path(record: Record) -> str | None:
    """Return the path of the user's own texts, if the record's problem has any."""
    return record.trial.problem.reading.texts or record.trial.problem.path


def is_elsewhere(path: str | None) -> bool:
    """Return whether a stored path still leads somewhere, so that it can't be an old name for another path."""
    return path is not None and os.path.lexists(path)


def _reading_mark(record: Record) -> str:
    """Return words for the options that were given, of those that can tell two readings of a path apart."""
    phrases = []
    for option in _OPTIONS_OF_A_ROW:
        value = getattr(record.trial.problem.reading, option.name)
        if value and option.name == "columns" and not _uses_domains(record):
            value = _DOMAIN_COLUMN.sub("", f",{value}").removeprefix(",")
        if value:
            name = [] if option.name == "columns" else option.name.split("_")
            phrases.append(" ".join([*name, *([] if option.kind is FLAG else as_list(value))]))
    return ", ".join(phrases)


def _uses_domains(record: Record) -> bool:
    """Return whether the record's protocol uses domains. To any other, a column of them makes no difference."""
    splitter = SPLITTERS.get(record.protocol if isinstance(record, Result) else record.trial.setting.protocol or "")
    return bool(splitter and splitter.uses_domains)


def make_rows(histories: Sequence[History]) -> list[Row]:
    """Return a row for each history. Problems with one name are told apart by their paths, or else their reading."""
    newest = [history[-1] for history in histories]
    paths = [next(filter(None, map(texts_path, reversed(history))), None) for history in histories]
    endings = path_endings([(record.problem.name, path) for record, path in zip(newest, paths, strict=True)])
    # A row may have been read with options that made no difference, so the fewest that gave its texts name it.
    readings = [
        min((_reading_mark(each) for each in history if each.fingerprint == history[-1].fingerprint), key=len)
        for history in histories
    ]
    facts = list(zip(endings, readings, strict=True))
    marks = distinguishing_facts([record.problem.full_name for record in newest], facts)
    rows = []
    for history, (ending, mark), own_marks in zip(histories, facts, marks, strict=True):
        record, places = history[-1], {(each.trial.problem, each.problem.suite) for each in history}
        is_dev_problem = any(catalogue.is_dev_problem(*place) for place in places)
        info, reading = record.problem, record.trial.problem.reading
        texts = f"{info.name} {ending}".strip().casefold()
        problem = " ".join([texts, *reading.skip_class, mark]).strip()
        rows.append(Row(info.marked(*own_marks), problem, texts, record.trial.setting, is_dev_problem))
    return rows


def make_columns(histories: Sequence[History]) -> list[Column]:
    """Return a column for each history, under the shortest name that it was run by, with marks if that is taken."""
    names = short_paths([min((record.classifier.name for record in history), key=len) for history in histories])
    ids = [history[-1].trial.classifier for history in histories]
    endings = path_endings([(name, each.path) for name, each in zip(names, ids, strict=True)])
    grids = short_paths([" ".join(f"{key}={','.join(values)}" for key, values in each.tuning) for each in ids])
    facts = [
        ["imported" if each.is_imported else "", ending, grid, f"by {each.tuning_metric}" if each.tuning_metric else ""]
        for each, ending, grid in zip(ids, endings, grids, strict=True)
    ]
    tuned = [name + tuning_mark(each.tuning) for name, each in zip(names, ids, strict=True)]
    columns = []
    for history, plain, name, marks in zip(histories, names, tuned, distinguishing_facts(tuned, facts), strict=True):
        # A classifier that can't be loaded says nothing of itself.
        described = next((each for each in reversed(history) if each.classifier.description), history[-1])
        shown = f"{name} [{', '.join(marks)}]" if marks else name
        columns.append(Column(shown, replace(described.classifier, name=shown), history[-1].trial.classifier, plain))
    return columns
