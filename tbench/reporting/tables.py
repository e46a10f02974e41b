"""The tables of a report: the summary, the scores, published scores, the tests, curves, and each problem's details.

Every statement of a finding names the test behind it.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial

from msgspec import Struct
from msgspec.structs import replace

from tbench import shell
from tbench.compare.analysis import Analysis, Finding, PairTest, PairwiseTests, RankTests
from tbench.compare.curves import Curve
from tbench.compare.grid import CellKey, Column, Grid, Row
from tbench.compare.scores import ScoreTable, mean_over_seeds, score_table
from tbench.compare.within import ClassifierScore, ProblemAnalysis
from tbench.errors import counted, listed
from tbench.metrics import OFFICIAL, metric_name, metric_of
from tbench.model import PublishedFigure
from tbench.reporting.blocks import (
    IN_BOLD,
    Block,
    Cell,
    Heading,
    IntervalBar,
    Mark,
    Section,
    Table,
    TableRow,
    capitalised,
    confidence_level,
    deviation,
    p_value,
    paragraph,
    percent,
    provenance,
)
from tbench.reporting.by_class import class_table
from tbench.reporting.cost import machine_notes
from tbench.reporting.equivalence import equivalence_tables
from tbench.reporting.labels import ALL_CLASSIFIERS, ALL_SUITES, MEAN, STALE, Labels
from tbench.reporting.notes import brief_notes, caution_notes, coverage_notes, family_notes, seed_notes, unscored_notes
from tbench.reporting.text import as_terminal

_UNSEEN_MEAN = "Mean, unseen"
_MAX_BESIDE_PUBLISHED = 3
_MAX_CLASSES_IN_CONFUSION_MATRIX = 8
_MAX_CONFUSIONS = 10
_MAX_RANK_COLUMNS = 4
# A report with many scores lists fewer errors for each, so that the page for every suite and built-in stays small.
_MANY_SCORES = 400
_MAX_ERRORS_WITH_MANY_SCORES = 5

# A finding is about the first classifier of a pair, and an arrow stands beside the second.
_ARROWS: dict[Finding, Mark] = {"better": "↓", "worse": "↑", "no evidence": ""}
_SIGNS: dict[Finding, str] = {"better": "+", "worse": "−", "no evidence": "·"}


# The summary and the scores


def summary_table(analysis: Analysis, times: bool) -> Table:
    """Return the leaderboard, which has a row for each classifier, with its mean rank and its mean in each suite."""
    table, labels = analysis.table, Labels(analysis.table)
    suites = table.suites if len(table.suites) > 1 else {}

    def suite_cell(suite: ScoreTable, column: Column) -> Cell:
        rank = suite.mean_ranks.get(column)
        return replace(_mean_cell(suite, suite.mean_score, column), rank="" if rank is None else f"{rank:.1f}")

    def table_row(column: Column) -> TableRow:
        return [
            labels.classifier_cell(column),
            _mean_rank_cell(table, analysis, column) if _has_mean_ranks(table) else "",
            *(suite_cell(suite, column) for suite in suites.values()),
            _mean_cell(table, table.mean_score, column),
            *([_mean_cell(table, table.unseen_mean, column)] if table.unseen else []),
            *([_accuracy_cell(table, column)] if labels.adds_accuracy else []),
            *([labels.seconds(column)] if times else []),
        ]

    ranked_in_a_suite = [each for each in table.unranked if any(each in suite.mean_ranks for suite in suites.values())]
    header = ["Classifier", "Mean rank", *map(labels.suite_mean_name, suites), "All" if suites else "Mean"]
    if table.unseen:
        header.append(_UNSEEN_MEAN)
    each_suite = " Each suite has its own mean, with the mean rank beside it." if suites else ""
    accuracy = ", with plain accuracy beside it" if labels.adds_accuracy else ""
    if accuracy:
        header.append("Accuracy")
    legend = [*_mark_notes(analysis), *_unseen_notes(table), *(machine_notes(table.timing) if times else [])]
    if any(labels.suite_mean_name(suite) != labels.suite_name(suite) for suite in suites):
        each_suite += f" A heading's brackets count the {labels.words.problem}s of the suite that its mean covers."
    return Table(
        "summary",
        f"{'Mean rank and mean' if _has_mean_ranks(table) else 'Mean'} {labels.metric_with_unit} on {labels.coverage}"
        f"{accuracy}.{each_suite}{_best_in_bold(table)}",
        [*header, "Seconds"] if times else header,
        [[table_row(column) for column in (*table.best_first, *ranked_in_a_suite)]],
        notes=brief_notes(table, legend, is_summary=True),
    ).without_empty_columns()


def one_problem_summary(analysis: Analysis, times: bool) -> Table:
    """Return the leaderboard of a single problem, with each classifier's score and its interval."""
    table, labels = analysis.table, Labels(analysis.table)
    [row] = table.covered
    within = analysis.within.get(row)
    intervals = {each.classifier: each.interval for each in within.classifiers} if within else {}

    def table_row(column: Column) -> TableRow:
        score = _mean_cell(table, table.mean_score, column)
        return [
            labels.classifier_cell(column),
            replace(score, sd=deviation(table.sds.get((row, column))), mark=_reference_arrow(analysis, column)),
            labels.interval(intervals.get(column.name)),
            _accuracy_cell(table, column) if labels.adds_accuracy else "",
            labels.seconds(column) if times else "",
        ]

    interval = f", with its {confidence_level(analysis.alpha)} interval" if any(intervals.values()) else ""
    accuracy = f"{' and' if interval else ', with'} plain accuracy" if labels.adds_accuracy else ""
    legend = [*_mark_notes(analysis), *_deviation_notes(table), *(machine_notes(table.timing) if times else [])]
    return Table(
        "summary",
        f"{capitalised(labels.metric_with_unit)} on {row.name}{interval}{accuracy}.{_best_in_bold(table)}",
        ["Classifier", "Score", "Interval", "Accuracy", "Seconds"],
        [list(map(table_row, table.best_first))],
        notes=brief_notes(table, legend, is_summary=True),
    ).without_empty_columns()


