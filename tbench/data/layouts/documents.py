"""Read the text of a file that is one document, whether it is plain or marked up."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec import Struct

from tbench.data.layouts.listing import NOT_PLAIN_TEXT, files_in
from tbench.data.layouts.markup import body_text, parse_markup, stated_author
from tbench.data.layouts.summary import ReadSummary
from tbench.files import decode, read_bytes
from tbench.terminal import notify

XML_SUFFIXES = (".xml", ".tei", ".xhtml")
_HTML_SUFFIXES = (".html", ".htm")
_XML_START = re.compile(rb"(\xef\xbb\xbf)?\s*<(\?xml|TEI)\b")
_PDF_RTF_OR_ZIP = (b"%PDF-", b"{\\rtf", b"PK\x03\x04")


class Document(Struct, frozen=True):
    """A file's text. `author` is the one that its TEI header names, if it has one."""

    path: Path
    text: str
    is_markup: bool = False
    author: str = ""


def read_document(path: Path, encoding: str | None) -> str | None:
    """Return a file's text without its markup, or None if it is a PDF, a word processor's file or the like."""
    document = _read(path, encoding, keep_markup=False)
    return None if document is None else document.text


def read_documents(
    paths: Iterable[Path], encoding: str | None, summary: ReadSummary, keep_markup: bool = False
) -> Iterator[Document]:
    """Yield a document for each file that holds text. The summary gets each of the other files, with the reason."""
    for path in paths:
        if (document := _read(path, encoding, keep_markup)) is None:
            summary.leave_out_path(path, "not in plain text")
        elif not document.text.strip():
            summary.leave_out_path(path, "with no text")
        else:
            if document.is_markup:
                summary.describe("the body of each marked-up file")
            yield document


def read_files(path: Path, encoding: str | None) -> Iterator[tuple[Path, str]]:
    """Yield the path and text, with its markup, of a file or of each file in a folder. A notice names any left out."""
    summary = ReadSummary(path)
    for document in read_documents(list(files_in(path)), encoding, summary, keep_markup=True):
        yield document.path, document.text
    if left_out := summary.left_out():
        notify(f"{path}: {left_out}")


def _read(path: Path, encoding: str | None, keep_markup: bool) -> Document | None:
    suffix = path.suffix.lower()
    if suffix in NOT_PLAIN_TEXT and path.exists():
        return None
    data = read_bytes(path)
    if data.startswith(_PDF_RTF_OR_ZIP):
        return None
    is_html = suffix in _HTML_SUFFIXES
    is_markup = is_html or suffix in XML_SUFFIXES or _XML_START.match(data)
    if keep_markup or not is_markup or not data.strip():
        return Document(path, decode(data, path, encoding))
    # The XML parser follows a declared encoding if it is given the bytes.
    declares_encoding = not is_html and b"encoding" in data[:100] and b"utf-8" not in data[:100].lower()
    source = data if declares_encoding and not encoding else decode(data, path, encoding)
    root = parse_markup(source, path, is_html=is_html)
    return Document(path, body_text(root), is_markup=True, author=stated_author(root))
