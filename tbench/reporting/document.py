"""Choose a report's tables, prose and figures, and put them in order."""

from collections.abc import Iterable
from functools import cached_property
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from tbench.compare.analysis import Analysis
from tbench.compare.curves import Curve, curves
from tbench.errors import counted, listed
from tbench.reporting.appendix import appendix
from tbench.reporting.blocks import Block, Figure, Heading, Paragraph, Table, paragraph
from tbench.reporting.by_class import heat_maps
from tbench.reporting.cost import cost_tables
from tbench.reporting.figures import curve_figures, interval_figures, loss_figures, summary_figures
from tbench.reporting.labels import Labels
from tbench.reporting.latex import as_latex
from tbench.reporting.methods import methods
from tbench.reporting.notes import all_notes
from tbench.reporting.tables import (
    ProblemDetails,
    ScoresLayout,
    curve_table,
    null_blocks,
    one_problem_summary,
    pairwise_blocks,
    published_table,
    summary_table,
)
from tbench.reporting.transfer import mean_tables, problem_tables
from tbench.reporting.verdict import verdict

AnyBlock = TypeVar("AnyBlock", bound=Block)

_MAX_NAMES_IN_TITLE = 3
_MAX_COMPACT_COLUMNS_WITH_RANKS = 8
_MAX_HEAT_MAPS_WITHOUT_DETAILS = 3


