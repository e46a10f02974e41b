r"""Lay a table out so that it fits the usual papers unscaled: one or two columns, in 10 to 12 points.

Widths are measured in digits, and heights in lines, of \footnotesize.
"""

import math
from collections.abc import Iterator
from functools import cached_property
from itertools import product
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from tbench.reporting.blocks import Cell, Table
from tbench.reporting.latex_text import Typesetter

# The text of a one-column article is at least this wide, and that of most two-column papers is at least that wide.
NARROW_PAGE, WIDE_PAGE = 76.0, 98.0
IDEAL = False, 1  # The awkwardness of a table that fits with ease.
MAX_ROTATED_WIDTH = 22.0
_COLUMN_WIDTH = 46.0
_PAGE_HEIGHT = 43.0
MAX_NOTES_HEIGHT = _PAGE_HEIGHT - 6
_USUAL_NOTES_HEIGHT = 5
_MAX_SHARE_FOR_WORDS = 0.6
_DIGITS_PER_LINE = 2.4
_POINTS_PER_DIGIT = 4.2
# The space that text takes in each of these styles, relative to \footnotesize.
_SUPERSCRIPT, _BOLD, _SMALL, _CAPTION = 0.9, 1.15, 1.12, 1.5

# The rows of one float, as the title and rows of each section.
Page = list[tuple[str, list[list[Cell]]]]


class _Style(Struct, frozen=True):
    """How headings are set, the points on each side of a column, and the share of the page that numbers may claim."""

    headings: Literal["flat", "wrapped", "rotated"]
    padding: int
    share_for_numbers: float

    @property
    def gap(self) -> float:
        """The width between two columns."""
        return 2 * self.padding / _POINTS_PER_DIGIT


_STYLES = (  # In order of preference.
    _Style("flat", 3, 0.55),
    _Style("wrapped", 3, 0.55),
    _Style("wrapped", 2, 0.55),
    _Style("wrapped", 2, 0.68),
    _Style("rotated", 2, 0.55),
    _Style("rotated", 2, 0.68),
)


