"""Extract the author's words from TEI, other XML and HTML: the body, without the header, the tags or the apparatus."""

import html
import re
from collections.abc import Collection, Iterator
from typing import Any

from tbench.errors import TbenchError

NAMESPACES = {
    "t": "http://www.tei-c.org/ns/1.0",
    "h": "http://www.w3.org/1999/xhtml",
    "epub": "http://www.idpf.org/2007/ops",
}

APPARATUS = ("note", "speaker", "stage", "figdesc", "rt", "del")
"""The elements of a body that are not part of the running text. They are left out unless the user keeps them."""

_BODIES = ("body", "text", "content")  # The first of these that a document has is its body.
_NEVER_AROUND_BODY = {"front", "back", "head", "header", "metadata"}
# TEI's fw is a running head, which may name the author, and the rest are an editor's remarks or are not displayed.
_NEVER_TEXT = {"teiheader", "script", "style", "template", "fw", "rp", "desc", "metamark", "wit", "witdetail"}
_METADATA = {
    *("head", "header", "meta", "metadata", "info", "front", "back"),
    *("author", "creator", "title", "date", "id", "label", "class", "category", "topic"),
}
# These may start or end inside a word. Any other element ends a line.
_INLINE = {
    *("hi", "emph", "foreign", "name", "persname", "placename", "rs", "ref", "seg", "title", "term", "num", "date"),
    *("q", "said", "choice", "app", "sic", "corr", "orig", "reg", "abbr", "expan", "ex", "add", "del", "subst"),
    *("supplied", "unclear", "restore", "damage", "mod", "ruby", "rb", "figure", "graphic", "ptr", "index"),
    *("c", "g", "pc", "pb", "milestone", "anchor", "a", "b", "i", "u", "em", "strong", "span", "font", "small"),
    *("sub", "sup", "cite", "code", "emphasis", "italic", "bold", "ins", "s", "strike", "mark", "tt", "big"),
    *("var", "kbd", "samp", "time", "data", "dfn", "bdi", "bdo", "wbr", "img"),
}
_ONLY_ELEMENTS_INSIDE = {"subst"}  # White space between its children is layout.
_JOIN = "\0"  # It stands for break="no" until the white space around it is removed. No markup can hold it.
_BREAKS = {"no": _JOIN, "yes": "\n"}
_AROUND_JOIN = re.compile(r"\s*\0[\s\0]*")
# A browser passes over these tags, so what follows them is in the body. libxml2 would drop it.
_HTML_ENDINGS = re.compile(r"</(?:body|html)\s*>", re.IGNORECASE)


def parse_markup(text: str, origin: object, *, is_html: bool = False) -> Any:
    """Return the root element of a document. Nothing outside the document is ever loaded."""
    from lxml import etree

    if is_html:
        parser: Any = etree.HTMLParser(encoding="utf-8")
        text = _HTML_ENDINGS.sub("", text)
    else:
        parser = etree.XMLParser(encoding="utf-8", resolve_entities=False, collect_ids=False)
    data = text.encode()
    if data.lstrip().startswith(b"<?xml"):  # The parser refuses even white space before the declaration.
        data = data.lstrip()
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        raise TbenchError(f"{origin}: the markup is faulty: {error.msg}.") from None
    if too_deep := [fault for fault in parser.error_log if "Excessive depth" in fault.message]:  # The rest is lost.
        raise TbenchError(f"{origin}, line {too_deep[0].line}: tags are nested too deeply. Close those left open.")
    return etree.Element("html") if root is None else root


