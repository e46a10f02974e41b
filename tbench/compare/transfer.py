"""What each classifier loses when it is tested in a domain that it has not seen.

The loss is its score under `mixed-domains` less that under `across-domains`, which tests the same works.
"""

import math
from collections.abc import Sequence
from functools import cached_property
from statistics import fmean

from msgspec import Struct
from msgspec.structs import replace

from tbench.compare.grid import Column, Row, paired_rows
from tbench.compare.scores import ScoreTable
from tbench.compare.within import difference_by_work
from tbench.errors import TbenchError
from tbench.metrics import metric_of
from tbench.results.record import Result, some_cases
from tbench.stats.intervals import Interval


class DomainScore(Struct, frozen=True):
    """The scores on one domain's works under each protocol. They are None if the metric has no value there."""

    domain: str
    mixed: float | None
    across: float | None


class Loss(Struct, frozen=True):
    """One classifier's loss on one problem. These are the fields of the report's JSON."""

    problem: str
    classifier: str
    mixed: float
    across: float
    loss: float
    interval: Interval | None
    p: float | None
    metric: str
    domains: list[DomainScore]


class MeanLoss(Struct, frozen=True):
    """One classifier's mean scores over the problems."""

    mixed: float
    across: float

    @property
    def loss(self) -> float:
        return self.mixed - self.across


class RowPair(Struct, frozen=True):
    """A problem under both protocols."""

    mixed: Row
    across: Row

    @property
    def name(self) -> str:
        """The problem's name, with all its marks but that of the protocol."""
        info = self.across.info
        marks = (mark for mark in info.variant.split(", ") if mark != self.across.setting.protocol)
        return replace(info, variant=", ".join(marks)).full_name


class Transfer(Struct, frozen=True, dict=True):
    """The losses in a table of scores, with intervals at the level `alpha`. Each is computed when it is needed."""

    table: ScoreTable
    alpha: float

    @cached_property
    def columns(self) -> dict[RowPair, list[Column]]:
        """The problems that have been run under both protocols, each with the classifiers that have both results."""
        found = {}
        for mixed, across in paired_rows(self.table.grid.rows):
            ours, theirs = self.table.results_on(mixed), self.table.results_on(across)
            if both := [each for each in ours if each in theirs and _are_of_same_works(ours[each], theirs[each])]:
                found[RowPair(mixed, across)] = both
        return found

    @cached_property
    def covered(self) -> list[RowPair]:
        """The problems behind the means: those on which every ranked classifier has a loss."""
        table = self.table
        return [
            pair
            for pair, columns in self.columns.items()
            if pair.across in table.covered and set(table.ranked) <= set(columns)
        ]

    @cached_property
    def means(self) -> dict[Column, MeanLoss]:
        """Each ranked classifier's means over the covered problems, with the best score across domains first."""
        scores = self.table.scores
        means = {
            column: MeanLoss(
                fmean(scores[pair.mixed, column] for pair in self.covered),
                fmean(scores[pair.across, column] for pair in self.covered),
            )
            for column in (self.table.ranked if self.covered else [])
        }
        return dict(sorted(means.items(), key=lambda item: -item[1].across))

    def mean_interval(self, column: Column) -> Interval | None:
        """Return the interval of a mean loss, with the problems and their domains taken as given.

        Families are independent, so their margins add as squares. Those within a family are simply added.
        """
        margins: dict[str, float] = {}
        for pair in self.covered:
            loss = self.losses[pair][column]
            if not loss.interval:
                return None
            margin = max(loss.loss - loss.interval[0], loss.interval[1] - loss.loss)
            margins[pair.across.family] = margins.get(pair.across.family, 0) + margin
        mean, margin = self.means[column].loss, math.hypot(*margins.values()) / len(self.covered)
        return max(mean - margin, -self.table.widest_gap), min(mean + margin, self.table.widest_gap)

    @cached_property
    def losses(self) -> dict[RowPair, dict[Column, Loss]]:
        """Every loss, by problem and classifier."""
        return {pair: {each: self._loss(pair, each) for each in columns} for pair, columns in self.columns.items()}

    def _loss(self, pair: RowPair, column: Column) -> Loss:
        table = self.table
        assert table.metric
        metric = metric_of(pair.across.info, table.metric)
        mixed, across = (table.grid.results[row, column] for row in (pair.mixed, pair.across))
        difference = difference_by_work(mixed, across, metric, self.alpha)
        works: dict[str, set[str]] = {domain: set() for domain in across[0].domains}
        for result in across:
            for work, fold in zip(result.cases.work, result.cases.fold, strict=True):
                works[result.domains[fold]].add(work)
        scores = table.scores[pair.mixed, column], table.scores[pair.across, column]
        return Loss(
            pair.name,
            column.name,
            *scores,
            loss=scores[0] - scores[1],
            interval=difference.interval if difference else None,
            p=difference.p if difference else None,
            metric=metric,
            domains=[
                DomainScore(domain, _score_on(names, mixed, metric), _score_on(names, across, metric))
                for domain, names in works.items()
            ],
        )


def _are_of_same_works(mixed: Sequence[Result], across: Sequence[Result]) -> bool:
    """Return whether two cells test the same works. A table in memory may have changed between their runs."""
    first, second = (
        {work for result in results for work in zip(result.cases.work, result.cases.label, strict=True)}
        for results in (mixed, across)
    )
    return first == second and (mixed[0].sketch, mixed[0].domains) == (across[0].sketch, across[0].domains)


def _score_on(works: set[str], results: Sequence[Result], metric: str) -> float | None:
    """Return the mean score on some works, or None if the metric is undefined there, as for a class that they lack."""
    parts = (some_cases(result, [work in works for work in result.cases.work]) for result in results)
    try:
        scores = [part.score(metric) for part in parts if part]
    except TbenchError:
        return None
    return fmean(scores) if scores else None