def _best_in_bold(table: ScoreTable) -> str:
    return f" The best are {IN_BOLD}." if table.covered and len(table.ranked) > 1 else ""


def _accuracy_cell(table: ScoreTable, column: Column) -> Cell:
    """Return the plain accuracy that stands beside the metric. It is never marked, as it may favour another."""
    return replace(_mean_cell(table, table.mean_accuracy, column), best=False)


def _mean_cell(table: ScoreTable, mean_of: Callable[[Column], float | None], column: Column) -> Cell:
    """Return a classifier's mean, in bold if there are others and none is better."""
    mean = mean_of(column)
    if mean is None:
        return Cell("")
    means = [each for each in map(mean_of, table.ranked) if each is not None]
    best = min(means) if table.lower_is_better else max(means)
    return Cell(Labels(table).score(mean), best=len(means) > 1 and math.isclose(mean, best, rel_tol=1e-12))


def _has_mean_ranks(table: ScoreTable) -> bool:
    """Whether mean ranks say anything. In one family they would be the ranks of the means, not the means of ranks."""
    return len(table.ranked) > 1 and bool(table.covered) and not len(table.families) == 1 < len(table.covered)


def _mean_rank_cell(table: ScoreTable, analysis: Analysis | None, column: Column) -> Cell:
    """Return a mean rank, in bold if it is the best, and with an arrow if it differs from the reference's."""
    if column not in table.mean_ranks:
        return Cell("")
    mark = _reference_arrow(analysis, column) if analysis else ""
    return Cell(f"{table.mean_ranks[column]:.2f}", best=column in table.leaders, mark=mark)


def _reference_arrow(analysis: Analysis, column: Column) -> Mark:
    pairwise, reference = analysis.pairwise, analysis.reference
    return _arrow(pairwise.between(reference, column)) if pairwise and reference else ""


def _deviation_notes(table: ScoreTable) -> Iterator[str]:
    if any(table.sds.values()):
        yield "± is the standard deviation over seeds" + ("." if all(table.sds.values()) else ", where they differ.")


def _unseen_notes(table: ScoreTable) -> Iterator[str]:
    if table.unseen:
        seen = counted(len(table.covered) - len(table.unseen), f"development {Labels(table).words.problem}")
        yield f"The unseen mean leaves out the suite's {seen}."


def _mark_notes(analysis: Analysis, has_mean_ranks: bool = True, has_arrows: bool = False) -> Iterator[str]:
    """Explain the arrows, beside the mean ranks or in other cells."""
    marks = {_reference_arrow(analysis, column) for column in analysis.table.ranked if has_mean_ranks} - {""}
    if (reference := analysis.reference) and (marks or has_arrows):
        arrows = "↑ and ↓: significantly better and worse" if has_arrows or "↑" in marks else "↓: significantly worse"
        yield f"{arrows} than {reference.name}, at level {analysis.alpha:g}."


def _arrow(pair_test: PairTest | None) -> Mark:
    return _ARROWS[pair_test.finding] if pair_test else ""


