"""Where results are kept: in the user's results folder, and in the package for the built-ins.

The folder has a JSON file for each result, so two folders merge by copying. The shipped results have a compressed file
for each problem, which is opened only when a report asks for that problem. Those made with `--dev` have another.
"""

import lzma
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import msgspec
from msgspec.structs import replace

from tbench.errors import TbenchError
from tbench.files import cache_folder, check_writable, write_whole
from tbench.hashing import digest
from tbench.model import ProblemInfo, storable
from tbench.output import MANIFEST, written_names
from tbench.paths import paths_found_in, paths_relative_to, short_path
from tbench.plugins.inputs import Input
from tbench.privacy import failure_kind, hide
from tbench.results.migrations import (
    NewerFormatError,
    Stored,
    UnreadableResultError,
    decode_failure,
    decode_result,
    stored_digest,
)
from tbench.results.record import FailedTrial, Record, Result, now
from tbench.terminal import notify

SHIPPED_FOLDER = Path(__file__).with_name("baselines")
_FAILURE_SUFFIX = ".failure.txt"


class ResultsFolder:
    """A folder of results.

    A result's file is PROBLEM/CLASSIFIER.CODE.TEXTS.KEY.json, where the last three parts are short digests. So the
    names alone show whether the folder holds other versions of a classifier's code or of a problem's texts. The paths
    in a record are absolute in memory, and relative to this folder on disk.
    """

    def __init__(self, path: Path) -> None:
        if path.exists() and not path.is_dir():
            raise TbenchError(f"--results must be a folder, and {path} is a file.")
        self.path = path

    def read_all(self) -> list[Result]:
        """Return every result. A file that can't be opened is named in a notice, and left out."""
        return list(self.read_by_file().values())

    def read_by_file(self) -> dict[Path, Result]:
        """Return every result, as `read_all` does, under the path of its file."""
        reports = {path.parent: written_names(path.parent) for path in self.path.rglob(MANIFEST)}
        paths = sorted(path for path in self.path.rglob("[!.]*.json") if path.name not in reports.get(path.parent, ()))
        return {path: result for path in paths if (result := _read(path, "It is left out, and left untouched."))}

    def read_failures(self) -> Iterator[FailedTrial]:
        """Yield every trial whose last run failed."""
        for path, failed, traceback in self._failure_files():
            if traceback:
                notify(f"{path} holds a traceback, which may quote your texts. The next run moves it to your cache.")
            yield failed

    def failures_by_file(self) -> dict[Path, FailedTrial]:
        """Return every trial whose last run failed, under the path of its file."""
        return {path: failed for path, failed, _ in self._failure_files()}

    def reuse(self, wanted: Record) -> Result | None:
        """Return the stored result that has the wanted record's key, under that record's names, if there is one."""
        for path in reversed(self.paths_for(wanted)):
            stored = _read(path, "Running it again.") if path.exists() else None
            if stored and stored.key == wanted.key and _reads_the_same(stored, wanted):
                break
        else:
            return None
        result = replace(stored, trial=wanted.trial, problem=wanted.problem, classifier=wanted.classifier)
        result = replace(result, sources=wanted.sources, environment=wanted.environment)
        # A report takes the newest version, and that must be this one if the user has just gone back to it.
        if replace(result, classifier=stored.classifier) != stored or self._has_other_versions(path):
            with suppress(OSError):  # The folder may be read-only.
                self.save(replace(result, created=now()))
        return result

    def require_writable(self, problem: ProblemInfo) -> None:
        """Raise an error if this problem's results could not be stored, so that no work is done in vain."""
        own = self.path / _file_name(problem.full_name)
        nearest = next(
            (folder for folder in (own, *own.parents) if folder.exists()), self.path
        )  # A drive may be absent.
        try:
            check_writable(nearest)
        except OSError as error:
            raise TbenchError(
                f"Results can't be stored in {nearest}: {error.strerror}. Name a writable folder with --results."
            ) from None

    def save(self, result: Result) -> None:
        """Store a result, in place of any earlier failure of its trial."""
        usual, second = self.paths_for(result)
        path = second if second.exists() or self._is_taken(usual, result) else usual
        data = self._encode(result)
        write_whole(path, b'%b,"digest":"%b"}' % (data[:-1], stored_digest(data).encode()))
        self._failure_file(result).unlink(missing_ok=True)

    def save_failure(self, failed: FailedTrial, traceback: str) -> Path | None:
        """Store a failure's kind here, and the rest in the user's cache. Return that file, if it could be written."""
        self._save_kind(failed)
        return self._save_traceback(failed, f"{failed.reason}\n\n{traceback}\n")

    def move_old_tracebacks(self) -> None:
        """Move to the user's cache any traceback that an earlier release left in this folder."""
        for path, failed, traceback in self._failure_files():
            is_own = path.parent.parent == self.path
            if traceback and is_own and (kept := self._save_traceback(failed, hide(traceback))):
                with suppress(OSError):  # The folder may be read-only.
                    if self._save_kind(failed) != path:
                        path.unlink()
                    notify(f"The traceback in {path} may quote your texts, so it was moved to {kept}.")

    def paths_for(self, record: Record) -> tuple[Path, Path]:
        """Return the usual file for a record's result, and the one to use if that is taken."""
        trial, classifier = digest(record.trial.relative_to(self.path)), record.trial.classifier
        # An alias may be given to other parameters next time, and that is another version of its column.
        code = digest(record.code, classifier.parameters) if classifier.alias else digest(record.code)
        code = digest(code, record.state) if record.state else code
        code = digest(code, record.task) if record.task else code  # Another task also makes another version.
        name = f"{self._stem(record)}.{code[:6]}.{record.fingerprint[:6]}.{(record.key or trial)[:12]}"
        return Path(f"{name}.json"), Path(f"{name}.{trial[:6]}.json")

    def _stem(self, record: Record) -> Path:
        """Return PROBLEM/CLASSIFIER, with which the names of a record's files begin."""
        classifier = record.trial.classifier
        name = short_path(classifier.alias or classifier.name + classifier.suffix)
        if classifier.tuning:
            name += f"-tuned-{digest(classifier.tuning)[:6]}"
        if classifier.is_imported:
            name += " (imported)"
        return self.path / _file_name(record.problem.full_name) / _file_name(name)

    def _encode(self, record: Record) -> bytes:
        name = paths_relative_to(record.classifier.name, Path(storable(self.path.resolve())))
        classifier = replace(record.classifier, name=name)
        record = _with_inputs(record, Input.relative_to, self.path)
        return msgspec.json.encode(replace(record, trial=record.trial.relative_to(self.path), classifier=classifier))

    def _is_taken(self, path: Path, result: Result) -> bool:
        """Return whether the path holds something that this result must not replace.

        That is a folder, a newer release's result, or a trial on the same texts and code that lie at other paths.
        """
        try:
            return decode_result(path.read_bytes()).trial != result.trial.relative_to(self.path)
        except UnreadableResultError as error:
            return isinstance(error, NewerFormatError)
        except OSError:
            return path.exists()

    def _has_other_versions(self, path: Path) -> bool:
        """Return whether the folder holds this file's classifier with other code, or its problem with other texts."""
        classifier, code, texts = path.name.split(".")[:3]
        return any(
            (its_classifier == classifier and its_code != code) or (problem == path.parent.name and its_texts != texts)
            for problem, (its_classifier, its_code, its_texts) in self._name_parts
        )

    @cached_property
    def _name_parts(self) -> set[tuple[str, tuple[str, ...]]]:
        return {(path.parent.name, tuple(path.name.split(".")[:3])) for path in self.path.glob("*/[!.]*.*.*")}

    def _failure_file(self, record: Record) -> Path:
        trial = record.trial.relative_to(self.path)
        return Path(f"{self._stem(record)}.{digest(trial)[:8]}{_FAILURE_SUFFIX}")

    def _failure_files(self) -> Iterator[tuple[Path, FailedTrial, str]]:
        """Yield each failure's file, the record in its last line, and the text above that if it exceeds the kind."""
        for path in sorted(self.path.rglob(f"*{_FAILURE_SUFFIX}")):
            try:
                text, _, last_line = path.read_bytes().rpartition(b"\n")
            except OSError:
                continue
            if failed := decode_failure(last_line):
                traceback = "" if text == failure_kind(failed.reason).encode() else text.decode(errors="replace")
                yield path, _with_absolute_paths(failed, path), traceback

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


