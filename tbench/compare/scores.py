"""The table of scores that a comparison is about, and the means and ranks that follow from it."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import combinations
from statistics import fmean, stdev
from typing import Literal, Self, get_args

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from tbench.compare.grid import CellKey, Column, Grid, Row
from tbench.compare.timing import Timing
from tbench.errors import TbenchError, suggest
from tbench.metrics import METRICS, OFFICIAL, Floats, check_metric, common_metric, entry_of
from tbench.results.record import Result, by_work
from tbench.stats import across

Unit = Literal["case", "work"]


class ScoreTable(Struct, frozen=True, dict=True):
    """The scores of classifiers, in columns, on problems, in rows.

    A cell's score is the mean over its seeds, and `sds` holds the standard deviation where there are several. For
    scores from a file, `metric` is None and the grid holds no results. `has_test_results` is set on the table of one
    suite, if the whole table has any. The `unscored` cells have results, but not the classes' scores that the metric
    needs, and count as having none.
    """

    grid: Grid
    scores: dict[CellKey, float]
    sds: dict[CellKey, float] = {}
    metric: str | None = None
    unit: Unit = "case"
    lower_is_better: bool = False
    has_test_results: bool = False
    unscored: frozenset[CellKey] = frozenset()

    @property
    def real_rows(self) -> list[Row]:
        """The problems that are not null."""
        return [row for row in self.grid.rows if not row.info.is_null]

    @property
    def null_rows(self) -> list[Row]:
        """The null problems, whose classes are arbitrary. They enter no mean or rank."""
        return [row for row in self.grid.rows if row.info.is_null]

    @cached_property
    def dev_rows(self) -> list[Row]:
        """The rows that were run with `--dev`, if there are also test results. They enter no mean, rank or test."""
        tested = (row for row in self.real_rows if not row.setting.dev and not self.grid.is_dev)
        rivals = [column for column in self.grid.columns if not column.info.dummy]
        if self.has_test_results or any((row, column) in self.scores for row in tested for column in rivals):
            return [row for row in self.grid.rows if row.setting.dev]
        return []

    @cached_property
    def eligible(self) -> list[Row]:
        """The problems that may enter a mean, rank or test."""
        return [row for row in self.real_rows if row not in self.dev_rows]

    @cached_property
    def covered(self) -> list[Row]:
        """The problems behind every mean, rank and test: those on which each ranked classifier has a score."""
        if not self.ranked:
            return []
        return [row for row in self.eligible if all((row, column) in self.scores for column in self.ranked)]

    @cached_property
    def families(self) -> list[list[Row]]:
        """The covered problems, grouped so that those which share their texts count once in ranks and tests."""
        families: dict[str, list[Row]] = {}
        for row in self.covered:
            families.setdefault(row.family, []).append(row)
        return list(families.values())

    @cached_property
    def suites(self) -> dict[str | None, Self]:
        """Each suite that has a real problem, as a table of its own. A user's own problems are under None."""
        tables = {}
        for suite in dict.fromkeys(row.info.suite for row in self.real_rows):
            rows = [row for row in self.grid.rows if row.info.suite == suite]
            tables[suite] = replace(self, grid=replace(self.grid, rows=rows), has_test_results=bool(self.dev_rows))
        return tables

    @cached_property
    def unseen(self) -> list[Row]:
        """The covered problems that are not for development, if the table is of one suite and covers both kinds."""
        rows = [row for row in self.covered if not row.is_dev_problem]
        return rows if len(self.suites) == 1 and len(rows) < len(self.covered) and not self.grid.is_dev else []

    @cached_property
    def ranked(self) -> list[Column]:
        """The classifiers that are ranked, in alphabetical order. A dummy never is, nor is one without any score.

        One that the user named always is, even if that narrows the comparison. Any other is ranked only if it has a
        score on all the problems of the widest comparison that can be made.
        """
        scored = {column: rows for column, rows in self.scored_rows.items() if rows}
        named = [rows for column, rows in scored.items() if column in self.grid.named]
        allowed = frozenset(self.eligible).intersection(*named)
        widest = _widest(allowed & self.grid.baseline_rows or allowed, scored, self.grid.named)
        return sorted((column for column, rows in scored.items() if widest <= rows), key=lambda column: column.name)

    @property
    def unranked(self) -> list[Column]:
        """The classifiers that are not ranked because they lack scores."""
        return [column for column in self.columns if column in self.scored_rows and column not in self.ranked]

    @cached_property
    def scored_rows(self) -> dict[Column, frozenset[Row]]:
        """The eligible problems on which each classifier, besides the dummies, has a score."""
        columns = (column for column in self.grid.columns if not column.info.dummy)
        return {column: frozenset(row for row in self.eligible if (row, column) in self.scores) for column in columns}

    @cached_property
    def best_first(self) -> list[Column]:
        """The ranked classifiers in order of mean rank. A tie goes to the better mean score."""
        if not self.covered:
            return self.ranked
        means = {column: round(self._signed_mean(self.covered, column), 12) for column in self.ranked}
        return sorted(self.ranked, key=lambda column: (self.mean_ranks[column], -means[column]))

    @property
    def leaders(self) -> list[Column]:
        """The classifiers that have the best mean rank."""
        best = min(self.mean_ranks.values(), default=None)
        return [column for column in self.best_first if self.covered and self.mean_ranks[column] == best]

    @cached_property
    def columns(self) -> list[Column]:
        """All the classifiers as they are shown: in the user's order, or else best first and with dummies last."""
        if self.grid.order_is_chosen:
            return self.grid.columns
        unranked = (column for column in self.grid.columns if column not in self.ranked)
        return self.best_first + sorted(unranked, key=lambda column: (column.info.dummy, column.name))

    @cached_property
    def by_family(self) -> dict[Column, Floats]:
        """Each ranked classifier's mean score in each family, negated if lower is better."""
        return {
            column: np.array([self._signed_mean(family, column) for family in self.families]) for column in self.ranked
        }

    @cached_property
    def family_matrix(self) -> Floats:
        """The scores of `by_family`, with a row for each family and a column for each ranked classifier."""
        return np.array(list(self.by_family.values())).T

    @cached_property
    def ranks(self) -> dict[CellKey, float]:
        """Each ranked classifier's rank on each covered problem, where 1 is best."""
        scores = np.array([[self._signed_mean([row], column) for column in self.ranked] for row in self.covered])
        return {
            (row, column): float(rank)
            for row, ranks in zip(self.covered, across.ranks(scores), strict=True)
            for column, rank in zip(self.ranked, ranks, strict=True)
        }

    @cached_property
    def mean_ranks(self) -> dict[Column, float]:
        """Each ranked classifier's mean rank over the families."""
        if not self.covered:
            return {}
        return dict(zip(self.ranked, across.ranks(self.family_matrix).mean(axis=0).tolist(), strict=True))

    @cached_property
    def lowest(self) -> float:
        """The worst score that the metric can give on any of the problems."""
        return min((entry_of(row.info, self.metric).lowest for row in self.grid.rows if self.metric), default=0)

    @property
    def widest_gap(self) -> float:
        """The most by which two scores can differ, beyond which no interval of a difference should go."""
        return 1.0 - self.lowest if self.metric else np.inf

    def mean_score(self, column: Column, kind: str | None = None) -> float | None:
        """Return a ranked classifier's mean over the covered problems, or over those of one kind.

        The mean is over problems and not families, so that a reader of the table can work it out.
        """
        if column not in self.mean_ranks:
            return None
        return fmean(self.scores[row, column] for row in self.covered if kind in (None, row.info.kind))

    def unseen_mean(self, column: Column) -> float | None:
        """Return a ranked classifier's mean over the `unseen` problems, if there are any."""
        if column not in self.mean_ranks or not self.unseen:
            return None
        return fmean(self.scores[row, column] for row in self.unseen)

    def mean_accuracy(self, column: Column) -> float | None:
        """Return a ranked classifier's plain accuracy, averaged over the covered problems, whatever the metric."""
        return self._mean_accuracies.get(column)

    @cached_property
    def _mean_accuracies(self) -> dict[Column, float]:
        return {
            column: fmean(mean_over_seeds(self.grid.results[row, column], "accuracy") for row in self.covered)
            for column in (self.mean_ranks if self.metric else ())
        }

    def results_in(self, row: Row, column: Column) -> list[Result]:
        """Return the results in one cell, unless the metric can't score them."""
        return [] if (row, column) in self.unscored else self.grid.results.get((row, column), [])

    def results_on(self, row: Row) -> dict[Column, list[Result]]:
        """Return the results on one problem, by classifier."""
        return {column: found for column in self.columns if (found := self.results_in(row, column))}

    def results_of(self, column: Column) -> dict[Row, list[Result]]:
        """Return one classifier's results, by problem."""
        return {row: found for row in self.grid.rows if (found := self.results_in(row, column))}

    def is_shipped(self, column: Column) -> bool:
        """Return whether any of the classifier's results is one that ships with tbench."""
        return any((row, column) in self.grid.shipped for row in self.grid.rows)

    @cached_property
    def timing(self) -> Timing:
        """The times from one machine, with totals over the covered problems, or over all if none is."""
        return Timing(self.grid, self.covered or self.grid.rows, self.columns)

    def unanswered(self, column: Column) -> int:
        """Count the cases to which the classifier gave no answer, over all problems and seeds."""
        return sum(result.unanswered for cell in self.results_of(column).values() for result in cell)

    def _signed_mean(self, rows: Iterable[Row], column: Column) -> float:
        """Return the mean score on these problems, negated if lower is better."""
        mean = fmean(self.scores[row, column] for row in rows)
        return -mean if self.lower_is_better else mean


