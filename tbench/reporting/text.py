"""Write blocks as plain text for the terminal, as Markdown, or as lists and dicts for JSON."""

import re
import textwrap
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from tabulate import DataRow, TableFormat, tabulate

from tbench.reporting.blocks import IN_BOLD, Block, Cell, Cite, Figure, Heading, Paragraph, Table
from tbench.reporting.pieces import BODY, CELLS, HEADINGS, NOTES, Layout, Pieces, repeated
from tbench.terminal import one_line, plain_table, printable

_PROSE_WIDTH = 100
_TABLE_WIDTH = 120

_MARKDOWN_SPECIAL = re.compile(r"[\\`*_\[\]|~$#@^]|:(?=//)|(?<=www)\.|^[-+]|(?<=^\d)[.)](?= )")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
# tabulate's own "pipe" format pads each cell to the widest in its column, so that one long name swells every row.
_UNPADDED_PIPES = TableFormat(
    lineabove=None,
    linebelowheader=None,
    linebetweenrows=None,
    linebelow=None,
    headerrow=None,
    datarow=DataRow("|", "|", "|"),
    padding=1,
    with_header_hide=None,
)


def as_terminal(blocks: Iterable[Block]) -> str:
    """Return the blocks as plain text, without the figures. A star stands for bold."""
    parts = []
    for block in blocks:
        if isinstance(block, Heading):
            parts.append(f"{one_line(block.text)}\n{'=' * min(len(block.text), _PROSE_WIDTH)}")
        elif isinstance(block, Paragraph):
            parts.append(_wrap(block.text))
        elif isinstance(block, Table):
            panels = map(_terminal_table, _terminal_panels(block))
            parts += [_wrap(block.caption.replace(f" {IN_BOLD}.", " starred.")), *panels, _wrap(" ".join(block.notes))]
    return "\n\n".join(filter(None, parts)) + "\n"


def _wrap(text: str) -> str:
    return textwrap.fill(one_line(text), _PROSE_WIDTH, break_on_hyphens=False)


def _terminal_panels(table: Table) -> list[Table]:
    """Split a table that is too wide for the terminal."""
    # A heading is padded by two characters, and two more stand between columns.
    widths = [
        max([len(heading.text) + 2, *(len(_terminal_cell(cell)) for cell in cells)]) + 2
        for heading, cells in table.columns
    ]
    widths[0] = max([widths[0], *(len(title) + 3 for title, _ in table.body)])
    return table.panels(widths, _TABLE_WIDTH)


def _terminal_table(table: Table) -> str:
    lines: list[list[str] | None] = []
    for title, rows in table.body:
        if lines:
            lines.append(None)  # A rule.
        if title:
            lines.append(_title_row(f"{title}:", table))
        lines += [list(map(_terminal_cell, row)) for row in rows]
    return plain_table([heading.text for heading in table.headings], lines, table.left)


def _terminal_cell(cell: Cell) -> str:
    return ("*" if cell.best else "") + cell.text + cell.suffix


def _title_row(title: str, table: Table) -> list[str]:
    return [title, *[""] * (len(table.header) - 1)]


def as_markdown(blocks: Iterable[Block], citations: bool = False) -> str:
    """Return the blocks as Markdown, which expects each figure as an SVG file in the same folder.

    With `citations`, the paragraphs keep their citations, in Pandoc's syntax.
    """
    parts = []
    for block in blocks:
        if isinstance(block, Heading):
            parts.append(f"{'#' * block.level} {escape_markdown(block.text)}")
        elif isinstance(block, Paragraph):
            parts.append(_markdown_paragraph(block, citations))
        elif isinstance(block, Figure):
            parts += [f"![{block.name}]({block.name}.svg)", escape_markdown(block.caption)]
        else:
            parts += [escape_markdown(block.caption), _markdown_table(block), escape_markdown(" ".join(block.notes))]
    return "\n\n".join(filter(None, parts)) + "\n"


@lru_cache(maxsize=2**12)
def escape_markdown(text: str) -> str:
    """Return the text on one line, in a form that Markdown shows as it is, with no markup, links or HTML."""
    line = one_line(f"|{text}|")[1:-1]  # The bars keep a space at either end from being stripped.
    return _MARKDOWN_SPECIAL.sub(r"\\\g<0>", line).translate(_ENTITIES)


def _markdown_paragraph(paragraph: Paragraph, citations: bool) -> str:
    if paragraph.verbatim:
        fence = "```" + max(re.findall("`+", paragraph.text), default="")  # No line of the text can then end it.
        return f"{fence}\n{printable(paragraph.text)}\n{fence}"
    pieces = []
    for part in paragraph.parts:
        if not isinstance(part, Cite):
            pieces.append(escape_markdown(part))
        elif citations:
            pieces.append(f" [{'; '.join(f'@{key}' for key in part.keys)}]")
    return "".join(pieces).strip()


def _markdown_table(table: Table) -> str:
    alignment = [":--" if column < table.left else "--:" for column in range(len(table.header))]
    lines = [list(map(_markdown_cell, table.headings)), alignment]
    for title, rows in table.body:
        if title:
            lines.append(_title_row(f"*{escape_markdown(title)}*", table))
        lines += [list(map(_markdown_cell, row)) for row in rows]
    return tabulate(lines, tablefmt=_UNPADDED_PIPES, stralign=None, disable_numparse=True)


def markdown_pieces(table: Table) -> Pieces:
    """Return the pieces from which the HTML page puts part of a table together, as `as_markdown` would write it."""
    cells = [list(map(_markdown_cell, row)) for row in table.rows]
    alignment = f"|{repeated(' :-- |', 'words')}{repeated(' --: |', 'numbers')}"
    page = f"{escape_markdown(table.caption)}\n\n{HEADINGS}{alignment}\n{BODY}{NOTES}"
    titles = (title and f"| *{escape_markdown(title)}* |{repeated('  |', 'others')}\n" for title, _ in table.body)
    return Pieces(
        [Layout(page, list(map(_markdown_cell, table.headings)), [row[: table.left] for row in cells])],
        numbers=[row[table.left :] for row in cells],
        line=f"| {CELLS} |\n",
        separator=" | ",
        openings=[(title, 0) for title in titles],
        notes=f"\n{NOTES}\n",
    )


def _markdown_cell(cell: Cell) -> str:
    text = escape_markdown(cell.text)
    return (f"**{text}**" if cell.best else text) + cell.suffix


def as_data(blocks: Iterable[Block]) -> list[dict[str, Any]]:
    """Return a dict for each table among the blocks. Each row is a dict, whose keys are the headings in snake case."""
    return [_table_data(block) for block in blocks if isinstance(block, Table)]


def _table_data(table: Table) -> dict[str, Any]:
    keys = [heading.text.lower().replace(" ", "_") for heading in table.headings]
    rows = [{key: cell.text for key, cell in zip(keys, row, strict=True)} for row in table.rows]
    return {"name": table.name, "caption": table.caption, "rows": rows, "notes": list(table.notes)}