class Panel(Struct, frozen=True, dict=True):
    """As many of a table's columns as fit side by side. A cell of words wider than `wrap_width` takes several lines."""

    table: Table
    typesetter: Typesetter
    style: _Style
    page_width: float
    wrap_width: float
    width: float

    @property
    def is_wide(self) -> bool:
        """Whether the panel needs both columns of a two-column paper."""
        return self.width > _COLUMN_WIDTH

    @property
    def is_rotated(self) -> bool:
        """Whether the headings of the numbers are turned on their sides."""
        return self.style.headings == "rotated"

    @property
    def is_cramped(self) -> bool:
        """Whether the columns stand very close, or any cell of words takes several lines."""
        return self.style.padding < _STYLES[0].padding or any(self.row_height(row) > 1 for row in self.table.rows)

    @property
    def float_width(self) -> float:
        return self.page_width if self.is_wide else _COLUMN_WIDTH

    @cached_property
    def heading_lines(self) -> list[list[str]]:
        """The lines of each column's heading."""
        return [_heading_lines(*column, self.typesetter, self.style) for column in self.table.columns]

    @property
    def title_width(self) -> float:
        """The width at which the title of a section wraps."""
        return self.float_width / _SMALL - 3

    @cached_property
    def fits_in_small(self) -> bool:
        r"""Whether the whole panel still fits one page in the larger type of \small."""
        rows = sum(map(self.row_height, self.table.rows)) + 1.5 * len(self.table.body)
        height = self._header_height + rows + self.prose_height(" ".join([self.table.caption, *self.table.notes]))
        return self.width * _SMALL <= self.float_width and height * _SMALL <= _PAGE_HEIGHT

    @property
    def padding(self) -> int:
        """The points on each side of a column: as many as there is space for, up to LaTeX's usual 6."""
        spare_width = self.float_width - self.width * (_SMALL if self.fits_in_small else 1)
        spare_points = int(spare_width * _POINTS_PER_DIGIT / (2 * len(self.table.header)))
        return min(6, self.style.padding + max(0, spare_points))

    def prose_height(self, text: str) -> float:
        """Return the number of lines that a caption or notes take."""
        return math.ceil(self.typesetter.width(text) / self.float_width)

    def paginate(self) -> tuple[list[Page], float]:
        """Return the rows of each float, and the number of lines that are left free in the last one.

        A section that fits a page is not split. One that is split repeats its title.
        """
        available = _PAGE_HEIGHT - self._header_height - 1
        pages: list[Page] = [[]]
        used = _CAPTION * self.prose_height(self.table.caption)
        for title, rows in self.table.body:
            heights = list(map(self.row_height, rows))
            heights[0] += self.opening_height(title)
            if pages[-1] and sum(heights) <= available < used + sum(heights):
                pages.append([])
                used = 0
            for index, (row, height) in enumerate(zip(rows, heights, strict=True)):
                if pages[-1] and used + height > available:
                    pages.append([])
                    used = 1.5
                if index == 0 or not pages[-1]:
                    section: list[list[Cell]] = []
                    pages[-1].append((title, section))
                section.append(row)
                used += height
        return pages, available - used

    @property
    def _header_height(self) -> float:
        headings = self.heading_lines[self.table.left :] or [[""]]
        if self.is_rotated:
            widest = max(self.typesetter.width(text) for [text] in headings)
            return 2 + min(widest, MAX_ROTATED_WIDTH) / _DIGITS_PER_LINE
        return 2 + max(map(len, headings))

    @property
    def height_for_rows(self) -> float:
        """The lines that are left for rows in any float, beside the caption and notes of the usual length."""
        caption = _CAPTION * self.prose_height(self.table.caption)
        return _PAGE_HEIGHT - self._header_height - 1 - caption - _USUAL_NOTES_HEIGHT

    def opening_height(self, title: str) -> float:
        """Return the number of lines that the rule and any title of a section take."""
        return 0.5 + (self.typesetter.line_count(title, self.title_width) if title else 0)

    def row_height(self, row: list[Cell]) -> float:
        """Return the number of lines that a row takes."""
        words = row[: self.table.left]
        return max((self.typesetter.line_count(cell.text, self.wrap_width) for cell in words), default=1)


def lay_out(table: Table, typesetter: Typesetter, page_width: float) -> list[Panel]:
    """Split a table into the fewest panels that fit the page.

    Headings are wrapped where that saves a panel, or fits the table into one column. The table is transposed if it may
    be, and if that leaves a single panel. Headings are rotated only where that saves many panels.
    """

    def cost(panels: list[Panel]) -> tuple[bool, float, bool]:
        return *awkwardness(panels), any(panel.is_wide for panel in panels)

    def best(table: Table) -> list[Panel]:
        chosen = _panels(table, typesetter, _STYLES[0], page_width)
        if awkwardness(chosen) == IDEAL and not chosen[0].is_wide:
            return chosen
        return min([chosen, *(_panels(table, typesetter, style, page_width) for style in _STYLES[1:])], key=cost)

    upright = best(table)
    if table.columns_name and not _is_plain(upright):
        transposed = best(table.transposed(table.columns_name))
        if _is_plain(transposed):
            return transposed
    return upright


def layouts_for_parts(table: Table, typesetter: Typesetter) -> Iterator[tuple[Panel, list[float]]]:
    """Yield layouts for some of a table's columns, in order of preference, with the width of every column in each.

    Each is a panel that has the whole table, and the greatest width that it allows. The last is the layout of the whole
    table, so any part can be split into panels that fit it.
    """
    flat, wrapped = _STYLES[:2]
    whole, *_ = lay_out(replace(table, columns_name=""), typesetter, NARROW_PAGE)
    styles = dict.fromkeys([flat, wrapped, whole.style])
    widths = {style: [each + style.gap for each in _column_widths(table, typesetter, style)] for style in styles}
    for max_width, style in product([_COLUMN_WIDTH, NARROW_PAGE], [flat, wrapped]):
        yield Panel(table, typesetter, style, NARROW_PAGE, math.inf, max_width), widths[style]
    words, numbers = widths[whole.style][: table.left], widths[whole.style][table.left :]
    words = [min(width, whole.wrap_width + whole.style.gap) for width in words]
    yield replace(whole, table=table, width=NARROW_PAGE), [*words, *numbers]


