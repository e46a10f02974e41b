"""What a comparison's columns, suites and numbers are called.

What no table of scores may go without.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from tbench.compare.analysis import PairTest
from tbench.compare.grid import Column, Row
from tbench.compare.scores import ScoreTable
from tbench.errors import counted, first_few
from tbench.metrics import metric_name, official_notes
from tbench.reporting.blocks import Cell, Mark, applicable, listed, percent
from tbench.reporting.run_table import FIDELITY_NOTE

# On the page, these tags mark what holds only for every classifier, or for every suite, and rows that stay last.
ALL_CLASSIFIERS = "all-classifiers"
ALL_SUITES = "all-suites"
MEAN = "mean"
_MARKS: dict[str, Mark] = {"better": "↓", "worse": "↑"}


def mark_of(pair_test: PairTest | None) -> Mark:
    """For the second of the two."""
    return _MARKS.get(pair_test.finding, "") if pair_test else ""


@dataclass(frozen=True)
class Labels:
    table: ScoreTable

    @property
    def measure(self) -> str:
        return self.measure_of(self.table.metric) if self.table.metric else "score"

    def measure_of(self, metric: str) -> str:
        name = metric_name(metric)
        return f"{name} by work" if self.table.unit == "work" else name

    @property
    def measure_with_unit(self) -> str:
        if self.table.metric:
            return f"{self.measure} (%)"
        return "score (lower is better)" if self.table.lower_is_better else "score"

    @property
    def coverage(self) -> str:
        """What the ranks and tests count."""
        table = self.table
        problems = counted(len(table.covered), "problem")
        if len(table.covered) < len(table.real_rows):
            problems = f"{len(table.covered)} of the {len(table.real_rows)} problems"
        if len(table.families) == len(table.covered):
            return problems
        return f"{problems} in {len(table.families)} {'family' if len(table.families) == 1 else 'families'}"

    def heading(self, column: Column) -> str:
        shipped = "†" if self.table.is_shipped(column) else ""
        imported = "‡" if column.classifier.is_imported else ""
        return column.name + shipped + imported + (" (dummy)" if column.info.dummy else "")

    def column_cell(self, column: Column) -> Cell:
        return Cell(self.heading(column), tags=self.column_tag(column))

    def column_tag(self, column: Column) -> str:
        return f"c{self.table.grid.columns.index(column)}"

    def suite_tag(self, suite: str | None) -> str:
        return f"s{list(self.table.suites).index(suite)}" if suite in self.table.suites else ""

    def anchor(self, row: Row, column: Column | None = None) -> str:
        """Where the page has the details, if there are any."""
        if not ((row, column) in self.table.grid.results if column else self.table.results_on(row)):
            return ""
        return f"p{self.table.grid.rows.index(row)}" + (f"-{self.column_tag(column)}" if column else "")

    def suite_name(self, suite: str | None) -> str:
        return suite or "own problems"

    def suite_title(self, suite: str | None) -> str:
        infos = (row.info for row in self.table.grid.rows if row.info.suite == suite)
        return next((info.suite_title for info in infos if info.suite_title), self.suite_name(suite))

    def score(self, value: float | None) -> str:
        if value is None or self.table.metric:
            return percent(value)
        return format(value, f"z{self._number_format}")

    def seconds(self, column: Column) -> str:
        seconds = self.table.total_seconds(column)
        return "" if seconds is None else format(seconds, ".2f" if seconds < 10 else ".0f")

    def signed(self, difference: float) -> str:
        return ("+" if difference > 0 else "") + self.score(difference)

    def interval(self, ends: tuple[float, float] | None) -> str:
        return " to ".join(map(self.score, ends)) if ends else ""

    @cached_property
    def _number_format(self) -> str:
        values = self.table.scores.values()
        if any(value and not 1e-3 <= abs(value) < 1e9 for value in values):
            return ".4g"
        return f".{next((d for d in (1, 2, 3) if all(round(value, d) == value for value in values)), 4)}f"


DUMMIES = "Dummies enter no mean, rank or test."
_MOST_NAMED = 12


def notes(table: ScoreTable) -> list[str]:
    infos = [row.info for row in table.grid.rows]
    general = {
        "Null problems have arbitrary classes, and enter no mean, rank or test of classifiers.": table.null_rows,
        "A name with brackets was run with other settings or texts, and is not the standard problem.": any(
            info.variant for info in infos
        ),
        FIDELITY_NOTE: any(info.fidelity for info in infos),
    }
    return [
        *coverage_notes(table),
        *failure_notes(table),
        *seed_notes(table),
        *column_notes(table),
        *unit_notes(table),
        *(official_notes(infos) if table.metric == "official" else []),
        *applicable(general),
        *caution_notes(table),
        *table.grid.notes,
    ]


def coverage_notes(table: ScoreTable) -> Iterator[str]:
    if not table.covered:
        yield "There are no means or ranks, because no real problem has a score from every classifier."
        return
    if lacking := [row.name for row in table.real_rows if row not in table.covered]:
        covered = [row.name for row in table.covered]
        kept = ", ".join(covered) if len(covered) <= _MOST_NAMED else counted(len(covered), "problem")
        yield (
            f"Means, ranks and tests cover only {kept}. They leave out {first_few(lacking, 2 * _MOST_NAMED)}, where "
            "a classifier is missing or failed."
        )
    elif len(table.covered) > 1:
        yield f"Means and ranks cover {counted(len(table.covered), 'problem')}."
    yield from family_notes(table)
    if unranked := [each.name for each in table.columns if not each.info.dummy and each not in table.ranked]:
        yield f"Not ranked, for want of any score: {', '.join(unranked)}."


def family_notes(table: ScoreTable) -> Iterator[str]:
    if related := [listed(row.name for row in family) for family in table.families if len(family) > 1]:
        yield f"Problems that share texts are averaged, and count once in mean ranks and tests: {'; '.join(related)}."


def failure_notes(table: ScoreTable) -> Iterator[str]:
    for column in table.columns:
        by_reason: dict[str, list[str]] = {}
        for row in table.grid.rows:
            if (reason := table.grid.failures.get((row, column))) is not None:
                by_reason.setdefault(reason, []).append(row.name)
        for reason, names in by_reason.items():
            yield f"{column.name} failed on {first_few(names, _MOST_NAMED)}: {reason}."


def seed_notes(table: ScoreTable) -> Iterator[str]:
    by_seeds: dict[tuple[int, ...], list[str]] = {}
    for row in table.grid.rows:
        if len(seeds := table.grid.seeds.get(row, [])) > 1:
            by_seeds.setdefault(tuple(seeds), []).append(row.name)
    if by_seeds and table.sds:
        everywhere = [len(names) for names in by_seeds.values()] == [len(table.grid.rows)]
        over = (
            named_seeds(seeds) + ("" if everywhere else f" on {first_few(names, _MOST_NAMED)}")
            for seeds, names in by_seeds.items()
        )
        yield f"A score with ± is the mean and standard deviation over {'; '.join(over)}."


def column_notes(table: ScoreTable) -> Iterator[str]:
    if shipped := shipped_seeds(table):
        yield f"† Some or all of these results were shipped with tbench ({shipped}), and not run here."
    if imported := imported_seeds(table):
        yield f"‡ Imported predictions ({imported}): tbench did not see how they were made."
    if any(column.info.dummy for column in table.columns):
        yield DUMMIES
    counts = {column.name: table.unanswered(column) for column in table.columns}
    if silent := [f"{name} {count:,}" for name, count in counts.items() if count]:
        over = ", summed over seeds" if table.sds else ""
        yield f"Unanswered {table.unit}s count as wrong{over}: {', '.join(silent)}."


def unit_notes(table: ScoreTable) -> Iterator[str]:
    if table.unit != "work":
        return
    yield "Each test work is scored once, by its cases' summed scores, or else by their votes."
    cells = ((row, next(iter(table.results_on(row).values()), None)) for row in table.grid.rows)
    if joined := [row.name for row, cell in cells if cell and cell[0].pretext.join and not cell[0].pretext.whole_works]:
        yield (
            f"Works were joined in {first_few(joined, _MOST_NAMED)}: a case counts for the work that gave it most "
            "bytes, so a short work may have no score."
        )


def shipped_seeds(table: ScoreTable) -> str:
    cells = ((row, column) for row in table.grid.rows for column in table.columns)
    return named_seeds(sorted({table.grid.results[cell][0].seed for cell in cells if cell in table.grid.shipped}))


def imported_columns(table: ScoreTable) -> list[Column]:
    return [column for column in table.columns if column.classifier.is_imported]


def imported_seeds(table: ScoreTable) -> str:
    cells = (cell for column in imported_columns(table) for cell in table.results_of(column).values())
    return named_seeds(sorted({result.seed for cell in cells for result in cell}))


def named_seeds(seeds: list[int] | tuple[int, ...]) -> str:
    return f"{'seed' if len(seeds) == 1 else 'seeds'} {listed(map(str, seeds))}" if seeds else ""


def caution_notes(table: ScoreTable) -> list[str]:
    return [f"§ {names}: {caution}" for names, caution in cautions(table)]


def cautions(table: ScoreTable) -> list[tuple[str, str]]:
    """Each caution, after the names of the problems that it applies to."""
    names: dict[str, dict[str, None]] = {}
    for row in table.grid.rows:
        for caution in row.info.cautions:
            names.setdefault(caution, {})[row.info.name] = None
    return [(listed(problems), caution) for caution, problems in names.items()]
