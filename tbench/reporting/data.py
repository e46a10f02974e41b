"""A comparison for other programs: as JSON, and its scores as CSV."""

import csv
import io
import json
import re
from collections.abc import Sequence
from typing import Any

import msgspec

from tbench.compare.analysis import Analysis, PairTest
from tbench.compare.grid import Column, Row
from tbench.compare.scores import ScoreTable
from tbench.compare.scores_file import FORMULA_STARTS
from tbench.metrics import metric_of
from tbench.reporting.document import Document
from tbench.reporting.labels import Labels, notes
from tbench.terminal import one_line

_COUNTS = re.compile(r"\[\n[\d,\s]+\]")


def as_json(document: Document) -> str:
    """A list of counts stays on one line, since a confusion matrix may have thousands."""
    compact = json.dumps(msgspec.to_builtins(_data(document)), allow_nan=False)
    return _COUNTS.sub(lambda counts: "".join(counts[0].split()), msgspec.json.format(compact)) + "\n"


def _data(document: Document) -> dict[str, Any]:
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
        "dummies": [column.name for column in table.columns if column.info.dummy],
        "covered": [row.name for row in table.covered],
        "families": len(table.families),
        "suites": [_suite(suite, part) for suite, part in table.suites.items()],
        "problems": [_problem(table, row, document.times, document.published) for row in table.grid.rows],
        "test": pairwise.test if pairwise else None,
        "groups": [_names(group) for group in pairwise.groups] if pairwise and pairwise.is_of_all_pairs else [],
        "pairs": [_pair(analysis, pair_test) for pair_test in pairwise.pair_tests] if pairwise and tests else [],
        "smallest_attainable_p": analysis.smallest_attainable_p,
        "friedman": tests.friedman if tests else None,
        "critical_difference": tests.critical_difference if tests else None,
        "nemenyi_groups": [_names(group) for group in tests.nemenyi_groups] if tests else [],
        "null_verdicts": analysis.nulls,
        "within": list(analysis.within.values()),
        "curves": document.curves,
        "notes": notes(table) + untested,
    }


def _names(columns: Sequence[Column]) -> list[str]:
    return [column.name for column in columns]


def _classifier(table: ScoreTable, column: Column) -> dict[str, Any]:
    return {
        "name": column.name,
        "mean_score": table.mean_score(column),
        "mean_rank": table.mean_ranks.get(column),
        "shipped": table.is_shipped(column),
        "imported": column.classifier.is_imported,
        "unanswered": table.unanswered(column),
    }


def _suite(suite: str | None, part: ScoreTable) -> dict[str, Any]:
    return {
        "name": suite,
        "covered": [row.name for row in part.covered],
        "mean_scores": {column.name: part.mean_score(column) for column in part.best_first},
        "mean_ranks": {column.name: part.mean_ranks.get(column) for column in part.best_first},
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
        data["seconds"] = {column.name: table.seconds(row, column) for column in table.results_on(row)}
    if published:
        data["published"] = row.info.published
    return data


def _pair(analysis: Analysis, pair_test: PairTest) -> dict[str, Any]:
    return {
        "first": pair_test.first.name,
        "second": pair_test.second.name,
        **dict(zip(("wins", "ties", "losses"), pair_test.wins_ties_losses or (), strict=True)),
        "difference": pair_test.difference,
        "interval": pair_test.interval,
        "wilcoxon_p": pair_test.p,
        "holm_p": pair_test.holm_p,
        "finding": pair_test.finding,
        "nemenyi_differs": analysis.nemenyi_tells_apart(pair_test),
    }


def as_csv(table: ScoreTable, transpose: bool) -> str:
    """Unrounded, and in a form that `report --scores` reads back."""
    rows, labels = table.real_rows + table.null_rows, Labels(table)
    facts: dict[str, list[str]] = {
        "kind": [row.info.kind or "" for row in rows],
        "fidelity": [row.info.fidelity or "" for row in rows],
        "family": [row.family for row in rows] if len({row.family for row in rows}) < len(rows) else [],
        "metric": [metric_of(row.info, "official") for row in rows] if table.metric == "official" else [],
    }
    facts = {name: values for name, values in facts.items() if any(values)}
    lines: list[Sequence[Any]] = [["problem", *facts, *(escape_csv(labels.heading(each)) for each in table.columns)]]
    for row, *stated in zip(rows, *facts.values(), strict=True):
        cells = [(row, column) for column in table.columns]
        scores = (table.scores.get(cell, "failed" if cell in table.grid.failures else "") for cell in cells)
        lines.append([*map(escape_csv, [row.name, *stated]), *scores])
    for title, figure in (("mean", table.mean_score), ("mean rank", table.mean_ranks.get)) if table.covered else ():
        lines.append([title, *[""] * len(facts), *map(figure, table.columns)])
    if transpose:
        lines = list(zip(["classifier", *lines[0][1:]], *lines[1:], strict=True))
    stream = io.StringIO()
    csv.writer(stream, lineterminator="\n").writerows(lines)
    return stream.getvalue()


def escape_csv(name: str) -> str:
    """Return the name on one line, in a form that a spreadsheet takes as text, and never as a formula."""
    name = one_line(name)
    return f"'{name}" if name.startswith(FORMULA_STARTS) else name
