"""Fill a grid's cells from the stored records, and say which records were left out and how to renew them.

All the results in a row are on the same cases, and all those in a column come from one version of the classifier,
unless stale ones are allowed.
"""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import Enum
from pathlib import Path

from msgspec.structs import replace

from tbench import shell
from tbench.compare.families import with_families
from tbench.compare.grid import CellKey, Column, Grid, Row
from tbench.compare.histories import History, is_same_code, make_rows
from tbench.compare.reruns import run_commands
from tbench.compare.staleness import Staleness, StaleResult, has_current, leader_of, refusal
from tbench.errors import first_few
from tbench.model import Trial
from tbench.privacy import failure_kind
from tbench.results.record import FailedTrial, Record, Result, on_same_cases
from tbench.results.store import is_shipped
from tbench.terminal import notify

_MOST_NAMED = 12

_BySeed = dict[int, Record]


class _Reason(Enum):
    """Why a record is left out. Each value completes the sentence "Left out, because ..."."""

    OTHER_TEXTS = "they were run on another version of their problem"
    OTHER_CODE = "they come from other code than their column's newest"
    OTHER_TASK = "they were told another task than their cell's newest"
    OTHER_SEED = "not every classifier has their seed on that problem"
    OTHER_FOLDS = "their seed dealt other cases"
    OTHER_IMPORT = "an imported column shows one seed, which --seed chooses"

    @property
    def needs_a_run(self) -> bool:
        """Whether the record is of no use until its trial is run again."""
        return self not in (_Reason.OTHER_SEED, _Reason.OTHER_IMPORT)


def fill_grid(
    problems: Sequence[History],
    classifiers: dict[Column, History],
    other_settings: Sequence[History] = (),
    folder: Path | None = None,
    keep_rows: bool = False,
    named: frozenset[Column] = frozenset(),
    staleness: Staleness | None = None,
    allow_stale: bool = False,
) -> Grid:
    """Return the grid of these problems and classifiers.

    Rows and columns with nothing in them are dropped, unless the user named them.
    `folder` is the results folder, for the commands that the notes offer. With `staleness`, a stale result that the
    grid would use raises an error, unless `allow_stale` is true.
    """
    every_history = [*problems, *other_settings]
    histories = dict(zip(with_families(make_rows(every_history), every_history), every_history, strict=True))
    rows, other_rows = list(histories)[: len(problems)], list(histories)[len(problems) :]
    column_of = {id(record): column for column, history in classifiers.items() for record in history}
    in_rows = {id(record) for row in rows for record in histories[row]}
    shown = {column: [each for each in history if id(each) in in_rows] for column, history in classifiers.items()}
    newest = {column: (shown[column] or history)[-1] for column, history in classifiers.items()}

    leaders = {column: leader_of(shown[column] or history) for column, history in classifiers.items()}

    cells = _Cells(newest, leaders)
    for row, history in histories.items():
        cells.fill_row(row, [(column_of[id(record)], record) for record in history if id(record) in column_of])
    stale = cells.find_stale(staleness, rows) if staleness else []
    if stale and not allow_stale:
        raise refusal(stale, folder or Path("results"))

    used = {*cells.results, *cells.failures, *((row, column) for row, column, _ in cells.left_out)}
    used_rows, used_columns = {row for row, _ in used}, {column for row, column in used if row in rows}
    rows = [row for row in rows if keep_rows or row in used_rows]
    results = cells.results
    grid = Grid(
        rows=rows,
        columns=[each for each in classifiers if each in named or each in used_columns],
        results=results,
        seeds=cells.seeds,
        failures=cells.failures,
        shipped=frozenset(cell for cell, each in results.items() if is_shipped(each[0])),
        other_settings=[row for row in other_rows if row in used_rows],
        named=named,
        stale={(each.row, each.column): each.reason for each in stale},
        baseline_rows=frozenset(row for row in rows if any(map(is_shipped, histories[row]))),
    )
    superseded = [
        column
        for column in grid.columns
        if (own := leaders[column]) and not is_same_code(own, leader_of(classifiers[column]) or own)
    ]
    lacking = {
        column: {row: histories[row][-1].trial for row in rows if (row, column) not in used} for column in classifiers
    }
    notes = (
        *_notes_on_left_out(grid, cells, folder),
        *(
            note
            for each in classifiers
            for note in _notes_on_lacking(grid, each, classifiers[each], lacking[each], folder)
        ),
        *_notes_on_columns(grid, superseded),
    )
    return replace(grid, notes=notes, folder=folder)


