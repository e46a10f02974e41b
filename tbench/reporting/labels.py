"""How a report names a comparison's metric, classifiers and suites, and how it formats the scores."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property

from msgspec import Struct

from tbench.compare.grid import Column, Row
from tbench.compare.scores import ScoreTable
from tbench.compare.within import ProblemAnalysis
from tbench.data import catalogue
from tbench.errors import counted, listed
from tbench.metrics import common_metric, metric_name
from tbench.reporting.blocks import Cell, capitalised, percent

# Tags for the HTML page. The first two mark what is shown only while all classifiers, or all suites, are chosen.
ALL_CLASSIFIERS = "all-classifiers"
ALL_SUITES = "all-suites"
# A row with this tag stays last when a reader sorts the table.
MEAN = "mean"
STALE = " (stale)"
_MAX_PROBLEMS_NAMED = 13


def by_problem(rows: Sequence[Row]) -> list[list[Row]]:
    """Group the rows that are one problem under several settings."""
    groups: dict[str, list[Row]] = {}
    for row in rows:
        groups.setdefault(row.problem, []).append(row)
    return list(groups.values())


def duration(seconds: float | None) -> str:
    """Format a number of seconds, and None as an empty string."""
    if seconds is None:
        return ""
    return "<0.01" if seconds < 0.005 else format(seconds, ".2f" if seconds < 10 else ".0f")


class Words(Struct, frozen=True):
    """What the reader's field calls a problem, a work and a case."""

    problem: str = "problem"
    work: str = "text"
    case: str = "sample"

    def reword(self, text: str) -> str:
        """Put these words in place of tbench's own. The text must hold no name that a user chose."""

        def word(match: re.Match[str]) -> str:
            new: str = getattr(self, match[1].lower())
            return new if match[1].islower() else capitalised(new)

        # "Null problem" and "lower case" are the field's terms.
        return re.sub(r"(?<![Nn]ull )(?<!lower )\b([Pp]roblem|[Ww]ork|[Cc]ase)(?=s?\b)", word, text)

    def reword_counts(self, text: str) -> str:
        """Reword only what is counted, as in "3 test works", since the rest of the text may hold a user's names."""
        counts = r"(?<= )[\d,]+ (pairs? of |test |training |dev )?works?\b"
        return re.sub(counts, lambda match: self.reword(match[0]), text)


