"""Citations within a report's paragraphs, and the bibliography that they need."""

import re
from collections.abc import Iterable, Iterator, Sequence
from importlib import resources

from tbench.compare.scores import ScoreTable
from tbench.reporting.blocks import Block, Cite, Paragraph

# The two groups are a whole entry and its key.
_BIBTEX_ENTRY = re.compile(r"^\s*(@\w+\s*\{\s*([\w:./-]+)\s*,.*?)(?=^\s*@|\Z)", re.MULTILINE | re.DOTALL)
_BIBTEX_YEAR = re.compile(r"\byear\s*=", re.IGNORECASE)

Parts = Iterator[str | Cite]
"""The pieces of a paragraph. They are joined as they are, so each sentence ends with its own space."""


def bibliography(table: ScoreTable, blocks: Iterable[Block]) -> str:
    """Return the BibTeX of just those works that the paragraphs cite, in the order of their first citations."""
    sources = [
        resources.files(__package__).joinpath("statistics.bib").read_text("utf-8"),
        *(row.info.citation for row in table.grid.rows),
        *(column.info.citation for column in table.columns),
    ]
    entries = {key: entry.strip() for source in sources for entry, key in _BIBTEX_ENTRY.findall(source)}
    paragraphs = (block for block in blocks if isinstance(block, Paragraph))
    cites = (part for paragraph in paragraphs for part in paragraph.parts if isinstance(part, Cite))
    keys = dict.fromkeys(key for cite in cites for key in cite.keys)
    return "".join(f"{_with_year(entries[key])}\n\n" for key in keys)


def cited(text: str, *keys: str) -> Parts:
    """Yield the text, and then a citation if there are any keys."""
    yield text
    if keys:
        yield Cite(list(dict.fromkeys(keys)))


def keys_in(*bibtex: str) -> list[str]:
    """Return the keys of the entries in these pieces of BibTeX."""
    return [key for source in bibtex for _, key in _BIBTEX_ENTRY.findall(source)]


def listed_parts(items: Sequence[Parts], separator: str = ",") -> Parts:
    """Join items that may hold citations as a sentence would: "a, b and c", or "a; b; and c"."""
    for index, item in enumerate(items):
        if index == len(items) - 1 > 0:
            yield " and " if separator == "," else f"{separator} and "
        elif index:
            yield f"{separator} "
        yield from item


def _with_year(entry: str) -> str:
    """Give an undated entry the year "n.d.", because an author-year style stops at an entry without one."""
    return entry if _BIBTEX_YEAR.search(entry) else entry.replace(",", ",\n  year = {n.d.},", 1)
