"""Documents for the terminal, as Markdown and as data."""

import re
import textwrap
from collections.abc import Iterable
from typing import Any

from tbench.compare.scores_file import FORMULA_STARTS
from tbench.reporting.blocks import Block, Cell, Cite, Figure, Heading, Paragraph, Table
from tbench.terminal import one_line, plain_table

_PROSE_WIDTH = 100
_TABLE_WIDTH = 120
_MARKDOWN_SPECIAL = re.compile(r"[\\`*_\[\]|~$#@^]|:(?=//)|(?<=www)\.|^[-+]|(?<=^\d)[.)](?= )")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def as_terminal(blocks: Iterable[Block]) -> str:
    parts = []
    for block in blocks:
        if isinstance(block, Heading):
            parts.append(f"{one_line(block.text)}\n{'=' * min(len(block.text), _PROSE_WIDTH)}")
        elif isinstance(block, Paragraph):
            parts.append(_wrapped(block.text))
        elif isinstance(block, Table):
            parts += [_wrapped(block.caption), *_panels(block), _wrapped(" ".join(block.notes))]
    return "\n\n".join(filter(None, parts)) + "\n"


def _wrapped(text: str) -> str:
    return textwrap.fill(one_line(text), _PROSE_WIDTH, break_on_hyphens=False)


def _panels(table: Table) -> list[str]:
    """A table that is too wide is printed in parts."""
    columns = zip(table.headings, *table.rows, strict=True)
    widths = [max([len(heading.text) + 2, *(len(_starred(cell)) for cell in cells)]) + 2 for heading, *cells in columns]
    widths[0] = max([widths[0], *(len(title) + 3 for title, _ in table.body)])
    return [_plain(panel) for panel in table.panels(widths, _TABLE_WIDTH)]


def _plain(table: Table) -> str:
    lines: list[list[str] | None] = []
    for title, rows in table.body:
        lines.append(None)
        if title:
            lines.append([f"{title}:", *[""] * (len(table.header) - 1)])
        lines += [[_starred(cell) for cell in row] for row in rows]
    return plain_table([heading.text for heading in table.headings], lines[1:], table.left)


def _starred(cell: Cell) -> str:
    return ("*" if cell.best else "") + cell.text + cell.after_text


def as_markdown(blocks: Iterable[Block], citations: bool = False) -> str:
    """Citations are in Pandoc's syntax, and figures are expected beside the file."""
    parts = []
    for block in blocks:
        if isinstance(block, Heading):
            parts.append(f"{'#' * block.level} {markdown_text(block.text)}")
        elif isinstance(block, Paragraph):
            said = (part for part in block.parts if citations or isinstance(part, str))
            parts.append("".join(map(_markdown_part, said)).strip())
        elif isinstance(block, Figure):
            parts += [f"![{block.name}]({block.name}.svg)", markdown_text(block.caption)]
        else:
            parts += [markdown_text(block.caption), _markdown_table(block), markdown_text(" ".join(block.notes))]
    return "\n\n".join(filter(None, parts)) + "\n"


def _markdown_part(part: str | Cite) -> str:
    return f" [{'; '.join(f'@{key}' for key in part.keys)}]" if isinstance(part, Cite) else markdown_text(part)


def markdown_text(text: str) -> str:
    with_its_ends = one_line(f"|{text}|")[1:-1]
    return _MARKDOWN_SPECIAL.sub(r"\\\g<0>", with_its_ends).translate(_ENTITIES)


def _markdown_table(table: Table) -> str:
    def cell_text(cell: Cell) -> str:
        text = markdown_text(cell.text)
        return (f"**{text}**" if cell.best else text) + cell.after_text

    alignment = [":--" if column < table.left else "--:" for column in range(len(table.header))]
    rows = [list(map(cell_text, table.headings)), alignment]
    for title, section in table.body:
        if title:
            rows.append([f"*{markdown_text(title)}*", *[""] * (len(alignment) - 1)])
        rows += [list(map(cell_text, row)) for row in section]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def as_data(blocks: Iterable[Block]) -> list[dict[str, Any]]:
    """Each table, with its rows as objects."""
    return [
        {
            "name": table.name,
            "caption": table.caption,
            "rows": [
                {_key(heading): cell.text for heading, cell in zip(table.headings, row, strict=True)}
                for row in table.rows
            ],
            "notes": list(table.notes),
        }
        for table in blocks
        if isinstance(table, Table)
    ]


def _key(heading: Cell) -> str:
    return heading.text.lower().replace(" ", "_")


def csv_text(name: str) -> str:
    """So that a spreadsheet takes it as text, and not as a formula."""
    name = one_line(name)
    return f"'{name}" if name.startswith(FORMULA_STARTS) else name
