"""List the files in a user's folder that may be data.

Hidden files, the operating system's files and tbench's own output are never data. A hidden folder may be a class, as
`.NET` is, unless it is known to be a tool's.
"""

import os
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from msgspec import Struct

from tbench.errors import TbenchError
from tbench.model import Split
from tbench.output import written_names

DEPTH_LIMIT = 20
NOT_PLAIN_TEXT = {
    *(".pdf", ".doc", ".docx", ".odt", ".rtf", ".pages", ".epub", ".mobi", ".xls", ".xlsx", ".ods", ".ppt", ".pptx"),
    *(".png", ".jpg", ".jpeg", ".gif", ".tif", ".tiff", ".mp3", ".zip", ".gz", ".xz", ".tar", ".tgz", ".bz2"),
}
_LATEX_SUFFIXES = {
    *(".tex", ".bib", ".sty", ".cls", ".bst", ".aux", ".log", ".bbl", ".blg", ".out", ".toc", ".fls", ".fdb_latexmk"),
}
_SYSTEM_FILES = {"thumbs.db", "ehthumbs.db", "desktop.ini", "__macosx", "__pycache__", "icon\r"}
_TOOL_FOLDER = re.compile(
    r"\.(git.*|svn|hg|bzr|dvc|idea|vscode|v?env|tox|.*cache.*|ipynb_checkpoints|rproj\.user|obsidian"
    r"|dropbox.*|stfolder|stversions|trash.*|appledouble|spotlight.*|fseventsd|temporaryitems)",
    re.IGNORECASE,
)
_README_OR_LICENCE = re.compile(r"(.+\.)?read_?me([._-].*)?|(licen[cs]e|copying|citation)(\.\w+)?", re.IGNORECASE)
_RESULT_FILE = re.compile(
    r"""[\w-]+\.(
        [0-9a-f]{6}\.[0-9a-f]{6}\.[0-9a-f]{12}(\.[0-9a-f]{6})?\.json
        | [0-9a-f]{16}\.json  # Format 1.
        | [0-9a-f]{8}\.failure\.txt
    )""",
    re.VERBOSE,
)


class Folder(Struct, frozen=True, dict=True):
    """A folder, with the files and subfolders in it that may be data. It is listed once, when first needed."""

    path: Path

    @property
    def name(self) -> str:
        return self.path.name

    @cached_property
    def files(self) -> list[Path]:
        return [path for path in self._contents if not path.is_dir()]

    @cached_property
    def subfolders(self) -> "list[Folder]":
        return [Folder(path) for path in self._contents if path.is_dir()]

    @cached_property
    def filled_subfolders(self) -> "list[Folder]":
        """The subfolders that are not empty."""
        return [subfolder for subfolder in self.subfolders if subfolder._contents]

    @cached_property
    def hidden_subfolders(self) -> "list[Folder]":
        """The hidden subfolders that hold anything, and are not known to be a tool's."""
        paths = (path for path in self.path.iterdir() if path.name[0] == "." and not _TOOL_FOLDER.fullmatch(path.name))
        folders = (Folder(path) for path in sorted(paths) if path.is_dir() and os.access(path, os.R_OK | os.X_OK))
        return [folder for folder in folders if folder._contents]

    @cached_property
    def _contents(self) -> list[Path]:
        return [path for path in entries(self.path) if not is_readme_or_licence(path) and not is_output_folder(path)]


class DataFile(Struct, frozen=True):
    """A file that a layout reads, with what the layout says about all the texts in it.

    `label` is their class, if they have just one. `labels_file` is another file that holds a label for each line.
    """

    path: Path
    split: Split | None = None
    label: str | None = None
    labels_file: Path | None = None


def entries(folder: Path) -> list[Path]:
    """Return a folder's files and subfolders by name, without hidden files, the system's files and tbench's."""
    written = written_names(folder)
    found = (path for path in _visible(folder) if path.name not in written and not _RESULT_FILE.fullmatch(path.name))
    return sorted(found, key=lambda path: path.name)


def files_in(path: Path, depth: int = 0) -> Iterator[Path]:
    """Yield each file in a folder and in the folders below it, or the path itself if it is no folder."""
    if depth > DEPTH_LIMIT:
        raise TbenchError(f"{path}: folders are nested deeper than the limit of {DEPTH_LIMIT} levels.")
    if not path.is_dir():
        yield path
        return
    for entry in entries(path):
        if not is_output_folder(entry, depth + 1):
            yield from files_in(entry, depth + 1)


def is_readme_or_licence(path: Path) -> bool:
    """Return whether the path is a file about the data: a README, a licence or a citation."""
    return bool(_README_OR_LICENCE.fullmatch(path.name)) and not path.is_dir()


def is_output_folder(path: Path, depth: int = 0) -> bool:
    """Return whether the path is a folder of results, a report or an attribution, with none of the user's texts in it.

    The LaTeX manuscript that includes a report's tables is not taken for a text.
    """
    if not path.is_dir() or depth > DEPTH_LIMIT:
        return False
    if path.name == "results" and all(file.suffix == ".json" for file in files_in(path, depth)):
        return True  # The default folder may be empty, or hold results that were renamed.
    written = written_names(path)
    is_empty = True
    for entry in _visible(path):
        is_empty = False
        is_output = entry.name in written or _RESULT_FILE.fullmatch(entry.name)
        if not (is_output or (written and _may_be_manuscript(entry)) or is_output_folder(entry, depth + 1)):
            return False
    return not is_empty


def _may_be_manuscript(path: Path) -> bool:
    return path.suffix.lower() in _LATEX_SUFFIXES | NOT_PLAIN_TEXT or is_readme_or_licence(path)


def _visible(folder: Path) -> Iterator[Path]:
    for path in folder.iterdir():
        if not path.name.startswith((".", "~$")) and path.name.lower() not in _SYSTEM_FILES:
            yield path
