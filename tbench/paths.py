"""Keep the folders of a user's machine out of what they share.

A report shows only as much of a path as tells it from the others. A stored result needs the whole path, in order to be
run again, and so holds it relative to the results folder. Windows has no relative path from one drive to another, so
such a path is held from the home folder if it lies there, and otherwise whole.
"""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from pathlib import Path, PurePath

_PATH_START = re.compile(
    r"""
    (?: (?<![^\s'"=,(\[{@])     # A path begins the text, or follows a blank, a quote, a bracket or one of = , @
      | (?<=file://)
      | (?<=\s-\w)              # It may be joined to a short option, as in -I/opt/include,
      | (?<=\w:)                # or follow a name, as in model:/opt/weights.
    )
    ~?/
    (?=[\w.][\w.\ -]*/)         # It has a folder, unlike the divisor in "1 /2".
    """,
    re.VERBOSE,
)
_FOLDERS = re.compile(
    r"""
    (?: [\w.@+~()-]+            # The first word of a folder's name,
        (?:\ [\w(][\w()-]*)*    # and any more, as in "My Texts (old)".
        /
    )*
    """,
    re.VERBOSE,
)
_WINDOWS_START = re.compile(
    r"""
      \b[A-Za-z]:[\\/]                                  # A drive,
    | (?<![^\s'"=,(]) \\{2,4} \w[\w.-]+ \\ (?=\\?\w\w)  # or a server. `repr` doubles each backslash.
    """,
    re.VERBOSE,
)
_WINDOWS_FOLDERS = re.compile(r"""(?:[^\\/'"\n,=:]*[\\/])*""")
_WINDOWS_PROGRAMS = re.compile(r".:[\\/]+(Windows|Program Files|Program Files \(x86\))[\\/]", re.IGNORECASE)
_FILE_NAME = re.compile(r"""[^\s'",)\]}]*""")
_LONGEST_PATH = 1000
_HERE, _HOME = "<here>", "<home>"
_STORED_IN_PARAMETER = re.compile(rf"""({_HERE}|{_HOME}) ((?:/\.\.)*) (/|\\\\?) ([^'",=<]*)""", re.VERBOSE)


def relative_path(path: str | Path, start: str | Path = os.curdir) -> str:
    """Return a path from the folder `start`, with forward slashes. One on another drive is returned whole."""
    try:
        return os.path.relpath(path, start).replace(os.sep, "/")
    except ValueError:
        return os.path.abspath(path).replace(os.sep, "/")  # noqa: PTH100 (links are not followed, as above)


def stored_path(path: str | Path, folder: str | Path) -> str:
    """Return a path as a file in this folder holds it."""
    relative = relative_path(path, folder)
    if not os.path.splitdrive(relative)[0]:
        return relative
    from_home = relative_path(path, _home())
    return relative if from_home == relative or from_home.split("/")[0] == ".." else f"{_HOME}/{from_home}"


def found_path(stored: str, folder: str | Path) -> str:
    """Undo `stored_path`, given where the folder is now."""
    if stored.startswith(f"{_HOME}/"):
        stored = _home() + stored.removeprefix(_HOME)
    return os.path.normpath(os.path.join(folder, stored))  # noqa: PTH118


def short_path(text: str) -> str:
    """Cut each absolute path in the text to its last part, or to as much as tells it from the others there."""
    return short_paths([text])[0]


def short_paths(texts: Sequence[str]) -> list[str]:
    """Cut the absolute paths in these texts to the shortest endings that tell the files apart."""
    found = [{path: re.sub(r"\\+", "/", path) for path in _absolute_paths(text)} for text in texts]
    endings = _shortest_endings(path for paths in found for path in paths.values())
    shortened = []
    for text, paths in zip(texts, found, strict=True):
        for path in sorted(paths, key=len, reverse=True):  # One path may be the beginning of another.
            text = text.replace(path, endings[paths[path]])
        shortened.append(text)
    return shortened


def short_file_names(files: Sequence[str]) -> list[str]:
    """Cut each path that is absolute, or leaves the working folder, to the ending that tells it from the others."""
    absolute = {file: Path(os.path.normpath(Path(file).absolute())).as_posix() for file in files}
    endings = _shortest_endings(absolute.values())
    return [endings[absolute[file]] if Path(file).anchor or ".." in Path(file).parts else file for file in files]


def path_endings(named_paths: Sequence[tuple[str, str | None]]) -> list[str]:
    """For each name and path, return the shortest ending of the path that no other path of that name has.

    The ending is empty if there is no path, or if the name has no other.
    """
    by_name: dict[str, set[str]] = {}
    for name, path in named_paths:
        if path:
            by_name.setdefault(name, set()).add(path)
    return [_ending(path, by_name[name] - {path}) if path else "" for name, path in named_paths]


