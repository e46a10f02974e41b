"""The rows and columns of a comparison, and the results in its cells.

Sort records into histories: all that is stored, oldest first, on one row or one column.

Make rows and columns of histories, under names that tell them apart.

Say what a grid leaves out, and how to get it back.

Fill a grid's cells, so that each row is on the same cases and each column is one version of the code.
"""

import os
import shlex
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Literal

from msgspec import Struct
from msgspec.structs import asdict, replace

from tbench.data import catalogue
from tbench.errors import first_few
from tbench.model import ClassifierId, ClassifierInfo, ProblemInfo, Setting, Trial
from tbench.naming import path_endings, telling_marks
from tbench.privacy import failure_kind, short_paths
from tbench.results.record import FORMAT, FailedTrial, Record, Result, on_same_cases
from tbench.results.store import is_shipped
from tbench.terminal import notify


class Row(Struct, frozen=True, eq=False):
    """A problem under one setting. All settings of a problem share a `problem`, and related problems a `family`."""

    info: ProblemInfo
    problem: str
    family: str
    setting: Setting = Setting()

    @property
    def name(self) -> str:
        return self.info.full_name


class Column(Struct, frozen=True, eq=False):
    """One version of a classifier. Its `name` is unlike any other column's."""

    name: str
    info: ClassifierInfo
    classifier: ClassifierId


CellKey = tuple[Row, Column]


class Grid(Struct, frozen=True):
    """A cell holds a result for each of its row's `seeds`, in their order, or the kind of a failure, or nothing.

    A shipped or imported cell holds one result, on the same cases as the row's results for at least one seed.
    `other_settings` are rows of the same problems that were not asked for: they have results, for curves alone.
    """

    rows: list[Row]
    columns: list[Column]
    results: dict[CellKey, list[Result]] = {}
    seeds: dict[Row, list[int]] = {}
    failures: dict[CellKey, str] = {}
    shipped: frozenset[CellKey] = frozenset()
    other_settings: list[Row] = []
    order_is_chosen: bool = False
    notes: tuple[str, ...] = ()


History = list[Record]


def problem_histories(records: Sequence[Record]) -> list[History]:
    """The built-in problems come in their suites' order, and then the others by name."""

    def identity(record: Record) -> Hashable:
        problem = record.trial.problem
        is_standard = problem.built_in and not problem.reading.texts
        columns_of_frame = None if texts_path(record) else problem.reading.columns  # A file's are in its place.
        return problem.name, is_standard, problem.reading.skip_class, columns_of_frame, record.trial.setting

    def place(record: Record) -> Hashable:
        reading = record.trial.problem.reading
        return texts_path(record) and (texts_path(record), reading.columns, reading.no_header)

    places = {name: place for place, name in enumerate(catalogue.built_in())}

    def order(history: History) -> tuple[object, ...]:
        info, trial = history[-1].problem, history[-1].trial
        setting = trial.setting.dev, trial.setting.case_size or 0, trial.setting.train_works or 0
        place = places.get(info.name.lower(), len(places)) if trial.problem.built_in else len(places)
        return place, info.suite or "", info.name, setting, info.variant, texts_path(history[-1]) or ""

    return sorted(_histories(records, identity, place, lambda record: record.fingerprint), key=order)


def classifier_histories(records: Sequence[Record]) -> list[History]:
    def by_value(record: Record) -> Hashable:
        classifier = record.trial.classifier
        name = (classifier.alias, ()) if classifier.alias else (classifier.name, classifier.parameters)
        return name, classifier.tuning, classifier.is_imported

    def as_typed(record: Record) -> Hashable:
        classifier = record.trial.classifier
        return record.classifier.name, classifier.tuning, classifier.is_imported

    def knows_defaults(record: Record) -> bool:
        """Format 1 didn't, nor does a plugin that fails to load, so they take a spelt-out default for a change."""
        return isinstance(record, Result) and record.format == FORMAT

    known = {as_typed(record): by_value(record) for record in records if knows_defaults(record)}

    def identity(record: Record) -> Hashable:
        return by_value(record) if knows_defaults(record) else known.get(as_typed(record), by_value(record))

    return _histories(records, identity, lambda record: record.trial.classifier.path, lambda record: record.code)


def texts_path(record: Record) -> str | None:
    return record.trial.problem.reading.texts or record.trial.problem.path


def is_same_code(one: Record, other: Record) -> bool:
    """A result of format 1 has no digest, and a shipped one has another copy's, so they go by what they say."""
    if one.code and other.code and not (is_shipped(one) or is_shipped(other)):
        first, second = (record.trial.classifier for record in (one, other))
        return (one.code, first.name, first.parameters) == (other.code, second.name, second.parameters)
    old, new = one.classifier, other.classifier
    descriptions = {old.description, new.description} - {""}
    return len(descriptions) < 2 and all(
        new.parameters.get(key, value) == value for key, value in old.parameters.items()
    )


