"""Watch which of the user's files a classifier reads, lists, looks for and writes.

Python's audit events show all of that but a test of whether a file exists, for which `os.stat` is wrapped. Neither
shows what compiled code or another process opens, which is what `depends_on` is for.

A classifier may read a file once and remember it. So a process keeps one log for each plugin, and every fit answers for
all that the plugin has read there so far.
"""

import genericpath
import importlib.util
import os
import re
import stat
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from fnmatch import fnmatch
from functools import cache, wraps
from pathlib import Path
from types import FrameType
from typing import Any, Literal

from tbench.files import cache_folder
from tbench.model import storable
from tbench.plugins.dependencies import built_in_folder, is_installed
from tbench.plugins.inputs import Input, contents, listing, place_of, signature
from tbench.plugins.registry import Reference, live_reference

if sys.platform == "win32":
    _SYSTEM_FOLDERS = (r"\\.", *filter(None, map(os.getenv, ("SYSTEMROOT", "PROGRAMFILES", "PROGRAMFILES(X86)"))))
else:
    _SYSTEM_FOLDERS = ("/proc", "/sys", "/dev", "/run", "/etc", "/usr", "/bin", "/sbin", "/lib", "/lib64", "/System")
# These modules look through the import path and at source files for Python's own purposes.
_MACHINERY = re.compile(r"_frozen_importlib\w*|importlib\.(_bootstrap\w*|metadata.*)|zipimport|pkgutil|linecache")
_EVENTS = frozenset(
    {"open", "os.listdir", "os.scandir", "os.rename", "os.mkdir", "os.remove"}
    | {"glob.glob", "pathlib.Path.glob", "pathlib.Path.rglob"}
)
_Caller = Literal["user", "library", "python", "glob", "tbench"]
_real_stat = os.stat


class UserFolders:
    """Tells the user's files from those of the system, Python, the libraries and tbench.

    Attributes:
        own: The working folder and the plugin's.
    """

    def __init__(self, reference: Reference) -> None:
        self.own = {str(Path.cwd()), str((reference.path or Path.cwd() / "_").parent)}
        others = (*_SYSTEM_FOLDERS, sys.prefix, sys.base_prefix, Path(__file__).parents[1], built_in_folder())
        folders = {*map(str, others), str(cache_folder().absolute()), *self.own}
        self._innermost_first = sorted(folders, key=len, reverse=True)

    def hold(self, path: str) -> bool:
        """Return whether an absolute path is the user's. The innermost known folder decides, if it lies in any."""
        folder = self._innermost(path)
        return (folder is None or folder in self.own) and not is_installed(path)

    def is_near(self, path: str) -> bool:
        """Return whether a path lies in the working folder or the plugin's."""
        return self._innermost(path) in self.own

    def is_hidden(self, path: str) -> bool:
        """Return whether a path is where libraries keep caches and settings, as under ~/.cache or in ~/.netrc."""
        if self.is_near(path):
            return any(part.startswith(".") for part in Path(path).relative_to(str(self._innermost(path))).parent.parts)
        return any(part.startswith(".") for part in Path(path).parts)

    def _innermost(self, path: str) -> str | None:
        path = os.path.normcase(path + os.sep)
        return next((each for each in self._innermost_first if path.startswith(os.path.normcase(each + os.sep))), None)


class _Log:
    """What one plugin has done with the user's files in this process."""

    def __init__(self, reference: Reference) -> None:
        self.folders = UserFolders(reference)
        self._written: set[Path] = set()
        self._inputs: dict[tuple[Path, str], Input] = {}  # By what was asked for: a path, and any pattern.
        self._opened: dict[Path, tuple[int, ...]] = {}  # Files that are still to be digested, as they were when opened.
        self._missed: set[Path] = set()
        self._listed: set[tuple[Path, str]] = set()

    def note(self, action: str, name: str, frame: FrameType, pattern: str = "") -> None:
        """Note that the code in a frame does something with a path: "read", "stat", "list" or "write"."""
        absolute = os.path.abspath(name)  # noqa: PTH100 (a link is not followed, since it may come to lead elsewhere)
        if not self.folders.hold(absolute):
            return
        path, caller = Path(absolute), _caller(frame)
        if action == "write":
            self._written.add(path)
        elif caller == "python" and action == "read" and path.suffix in (".py", ".pyc"):
            with suppress(ValueError):  # A module that is imported late counts by its source, whatever was loaded.
                path = Path(importlib.util.source_from_cache(absolute))
            self._opened[path] = signature(_real_stat(path))
        elif caller == "user" or (caller == "library" and self._is_for_user(action, absolute)):
            if not Path(name).is_absolute():
                self._inputs[Path(), ""] = Input("working folder", storable(Path.cwd()))
            if action == "list" and os.access(path, os.F_OK):
                # The working folder gains folders all the time, such as that of the results, and those have no suffix.
                self._listed.add((path, "*.*" if pattern == "*" and absolute in self.folders.own else pattern))
            else:
                self._note_file(path, is_read=action == "read")

    def _is_for_user(self, action: str, path: str) -> bool:
        """Return whether a library acts for the user, as in `read_csv("words.csv")`, and not for its own ends."""
        if self.folders.is_hidden(path) or (action == "list" and path in (*self.folders.own, *sys.path)):
            return False
        return action != "stat" or self.folders.is_near(path)

    def _note_file(self, path: Path, is_read: bool) -> None:
        try:
            status = _real_stat(path)
        except FileNotFoundError:
            while not os.access(path.parent, os.F_OK) and path.parent != path:
                path = path.parent
            self._missed.add(path)
            return
        if stat.S_ISREG(status.st_mode) and is_read:
            self._opened.setdefault(path, signature(status))
        elif stat.S_ISREG(status.st_mode):
            self._inputs.setdefault((path, ""), Input("present", storable(path)))

    def inputs(self) -> list[Input]:
        """Digest what has been noted since the last time, and return all that the plugin has depended on so far."""
        opened, missed, listed = self._opened, self._missed, self._listed
        self._opened, self._missed, self._listed = {}, set(), set()
        for path in missed:
            self._inputs[path, ""] = Input("absent", *place_of(path))
            if os.access(path, os.F_OK):  # Compiled code or another process of the plugin's has made it.
                self._written.add(path)
        for path, when_opened in opened.items():
            self._inputs[path, ""] = Input("contents", storable(path))  # No file has this empty digest.
            try:
                if path not in self._written and signature(path.stat()) == when_opened:
                    self._inputs[path, ""] = contents(path)
            except OSError:  # It was a temporary file.
                del self._inputs[path, ""]
        self._inputs |= {(folder, pattern): listing(folder, pattern) for folder, pattern in listed if folder.is_dir()}

        found = []
        for (path, pattern), each in list(self._inputs.items()):
            if pattern:
                found += [] if self._has_written_in(path, pattern) else [each]
            elif path not in self._written:
                found.append(each)
            elif os.access(path, os.F_OK):
                found.append(Input("written", *place_of(path)))
        return found

    def _has_written_in(self, folder: Path, pattern: str) -> bool:
        inside = (path.relative_to(folder) for path in list(self._written) if path.is_relative_to(folder))
        return any(not path.parts or fnmatch(path.as_posix(), pattern) for path in inside)


