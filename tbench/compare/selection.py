"""Choose the results that a report compares, from the names that the user gives.

A problem may be named as any table shows it, or as it was given to `run`. `columns.py` does the same for classifiers.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from tbench import shell
from tbench.compare.cells import fill_grid
from tbench.compare.columns import NoSuchColumnError, choose_columns, find_column
from tbench.compare.grid import Column, Grid, Row
from tbench.compare.histories import (
    History,
    classifier_histories,
    is_elsewhere,
    make_rows,
    problem_histories,
    texts_path,
)
from tbench.compare.reruns import run_commands
from tbench.compare.staleness import Staleness, without_caches
from tbench.data import catalogue
from tbench.data.catalogue import built_in_suites, find_suite, suite_with_role
from tbench.data.download import DownloadCache
from tbench.errors import TbenchError, first_few, suggest
from tbench.model import ClassifierId, ReadOptions, Setting
from tbench.model_selection.prepare import prepare
from tbench.model_selection.splitters import DOMAIN_PROTOCOLS
from tbench.naming import without_problem_marks
from tbench.options import marks
from tbench.plugins import registry
from tbench.results.record import Record, Result
from tbench.results.store import ResultsFolder, read_shipped
from tbench.runner.outcome import Outcome
from tbench.terminal import no_notices


def from_folders(
    paths: Sequence[Path],
    classifiers: Sequence[str] = (),
    suites: Sequence[str] = (),
    problems: Sequence[str] = (),
    seeds: Sequence[int] = (),
    baselines: bool = False,
    dev: bool = False,
    only: Callable[[Record], bool] | None = None,
    allow_stale: bool = False,
) -> Grid:
    """Return the grid of the results that these names and options choose.

    The folders are read as one, and a command that the grid offers stores its results in the first.
    With no names, every result is taken. `only` limits the records that may be chosen from. A stale result among
    those chosen raises an error, unless `allow_stale` is true.
    """
    path = paths[0]
    holds = f"{path} holds" if len(paths) == 1 else f"{' and '.join(map(str, paths))} hold"
    everything = without_caches(_read_folders(paths))
    stored = _with_seeds(everything, seeds, holds)
    stored = _of_development(stored, suites) if dev else stored
    wanted = _shipped_problems(stored, suites, problems, dev) if baselines else []
    shipped: list[Record] = [*read_shipped(wanted), *read_shipped(wanted if dev or only else (), dev=True)]
    shipped = _of_development(shipped) if dev else shipped
    records = [*shipped, *sorted(stored, key=lambda record: record.created)]
    if dev and not records:
        raise TbenchError(f"{holds} no results that were made with --dev.")
    if not records:
        raise TbenchError(
            f"There are no results in {path}. Make some with: tbench run -c markov svm --results {shell.quote(path)}"
        )
    if not (records := list(filter(only, records))):
        raise TbenchError(
            f"{holds} no results on these texts with these options. Give every option that you gave to `run`, "
            "or give -p a name that `tbench results` shows."
        )

    rows, other_settings = choose_rows(problem_histories(records), suites, problems)
    try:
        columns, named = choose_columns(classifier_histories(records), classifiers, rows)
    except NoSuchColumnError as error:
        raise TbenchError(_why_no_results(error, everything, rows, path, offer_baselines=not baselines)) from None
    is_named = bool(classifiers) and "all" not in classifiers
    grid = fill_grid(rows, columns, other_settings, path, bool(problems), named, Staleness(problems), allow_stale)
    if not grid.results and not grid.failures:
        raise TbenchError(" ".join([f"{holds} no results for these classifiers on these problems.", *grid.notes]))
    return replace(grid, order_is_chosen=is_named, is_dev=dev)


def _read_folders(paths: Sequence[Path]) -> list[Record]:
    """Return the results and failures in these folders. Among several, one that has none is taken for a mistake."""
    records: list[Record] = []
    for path in {path.resolve(): path for path in paths}.values():
        folder = ResultsFolder(path)
        found = [*folder.read_all(), *folder.read_failures()]
        if not found and len(paths) > 1:
            raise TbenchError(f"--results: there are no results in {path}. Mend its name, or leave it out.")
        records += found
    return records


def _of_development(records: Sequence[Record], suites: Sequence[str] = ()) -> list[Record]:
    """Keep the records that were made with `--dev`, and those on a suite's development problems."""
    seen = {(record.trial.problem, record.problem.suite) for record in records}
    names = {(problem.name, suite) for problem, suite in seen if catalogue.is_dev_problem(problem, suite, suites)}
    return [
        each for each in records if each.trial.setting.dev or (each.trial.problem.name, each.problem.suite) in names
    ]


