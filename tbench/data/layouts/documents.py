"""Read the author's words from a file that is one document, whether it is plain or marked up."""

import re
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from msgspec import Struct

from tbench.data.layouts.gutenberg import between_markers
from tbench.data.layouts.listing import NOT_PLAIN_TEXT, files_in
from tbench.data.layouts.markup import APPARATUS, body_text, external_entities, parse_markup, stated_author
from tbench.data.layouts.summary import ReadSummary
from tbench.errors import TbenchError, suggest
from tbench.files import decode, read_bytes
from tbench.model import ReadOptions
from tbench.terminal import notify

XML_SUFFIXES = (".xml", ".tei", ".xhtml")
GUTENBERG = "gutenberg"
"""The name by which `--keep-elements` keeps Project Gutenberg's header and licence."""

_HTML_SUFFIXES = (".html", ".htm")
_XML_START = re.compile(rb"(\xef\xbb\xbf)?\s*<(\?xml|TEI)\b")
# HTML's standard reads Latin-1 as Windows-1252. Editors write the other two by default, so they show nothing.
_MEANT_BY = {"iso-8859-1": "cp1252", "latin1": "cp1252", "utf-8": None, "us-ascii": None}
_PDF_RTF_OR_ZIP = (b"%PDF-", b"{\\rtf", b"PK\x03\x04")


class Document(Struct, frozen=True):
    """A file's text.

    `author` is the one that its TEI header names. `removed` has the names, as `--keep-elements` takes them, of what
    was left out of it. `unread_entities` are those that stand for other files.
    """

    path: Path
    text: str
    is_markup: bool = False
    author: str = ""
    removed: Collection[str] = ()
    unread_entities: Collection[str] = ()


def read_document(path: Path, options: ReadOptions) -> str | None:
    """Return a file's text without its markup, or None if it is a PDF, a word processor's file or the like."""
    document = _read(path, options.encoding, _kept(options))
    return None if document is None else document.text


def read_documents(paths: Iterable[Path], options: ReadOptions, summary: ReadSummary) -> Iterator[Document]:
    """Yield a document for each file that holds text. The summary gets the other files, and what was left out."""
    keep, elements = _kept(options), set[str]()
    for path in paths:
        if not (document := _with_text(path, _read(path, options.encoding, keep), summary)):
            continue
        if document.is_markup:
            summary.describe("the body of each marked-up file")
            summary.corrections["reads TEI and HTML as their specifications say"] = None
        if GUTENBERG in document.removed:
            summary.leave_out("Project Gutenberg licence", "around a book", summary.name_of(path))
            summary.corrections["leaves out Project Gutenberg's licence"] = None
        for name in document.unread_entities:
            summary.leave_out("entity reference", "to another file", f"&{name}; in {summary.name_of(path)}")
        elements.update(document.removed)
        yield document
    for name in sorted(elements - {GUTENBERG}):
        summary.leave_out("kind", "of element beside the running text", name)


def read_files(path: Path, encoding: str | None) -> Iterator[tuple[Path, str]]:
    """Yield the path and whole text, markup included, of a file or of each in a folder. A notice names any left out."""
    summary = ReadSummary(path)
    for file in list(files_in(path)):
        data = _plain_bytes(file)
        document = None if data is None else Document(file, _decoded(data, file, encoding))
        if document := _with_text(file, document, summary):
            yield file, document.text
    if left_out := summary.left_out():
        notify(f"{path}: {left_out}")


def _kept(options: ReadOptions) -> set[str]:
    choices = (*APPARATUS, GUTENBERG)
    for name in options.keep_elements:
        if name.lower() not in choices:
            raise TbenchError(f"--keep-elements: '{name}' is not something that is left out. {suggest(name, choices)}")
    return {name.lower() for name in options.keep_elements}


def _with_text(path: Path, document: Document | None, summary: ReadSummary) -> Document | None:
    """Return the document if it holds any text. Otherwise tell the summary why the file is left out."""
    if document and document.text.strip():
        return document
    summary.leave_out_path(path, "with no text" if document else "not in plain text")
    return None


def _read(path: Path, encoding: str | None, keep: set[str]) -> Document | None:
    if (data := _plain_bytes(path)) is None:
        return None
    text, author, removed, entities = _decoded(data, path, encoding), "", set[str](), list[str]()
    if is_markup := _is_markup(data, path) and bool(text.strip()):
        root = parse_markup(text, path, is_html=_is_html(path))
        text, removed = body_text(root, keep)
        author, entities = stated_author(root), external_entities(root)
    if GUTENBERG not in keep and len(book := between_markers(text)) < len(text):
        text = book
        removed.add(GUTENBERG)
    return Document(path, text, is_markup, author, removed, entities)


def _plain_bytes(path: Path) -> bytes | None:
    """Return a file's bytes, or None if it is a PDF, a word processor's file or the like."""
    if path.suffix.lower() in NOT_PLAIN_TEXT and path.exists():
        return None
    data = read_bytes(path)
    return None if data.startswith(_PDF_RTF_OR_ZIP) else data


def _decoded(data: bytes, path: Path, encoding: str | None) -> str:
    """Return the text, following the encoding that an XML declaration or HTML's `meta` gives."""
    if encoding or not _is_markup(data, path):
        return decode(data, path, encoding)
    from bs4.dammit import EncodingDetector

    declared = EncodingDetector.find_declared_encoding(data, is_html=_is_html(path))
    return decode(data, path, declared=_MEANT_BY.get(declared or "", declared))


def _is_html(path: Path) -> bool:
    return path.suffix.lower() in _HTML_SUFFIXES


def _is_markup(data: bytes, path: Path) -> bool:
    return _is_html(path) or path.suffix.lower() in XML_SUFFIXES or bool(_XML_START.match(data))