def _caller(frame: FrameType | None) -> _Caller:
    """Return whose code is using a file, looking past those parts of Python's library that only pass a request on."""
    while frame:
        module = str(frame.f_globals.get("__name__"))
        top = module.partition(".")[0]
        if _MACHINERY.fullmatch(module):
            return "python"
        if top == "tbench":
            return "tbench"
        if top not in sys.stdlib_module_names:
            return "library" if is_installed(frame.f_code.co_filename) else "user"
        if frame.f_code.co_name in ("glob", "rglob", "_iglob"):
            return "glob"  # Its own event gives the pattern, which says more than each folder that it lists.
        frame = frame.f_back
    return "library"


_logs: dict[object, _Log] = {}
_active: list[_Log] = []
_lock = threading.Lock()


def _key(reference: Reference) -> object:
    """Live objects of one class share a log, as they may share what it remembers."""
    return reference.path or reference.module or live_reference(reference.live).name


@contextmanager
def watching(reference: Reference) -> Iterator[None]:
    """Within this, log the plugin's use of files. A built-in is not watched, since it declares what it reads."""
    if reference.built_in:
        yield
        return
    with _lock:
        _add_audit_hook()
        if (log := _logs.get(key := _key(reference))) is None:
            log = _logs[key] = _Log(reference)
        _active.append(log)
        os.stat = _watched_stat
    try:
        yield
    finally:
        with _lock:
            _active.remove(log)
            os.stat = _watched_stat if _active else _real_stat


def files_read(reference: Reference) -> list[Input]:
    """Return all that a plugin has found in the user's files in this process."""
    log = None if reference.built_in else _logs.get(_key(reference))
    return log.inputs() if log else []


def forget_files_read(reference: Reference) -> None:
    """Start a plugin's log afresh, as a new run in this process must."""
    _logs.pop(_key(reference), None)


@cache
def _add_audit_hook() -> None:
    sys.addaudithook(_on_event)  # A hook can't be removed, so it does nothing while no log is active.
    for functions in (os.supports_fd, os.supports_dir_fd, os.supports_follow_symlinks):
        if _real_stat in functions:  # shutil asks these sets what `os.stat` can do.
            functions.add(_watched_stat)
    for name in ("exists", "isfile", "isdir"):  # On Windows these are otherwise compiled, and don't call `os.stat`.
        setattr(os.path, name, getattr(genericpath, name))


def _on_event(event: str, arguments: tuple[Any, ...]) -> None:
    if event not in _EVENTS or not _active:
        return
    frame, name = sys._getframe(1), arguments[0]
    if event == "open":
        _note("write" if arguments[2] & (os.O_WRONLY | os.O_RDWR) else "read", name, frame)
    elif event in ("os.listdir", "os.scandir"):
        _note("list", "." if name is None else name, frame, "*")
    elif event == "glob.glob":
        _note_pattern(Path(os.fsdecode(name)), frame)
    elif event.endswith("glob"):
        _note_pattern(name / ("**" if event.endswith("rglob") else "") / arguments[1], frame)
    else:
        _note("write", arguments[1] if event == "os.rename" else name, frame)


def _note_pattern(pattern: Path, frame: FrameType) -> None:
    """Note a search for files, as a listing of the last folder before the first wildcard."""
    parts = pattern.parts
    fixed = next((place for place, part in enumerate(parts) if re.search(r"[*?[]", part)), len(parts) - 1)
    while frame.f_back and frame.f_code.co_name in ("glob", "iglob", "rglob"):
        frame = frame.f_back
    _note("list", Path(*parts[:fixed]), frame, "/".join(parts[fixed:]))


@wraps(_real_stat)
def _watched_stat(path: Any, **options: Any) -> os.stat_result:
    if options.get("dir_fd") is None:
        _note("stat", path, sys._getframe(1))
    return _real_stat(path, **options)


def _note(action: str, name: Any, frame: FrameType, pattern: str = "") -> None:
    for log in _active[:]:
        # Any error is for the plugin's own call to raise. A file descriptor, which has no path, gives a TypeError.
        with suppress(OSError, ValueError, TypeError):
            log.note(action, os.fsdecode(name), frame, pattern)