class _Cells:
    """The cells of a grid while they are being filled. `left_out` has the unused records, by row, column and seed."""

    def __init__(self, newest: Mapping[Column, Record], leaders: Mapping[Column, Result | None]) -> None:
        self._newest = newest
        self._leaders = leaders
        self.results: dict[CellKey, list[Result]] = {}
        self.failures: dict[CellKey, str] = {}
        self.seeds: dict[Row, list[int]] = {}
        self.left_out: dict[tuple[Row, Column, int], tuple[_Reason, Record]] = {}

    def fill_row(self, row: Row, records: list[tuple[Column, Record]]) -> None:
        """Fill a row from its records, which are oldest first."""
        records = self._without_replaced_code(records)
        run_here: dict[Column, _BySeed] = {}
        made_elsewhere: dict[Column, list[Result]] = {}
        newest_by_seed = {each.seed: each for _, each in records if isinstance(each, Result) and _was_run_here(each)}
        newest_told = {column: each for column, each in records if each.task}
        for column, record in records:
            seed = record.trial.seed
            if record.fingerprint != records[-1][1].fingerprint:
                self._leave_out(_Reason.OTHER_TEXTS, row, column, record)
            elif not self._may_be_shown(column, record):
                self._leave_out(_Reason.OTHER_CODE, row, column, record)
            elif record.task and record.task != newest_told[column].task:
                renewal = replace(record.trial, task=newest_told[column].trial.task)
                self._leave_out(_Reason.OTHER_TASK, row, column, replace(record, trial=renewal))
            elif isinstance(record, Result) and not _was_run_here(record):
                made_elsewhere.setdefault(column, []).append(record)
            elif isinstance(record, Result) and not on_same_cases(record, newest_by_seed[seed]):
                self._leave_out(_Reason.OTHER_TEXTS, row, column, record)
            elif not _is_passing_failure(record, run_here.get(column, {}).get(seed)):
                run_here.setdefault(column, {})[seed] = record
        self.seeds[row] = _common_seeds(list(run_here.values()))
        for column, by_seed in run_here.items():
            self._place(row, column, by_seed)
        own = next((self.results[row, column] for column in run_here if (row, column) in self.results), [])
        self._place_single_seeds(row, {key: each for key, each in made_elsewhere.items() if key not in run_here}, own)
        self._forget_replaced(row, run_here)

    def find_stale(self, staleness: Staleness, rows: Sequence[Row]) -> list[StaleResult]:
        """Return the stale results that these rows hold or lack. In other rows, only for curves, they are dropped."""
        beside_current = has_current(each for (row, _), cell in self.results.items() if row in rows for each in cell)
        stale = []
        for (row, column), results in list(self.results.items()):
            for result in results:
                if reason := staleness.reason(result, self._leaders[column], beside_current):
                    stale.append(StaleResult(row, column, result, reason))
                    if row not in rows:
                        self.results.pop((row, column), None)
        # A result on other texts can't be paired with its row's, so it is not shown even if stale ones are allowed.
        for (row, column, _), (why, record) in self.left_out.items():
            is_missed = why is _Reason.OTHER_TEXTS and not (
                (row, column) in self.results or (row, column) in self.failures
            )
            if is_missed and isinstance(record, Result) and (reason := staleness.of_texts(record)):
                stale.append(StaleResult(row, column, record, reason))
        return [each for each in stale if each.row in rows]

    def _is_of_leader(self, column: Column, record: Record) -> bool:
        return is_same_code(record, self._leaders[column] or record)

    def _may_be_shown(self, column: Column, record: Record) -> bool:
        """A result of other code that a run can renew takes its cell, where it is then found to be stale."""
        if isinstance(record, Result):
            return _was_run_here(record) or self._is_of_leader(column, record)
        return is_same_code(record, self._newest[column])

    def _without_replaced_code(self, records: list[tuple[Column, Record]]) -> list[tuple[Column, Record]]:
        """Drop each result of other code for which the column's own code has one, whichever of the two is newer."""
        own = [
            (column, each) for column, each in records if isinstance(each, Result) and self._is_of_leader(column, each)
        ]
        filled = {(column, each.seed, each.fingerprint) for column, each in own}
        shipped = {column for column, each in own if is_shipped(each)}

        def is_replaced(column: Column, record: Record) -> bool:
            is_filled = column in shipped or (column, record.trial.seed, record.fingerprint) in filled
            return is_filled and isinstance(record, Result) and not self._is_of_leader(column, record)

        return [(column, record) for column, record in records if not is_replaced(column, record)]

    def _place(self, row: Row, column: Column, by_seed: _BySeed) -> None:
        """Fill a cell with a result for each of the row's seeds, or else with its last failure."""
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
                self._leave_out(_Reason.OTHER_SEED, row, column, record)

    def _place_single_seeds(self, row: Row, by_column: dict[Column, list[Result]], own: list[Result]) -> None:
        """Place shipped and imported results, wherever their cases are those of the user's `own` results."""
        if by_column and not own:
            own = [_on_commonest_cases(list(by_column.values()))]
            self.seeds[row] = [own[0].seed]
        for column, results in by_column.items():
            usable = [each for each in results if any(on_same_cases(each, other) for other in own)]
            if not usable:
                self._leave_out(_Reason.OTHER_FOLDS, row, column, results[-1])
                continue
            shown = ([each for each in usable if each.seed in self.seeds[row]] or usable)[-1]
            self.results[row, column] = [shown]
            for result in results:
                if result.seed != shown.seed:
                    self._leave_out(_Reason.OTHER_IMPORT, row, column, result)

    def _leave_out(self, reason: _Reason, row: Row, column: Column, record: Record) -> None:
        self.left_out[row, column, record.trial.seed] = reason, record

    def _forget_replaced(self, row: Row, run_here: Mapping[Column, _BySeed]) -> None:
        """Say nothing of an old record where a new one stands in its place."""
        for (its_row, column, seed), (reason, record) in list(self.left_out.items()):
            is_filled = not _was_run_here(record) and (row, column) in self.results
            if its_row is row and reason.needs_a_run and (seed in run_here.get(column, {}) or is_filled):
                del self.left_out[row, column, seed]


