"""The blocks of a document: tables, headings, paragraphs and figures, with the functions that word their text.

Blocks belong to no format. All their text is plain, and each format escapes it in its own way.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Literal, Self

from msgspec import Struct
from msgspec.structs import replace

from tbench.model import ProblemInfo

if TYPE_CHECKING:
    import matplotlib.figure

Mark = Literal["", "↑", "↓", "*"]
# How a caption says that cells are `best`. A terminal has no bold, and rewords this.
IN_BOLD = "in bold"


class IntervalBar(Struct, frozen=True):
    """A score, its confidence interval and the chance level, as fractions, which the HTML page draws in a cell."""

    score: float
    interval: tuple[float, float] | None
    chance: float


class Cell(Struct, frozen=True):
    """One cell of a table, which is shown as `text ± sd mark (rank)`, and in bold if it is `best`.

    The last three fields serve the HTML page alone. `link` is the anchor that the cell leads to. The `tags` of a
    heading, or of a row's first cell, say which of a reader's choices hide that column or row.
    """

    text: str
    rank: str = ""
    best: bool = False
    sd: str = ""
    mark: Mark = ""
    link: str = ""
    tags: str = ""
    bar: IntervalBar | None = None

    @property
    def suffix(self) -> str:
        """The standard deviation, mark and rank that follow the text, as plain text."""
        parts = self.sd and f"± {self.sd}", self.mark, self.rank and f"({self.rank})"
        return "".join(f" {part}" for part in parts if part)


TableRow = Sequence[str | Cell]


class Section(Struct, frozen=True):
    """The rows of a table that stand between two rules."""

    rows: Sequence[TableRow]
    title: str = ""


class Table(Struct, frozen=True, dict=True):
    """A table with its caption and notes. The first `left` columns hold words, and the others hold numbers.

    A plain string can stand for a cell, and a list of rows for a section. The properties give the full forms.
    `name` identifies the table, as in a LaTeX label. `columns_name` says what the columns of numbers are, as in
    "Classifier", if a format may transpose the table to fit it.
    """

    name: str
    caption: str
    header: TableRow
    sections: Sequence[Section | Sequence[TableRow]]
    left: int = 1
    notes: Sequence[str] = ()
    columns_name: str = ""

    @cached_property
    def headings(self) -> list[Cell]:
        """The cells of the header."""
        return _as_cells(self.header)

    @cached_property
    def body(self) -> list[tuple[str, list[list[Cell]]]]:
        """The title and rows of each section that has rows."""
        sections = (each if isinstance(each, Section) else Section(each) for each in self.sections)
        return [(each.title, [_as_cells(row) for row in each.rows]) for each in sections if each.rows]

    @cached_property
    def rows(self) -> list[list[Cell]]:
        """The rows of all the sections."""
        return [row for _, rows in self.body for row in rows]

    @cached_property
    def columns(self) -> list[tuple[Cell, list[Cell]]]:
        """The heading of each column, and the cells below it."""
        return [(heading, cells) for heading, *cells in zip(self.headings, *self.rows, strict=True)]

    def transposed(self, corner: str) -> Self:
        """Return the table with rows and columns swapped, and with `corner` as its first heading.

        Any columns of words after the first become a section of their own.
        """
        header, *rows = zip([corner, *self.header[1:]], *self.rows, strict=True)
        return replace(
            self, header=header, sections=[rows[: self.left - 1], rows[self.left - 1 :]], left=1, columns_name=""
        )

    def without_empty_columns(self) -> Self:
        """Return the table without the columns of numbers in which no cell has anything to show."""
        columns = enumerate(self.columns)
        return self._with_columns(
            [index for index, (_, cells) in columns if index < self.left or any(cell.text for cell in cells)]
        )

    def panels(self, widths: Sequence[float], max_width: float) -> list[Self]:
        """Split the table into as few narrower tables as fit `max_width`, given the width of each column.

        The columns of numbers are shared evenly among the panels, and every panel repeats the columns of words.
        """
        words, numbers = list(range(self.left)), list(range(self.left, len(widths)))
        groups = [numbers]
        for count in range(1, len(numbers) + 1):
            size = math.ceil(len(numbers) / count)
            groups = [numbers[start : start + size] for start in range(0, len(numbers), size)]
            if all(sum(widths[column] for column in words + group) <= max_width for group in groups):
                break
        return [self._with_columns(words + group) for group in groups]

    def _with_columns(self, columns: list[int]) -> Self:
        sections = [Section([[row[column] for column in columns] for row in rows], title) for title, rows in self.body]
        return replace(self, header=[self.header[column] for column in columns], sections=sections)


def _as_cells(row: TableRow) -> list[Cell]:
    return [Cell(cell) if isinstance(cell, str) else cell for cell in row]


class Heading(Struct, frozen=True):
    """The heading of a part of the document, or at level 1 the document's title."""

    text: str
    level: int = 2


class Cite(Struct, frozen=True):
    """A citation of the BibTeX entries with these keys."""

    keys: Sequence[str]


class Paragraph(Struct, frozen=True):
    """A paragraph, as pieces of text with any citations between them. A `verbatim` one keeps its lines."""

    parts: Sequence[str | Cite]
    verbatim: bool = False

    @property
    def text(self) -> str:
        """The paragraph without its citations."""
        return "".join(part for part in self.parts if isinstance(part, str)).strip()


class Figure(Struct, frozen=True):
    """A figure, which is drawn only when it is needed: `draw` sizes and fills a blank matplotlib figure.

    `name` is the stem of its files. A figure that is not `wide` fits one column of a paper, and a phone.
    """

    name: str
    caption: str
    draw: Callable[["matplotlib.figure.Figure"], None]
    wide: bool = False


Block = Table | Heading | Paragraph | Figure


def paragraph(*sentences: str) -> Paragraph:
    """Join the sentences into a paragraph, leaving out the empty ones."""
    return Paragraph([" ".join(filter(None, sentences))])


def applicable(sentences: Mapping[str, object]) -> list[str]:
    """Return the sentences whose condition is true, from a mapping of each sentence to its condition."""
    return [sentence for sentence, applies in sentences.items() if applies]


def capitalised(text: str) -> str:
    """Make the first letter a capital. Unlike `str.capitalize`, leave the other letters as they are."""
    return text[:1].upper() + text[1:]


def p_value(p: float | None) -> str:
    """Format a p-value to four decimal places, and None as an empty string."""
    if p is None:
        return ""
    return "<0.0001" if p < 0.0001 else f"{p:.4f}"


def percent(fraction: float | None) -> str:
    """Format a fraction as a percentage with one decimal place and no % sign, and None as an empty string."""
    return "" if fraction is None else f"{100 * fraction:z.1f}"


def deviation(sd: float | None) -> str:
    """Format a standard deviation over seeds in points. It is empty if the seeds made no difference."""
    if not sd:
        return ""
    return "<0.1" if percent(sd) == percent(0) else percent(sd)


def confidence_level(alpha: float) -> str:
    """Format the confidence level that goes with a significance level: "95%" for 0.05."""
    return f"{100 * (1 - alpha):g}%"


def provenance(info: ProblemInfo) -> list[str]:
    """Return the lines that say where a problem's texts come from, and on what terms."""
    facts = {
        "Original": info.original,
        f"These texts ({info.fidelity})" if info.fidelity else "These texts": info.texts,
        "Caution": " ".join(info.cautions),
        "Notes": " ".join(info.notes),
        "Terms": "; ".join(info.licences),
    }
    return [f"{name}: {text}" for name, text in facts.items() if text]
