"""Decide whether a stored result is stale, so that no table shows a figure which a run would no longer give.

A result is stale if the user's plugin, a file that it read, or the user's texts or task are still there and have
changed, or if other code made the newer results in its column. Finding that out runs no plugin's code, and downloads
nothing.
"""

import importlib
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import datetime
from functools import cache
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from tbench.compare.grid import Column, Row
from tbench.compare.histories import History, is_same_code, texts_path
from tbench.compare.reruns import has_command, run_commands
from tbench.data import catalogue
from tbench.data.download import DownloadCache
from tbench.errors import TbenchError, counted, first_few
from tbench.hashing import digest
from tbench.model import ProblemId, Setting, Task
from tbench.model_selection.prepare import prepare
from tbench.plugins import registry
from tbench.plugins.fingerprints import code_of_file
from tbench.plugins.inputs import Input, places_written, without_own_files
from tbench.privacy import MARK
from tbench.results.record import Record, Result
from tbench.results.store import is_shipped
from tbench.terminal import no_notices
from tbench.version import VERSION

_MOST_NAMED = 12


class StaleResult(Struct, frozen=True):
    """A stale result with its place in a table. The `reason` is a clause that holds no path."""

    row: Row
    column: Column
    result: Result
    reason: str


class Staleness:
    """Finds out why records are stale. One instance serves one command, and looks at each file or problem once.

    Args:
        problems: The problems that the user named. Where one is a path, the texts there are those that count.
    """

    def __init__(self, problems: Iterable[str] = ()) -> None:
        paths = (given for given in problems if given and given.lower() not in catalogue.built_in())
        self._named = [catalogue.find(given).id for given in paths if Path(given).expanduser().exists()]
        self._change = cache(Input.change)
        self._fingerprint = cache(_fingerprint)
        self._task = cache(_task)

    def reason(self, record: Record, leader: Record | None, beside_current: bool) -> str | None:
        """Say why a record is stale, or return None if it isn't.

        Args:
            record: A result or a failure.
            leader: What `leader_of` gives for its column.
            beside_current: What `has_current` gives for its table.
        """
        if is_shipped(record):
            return None
        if reason := self._of_files(record) or self.of_texts(record) or self._of_task(record):
            return reason
        if not isinstance(record, Result) or record.trial.classifier.is_imported:
            return None
        if (leader and _is_lower_version(record, leader.classifier.version)) or (beside_current and _is_old(record)):
            return f"an earlier version of {record.trial.classifier.name} made it"
        return (
            "other code made the newer results in its column" if leader and not is_same_code(record, leader) else None
        )

    def of_texts(self, record: Record) -> str | None:
        """Say that the user's texts have changed, if they are still there and no longer give the fingerprint."""
        if not texts_path(record):
            return None
        problem = record.trial.problem
        named = [each.path for each in self._named if catalogue.name_of(Path(str(each.path))) == _file_name(problem)]
        if named and problem.path not in named:  # The texts were moved or copied to where the user says.
            problem = replace(problem, path=named[0]) if len(named) == 1 else problem
        if self._fingerprint(problem, record.trial.setting) in (None, record.fingerprint):
            return None
        may_be_read_otherwise = isinstance(record, Result) and record.earlier_reader
        if may_be_read_otherwise and not _edited_since(record, catalogue.own_files(catalogue.find_again(problem))):
            return None
        return "its texts have changed"

    def _of_task(self, record: Record) -> str | None:
        if record.task and (task := self._task(record.trial.problem, record.trial.task)):
            return None if task.for_labels(record.task.classes) == record.task else "its task has changed"
        return None

    def _of_files(self, record: Record) -> str | None:
        plugin = record.trial.classifier.path
        if plugin and not Path(plugin).exists():  # The other paths may then lead anywhere, as on another machine.
            return None
        for each in (*record.sources, *(record.reads if isinstance(record, Result) else ())):
            if change := _change_of_code(each, record) if each.kind == "code" else self._change(each):
                return change
        return None


def without_caches(records: Sequence[Record]) -> list[Record]:
    """Return the records without their reads of the files that some classifier among them writes for itself."""
    written = places_written(read for each in records if isinstance(each, Result) for read in each.reads)
    return [
        replace(each, reads=tuple(without_own_files(each.reads, written))) if isinstance(each, Result) else each
        for each in records
    ]


