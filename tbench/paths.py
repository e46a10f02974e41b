"""Keep the folders of a user's machine out of what they share.

A report shows only as much of a path as tells it from the others. A stored result needs the whole path, in order to be
run again, and so holds it relative to the results folder.
"""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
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
_WINDOWS_FOLDERS = re.compile(
    r"""
    \b[A-Za-z]:[\\/]            # The drive,
    (?:[^\\/'"\n,=:]*[\\/])+    # and at least one folder.
    """,
    re.VERBOSE,
)
_FILE_NAME = re.compile(r"""[^\s'",)\]}]*""")
_LONGEST_PATH = 1000
_HERE = "<here>"


def short_path(text: str) -> str:
    """Cut each absolute path in the text to its last part, or to as much as tells it from the others there."""
    return short_paths([text])[0]


def short_paths(texts: Sequence[str]) -> list[str]:
    """Cut the absolute paths in these texts to the shortest endings that tell the files apart."""
    found = [{path: path.replace("\\", "/") for path in _absolute_paths(text)} for text in texts]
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


def paths_relative_to(text: str, folder: Path) -> str:
    """Write the absolute paths in a parameter as <here>/../words.txt, where <here> stands for the folder."""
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


def paths_found_in(text: str, folder: Path) -> str:
    """Undo `paths_relative_to`, given where the folder is now."""
    return re.sub(rf"{_HERE}((?:/\.\.)*)(?=/)", lambda up: os.path.normpath(f"{folder}{up[1]}").rstrip("/"), text)


def is_existing_path(text: str) -> bool:
    """Return whether the text, which may be anything, is the absolute path of a file or a folder."""
    return os.path.isabs(text) and os.path.exists(text)  # noqa: PTH110, PTH117 (pathlib raises for a long text)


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
    spans = [match.span() for match in _WINDOWS_FOLDERS.finditer(text)]
    for match in _PATH_START.finditer(text):
        if not any(start <= match.start() < end for start, end in spans):
            spans.append((match.start(), _end_of_folders(text, *match.span())))
    for start, end in spans:
        yield text[start : _skip(_FILE_NAME, text, end)].rstrip("/\\")


def _end_of_folders(text: str, start: int, after_root: int) -> int:
    """Return where the folders end in the path that begins at `start`.

    A folder's name may hold blanks and commas, so the file system is asked how far the path goes. Beyond the folders
    that exist, the form of the text decides.
    """
    slashes = [place + 1 for place in range(start, min(start + _LONGEST_PATH, len(text))) if text[place] == "/"]
    end = max((place for place in slashes if is_existing_path(text[start:place])), default=after_root)
    next_word = re.split(r"[\s/]", text[end:], maxsplit=1)[0]
    return end if is_existing_path(text[start:end] + next_word) else _skip(_FOLDERS, text, end)


def _skip(pattern: re.Pattern[str], text: str, place: int) -> int:
    match = pattern.match(text, place)
    return match.end() if match else place