def awkwardness(panels: list[Panel]) -> tuple[bool, float]:
    """Return whether a layout overflows, and its number of panels, of which cramped and rotated ones count for more."""
    first = panels[0]
    weight = 2.1 if first.is_rotated else 1.4 if first.is_cramped else 1
    return any(panel.width > panel.page_width for panel in panels), weight * len(panels)


def _is_plain(panels: list[Panel]) -> bool:
    """Return whether all the columns stand side by side within the page, under upright headings."""
    first, *others = panels
    return not others and not first.is_rotated and first.width <= first.page_width


def _panels(table: Table, typesetter: Typesetter, style: _Style, page_width: float) -> list[Panel]:
    """Return a table's panels in one style. The widest columns of words are narrowed to leave the numbers space."""
    widths = [width + style.gap for width in _column_widths(table, typesetter, style)]
    words, numbers = widths[: table.left], widths[table.left :]
    space_for_words = page_width - min(sum(numbers), style.share_for_numbers * page_width)
    limit = max(words, default=0.0)
    if sum(words) > space_for_words:
        # A column that is narrower than one of its words would run into the next, so the numbers give way first.
        texts = {cell.text for row in [table.headings, *table.rows] for cell in row[: table.left]}
        narrowest = max(map(typesetter.unbreakable_width, texts)) + style.gap
        while (used := sum(min(width, limit) for width in words)) > space_for_words:
            if limit - 1 < narrowest and used <= _MAX_SHARE_FOR_WORDS * page_width:
                break
            limit -= 1
    words = [min(width, limit) for width in words]
    wrap_width = limit - style.gap + 0.01  # Rounding must not make the widest cell wrap.
    panels, start = [], 0
    for part in table.panels([*words, *numbers], page_width):
        end = start + len(part.header) - table.left
        panels.append(Panel(part, typesetter, style, page_width, wrap_width, sum(words) + sum(numbers[start:end])))
        start = end
    return panels


def _column_widths(table: Table, typesetter: Typesetter, style: _Style) -> Iterator[float]:
    for index, (heading, cells) in enumerate(table.columns):
        if index < table.left:
            heading_width = typesetter.width(heading.text)
        elif style.headings == "rotated":
            lines = typesetter.line_count(heading.text, MAX_ROTATED_WIDTH)
            heading_width = _DIGITS_PER_LINE * lines + suffix_width(cells)
        else:
            heading_width = max(map(typesetter.width, _heading_lines(heading, cells, typesetter, style)))
        yield max(heading_width, text_width(cells, typesetter) + suffix_width(cells))


def _heading_lines(heading: Cell, cells: list[Cell], typesetter: Typesetter, style: _Style) -> list[str]:
    if style.headings != "wrapped":
        return [heading.text]
    return typesetter.wrap(heading.text, text_width(cells, typesetter) + suffix_width(cells))


def text_width(cells: list[Cell], typesetter: Typesetter) -> float:
    """Return the width of a column's widest text, without its suffix."""
    return max([typesetter.width(cell.text) * (_BOLD if cell.best else 1) for cell in cells], default=0)


def suffix_width(cells: list[Cell]) -> float:
    """Return the width of a column's widest suffix. Every cell gets that much space, so that the numbers line up."""
    measure = Typesetter().width

    def width(cell: Cell) -> float:
        sd = measure(f"±{cell.sd}") + 0.4 if cell.sd else 0
        return sd + measure(cell.mark) + _SUPERSCRIPT * measure(cell.rank)

    return max((width(cell) for cell in cells if cell.sd or cell.mark or cell.rank), default=0)