class Document(Struct, frozen=True, dict=True):
    """A report in no particular format. The fields after `analysis` are the user's options on what to show."""

    analysis: Analysis
    chosen_title: str | None = None
    times: bool = False
    details: bool = False
    published: bool = False
    transpose: bool = False
    label_prefix: str = ""

    def as_latex(self, blocks: Iterable[Block]) -> str:
        """Return some of the report's blocks as LaTeX, with its prefix for labels and its names that are LaTeX."""
        return as_latex(blocks, self.label_prefix, self.analysis.table.grid.latex_names)

    def printed(self, compact: bool = False) -> list[Block]:
        """Return the blocks that `tbench report` prints. `compact` applies to the table of scores."""
        title = [Heading(self.chosen_title, level=1)] if self.chosen_title else []
        opening = self._opening(compact)
        shown = {note for block in opening if isinstance(block, Table) for note in block.notes}
        notes = [note for note in all_notes(self.analysis.table) if note not in shown]
        rest: list[Block] = [Heading("Appendix"), paragraph(*notes)] if notes else []
        return [*title, *opening, *self.tests, *rest, *(self.problem_blocks if self.details else [])]

    def illustrated(self) -> list[Block]:
        """Return the whole report, with its title, figures and methods, as `report.md` and a notebook show it."""
        verdict, *tables = self._opening()
        return [
            Heading(self.title, level=1),
            verdict,
            *self._curve_figures,
            *tables,
            *self.figures[len(self._curve_figures) :],
            *self.tests,
            Heading("Methods"),
            *self.methods,
            Heading("Appendix"),
            *self.appendix,
            *(self.problem_blocks if self.details else []),
        ]

    def _opening(self, compact: bool = False) -> list[Block]:
        table = self.analysis.table
        summary = self.summary if 1 < len(table.suites) < len(table.real_rows) and len(table.ranked) > 1 else []
        cost = self.cost_tables if self.times else []
        return [self.verdict, *summary, self.scores(compact), *cost, *self.published_tables, *self._transfer_section]

    def captioned(self, blocks: Iterable[AnyBlock]) -> list[AnyBlock]:
        """Return the blocks. If the results are from development data, every caption then says so."""
        if not self.labels.is_dev:
            return list(blocks)
        return [
            replace(block, caption=f"{block.caption} These results are on development data.")
            if isinstance(block, Table | Figure)
            else block
            for block in blocks
        ]

    @cached_property
    def labels(self) -> Labels:
        """The names and number formats for this report."""
        return Labels(self.analysis.table)

    @property
    def title(self) -> str:
        """The user's title, or else one that names or counts the classifiers and the problems."""
        if self.chosen_title:
            return self.chosen_title
        table = self.analysis.table
        classifiers = _named_or_counted([column.name for column in table.columns], "classifier")
        rows = table.grid.rows
        problems = listed(row.name for row in rows) if len(rows) <= _MAX_NAMES_IN_TITLE else self.labels.extent(rows)
        suites = list(dict.fromkeys(row.info.suite for row in table.grid.rows))
        if len(rows) == len({row.problem for row in rows}) > _MAX_NAMES_IN_TITLE and all(suites):
            are_few = len(suites) < _MAX_NAMES_IN_TITLE
            problems += (
                f" of {listed(map(self.labels.suite_title, suites))}" if are_few else f" of {len(suites)} suites"
            )
        return f"{classifiers} on {problems}"

    @property
    def verdict(self) -> Paragraph:
        """The paragraph with which every report begins."""
        caution = "Some of these results are stale, and a new run may give other figures. "
        return paragraph((caution if self.analysis.table.grid.stale else "") + verdict(self.analysis))

    @property
    def summary(self) -> list[Table]:
        """The leaderboard, if any classifier is ranked. With one problem, it gives the scores and their intervals."""
        table = self.analysis.table
        if len(table.covered) == 1 and len(table.suites) == 1:
            return self.captioned([one_problem_summary(self.analysis, self.times)])
        has_means = any(each.covered for each in (table, *table.suites.values()))
        return self.captioned([summary_table(self.analysis, self.times)] if has_means else [])

    def scores(self, compact: bool = False, problem_tests: bool = True) -> Table:
        """Return the table of scores.

        A `compact` table leaves out the ranks if it has many columns, deviations or arrows, and names the rows of a
        curve by their sizes. Without `problem_tests`, the tests within each problem are not made, and mark no score.
        """
        table = self.analysis.table
        is_crowded = (
            len(table.columns) > _MAX_COMPACT_COLUMNS_WITH_RANKS or any(table.sds.values()) or bool(self.analysis.focus)
        )
        has_ranks = not (compact and is_crowded)
        layout = ScoresLayout(table, self.analysis, self.times, has_ranks, problem_tests, short_names=compact)
        [block] = self.captioned([layout.block()])
        return block.transposed(block.columns_name) if self.transpose else block

    @cached_property
    def cost_tables(self) -> list[Table]:
        """The table of cost, if anything was timed."""
        return self.captioned(cost_tables(self.analysis.table))

    @property
    def published_tables(self) -> list[Table]:
        """The table of published scores, if the user asked for it."""
        return self.captioned([published_table(self.analysis)] if self.published else [])

    @property
    def transfer_tables(self) -> list[Table]:
        """The tables of the loss across domains, if any problem has been run under both protocols."""
        return self.captioned([*mean_tables(self.analysis.transfer), *problem_tables(self.analysis.transfer)])

    @property
    def _transfer_section(self) -> list[Block]:
        return [Heading("Across domains"), *tables] if (tables := self.transfer_tables) else []

    @property
    def tests(self) -> list[Block]:
        """The section on the tests between classifiers, and on the null problems."""
        return self.captioned([Heading("Tests"), *pairwise_blocks(self.analysis), *null_blocks(self.analysis)])

    @cached_property
    def curves(self) -> list[Curve]:
        """The scores against each setting or parameter that was varied. Scores from a file have no curves."""
        return curves(self.analysis.table, self.analysis.alpha) if self.analysis.table.metric else []

    @property
    def curve_tables(self) -> list[Table]:
        """The table of the curves' points, if there are any curves."""
        return self.captioned([curve_table(self.curves, self.labels, self.analysis.alpha)] if self.curves else [])

    @property
    def overview_figures(self) -> list[Figure]:
        """The figures that the HTML page shows. It draws the intervals in its tables instead."""
        others = [*loss_figures(self.analysis.transfer), *summary_figures(self.analysis)]
        return [*self._curve_figures, *self.captioned(others)]

    @cached_property
    def _curve_figures(self) -> list[Figure]:
        return self.captioned(curve_figures(self.curves, self.labels, self.analysis.alpha))

    @cached_property
    def figures(self) -> list[Figure]:
        """All the figures, with any curves first."""
        return [*self.overview_figures, *self.captioned(interval_figures(self.analysis)), *self.heat_maps]

    @cached_property
    def heat_maps(self) -> list[Figure]:
        """The heat map of each problem's confusions, if the problems are few or the user asked for details."""
        is_wanted = self.details or len(self.analysis.within) <= _MAX_HEAT_MAPS_WITHOUT_DETAILS
        return self.captioned(heat_maps(self.analysis)) if is_wanted else []

    @cached_property
    def problems(self) -> list[ProblemDetails]:
        """The details of each problem that has results."""
        return [ProblemDetails(self.analysis, row) for row in self.analysis.within]

    @property
    def problem_blocks(self) -> list[Block]:
        """The blocks that `--details` adds."""
        return [*self.curve_tables, *self.captioned(block for problem in self.problems for block in problem.blocks())]

    @cached_property
    def methods(self) -> list[Paragraph]:
        """The methods section for a paper."""
        return methods(self.analysis, self.curves)

    @cached_property
    def appendix(self) -> list[Paragraph | Table]:
        """What the methods and the notes under the tables leave out."""
        return self.captioned(appendix(self.analysis))


def _named_or_counted(names: list[str], noun: str) -> str:
    return listed(names) if len(names) <= _MAX_NAMES_IN_TITLE else counted(len(names), noun)
