"""Describe a file on which a result depends, so that a later command can tell whether it has changed.

Nothing here runs a plugin's code.
"""

import glob
import hashlib
import os
import re
import time
from collections.abc import Iterable, Iterator, Set
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Literal, Self

from msgspec import Struct
from msgspec.structs import replace

from tbench.hashing import checksum, digest, plain_source
from tbench.model import storable
from tbench.output import MANIFEST
from tbench.paths import found_path, stored_path

Kind = Literal["contents", "listing", "present", "absent", "written", "working folder", "code"]
Place = tuple[str, str]
"""A folder, and the digest of a name in it."""

CHECKPOINTS = ".unfinished"
"""The folder, inside that of the results, which holds the finished fits of unfinished trials."""

_SOURCE_SUFFIXES = (".py", ".r")  # Python and R read any line ends alike.
_IGNORED_FOLDERS = ("__pycache__", ".git", CHECKPOINTS)
_STORED_RECORD = re.compile(r".+\.([0-9a-f]{6}\.[0-9a-f]{6}\.[0-9a-f.]{12,19}\.json|[0-9a-f]{8}\.failure\.txt)")
# A file's times are coarse, so they may not show a second edit this soon. A small file is then simply read again.
_RECENT_SECONDS, _SMALL_BYTES = 2, 1_000_000


class Input(Struct, frozen=True, omit_defaults=True, order=True):
    """One thing that a classifier found in the file system. The `kind` says what `path` and `digest` are:

    - contents: a file, or a folder with all that it holds, and their digest.
    - listing: a folder, and a digest of the names in it that match `pattern`.
    - present: a file that the classifier looked for and found, but was not seen to read.
    - absent: a folder, and the digest of a name that it lacked. The name might be a text or a secret, so it isn't kept.
    - written: a folder, and the digest of a name that the classifier looked for there and also wrote, such as a cache.
    - working folder: the folder from which the classifier's relative paths started.
    - code: a plugin's file, and one digest of it together with the modules that it imports.
    """

    kind: Kind
    path: str
    digest: str = ""
    pattern: str = ""

    def relative_to(self, folder: Path) -> Self:
        """Return the input as it is stored, with its path relative to the folder."""
        return replace(self, path=stored_path(self.path, storable(folder)))

    def found_in(self, folder: Path) -> Self:
        """Return the input with its path made absolute again."""
        return replace(self, path=found_path(self.path, storable(folder)))

    def holds(self) -> bool:
        """Return whether the classifier would find the same thing now."""
        if self.kind == "working folder":
            return self.path == storable(Path.cwd())
        if self.kind == "written":
            return True
        return os.path.exists(self.path) and not self.change()  # noqa: PTH110 (pathlib raises if it is forbidden)

    def change(self) -> str | None:
        """Say what has changed, without naming a folder above it. What is absent or can't be read has not changed."""
        path = Path(self.path)
        with suppress(OSError):
            if self.kind == "contents" and path.exists() and self != contents(path):
                return f"{path.name} has changed"
            if self.kind == "listing" and path.is_dir() and self != listing(path, self.pattern):
                return f"the folder {path.name} holds other files"
            if self.kind == "absent":
                found = (each for each in path.iterdir() if place_of(each)[1] == self.digest and each.exists())
                return next((f"{storable(each.name)} has appeared" for each in found), None)
        return None


def contents(path: Path) -> Input:
    """Return the input that stands for a file, or for a folder with all that it holds."""
    return Input("contents", storable(path), digest(checksums_under(path))[:16])


def listing(folder: Path, pattern: str) -> Input:
    """Return the input that stands for the names in a folder that match a pattern, apart from hidden ones."""
    names = glob.glob(pattern, root_dir=folder, recursive=True)  # noqa: PTH207 (pathlib includes hidden files)
    kept = sorted(storable(Path(name).as_posix()) for name in names if "__pycache__" not in name)
    return Input("listing", storable(folder), digest(kept)[:16], storable(pattern))


def place_of(path: Path) -> Place:
    """Return a path in the form that `absent` and `written` inputs have."""
    return storable(path.parent), digest(storable(path.name))[:16]


def places_written(inputs: Iterable[Input]) -> set[Place]:
    """Return the places at which these inputs say that the classifier keeps files of its own."""
    return {(each.path, each.digest) for each in inputs if each.kind == "written"}


def without_own_files(inputs: Iterable[Input], written: Set[Place]) -> list[Input]:
    """Leave out the inputs that only show a classifier reading what it wrote in another process, such as its cache."""
    folders = {folder for folder, _ in written}

    def is_own(each: Input) -> bool:
        if each.kind == "absent":
            return (each.path, each.digest) in written
        if each.kind == "listing":
            return each.path in folders and each.pattern == "*"
        return each.kind in ("contents", "present") and place_of(Path(each.path)) in written

    return [each for each in inputs if not (written and is_own(each))]


def checksums_under(location: Path) -> dict[str, str]:
    """Return the checksum of each file at or under a location, by its path from there."""
    return {storable(file.relative_to(location).as_posix()): _checksum(file) for file in files_under(location)}


def files_under(location: Path) -> Iterator[Path]:
    """Yield the file at a location, or else the files in that folder, apart from tbench's own results and reports."""
    if location.is_file():
        yield location
    for folder, subfolders, names in os.walk(location, followlinks=True):
        subfolders[:] = [name for name in subfolders if name not in _IGNORED_FOLDERS]
        if MANIFEST not in names or Path(folder) == location:
            paths = (Path(folder, name) for name in names if not _STORED_RECORD.fullmatch(name))
            yield from filter(Path.is_file, paths)


def signature(status: os.stat_result) -> tuple[int, ...]:
    """Return the facts about a file that any edit changes."""
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _checksum(path: Path) -> str:
    """Return a file's checksum. A process reads a large file only once, unless it changes."""
    status = path.stat()
    changed = max(status.st_ctime, status.st_mtime)  # On Windows the first is the time when the file was made.
    may_hide_an_edit = status.st_size < _SMALL_BYTES and time.time() - changed < _RECENT_SECONDS
    return (_read_checksum.__wrapped__ if may_hide_an_edit else _read_checksum)(path, signature(status))


@cache
def _read_checksum(path: Path, _signature: tuple[int, ...]) -> str:
    if path.suffix.lower() in _SOURCE_SUFFIXES:
        return checksum(plain_source(path.read_bytes()))
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