def after_run(grid: Grid, metric: str) -> str:
    """Return the table of scores that ends a run of several classifiers, as plain text. It makes no test."""
    table = score_table(grid, metric)
    notes = [
        *coverage_notes(table),
        *family_notes(table),
        *unscored_notes(table),
        *seed_notes(table),
        *caution_notes(table),
    ]
    notes.append(
        "For the verdict and its tests: tbench report"
        + ("" if metric == OFFICIAL else f" --metric {shell.quote(metric)}")
    )
    return as_terminal([replace(ScoresLayout(table).block(), notes=notes)])


class ScoresLayout(Struct, frozen=True, dict=True):
    """Lays out the table of scores, which has a row for each problem and a column for each classifier.

    Without an `analysis`, nothing is marked by a test. `times` adds a row of seconds, `ranks` adds each score's rank,
    and `problem_tests` adds an arrow to each score that differs from the focus's on that problem.
    `short_names` names the rows of a curve by their sizes alone.
    """

    table: ScoreTable
    analysis: Analysis | None = None
    times: bool = False
    ranks: bool = True
    problem_tests: bool = True
    short_names: bool = False

    def block(self) -> Table:
        """Return the table: the real problems with their means, then the null problems, and then the times."""
        table, labels = self.table, self._labels
        header: TableRow = [
            capitalised(labels.row_noun if self._is_by_size else labels.words.problem),
            *self._info_columns,
            *map(labels.classifier_cell, table.columns),
        ]
        has_suites = len(table.suites) > 1
        sections = [
            *(self._sections_by_suite() if has_suites else self._sections_of_one_suite()),
            Section([self._accuracy_row()] if labels.adds_accuracy else []),
            Section(list(map(self._problem_row, table.null_rows)), "Null problems" if has_suites else ""),
            Section([self._summary_row("Seconds", ALL_SUITES, labels.seconds)] if self.times else []),
        ]
        return Table(
            "scores",
            self._caption(),
            header,
            sections,
            1 + len(self._info_columns),
            brief_notes(table, self.legend),
            "Classifier",
        )

    @cached_property
    def _labels(self) -> Labels:
        return Labels(self.table)

    @cached_property
    def _info_columns(self) -> dict[str, Callable[[Row], str]]:
        """The columns of words after the problem's name, as each heading and the function that fills its cells."""
        columns: dict[str, Callable[[Row], str]] = {}
        if any(row.info.fidelity for row in self.table.grid.rows):
            columns["Fidelity"] = lambda row: (row.info.fidelity or "") + ("§" if row.info.cautions else "")
        if self.table.metric == "official":
            columns["Metric"] = lambda row: metric_name(metric_of(row.info, "official"))
        return columns

    @cached_property
    def _tests_against_focus(self) -> dict[CellKey, PairTest]:
        """The test between the focus and each other classifier, on each problem."""
        if not (self.analysis and self.analysis.focus and self.problem_tests):
            return {}
        return {
            (row, pair_test.second): pair_test
            for row, pairwise in self.analysis.pairwise_by_problem.items()
            for pair_test in pairwise.tests_of(self.analysis.focus)
        }

    @property
    def _is_by_size(self) -> bool:
        return self.short_names and self._labels.is_one_curve

    @property
    def _is_ranked(self) -> bool:
        return bool(self.table.covered) and len(self.table.ranked) > 1

    @property
    def _name_of_mean(self) -> str:
        covered, shown = len(self.table.covered), len(self.table.real_rows)
        return "Mean" if covered == shown else f"Mean ({covered} of {shown})"

    def _caption(self) -> str:
        ranks = ", with each classifier's rank" if self._is_ranked and self.ranks else ""
        return f"{self.plain_caption}{ranks}.{_best_in_bold(self.table)}"

    @property
    def plain_caption(self) -> str:
        """The start of the caption, which says nothing of ranks or marks."""
        noun = self._labels.row_noun
        where = f"{'on' if noun == self._labels.words.problem else 'for'} each {noun}"
        if self._is_by_size:
            where = f"on {self.table.grid.rows[0].info.name} {where}"
        return f"{capitalised(self._labels.metric_with_unit)} {where}"

    @property
    def legend(self) -> dict[str, list[str]]:
        """The notes on the marks and the extra rows, each with the tags of the HTML page's choices that show those."""
        table, labels, has_arrows = self.table, self._labels, bool(self._tests_against_focus)
        marks = _mark_notes(self.analysis, len(table.covered) > 1, has_arrows) if self.analysis else ()
        varied = (cell for cell, sd in table.sds.items() if sd)
        with_sds = sorted({f"{labels.suite_tag(row.info.suite)} {labels.classifier_tag(each)}" for row, each in varied})
        on_rows = []
        if self.times:
            on_rows = ["Seconds are for fitting and predicting all that the means cover.", *machine_notes(table.timing)]
        return {
            **{note: [ALL_CLASSIFIERS if has_arrows else f"{ALL_CLASSIFIERS} {ALL_SUITES}"] for note in marks},
            **dict.fromkeys(_deviation_notes(table), with_sds),
            **{note: [ALL_SUITES] for note in [*on_rows, *_unseen_notes(table)]},
        }

    def _sections_of_one_suite(self) -> Iterator[Section]:
        table = self.table
        yield Section(list(map(self._problem_row, table.real_rows)))
        if len(table.covered) > 1:
            yield Section(
                [self._mean_row(self._name_of_mean, table), *self._unseen_mean_rows(), *self._mean_rank_rows()]
            )
        kinds = list(dict.fromkeys(row.info.kind for row in table.covered if row.info.kind))
        if len(kinds) > 1:
            yield Section([self._mean_row(f"Mean, {kind}", table, kind=kind) for kind in kinds])

    def _sections_by_suite(self) -> Iterator[Section]:
        table, labels = self.table, self._labels
        for name, suite in table.suites.items():
            rows = list(map(self._problem_row, suite.real_rows))
            if len(suite.covered) > 1:
                rows.append(self._mean_row(f"Mean, {labels.suite_mean_name(name)}", suite, labels.suite_tag(name)))
            yield Section(rows, capitalised(labels.suite_title(name)))
        if table.covered:
            yield Section([*self._mean_rank_rows(), self._mean_row(self._name_of_mean, table)], "All suites")

    def _problem_row(self, row: Row) -> TableRow:
        labels = self._labels
        caution = "§" if row.info.cautions and "Fidelity" not in self._info_columns else ""
        text = labels.short_problem(row) if self._is_by_size else labels.problem(row)
        name = Cell(text + caution, link=labels.anchor(row), tags=labels.suite_tag(row.info.suite))
        best_rank = min((self.table.ranks.get((row, column), 0) for column in self.table.ranked), default=0)
        scores = (self._score_cell(row, column, best_rank) for column in self.table.columns)
        return [name, *(cell_of(row) for cell_of in self._info_columns.values()), *scores]

    def _score_cell(self, row: Row, column: Column, best_rank: float) -> Cell:
        table, labels = self.table, self._labels
        is_stale = (row, column) in table.grid.stale
        if (row, column) in table.unscored:
            return Cell("no scores")
        if (row, column) not in table.scores:
            return Cell("failed" if (row, column) in table.grid.failures else "stale" if is_stale else "missing")
        rank = table.ranks.get((row, column)) if self._is_ranked else None
        return Cell(
            labels.score(table.scores[row, column]) + (STALE if is_stale else ""),
            rank=f"{rank:g}" if rank and self.ranks else "",
            best=rank == best_rank,
            sd=deviation(table.sds.get((row, column))),
            mark=_arrow(self._tests_against_focus.get((row, column))),
            link=labels.anchor(row, column),
        )

    def _mean_row(self, name: str, scores: ScoreTable, tags: str = ALL_SUITES, kind: str | None = None) -> TableRow:
        return self._summary_row(name, tags, partial(_mean_cell, scores, partial(scores.mean_score, kind=kind)))

    def _unseen_mean_rows(self) -> list[TableRow]:
        if not self.table.unseen:
            return []
        return [self._summary_row(_UNSEEN_MEAN, ALL_SUITES, partial(_mean_cell, self.table, self.table.unseen_mean))]

    def _accuracy_row(self) -> TableRow:
        name = "Mean plain accuracy" if len(self.table.covered) > 1 else "Plain accuracy"
        return self._summary_row(name, ALL_SUITES, partial(_accuracy_cell, self.table))

    def _mean_rank_rows(self) -> list[TableRow]:
        if not _has_mean_ranks(self.table):
            return []
        tags = f"{ALL_SUITES} {ALL_CLASSIFIERS}"
        return [self._summary_row("Mean rank", tags, lambda column: _mean_rank_cell(self.table, self.analysis, column))]

    def _summary_row(self, name: str, tags: str, cell_of: Callable[[Column], str | Cell]) -> TableRow:
        blanks = [""] * len(self._info_columns)
        return [Cell(name, tags=f"{tags} {MEAN}"), *blanks, *map(cell_of, self.table.columns)]


