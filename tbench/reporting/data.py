"""Write a comparison for other programs to read: all of it as JSON, or its scores as CSV. Nothing is rounded."""

import csv
import io
import json
from collections.abc import Iterable, Sequence
from typing import Any

import msgspec

from tbench.compare.analysis import PairTest
from tbench.compare.by_class import class_scores
from tbench.compare.grid import CellKey, Column, Row
from tbench.compare.scores import ScoreTable
from tbench.compare.scores_file import FORMULA_STARTS
from tbench.compare.within import ProblemAnalysis
from tbench.metrics import metric_of
from tbench.reporting.blocks import Cell, Table
from tbench.reporting.cost import ClassifierCost, cost_of
from tbench.reporting.document import Document
from tbench.reporting.equivalence import equivalence_data
from tbench.reporting.labels import STALE, Labels
from tbench.reporting.notes import all_notes
from tbench.reporting.pieces import BODY, CELLS, HEADINGS, Layout, Pieces
from tbench.terminal import one_line

_INDENTED_LEVELS = 3


def as_json(document: Document) -> str:
    """Return the report as JSON. Only its outer levels are indented, since spaces would be half of a large file."""
    return _indented(msgspec.to_builtins(_report(document))) + "\n"


def _indented(value: Any, level: int = 0) -> str:
    if level == _INDENTED_LEVELS or not value or not isinstance(value, dict | list):
        return json.dumps(value, allow_nan=False, separators=(",", ":"))
    if isinstance(value, dict):
        brackets, items = "{}", [f"{json.dumps(key)}: {_indented(each, level + 1)}" for key, each in value.items()]
    else:
        brackets, items = "[]", [_indented(each, level + 1) for each in value]
    margin = "\n" + "  " * level
    return brackets[0] + ",".join(f"{margin}  {item}" for item in items) + margin + brackets[1]


def _report(document: Document) -> dict[str, Any]:
    analysis = document.analysis
    table, pairwise, tests = analysis.table, analysis.pairwise, analysis.rank_tests
    untested = [f"No test across problems: {analysis.why_untestable}."] if analysis.why_untestable else []
    return {
        "verdict": document.verdict.text,
        "title": document.title,
        "metric": table.metric,
        "unit": table.unit if table.metric else None,
        "lower_is_better": table.lower_is_better,
        "alpha": analysis.alpha,
        "focus": analysis.focus.name if analysis.focus else None,
        "classifiers": [_classifier(table, column) for column in table.best_first],
        "mean_accuracy": {column.name: table.mean_accuracy(column) for column in table.best_first},
        "unranked": _names(table.unranked),
        "stale": [
            {"problem": row.name, "classifier": column.name, "reason": reason}
            for (row, column), reason in table.grid.stale.items()
        ],
        "dummies": [column.name for column in table.columns if column.info.dummy],
        "covered": [row.name for row in table.covered],
        "families": len(table.families),
        "suites": [_suite(name, suite) for name, suite in table.suites.items()],
        "problems": [_problem(table, row, document.times, document.published) for row in table.grid.rows],
        "test": pairwise.test if pairwise else None,
        "groups": [_names(group) for group in pairwise.groups] if pairwise and pairwise.is_of_all_pairs else [],
        "pairs": [_pair(pair_test) for pair_test in pairwise.pair_tests] if pairwise and tests else [],
        "smallest_attainable_p": analysis.smallest_attainable_p,
        "friedman": tests.friedman if tests else None,
        "critical_difference": tests.critical_difference if tests else None,
        "nemenyi_groups": [_names(group) for group in tests.nemenyi_groups] if tests else [],
        **equivalence_data(analysis.equivalence),
        "null_verdicts": analysis.nulls,
        "within": [_within(each, document.details) for each in analysis.within.values()],
        **({"by_class": _by_class(table)} if document.details else {}),
        **(_cost(table) if document.times else {}),
        "curves": document.curves,
        "transfer": [loss for losses in analysis.transfer.losses.values() for loss in losses.values()],
        "notes": all_notes(table) + untested,
    }


def _within(problem: ProblemAnalysis, details: bool) -> dict[str, Any]:
    """Return one problem's statistics. Each classifier's own lists of errors are long, so they need `details`."""
    data: dict[str, Any] = msgspec.to_builtins(problem)
    if not details:
        for scored in data["standings"]:
            del scored["most_missed"]
            if scored["confusion"]:
                del scored["confusions"]
    return data


def _by_class(table: ScoreTable) -> list[dict[str, Any]]:
    return [
        {"problem": row.name, "classifier": column.name, **msgspec.structs.asdict(score)}
        for row in table.grid.rows
        for column, results in table.results_on(row).items()
        for score in class_scores(results)
    ]


def _cost(table: ScoreTable) -> dict[str, Any]:
    timing = table.timing
    return {"cost": [cost_of(timing, column) for column in timing.results], "timed_on": timing.shown}


def _names(columns: Sequence[Column]) -> list[str]:
    return [column.name for column in columns]


def _classifier(table: ScoreTable, column: Column) -> dict[str, Any]:
    return {
        "name": column.name,
        "mean_score": table.mean_score(column),
        **({"unseen_mean_score": table.unseen_mean(column)} if table.unseen else {}),
        "mean_rank": table.mean_ranks.get(column),
        "shipped": table.is_shipped(column),
        "imported": column.classifier.is_imported,
        "unanswered": table.unanswered(column),
    }


