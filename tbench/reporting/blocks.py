"""The parts of a document, free of any format. All their text is plain, and each format escapes it in its own way.

Where a problem's texts come from, and on what terms.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Literal, Self

from msgspec import Struct
from msgspec.structs import replace

from tbench.model import ProblemInfo

if TYPE_CHECKING:
    import matplotlib.figure

Mark = Literal["", "↑", "↓"]


class Span(Struct, frozen=True):
    """A score, its interval and chance, as fractions, for the page to draw."""

    score: float
    interval: tuple[float, float] | None
    chance: float


class Cell(Struct, frozen=True):
    """`spread` follows a ±. The last three fields serve the page alone.

    `link` is an anchor. The `tags` of a heading, or of a row's first cell, say which of a reader's choices hide that
    column or row.
    """

    text: str
    rank: str = ""
    best: bool = False
    spread: str = ""
    mark: Mark = ""
    link: str = ""
    tags: str = ""
    span: Span | None = None

    @property
    def after_text(self) -> str:
        parts = self.spread and f"± {self.spread}", self.mark, self.rank and f"({self.rank})"
        return "".join(f" {part}" for part in parts if part)


Line = Sequence[str | Cell]


def as_cells(line: Line) -> list[Cell]:
    return [Cell(cell) if isinstance(cell, str) else cell for cell in line]


class Section(Struct, frozen=True):
    rows: Sequence[Line]
    title: str = ""


class Table(Struct, frozen=True):
    """Rules divide the `sections`. The first `left` columns hold words, and the others numbers."""

    name: str
    caption: str
    header: Line
    sections: Sequence[Section | Sequence[Line]]
    left: int = 1
    notes: Sequence[str] = ()

    @property
    def headings(self) -> list[Cell]:
        return as_cells(self.header)

    @property
    def body(self) -> list[tuple[str, list[list[Cell]]]]:
        """The title and rows of each section that has rows."""
        sections = (each if isinstance(each, Section) else Section(each) for each in self.sections)
        return [(each.title, [as_cells(row) for row in each.rows]) for each in sections if each.rows]

    @property
    def rows(self) -> list[list[Cell]]:
        return [row for _, rows in self.body for row in rows]

    def transposed(self, corner: str) -> Self:
        """Any word columns after the first become a section of their own."""
        header, *lines = zip([corner, *self.header[1:]], *self.rows, strict=True)
        return replace(self, header=header, sections=[lines[: self.left - 1], lines[self.left - 1 :]], left=1)

    def panels(self, widths: Sequence[float], room: float) -> list[Self]:
        """The table in as few parts as fit the room, evenly filled and each with the word columns."""
        words, numbers = list(range(self.left)), list(range(self.left, len(widths)))
        shares = [numbers]
        for count in range(1, len(numbers) + 1):
            size = math.ceil(len(numbers) / count)
            shares = [numbers[start : start + size] for start in range(0, len(numbers), size)]
            if all(sum(widths[column] for column in words + share) <= room for share in shares):
                break
        return [self._with_columns(words + share) for share in shares]

    def _with_columns(self, columns: list[int]) -> Self:
        sections = [Section([[row[column] for column in columns] for row in rows], title) for title, rows in self.body]
        return replace(self, header=[self.header[column] for column in columns], sections=sections)


class Heading(Struct, frozen=True):
    text: str
    level: int = 2


class Cite(Struct, frozen=True):
    keys: Sequence[str]


class Paragraph(Struct, frozen=True):
    parts: Sequence[str | Cite]

    @property
    def text(self) -> str:
        return "".join(part for part in self.parts if isinstance(part, str)).strip()


class Figure(Struct, frozen=True):
    """`draw` sizes and fills a blank figure. One that is not `wide` fits a column of a paper, and a phone."""

    name: str
    caption: str
    draw: Callable[["matplotlib.figure.Figure"], None]
    wide: bool = False


Block = Table | Heading | Paragraph | Figure


def paragraph(*sentences: str) -> Paragraph:
    return Paragraph([" ".join(filter(None, sentences))])


def applicable(sentences: Mapping[str, object]) -> Iterator[str]:
    """Those whose condition holds."""
    return (sentence for sentence, applies in sentences.items() if applies)


def listed(names: Iterable[str], last_joint: str = "and") -> str:
    *others, last = names
    return f"{', '.join(others)} {last_joint} {last}" if others else last


def p_value(p: float | None) -> str:
    return "" if p is None else "<0.0001" if p < 0.0001 else f"{p:.4f}"


def percent(share: float | None) -> str:
    return "" if share is None else f"{100 * share:z.1f}"


def provenance(info: ProblemInfo) -> list[str]:
    facts = {
        "Original": info.original,
        f"These texts ({info.fidelity})" if info.fidelity else "These texts": info.texts,
        "Caution": " ".join(info.cautions),
        "Notes": " ".join(info.notes),
        "Terms": "; ".join(info.licences),
    }
    return [f"{name}: {text}" for name, text in facts.items() if text]
