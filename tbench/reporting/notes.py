"""The notes on a table of scores. Only a few lines stand under a table, and the appendix has them all.

A legend explains the table's marks. A caution is what a reader must know before trusting a score. The background says
how the scores were made.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import product

from msgspec.structs import replace

from tbench.compare.grid import CellKey, Row, paired_rows
from tbench.compare.scores import ScoreTable
from tbench.errors import counted, first_few, listed
from tbench.metrics import metric_name, metric_of, official_notes
from tbench.reporting.blocks import applicable
from tbench.reporting.labels import Labels, by_problem
from tbench.reporting.run_table import FIDELITY_NOTE
from tbench.results.record import MOST_CLASSES_WITH_SCORES

_MAX_NAMED = 12
# Three lines hold about this many characters in one column of a paper, and two lines across its page.
_MAX_CHARACTERS_IN_COLUMN, _MAX_CHARACTERS = 170, 280
_MORE = "See the cautions in the appendix."


def brief_notes(table: ScoreTable, legend: Iterable[str], is_summary: bool = False) -> list[str]:
    """Return the notes under a table: its own legend, that of the names, and as many cautions as there is room for.

    A summary is narrow, and has no problems' names to carry a §.
    """
    legend, cautions = [*legend, *_legend(table)], list(all_cautions(table))
    marked = set(caution_notes(table))
    room = (_MAX_CHARACTERS_IN_COLUMN if is_summary else _MAX_CHARACTERS) - len(" ".join(legend))
    notes: list[str] = []
    for count in range(len(cautions), -1, -1):
        shown, rest = cautions[:count], cautions[count:]
        more = f"§ {_MORE}" if marked.intersection(rest) and not is_summary else _MORE
        notes = [*(each.removeprefix("§ ") if is_summary else each for each in shown), *([more] if rest else [])]
        if len(" ".join(notes)) < room:
            break
    return [*legend, *notes]


def notes_of_parts(table: ScoreTable) -> dict[str, list[str]]:
    """Return the notes for a table of which the HTML page hides some suites or classifiers.

    Each note is about one suite, or one classifier on one suite, and comes with the tags of all that it is true of.
    """
    labels, grid = Labels(table), table.grid
    notes: dict[str, list[str]] = {}
    for suite in dict.fromkeys(row.info.suite for row in grid.rows):
        rows = [row for row in grid.rows if row.info.suite == suite]
        for column in table.columns:
            stale = {(row, column): grid.stale[row, column] for row in rows if (row, column) in grid.stale}
            part = replace(table, grid=replace(grid, rows=rows, columns=[column], stale=stale, order_is_chosen=True))
            for note in _classifier_notes(part):
                notes.setdefault(note, []).append(f"{labels.suite_tag(suite)} {labels.classifier_tag(column)}")
        for note in _suite_notes(table, suite, rows):
            notes.setdefault(note, []).append(labels.suite_tag(suite))
    return notes


def _classifier_notes(part: ScoreTable) -> Iterator[str]:
    """Yield the notes on a table with a single column."""
    [column] = part.columns
    yield from _origin_legend(part)
    for notes in (_stale_notes, _failure_notes, unscored_notes, pretraining_notes, zero_shot_notes):
        yield from notes(part)
    if part.unanswered(column):
        yield f"Where {column.name} gave no answer, that counts as wrong."


def _suite_notes(table: ScoreTable, suite: str | None, rows: list[Row]) -> Iterator[str]:
    """Yield the notes on these rows of one suite, whichever classifiers are shown."""
    own = table.suites.get(suite)
    if own and own.covered and (left_out := [row.name for row in own.eligible if row not in own.covered]):
        yield f"The means leave out {first_few(left_out, _MAX_NAMED)}, where a classifier of the report has no score."
    if rebuilt := [row.name for row in rows if row.info.fidelity]:
        whose = Labels(table).suite_title(suite) if suite else listed(rebuilt)
        yield f"The texts of {whose} are not the original files."
    marked = caution_notes(replace(table, grid=replace(table.grid, rows=rows)))
    yield from marked if len(" ".join(marked)) <= _MAX_CHARACTERS_IN_COLUMN else [f"§ {_MORE}"]


def all_notes(table: ScoreTable) -> list[str]:
    """Return every caution, and then the background."""
    return [*all_cautions(table), *background(table)]


def _legend(table: ScoreTable) -> list[str]:
    rebuilt = [row for row in table.grid.rows if row.info.fidelity]
    owners = dict.fromkeys(Labels(table).suite_title(row.info.suite) if row.info.suite else row.name for row in rebuilt)
    whose = f" of {listed(owners)}" if 0 < len(rebuilt) < len(table.real_rows) else ""
    return [*_origin_legend(table), *([f"The texts{whose} are not the original files."] if rebuilt else [])]


def _origin_legend(table: ScoreTable) -> list[str]:
    return applicable(
        {"† Shipped with tbench.": shipped_seeds(table), "‡ Imported predictions.": imported_seeds(table)}
    )


def all_cautions(table: ScoreTable) -> Iterator[str]:
    """Yield the cautions, with the gravest first."""
    yield from _stale_notes(table)
    yield from coverage_notes(table)
    yield from _failure_notes(table)
    yield from unscored_notes(table)
    yield from caution_notes(table)
    if unanswered := [
        f"{count:,} for {column.name}" for column in table.columns if (count := table.unanswered(column))
    ]:
        summed = ", summed over seeds" if table.sds else ""
        yield f"Unanswered {Labels(table).unit}s count as wrong{summed}: {listed(unanswered)}."
    yield from pretraining_notes(table)
    yield from zero_shot_notes(table)
    yield from _warning_notes(table)
    yield from table.grid.notes


def background(table: ScoreTable) -> Iterator[str]:
    """Yield the notes that say how the scores, means and ranks were made."""
    yield from family_notes(table)
    yield from seed_notes(table)
    if shipped := shipped_seeds(table):
        yield f"Some or all of the results marked † were shipped with tbench ({shipped}), and not run here."
    if imported := imported_seeds(table):
        yield f"The predictions marked ‡ were imported ({imported}), and tbench did not see how they were made."
    for column in table.columns:
        if tuning := column.classifier.tuning:
            name = column.plain_name if column.name.startswith(column.plain_name) else column.name
            yield f"{name} is tuned over {listed(key for key, _ in tuning)}, within each fold."
    yield from dummy_notes(table)
    yield from unit_notes(table)
    if table.metric == "official":
        yield from official_notes((row.info for row in table.grid.rows), Labels(table).words.problem)
    yield from conventions(table)


def conventions(table: ScoreTable) -> Iterator[str]:
    """Explain the means by kind, the marks on the problems' names, and the words for their fidelity."""
    infos = [row.info for row in table.grid.rows]
    kinds: dict[str, list[Row]] = {}
    for row in table.covered:
        if row.info.kind:
            kinds.setdefault(row.info.kind, []).append(row)
    if len(kinds) > 1 and len(table.suites) == 1:
        each = (f"for “{kind}” covers {Labels(table).named(rows)}" for kind, rows in kinds.items())
        yield f"The mean {'; that '.join(each)}."
    variants = "A name with brackets was run with other settings or texts, and is not the standard problem."
    yield from applicable(
        {
            "Null problems have arbitrary classes, and enter no mean, rank or test of classifiers.": table.null_rows,
            Labels(table).words.reword(variants): any(info.variant and info.suite for info in infos),
            FIDELITY_NOTE: any(info.fidelity for info in infos),
        }
    )


