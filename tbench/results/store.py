"""A folder of results, a JSON file each. Two such folders merge by copying.

The built-in classifiers' results, which come with the package: a file a problem, opened only when asked for.
"""

import lzma
import re
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec.structs import replace

from tbench.errors import TbenchError
from tbench.files import cache_folder, write_whole
from tbench.hashing import digest
from tbench.model import ProblemInfo, storable
from tbench.output import MANIFEST, written_names
from tbench.privacy import (
    MARK,
    failure_kind,
    hide,
    hide_in_data,
    hide_in_name,
    hide_parameter,
    paths_found_in,
    paths_relative_to,
    short_path,
    short_paths,
)
from tbench.results.migrations import NewerFormatError, UnreadableResultError, decode_result
from tbench.results.record import FailedTrial, Record, Result, now
from tbench.terminal import notify

_FAILURE = ".failure.txt"
Stored = TypeVar("Stored", bound=Record)


class ResultsFolder:
    """A file is PROBLEM/CLASSIFIER.CODE.TEXTS.KEY.json, so its name shows the versions that it was made with."""

    def __init__(self, path: Path) -> None:
        if path.exists() and not path.is_dir():
            raise TbenchError(f"--results must be a folder, and {path} is a file.")
        self.path = path

    def require_writable(self, info: ProblemInfo) -> None:
        own = self.path / _file_name(info.full_name)
        nearest = next(folder for folder in (own, *own.parents) if folder.exists())
        try:
            tempfile.TemporaryFile(dir=nearest).close()
        except OSError as error:
            raise TbenchError(
                f"Results can't be stored in {nearest}: {error.strerror}. Name a writable folder with --results."
            ) from None

    def reuse(self, wanted: Record) -> Result | None:
        """The stored result with the wanted key, if there is one."""
        for path in reversed(self.paths_for(wanted)):
            stored = self._read(path, "Running it again.") if path.exists() else None
            if stored and stored.key == wanted.key:
                break
        else:
            return None
        result = replace(stored, trial=wanted.trial, problem=wanted.problem, classifier=wanted.classifier)
        # A report takes the newest version, and that must be this one if the user has just gone back to it.
        if (stored.trial, stored.problem) != (wanted.trial, wanted.problem) or self._has_other_versions(path):
            with suppress(OSError):  # The folder may be read-only.
                self.save(replace(result, created=now()))
        return result

    def save(self, result: Result) -> None:
        usual, second = self.paths_for(result)
        path = second if second.exists() or self._is_taken(usual, result) else usual
        write_whole(path, self._encode(result))
        self._failure_file(result).unlink(missing_ok=True)

    def save_failure(self, failed: FailedTrial, traceback: str) -> Path | None:
        """Store the failure's kind here, and the rest in the user's cache. Return that file, if it could be written."""
        self._save_kind(failed)
        return self._save_traceback(failed, f"{failed.reason}\n\n{traceback}\n")

    def move_old_tracebacks(self) -> None:
        """Move to the cache what tbench 0.2.0 wrote in its failure files, beyond the kind."""
        for path, failed, details in self._failure_files():
            if details and path.parent.parent == self.path and (kept := self._save_traceback(failed, hide(details))):
                with suppress(OSError):  # The folder may be read-only.
                    if self._save_kind(failed) != path:
                        path.unlink()
                    notify(f"The traceback in {path} may quote your texts, so it was moved to {kept}.")

    def read_all(self) -> list[Result]:
        reports = {path.parent: written_names(path.parent) for path in self.path.rglob(MANIFEST)}
        paths = sorted(path for path in self.path.rglob("[!.]*.json") if path.name not in reports.get(path.parent, ()))
        read = (self._read(path, "It is left out, and left untouched.") for path in paths)
        return [result for result in read if result]

    def read_failures(self) -> Iterator[FailedTrial]:
        for path, failed, details in self._failure_files():
            if details:
                notify(f"{path} holds a traceback, which may quote your texts. The next run moves it to your cache.")
            yield failed

    def _failure_files(self) -> Iterator[tuple[Path, FailedTrial, str]]:
        """Each file comes with its last line's record, and with the text above it if that is more than the kind."""
        for path in sorted(self.path.rglob(f"*{_FAILURE}")):
            try:
                text, _, last_line = path.read_bytes().rpartition(b"\n")
                failed = msgspec.json.decode(last_line, type=FailedTrial)
            except (OSError, msgspec.DecodeError):  # One of format 1 holds only the traceback.
                continue
            details = "" if text == failure_kind(failed.reason).encode() else text.decode(errors="replace")
            yield path, _opened(_without_secrets(failed), path), details

    def _save_kind(self, failed: FailedTrial) -> Path:
        path, kind = self._failure_file(failed), failure_kind(failed.reason)
        write_whole(path, f"{kind}\n".encode() + self._encode(replace(failed, reason=kind)))
        return path

    def _save_traceback(self, failed: FailedTrial, text: str) -> Path | None:
        path = cache_folder() / "tracebacks" / f"{digest(storable(self.path.resolve()), failed.trial)[:16]}.txt"
        try:
            write_whole(path, text.encode(errors="backslashreplace"))
        except (OSError, TbenchError):
            return None
        return path

    def _read(self, path: Path, consequence: str) -> Result | None:
        try:
            if not path.is_file():
                raise UnreadableResultError("is a folder" if path.is_dir() else "leads to no file")
            result = decode_result(path.read_bytes())
        except OSError as error:
            notify(f"{path} can't be read ({error.strerror}). {consequence}")
        except UnreadableResultError as error:
            notify(f"{path} {error}. {consequence}")
        else:
            hidden = _without_secrets(result)
            if len(MARK.findall(repr(_given(hidden)))) > len(MARK.findall(repr(_given(result)))):
                notify(f"{path} holds a secret, which is hidden here. Delete that file before you share its folder.")
            return _opened(replace(hidden, warnings=short_paths(hidden.warnings)), path)
        return None

    def _encode(self, record: Record) -> bytes:
        info = replace(
            record.classifier, name=paths_relative_to(record.classifier.name, Path(storable(self.path.resolve())))
        )
        return msgspec.json.encode(replace(record, trial=record.trial.relative_to(self.path), classifier=info))

    def _stem(self, record: Record) -> Path:
        classifier = record.trial.classifier
        name = short_path(classifier.alias or classifier.name + classifier.suffix)
        if classifier.tuning:
            name += f"-tuned-{digest(classifier.tuning)[:6]}"
        if classifier.is_imported:
            name += " (imported)"
        return self.path / _file_name(record.problem.full_name) / _file_name(name)

    def paths_for(self, record: Record) -> tuple[Path, Path]:
        """The usual file, and one for when that is taken."""
        trial, classifier = digest(record.trial.relative_to(self.path)), record.trial.classifier
        # An alias may be given to other parameters next time, and that is another version of its column.
        code = digest(record.code, classifier.parameters) if classifier.alias else digest(record.code)
        name = f"{self._stem(record)}.{code[:6]}.{record.fingerprint[:6]}.{(record.key or trial)[:12]}"
        return Path(f"{name}.json"), Path(f"{name}.{trial[:6]}.json")

    def _failure_file(self, record: Record) -> Path:
        trial = record.trial.relative_to(self.path)
        return Path(f"{self._stem(record)}.{digest(trial)[:8]}{_FAILURE}")

    def _is_taken(self, path: Path, result: Result) -> bool:
        """By what is no file, by a newer tbench, or by a trial on the same texts and code at other paths."""
        try:
            return decode_result(path.read_bytes()).trial != result.trial.relative_to(self.path)
        except UnreadableResultError as error:
            return isinstance(error, NewerFormatError)
        except OSError:
            return path.exists()

    def _has_other_versions(self, path: Path) -> bool:
        name, code, texts, *_ = path.name.split(".")
        return any(
            (other[0] == name and other[1] != code) or (folder == path.parent.name and other[2] != texts)
            for folder, other in self._listing
        )

    @cached_property
    def _listing(self) -> set[tuple[str, tuple[str, ...]]]:
        return {(path.parent.name, tuple(path.name.split(".")[:3])) for path in self.path.glob("*/[!.]*.*.*")}


