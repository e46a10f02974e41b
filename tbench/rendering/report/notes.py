"""What no table of scores may go without."""

from collections.abc import Iterator

from tbench.comparison.grid import Column
from tbench.comparison.score_table import ScoreTable
from tbench.errors import counted, first_few
from tbench.rendering.blocks import applicable, listed
from tbench.rendering.run_table import FIDELITY_NOTE
from tbench.results.metrics import official_notes

DUMMIES = "Dummies enter no mean, rank or test."
_MOST_NAMED = 12


def notes(table: ScoreTable) -> list[str]:
    cards = [row.card for row in table.grid.rows]
    general = {
        "Null problems have arbitrary classes, and enter no mean, rank or test of classifiers.": table.null_rows,
        "A name with brackets was run with other settings or texts, and is not the standard problem.": any(
            card.variant for card in cards
        ),
        FIDELITY_NOTE: any(card.fidelity for card in cards),
    }
    return [
        *coverage_notes(table),
        *failure_notes(table),
        *seed_notes(table),
        *column_notes(table),
        *unit_notes(table),
        *(official_notes(cards) if table.metric == "official" else []),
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
    if unranked := [each.name for each in table.columns if not each.about.dummy and each not in table.contenders]:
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
    if any(column.about.dummy for column in table.columns):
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
        for caution in row.card.cautions:
            names.setdefault(caution, {})[row.card.name] = None
    return [(listed(problems), caution) for caution, problems in names.items()]