def coverage_notes(table: ScoreTable) -> Iterator[str]:
    """Say which problems and classifiers the means, ranks and tests leave out."""
    problem = Labels(table).words.problem
    if table.dev_rows:
        yield "Results made with --dev enter no mean, rank or test beside test results. To compare them, give --dev."
    if not table.covered:
        yield f"There are no means or ranks, because no real {problem} has a score from every classifier."
        return
    if left_out := [row.name for row in table.eligible if row not in table.covered]:
        covered = [row.name for row in table.covered]
        kept = ", ".join(covered) if len(covered) <= _MAX_NAMED else counted(len(covered), problem)
        yield (
            f"Means, ranks and tests cover only {kept}. They leave out {first_few(left_out, 2 * _MAX_NAMED)}, where "
            "a classifier is missing or failed."
        )
    if unranked := [column.name for column in table.unranked]:
        lacks = "it lacks" if len(unranked) == 1 else "each lacks"
        yield f"{listed(unranked)} {'is' if len(unranked) == 1 else 'are'} shown but not ranked, as {lacks} some score."


def family_notes(table: ScoreTable) -> Iterator[str]:
    """Name the problems that share texts, and so count as one."""
    labels = Labels(table)
    families = [family for family in table.families if len(family) > 1]
    others = [family for family in families if len(family) > 2 or not paired_rows(family)]
    if len(others) < len(families):
        yield labels.words.reword(
            "A problem's scores across and with mixed domains are averaged, and count once in mean ranks and tests."
        )
    if related := [
        labels.extent(family) if len(by_problem(family)) == 1 else listed(row.name for row in family)
        for family in others
    ]:
        yield (
            "Scores on shared texts form a family, and are averaged before mean ranks and overall tests: "
            f"{'; '.join(related)}."
        )


