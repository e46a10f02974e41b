"""The leaderboard: a row a classifier, with its mean rank and its mean in each suite.

The table of problems by classifiers.

The figures that papers report, beside the user's. They enter no rank or test.

The tests of a comparison, set out as tables and prose. Each statement names its test.

One problem in detail: intervals, paired tests, and each classifier's errors.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

from msgspec.structs import replace

from tbench.compare.analysis import Analysis, Finding, PairTest, PairwiseTests, RankTests
from tbench.compare.grid import CellKey, Column, Grid, Row
from tbench.compare.scores import ScoreTable, mean_over_seeds, score_table
from tbench.compare.within import ClassifierScore, ProblemAnalysis
from tbench.errors import counted
from tbench.metrics import metric_name, metric_of
from tbench.model import PublishedFigure
from tbench.reporting.blocks import (
    Block,
    Cell,
    Heading,
    IntervalBar,
    Section,
    Table,
    TableRow,
    applicable,
    capitalised,
    confidence_level,
    listed,
    p_value,
    paragraph,
    percent,
    provenance,
)
from tbench.reporting.labels import (
    ALL_CLASSIFIERS,
    ALL_SUITES,
    DUMMIES,
    MEAN,
    Labels,
    caution_notes,
    column_notes,
    coverage_notes,
    mark_of,
    notes,
    seed_notes,
)
from tbench.reporting.text import as_terminal


def summary_table(analysis: Analysis, times: bool = False) -> Table:
    table, labels = analysis.table, Labels(analysis.table)
    suites = table.suites if len(table.suites) > 1 else {}

    def line(column: Column) -> TableRow:
        by_suite = (_suite_cell(part, column, labels) for part in suites.values())
        return [
            labels.column_cell(column),
            mean_rank_cell(table, analysis, column),
            *by_suite,
            labels.score(table.mean_score(column)),
            *([labels.seconds(column)] if times else []),
        ]

    header = ["Classifier", "Mean rank", *map(labels.suite_name, suites), "All" if suites else "Mean"]
    each_suite = " Each suite has its own mean, with the mean rank beside it." if suites else ""
    return Table(
        "summary",
        f"{capitalised(labels.measure_with_unit)} and mean rank on {labels.coverage}.{each_suite}",
        [*header, "Seconds"] if times else header,
        [[line(column) for column in table.best_first]],
        notes=[*standing_notes(analysis), *coverage_notes(table), *_marks_and_cautions(table)],
    )


def _suite_cell(part: ScoreTable, column: Column, labels: Labels) -> Cell:
    rank = part.mean_ranks.get(column)
    return Cell(labels.score(part.mean_score(column)), rank="" if rank is None else f"{rank:.1f}")


def _marks_and_cautions(table: ScoreTable) -> Iterator[str]:
    yield from (note for note in column_notes(table) if note != DUMMIES)
    if any(row.info.cautions or row.info.fidelity in ("partial", "stand-in") for row in table.covered):
        yield "Some problems are not the originals, or carry a caution: see the table of each problem's scores."


def mean_rank_cell(table: ScoreTable, analysis: Analysis | None, column: Column) -> Cell:
    if column not in table.mean_ranks:
        return Cell("")
    pair_test = (
        analysis.pairwise.between(analysis.focus, column) if analysis and analysis.pairwise and analysis.focus else None
    )
    is_best = column in analysis.top_group if analysis else False
    return Cell(f"{table.mean_ranks[column]:.2f}", best=is_best, mark=mark_of(pair_test))


def standing_notes(analysis: Analysis) -> Iterator[str]:
    """They explain the marks on mean ranks."""
    if not analysis.pairwise:
        return
    test = f"{analysis.pairwise.test} with Holm's correction, at level {analysis.alpha:g}"
    if not analysis.focus or analysis.focus is analysis.table.best_first[0]:
        yield f"Marked mean ranks: the leader's, and those not found worse than it ({test})."
    else:
        yield f"Marked mean ranks: the leader's, and that of {analysis.focus.name} unless found worse ({test})."
    if analysis.focus:
        yield f"↑ and ↓: better and worse than {analysis.focus.name}, by that test."


def after_run(grid: Grid) -> str:
    """The short table that ends a run of several classifiers. It makes no test."""
    table = score_table(grid)
    short = [*coverage_notes(table), *seed_notes(table), *caution_notes(table)]
    short.append("For the verdict and its tests: tbench report")
    return as_terminal([replace(ScoresLayout(table).block(), notes=short)])


@dataclass(frozen=True)
class ScoresLayout:
    """Without an `analysis`, nothing is marked by a test."""

    table: ScoreTable
    analysis: Analysis | None = None
    times: bool = False
    ranks: bool = True
    problem_tests: bool = True

    def block(self) -> Table:
        table, labels = self.table, self._labels
        header: TableRow = ["Problem", *self._facts, *map(labels.column_cell, table.columns)]
        nulls = Section([self._problem(row) for row in table.null_rows], "Null problems" if self._is_grouped else "")
        seconds = [self._summary("Seconds", ALL_SUITES, labels.seconds)] if self.times else []
        sections = [*self._real_sections(), nulls, Section(seconds)]
        return Table("scores", self._caption, header, sections, 1 + len(self._facts), self._notes)

    @cached_property
    def _labels(self) -> Labels:
        return Labels(self.table)

    @cached_property
    def _duels(self) -> dict[CellKey, PairTest]:
        """Between the focus and each other classifier, on each problem."""
        if not (self.analysis and self.analysis.focus and self.problem_tests):
            return {}
        by_problem, focus = self.analysis.pairwise_by_problem, self.analysis.focus
        return {
            (row, pair_test.second): pair_test
            for row, pairwise in by_problem.items()
            for pair_test in pairwise.tests_of(focus)
        }

    @property
    def _is_grouped(self) -> bool:
        return len(self.table.suites) > 1

    @property
    def _is_ranked(self) -> bool:
        return bool(self.table.covered) and len(self.table.ranked) > 1

    @property
    def _caption(self) -> str:
        ranks = ", with each classifier's rank" if self._is_ranked and self.ranks else ""
        best = " The best score on a problem is marked." if self._is_ranked else ""
        return f"{capitalised(self._labels.measure_with_unit)} on each problem{ranks}.{best}"

    @property
    def _notes(self) -> list[str]:
        tested = list(standing_notes(self.analysis)) if self.analysis and len(self.table.covered) > 1 else []
        if self.analysis and self.analysis.focus and self._duels:
            tested.append(
                f"On a problem, ↑ and ↓ mean better and worse than {self.analysis.focus.name} by a paired test over "
                f"its works, with Holm's correction, at level {self.analysis.alpha:g}."
            )
        timed = {"Seconds are for fitting and predicting on the problems that the means cover.": self.times}
        return [*tested, *notes(self.table), *applicable(timed)]

    @cached_property
    def _facts(self) -> dict[str, Callable[[Row], str]]:
        facts: dict[str, Callable[[Row], str]] = {}
        if any(row.info.fidelity for row in self.table.grid.rows):
            facts["Fidelity"] = _fidelity
        if self.table.metric == "official":
            facts["Metric"] = lambda row: metric_name(metric_of(row.info, "official"))
        return facts

    def _real_sections(self) -> Iterator[Section]:
        table, labels = self.table, self._labels
        if not self._is_grouped:
            yield Section([self._problem(row) for row in table.real_rows])
            if len(table.covered) > 1:
                yield Section([self._mean("Mean", table), *self._mean_rank()])
            kinds = list(dict.fromkeys(row.info.kind for row in table.covered if row.info.kind))
            yield Section([self._mean(f"Mean, {kind}", table, kind=kind) for kind in kinds if len(kinds) > 1])
            return
        for suite, part in table.suites.items():
            lines = [self._problem(row) for row in part.real_rows]
            if len(part.covered) > 1:
                lines.append(self._mean(f"Mean, {labels.suite_name(suite)}", part, labels.suite_tag(suite)))
            yield Section(lines, capitalised(labels.suite_title(suite)))
        if table.covered:
            yield Section([*self._mean_rank(), self._mean("Mean", table)], "All suites")

    def _problem(self, row: Row) -> TableRow:
        labels = self._labels
        name = f"{row.name} (null)" if row.info.is_null else row.name
        if row.info.cautions and "Fidelity" not in self._facts:
            name += "§"
        start = Cell(name, link=labels.anchor(row), tags=labels.suite_tag(row.info.suite))
        ranks = [self.table.ranks.get((row, column), 0) for column in self.table.ranked]
        cells = (self._score(row, column, min(ranks, default=0)) for column in self.table.columns)
        return [start, *(fact(row) for fact in self._facts.values()), *cells]

    def _score(self, row: Row, column: Column, best_rank: float) -> Cell:
        table, labels = self.table, self._labels
        if (row, column) not in table.scores:
            return Cell("failed" if (row, column) in table.grid.failures else "missing")
        rank = table.ranks.get((row, column)) if self._is_ranked else None
        return Cell(
            labels.score(table.scores[row, column]),
            rank=f"{rank:g}" if rank and self.ranks else "",
            best=rank == best_rank,
            sd=labels.score(table.sds.get((row, column))),
            mark=mark_of(self._duels.get((row, column))),
            link=labels.anchor(row, column),
        )

    def _mean(self, name: str, part: ScoreTable, tags: str = ALL_SUITES, kind: str | None = None) -> TableRow:
        return self._summary(name, tags, lambda column: self._labels.score(part.mean_score(column, kind)))

    def _mean_rank(self) -> list[TableRow]:
        tags = f"{ALL_SUITES} {ALL_CLASSIFIERS}"
        line = self._summary("Mean rank", tags, lambda column: mean_rank_cell(self.table, self.analysis, column))
        return [line] if self._is_ranked else []

    def _summary(self, name: str, tags: str, cell_of: Callable[[Column], str | Cell]) -> TableRow:
        return [Cell(name, tags=f"{tags} {MEAN}"), *[""] * len(self._facts), *map(cell_of, self.table.columns)]


def _fidelity(row: Row) -> str:
    return (row.info.fidelity or "") + ("§" if row.info.cautions else "")


_MOST_BESIDE = 3


def published_table(analysis: Analysis) -> Table:
    table, labels = analysis.table, Labels(analysis.table)
    ours = list(dict.fromkeys(filter(None, [analysis.focus, *table.best_first])))[:_MOST_BESIDE]
    rows = [row for row in table.grid.rows if row.info.published]
    remarks = list(dict.fromkeys(_remark(figure) for row in rows for figure in row.info.published))

    def line(row: Row, figure: PublishedFigure) -> TableRow:
        cells = table.results_on(row)
        scores = (percent(mean_over_seeds(cells[column], figure.metric)) if column in cells else "" for column in ours)
        is_alike = figure.same_protocol and not row.info.variant
        system = f"{figure.system} [{remarks.index(_remark(figure)) + 1}]" + ("" if is_alike else ", other protocol")
        return [row.name, system, metric_name(figure.metric), percent(figure.score), *scores]

    whose = "ours" if len(ours) == len(table.ranked) else f"those of {len(ours)} of our classifiers"
    return Table(
        "published",
        f"Published scores (%) beside {whose}, in the same metric. They enter no rank or test.",
        ["Problem", "System", "Metric", "Published", *map(labels.column_cell, ours)],
        [[line(row, figure) for figure in row.info.published] for row in rows],
        left=3,
        notes=[f"[{number}] {remark}" for number, remark in enumerate(remarks, 1)],
    )


def _remark(figure: PublishedFigure) -> str:
    return " ".join(f"{part.rstrip('.')}." for part in (figure.source, figure.difference) if part)


_SIGNS = {"better": "+", "worse": "−", "no evidence": "·"}


def pairwise_blocks(analysis: Analysis) -> Iterator[Block]:
    pairwise, subject = analysis.pairwise, analysis.reference
    if analysis.why_untestable:
        yield paragraph(f"The classifiers can't be tested across problems: {analysis.why_untestable}.")
    if pairwise and subject:
        where = analysis.table.covered[0].name if analysis.why_untestable else Labels(analysis.table).coverage
        yield pair_tests_table(analysis, pairwise, subject, where, "pairs")
        if pairwise.is_of_all_pairs and len(pairwise.order) > 2:
            yield _matrix(analysis, pairwise)
    if subject and (findings := analysis.findings_by_problem(subject)):
        yield _tally(analysis, subject, findings)
    if analysis.rank_tests:
        yield paragraph(_rank_tests(analysis, analysis.rank_tests))


def pair_tests_table(analysis: Analysis, pairwise: PairwiseTests, subject: Column, where: str, name: str) -> Table:
    """The corrected p comes first, so that a phone shows it."""
    labels, pair_tests = Labels(analysis.table), pairwise.tests_of(subject)
    is_across = any(pair_test.wins_ties_losses for pair_test in pair_tests)

    def line(pair_test: PairTest) -> TableRow:
        return [
            labels.column_cell(pair_test.second),
            Cell(p_value(pair_test.holm_p), best=pair_test.finding != "no evidence"),
            labels.signed(pair_test.difference),
            labels.interval(pair_test.interval),
            *(["/".join(map(str, pair_test.wins_ties_losses))] if pair_test.wins_ties_losses else []),
            p_value(pair_test.p),
        ]

    lead = f"mean lead in {labels.measure}, with Student's" if is_across else f"lead in {labels.measure}, with its"
    record = ", and its wins, ties and losses" if is_across else ""
    correction = f", corrected for {len(pairwise.pair_tests):,} comparisons," if len(pairwise.pair_tests) > 1 else ""
    notes = []
    if is_across and analysis.is_underpowered:
        notes.append(
            f"With {labels.coverage} and {counted(len(pairwise.pair_tests), 'comparison')}, the smallest attainable "
            f"Holm-corrected p is {analysis.smallest_attainable_p:.3f}, so no scores could reach {analysis.alpha:g}."
        )
        if len(pair_tests) < len(pairwise.pair_tests):
            notes.append("Fewer problems suffice for one classifier that is chosen beforehand, with --focus.")
    return Table(
        name,
        f"{subject.name} against each other classifier on {where}: its {lead} uncorrected {confidence_level(analysis.alpha)} "
        f"interval{record}. Holm p is that of the {pairwise.test}{correction} "
        f"and is marked where at most {analysis.alpha:g}.",
        ["Against", "Holm p", "Lead", "Interval", *(["W/T/L"] if is_across else []), "Raw p"],
        [list(map(line, pair_tests))],
        notes=notes,
    )


def _tally(analysis: Analysis, subject: Column, findings: dict[Column, Counter[Finding]]) -> Table:
    labels = Labels(analysis.table)
    kinds: list[Finding] = ["better", "no evidence", "worse"]
    return Table(
        "tally",
        f"The number of problems on which their own paired tests find {subject.name} better or worse, at level "
        f"{analysis.alpha:g}. These speak of each problem alone, and are not corrected for the number of problems.",
        ["Against", *map(capitalised, kinds)],
        [[[labels.column_cell(rival), *(str(counts[kind]) for kind in kinds)] for rival, counts in findings.items()]],
    )


def _matrix(analysis: Analysis, pairwise: PairwiseTests) -> Table:
    labels = Labels(analysis.table)

    def line(number: int, column: Column) -> TableRow:
        pair_tests = (pairwise.between(column, rival) for rival in pairwise.order)
        return [
            f"{number} {labels.heading(column)}",
            *(_SIGNS[pair_test.finding] if pair_test else "" for pair_test in pair_tests),
        ]

    return Table(
        "matrix",
        f"All pairs, by the {pairwise.test} with Holm's correction at level {analysis.alpha:g}. The row's classifier is "
        "better (+) or worse (−) than the column's, or there is no evidence of a difference (·).",
        ["Classifier", *(str(number) for number, _ in enumerate(pairwise.order, 1))],
        [[line(number, column) for number, column in enumerate(pairwise.order, 1)]],
    )


def _rank_tests(analysis: Analysis, tests: RankTests) -> str:
    test = tests.friedman
    if test.chi2_tie_corrected is None:
        return "All scores tie on every problem, so there is no difference to test."
    f = (
        "every problem ranks them alike, so F is unbounded and p is exact"
        if test.f is None
        else "Iman-Davenport F({}, {}) = {:.2f}".format(*test.degrees_of_freedom, test.f)
    )
    p = f"p = {p_value(test.p)}".replace("= <", "< ")
    finding = "so their ranks differ" if test.p <= analysis.alpha else "which is no evidence of a difference"
    return (
        f"Friedman's test of the {len(analysis.table.ranked)} classifiers gives chi-square = {test.chi2:.2f} "
        f"({test.chi2_tie_corrected:.2f} corrected for ties); {f}, {p}, {finding} at level {analysis.alpha:g}. "
        f"Nemenyi's critical difference in mean rank is {tests.critical_difference:.2f}; no verdict or mark follows it."
    )


def null_blocks(analysis: Analysis) -> Iterator[Block]:
    if not analysis.nulls:
        return
    yield Heading("Null problems")
    labels, verdicts = Labels(analysis.table), analysis.nulls
    columns = {column.name: column for column in analysis.table.columns}
    sections: dict[str, list[TableRow]] = {}
    for each in verdicts:
        sections.setdefault(each.problem, []).append(
            [
                labels.column_cell(columns[each.classifier]),
                each.problem,
                Cell(each.verdict.partition(":")[0], best=each.verdict == "above chance"),
                p_value(each.holm_p),
                *map(percent, (each.score, each.chance, each.gap)),
            ]
        )
    measures = listed(dict.fromkeys(labels.measure_of(each.metric) for each in verdicts), "or")
    yield Table(
        "null",
        f"Null problems, on which a sound classifier finds nothing. The verdict is a one-sided test of {measures} (%) "
        f"that shuffles labels among test works, with Holm's correction over this table, at level {analysis.alpha:g}. "
        "The gap is accuracy on training cases less that on test cases, and shows overfitting.",
        ["Classifier", "Problem", "Verdict", "Holm p", "Score", "Chance", "Gap"],
        list(sections.values()),
        left=3,
        notes=list(dict.fromkeys(f"{each.problem} is {each.verdict}." for each in verdicts if each.p is None)),
    )


_MOST_CLASSES_IN_A_MATRIX = 8
_MANY_CELLS = 400
_LISTED_AMONG_MANY = 5  # So that the page for every suite and built-in stays small.
_RANKS_COUNTED = 4  # Any further ranks share the last column.


@dataclass(frozen=True)
class Details:
    analysis: Analysis
    row: Row

    @property
    def title(self) -> str:
        return f"{self.row.name}: {self.row.info.title}" if self.row.info.title else self.row.name

    @property
    def within(self) -> ProblemAnalysis:
        return self.analysis.within[self.row]

    @cached_property
    def classifiers(self) -> dict[Column, ClassifierScore]:
        return dict(zip(self.analysis.table.results_on(self.row), self.within.classifiers, strict=True))

    @cached_property
    def _labels(self) -> Labels:
        return Labels(self.analysis.table)

    def blocks(self) -> list[Block]:
        return [Heading(self.title), *self.about(), *self.tables(), *self.errors(list(self.classifiers))]

    def about(self) -> list[Block]:
        return list(map(paragraph, provenance(self.row.info)))

    def tables(self) -> Iterator[Table]:
        yield self._intervals()
        pairwise = self.analysis.pairwise_by_problem.get(self.row)
        if pairwise and pairwise.pair_tests:
            best = max(pairwise.order, key=lambda column: self.analysis.table.scores.get((self.row, column), -1))
            name = self.row.name
            yield pair_tests_table(self.analysis, pairwise, self.analysis.focus or best, name, f"{name}-pairs")

    def summary_of(self, column: Column) -> str:
        standing = self.classifiers[column]
        interval = f" ({self._labels.interval(standing.interval)})" if standing.interval else ""
        return f"{self._labels.heading(column)}: {percent(standing.score)}{interval}"

    def _intervals(self) -> Table:
        within, labels = self.within, self._labels
        optional = {
            "Without repeats": [percent(each.score_without_repeats) for each in within.classifiers],
            "Unanswered": [f"{each.unanswered:,}" if each.unanswered else "" for each in within.classifiers],
            **_rank_counts(within),
        }
        more = {heading: cells for heading, cells in optional.items() if any(cells)}
        lines: list[TableRow] = [
            [
                labels.column_cell(column),
                Cell(percent(each.score), sd=percent(each.sd), link=labels.anchor(self.row, column)),
                Cell(labels.interval(each.interval), bar=IntervalBar(each.score, each.interval, within.chance)),
                *(cells[place] for cells in more.values()),
            ]
            for place, (column, each) in enumerate(self.classifiers.items())
        ]
        method = (
            f", with its {confidence_level(self.analysis.alpha)} {within.interval_method.name}"
            if within.interval_method
            else ""
        )
        ranks = f", and {self.analysis.table.unit}s by the true class's rank" if "Rank 0" in more else ""
        return Table(
            f"{self.row.name}-intervals",
            f"{self.row.name}: {labels.measure_of(within.metric)} (%){method}{ranks}.",
            ["Classifier", "Score", "Interval", *more],
            [lines],
            notes=list(self._notes()),
        )

    def _notes(self) -> Iterator[str]:
        within, unit = self.within, self.analysis.table.unit
        cases = f"{counted(within.cases, 'test case')} from " if unit == "case" else ""
        yield (
            f"There are {counted(len(within.classes), 'class')}, and {cases}{counted(within.works, 'test work')}. "
            f"Chance is {percent(within.chance)}."
        )
        if within.why_untestable:
            yield f"There is no interval or test, because {within.why_untestable}."
        if within.repeated:
            yield f"Repeats are the {counted(within.repeated, f'test {unit}')} whose text is also in training."
        seeds = max(each.seeds for each in within.classifiers)
        if seeds > 1:
            yield "Scores are means over seeds, and counts are sums."
        if any(pair.seeds < seeds for pair in within.pairs):
            yield "A pair is compared on the seeds that gave both the same cases, so its lead may not match the scores."

    def errors(self, columns: list[Column]) -> Iterator[Table]:
        """The confusions and missed works of these classifiers, with a section for each."""
        classes, name = self.within.classes, self.row.name
        is_matrix = len(classes) <= _MOST_CLASSES_IN_A_MATRIX
        most = _LISTED_AMONG_MANY if len(self.analysis.table.scores) > _MANY_CELLS else None
        confusions, missed = [], []
        for column in columns:
            standing, title = self.classifiers[column], self._labels.heading(column) if len(columns) > 1 else ""
            confusions.append(
                Section(_confusion_matrix(standing, classes) if is_matrix else _commonest(standing)[:most], title)
            )
            missed.append(Section(_missed(standing)[:most], title))
        whose = f"{name}: " if len(columns) > 1 else f"{columns[0].name} on {name}: "
        end = ", summed over seeds." if any(self.classifiers[column].seeds > 1 for column in columns) else "."
        if is_matrix:
            caption = f"{whose}true classes (rows) by predicted classes (columns){end}"
            yield Table(f"{name}-confusion", caption, ["True class", *classes], confusions)
        elif any(section.rows for section in confusions):
            header = ["True class", "Taken for", "Times", "Of"]
            yield Table(f"{name}-confusion", f"{whose}the commonest confusions{end}", header, confusions, left=2)
        if any(section.rows for section in missed):
            header = ["Work", "Class", "Usually taken for", "Missed", "Of"]
            yield Table(f"{name}-missed", f"{whose}the works most often missed{end}", header, missed, left=3)


def _rank_counts(within: ProblemAnalysis) -> dict[str, list[str]]:
    shown = min(len(within.classes), _RANKS_COUNTED)
    columns = {}
    for rank in range(shown):
        pools = rank == shown - 1 and len(within.classes) > shown
        counted_ranks = slice(rank, None if pools else rank + 1)
        columns[f"Rank {rank}+" if pools else f"Rank {rank}"] = [
            f"{sum(each.rank_histogram[counted_ranks]):,}" if each.rank_histogram else "" for each in within.classifiers
        ]
    return columns


def _confusion_matrix(standing: ClassifierScore, classes: tuple[str, ...]) -> list[TableRow]:
    return [[label, *map(str, counts)] for label, counts in zip(classes, standing.confusion, strict=True)]


def _commonest(standing: ClassifierScore) -> list[TableRow]:
    return [[each.label, each.predicted, str(each.count), str(each.of)] for each in standing.confusions]


def _missed(standing: ClassifierScore) -> list[TableRow]:
    return [
        [each.work, each.label, each.usually_taken_for, str(each.missed), str(each.predictions)]
        for each in standing.most_missed
    ]