def published_table(analysis: Analysis) -> Table:
    """Return the scores that papers report, beside those of the focus and the leaders. They enter no rank or test."""
    table, labels = analysis.table, Labels(analysis.table)
    ours = list(dict.fromkeys(filter(None, [analysis.focus, *table.best_first])))[:_MAX_BESIDE_PUBLISHED]
    rows = [row for row in table.grid.rows if row.info.published]
    footnotes = list(dict.fromkeys(_footnote(figure) for row in rows for figure in row.info.published))

    def table_row(row: Row, figure: PublishedFigure) -> TableRow:
        system = f"{figure.system} [{footnotes.index(_footnote(figure)) + 1}]"
        if row.info.variant or not figure.same_protocol:
            system += ", other protocol"
        results = {key: own for key, own in table.results_on(row).items() if not own[0].lacks_scores_for(figure.metric)}
        scores = (mean_over_seeds(results[column], figure.metric) if column in results else None for column in ours)
        return [row.name, system, metric_name(figure.metric), percent(figure.score), *map(percent, scores)]

    whose = "ours" if len(ours) == len(table.ranked) else f"those of {len(ours)} of our classifiers"
    return Table(
        "published",
        f"Published scores (%) beside {whose}, in the same metric. They enter no rank or test.",
        [capitalised(labels.words.problem), "System", "Metric", "Published", *map(labels.classifier_cell, ours)],
        [[table_row(row, figure) for figure in row.info.published] for row in rows],
        left=3,
        notes=[f"[{number}] {footnote}" for number, footnote in enumerate(footnotes, 1)],
    )


