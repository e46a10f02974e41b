"""The statistics of a whole comparison: which classifiers differ, across the problems and within each of them.

A report's verdict, its bold and the bars of its diagram all come from one set of pairwise tests, so they can't
disagree. Dummies enter no test, nor do dev results beside test results. Null problems enter only their own.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import combinations
from typing import Literal, Self

from msgspec import Struct
from msgspec.structs import replace

from tbench.compare.equivalence import Equivalence
from tbench.compare.grid import Column, Row
from tbench.compare.scores import ScoreTable
from tbench.compare.transfer import Transfer
from tbench.compare.within import Cells, NullVerdict, ProblemAnalysis, analyse_nulls, analyse_problem
from tbench.stats import across
from tbench.stats.intervals import Interval
from tbench.stats.paired import holm, pairs_to_test

Finding = Literal["better", "worse", "no evidence"]
_OPPOSITE: dict[Finding, Finding] = {"better": "worse", "worse": "better", "no evidence": "no evidence"}


class PairTest(Struct, frozen=True):
    """The test of two classifiers, seen from the `first`: a positive `difference` is in its favour.

    The `interval` is not corrected for the other pairs. `wins_ties_losses` counts families of problems, and is None
    for a test within one problem.
    """

    first: Column
    second: Column
    difference: float
    interval: Interval | None
    p: float
    holm_p: float
    finding: Finding
    wins_ties_losses: tuple[int, int, int] | None = None

    def swapped(self) -> Self:
        """Return the same test, seen from the second classifier."""
        return replace(
            self,
            first=self.second,
            second=self.first,
            difference=-self.difference,
            interval=self.interval and (-self.interval[1], -self.interval[0]),
            finding=_OPPOSITE[self.finding],
            wins_ties_losses=self.wins_ties_losses and self.wins_ties_losses[::-1],
        )


class PairwiseTests(Struct, frozen=True, dict=True):
    """The findings of one `test` on pairs of classifiers. `order` lists the classifiers, best first."""

    test: str
    order: Sequence[Column]
    pair_tests: Sequence[PairTest]

    def between(self, first: Column, second: Column) -> PairTest | None:
        """Return the test of a pair, seen from the first, or None if the pair was not tested."""
        return self._by_pair.get((first, second))

    def tests_of(self, column: Column) -> list[PairTest]:
        """Return a classifier's tests against the others, from the best of them to the worst."""
        return [pair_test for other in self.order if (pair_test := self.between(column, other))]

    @property
    def is_of_all_pairs(self) -> bool:
        """Whether every pair was tested."""
        return all(self.between(*pair) for pair in combinations(self.order, 2))

    @cached_property
    def groups(self) -> list[list[Column]]:
        """The homogeneous groups: each longest run of neighbours in which every pair was tested, and none differs."""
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

    @cached_property
    def _by_pair(self) -> dict[tuple[Column, Column], PairTest]:
        both_ways = [*self.pair_tests, *(pair_test.swapped() for pair_test in self.pair_tests)]
        return {(pair_test.first, pair_test.second): pair_test for pair_test in both_ways}


class RankTests(Struct, frozen=True):
    """Friedman's and Nemenyi's tests of the mean ranks, which are reported but decide nothing."""

    friedman: across.Friedman
    critical_difference: float
    nemenyi_groups: list[list[Column]]


