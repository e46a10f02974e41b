"""The interactive HTML report, on which a reader chooses classifiers, suites and the metric.

The page's scripts compute nothing, so every view that it can show is made here. For any other choice, the page gives
the command that makes the tests.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from tbench import shell
from tbench.compare.grid import Column
from tbench.compare.scores import ScoreTable, in_other_metrics
from tbench.reporting.blocks import Block, Table
from tbench.reporting.document import Document
from tbench.reporting.html import render_template
from tbench.reporting.labels import ALL_SUITES
from tbench.reporting.notes import notes_of_parts
from tbench.reporting.page_exports import Export, export_of
from tbench.reporting.tables import ScoresLayout, null_blocks, pairwise_blocks


class PageRequest(Struct, frozen=True):
    """How the user asked for the comparison, so that the page can give the command for a part of it.

    `options` are repeated in that command. `names` holds each column's name before any renaming. Without
    `whole_suites`, the command names the problems one by one.
    """

    options: Sequence[str] = ()
    names: Mapping[Column, str] = {}
    whole_suites: bool = False


class _View(Struct, frozen=True):
    """The verdict, leaderboard and tests in one metric. `scope` is the tag of one suite, or that of all suites."""

    metric: str
    scope: str
    verdict: str
    summary: list[Table]
    tests: list[Block]


class _MetricScores(Struct, frozen=True):
    """The table of scores in one metric.

    The plain caption mentions no ranks or marks, and is shown when a reader chooses only some classifiers.
    """

    metric: str
    name: str
    table: Table
    plain_caption: str
    export: Export


def as_interactive_page(document: Document, request: PageRequest) -> str:
    """Return the report as one HTML page, with a view for each metric on each suite and on all suites."""
    analysis, labels, columns = document.analysis, document.labels, document.analysis.table.columns
    by_metric = [document, *(_with_table(document, table) for table in in_other_metrics(analysis.table))]
    views = [view for each in by_metric for view in _views(each)]
    # Only the report's own metric has tests within problems, because those take most of the time.
    scores = [_metric_scores(each, problem_tests=each is document) for each in by_metric]
    exports = {f"scores {each.metric}": each.export for each in scores}
    exports |= {f"{view.scope} {view.metric}": export_of(document, table) for view in views for table in view.summary}
    return render_template(
        "report.html.jinja",
        title=document.title,
        document=document,
        views=views,
        scores=scores,
        nulls=document.captioned(null_blocks(analysis)),
        classifiers={labels.classifier_tag(each): (each.name, labels.classifier(each)) for each in columns},
        suites={labels.suite_tag(suite): (labels.suite_name(suite),) * 2 for suite in analysis.table.suites},
        settings={
            "command": _command_parts(document, request),
            "dummies": [labels.classifier_tag(column) for column in columns if column.info.dummy],
            "tables": msgspec.to_builtins(exports),
        },
    )


def _with_table(document: Document, table: ScoreTable) -> Document:
    return replace(document, analysis=document.analysis.with_table(table))


def _views(document: Document) -> Iterator[_View]:
    table = document.analysis.table
    scopes = {ALL_SUITES: document}
    if len(table.suites) > 1:
        for name, suite in table.suites.items():
            scopes[document.labels.suite_tag(name)] = _with_table(document, suite)
    for scope, each in scopes.items():
        yield _View(
            table.metric or "", scope, each.verdict.text, each.summary, each.captioned(pairwise_blocks(each.analysis))
        )


def _metric_scores(document: Document, problem_tests: bool) -> _MetricScores:
    table, labels = document.analysis.table, document.labels
    block = document.scores(compact=True, problem_tests=problem_tests)
    layout = ScoresLayout(table, document.analysis, document.times, problem_tests=problem_tests)
    [plain] = document.captioned([replace(block, caption=f"{layout.plain_caption}.")])
    export = export_of(document, block, plain.caption, layout.legend | notes_of_parts(table))
    return _MetricScores(table.metric or "", labels.metric, block, plain.caption, export)


def _command_parts(document: Document, request: PageRequest) -> dict[str, Any]:
    """Return the parts from which `choices.js` puts a command together, each quoted for a shell."""
    analysis, table, labels = document.analysis, document.analysis.table, document.labels
    options = [*request.options]
    if table.unit != "case":
        options += ["--unit", table.unit]
    if analysis.alpha != 0.05:
        options += ["--alpha", f"{analysis.alpha:g}"]
    if analysis.equivalence_points:
        options += ["--equivalence", f"{analysis.equivalence_points:g}"]
    names = {labels.classifier_tag(each): shell.quote(request.names.get(each, each.name)) for each in table.columns}
    suites = {labels.suite_tag(name): _suite_option(name, suite, request) for name, suite in table.suites.items()}
    return {
        "options": shell.join(options),
        "classifiers": names,
        "focus": analysis.focus and labels.classifier_tag(analysis.focus),
        "suites": suites,
        "metrics": {table.metric: shell.quote(table.metric)} if table.metric else {},
    }


def _suite_option(name: str | None, suite: ScoreTable, request: PageRequest) -> str:
    """Return the option that chooses just those problems of a suite that the report has."""
    if name and request.whole_suites and not any(row.info.variant for row in suite.grid.rows):
        return shell.join(["--suite", name])
    return shell.join(["-p", *(row.stored.name for row in suite.grid.rows)])