def _footnote(figure: PublishedFigure) -> str:
    return " ".join(f"{part.rstrip('.')}." for part in (figure.source, figure.difference) if part)


def curve_table(curves: Sequence[Curve], labels: Labels, alpha: float) -> Table:
    """Return the points of the curves, with a section for each curve."""

    def rows_of(curve: Curve) -> Iterator[TableRow]:
        for line in curve.lines:
            for point in line.points:
                number = f"{point.value:g}"
                value = f"{curve.axis} {number}" if curve.is_parameter else f"{number} {labels.axis_unit(curve.axis)}"
                yield [
                    curve.problem,
                    line.classifier,
                    value,
                    labels.score(point.score),
                    labels.interval(point.interval),
                ]

    return Table(
        "curves",
        f"The points of the curves: {labels.metric_with_unit}, with its {confidence_level(alpha)} Korn-Graubard "
        "interval.",
        [capitalised(labels.words.problem), "Classifier", "Value", "Score", "Interval"],
        [list(rows_of(curve)) for curve in curves],
        left=3,
    ).without_empty_columns()


# The tests


def pairwise_blocks(analysis: Analysis) -> Iterator[Block]:
    """Yield the tests between classifiers as tables and paragraphs, or the reason that there are none."""
    pairwise, reference = analysis.pairwise, analysis.reference
    findings = analysis.findings_by_problem(reference) if reference else {}
    if analysis.why_untestable and not (pairwise or findings):
        reason = f"There is no test across problems: {analysis.why_untestable}."
        yield paragraph(Labels(analysis.table).words.reword(reason))
    if pairwise and reference:
        where = analysis.table.covered[0].name if analysis.why_untestable else Labels(analysis.table).coverage
        yield _pair_tests_table("pairs", analysis, pairwise, reference, where)
        if pairwise.is_of_all_pairs and len(pairwise.order) > 2:
            yield _all_pairs_table(analysis, pairwise)
        yield from equivalence_tables(analysis, reference)
    if reference and findings:
        yield _findings_table(analysis, reference, findings)
    if analysis.rank_tests:
        yield paragraph(_rank_tests_text(analysis, analysis.rank_tests))