def body_text(root: Any, keep: Collection[str] = ()) -> tuple[str, set[str]]:
    """Return the body's words, with a line for each paragraph or verse, and the kinds of apparatus that were left out.

    `keep` names the kinds of `APPARATUS` to read. Of a document with no body, all but the metadata is read.
    """
    bodies = next(filter(None, (list(_outermost(root, name)) for name in _BODIES)), None)
    apparatus = set(APPARATUS).difference(keep) if bodies else set()
    left_out = _NEVER_TEXT | (apparatus if bodies else _METADATA)
    text = "\n".join(_text_of(body, left_out) for body in bodies or [root])
    lines = (re.sub(" {2,}", " ", line.strip()) for line in text.split("\n"))
    present = {_name(element) for body in bodies or () for element in body.iter()}
    return "".join(f"{line}\n" for line in lines if line), apparatus & present


def external_entities(root: Any) -> list[str]:
    """Return the names of the entities that stand for other files. Those files are never read."""
    declarations = root.getroottree().docinfo.internalDTD
    external = {each.name for each in declarations.entities() if each.content is None} if declarations else set()
    return sorted(external & {each.name for each in root.iter() if _is_entity(each)}) if external else []


def stated_author(root: Any) -> str:
    """Return the first author in a TEI header, without the dates and identifiers that follow the name."""
    author = root.find("{*}teiHeader/{*}fileDesc/{*}titleStmt/{*}author")
    if author is None:
        return ""
    words = _text_of(next(author.iter("{*}persName"), author), {"idno", "note"})
    return " ".join(re.sub(r"\([^()]*\d[^()]*\)", "", words).split()).strip(" ,")


def _name(element: Any) -> str:
    """Return an element's name in lower case, without its namespace. A comment or an entity has none."""
    return element.tag.rpartition("}")[2].lower() if isinstance(element.tag, str) else ""


def _is_entity(node: Any) -> bool:
    return getattr(node.tag, "__name__", "") == "Entity"


def _outermost(element: Any, name: str) -> Iterator[Any]:
    """Yield the elements of this name that lie inside no other such element, and not in the metadata."""
    if _name(element) == name:
        yield element
    elif _name(element) not in _NEVER_TEXT | _NEVER_AROUND_BODY:
        for child in element:
            yield from _outermost(child, name)


def _text_of(element: Any, left_out: set[str]) -> str:
    text = "".join(_text_pieces(element, left_out))
    return _AROUND_JOIN.sub("", text) if _JOIN in text else text


def _text_pieces(element: Any, left_out: set[str]) -> Iterator[str]:
    """Yield the text inside an element, in order, without that of the elements whose names are left out."""
    own_name = _name(element)
    if own_name in ("choice", "app", "rdggrp") and (reading := _one_reading(element)) is not None:
        yield from _text_pieces(reading, left_out)
        return
    if own_name == "restore":  # The author took the deletion back.
        left_out = left_out - {"del"}
    has_own_text = own_name not in _ONLY_ELEMENTS_INSIDE
    yield element.text or "" if has_own_text else ""
    for child in element:
        name = _name(child)
        if name in left_out:
            yield " " if name in ("speaker", "stage") else ""  # The others may interrupt a word.
        elif name:
            boundary = _BREAKS.get(child.get("break"), "" if name in _INLINE else "\n")
            yield boundary
            yield from _text_pieces(child, left_out)
            yield boundary
        elif _is_entity(child):
            yield _entity_text(child)
        yield child.tail or "" if has_own_text else ""


def _one_reading(variants: Any) -> Any:
    """Return the reading to take of several: the editor's lemma, or else the first."""
    if _name(variants) == "choice":
        return variants.find("*")
    lemmas = [*variants.findall("{*}lem"), *variants.findall("{*}rdgGrp/{*}lem")]
    return next(iter(lemmas or [each for each in variants if _name(each) in ("rdg", "rdggrp")]), None)


def _entity_text(reference: Any) -> str:
    """Return what the document declares an entity to be. Any other, such as &mdash;, is taken to be HTML's."""
    from lxml import etree

    declared = etree.tostring(reference, method="text", encoding="unicode", with_tail=False)
    named = html.unescape(reference.text)
    return declared or ("" if named == reference.text else named)
