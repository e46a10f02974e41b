"""Which files are texts, and the text of each."""

import re
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from tbench.data.layouts.labels import ReadSummary
from tbench.data.layouts.markup import body_text, parse_markup, stated_author
from tbench.errors import TbenchError
from tbench.files import decode, read_bytes
from tbench.output import written_names
from tbench.terminal import notify

DEPTH_LIMIT = 20
XML_SUFFIXES = (".xml", ".tei", ".xhtml")
NOT_PLAIN_TEXT = {
    *(".pdf", ".doc", ".docx", ".odt", ".rtf", ".pages", ".epub", ".mobi", ".xls", ".xlsx", ".ods", ".ppt", ".pptx"),
    *(".png", ".jpg", ".jpeg", ".gif", ".tif", ".tiff", ".mp3", ".zip", ".gz", ".xz", ".tar", ".tgz", ".bz2"),
}
_SYSTEM_FILES = {"thumbs.db", "ehthumbs.db", "desktop.ini", "__macosx", "__pycache__", "icon\r"}
_PAPERWORK = re.compile(r"(.+\.)?read_?me([._-].*)?|(licen[cs]e|copying|citation)(\.\w+)?", re.IGNORECASE)
_RESULT_FILE = re.compile(
    r"""[\w-]+\.(
        [0-9a-f]{6}\.[0-9a-f]{6}\.[0-9a-f]{12}(\.[0-9a-f]{6})?\.json
        | [0-9a-f]{16}\.json  # Format 1.
        | [0-9a-f]{8}\.failure\.txt
    )""",
    re.VERBOSE,
)
_LATEX_SUFFIXES = {
    *(".tex", ".bib", ".sty", ".cls", ".bst", ".aux", ".log", ".bbl", ".blg", ".out", ".toc", ".fls", ".fdb_latexmk"),
}
_XML_OPENING = re.compile(rb"(\xef\xbb\xbf)?\s*<(\?xml|TEI)\b")


class Document(Struct, frozen=True):
    """`author` is the one that its TEI header names, if it has one."""

    path: Path
    text: str
    is_markup: bool = False
    author: str = ""


def entries(folder: Path) -> list[Path]:
    """A folder's files and folders in the order of their names, without hidden files, the system's and tbench's."""
    written = written_names(folder)
    found = (path for path in _visible(folder) if path.name not in written and not _RESULT_FILE.fullmatch(path.name))
    return sorted(found, key=lambda path: path.name)


def _visible(folder: Path) -> Iterator[Path]:
    visible = (path for path in folder.iterdir() if not path.name.startswith((".", "~$")))
    return (path for path in visible if path.name.lower() not in _SYSTEM_FILES)


def is_paperwork(path: Path) -> bool:
    return bool(_PAPERWORK.fullmatch(path.name)) and not path.is_dir()


def contents(folder: Path) -> tuple[list[Path], list[Path]]:
    """The files and the folders that may be data."""
    found = [path for path in entries(folder) if not is_paperwork(path) and not is_output_folder(path)]
    return [path for path in found if not path.is_dir()], [path for path in found if path.is_dir()]


def is_output_folder(path: Path, depth: int = 0) -> bool:
    """Whether it is a folder of results, a report or an attribution, with none of the user's texts beside them.

    The LaTeX manuscript that includes a report's tables is not taken for a text.
    """
    if not path.is_dir() or depth > DEPTH_LIMIT:
        return False
    if path.name == "results" and all(file.suffix == ".json" for file in files_in(path, depth)):
        return True  # The default folder may be empty, or hold results that were renamed.
    written, is_empty = written_names(path), True
    for entry in _visible(path):
        is_empty = False
        is_manuscript = written and (entry.suffix.lower() in _LATEX_SUFFIXES | NOT_PLAIN_TEXT or is_paperwork(entry))
        is_own = entry.name in written or _RESULT_FILE.fullmatch(entry.name)
        if not (is_own or is_manuscript or is_output_folder(entry, depth + 1)):
            return False
    return not is_empty


def files_in(path: Path, depth: int = 0) -> Iterator[Path]:
    """A file, or each file in a folder and in the folders below it."""
    if depth > DEPTH_LIMIT:
        raise TbenchError(f"{path}: folders are nested deeper than the limit of {DEPTH_LIMIT} levels.")
    if not path.is_dir():
        yield path
        return
    for entry in entries(path):
        if not is_output_folder(entry, depth + 1):
            yield from files_in(entry, depth + 1)


def read_documents(
    paths: list[Path], encoding: str | None, account: ReadSummary, raw: bool = False
) -> Iterator[Document]:
    """The files that hold text. The account gets each of the others, with the reason. `raw` keeps the markup."""
    for path in paths:
        if (document := _document(path, encoding, raw)) is None:
            account.pass_over(path, "not in plain text")
        elif not document.text.strip():
            account.pass_over(path, "with no text")
        else:
            if document.is_markup:
                account.describe("the body of each marked-up file")
            yield document


def read_files(path: Path, encoding: str | None) -> Iterator[tuple[Path, str]]:
    """The text of a file or of each file in a folder, markup and all. A notice names those that can't be used."""
    account = ReadSummary(path)
    for document in read_documents(list(files_in(path)), encoding, account, raw=True):
        yield document.path, document.text
    if left_out := account.left_out():
        notify(f"{path}: {left_out}")


def read_document(path: Path, encoding: str | None) -> str | None:
    """A file's text, or None if it is a PDF, a word processor's file or the like."""
    document = _document(path, encoding, raw=False)
    return None if document is None else document.text


def _document(path: Path, encoding: str | None, raw: bool) -> Document | None:
    suffix = path.suffix.lower()
    if suffix in NOT_PLAIN_TEXT and path.exists():
        return None
    data = read_bytes(path)
    if data.startswith((b"%PDF-", b"{\\rtf", b"PK\x03\x04")):
        return None
    is_html = suffix in (".html", ".htm")
    if raw or not data.strip() or not (is_html or suffix in XML_SUFFIXES or _XML_OPENING.match(data)):
        return Document(path, decode(data, path, encoding))
    declares_encoding = not is_html and b"encoding" in data[:100] and b"utf-8" not in data[:100].lower()
    source = data if declares_encoding and not encoding else decode(data, path, encoding)
    root = parse_markup(source, path, is_html=is_html)
    return Document(path, body_text(root), True, stated_author(root))