class Labels(Struct, frozen=True, dict=True):
    """The names and number formats for one table of scores, so that every table, sentence and figure agrees."""

    table: ScoreTable

    @cached_property
    def words(self) -> Words:
        """The reader's words: texts and samples if any texts were cut, and data sets and examples if all are rows."""
        results = list({row: own[0] for (row, _), own in self.table.grid.results.items()}.values())
        if not results or not all(each.pretext.whole_works for each in results):
            return Words()
        if any(each.pretext.normalise for each in results):
            return Words(case="text")
        has_groups = any(len(set(each.cases.work)) < len(each.cases.work) for each in results)
        return Words("data set", "group" if has_groups else "example", "example")

    @property
    def unit(self) -> str:
        """The reader's word for what is scored."""
        return self.words.reword(self.table.unit)

    @property
    def row_noun(self) -> str:
        """What a row of the scores is, such as a "data set", or a "sample size" if the table is one curve."""
        rows = self.table.grid.rows
        return self._variation(rows) if len(rows) > 1 and len(by_problem(rows)) == 1 else self.words.problem

    @property
    def is_dev(self) -> bool:
        """Whether the means and tests are all of development data."""
        rows = self.table.eligible
        return self.table.grid.is_dev or (bool(rows) and all(row.setting.dev for row in rows))

    @property
    def metric(self) -> str:
        """The name of the table's metric, or "score" if the scores come from a file."""
        if not self.table.metric:
            return "score"
        return self.name_of_metric(common_metric((row.info for row in self.table.grid.rows), self.table.metric))

    @property
    def adds_accuracy(self) -> bool:
        """Whether plain accuracy is given beside the means, as it is when they are of another metric."""
        return self.table.metric not in (None, "accuracy") and bool(self.table.covered)

    def name_of_metric(self, metric: str) -> str:
        """Return the name of any metric, with "by text" added if the table scores works and not cases."""
        name = metric_name(metric)
        return f"{name} by {self.unit}" if self.table.unit == "work" else name

    @property
    def metric_with_unit(self) -> str:
        """The metric as a caption or an axis names it, such as "accuracy (%)"."""
        if self.table.metric:
            return f"{self.metric} (%)"
        return "score (lower is better)" if self.table.lower_is_better else "score"

    @property
    def coverage(self) -> str:
        """What the means and tests cover, such as "9 of the 10 problems in 7 families"."""
        table = self.table
        text = self.extent(table.covered, table.eligible)
        if len(table.families) < len(by_problem(table.covered)):
            text += f" in {len(table.families)} {'family' if len(table.families) == 1 else 'families'}"
        return text

    def extent(self, rows: Sequence[Row], among: Sequence[Row] = ()) -> str:
        """Count these rows in words, such as "3 data sets" or "novels at 4 sample sizes", and as a part of any more."""
        part = f"{len(rows)} of the " if len(rows) < len(among) else ""
        whole = among or rows
        groups, noun = by_problem(whole), self._variation(whole)
        if len(groups) == len(whole):
            return part + counted(len(whole), self.words.problem)
        problems = whole[0].info.name if len(groups) == 1 else counted(len(groups), self.words.problem)
        if part or noun == "variant" or len(set(map(len, groups))) > 1:
            return f"{part}{len(whole)} variants of {problems}"
        return f"{problems} {'under' if noun == 'protocol' else 'at'} {counted(len(groups[0]), noun)}"

    def named(self, rows: Sequence[Row]) -> str:
        """List some of the table's rows. All the settings of a problem are named by it, and so is most of a suite."""
        shown = self.table.grid.rows
        whole = {alike[0].problem for alike in by_problem(shown) if len(alike) > 1 and set(alike) <= set(rows)}

        def names_of(some: Iterable[Row]) -> list[str]:
            return list(dict.fromkeys(row.info.name if row.problem in whole else row.name for row in some))

        if len(names_of(rows)) <= _MAX_PROBLEMS_NAMED:
            return listed(names_of(rows))
        names = []
        for suite in dict.fromkeys(row.info.suite for row in rows):
            included = names_of(row for row in rows if row.info.suite == suite)
            excluded = names_of(row for row in shown if row.info.suite == suite and row not in rows)
            if suite and 2 * len(excluded) < len(included) - 2:
                names.append(self.suite_title(suite) + (f" (except {listed(excluded)})" if excluded else ""))
            else:
                names += included
        return listed(names)

    def axis_unit(self, axis: str) -> str:
        """Return what the values on a curve's axis count, if that axis is a setting."""
        units = {"case_size": "bytes", "case_words": "words", "train_works": "training works a class"}
        return self.words.reword(units[axis])

    def classifier(self, column: Column) -> str:
        """Return a classifier's name, marked if its results are shipped (†) or imported (‡), stale, or a dummy's."""
        shipped = "†" if self.table.is_shipped(column) else ""
        imported = "‡" if column.classifier.is_imported else ""
        stale = STALE if any(each is column for _, each in self.table.grid.stale) else ""
        return column.name + shipped + imported + stale + (" (dummy)" if column.info.dummy else "")

    def classifier_cell(self, column: Column) -> Cell:
        """Return the cell that heads a classifier's column or row."""
        return Cell(self.classifier(column), tags=self.classifier_tag(column))

    def classifier_tag(self, column: Column) -> str:
        """Return the tag by which the HTML page shows and hides a classifier."""
        return f"c{self.table.grid.columns.index(column)}"

    def problem(self, row: Row) -> str:
        """Return a problem's name, marked if it is a null problem."""
        return f"{row.name} (null)" if row.info.is_null else row.name

    @cached_property
    def is_one_curve(self) -> bool:
        """Whether the rows are one problem at several sizes, each of which its marks name."""
        return self.row_noun.endswith(" size") and all(row.info.variant for row in self.table.grid.rows)

    def short_problem(self, row: Row) -> str:
        """Return a problem's name for print. If the table is one curve, it is only the size: "500-word samples"."""
        return self.words.reword(row.info.variant) if self.is_one_curve and not row.whole_name else self.problem(row)

    def suite_name(self, suite: str | None) -> str:
        """Return a suite's short name. The suite of a user's own problems is None."""
        return suite or "own problems"

    def suite_mean_name(self, suite: str | None) -> str:
        """Return the name for a suite's mean. If that leaves out any of its problems, the name says how many it has."""
        own = self.table.suites[suite]
        known = catalogue.built_in_suites().get(suite or "")
        names = {row.stored.info.name for row in own.grid.rows}
        names |= {name for name, _ in (known.members() if known else ())}
        names -= {row.stored.info.name for row in own.null_rows}
        covered = {row.stored.info.name for row in own.covered}
        return self.suite_name(suite) + (f" ({len(covered)} of {len(names)})" if covered < names else "")

    def suite_title(self, suite: str | None) -> str:
        """Return a suite's name for use in a sentence."""
        infos = (row.info for row in self.table.grid.rows if row.info.suite == suite)
        return next((info.suite_title for info in infos if info.suite_title), self.suite_name(suite))

    def suite_tag(self, suite: str | None) -> str:
        """Return the tag by which the HTML page shows and hides a suite. A suite of null problems alone has none."""
        return f"s{list(self.table.suites).index(suite)}" if suite in self.table.suites else ""

    def why_untestable(self, within: ProblemAnalysis) -> str:
        """Say in the reader's words why a problem has no intervals or tests."""
        reason = (within.why_untestable or "").replace("the problem has", f"the {self.words.problem} has")
        return re.sub(r"(?<=\d test )work", self.words.work, reason)

    def anchor(self, row: Row, column: Column | None = None) -> str:
        """Return the HTML anchor of the details of a problem, or of a classifier on it, or "" if there are none."""
        has_results = (row, column) in self.table.grid.results if column else self.table.results_on(row)
        if not has_results:
            return ""
        return f"p{self.table.grid.rows.index(row)}" + (f"-{self.classifier_tag(column)}" if column else "")

    def score(self, value: float | None) -> str:
        """Format a metric's value as a percentage, and a score from a file on the file's own scale."""
        if value is None or self.table.metric:
            return percent(value)
        return format(value, f"z{self._file_score_format}")

    def place_on_axis(self, score: float) -> float:
        """Return how far a score is along an axis from the metric's worst to its best, as a fraction."""
        return (score - self.table.lowest) / self.table.widest_gap

    def difference(self, value: float) -> str:
        """Format a difference of scores, with its sign."""
        return ("+" if value > 0 else "") + self.score(value)

    def interval(self, ends: tuple[float, float] | None) -> str:
        """Format an interval of scores, and None as an empty string."""
        return " to ".join(map(self.score, ends)) if ends else ""

    def seconds(self, column: Column) -> str:
        """Format a classifier's total time, which is empty if it is unknown."""
        return duration(self.table.timing.total_seconds(column))

    def _variation(self, rows: Sequence[Row]) -> str:
        """Name what differs between the settings of a problem."""
        varied = {
            field
            for alike in by_problem(rows)
            for field in alike[0].setting.__struct_fields__
            if len({getattr(row.setting, field) for row in alike}) > 1
        }
        nouns = {"case_size": f"{self.words.case} size", "train_works": "training size", "protocol": "protocol"}
        return nouns.get(varied.pop(), "variant") if len(varied) == 1 else "variant"

    @cached_property
    def _file_score_format(self) -> str:
        """As many decimal places as the scores have, from 1 to 4, or significant digits if any is tiny or huge."""
        values = self.table.scores.values()
        if any(value and not 1e-3 <= abs(value) < 1e9 for value in values):
            return ".4g"
        for places in (1, 2, 3):
            if all(round(value, places) == value for value in values):
                return f".{places}f"
        return ".4f"
