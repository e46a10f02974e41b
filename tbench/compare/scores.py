"""The scores to be compared, and the standings that follow from them.

From results to scores.
"""

import dataclasses
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from statistics import fmean, stdev
from typing import Literal, Self, get_args

import numpy as np
from msgspec import structs
from msgspec.structs import replace

from tbench import metrics
from tbench.compare.grid import CellKey, Column, Grid, Row
from tbench.errors import TbenchError, suggest
from tbench.metrics import Floats
from tbench.results.record import Result, by_work
from tbench.stats import across

Unit = Literal["case", "work"]


@dataclass(frozen=True)
class ScoreTable:
    """A score is the mean over its cell's seeds. `metric` is None, and the grid empty, for scores from a file."""

    grid: Grid
    scores: dict[CellKey, float]
    sds: dict[CellKey, float] = field(default_factory=dict)
    metric: str | None = None
    unit: Unit = "case"
    lower_is_better: bool = False

    @property
    def real_rows(self) -> list[Row]:
        return [row for row in self.grid.rows if not row.info.is_null]

    @property
    def null_rows(self) -> list[Row]:
        return [row for row in self.grid.rows if row.info.is_null]

    @cached_property
    def suites(self) -> dict[str | None, Self]:
        """Each suite with a real problem, as a table of its own. A user's own problems are under None."""
        return {
            suite: dataclasses.replace(self, grid=structs.replace(self.grid, rows=self._rows_of(suite)))
            for suite in dict.fromkeys(row.info.suite for row in self.real_rows)
        }

    def _rows_of(self, suite: str | None) -> list[Row]:
        return [row for row in self.grid.rows if row.info.suite == suite]

    @cached_property
    def ranked(self) -> list[Column]:
        """Those that are ranked, in alphabetical order: no dummy, and none without any score."""
        real = (column for column in self.grid.columns if not column.info.dummy)
        scored = (column for column in real if any((row, column) in self.scores for row in self.real_rows))
        return sorted(scored, key=lambda column: column.name)

    @cached_property
    def covered(self) -> list[Row]:
        """The problems behind every mean, rank and test: those that all contenders have a score for."""
        if not self.ranked:
            return []
        return [row for row in self.real_rows if all((row, column) in self.scores for column in self.ranked)]

    @cached_property
    def families(self) -> list[list[Row]]:
        families: dict[str, list[Row]] = {}
        for row in self.covered:
            families.setdefault(row.family, []).append(row)
        return list(families.values())

    @cached_property
    def by_family(self) -> dict[Column, Floats]:
        """Each contender's mean score in each family, turned so that higher is better."""
        return {column: np.array([self._merit(family, column) for family in self.families]) for column in self.ranked}

    def _merit(self, rows: Iterable[Row], column: Column) -> float:
        mean = fmean(self.scores[row, column] for row in rows)
        return -mean if self.lower_is_better else mean

    @cached_property
    def matrix(self) -> Floats:
        """A row a family and a column a contender."""
        return np.array(list(self.by_family.values())).T

    @cached_property
    def ranks(self) -> dict[CellKey, float]:
        merits = np.array([[self._merit([row], column) for column in self.ranked] for row in self.covered])
        return {
            (row, column): float(rank)
            for row, ranks in zip(self.covered, across.ranks(merits), strict=True)
            for column, rank in zip(self.ranked, ranks, strict=True)
        }

    @cached_property
    def mean_ranks(self) -> dict[Column, float]:
        """Over families."""
        if not self.covered:
            return {}
        return dict(zip(self.ranked, across.ranks(self.matrix).mean(axis=0).tolist(), strict=True))

    def mean_score(self, column: Column, kind: str | None = None) -> float | None:
        """Over problems, as a reader of the table would work it out."""
        if column not in self.mean_ranks:
            return None
        return fmean(self.scores[row, column] for row in self.covered if kind in (None, row.info.kind))

    @cached_property
    def best_first(self) -> list[Column]:
        return sorted(self.ranked, key=self._standing) if self.covered else self.ranked

    @property
    def leaders(self) -> list[Column]:
        """Those with the best mean rank."""
        best = min(self.mean_ranks.values(), default=None)
        return [column for column in self.best_first if self.covered and self.mean_ranks[column] == best]

    def _standing(self, column: Column) -> tuple[float, float]:
        return self.mean_ranks[column], -round(self._merit(self.covered, column), 12)

    @cached_property
    def columns(self) -> list[Column]:
        """In the order in which they are shown."""
        if self.grid.order_is_chosen:
            return self.grid.columns
        unranked = (column for column in self.grid.columns if column not in self.ranked)
        return self.best_first + sorted(unranked, key=lambda column: (column.info.dummy, column.name))

    def results_on(self, row: Row) -> dict[Column, list[Result]]:
        return {column: found for column in self.columns if (found := self.grid.results.get((row, column)))}

    def results_of(self, column: Column) -> dict[Row, list[Result]]:
        return {row: found for row in self.grid.rows if (found := self.grid.results.get((row, column)))}

    def is_shipped(self, column: Column) -> bool:
        return any((row, column) in self.grid.shipped for row in self.grid.rows)

    def seconds(self, row: Row, column: Column) -> float | None:
        """For one seed. Nothing is known of an imported result's time."""
        results = self.grid.results.get((row, column))
        if not results or column.classifier.is_imported:
            return None
        return fmean(result.seconds for result in results)

    def total_seconds(self, column: Column) -> float | None:
        each = [self.seconds(row, column) for row in self.covered or self.grid.rows]
        return None if None in each else sum(filter(None, each))

    def unanswered(self, column: Column) -> int:
        return sum(result.cases.predicted.count(None) for cell in self.results_of(column).values() for result in cell)


def score_table(grid: Grid, metric: str = "accuracy", unit: Unit = "case") -> ScoreTable:
    metrics.check_metric(metric)
    if unit not in get_args(Unit):
        raise TbenchError(f"Unknown unit '{unit}'. {suggest(unit, get_args(Unit))}")
    if unit == "work":
        grid = replace(grid, results={cell: list(map(_by_work, results)) for cell, results in grid.results.items()})
    return _scored(grid, metric, unit)


def in_other_metrics(table: ScoreTable) -> list[ScoreTable]:
    """Those that a reader of the page can switch to."""
    if not table.metric:
        return []
    offered = [*metrics.METRIC_NAMES, *([metrics.OFFICIAL] if any(row.info.metric for row in table.grid.rows) else [])]
    tables = []
    for metric in (each for each in offered if each != table.metric):
        with suppress(TbenchError):  # The class of an official F1 may have been skipped.
            tables.append(_scored(table.grid, metric, table.unit))
    return tables


def mean_over_seeds(results: Sequence[Result], metric: str) -> float:
    return fmean(metrics.score(result, metric) for result in results)


def _scored(grid: Grid, metric: str, unit: Unit) -> ScoreTable:
    shown = set(grid.rows)
    by_seed = {
        (row, column): [metrics.score(result, metric) for result in results]
        for (row, column), results in grid.results.items()
        if row in shown
    }
    means = {cell: fmean(scores) for cell, scores in by_seed.items()}
    sds = {cell: stdev(scores) for cell, scores in by_seed.items() if len(scores) > 1}
    return ScoreTable(grid, means, sds, metric, unit)


def _by_work(result: Result) -> Result:
    """Training accuracy is known only by case, so can't stand beside a score by work."""
    return replace(result, cases=by_work(result.cases), train_accuracy=None)