def _was_run_here(record: Record) -> bool:
    return not (is_shipped(record) or record.trial.classifier.is_imported)


def _is_passing_failure(record: Record, earlier: Record | None) -> bool:
    """Return whether the record is a failure, such as a timeout, of the very code that gave the earlier result."""
    return isinstance(record, FailedTrial) and isinstance(earlier, Result) and earlier.code == record.code


def _common_seeds(cells: list[_BySeed]) -> list[int]:
    """Return the seeds that every classifier has, or else the one that most have. A failed one limits no other."""
    sound = [cell for cell in cells if all(isinstance(record, Result) for record in cell.values())] or cells
    counts = Counter(seed for cell in sound for seed in sorted(cell))
    common = sorted(seed for seed, count in counts.items() if count == len(sound))
    return common or sorted(counts, key=lambda seed: (-counts[seed], seed))[:1]


def _on_commonest_cases(cells: list[list[Result]]) -> Result:
    """Return the newest of the results whose cases most of the cells have."""
    newest_of_each: list[Result] = []
    for result in sorted((each for cell in cells for each in cell), key=lambda each: each.created, reverse=True):
        if not any(on_same_cases(result, known) for known in newest_of_each):
            newest_of_each.append(result)
    return max(newest_of_each, key=lambda one: sum(any(on_same_cases(own, one) for own in cell) for cell in cells))