def _opened(record: Stored, path: Path) -> Stored:
    """Make the paths absolute, as they are in memory."""
    folder = path.parent.parent
    info = replace(record.classifier, name=paths_found_in(record.classifier.name, Path(storable(folder.resolve()))))
    return replace(record, trial=record.trial.found_in(folder), classifier=info)


def _without_secrets(record: Stored) -> Stored:
    """Releases up to 0.2.0 stored parameters as they were given."""
    info, classifier = record.classifier, record.trial.classifier
    parameters = {key: short_path(hide_parameter(key, value)) for key, value in info.parameters.items()}
    hidden = classifier.with_values(lambda key, value: hide_parameter(key, value) if key else hide_in_name(value))
    name = info.name
    for (key, value), (_, mark) in zip(classifier.parameters, hidden.parameters, strict=True):
        name = name.replace(f"{key}={value}", f"{key}={mark}")
    info = replace(info, name=hide_in_name(name), parameters=parameters)
    record = replace(record, classifier=info, trial=replace(record.trial, classifier=hidden))
    return replace(record, chosen=hide_in_data(record.chosen)) if isinstance(record, Result) else record


def _given(result: Result) -> object:
    return result.classifier, result.trial.classifier, result.chosen


def _file_name(name: str) -> str:
    """Safe on any file system, and different for different names."""
    safe = re.sub(r"[^A-Za-z0-9_]+", "-", name)[:60].strip("-")
    return name if safe == name else f"{safe}-{digest(name)[:6]}".lstrip("-")


FOLDER = Path(__file__).with_name("baselines")


def read_shipped(problems: Iterable[str]) -> list[Result]:
    files = [path for name in dict.fromkeys(problems) if (path := _file(name)).is_file()]
    return [decode_result(line) for path in files for line in lzma.decompress(path.read_bytes()).splitlines()]


def write_shipped(problem: str, results: Sequence[Result]) -> None:
    """Without the scores, since a report needs only predictions, ranks and verdicts."""
    kept = [replace(each, created="", cases=replace(each.cases, scores=None, margin=None)) for each in results]
    write_whole(_file(problem), lzma.compress(msgspec.json.Encoder().encode_lines(kept)))


def is_shipped(record: Record) -> bool:
    """It has no date, so it is older than any of the user's own."""
    return not record.created


def _file(problem: str) -> Path:
    return FOLDER / f"{problem.lower()}.jsonl.xz"