class Analysis(Struct, frozen=True, dict=True):
    """The tests of a table of scores at the level `alpha`. Each is computed once, when it is first needed.

    With a `focus`, only that classifier's pairs are tested. With `equivalence_points`, they are tested for
    equivalence too. `parent` is the analysis from which `with_table` made this one, and whose slow tests of the null
    problems it may reuse.
    """

    table: ScoreTable
    alpha: float
    focus: Column | None = None
    equivalence_points: float | None = None
    parent: "Analysis | None" = None

    def with_table(self, table: ScoreTable) -> "Analysis":
        """Return the same analysis of other scores of these classifiers, such as by another metric or on one suite."""
        return replace(self, table=table, focus=self.focus if self.focus in table.ranked else None, parent=self)

    @property
    def why_untestable(self) -> str | None:
        """The reason why the classifiers can't be tested across problems, or None if they can."""
        if len(self.table.ranked) < 2:
            return "that needs two classifiers, besides dummies, with scores on a problem that is not null"
        if len(self.table.covered) < 2:
            return "that needs two problems, besides null ones, on which every classifier has a score"
        if len({row.problem for row in self.table.covered}) < 2:
            return "these scores are all of one problem"
        if len(self.table.families) < 2:
            return "these problems share their texts, and so count as one"
        return None

    @cached_property
    def pairwise(self) -> PairwiseTests | None:
        """The tests on which the verdict rests: those across the problems, or else those within the only problem."""
        if not self.why_untestable:
            return _pairwise_across(self.table, self.alpha, self.focus)
        if len(self.table.covered) == 1:
            return self.pairwise_by_problem.get(self.table.covered[0])
        return None

    @property
    def reference(self) -> Column | None:
        """The classifier that a report sets against each of the others: the focus, or else the best."""
        return self.focus or next(iter(self.table.leaders), None)

    @property
    def headline_test(self) -> PairTest | None:
        """The test between the reference and the best of the others."""
        if not self.pairwise or not self.reference:
            return None
        return next(iter(self.pairwise.tests_of(self.reference)), None)

    @property
    def smallest_attainable_p(self) -> float | None:
        """The corrected p that a classifier would get across the problems if it won on all of them."""
        if self.why_untestable or not self.pairwise:
            return None
        return across.smallest_attainable_p(len(self.table.families), len(self.pairwise.pair_tests))

    @property
    def is_underpowered(self) -> bool:
        """Whether the problems are so few that no scores at all could make a pair differ."""
        return (self.smallest_attainable_p or 0) > self.alpha

    @cached_property
    def rank_tests(self) -> RankTests | None:
        """Friedman's and Nemenyi's tests, if the classifiers can be tested across problems."""
        if self.why_untestable:
            return None
        table = self.table
        difference = across.critical_difference(len(table.ranked), len(table.families), self.alpha)
        spans = across.nemenyi_groups([table.mean_ranks[column] for column in table.best_first], difference)
        groups = [table.best_first[first : last + 1] for first, last in spans]
        return RankTests(across.friedman(table.family_matrix), difference, groups)

    @cached_property
    def within(self) -> dict[Row, ProblemAnalysis]:
        """Each problem's own statistics. Scores from a file have none, since they come without predictions."""
        table = self.table
        if not table.metric:
            return {}
        tested, focus = [column.name for column in table.best_first], self.focus.name if self.focus else None
        return {
            row: analyse_problem(
                row.name, cells, table.metric, self.alpha, [] if row in table.dev_rows else tested, focus
            )
            for row in table.real_rows + table.null_rows
            if (cells := self._cells(row))
        }

    @cached_property
    def pairwise_by_problem(self) -> dict[Row, PairwiseTests]:
        """The tests within each problem on which any pair was tested."""
        return {
            row: pairwise
            for row, within in self.within.items()
            if (pairwise := _pairwise_within(within, self.table.best_first, self.alpha))
        }

    def findings_by_problem(self, column: Column) -> dict[Column, Counter[Finding]]:
        """Count the findings within the problems, for this classifier against each other one.

        The counts are given only where there are several problems, but too few to test even one pair across them.
        """
        table = self.table
        if len(table.covered) < 2 or across.smallest_attainable_p(len(table.families), 1) <= self.alpha:
            return {}
        findings: dict[Column, Counter[Finding]] = {}
        for row in table.covered:
            if pairwise := self.pairwise_by_problem.get(row):
                for pair_test in pairwise.tests_of(column):
                    findings.setdefault(pair_test.second, Counter())[pair_test.finding] += 1
        return findings

    @cached_property
    def nulls(self) -> list[NullVerdict]:
        """Whether each classifier scores above chance on each null problem."""
        table, parent = self.table, self.parent
        if not table.metric:
            return []
        if parent and parent.table.metric == table.metric and parent.table.null_rows == table.null_rows:
            return parent.nulls
        problems = {row.name: self._cells(row) for row in table.null_rows if row not in table.dev_rows}
        return analyse_nulls(problems, table.metric, self.alpha)

    @cached_property
    def transfer(self) -> Transfer:
        """The losses on the problems that have been run both across domains and with the domains mixed."""
        return Transfer(self.table, self.alpha)

    @cached_property
    def equivalence(self) -> Equivalence | None:
        """The tests of equivalence, if the user gave a margin."""
        points = self.equivalence_points
        return Equivalence(self.table, points, self.alpha, self.focus) if points else None

    def _cells(self, row: Row) -> Cells:
        return {column.name: results for column, results in self.table.results_on(row).items()}


def _pairwise_across(table: ScoreTable, alpha: float, focus: Column | None) -> PairwiseTests:
    """Test the pairs over the families of problems, by Wilcoxon's signed-rank test with Holm's correction."""
    pairs = pairs_to_test(table.best_first, focus)
    scores = [(table.by_family[first], table.by_family[second]) for first, second in pairs]
    p_values = [across.wilcoxon(*both) for both in scores]
    pair_tests = []
    for pair, both, p, holm_p in zip(pairs, scores, p_values, holm(p_values), strict=True):
        difference, interval = across.mean_difference(*both, alpha)
        interval = interval and (max(interval[0], -table.widest_gap), min(interval[1], table.widest_gap))
        finding = _finding(across.signed_ranks(*both).sum(), holm_p, alpha)
        pair_tests.append(PairTest(*pair, difference, interval, p, holm_p, finding, across.wins_ties_losses(*both)))
    return PairwiseTests("Wilcoxon signed-rank test", table.best_first, pair_tests)


def _pairwise_within(within: ProblemAnalysis, order: Sequence[Column], alpha: float) -> PairwiseTests | None:
    """Put one problem's tests in the same form as those across problems."""
    if not within.test_method:
        return None
    columns = {column.name: column for column in order}
    pair_tests = []
    for pair in within.pairs:
        first, second = columns[pair.first], columns[pair.second]
        finding = _finding(pair.difference, pair.holm_p, alpha)
        pair_tests.append(PairTest(first, second, pair.difference, pair.interval, pair.p, pair.holm_p, finding))
    return PairwiseTests(within.test_method.name, order, pair_tests)


def _finding(direction: float, holm_p: float, alpha: float) -> Finding:
    if holm_p > alpha:
        return "no evidence"
    return "better" if direction > 0 else "worse"