def leader_of(history: History) -> Result | None:
    """Return the result whose code a column stands for: the newest, or for a built-in, of the highest version."""
    results = [record for record in history if isinstance(record, Result)]
    if results and results[-1].classifier.version is not None:
        return max(reversed(results), key=lambda result: result.classifier.version or 0)
    return results[-1] if results else None


def has_current(results: Iterable[Result]) -> bool:
    """Return whether any result is of this release. A table that earlier releases made throughout still stands."""
    return any(is_shipped(each) or (each.versions.get("tbench") == VERSION and not _is_old(each)) for each in results)


def refusal(stale: Sequence[StaleResult], folder: Path) -> TbenchError:
    """Return the error that names stale results, with the commands that renew them."""
    problems: dict[tuple[str, str], dict[str, None]] = {}
    for each in stale:
        problems.setdefault((each.column.name, each.reason), {})[each.row.name] = None
    lines = [f"{counted(len(stale), 'stored result')} {'is' if len(stale) == 1 else 'are'} stale:"]
    for (name, reason), rows in problems.items():
        lines.append(f"  {name} on {first_few(list(rows), _MOST_NAMED)}: {reason}.")
    trials = [replace(each.result.trial, classifier=each.column.classifier) for each in stale]
    suites = {each.result.trial.problem: each.result.problem.suite for each in stale}
    if commands := run_commands(trials, folder, suites):
        lines += ["To renew, run:", *(f"  {command}" for command in commands)]
    if any(map(MARK.search, commands)):
        lines.append("Put each secret in place of its mark.")
    if not all(map(has_command, trials)):
        lines.append("What was run from Python or imported must be renewed in the same way.")
    lines.append("--allow-stale shows stale results, marked, and `tbench results --remove --stale` removes them.")
    return TbenchError("\n".join(lines))


def _file_name(problem: ProblemId) -> str | None:
    return catalogue.name_of(Path(problem.path)) if problem.path else None


def _fingerprint(problem: ProblemId, setting: Setting) -> str | None:
    """Return a problem's fingerprint, or None if its texts are absent or can't be read without a question."""
    with suppress(TbenchError, OSError), no_notices():
        entry, downloads = catalogue.find_again(problem), DownloadCache()
        if entry.reading.texts or not entry.is_spec or not downloads.missing(entry.spec_file().pins):
            return prepare(entry, downloads, setting).fingerprint
    return None


def _task(problem: ProblemId, file: str | None) -> Task | None:
    """Return the task that the file of `--task` or the user's spec now gives, or None if there is no such file."""
    with suppress(TbenchError, OSError):
        if file:
            return catalogue.with_task([catalogue.find_again(problem)], file)[0].task
        if file is None and problem.path and (entry := catalogue.find_again(problem)).is_spec:
            return entry.spec_file().spec.task.as_task()
    return None


def _change_of_code(source: Input, record: Record) -> str | None:
    """Check a plugin of which only one digest is known. That may cover more than can be seen, so dates must agree."""
    path, name = Path(source.path), record.trial.classifier.name
    with suppress(OSError, ValueError, ImportError):
        code, files = code_of_file(path, name.partition(".py:")[2] or None)
        if code and source.digest not in (code, digest([code])) and _edited_since(record, files):
            return f"{path.name}, or a module that it imports, has changed"
    return None


def _edited_since(record: Record, files: Iterable[Path]) -> bool:
    with suppress(OSError, ValueError):
        created = datetime.fromisoformat(record.created).timestamp()
        return any(file.stat().st_mtime > created for file in files)
    return False


def _is_lower_version(result: Result, version: int | None) -> bool:
    own = result.classifier.version
    return own is not None and version is not None and own < version


def _is_old(result: Result) -> bool:
    """Return whether a built-in's result has a lower version than the built-in that is installed."""
    if result.classifier.version is None:
        return False
    built_in = _built_in_class(result.trial.classifier.name)
    return _is_lower_version(result, getattr(built_in, "version", None))


@cache
def _built_in_class(name: str) -> type | None:
    for reference in registry.registered().get(registry.name_key(name), ()):
        if reference.built_in:
            with suppress(ImportError):  # It needs an extra.
                found: type = getattr(importlib.import_module(str(reference.module)), str(reference.attribute))
                return found
    return None
