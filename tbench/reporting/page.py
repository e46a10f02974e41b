"""The page on which a reader chooses classifiers, suites and the metric. Every view is worked out here beforehand."""

import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from msgspec import Struct

from tbench.compare.grid import Column
from tbench.compare.scores import ScoreTable, in_other_metrics
from tbench.reporting.blocks import Block, Table, capitalised
from tbench.reporting.data import escape_csv
from tbench.reporting.document import Document
from tbench.reporting.html import render_template
from tbench.reporting.labels import ALL_SUITES, notes
from tbench.reporting.latex import UNICODE_MACRO, escape_latex
from tbench.reporting.tables import null_blocks, pairwise_blocks
from tbench.reporting.text import escape_markdown
from tbench.terminal import one_line


class PageRequest(Struct, frozen=True):
    """How the comparison was asked for, so that the page can give the command for a part of it.

    `names` are the columns' own, before any renaming. Without `whole_suites`, problems are named one by one.
    """

    options: Sequence[str] = ()
    names: Mapping[Column, str] = {}
    whole_suites: bool = False


class View(Struct, frozen=True):
    """One metric, on one suite or on all."""

    metric: str
    scope: str
    verdict: str
    summary: list[Table]
    tests: list[Block]


class Scores(Struct, frozen=True):
    """For a choice that the tests don't cover, the caption and notes are the plain ones."""

    metric: str
    name: str
    table: Table
    plain_caption: str
    plain_notes: str


def as_explorer(document: Document, request: PageRequest) -> str:
    analysis = document.analysis
    documents = [
        document,
        *(replace(document, analysis=analysis.with_table(each)) for each in in_other_metrics(analysis.table)),
    ]
    views = [view for each in documents for view in _views(each)]
    scores = [_scores(each, is_main=each is document) for each in documents]
    return render_template(
        "report.html.jinja",
        title=document.title,
        document=document,
        views=views,
        scores=scores,
        nulls=list(null_blocks(analysis)),
        classifiers={
            document.labels.column_tag(each): document.labels.heading(each) for each in analysis.table.columns
        },
        suites={document.labels.suite_tag(each): document.labels.suite_name(each) for each in analysis.table.suites},
        settings={"command": _command(document, request), **_spellings(views, scores)},
    )


def _views(document: Document) -> Iterator[View]:
    analysis, table = document.analysis, document.analysis.table
    scopes = {ALL_SUITES: document}
    if len(table.suites) > 1:
        for suite, part in table.suites.items():
            scopes[document.labels.suite_tag(suite)] = replace(document, analysis=analysis.with_table(part))
    for scope, each in scopes.items():
        tests = list(pairwise_blocks(each.analysis))
        yield View(table.metric or "", scope, each.verdict.text, each.summary, tests)


def _scores(document: Document, is_main: bool) -> Scores:
    """Only the report's own metric has tests within problems, which take most of the time."""
    table, labels = document.analysis.table, document.labels
    return Scores(
        table.metric or "",
        labels.measure,
        document.scores(is_tight=True, with_problem_tests=is_main),
        f"{capitalised(labels.measure_with_unit)} on each problem.",
        " ".join(notes(table)),
    )


def _command(document: Document, request: PageRequest) -> dict[str, Any]:
    """The parts from which the script puts a command together, quoted for a shell."""
    analysis, table, labels = document.analysis, document.analysis.table, document.labels
    options = [*request.options]
    if table.unit != "case":
        options += ["--unit", table.unit]
    if analysis.alpha != 0.05:
        options += ["--alpha", f"{analysis.alpha:g}"]
    names = {labels.column_tag(each): shlex.quote(request.names.get(each, each.name)) for each in table.columns}
    return {
        "options": shlex.join(options),
        "classifiers": names,
        "focus": analysis.focus and labels.column_tag(analysis.focus),
        "suites": {labels.suite_tag(suite): _selection(suite, part, request) for suite, part in table.suites.items()},
        "metrics": {table.metric: shlex.quote(table.metric)} if table.metric else {},
    }


def _selection(suite: str | None, part: ScoreTable, request: PageRequest) -> str:
    if suite and request.whole_suites and not any(row.info.variant for row in part.grid.rows):
        return shlex.join(["--suite", suite])
    return shlex.join(["-p", *(row.name for row in part.grid.rows)])


def _spellings(views: Sequence[View], scores: Sequence[Scores]) -> dict[str, Any]:
    """How each text of the tables that can be taken away is written in LaTeX, Markdown and CSV, unless as it is."""
    tables = [*(table for view in views for table in view.summary), *(each.table for each in scores)]
    texts = {text for each in scores for text in (each.plain_caption, each.plain_notes)}
    for table in tables:
        texts |= {table.caption, " ".join(table.notes), *(title for title, _ in table.body)}
        texts |= {cell.text for row in (table.headings, *table.rows) for cell in row}
    spelt = {}
    for text in sorted(map(one_line, texts)):
        forms = {"latex": escape_latex(text), "markdown": escape_markdown(text), "csv": escape_csv(text)}
        if changed := {name: form for name, form in forms.items() if form != text}:
            spelt[text] = changed
    return {"spellings": spelt, "unicodeMacro": UNICODE_MACRO}