def _reads_the_same(stored: Result, wanted: Record) -> bool:
    """Return whether a classifier would find the files that it found. A copy of a plugin may read others beside it."""
    is_same_file = stored.trial.classifier.path == wanted.trial.classifier.path
    return all(is_same_file and each.holds() for each in stored.reads)


def _read(path: Path, consequence: str) -> Result | None:
    """Return the result in a file, or else give a notice that ends with the `consequence`."""

    def notify_of_secret() -> None:
        notify(f"{path} holds a secret, which is hidden here. Delete that file before you share its folder.")

    try:
        if not path.is_file():
            raise UnreadableResultError("is a folder" if path.is_dir() else "leads to no file")
        return _with_absolute_paths(decode_result(path.read_bytes(), notify_of_secret), path)
    except OSError as error:
        notify(f"{path} can't be read ({error.strerror}). {consequence}")
    except UnreadableResultError as error:
        notify(f"{path} {error}. {consequence}")
    return None


def _with_absolute_paths(record: Stored, file: Path) -> Stored:
    folder = file.parent.parent
    name = paths_found_in(record.classifier.name, Path(storable(folder.resolve())))
    record = _with_inputs(record, Input.found_in, folder)
    return replace(record, trial=record.trial.found_in(folder), classifier=replace(record.classifier, name=name))