def dummy_notes(table: ScoreTable) -> Iterator[str]:
    """Name the baselines that ignore the texts."""
    if names := [column.name for column in table.columns if column.info.dummy]:
        kind = "baseline is" if len(names) == 1 else "baselines are"
        yield f"The {listed(names)} {kind} shown for reference, and not ranked."


def _failure_notes(table: ScoreTable) -> Iterator[str]:
    for column in table.columns:
        by_reason: dict[str, list[str]] = {}
        for row in table.grid.rows:
            if (reason := table.grid.failures.get((row, column))) is not None:
                by_reason.setdefault(reason, []).append(row.name)
        for reason, names in by_reason.items():
            yield f"{column.name} failed on {first_few(names, _MAX_NAMED)}: {reason}."


def unscored_notes(table: ScoreTable) -> Iterator[str]:
    """Say why results lack the classes' scores that the metric needs."""
    cells: dict[tuple[str, str], list[CellKey]] = {}
    for cell in product(table.grid.rows, table.columns):
        if table.metric and cell in table.unscored:
            result = table.grid.results[cell][0]
            if len(result.classes) > MOST_CLASSES_WITH_SCORES:
                reason = f"scores are stored only for problems with up to {MOST_CLASSES_WITH_SCORES} classes"
            elif cell in table.grid.shipped and result.cases.rank:
                reason = "shipped results keep no scores. To get them, use tbench run"
            else:
                reason = "the results hold answers, but no score for each class"
            cells.setdefault((metric_name(metric_of(result.problem, table.metric)), reason), []).append(cell)
    for (metric, reason), own in cells.items():
        rows, columns = (list(dict.fromkeys(each.name for each in side)) for side in zip(*own, strict=True))
        yield f"There is no {metric} for {listed(columns)} on {first_few(rows, _MAX_NAMED)}, because {reason}."


def seed_notes(table: ScoreTable) -> Iterator[str]:
    """Name the seeds behind the standard deviations, with their problems unless all problems have the same seeds."""
    by_seeds: dict[tuple[int, ...], list[str]] = {}
    for row in table.grid.rows:
        if len(seeds := table.grid.seeds.get(row, [])) > 1:
            by_seeds.setdefault(tuple(seeds), []).append(row.name)
    if by_seeds and table.sds:
        phrases = (
            named_seeds(seeds) + (f" on {first_few(names, _MAX_NAMED)}" if len(names) < len(table.grid.rows) else "")
            for seeds, names in by_seeds.items()
        )
        yield f"A score with ± is the mean and standard deviation over {'; '.join(phrases)}."


def _stale_notes(table: ScoreTable) -> Iterator[str]:
    stale: dict[tuple[str, str], list[str]] = {}
    for (row, column), reason in table.grid.stale.items():
        stale.setdefault((column.name, reason), []).append(row.name)
    for (name, reason), problems in stale.items():
        yield f"{name} is stale on {first_few(problems, _MAX_NAMED)}: {reason}."