def _pair_tests_table(name: str, analysis: Analysis, pairwise: PairwiseTests, reference: Column, where: str) -> Table:
    """Return the tests of `reference` against each other classifier, across problems or within one.

    `where` names the problems in the caption. The corrected p-value comes first, so that a phone shows it.
    """
    labels, pair_tests = Labels(analysis.table), pairwise.tests_of(reference)
    is_across_problems = any(pair_test.wins_ties_losses for pair_test in pair_tests)
    comparisons = len(pairwise.pair_tests)

    def table_row(pair_test: PairTest) -> TableRow:
        return [
            labels.classifier_cell(pair_test.second),
            Cell(p_value(pair_test.holm_p), mark="" if pair_test.finding == "no evidence" else "*"),
            labels.difference(pair_test.difference),
            labels.interval(pair_test.interval),
            *(["/".join(map(str, pair_test.wins_ties_losses))] if pair_test.wins_ties_losses else []),
            p_value(pair_test.p),
        ]

    interval = f"uncorrected {confidence_level(analysis.alpha)} interval"
    if is_across_problems:
        contents = f"mean lead in {labels.metric}, with Student's {interval}, and its wins, ties and losses"
    else:
        contents = f"lead in {labels.metric}, with its {interval}"
    correction = f", adjusted for {comparisons:,} comparisons," if comparisons > 1 else ""
    notes = []
    if is_across_problems and analysis.is_underpowered:
        notes.append(
            f"With {labels.coverage} and {counted(comparisons, 'comparison')}, the smallest attainable "
            f"Holm-corrected p is {analysis.smallest_attainable_p:.3f}, so no scores could reach {analysis.alpha:g}."
        )
        if len(pair_tests) < comparisons:
            notes.append(f"Fewer {labels.words.problem}s suffice for one classifier that is chosen beforehand.")
    return Table(
        name,
        f"{reference.name} against each other classifier on {where}: its {contents}. "
        f"Holm p is that of the {pairwise.test}{correction} and is starred where at most {analysis.alpha:g}.",
        ["Against", "Holm p", "Lead", "Interval", *(["W/T/L"] if is_across_problems else []), "Raw p"],
        [list(map(table_row, pair_tests))],
        notes=notes,
    ).without_empty_columns()


def _all_pairs_table(analysis: Analysis, pairwise: PairwiseTests) -> Table:
    """Return the matrix of findings, in which the classifiers are numbered so that the columns stay narrow."""
    labels = Labels(analysis.table)
    rows = []
    for number, column in enumerate(pairwise.order, 1):
        pair_tests = (pairwise.between(column, other) for other in pairwise.order)
        signs = (_SIGNS[pair_test.finding] if pair_test else "" for pair_test in pair_tests)
        rows.append([f"{number} {labels.classifier(column)}", *signs])
    return Table(
        "matrix",
        f"All pairs, by the {pairwise.test} with Holm's correction at level {analysis.alpha:g}. The row's classifier "
        "is better (+) or worse (−) than the column's, or there is no evidence of a difference (·).",
        ["Classifier", *map(str, range(1, len(rows) + 1))],
        [rows],
    )


def _findings_table(analysis: Analysis, reference: Column, findings: dict[Column, Counter[Finding]]) -> Table:
    """Return the number of problems on which `reference` was found better or worse than each other classifier."""
    labels = Labels(analysis.table)
    kinds: list[Finding] = ["better", "no evidence", "worse"]
    rows: list[TableRow] = [
        [labels.classifier_cell(other), *(str(counts[kind]) for kind in kinds)] for other, counts in findings.items()
    ]
    return Table(
        "tally",
        f"The number of {labels.row_noun}s for which a paired test finds {reference.name} better or worse, at level "
        f"{analysis.alpha:g}. The tests are not corrected for the number of {labels.row_noun}s.",
        ["Against", *map(capitalised, kinds)],
        [rows],
    )


def _rank_tests_text(analysis: Analysis, tests: RankTests) -> str:
    friedman, problem = tests.friedman, Labels(analysis.table).words.problem
    if friedman.chi2_tie_corrected is None:
        return f"All scores tie on every {problem}, so there is no difference to test."
    if friedman.f is None:
        f = f"every {problem} ranks them alike, so F is unbounded and p is exact"
    else:
        f = "Iman-Davenport F({}, {}) = {:.2f}".format(*friedman.degrees_of_freedom, friedman.f)
    p = f"p = {p_value(friedman.p)}".replace("= <", "< ")
    finding = "so their ranks differ" if friedman.p <= analysis.alpha else "which is no evidence of a difference"
    return (
        f"Friedman's test of the {len(analysis.table.ranked)} classifiers gives chi-square = {friedman.chi2:.2f} "
        f"({friedman.chi2_tie_corrected:.2f} corrected for ties); {f}, {p}, {finding} at level {analysis.alpha:g}. "
        f"Nemenyi's critical difference in mean rank is {tests.critical_difference:.2f}."
    )


