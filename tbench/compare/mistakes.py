"""Find the test cases that one stored result got wrong, and that another got right, for `tbench errors`."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from tbench.compare.grid import Grid, Row, paired_rows
from tbench.compare.selection import from_folders
from tbench.data import catalogue
from tbench.data.download import DownloadCache
from tbench.errors import TbenchError
from tbench.model import ReadOptions, Setting
from tbench.model_selection.prepare import prepare
from tbench.results.predictions import Prediction, with_texts
from tbench.results.record import Record, Result, on_same_cases
from tbench.terminal import no_notices, notify


def find_mistakes(
    folders: Sequence[Path],
    classifiers: Sequence[str],
    problem: str,
    setting: Setting,
    reading: ReadOptions,
    seed: int | None,
    baselines: bool,
    allow_stale: bool = False,
) -> dict[str, list[Prediction]]:
    """Return the cases that the first classifier missed, and that the second got right if there is one.

    The cases with the largest margin come first. A setting or reading options choose among the problem's results.
    The cases are listed by protocol, of which there are two if both of those for domains are chosen.
    """
    if len(classifiers) > 2 or "all" in classifiers:
        raise TbenchError("Name one classifier, or two: the one that missed, and the one that got it right.")
    only = None
    if (setting, reading) != (Setting(), ReadOptions()):
        [entry] = catalogue.with_reading([_find_texts(folders, problem)], reading)
        with no_notices():
            fingerprints = {prepare(entry, DownloadCache(), each).fingerprint for each in entry.settings(setting)}
        only = partial(_is_of, fingerprints)
    seeds = [] if seed is None else [seed]
    grid = from_folders(folders, classifiers, (), [problem], seeds, baselines, only=only, allow_stale=allow_stale)
    chosen = [_paired(grid, row, classifiers) for row in _rows_to_show(grid)]
    for (row, column), reason in grid.stale.items():
        notify(f"{column.name} on {row.name} is stale: {reason}.")
    if others := sorted({str(each.seed) for results in chosen for each in results if seed not in (None, each.seed)}):
        notify(f"Shipped and imported results have one seed. Here it is {' and '.join(others)}, and not {seed}.")
    if not only and chosen[0][0].problem.variant:
        notify(f"These are the cases of {' and '.join(results[0].problem.full_name for results in chosen)}.")
    return {results[0].protocol: _missed(results, problem) for results in chosen}


def _missed(results: Sequence[Result], problem: str) -> list[Prediction]:
    stored = results[0].trial.problem
    is_path = not stored.built_in and Path(problem).exists()
    entry = replace(catalogue.find(problem), reading=stored.reading) if is_path else catalogue.find_again(stored)
    pairs = zip(*with_texts(results, entry), strict=True)
    missed = [first for first, *second in pairs if not first.correct and all(each.correct for each in second)]
    return sorted(missed, key=lambda each: (each.predicted is None, -(each.margin or 0), each.id))


def _find_texts(folders: Sequence[Path], problem: str) -> catalogue.Entry:
    """Return the problem of this name or path, or else the one whose stored results have this name."""
    try:
        return catalogue.find(problem)
    except TbenchError:
        grid = from_folders(folders, problems=[problem], allow_stale=True)
        stored = {replace(cell[0].trial.problem, reading=ReadOptions()) for cell in grid.results.values()}
        if len(stored) != 1:
            raise
        return catalogue.find_again(stored.pop())


def _is_of(fingerprints: set[str], record: Record) -> bool:
    return record.fingerprint in fingerprints


def _is_standard(row: Row, grid: Grid) -> bool:
    trials = (cell[0].trial for (own, _), cell in grid.results.items() if own is row)
    return any((trial.setting, trial.problem.reading) == (Setting(), ReadOptions()) for trial in trials)


def _rows_to_show(grid: Grid) -> list[Row]:
    """Return the one row that is meant, or the two that differ only in their protocols for domains."""
    rows = [row for row in grid.rows if _is_standard(row, grid)] or grid.rows
    if len(rows) > 1 and not (len(rows) == 2 and paired_rows(rows)):
        names = ", ".join(f"'{each.name}'" for each in grid.rows)
        raise TbenchError(f"There are results on {names}. Name one with -p.")
    return rows


def _paired(grid: Grid, row: Row, classifiers: Sequence[str]) -> list[Result]:
    """Return a result of each classifier, on the same cases."""
    columns = [column for column in grid.columns if column in grid.named]
    if len(columns) < len(classifiers):
        raise TbenchError(f"{' and '.join(classifiers)} are the same classifier.")
    for column, given in zip(columns, classifiers, strict=True):
        if column.classifier.tuning and column.name != given:
            notify(f"{given} is taken to mean {column.name}.")
        if (row, column) not in grid.results:
            cause = grid.failures.get((row, column)) or " ".join(grid.notes) or "Run it first."
            raise TbenchError(f"{column.name} has no result on {row.name} to show. {cause}")
    cells = [grid.results[row, column] for column in columns]
    pair = next([one, other] for one in cells[0] for other in cells[-1] if on_same_cases(one, other))
    if any(len(cell) > 1 for cell in cells):
        notify(f"This is seed {max(each.seed for each in pair)}. For another, give --seed.")
    return pair[: len(cells)]
