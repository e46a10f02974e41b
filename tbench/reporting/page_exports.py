"""What the HTML page holds so that a reader can take a table away, with just the rows and columns that they chose."""

from collections.abc import Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from tbench.reporting.blocks import Section, Table
from tbench.reporting.data import csv_pieces
from tbench.reporting.document import Document
from tbench.reporting.latex import latex_pieces
from tbench.reporting.latex_text import Typesetter
from tbench.reporting.pieces import Pieces
from tbench.reporting.text import escape_markdown, markdown_pieces
from tbench.terminal import one_line

# The tags that hold while nothing is hidden, and while something is.
WHOLE, PART = "whole", "part"


class _Note(Struct, frozen=True):
    """A note in each form. It is shown if all the tags in any item of `when` are chosen."""

    when: Sequence[str]
    text: str
    latex: str
    markdown: str


class Export(Struct, frozen=True):
    """One table's exports.

    whole: The command's own LaTeX, for the table that is neither filtered nor sorted.
    marked, plain: The pieces in each format, with and without the marks that hold only among all the classifiers.
    """

    whole: str
    marked: dict[str, Pieces]
    plain: dict[str, Pieces] | None
    notes: list[_Note]


def export_of(
    document: Document, table: Table, plain_caption: str = "", notes_of_parts: Mapping[str, Sequence[str]] | None = None
) -> Export:
    """Return a table's exports. One that a reader can filter needs the caption and the tagged notes for its parts."""
    latex_names = document.analysis.table.grid.latex_names
    if notes_of_parts is None:
        tagged = [(note, [""]) for note in table.notes]
    else:
        tagged = [(note, [WHOLE]) for note in table.notes]
        tagged += [(note, [f"{PART} {tags}" for tags in when]) for note, when in notes_of_parts.items()]
    prose = Typesetter(latex_names).prose
    notes = [_Note(when, one_line(note), prose(note), escape_markdown(note)) for note, when in tagged]

    def pieces(table: Table) -> dict[str, Pieces]:
        table = replace(table, notes=[note for note, _ in tagged])  # These decide which macros LaTeX needs.
        latex = latex_pieces(table, document.label_prefix, latex_names)
        return {"latex": latex, "markdown": markdown_pieces(table), "csv": csv_pieces(table)}

    plain = pieces(_unmarked(table, plain_caption)) if plain_caption else None
    return Export(document.as_latex([table]), pieces(table), plain, notes)


def _unmarked(table: Table, caption: str) -> Table:
    sections = [
        Section([[replace(cell, rank="", best=False, mark="") for cell in row] for row in rows], title)
        for title, rows in table.body
    ]
    return replace(table, caption=caption, sections=sections)