def _widest(allowed: frozenset[Row], scored: dict[Column, frozenset[Row]], named: frozenset[Column]) -> frozenset[Row]:
    """Return the largest set of allowed problems that two or more classifiers share, including all the named ones.

    The settings of one problem count once. A tie goes to the problems that more classifiers have. A named classifier
    that shares no problem with another keeps its own.
    """
    others = [rows for column, rows in scored.items() if column not in named]
    still_needed = max(0, 2 - (len(scored) - len(others)))
    shared = dict.fromkeys(allowed.intersection(*group) for group in combinations(others, still_needed))

    def width(rows: frozenset[Row]) -> tuple[int, int, int, list[str]]:
        classifiers = sum(rows <= own for own in scored.values())
        return len({row.problem for row in rows}), classifiers, len(rows), sorted(row.name for row in rows)

    widest = max(shared, key=width, default=frozenset())
    return widest or (allowed if len(others) < len(scored) else frozenset())


def score_table(grid: Grid, metric: str = OFFICIAL, unit: Unit = "case") -> ScoreTable:
    """Score the grid's results by a metric. With the unit `work`, each test work counts as one case."""
    check_metric(metric)
    if unit not in get_args(Unit):
        raise TbenchError(f"Unknown unit '{unit}'. {suggest(unit, get_args(Unit))}")
    if unit == "work":
        grid = replace(grid, results={cell: list(map(_by_work, results)) for cell, results in grid.results.items()})
    return _scored(grid, common_metric((row.info for row in grid.rows), metric), unit)