def _with_inputs(record: Stored, convert: Callable[[Input, Path], Input], folder: Path) -> Stored:
    """Convert the path of each of a record's inputs, given the results folder."""
    start = folder.resolve()
    if isinstance(record, Result):
        record = replace(record, reads=tuple(convert(each, start) for each in record.reads))
    return replace(record, sources=tuple(convert(each, start) for each in record.sources))


def _file_name(name: str) -> str:
    """Return a name that is safe on any file system. Different names stay different."""
    safe = re.sub(r"[^A-Za-z0-9_]+", "-", name)[:60].strip("-")
    return name if safe == name else f"{safe}-{digest(name)[:6]}".lstrip("-")


def read_shipped(problems: Iterable[str], dev: bool = False) -> list[Result]:
    """Return the built-ins' results that come with the package for these problems, or else those made with `--dev`."""
    files = [path for name in dict.fromkeys(problems) if (path := _shipped_file(name, dev)).is_file()]
    return [decode_result(line) for path in files for line in lzma.decompress(path.read_bytes()).splitlines()]


def write_shipped(problem: str, results: Sequence[Result], dev: bool = False) -> None:
    """Replace a problem's shipped results. Scores are left out, as reports need only predictions and ranks."""
    kept = [replace(each, created="", cases=replace(each.cases, scores=None, margin=None)) for each in results]
    write_whole(_shipped_file(problem, dev), lzma.compress(msgspec.json.Encoder().encode_lines(kept)))


def is_shipped(record: Record) -> bool:
    """Return whether a record came with the package. Such a record has no date, so it is older than any other."""
    return not record.created


def _shipped_file(problem: str, dev: bool) -> Path:
    return SHIPPED_FOLDER / f"{problem.lower()}{'.dev' if dev else ''}.jsonl.xz"