def from_outcomes(outcomes: Sequence[Outcome]) -> Grid:
    """Return the grid of one run's results. The problems keep the order in which they were run."""
    records = [record for outcome in outcomes if (record := outcome.failed or outcome.result)]
    if not any(isinstance(record, Result) for record in records):
        raise TbenchError("No classifier gave a result, so there is nothing to compare.")
    places = {id(record): place for place, record in enumerate(records)}
    problems = sorted(problem_histories(records), key=lambda history: places[id(history[0])])
    columns, _ = choose_columns(classifier_histories(records), (), problems)
    return replace(fill_grid(problems, columns), is_dev=any(record.trial.setting.dev for record in records))


def narrowed(grid: Grid, classifiers: Sequence[str], problems: Sequence[str]) -> Grid:
    """Return the named rows and columns of a grid that was read from a table of scores."""
    rows: list[Row] = [row for given in problems for row in _find_rows(given, grid.rows)]
    columns: list[Column] = [find_column(given, grid.columns) for given in classifiers]
    return replace(
        grid,
        rows=list(dict.fromkeys(rows)) or grid.rows,
        columns=list(dict.fromkeys(columns)) or grid.columns,
        order_is_chosen=bool(classifiers),
        named=frozenset(columns),
    )


def _why_no_results(
    error: NoSuchColumnError, stored: Sequence[Record], rows: Sequence[History], folder: Path, offer_baselines: bool
) -> str:
    """Name the results of a classifier that the options have left out, and give the command that makes those wanted."""
    sentences, classifier = [str(error)], None
    try:
        columns, _ = choose_columns(classifier_histories(stored), [error.given], ())
        [(column, history)] = columns.items()
        classifier = column.classifier
        names = list(dict.fromkeys(f"{each.problem.full_name} with seed {each.trial.seed}" for each in history))
        sentences = [
            f"{column.name} has no result with these options, but has on {first_few(names)}.",
            "To see those, leave out --seed, --dev and any other setting, and give -p the name shown here.",
        ]
    except NoSuchColumnError:
        with suppress(TbenchError):
            reference = registry.resolve(error.given)
            classifier = ClassifierId(reference.name, path=str(reference.path) if reference.path else None)
            sentences = [f"There are no results for the classifier '{reference.name}'."]
            last = [history[-1] for history in rows]
            dev = all(each.trial.setting.dev for each in last)
            shipped = read_shipped(_shipped_problems(last, (), (), dev), dev)
            if offer_baselines and any(each.classifier.name == reference.name for each in shipped):
                sentences.append("For those that ship with tbench, give --baselines.")
    trials = [replace(history[-1].trial, classifier=classifier) for history in rows] if classifier else []
    return " ".join([*sentences, *(f"To run it: {command}" for command in run_commands(trials, folder)[:1])])


def _with_seeds(stored: list[Record], seeds: Sequence[int], holds: str) -> list[Record]:
    """Keep the records of these seeds. An import with another seed stays, unless one of these can take its place."""
    if not seeds:
        return stored
    held = sorted({record.trial.seed for record in stored})
    if stored and (absent := [seed for seed in seeds if seed not in held]):
        known = first_few(list(map(str, held)))
        raise TbenchError(f"{holds} no results with seed {absent[0]}. The seeds are: {known}.")

    def but_for_seed(record: Record) -> object:
        return record.problem.name, record.fingerprint, record.trial.classifier

    answered = {but_for_seed(record) for record in stored if record.trial.seed in seeds}
    return [
        record
        for record in stored
        if record.trial.seed in seeds or (record.trial.classifier.is_imported and but_for_seed(record) not in answered)
    ]


def _shipped_problems(stored: Sequence[Record], suites: Sequence[str], problems: Sequence[str], dev: bool) -> list[str]:
    """Return the problems that are named, or else those that the user has run, or else the default suite's."""
    if suites or problems:
        in_suites = (suite for name in suites if (suite := built_in_suites().get(name.lower())))
        named = [name for name in map(without_problem_marks, problems) if name.lower() in catalogue.built_in()]
        return [*(name for suite in in_suites for name in suite.problems), *named]
    if stored:
        variants = ("", *marks(Setting(dev=dev)), *DOMAIN_PROTOCOLS)
        standard = (each.trial.problem for each in stored if each.problem.variant in variants)
        return [problem.name for problem in standard if problem.built_in]
    return list(suite_with_role("default").problems)


