"""The part of the methods that says which classifiers were run, with which parameters and seeds."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from tbench.comparison.grid import Column, Row
from tbench.comparison.score_table import ScoreTable
from tbench.errors import counted
from tbench.privacy import short_paths
from tbench.rendering.blocks import Cite, listed
from tbench.rendering.report import notes
from tbench.rendering.report.labels import Labels
from tbench.rendering.report.references import citing, keys_in
from tbench.results.record import Result
from tbench.version import VERSION

_MOST_NAMED = 13


def classifiers_run(table: ScoreTable) -> Iterator[str | Cite]:
    yield "We compared "
    for place, column in enumerate(table.columns):
        if place:
            yield " and " if place == len(table.columns) - 1 else ", "
        yield from citing(column.name, *keys_in(column.about.citation))
    yield ". "
    yield from _seeds_and_origins(table)
    if described := [f"{column.name}: {facts}" for column in table.columns if (facts := _parameters(column))]:
        yield f"Their parameters, defaults included, were these. {'. '.join(described)}. "
    if dummies := [column.name for column in table.columns if column.about.dummy]:
        yield f"{listed(dummies)} {'is a dummy' if len(dummies) == 1 else 'are dummies'}, shown but never ranked. "
    for column in table.columns:
        yield from _tuning(table, column)
    yield from _idle_capitals_rule(table)


def named_rows(table: ScoreTable, rows: Sequence[Row]) -> str:
    """In a long list, a suite stands for all its problems."""
    if len(rows) <= _MOST_NAMED:
        return listed(row.name for row in rows)
    names = []
    for suite in dict.fromkeys(row.card.suite for row in rows):
        own = [row.name for row in rows if row.card.suite == suite]
        others = [row.name for row in table.grid.rows if row.card.suite == suite and row not in rows]
        if suite and 2 * len(others) < len(own) - 2:
            names.append(Labels(table).suite_title(suite) + (f" (except {listed(others)})" if others else ""))
        else:
            names += own
    return listed(names)


def _seeds_and_origins(table: ScoreTable) -> Iterator[str]:
    imported = notes.imported_columns(table)
    by_seeds: dict[tuple[int, ...], list[Row]] = {}
    releases = set()
    for row in table.grid.rows:
        cells = table.results_on(row).items()
        own = [
            r for each, cell in cells if each not in imported and (row, each) not in table.grid.shipped for r in cell
        ]
        releases |= {result.versions.get("tbench", VERSION) for result in own}
        if own:
            by_seeds.setdefault(tuple(sorted({result.seed for result in own})), []).append(row)
    if by_seeds:
        seeds = (
            notes.named_seeds(seeds) + (f" on {named_rows(table, rows)}" if len(by_seeds) > 1 else "")
            for seeds, rows in by_seeds.items()
        )
        yield f"We ran tbench {listed(sorted(releases))} with {'; '.join(seeds)}. "
    if shipped := [column.name for column in table.columns if table.is_shipped(column)]:
        whose = "All classifiers have" if len(shipped) == len(table.columns) > 1 else f"For {listed(shipped)} we took"
        yield f"{whose} results that are shipped with tbench {VERSION}, made with {notes.shipped_seeds(table)}. "
    if seeds_imported := notes.imported_seeds(table):
        yield (
            f"The predictions of {listed(column.name for column in imported)} were made elsewhere and imported, for "
            f"the cases of {seeds_imported}; tbench did not see how they were made. "
        )


def _parameters(column: Column) -> str:
    tuned = dict(column.classifier.tuning)
    fixed = [f"{key}={_unquoted(value)}" for key, value in column.about.parameters.items() if key not in tuned]
    is_renamed = column.classifier.origin == "plugin" and not column.name.startswith(column.classifier.name)
    return ", ".join([column.classifier.name, *fixed] if is_renamed else fixed)


def _unquoted(value: str) -> str:
    """A word, as it is typed on the command line."""
    return re.sub(r"^'([A-Za-z][\w./-]*)'$", r"\1", value)


def _tuning(table: ScoreTable, column: Column) -> Iterator[str]:
    """A classifier's own search chooses values too, though tbench gave it none to choose among."""
    cells = {row: cell for row, cell in table.results_of(column).items() if any(any(r.chosen or ()) for r in cell)}
    if not cells:
        return
    grid = [f"{key} among {listed(short_paths(values))}" for key, values in column.classifier.tuning]
    ways = dict.fromkeys(result.tuned_on for cell in cells.values() for result in cell if result.tuned_on)
    how = f", by {listed(ways, 'or')}" if ways else ""
    yield (
        f"For {column.name} we chose {'; '.join(grid)}{how}. " if grid else f"{column.name} chose values itself{how}. "
    )
    by_choice: dict[str, list[Row]] = {}
    for row, cell in cells.items():
        by_choice.setdefault(_choices(cell), []).append(row)
    choices = (f"{choice} on {named_rows(table, rows)}" for choice, rows in by_choice.items())
    yield f"The values chosen were {'; '.join(choices)}. "


def _choices(results: Sequence[Result]) -> str:
    folds = (chosen for result in results for chosen in result.chosen or () if chosen)
    counts = Counter(", ".join(f"{key}={value}" for key, value in chosen.items()) for chosen in folds)
    if len(counts) == 1:
        return next(iter(counts))
    return listed(f"{choice} ({counted(count, 'fold')})" for choice, count in counts.most_common())


def _idle_capitals_rule(table: ScoreTable) -> Iterator[str]:
    with_rule = [each for each in table.columns if each.about.parameters.get("drop_capitals", "").lower() == "true"]
    cells = (table.results_of(column) for column in with_rule)
    idle = {row for by_row in cells for row, cell in by_row.items() if cell[0].has_capitals is False}
    if idle:
        rows = [row for row in table.grid.rows if row in idle]
        where = "any problem" if len(rows) == len(table.grid.rows) > 1 else named_rows(table, rows)
        yield (
            f"The rule of {listed(column.name for column in with_rule)} that drops words with capitals had nothing "
            f"to act on in {where}, since the cases have no capitals. "
        )