def paths_relative_to(text: str, folder: PurePath) -> str:
    """Write the absolute paths in a parameter as <here>/../words.txt, where <here> stands for the folder."""
    if folder.drive:
        return _windows_paths_relative_to(text, folder)
    ancestors = [str(each).rstrip("/") for each in (folder, *folder.parents)]
    for match in reversed(list(_PATH_START.finditer(text))):
        before, rest = text[: match.start()], text[match.start() :]
        top = rest.split("/")[1]
        # The system's programs are at the same place for everyone, and /v1/chat is no file.
        if not rest.startswith("/") or top in ("usr", "bin") or not is_existing_path(f"/{top}"):
            continue
        for steps_up, ancestor in enumerate(ancestors):
            if rest.startswith(f"{ancestor}/"):
                text = before + _HERE + "/.." * steps_up + rest.removeprefix(ancestor)
                break
    return text


def _windows_paths_relative_to(text: str, folder: PurePath) -> str:
    """The rest of each path keeps its separators as they were typed, so that the parameter can be restored exactly."""
    marks = {str(each): _HERE + "/.." * steps_up for steps_up, each in enumerate((folder, *folder.parents))}
    marks.setdefault(_home(), _HOME)
    for match in reversed(list(_WINDOWS_START.finditer(text))):
        before, rest = text[: match.start()], text[match.start() :]
        if _WINDOWS_PROGRAMS.match(rest):
            continue
        for ancestor, separator in product(marks, ("\\", "\\\\", "/")):
            spelt = ancestor.rstrip("\\").replace("\\", separator)
            if rest.lower().startswith(spelt.lower() + separator):
                text = before + marks[ancestor] + rest[len(spelt) :]
                break
    return text


def paths_found_in(text: str, folder: PurePath) -> str:
    """Undo `paths_relative_to`, given where the folder is now, which may be on another kind of system."""

    def found(match: re.Match[str]) -> str:
        mark, steps_up, separator, rest = match.groups()
        start = os.path.normpath(f"{folder if mark == _HERE else _home()}{steps_up}").rstrip(os.sep)
        if folder.drive:
            return start.replace(os.sep, separator) + separator + rest
        return f"{start}/{rest.replace(separator, '/')}"

    return _STORED_IN_PARAMETER.sub(found, text)


def is_existing_path(text: str) -> bool:
    """Return whether the text, which may be anything, is the absolute path of a file or a folder."""
    return os.path.isabs(text) and os.path.exists(text)  # noqa: PTH110, PTH117 (pathlib raises for a long text)


def _home() -> str:
    return os.path.expanduser("~")  # noqa: PTH111 (pathlib raises if there is none)


def _shortest_endings(paths: Iterable[str]) -> dict[str, str]:
    """Map each path to its file's name, with as many folders as tell it from the other files of that name."""
    named = [(path.rpartition("/")[2], path) for path in dict.fromkeys(paths)]
    return {path: ending.lstrip("/") or name for (name, path), ending in zip(named, path_endings(named), strict=True)}


def _ending(path: str, others: set[str]) -> str:
    if not others:
        return ""
    parts = PurePath(path).parts
    for length in range(1, len(parts) + 1):
        if all(PurePath(other).parts[-length:] != parts[-length:] for other in others):
            return PurePath(*parts[-length:]).as_posix()
    return ""


def _absolute_paths(text: str) -> Iterator[str]:
    """Yield the absolute paths that stand in a text."""
    spans: list[tuple[int, int]] = []
    for beginning, folders in ((_WINDOWS_START, _WINDOWS_FOLDERS), (_PATH_START, _FOLDERS)):
        for match in beginning.finditer(text):
            if not any(start <= match.start() < end for start, end in spans):
                spans.append((match.start(), _end_of_folders(text, *match.span(), folders)))
    for start, end in spans:
        yield text[start : _skip(_FILE_NAME, text, end)].rstrip("/\\")


def _end_of_folders(text: str, start: int, after_root: int, folders: re.Pattern[str]) -> int:
    """Return where the folders end in the path that begins at `start`.

    A folder's name may hold blanks and commas, so the file system is asked how far the path goes. Beyond the folders
    that exist, the form of the text decides.
    """
    if text[start] == "\\":  # Asking a server that a stranger's result names would connect to it.
        return _skip(folders, text, after_root)
    places = range(start, min(start + _LONGEST_PATH, len(text)))
    slashes = [place + 1 for place in places if text[place] in ("/", os.sep)]
    end = max((place for place in slashes if is_existing_path(text[start:place])), default=after_root)
    next_word = re.split(r"[\s/]", text[end:], maxsplit=1)[0]
    return end if is_existing_path(text[start:end] + next_word) else _skip(folders, text, end)


def _skip(pattern: re.Pattern[str], text: str, place: int) -> int:
    match = pattern.match(text, place)
    return match.end() if match else place
