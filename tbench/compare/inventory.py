"""List what a results folder holds under the names that a report gives it, and remove some, for `tbench results`."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from tbench.compare.columns import choose_columns
from tbench.compare.histories import (
    classifier_histories,
    make_columns,
    make_rows,
    problem_histories,
    texts_path,
)
from tbench.compare.selection import choose_rows
from tbench.compare.staleness import Staleness, has_current, leader_of, without_caches
from tbench.privacy import failure_kind
from tbench.results.record import FailedTrial, Record, Result
from tbench.results.store import ResultsFolder


class StoredRecord(Struct, frozen=True):
    """A result or a failure, as `tbench results --format json` gives it.

    Attributes:
        stale: Why it is stale, or None if it isn't.
        failed: The kind of its failure, or None if it is a result.
    """

    problem: str
    classifier: str
    seed: int
    created: str
    stale: str | None
    failed: str | None
    file: str


def list_stored(path: Path, classifiers: Sequence[str] = (), problems: Sequence[str] = ()) -> list[StoredRecord]:
    """Return the records of these classifiers on these problems under every setting, or all if none is named."""
    folder = ResultsFolder(path)
    by_file: dict[Path, Record] = {**folder.read_by_file(), **folder.failures_by_file()}
    files = sorted(by_file, key=lambda file: by_file[file].created)
    records = without_caches([by_file[file] for file in files])
    file_of = {id(record): file for record, file in zip(records, files, strict=True)}
    rows, columns = problem_histories(records), classifier_histories(records)
    row_names = {id(each): row.name for row, history in zip(make_rows(rows), rows, strict=True) for each in history}
    places = {
        id(each): (column.name, leader_of(history))
        for column, history in zip(make_columns(columns), columns, strict=True)
        for each in history
    }

    rows = [history for part in choose_rows(rows, (), problems) for history in part]
    wanted = {id(each) for history in choose_columns(columns, classifiers, rows)[0].values() for each in history}
    chosen = [each for history in rows for each in history if id(each) in wanted]
    chosen = _at_given_paths(chosen, problems, texts_path)
    chosen = _at_given_paths(chosen, classifiers, lambda record: record.trial.classifier.path)

    staleness = Staleness()
    beside_current = has_current(each for each in records if isinstance(each, Result))
    return [
        StoredRecord(
            problem=row_names[id(each)],
            classifier=places[id(each)][0],
            seed=each.trial.seed,
            created=each.created,
            stale=staleness.reason(each, places[id(each)][1], beside_current),
            failed=failure_kind(each.reason) if isinstance(each, FailedTrial) else None,
            file=str(file_of[id(each)]),
        )
        for each in chosen
    ]


def remove_stored(path: Path, records: Sequence[StoredRecord]) -> None:
    """Remove these records' files from the results folder at `path`."""
    for file in (Path(each.file) for each in records):
        file.unlink(missing_ok=True)
        if file.parent != path:
            with suppress(OSError):  # The problem's folder goes only if it is now empty.
                file.parent.rmdir()


def _at_given_paths(
    records: list[Record], names: Sequence[str], path_of: Callable[[Record], str | None]
) -> list[Record]:
    """Leave out the records of a copy that lies elsewhere. A report shows them as one, but the user named the other."""
    given = {Path(name).expanduser().resolve() for name in names}
    paths = [Path(path).resolve() if (path := path_of(record)) else None for record in records]
    named = {path.name for path in paths if path and path in given}
    return [
        each for each, path in zip(records, paths, strict=True) if not path or path in given or path.name not in named
    ]