def _histories(
    records: Sequence[Record],
    identity: Callable[[Record], Hashable],
    place: Callable[[Record], Hashable],
    version: Callable[[Record], Hashable],
) -> list[History]:
    """Namesakes at two places have two histories, unless they are now alike, as after a move or a merge."""
    namesakes: dict[Hashable, History] = {}
    for record in records:
        namesakes.setdefault(identity(record), []).append(record)
    histories: list[History] = []
    for alike in namesakes.values():
        newest = {place(record): version(record) for record in alike if place(record)}
        by_version: dict[Hashable, History] = {}
        for record in alike:
            # A record that has no place goes with its own version, or else is an old version of the last.
            has_version = version(record) in newest.values()
            unplaced = version(record) if has_version else next(reversed(newest.values()), None)
            by_version.setdefault(newest.get(place(record), unplaced), []).append(record)
        histories += by_version.values()
    return histories


def make_rows(histories: Sequence[History]) -> list[Row]:
    newest = [history[-1] for history in histories]
    paths = [next(filter(None, map(texts_path, reversed(history))), None) for history in histories]
    endings = path_endings([(record.problem.name, path) for record, path in zip(newest, paths, strict=True)])
    facts = [[ending, each.trial.problem.reading.columns or ""] for each, ending in zip(newest, endings, strict=True)]
    marks = telling_marks([record.problem.full_name for record in newest], facts)
    rows = []
    for record, ending, own_marks in zip(newest, endings, marks, strict=True):
        info, problem = _current_info(record), record.trial.problem
        texts = f"{info.name} {ending}".strip().casefold()
        task = [*problem.reading.skip_class, problem.reading.columns or ""]
        family = info.family.casefold() or texts
        rows.append(Row(info.marked(*own_marks), " ".join([texts, *task]).strip(), family, record.trial.setting))
    return rows


def make_columns(histories: Sequence[History]) -> list[Column]:
    newest = [history[-1] for history in histories]
    names = short_paths([min((record.classifier.name for record in history), key=len) for history in histories])
    ids = [record.trial.classifier for record in newest]
    endings = path_endings([(name, each.path) for name, each in zip(names, ids, strict=True)])
    grids = short_paths([" ".join(f"{key}={','.join(values)}" for key, values in each.tuning) for each in ids])
    facts = [
        ["imported" if each.is_imported else "", "tuned" if each.tuning else "", ending, grid]
        for each, ending, grid in zip(ids, endings, grids, strict=True)
    ]
    columns = []
    for history, name, marks in zip(histories, names, telling_marks(names, facts), strict=True):
        # A classifier that can't be loaded says nothing of itself.
        described = next((each for each in reversed(history) if each.classifier.description), history[-1])
        shown = f"{name} [{', '.join(marks)}]" if marks else name
        columns.append(Column(shown, replace(described.classifier, name=shown), history[-1].trial.classifier))
    return columns


def _current_info(record: Record) -> ProblemInfo:
    """A result of format 1 doesn't know its problem's family or cautions."""
    entry = catalogue.built_in().get(record.problem.name.lower()) if record.format < FORMAT else None
    if entry and record.trial.problem.built_in:
        return replace(entry.info, variant=record.problem.variant)
    return record.problem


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


BySeed = dict[int, Record]


def fill_grid(
    problems: Sequence[History],
    classifiers: dict[Column, History],
    other_settings: Sequence[History] = (),
    folder: Path | None = None,
    keep_rows: bool = False,
    keep_columns: bool = False,
) -> Grid:
    """Rows and columns with nothing in them go, unless they are to be kept. `folder` is for commands in the notes."""
    histories = dict(zip(make_rows([*problems, *other_settings]), [*problems, *other_settings], strict=True))
    rows, others = list(histories)[: len(problems)], list(histories)[len(problems) :]
    column_of = {id(record): column for column, history in classifiers.items() for record in history}
    in_rows = {id(record) for row in rows for record in histories[row]}
    newest = {
        column: next((record for record in reversed(history) if id(record) in in_rows), history[-1])
        for column, history in classifiers.items()
    }
    filler = _Filler(newest)
    for row, history in histories.items():
        filler.fill(row, [(column_of[id(record)], record) for record in history if id(record) in column_of])

    filled = [*filler.results, *filler.failures, *filler.omissions.cells]
    used_rows, used_columns = {row for row, _ in filled}, {column for row, column in filled if row in rows}
    rows = [row for row in rows if keep_rows or row in used_rows]
    columns = [column for column in classifiers if keep_columns or column in used_columns]
    partial = [] if keep_columns else _partly_shipped(filler.results, rows, classifiers, in_rows)
    results = {cell: each for cell, each in filler.results.items() if cell[1] not in partial}
    grid = Grid(
        rows=rows,
        columns=[column for column in columns if column not in partial],
        results=results,
        seeds=filler.seeds,
        failures=filler.failures,
        shipped=frozenset(cell for cell, each in results.items() if is_shipped(each[0])),
        other_settings=[row for row in others if row in used_rows],
    )
    superseded = [column for column in grid.columns if not is_same_code(newest[column], classifiers[column][-1])]
    return notes_on(grid, filler.omissions, partial, superseded, folder)