def in_other_metrics(table: ScoreTable) -> list[ScoreTable]:
    """Return the table scored by each other metric that a reader of the page can switch to."""
    if not table.metric:
        return []
    offered = [name for name, entry in METRICS.items() if not entry.takes_class]
    with suppress(TbenchError):  # A later release may have stored a metric that this one lacks.
        offered.append(common_metric((row.info for row in table.grid.rows), OFFICIAL))
    tables = []
    for metric in dict.fromkeys(offered):
        if metric != table.metric:
            with suppress(TbenchError):  # An official metric may be of a class that has no test case.
                tables.append(_scored(table.grid, metric, table.unit))
    return [each for each in tables if each.unscored <= table.unscored]


def mean_over_seeds(results: Sequence[Result], metric: str) -> float:
    """Return the score of one cell, whose results differ only in their seeds."""
    return fmean(result.score(metric) for result in results)


def _scored(grid: Grid, metric: str, unit: Unit) -> ScoreTable:
    shown = set(grid.rows)
    unscored = frozenset(cell for cell, own in grid.results.items() if any(r.lacks_scores_for(metric) for r in own))
    by_seed = {
        (row, column): [result.score(metric) for result in results]
        for (row, column), results in grid.results.items()
        if row in shown and (row, column) not in unscored
    }
    means = {cell: fmean(scores) for cell, scores in by_seed.items()}
    sds = {cell: stdev(scores) for cell, scores in by_seed.items() if len(scores) > 1}
    return ScoreTable(grid, means, sds, metric, unit, unscored=unscored)


def _by_work(result: Result) -> Result:
    """Make each test work one case. Training accuracy is known only by case, so it is dropped."""
    return replace(result, cases=by_work(result.cases), train_accuracy=None)
