"""Fill a grid's cells, so that each row is on the same cases and each column is one version of the code."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from tbench.comparison.grid import CellKey, Column, Grid, Row
from tbench.comparison.selection.histories import History, is_same_code
from tbench.comparison.selection.naming import make_rows
from tbench.comparison.selection.notes import Omissions, notes_on
from tbench.privacy import failure_kind
from tbench.results.record import FailedTrial, Record, Result, on_same_cases
from tbench.results.shipped import is_shipped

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