def _partly_shipped(
    results: dict[CellKey, list[Result]], rows: Sequence[Row], classifiers: dict[Column, History], in_rows: set[int]
) -> list[Column]:
    """The columns that are only shipped, and that lack a problem on which others are. They would shrink the means."""
    shipped_rows = {row for (row, _), each in results.items() if row in rows and is_shipped(each[0])}
    return [
        column
        for column, history in classifiers.items()
        if all(is_shipped(record) for record in history if id(record) in in_rows)
        and any(id(record) in in_rows for record in history)
        and any((row, column) not in results for row in shipped_rows)
    ]


class _Filler:
    def __init__(self, newest: dict[Column, Record]) -> None:
        self._newest = newest
        self.results: dict[CellKey, list[Result]] = {}
        self.failures: dict[CellKey, str] = {}
        self.seeds: dict[Row, list[int]] = {}
        self.omissions = Omissions()

    def fill(self, row: Row, records: list[tuple[Column, Record]]) -> None:
        """The records are oldest first."""
        run_here: dict[Column, BySeed] = {}
        lone: dict[Column, list[Result]] = {}
        cases = {record.seed: record for _, record in records if isinstance(record, Result) and not _is_lone(record)}
        for column, record in records:
            seed = record.trial.seed
            if record.fingerprint != records[-1][1].fingerprint:
                self.omissions.add("other texts", row, column, record)
            elif not is_same_code(record, self._newest[column]):
                self.omissions.add("other code", row, column, record)
            elif isinstance(record, Result) and _is_lone(record):
                lone.setdefault(column, []).append(record)
            elif isinstance(record, Result) and not on_same_cases(record, cases[seed]):
                self.omissions.add("other texts", row, column, record)
            elif not _is_mishap(record, run_here.get(column, {}).get(seed)):
                run_here.setdefault(column, {})[seed] = record
        self.seeds[row] = _common_seeds(list(run_here.values()))
        for column, by_seed in run_here.items():
            self._place(row, column, by_seed)
        self._place_lone(row, {column: each for column, each in lone.items() if column not in run_here}, run_here)
        self.omissions.forget_replaced(row, run_here, lambda column: (row, column) in self.results)

    def _place(self, row: Row, column: Column, by_seed: BySeed) -> None:
        seeds = self.seeds[row]
        results = [record for seed in seeds if isinstance(record := by_seed.get(seed), Result)]
        failures = [record for record in by_seed.values() if isinstance(record, FailedTrial)]
        if len(results) == len(seeds):
            self.results[row, column] = results
        elif failures:
            self.failures[row, column] = failure_kind(failures[-1].reason)
            return
        for seed, record in by_seed.items():
            if seed not in seeds:
                self.omissions.add("other seeds", row, column, record)

    def _place_lone(self, row: Row, lone: dict[Column, list[Result]], run_here: dict[Column, BySeed]) -> None:
        """Shipped and imported results have one seed, and stand wherever their cases are the same."""
        models = next((self.results[row, column] for column in run_here if (row, column) in self.results), [])
        if lone and not models:
            models = [_most_shared(list(lone.values()))]
            self.seeds[row] = [models[0].seed]
        for column, results in lone.items():
            usable = [each for each in results if any(on_same_cases(each, model) for model in models)]
            if not usable:
                self.omissions.add("other folds", row, column, results[-1])
                continue
            shown = ([each for each in usable if each.seed in self.seeds[row]] or usable)[-1]
            self.results[row, column] = [shown]
            for result in results:
                if result.seed != shown.seed:
                    self.omissions.add("other imports", row, column, result)


def _most_shared(cells: list[list[Result]]) -> Result:
    """The newest of those whose cases most of the cells have."""

    def holders(model: Result) -> int:
        return sum(any(on_same_cases(each, model) for each in cell) for cell in cells)

    return max((each for cell in cells for each in cell), key=lambda each: (holders(each), each.created))


def _is_lone(result: Result) -> bool:
    return is_shipped(result) or result.trial.classifier.is_imported


def _is_mishap(record: Record, earlier: Record | None) -> bool:
    """A failure, such as a timeout, of the very code that has given a result."""
    return isinstance(record, FailedTrial) and isinstance(earlier, Result) and earlier.code == record.code


def _common_seeds(cells: list[BySeed]) -> list[int]:
    """Those that every classifier has, or else the one that most have. One that failed limits no other."""
    sound = [cell for cell in cells if all(isinstance(record, Result) for record in cell.values())] or cells
    holders = Counter(seed for cell in sound for seed in sorted(cell))
    common = sorted(seed for seed, number in holders.items() if number == len(sound))
    return common or sorted(holders, key=lambda seed: (-holders[seed], seed))[:1]
