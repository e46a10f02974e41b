"""A table in one format, cut into pieces, from which the HTML page puts together the rows and columns on its screen.

Each format's own module writes its pieces. So `web/export.js` holds no markup, escaping or measures: it only picks
pieces and joins them.
"""

from typing import Literal

from msgspec import Struct

# The slots in a template. No name can be taken for one, because every format spells out control characters.
CELLS, HEADINGS, BODY, NOTES, COUNT = (f"\0{name}\0" for name in ("cells", "headings", "body", "notes", "count"))


def repeated(text: str, columns: Literal["words", "numbers", "others"]) -> str:
    """Return a slot that repeats the text for each column of words, of numbers, or after the first."""
    return f"\0{columns}:{text}\0"


class Layout(Struct, frozen=True):
    """One way to set a table out, on as many pages as `max_width` and `max_height` make necessary.

    first, later: The templates of the first page, and of any others. The last page gets the notes.
    words: The cells of words in each row, which come before its numbers.
    widths, heights: Those of each column and of each row.
    """

    first: str
    headings: list[str]
    words: list[list[str]]
    later: str = ""
    widths: list[float] = []
    heights: list[float] = []
    max_width: float = 0
    max_height: float = 0


class Pieces(Struct, frozen=True):
    """All the pieces of a table in one format.

    layouts: The first in which the chosen columns fit side by side is used, or else the last.
    numbers: The cells of numbers in each row.
    line, separator: The template of a row or of the headings, and what stands between its cells.
    openings: The template of what comes before the rows of each section, and its height.
    notes: The template of the notes, if there are any.
    preamble: What comes before the first page.
    """

    layouts: list[Layout]
    numbers: list[list[str]]
    line: str
    separator: str
    openings: list[tuple[str, float]]
    notes: str = ""
    preamble: str = ""
