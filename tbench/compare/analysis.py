"""One test's findings on pairs of classifiers. The verdict, the bars and the bold all come from the same contest.

The statistics of a comparison. Each is computed once, when it is first needed.

Dummies enter no test, and null problems only their own.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Literal, Self

from msgspec import Struct
from msgspec.structs import replace

from tbench.compare.grid import Column, Row
from tbench.compare.scores import ScoreTable
from tbench.compare.within import Cells, NullVerdict, ProblemAnalysis, analyse_nulls, analyse_problem
from tbench.stats import across
from tbench.stats.paired import holm, pairs

Finding = Literal["better", "worse", "no evidence"]
_OPPOSITE: dict[Finding, Finding] = {"better": "worse", "worse": "better", "no evidence": "no evidence"}


class PairTest(Struct, frozen=True):
    """Seen from `first`: a positive `difference` is in its favour. The `interval` is not corrected for other pairs.

    `wins_ties_losses` is its wins, ties and losses over families.
    """

    first: Column
    second: Column
    difference: float
    interval: tuple[float, float] | None
    p: float
    holm_p: float
    finding: Finding
    wins_ties_losses: tuple[int, int, int] | None = None

    def swapped(self) -> Self:
        return replace(
            self,
            first=self.second,
            second=self.first,
            difference=-self.difference,
            interval=self.interval and (-self.interval[1], -self.interval[0]),
            finding=_OPPOSITE[self.finding],
            wins_ties_losses=self.wins_ties_losses and self.wins_ties_losses[::-1],
        )


@dataclass(frozen=True)
class PairwiseTests:
    """`order` is best first."""

    test: str
    order: Sequence[Column]
    pair_tests: Sequence[PairTest]

    @cached_property
    def _by_pair(self) -> dict[tuple[Column, Column], PairTest]:
        return {
            (each.first, each.second): each
            for pair_test in self.pair_tests
            for each in (pair_test, pair_test.swapped())
        }

    def between(self, first: Column, second: Column) -> PairTest | None:
        """None if the pair was not tested."""
        return self._by_pair.get((first, second))

    def tests_of(self, column: Column) -> list[PairTest]:
        return [pair_test for rival in self.order if (pair_test := self.between(column, rival))]

    def not_worse_than(self, column: Column) -> list[Column]:
        """The column, and those that were tested against it and not found worse."""
        return [column, *(pair_test.second for pair_test in self.tests_of(column) if pair_test.finding != "better")]

    @property
    def is_of_all_pairs(self) -> bool:
        return all(self.between(*pair) for pair in combinations(self.order, 2))

    @cached_property
    def groups(self) -> list[list[Column]]:
        """Each longest run of neighbours in which every pair was tested, and none told apart."""
        groups: list[list[Column]] = []
        for start, column in enumerate(self.order):
            group = [column]
            for candidate in self.order[start + 1 :]:
                pair_tests = (self.between(member, candidate) for member in group)
                if not all(pair_test and pair_test.finding == "no evidence" for pair_test in pair_tests):
                    break
                group.append(candidate)
            if len(group) > 1 and not (groups and group[-1] in groups[-1]):
                groups.append(group)
        return groups


def pairwise_across(table: ScoreTable, alpha: float, focus: Column | None) -> PairwiseTests:
    order = table.best_first
    chosen = [(order[one], order[other]) for one, other in pairs(len(order), order.index(focus) if focus else None)]
    scores = [(table.by_family[first], table.by_family[second]) for first, second in chosen]
    p_values = [across.wilcoxon(*both) for both in scores]
    pair_tests = []
    for pair, both, p, holm_p in zip(chosen, scores, p_values, holm(p_values), strict=True):
        difference, interval = across.mean_difference(*both, alpha)
        if interval and table.metric:  # Student's can reach further than two shares can differ.
            interval = max(interval[0], -1.0), min(interval[1], 1.0)
        finding = _finding(across.signed_ranks(*both).sum(), holm_p, alpha)
        pair_tests.append(PairTest(*pair, difference, interval, p, holm_p, finding, across.wins_ties_losses(*both)))
    return PairwiseTests("Wilcoxon signed-rank test", order, pair_tests)


def pairwise_within(within: ProblemAnalysis, order: Sequence[Column], alpha: float) -> PairwiseTests | None:
    if not within.test_method:
        return None
    columns = {column.name: column for column in order}
    pair_tests = [
        PairTest(
            columns[pair.first],
            columns[pair.second],
            pair.difference,
            pair.interval,
            pair.p,
            pair.holm_p,
            _finding(pair.difference, pair.holm_p, alpha),
        )
        for pair in within.pairs
    ]
    return PairwiseTests(within.test_method.name, order, pair_tests)


def _finding(direction: float, holm_p: float, alpha: float) -> Finding:
    if holm_p > alpha:
        return "no evidence"
    return "better" if direction > 0 else "worse"


class RankTests(Struct, frozen=True):
    """Friedman's and Nemenyi's tests, which are reported but decide nothing."""

    friedman: across.Friedman
    critical_difference: float
    nemenyi_groups: list[list[Column]]


@dataclass(frozen=True)
class Analysis:
    """`origin` is the analysis that this one was made from, with `of`."""

    table: ScoreTable
    alpha: float
    focus: Column | None = None
    origin: "Analysis | None" = None

    @property
    def why_untestable(self) -> str | None:
        """Why the classifiers can't be tested across problems, if so."""
        if len(self.table.ranked) < 2:
            return "that needs two classifiers, besides dummies, with scores on a problem that is not null"
        if len(self.table.covered) < 2:
            return "that needs two problems, besides null ones, on which every classifier has a score"
        if len(self.table.families) < 2:
            return "these problems share their texts, and so count as one"
        return None

    @cached_property
    def pairwise(self) -> PairwiseTests | None:
        """The one test that tells the story: across problems, or else within the only one."""
        if not self.why_untestable:
            return pairwise_across(self.table, self.alpha, self.focus)
        if len(self.table.covered) == 1:
            return self.pairwise_by_problem.get(self.table.covered[0])
        return None

    @property
    def reference(self) -> Column | None:
        """The one that is set against each other."""
        return self.focus or next(iter(self.table.leaders), None)

    @property
    def headline_test(self) -> PairTest | None:
        """Between the reference and the best of the others."""
        return next(iter(self.pairwise.tests_of(self.reference)), None) if self.pairwise and self.reference else None

    @property
    def top_group(self) -> list[Column]:
        """The leader, and those that the contest does not find worse than it."""
        return self.pairwise.not_worse_than(self.table.best_first[0]) if self.pairwise else []

    @property
    def smallest_attainable_p(self) -> float | None:
        if self.why_untestable or not self.pairwise:
            return None
        return across.smallest_attainable_p(len(self.table.families), len(self.pairwise.pair_tests))

    @property
    def is_underpowered(self) -> bool:
        """Whether no scores at all could make a pair differ."""
        return (self.smallest_attainable_p or 0) > self.alpha

    @cached_property
    def rank_tests(self) -> RankTests | None:
        if self.why_untestable:
            return None
        table = self.table
        difference = across.critical_difference(len(table.ranked), len(table.families), self.alpha)
        runs = across.nemenyi_groups([table.mean_ranks[column] for column in table.best_first], difference)
        groups = [table.best_first[first : last + 1] for first, last in runs]
        return RankTests(across.friedman(table.matrix), difference, groups)

    def nemenyi_tells_apart(self, pair_test: PairTest) -> bool:
        ranks, tests = self.table.mean_ranks, self.rank_tests
        return tests is not None and abs(ranks[pair_test.first] - ranks[pair_test.second]) > tests.critical_difference

    @cached_property
    def nulls(self) -> list[NullVerdict]:
        if not self.table.metric:
            return []
        origin = self.origin
        if origin and (origin.table.metric, origin.table.null_rows) == (self.table.metric, self.table.null_rows):
            return origin.nulls
        return analyse_nulls(
            {row.name: self._cells(row) for row in self.table.null_rows}, self.table.metric, self.alpha
        )

    @cached_property
    def within(self) -> dict[Row, ProblemAnalysis]:
        table, focus = self.table, self.focus.name if self.focus else None
        tested = [column.name for column in table.best_first]
        return {
            row: analyse_problem(row.name, cells, table.metric, self.alpha, tested, focus)
            for row in table.real_rows + table.null_rows
            if table.metric and (cells := self._cells(row))
        }

    @cached_property
    def pairwise_by_problem(self) -> dict[Row, PairwiseTests]:
        by_problem = {
            row: pairwise_within(each, self.table.best_first, self.alpha) for row, each in self.within.items()
        }
        return {row: pairwise for row, pairwise in by_problem.items() if pairwise}

    def findings_by_problem(self, column: Column) -> dict[Column, Counter[Finding]]:
        """Against each rival, where there are several problems but too few to test even one pair across them."""
        table = self.table
        if len(table.covered) < 2 or across.smallest_attainable_p(len(table.families), 1) <= self.alpha:
            return {}
        findings: dict[Column, Counter[Finding]] = {}
        for pairwise in filter(None, map(self.pairwise_by_problem.get, table.covered)):
            for pair_test in pairwise.tests_of(column):
                findings.setdefault(pair_test.second, Counter())[pair_test.finding] += 1
        return findings

    def with_table(self, table: ScoreTable) -> "Analysis":
        """The same question, put to other scores of the same columns."""
        return Analysis(table, self.alpha, self.focus if self.focus in table.ranked else None, self)

    def _cells(self, row: Row) -> Cells:
        return {column.name: results for column, results in self.table.results_on(row).items()}