def null_blocks(analysis: Analysis) -> Iterator[Block]:
    """Yield a heading and the table of verdicts on the null problems, if there are any."""
    verdicts = analysis.nulls
    if not verdicts:
        return
    labels = Labels(analysis.table)
    columns = {column.name: column for column in analysis.table.columns}
    by_problem: dict[str, list[TableRow]] = {}
    for each in verdicts:
        by_problem.setdefault(each.problem, []).append(
            [
                labels.classifier_cell(columns[each.classifier]),
                each.problem,
                Cell(each.verdict.partition(":")[0], best=each.verdict == "above chance"),
                p_value(each.holm_p),
                *map(percent, (each.score, each.chance, each.gap)),
            ]
        )
    metrics = listed(dict.fromkeys(labels.name_of_metric(each.metric) for each in verdicts), "or")
    yield Heading("Null problems")
    yield Table(
        "null",
        f"Null problems, on which a sound classifier finds nothing. The verdict is a one-sided test of {metrics} (%) "
        f"that shuffles labels among test {labels.words.work}s, with Holm's correction over this table, at level "
        f"{analysis.alpha:g}. The best guess is from class sizes alone. "
        "The gap is training accuracy less test accuracy, and shows overfitting.",
        ["Classifier", "Problem", "Verdict", "Holm p", "Score", "Best guess", "Gap"],
        list(by_problem.values()),
        left=3,
        notes=list(dict.fromkeys(f"{each.problem} is {each.verdict}." for each in verdicts if each.p is None)),
    ).without_empty_columns()


# One problem in detail


class ProblemDetails(Struct, frozen=True, dict=True):
    """The part of a report that is about one problem: its provenance, intervals, paired tests and errors."""

    analysis: Analysis
    row: Row

    @property
    def title(self) -> str:
        """The problem's name, followed by its title if it has one."""
        return f"{self.row.name}: {self.row.info.title}" if self.row.info.title else self.row.name

    @cached_property
    def classifiers(self) -> dict[Column, ClassifierScore]:
        """The statistics of each classifier that has a result on the problem."""
        return dict(zip(self.analysis.table.results_on(self.row), self._within.classifiers, strict=True))

    def blocks(self) -> list[Block]:
        """Return the whole part. The HTML page calls the methods below instead, so that it can fold them away."""
        return [Heading(self.title), *self.provenance(), *self.score_tables(), *self.error_tables([*self.classifiers])]

    def provenance(self) -> list[Block]:
        """Return the paragraphs that say where the problem's texts come from."""
        return list(map(paragraph, provenance(self.row.info)))

    def score_tables(self) -> Iterator[Table]:
        """Yield the scores with their intervals, and then the paired tests of the focus, or else of the best."""
        yield self._intervals_table()
        analysis, row = self.analysis, self.row
        pairwise = analysis.pairwise_by_problem.get(row)
        if pairwise and pairwise.pair_tests:
            best = max(pairwise.order, key=lambda column: analysis.table.scores.get((row, column), -1))
            yield _pair_tests_table(f"{row.name}-pairs", analysis, pairwise, analysis.focus or best, row.name)
            yield from equivalence_tables(analysis, analysis.focus or best, row)

    def summary_of(self, column: Column) -> str:
        """Return one line with a classifier's name, score and interval."""
        scored = self.classifiers[column]
        interval = f" ({self._labels.interval(scored.interval)})" if scored.interval else ""
        return f"{self._labels.classifier(column)}: {percent(scored.score)}{interval}"

    def error_tables(self, columns: list[Column]) -> Iterator[Table]:
        """Yield these classifiers' figures by class, their confusions and the works they miss, with a section for each.

        A problem with many classes gets its commonest confusions instead of a confusion matrix.
        """
        classes, name = self._within.classes, self.row.name
        has_matrix = len(classes) <= _MAX_CLASSES_IN_CONFUSION_MATRIX
        limit = _MAX_ERRORS_WITH_MANY_SCORES if len(self.analysis.table.scores) > _MANY_SCORES else None
        confusions, missed, results = [], [], {}
        for column in columns:
            scored = self.classifiers[column]
            title = self._labels.classifier(column) if len(columns) > 1 else ""
            results[title] = self.analysis.table.grid.results[self.row, column]
            rows = _confusion_matrix(scored, classes) if has_matrix else _commonest_confusions(scored)[:limit]
            confusions.append(Section(rows, title))
            missed.append(Section(_missed_works(scored)[:limit], title))

        start = f"{name}: " if len(columns) > 1 else f"{columns[0].name} on {name}: "
        end = ", summed over seeds." if any(self.classifiers[column].seeds > 1 for column in columns) else "."
        yield class_table(f"{name}-classes", start, results, self._labels.unit, limit)
        if has_matrix:
            caption = f"{start}true classes (rows) by predicted classes (columns){end}"
            yield Table(f"{name}-confusion", caption, ["True class", *classes], confusions)
        elif any(section.rows for section in confusions):
            header = ["True class", "Taken for", "Times", "Of"]
            yield Table(f"{name}-confusion", f"{start}the commonest confusions{end}", header, confusions, left=2)
        if any(section.rows for section in missed):
            work = self._labels.words.work
            header = [capitalised(work), "Class", "Usually taken for", "Missed", "Of"]
            yield Table(f"{name}-missed", f"{start}the {work}s most often missed{end}", header, missed, left=3)

    @property
    def _within(self) -> ProblemAnalysis:
        return self.analysis.within[self.row]

    @cached_property
    def _labels(self) -> Labels:
        return Labels(self.analysis.table)

    def _bar(self, scored: ClassifierScore) -> IntervalBar:
        place, ends = self._labels.place_on_axis, scored.interval
        return IntervalBar(place(scored.score), ends and (place(ends[0]), place(ends[1])), place(self._within.chance))

    def _intervals_table(self) -> Table:
        within, labels = self._within, self._labels
        optional = {
            "Without repeats": [percent(each.score_without_repeats) for each in within.classifiers],
            "Unanswered": [f"{each.unanswered:,}" if each.unanswered else "" for each in within.classifiers],
            **_rank_histogram_columns(within),
        }
        optional = {heading: cells for heading, cells in optional.items() if any(cells)}
        rows: list[TableRow] = [
            [
                labels.classifier_cell(column),
                Cell(percent(scored.score), sd=deviation(scored.sd), link=labels.anchor(self.row, column)),
                Cell(labels.interval(scored.interval), bar=self._bar(scored)),
                *(cells[index] for cells in optional.values()),
            ]
            for index, (column, scored) in enumerate(self.classifiers.items())
        ]
        caption = f"{self.row.name}: {labels.name_of_metric(within.metric)} (%)"
        if within.interval_method:
            caption += f", with its {confidence_level(self.analysis.alpha)} {within.interval_method.name}"
        if "Rank 0" in optional:
            caption += f", and {labels.unit}s by the true class's rank"
        header = ["Classifier", "Score", "Interval", *optional]
        table = Table(f"{self.row.name}-intervals", f"{caption}.", header, [rows], notes=list(self._notes()))
        return table.without_empty_columns()

    def _notes(self) -> Iterator[str]:
        within, words, unit = self._within, self._labels.words, self._labels.unit
        works = f" from {counted(within.works, words.work)}" if within.works < within.cases else ""
        yield (
            f"There are {counted(len(within.classes), 'class')}, and {counted(within.cases, f'test {unit}')}{works}. "
            f"The best guess from class sizes alone scores {percent(within.chance)}."
        )
        if within.why_untestable:
            yield f"There is no interval or test, because {self._labels.why_untestable(within)}."
        if within.repeated:
            yield f"Repeats are the {counted(within.repeated, f'test {unit}')} whose text is also in training."
        seeds = max(each.seeds for each in within.classifiers)
        if seeds > 1:
            yield "Scores are means over seeds, and counts are sums."
        if any(pair.seeds < seeds for pair in within.pairs):
            yield "A pair is compared on the seeds that gave both the same cases, so its lead may not match the scores."


