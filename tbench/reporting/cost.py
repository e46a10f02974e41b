"""The table of cost: each classifier's times and memory, all from one machine."""

from collections.abc import Iterator

from msgspec import Struct

from tbench.compare.grid import Column
from tbench.compare.scores import ScoreTable
from tbench.compare.timing import Timing
from tbench.errors import first_few
from tbench.reporting.blocks import Table, TableRow, applicable
from tbench.reporting.labels import Labels, duration
from tbench.runner.measuring import this_machine
from tbench.terminal import notify

_MAX_NAMED = 12


class ClassifierCost(Struct, frozen=True):
    """One classifier's row of the table, as JSON and CSV give it. A figure that is not known is None."""

    classifier: str
    seconds: float | None
    fit_seconds: float | None
    predict_seconds: float | None
    cpu_seconds: float | None
    peak_megabytes: float | None


def cost_of(timing: Timing, column: Column) -> ClassifierCost:
    """Return a classifier's totals."""
    cost = timing.total_cost(column)
    parts = cost.fit_seconds, cost.predict_seconds, cost.cpu_seconds, cost.peak_megabytes
    return ClassifierCost(column.name, timing.total_seconds(column), *parts)


def cost_tables(table: ScoreTable) -> list[Table]:
    """Return the table of cost, without the columns that would be empty. There is none if nothing was timed."""
    timing, labels = table.timing, Labels(table)
    if not (timing.results and timing.shown):
        return []
    costs = [cost_of(timing, column) for column in timing.results]
    columns = {
        "Score": [labels.score(table.mean_score(column)) for column in timing.results],
        "Fit": [duration(each.fit_seconds) for each in costs],
        "Predict": [duration(each.predict_seconds) for each in costs],
        "Total": [duration(each.seconds) for each in costs],
        "CPU": [duration(each.cpu_seconds) for each in costs],
        "MB": ["" if each.peak_megabytes is None else f"{each.peak_megabytes:,.0f}" for each in costs],
    }
    columns = {heading: cells for heading, cells in columns.items() if any(cells) or heading == "Total"}
    rows: list[TableRow] = [
        [labels.classifier_cell(column), *(cell or "–" for cell in cells)]
        for column, *cells in zip(timing.results, *columns.values(), strict=True)
    ]
    where = timing.rows[0].name if len(timing.rows) == 1 else f"{labels.extent(timing.rows)} together"
    mean = "mean " if len(timing.rows) > 1 else ""
    score = f", beside the {mean}{labels.metric_with_unit}" if "Score" in columns else ""
    sentences = {
        f"The seconds that each classifier took on {where}{score}.": True,
        "Times are means over seeds.": table.sds,
        "Fitting includes tuning.": any(column.classifier.tuning for column in timing.results),
        "CPU is processor time in all threads.": "CPU" in columns,
        "MB is the most memory that one fit with its predictions added.": "MB" in columns,
    }
    caption = " ".join(applicable(sentences))
    return [Table("cost", caption, ["Classifier", *columns], [rows], notes=list(_notes(timing, costs)))]


def _notes(timing: Timing, costs: list[ClassifierCost]) -> Iterator[str]:
    yield from machine_notes(timing)
    timed = [each for each in costs if each.cpu_seconds is not None]
    if any(None in (each.fit_seconds, each.peak_megabytes) for each in timed):
        yield "A part that could not be told from other work is not given."


def machine_notes(timing: Timing) -> Iterator[str]:
    """Say on what machine the times were measured, whose times are left out, and whose had competition."""
    if (shown := timing.shown) and shown.machine:
        yield f"The times are from one kind of machine: {shown.machine}."
    elif shown:
        yield "These results don't say which machine timed them. Run them again with --force before you compare times."
    if names := [column.name for column in timing.elsewhere]:
        yield f"No time is given for {first_few(names, _MAX_NAMED)}, which may have been timed on another machine."
    if names := [each.name for each in timing.results if timing.total_cost(each).parallel]:
        yield f"Several fits ran at once for {first_few(names, _MAX_NAMED)}, which can lengthen times."


def notify_of_commands(timing: Timing) -> None:
    """If times are left out, give the commands that measure them here. They depend on the reader's machine."""
    if timing.elsewhere:
        for command in timing.commands(this_machine())[:_MAX_NAMED]:
            notify(f"Times from different machines are not shown together. To measure them here: {command}")