def _warning_notes(table: ScoreTable) -> Iterator[str]:
    """Give each of the built-ins' warnings once, with the classifiers and problems that it came from."""
    labels = Labels(table)
    warned: dict[str, list[CellKey]] = {}
    for cell in product(table.grid.rows, table.columns):
        for result in table.grid.results.get(cell, ()):
            for warning in result.warnings:
                warned.setdefault(warning, []).append(cell)
    for warning, cells in warned.items():
        rows, columns = (list(dict.fromkeys(side)) for side in zip(*cells, strict=True))
        # Advice on options is for whoever makes the runs, and not for the reader of a report.
        first, *others = re.split(r"(?<=\.) ", warning.removesuffix(".") + ".")
        text = " ".join([first, *(sentence for sentence in others if "--" not in sentence)])
        text = re.sub(r"(?<= )case(?=s?[ ,])", labels.words.case, text)
        who = first_few([column.name for column in columns], 3)
        where = first_few(list(map(labels.short_problem, rows)), 3)
        yield f"{who} {'warns' if len(columns) == 1 else 'warn'}, on {where}: {text}"


def zero_shot_notes(table: ScoreTable) -> Iterator[str]:
    """Name the classifiers that were fitted on nothing."""
    if names := [column.name for column in table.columns if column.info.zero_shot]:
        subject = "is zero-shot: it was" if len(names) == 1 else "are zero-shot: they were"
        yield f"{listed(names)} {subject} given no training texts."


def pretraining_notes(table: ScoreTable) -> Iterator[str]:
    """Caution that a pretrained model may have learnt from the test texts."""
    if names := [column.name for column in table.columns if column.info.pretrained]:
        subject = "uses a pretrained model" if len(names) == 1 else "use pretrained models"
        yield f"{listed(names)} {subject}, which may have seen any test set that is public."


def unit_notes(table: ScoreTable) -> Iterator[str]:
    """Explain how works are scored, if the table scores works and not cases."""
    if table.unit != "work":
        return
    reword = Labels(table).words.reword
    yield reword(
        "Each test work is scored once, by its cases' votes, or by their summed scores where a classifier's answers "
        "all follow its scores."
    )
    joined = []
    for row in table.grid.rows:
        results = next(iter(table.results_on(row).values()), None)
        if results and results[0].pretext.join and not results[0].pretext.whole_works:
            joined.append(row.name)
    if joined:
        yield (
            f"Texts were joined in {first_few(joined, _MAX_NAMED)}: a sample counts for the text that gave it most "
            "bytes, so a short text may have no score."
        )


def caution_notes(table: ScoreTable) -> list[str]:
    """Explain the § beside each problem that carries a caution."""
    return [f"§ {names}: {caution}" for names, caution in cautions(table)]


def cautions(table: ScoreTable) -> list[tuple[str, str]]:
    """Return a pair for each caution: the names of the problems that it applies to, and its text."""
    names: dict[str, list[str]] = {}
    for row in table.grid.rows:
        for caution in row.info.cautions:
            names.setdefault(caution, []).append(row.info.name)
    return [(listed(dict.fromkeys(problems)), caution) for caution, problems in names.items()]


def shipped_seeds(table: ScoreTable) -> str:
    """Name the seeds of the table's shipped results, or return "" if it has none."""
    cells = ((row, column) for row in table.grid.rows for column in table.columns)
    return named_seeds(sorted({table.grid.results[cell][0].seed for cell in cells if cell in table.grid.shipped}))


def imported_seeds(table: ScoreTable) -> str:
    """Name the seeds of the table's imported results, or return "" if it has none."""
    imported = (column for column in table.columns if column.classifier.is_imported)
    cells = (results for column in imported for results in table.results_of(column).values())
    return named_seeds(sorted({result.seed for results in cells for result in results}))


def named_seeds(seeds: Sequence[int]) -> str:
    """Name seeds as a sentence would: "seed 0", or "seeds 0, 1 and 2". No seeds give an empty string."""
    return f"{'seed' if len(seeds) == 1 else 'seeds'} {listed(map(str, seeds))}" if seeds else ""