def _rank_histogram_columns(within: ProblemAnalysis) -> dict[str, list[str]]:
    """Return the columns that count cases by the rank of their true class. Any further ranks share the last column."""
    columns = {}
    for rank in range(min(len(within.classes), _MAX_RANK_COLUMNS)):
        is_pooled = rank == _MAX_RANK_COLUMNS - 1 and len(within.classes) > _MAX_RANK_COLUMNS
        end = None if is_pooled else rank + 1
        columns[f"Rank {rank}+" if is_pooled else f"Rank {rank}"] = [
            f"{sum(each.rank_histogram[rank:end]):,}" if each.rank_histogram else "" for each in within.classifiers
        ]
    return columns


def _confusion_matrix(scored: ClassifierScore, classes: tuple[str, ...]) -> list[TableRow]:
    return [[label, *map(str, counts)] for label, counts in zip(classes, scored.confusion or (), strict=True)]


def _commonest_confusions(scored: ClassifierScore) -> list[TableRow]:
    return [[each.label, each.predicted, str(each.count), str(each.of)] for each in scored.confusions[:_MAX_CONFUSIONS]]


def _missed_works(scored: ClassifierScore) -> list[TableRow]:
    return [
        [each.work, each.label, each.usually_taken_for, str(each.missed), str(each.predictions)]
        for each in scored.most_missed
    ]
