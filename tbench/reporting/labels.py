"""How a report names a comparison's metric, classifiers and suites, and how it formats the scores."""

from functools import cached_property

from msgspec import Struct

from tbench.compare.grid import Column, Row
from tbench.compare.scores import ScoreTable
from tbench.errors import counted
from tbench.metrics import common_metric, metric_name
from tbench.reporting.blocks import Cell, percent

# Tags for the HTML page. The first two mark what is shown only while all classifiers, or all suites, are chosen.
ALL_CLASSIFIERS = "all-classifiers"
ALL_SUITES = "all-suites"
# A row with this tag stays last when a reader sorts the table.
MEAN = "mean"
STALE = " (stale)"


def duration(seconds: float | None) -> str:
    """Format a number of seconds, and None as an empty string."""
    if seconds is None:
        return ""
    return "<0.01" if seconds < 0.005 else format(seconds, ".2f" if seconds < 10 else ".0f")


class Labels(Struct, frozen=True, dict=True):
    """The names and number formats for one table of scores, so that every table, sentence and figure agrees."""

    table: ScoreTable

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
        """Return the name of any metric, with "by work" added if the table scores works and not cases."""
        name = metric_name(metric)
        return f"{name} by work" if self.table.unit == "work" else name

    @property
    def metric_with_unit(self) -> str:
        """The metric as a caption or an axis names it, such as "accuracy (%)"."""
        if self.table.metric:
            return f"{self.metric} (%)"
        return "score (lower is better)" if self.table.lower_is_better else "score"

    @property
    def coverage(self) -> str:
        """The problems that the ranks and tests cover, such as "9 of the 10 problems in 7 families"."""
        table = self.table
        problems = counted(len(table.covered), "problem")
        if len(table.covered) < len(table.eligible):
            problems = f"{len(table.covered)} of the {len(table.eligible)} problems"
        if len(table.families) == len(table.covered):
            return problems
        return f"{problems} in {len(table.families)} {'family' if len(table.families) == 1 else 'families'}"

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

    def suite_name(self, suite: str | None) -> str:
        """Return a suite's short name. The suite of a user's own problems is None."""
        return suite or "own problems"

    def suite_title(self, suite: str | None) -> str:
        """Return a suite's name for use in a sentence."""
        infos = (row.info for row in self.table.grid.rows if row.info.suite == suite)
        return next((info.suite_title for info in infos if info.suite_title), self.suite_name(suite))

    def suite_tag(self, suite: str | None) -> str:
        """Return the tag by which the HTML page shows and hides a suite. A suite of null problems alone has none."""
        return f"s{list(self.table.suites).index(suite)}" if suite in self.table.suites else ""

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
