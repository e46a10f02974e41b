"""Put a comparison's tables, prose and figures in order."""

from dataclasses import dataclass
from functools import cached_property

from tbench.compare.analysis import Analysis
from tbench.compare.curves import Curve, curves
from tbench.errors import counted
from tbench.reporting.blocks import Block, Figure, Heading, Paragraph, Table, listed, paragraph
from tbench.reporting.figures import curve_figures, curve_table, interval_figures, rank_figures
from tbench.reporting.labels import Labels
from tbench.reporting.prose import methods, verdict
from tbench.reporting.tables import Details, ScoresLayout, null_blocks, pairwise_blocks, published_table, summary_table

_MOST_IN_A_TITLE = 3
_MOST_COLUMNS_WITH_RANKS = 8


@dataclass(frozen=True)
class Document:
    """The fields after `analysis` are the options on what to show."""

    analysis: Analysis
    chosen_title: str | None = None
    times: bool = False
    details: bool = False
    published: bool = False
    transpose: bool = False

    @cached_property
    def labels(self) -> Labels:
        return Labels(self.analysis.table)

    @property
    def title(self) -> str:
        table = self.analysis.table
        who = [column.name for column in table.columns]
        where = [row.name for row in table.grid.rows]
        suites = list(dict.fromkeys(row.info.suite for row in table.grid.rows))
        problems = listed(where) if len(where) <= _MOST_IN_A_TITLE else counted(len(where), "problem")
        if len(where) > _MOST_IN_A_TITLE and all(suites):
            is_few = len(suites) < _MOST_IN_A_TITLE
            problems += f" of {listed(map(self.labels.suite_title, suites))}" if is_few else f" of {len(suites)} suites"
        classifiers = listed(who) if len(who) <= _MOST_IN_A_TITLE else counted(len(who), "classifier")
        return self.chosen_title or f"{classifiers} on {problems}"

    @property
    def verdict(self) -> Paragraph:
        return paragraph(verdict(self.analysis))

    @property
    def summary(self) -> list[Table]:
        table = self.analysis.table
        is_worth_it = len(table.ranked) > 1 and any(len(each.covered) > 1 for each in (table, *table.suites.values()))
        return [summary_table(self.analysis, self.times)] if is_worth_it else []

    def scores(self, is_tight: bool = False, with_problem_tests: bool = True) -> Table:
        """Where room `is_tight`, a table that is wide, or has standard deviations, goes without its ranks."""
        table = self.analysis.table
        has_ranks = not is_tight or (len(table.columns) <= _MOST_COLUMNS_WITH_RANKS and not table.sds)
        block = ScoresLayout(table, self.analysis, self.times, has_ranks, with_problem_tests).block()
        return block.transposed("Classifier") if self.transpose else block

    @property
    def published_tables(self) -> list[Table]:
        return [published_table(self.analysis)] if self.published else []

    @property
    def tests(self) -> list[Block]:
        return [Heading("Tests"), *pairwise_blocks(self.analysis), *null_blocks(self.analysis)]

    @cached_property
    def curves(self) -> list[Curve]:
        return curves(self.analysis.table, self.analysis.alpha) if self.analysis.table.metric else []

    @property
    def curve_tables(self) -> list[Table]:
        return [curve_table(self.curves, self.labels, self.analysis.alpha)] if self.curves else []

    @property
    def overview_figures(self) -> list[Figure]:
        return [*rank_figures(self.analysis), *curve_figures(self.curves, self.labels, self.analysis.alpha)]

    @cached_property
    def figures(self) -> list[Figure]:
        return [*self.overview_figures, *interval_figures(self.analysis)]

    @cached_property
    def problems(self) -> list[Details]:
        return [Details(self.analysis, row) for row in self.analysis.within]

    @property
    def problem_blocks(self) -> list[Block]:
        return [*self.curve_tables, *(block for problem in self.problems for block in problem.blocks())]

    @cached_property
    def methods(self) -> list[Paragraph]:
        return methods(self.analysis, has_curves=bool(self.curves))

    def printed(self, is_tight: bool = False) -> list[Block]:
        """What `report` prints."""
        title = [Heading(self.chosen_title, level=1)] if self.chosen_title else []
        return [*title, *self._opening(is_tight), *self.tests, *(self.problem_blocks if self.details else [])]

    def illustrated(self) -> list[Block]:
        return [
            Heading(self.title, level=1),
            *self._opening(),
            *self.figures,
            *self.tests,
            Heading("Methods"),
            *self.methods,
            *(self.problem_blocks if self.details else []),
        ]

    def _opening(self, is_tight: bool = False) -> list[Block]:
        summary = self.summary if len(self.analysis.table.suites) > 1 else []
        return [self.verdict, *summary, self.scores(is_tight), *self.published_tables]
