"""Choose the one machine whose times a comparison shows, and add up each classifier's cost there."""

from collections.abc import Sequence
from functools import cached_property
from statistics import fmean

from msgspec import Struct
from msgspec.structs import replace

from tbench.compare.grid import Column, Grid, Row
from tbench.compare.reruns import run_commands
from tbench.results.cost import Cost, Machine, combined
from tbench.results.record import Result
from tbench.results.store import is_shipped


class TimedOn(Struct, frozen=True):
    """Where a result was timed. `machine` is None if the result doesn't say, as those of earlier releases don't."""

    machine: Machine | None


def timed_on(result: Result) -> TimedOn | None:
    """Return where a result was timed, or None for a shipped result, which has no times."""
    return None if is_shipped(result) else TimedOn(result.cost.machine)


class Timing(Struct, frozen=True, dict=True):
    """The times of a grid's results, as far as they come from one machine. Totals are over the `rows`."""

    grid: Grid
    rows: Sequence[Row]
    columns: Sequence[Column]

    @cached_property
    def results(self) -> dict[Column, list[Result]]:
        """The results of each classifier that has one on every row, apart from the dummies and the imported."""
        return {
            column: [result for row in self.rows for result in self.grid.results[row, column]]
            for column in self.columns
            if not (column.info.dummy or column.classifier.is_imported)
            and all((row, column) in self.grid.results for row in self.rows)
        }

    @cached_property
    def shown(self) -> TimedOn | None:
        """The machine whose times are shown, or None if there are none.

        Of those on which some classifier was wholly timed, a known one goes before an unknown. Then comes the one with
        most classifiers, and then the one with the newest result.
        """
        by_column = [set(map(timed_on, results)) for results in self.results.values()]
        oldest_first = sorted(
            (result for cell in self.grid.results.values() for result in cell), key=lambda result: result.created
        )
        newest = {where: place for place, result in enumerate(oldest_first) if (where := timed_on(result))}

        def preference(each: TimedOn) -> tuple[bool, bool, int, int]:
            count = by_column.count({each})
            return count > 0, each.machine is not None, count, newest[each]

        return max(newest, key=preference, default=None)

    @property
    def elsewhere(self) -> list[Column]:
        """The classifiers that have no total because some of their results are shipped, or timed elsewhere."""
        return [column for column in self.results if self.total_seconds(column) is None]

    def seconds(self, row: Row, column: Column) -> float | None:
        """Return the mean time of one seed, or None if there is none from the machine that is shown."""
        results = self._comparable(row, column)
        return fmean(result.seconds for result in results) if results else None

    def total_seconds(self, column: Column) -> float | None:
        """Return the classifier's time on all the rows, unless some time is unknown."""
        times = [self.seconds(row, column) for row in self.rows]
        return None if None in times else sum(filter(None, times))

    def total_cost(self, column: Column) -> Cost:
        """Return the parts of `total_seconds`, with the highest peak of memory."""
        if self.total_seconds(column) is None:
            return Cost()
        cells = ([result.cost for result in self._comparable(row, column)] for row in self.rows)
        return combined([combined(by_seed, fmean) for by_seed in cells])

    def commands(self, machine: Machine) -> list[str]:
        """Return the commands that run again whatever the user has not timed on this kind of machine."""
        trials = [
            replace(result.trial, seed=seed)
            for column in self.results
            for row in self.rows
            for result in self.grid.results[row, column]
            if timed_on(result) != TimedOn(machine)
            for seed in (self.grid.seeds[row] if is_shipped(result) else [result.trial.seed])
        ]
        suites = {result.trial.problem: result.problem.suite for each in self.results.values() for result in each}
        return run_commands(trials, self.grid.folder, suites, force=True)

    def _comparable(self, row: Row, column: Column) -> list[Result]:
        """Return a cell's results if all were timed on the machine that is shown, and otherwise none."""
        results = [] if column.classifier.is_imported else self.grid.results.get((row, column), [])
        return results if self.shown and all(timed_on(result) == self.shown for result in results) else []
