"""The notes under a table of scores: what it covers, what its marks mean, and what a reader must be warned of."""

from collections.abc import Iterator, Sequence
from itertools import product

from tbench.compare.grid import CellKey, paired_rows
from tbench.compare.scores import ScoreTable
from tbench.errors import counted, first_few
from tbench.metrics import metric_name, metric_of, official_notes
from tbench.reporting.blocks import applicable, listed
from tbench.reporting.run_table import FIDELITY_NOTE
from tbench.results.record import MOST_CLASSES_WITH_SCORES

DUMMIES_NOTE = "Dummies enter no mean, rank or test."
_MAX_NAMED = 12


def all_notes(table: ScoreTable) -> list[str]:
    """Return every note that applies to the table, in the order in which they are shown."""
    infos = [row.info for row in table.grid.rows]
    has_variants = any(info.variant for info in infos)
    general = {
        "Null problems have arbitrary classes, and enter no mean, rank or test of classifiers.": table.null_rows,
        "A name with brackets was run with other settings or texts, and is not the standard problem.": has_variants,
        FIDELITY_NOTE: any(info.fidelity for info in infos),
    }
    return [
        *coverage_notes(table),
        *_failure_notes(table),
        *unscored_notes(table),
        *seed_notes(table),
        *classifier_notes(table),
        *unit_notes(table),
        *(official_notes(infos) if table.metric == "official" else []),
        *applicable(general),
        *caution_notes(table),
        *table.grid.notes,
    ]


def coverage_notes(table: ScoreTable) -> Iterator[str]:
    """Say which problems and classifiers the means, ranks and tests cover, and which they leave out."""
    if table.dev_rows:
        yield "Results made with --dev enter no mean, rank or test beside test results. To compare them, give --dev."
    if not table.covered:
        yield "There are no means or ranks, because no real problem has a score from every classifier."
        return
    if left_out := [row.name for row in table.eligible if row not in table.covered]:
        covered = [row.name for row in table.covered]
        kept = ", ".join(covered) if len(covered) <= _MAX_NAMED else counted(len(covered), "problem")
        yield (
            f"Means, ranks and tests cover only {kept}. They leave out {first_few(left_out, 2 * _MAX_NAMED)}, where "
            "a classifier is missing or failed."
        )
    elif len(table.covered) > 1:
        yield f"Means and ranks cover {counted(len(table.covered), 'problem')}."
    yield from family_notes(table)
    if unranked := [column.name for column in table.unranked]:
        lacks = "it lacks" if len(unranked) == 1 else "each lacks"
        yield f"{listed(unranked)} {'is' if len(unranked) == 1 else 'are'} shown but not ranked, as {lacks} some score."


def family_notes(table: ScoreTable) -> Iterator[str]:
    """Name the problems that share texts, and so count as one."""
    families = [family for family in table.families if len(family) > 1]
    others = [family for family in families if len(family) > 2 or not paired_rows(family)]
    if len(others) < len(families):
        yield "A problem's scores across and with mixed domains are averaged, and count once in mean ranks and tests."
    if related := [listed(row.name for row in family) for family in others]:
        yield f"Problems that share texts are averaged, and count once in mean ranks and tests: {'; '.join(related)}."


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


def classifier_notes(table: ScoreTable) -> Iterator[str]:
    """Explain the marks on classifiers' names, and count each classifier's unanswered cases."""
    stale: dict[tuple[str, str], list[str]] = {}
    for (row, column), reason in table.grid.stale.items():
        stale.setdefault((column.name, reason), []).append(row.name)
    for (name, reason), problems in stale.items():
        yield f"{name} is stale on {first_few(problems, _MAX_NAMED)}: {reason}."
    if shipped := shipped_seeds(table):
        yield f"† Some or all of these results were shipped with tbench ({shipped}), and not run here."
    if imported := imported_seeds(table):
        yield f"‡ Imported predictions ({imported}): tbench did not see how they were made."
    if any(column.info.dummy for column in table.columns):
        yield DUMMIES_NOTE
    yield from zero_shot_notes(table)
    yield from pretraining_notes(table)
    if unanswered := [f"{column.name} {count:,}" for column in table.columns if (count := table.unanswered(column))]:
        summed = ", summed over seeds" if table.sds else ""
        yield f"Unanswered {table.unit}s count as wrong{summed}: {', '.join(unanswered)}."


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
    yield (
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
            f"Works were joined in {first_few(joined, _MAX_NAMED)}: a case counts for the work that gave it most "
            "bytes, so a short work may have no score."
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
