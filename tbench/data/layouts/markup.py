"""Extract the text of TEI, other XML and HTML, which is the words of the body without the header or the tags."""

import html
import re
from collections.abc import Iterator
from typing import Any

from tbench.errors import TbenchError

NAMESPACES = {
    "t": "http://www.tei-c.org/ns/1.0",
    "h": "http://www.w3.org/1999/xhtml",
    "epub": "http://www.idpf.org/2007/ops",
}
_BODIES = ("body", "text", "content")  # The first of these that a document has is its body.
_NEVER_AROUND_BODY = {"front", "back", "head", "header", "metadata"}
_NEVER_TEXT = {"teiheader", "script", "style", "fw"}  # TEI's fw is a running head, which may name the author.
_METADATA = {
    *("head", "header", "meta", "metadata", "info", "front", "back"),
    *("author", "creator", "title", "date", "id", "label", "class", "category", "topic"),
}
# These may start or end inside a word. Any other element ends a line.
_INLINE = {
    *("hi", "emph", "foreign", "name", "persname", "placename", "rs", "ref", "seg", "title", "term", "num", "date"),
    *("q", "said", "choice", "app", "sic", "corr", "orig", "reg", "abbr", "expan", "ex", "add", "del"),
    *("supplied", "unclear"),
    *("c", "g", "pc", "pb", "milestone", "anchor", "a", "b", "i", "u", "em", "strong", "span", "font", "small"),
    *("sub", "sup", "cite", "code", "emphasis", "italic", "bold"),
}


def parse_markup(source: str | bytes, origin: object, *, is_html: bool = False) -> Any:
    """Return the root element. Bytes are decoded as they declare. Nothing outside the document is ever loaded."""
    from lxml import etree

    data, encoding = (source.encode(), "utf-8") if isinstance(source, str) else (source, None)
    if is_html:
        parser: Any = etree.HTMLParser(encoding=encoding)
    else:
        parser = etree.XMLParser(encoding=encoding, resolve_entities=False, collect_ids=False)
    if data.lstrip().startswith(b"<?xml"):  # The parser refuses even white space before the declaration.
        data = data.lstrip()
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        raise TbenchError(f"{origin}: the markup is faulty: {error.msg}.") from None
    if too_deep := [fault for fault in parser.error_log if "Excessive depth" in fault.message]:  # The rest is lost.
        raise TbenchError(f"{origin}, line {too_deep[0].line}: tags are nested too deeply. Close those left open.")
    return etree.Element("html") if root is None else root


def body_text(root: Any) -> str:
    """Return the body's words, with a line for each paragraph or verse. Without a body, return all but the metadata."""
    bodies = next(filter(None, (list(_outermost(root, name)) for name in _BODIES)), None)
    left_out = _NEVER_TEXT if bodies else _NEVER_TEXT | _METADATA
    text = "\n".join("".join(_text_pieces(body, left_out)) for body in bodies or [root])
    return "".join(f"{line}\n" for line in map(str.strip, text.split("\n")) if line)


def stated_author(root: Any) -> str:
    """Return the first author in a TEI header, without the dates and identifiers that follow the name."""
    author = root.find("{*}teiHeader/{*}fileDesc/{*}titleStmt/{*}author")
    if author is None:
        return ""
    name = next(author.iter("{*}persName"), author)
    words = "".join(_text_pieces(name, {"idno", "note"}))
    return " ".join(re.sub(r"\([^()]*\d[^()]*\)", "", words).split()).strip(" ,")


def _name(element: Any) -> str:
    """Return an element's name in lower case, without its namespace. A comment or an entity has none."""
    return element.tag.rpartition("}")[2].lower() if isinstance(element.tag, str) else ""


def _outermost(element: Any, name: str) -> Iterator[Any]:
    """Yield the elements of this name that lie inside no other such element, and not in the metadata."""
    if _name(element) == name:
        yield element
    elif _name(element) not in _NEVER_TEXT | _NEVER_AROUND_BODY:
        for child in element:
            yield from _outermost(child, name)


def _text_pieces(element: Any, left_out: set[str]) -> Iterator[str]:
    """Yield the text inside an element, in order, without that of the elements whose names are left out."""
    if _name(element) == "choice" or element.find("{*}rdg") is not None:  # Of several readings, the first is taken.
        for reading in element.findall("*")[:1]:
            yield from _text_pieces(reading, left_out)
        return
    yield element.text or ""
    for child in element:
        name = _name(child)
        if name and name not in left_out:
            boundary = "" if name in _INLINE or child.get("break") == "no" else "\n"
            yield boundary
            yield from _text_pieces(child, left_out)
            yield boundary
        elif getattr(child.tag, "__name__", "") == "Entity":  # Such as &mdash;, from a DTD that is not loaded.
            yield html.unescape(child.text)
        yield child.tail or ""