def _suite(name: str | None, suite: ScoreTable) -> dict[str, Any]:
    return {
        "name": name,
        "covered": [row.name for row in suite.covered],
        "mean_scores": {column.name: suite.mean_score(column) for column in suite.best_first},
        "mean_ranks": {column.name: suite.mean_ranks.get(column) for column in suite.best_first},
    }


def _problem(table: ScoreTable, row: Row, times: bool, published: bool) -> dict[str, Any]:
    cells, failures = {column.name: (row, column) for column in table.columns}, table.grid.failures
    data: dict[str, Any] = {
        "name": row.name,
        "suite": row.info.suite,
        "family": row.family,
        "kind": row.info.kind,
        "fidelity": row.info.fidelity,
        "cautions": row.info.cautions,
        "metric": table.metric and metric_of(row.info, table.metric),
        "seeds": table.grid.seeds.get(row, []),
        "scores": {name: table.scores.get(cell) for name, cell in cells.items()},
        "sd": {name: table.sds.get(cell) for name, cell in cells.items()},
        "ranks": {name: table.ranks.get(cell) for name, cell in cells.items()},
        "failed": {name: failures[cell] for name, cell in cells.items() if cell in failures},
    }
    if times:
        data["seconds"] = {column.name: table.timing.seconds(row, column) for column in table.results_on(row)}
    if published:
        data["published"] = row.info.published
    return data


def _pair(pair_test: PairTest) -> dict[str, Any]:
    return {
        "first": pair_test.first.name,
        "second": pair_test.second.name,
        **dict(zip(("wins", "ties", "losses"), pair_test.wins_ties_losses or (), strict=True)),
        "difference": pair_test.difference,
        "interval": pair_test.interval,
        "wilcoxon_p": pair_test.p,
        "holm_p": pair_test.holm_p,
        "finding": pair_test.finding,
    }


def as_csv(table: ScoreTable, transpose: bool, times: bool = False) -> str:
    """Return the scores, with their means, mean ranks and any costs, in a form that `report --scores` reads back."""
    rows, labels = table.real_rows + table.null_rows, Labels(table)
    info_columns = _info_columns(table, rows)
    names = (escape_csv(labels.classifier(column)) for column in table.columns)
    lines: list[Sequence[Any]] = [["problem", *info_columns, *names]]
    for row, *info in zip(rows, *info_columns.values(), strict=True):
        scores = (_csv_cell(table, (row, column)) for column in table.columns)
        lines.append([*map(escape_csv, [row.name, *info]), *scores])
    blanks = [""] * len(info_columns)
    if table.covered:
        lines.append(["mean", *blanks, *map(table.mean_score, table.columns)])
        lines.append(["mean rank", *blanks, *map(table.mean_ranks.get, table.columns)])
    if times:
        costs = [cost_of(table.timing, column) for column in table.columns]
        for field in ClassifierCost.__struct_fields__[1:]:
            name = ("total " if field.endswith("seconds") else "") + field.replace("_", " ")
            lines.append([name, *blanks, *(getattr(cost, field) for cost in costs)])
    if transpose:
        lines = list(zip(["classifier", *lines[0][1:]], *lines[1:], strict=True))
    return _csv(lines)


def cost_as_csv(table: ScoreTable) -> str:
    """Return the table of cost, with a row for each classifier."""
    costs = (msgspec.structs.astuple(cost_of(table.timing, column)) for column in table.timing.results)
    return _csv([ClassifierCost.__struct_fields__, *([escape_csv(name), *figures] for name, *figures in costs)])


def csv_pieces(table: Table) -> Pieces:
    """Return the pieces from which the HTML page puts part of a table together as CSV, rounded as it is shown."""

    def names(cells: list[Cell]) -> list[str]:
        return [cell.text and _csv([[escape_csv(cell.text)]]).removesuffix("\n") for cell in cells]

    def number(text: str) -> str:
        return _csv([[text]]).removesuffix("\n") if "," in text else text

    return Pieces(
        [Layout(HEADINGS + BODY, names(table.headings), [names(row[: table.left]) for row in table.rows])],
        numbers=[[number(cell.text) for cell in row[table.left :]] for row in table.rows],
        line=f"{CELLS}\n",
        separator=",",
        openings=[("", 0)] * len(table.body),
    )


def _csv(lines: Iterable[Sequence[Any]]) -> str:
    stream = io.StringIO()
    csv.writer(stream, lineterminator="\n").writerows(lines)
    return stream.getvalue()


def _csv_cell(table: ScoreTable, cell: CellKey) -> float | str:
    score = table.scores.get(cell, "failed" if cell in table.grid.failures else "")
    return f"{score}{STALE}".strip() if cell in table.grid.stale else score


def _info_columns(table: ScoreTable, rows: list[Row]) -> dict[str, list[str]]:
    """Return the columns that describe the problems, leaving out those that would tell nothing."""
    has_shared_family = len({row.family for row in rows}) < len(rows)
    columns: dict[str, list[str]] = {
        "kind": [row.info.kind or "" for row in rows],
        "fidelity": [row.info.fidelity or "" for row in rows],
        "family": [row.family for row in rows] if has_shared_family else [],
        "metric": [metric_of(row.info, "official") for row in rows] if table.metric == "official" else [],
    }
    return {name: values for name, values in columns.items() if any(values)}


def escape_csv(name: str) -> str:
    """Return the name on one line, in a form that a spreadsheet takes as text, and never as a formula."""
    name = one_line(name)
    return f"'{name}" if name.startswith(FORMULA_STARTS) else name