def _notes_on_left_out(grid: Grid, cells: _Cells, folder: Path | None) -> Iterator[str]:
    for reason in _Reason:
        lost = [
            (row, column, record)
            for (row, column, _), (its_reason, record) in cells.left_out.items()
            if its_reason is reason and row in grid.rows and column in grid.columns
        ]
        names = {
            f"{column.name} on {row.name}" + ("" if reason.needs_a_run else f" (seed {record.trial.seed})")
            for row, column, record in lost
        }
        if names:
            yield f"Left out, because {reason.value}: {first_few(sorted(names), _MOST_NAMED)}."
        trials = [
            replace(record.trial, classifier=column.classifier, seed=seed)
            for row, column, record in lost
            for seed in (grid.seeds[row] if reason is _Reason.OTHER_FOLDS else [record.trial.seed])
        ]
        if reason.needs_a_run:
            yield from _offer_runs(trials, folder, "To renew them", "To renew results that are left out")


def _notes_on_lacking(
    grid: Grid, column: Column, history: History, lacking: Mapping[Row, Trial], folder: Path | None
) -> Iterator[str]:
    """Say where a classifier has not been run, what it has under other settings, and how to run it.

    `lacking` has a trial of each such row. Nothing is said if the user didn't name the classifier, unless it would
    otherwise go unseen.
    """
    problems = {trial.problem.name for trial in lacking.values()}
    results = (each for each in history if isinstance(each, Result) and each.trial.problem.name in problems)
    shown = {row.name for row in grid.rows}
    elsewhere = list(dict.fromkeys(each.problem.full_name for each in results if each.problem.full_name not in shown))
    if not lacking or not (column in grid.named or (elsewhere and column not in grid.columns)):
        return
    missing = f"{column.name} has no result on {first_few([row.name for row in lacking], _MOST_NAMED)}"
    if elsewhere:
        option = shell.join(["-p", *elsewhere[:_MOST_NAMED]])
        yield f"{missing}, but has on {first_few(elsewhere, _MOST_NAMED)}. To see that, give {option}."
    else:
        yield f"{missing}."
    trials = [
        replace(trial, classifier=column.classifier, seed=seed)
        for row, trial in lacking.items()
        for seed in grid.seeds[row] or [trial.seed]
    ]
    yield from _offer_runs(trials, folder, "To run it", f"To run {column.name} where it has no result")


def _offer_runs(trials: Iterable[Trial], folder: Path | None, in_note: str, in_notice: str) -> Iterator[str]:
    """Yield a note with each command that runs these trials, or give it in a notice if it names a folder."""
    for command in run_commands(trials, folder)[:_MOST_NAMED]:
        if "/" in command or os.sep in command:  # A report is for other people, who are not to see the user's folders.
            notify(f"{in_notice}: {command}")
        else:
            yield f"{in_note}: {command}"


def _notes_on_columns(grid: Grid, superseded: Sequence[Column]) -> Iterator[str]:
    def names(columns: Iterable[Column]) -> str:
        return ", ".join(column.name for column in columns)

    def results_of(column: Column) -> list[tuple[Row, Result]]:
        return [(row, each) for row in grid.rows for each in grid.results.get((row, column), ())]

    if superseded:
        yield f"The code of {names(superseded)} has changed since these results, and has been run elsewhere."
    if mixed := [column for column in grid.columns if len({each.code is None for _, each in results_of(column)}) > 1]:
        yield (
            f"Some results of {names(mixed)} are from an earlier tbench, which kept no record of the code. "
            "Run them again to be sure that the column is one version."
        )