def choose_rows(
    histories: Sequence[History], suites: Sequence[str], problems: Sequence[str]
) -> tuple[list[History], list[History]]:
    """Return the histories that are named, and those of the same problems under other settings.

    A problem's name means its standard setting, if it has been run with that. It also means the two protocols for
    domains, if both have been run with no other change.
    """
    if not suites and not problems:
        return list(histories), []
    found = [_in_suite(suite, histories) for suite in suites] + [_of_problem(name, histories) for name in problems]
    chosen: dict[int, History] = {}
    for alike in found:
        standard = [history for history in alike if history[-1].trial.setting == Setting()]
        plain = [history for history in standard if not history[-1].problem.variant]
        by_domains = [each for name in DOMAIN_PROTOCOLS for each in alike if each[-1].trial.setting == Setting(name)]
        has_both = len({history[-1].trial.setting for history in by_domains}) > 1
        wanted = {id(history) for history in [*(plain or standard), *(by_domains if has_both else [])]}
        chosen |= {id(history[-1]): history for history in alike if id(history) in wanted or not wanted}
    others = {id(history[-1]): history for alike in found for history in alike if id(history[-1]) not in chosen}
    return list(chosen.values()), list(others.values())


def _find_rows(given: str, rows: Sequence[Row]) -> list[Row]:
    """Return the rows that have this name, with or without the marks of their setting."""
    for wanted in (given.casefold(), without_problem_marks(given).casefold()):
        found = [row for row in rows if wanted in (row.info.name.casefold(), row.name.casefold())]
        # Namesakes have further marks, which the table of a run that had only one of them did not show.
        if not found and wanted.endswith("]"):
            found = [row for row in rows if row.name.casefold().startswith(f"{wanted[:-1]}, ")]
        if found:
            return found
    raise TbenchError(f"There are no results for the problem '{given}'. {suggest(given, (row.name for row in rows))}")


def _in_suite(given: str, histories: Sequence[History]) -> list[History]:
    """Return the histories of a suite's problems. A user's suite is also found by name, as it may have moved."""
    known = {history[-1].problem.suite for history in histories}
    if given.lower() in built_in_suites() or (given not in known and not Path(given).is_dir()):
        name = find_suite(given).name
        found = [each for each in histories if each[-1].problem.suite == name and each[-1].trial.problem.built_in]
    elif Path(given).is_dir():
        entries = catalogue.entries_of(find_suite(given))
        found = [history for entry in entries for history in _at_path(entry, histories)]
    else:
        found = [history for history in histories if history[-1].problem.suite == given]
    if not found:
        raise TbenchError(
            f"There are no results for the suite {given}. Make some with: tbench run --suite {shell.quote(given)}"
        )
    return found


def _of_problem(given: str, histories: Sequence[History]) -> list[History]:
    """Return the histories of the problem that has this name or path."""
    if given.lower() in catalogue.built_in() or not given or not Path(given).expanduser().exists():
        rows = dict(zip(make_rows(histories), histories, strict=True))
        return [rows[row] for row in _find_rows(given, list(rows))]
    if found := _at_path(catalogue.find(given), histories):
        return found
    raise TbenchError(
        f"There are no results for the texts in {given}. Make some with: tbench run -p {shell.quote(given)}"
    )


def _at_path(entry: catalogue.Entry, histories: Sequence[History]) -> list[History]:
    """Return the histories that were made at the entry's path, or on the same texts before they were moved."""
    name, path = entry.info.name, entry.id.path

    @cache
    def fingerprint(reading: ReadOptions, setting: Setting) -> str | None:
        with suppress(TbenchError), no_notices():
            return prepare(replace(entry, reading=reading), DownloadCache(), setting).fingerprint
        return None

    found = []
    for history in histories:
        trial = history[-1].trial
        if any(texts_path(record) == path for record in history):
            found.append(history)
        elif trial.problem.name == name and not trial.problem.built_in:
            if current := fingerprint(trial.problem.reading, trial.setting):
                found.append([record for record in history if record.fingerprint == current])
            elif not is_elsewhere(texts_path(history[-1])):
                found.append(history)  # The texts can't be read as they were, so the name must do.
    return [history for history in found if history]
