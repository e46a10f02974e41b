"""Which classifiers are as good as each other, to within a margin: across the problems, and within each of them.

The pairs, works and families are those of the tests for a difference.
"""

import math
from collections.abc import Mapping
from functools import cached_property
from statistics import fmean
from typing import Literal, Self

from msgspec import Struct
from msgspec.structs import replace

from tbench.compare.grid import Column, Row
from tbench.compare.scores import ScoreTable
from tbench.compare.within import leads_by_work
from tbench.stats import across
from tbench.stats.equivalence import Lead, holm_for_two_sides
from tbench.stats.intervals import Interval
from tbench.stats.paired import pairs_to_test

Finding = Literal["equivalent", "no worse", "worse", "inconclusive"]
_Pair = tuple[Column, Column]


class EquivalenceTest(Struct, frozen=True):
    """The two one-sided tests of a pair, seen from the `first`. The `interval` is not corrected for the other pairs.

    `holm_p` has the corrected p-values against the first being worse by the margin or more, and being better by it.
    They are 1, and there is no interval, if nothing shows how much the difference varies.
    """

    first: Column
    second: Column
    difference: float
    interval: Interval | None
    holm_p: tuple[float, float]

    def swapped(self) -> Self:
        """Return the same tests, seen from the second classifier."""
        return replace(
            self,
            first=self.second,
            second=self.first,
            difference=-self.difference,
            interval=self.interval and (-self.interval[1], -self.interval[0]),
            holm_p=(self.holm_p[1], self.holm_p[0]),
        )


class Equivalence(Struct, frozen=True, dict=True):
    """The tests of equivalence to within so many `points`, at the level `alpha`. Each is computed when it is needed."""

    table: ScoreTable
    points: float
    alpha: float
    focus: Column | None = None

    @cached_property
    def margin(self) -> float:
        """The margin on the scale of the scores. A point is a hundredth, unless a file's scores are not fractions."""
        return self.points / 100 if all(abs(score) <= 1 for score in self.table.scores.values()) else self.points

    @property
    def is_across_problems(self) -> bool:
        """Whether the overall tests are over families of problems, and not over the works of the only problem."""
        return len(self.table.families) > 1

    @cached_property
    def overall(self) -> list[EquivalenceTest]:
        """The tests on which the verdict rests: those across the problems, or else those within the only problem."""
        if self.is_across_problems:
            return self._tests({pair: self._lead_across(pair) for pair in self._pairs})
        return self.by_problem.get(self.table.covered[0], []) if len(self.table.covered) == 1 else []

    @cached_property
    def by_problem(self) -> dict[Row, list[EquivalenceTest]]:
        """The tests within each problem on which any pair can be tested."""
        return {row: self._tests(leads) for row, leads in self._leads_within.items() if leads}

    def finding(self, test: EquivalenceTest) -> Finding:
        """Say what the tests show of the first classifier. It is worse if the whole interval is beyond the margin."""
        is_no_worse, is_no_better = (p <= self.alpha for p in test.holm_p)
        if is_no_worse:
            return "equivalent" if is_no_better else "no worse"
        return "worse" if test.interval and test.interval[1] < -self.margin else "inconclusive"

    @property
    def _pairs(self) -> list[_Pair]:
        return pairs_to_test(self.table.best_first, self.focus)

    @cached_property
    def _leads_within(self) -> dict[Row, dict[_Pair, Lead]]:
        table = self.table
        if not table.metric:
            return {}
        return {row: leads_by_work(table.results_on(row), self._pairs, table.metric) for row in table.eligible}

    def _lead_across(self, pair: _Pair) -> Lead:
        """Return the mean lead over the families.

        If it is the same in all, as between two classifiers that always agree, the problems' works give its error.
        """
        families = self.table.families
        lead = across.mean_lead(*(self.table.by_family[column] for column in pair))
        if lead.standard_error or not all(pair in self._leads_within.get(row, {}) for row in self.table.covered):
            return lead
        errors = (fmean(self._leads_within[row][pair].standard_error for row in family) for family in families)
        return replace(lead, standard_error=math.hypot(*errors) / len(families))

    def _tests(self, leads: Mapping[_Pair, Lead]) -> list[EquivalenceTest]:
        raw = [lead.one_sided_p_values(self.margin) if lead.standard_error else (1.0, 1.0) for lead in leads.values()]
        return [
            EquivalenceTest(*pair, lead.value, self._interval(lead), holm_p)
            for (pair, lead), holm_p in zip(leads.items(), holm_for_two_sides(raw), strict=True)
        ]

    def _interval(self, lead: Lead) -> Interval | None:
        if not lead.standard_error:
            return None
        low, high = lead.interval(self.alpha)
        return max(low, -self.table.widest_gap), min(high, self.table.widest_gap)


def tests_of(column: Column, tests: list[EquivalenceTest]) -> list[EquivalenceTest]:
    """Return those of the tests that concern a classifier, seen from it."""
    return [test if test.first == column else test.swapped() for test in tests if column in (test.first, test.second)]
