r"""Write blocks as LaTeX that needs only booktabs and graphicx.

Tables are laid out here, so that they fit the usual papers unscaled: one or two columns, in 10 to 12 points. Widths
are measured in digits, and heights in lines, of \footnotesize.

The file has three parts: writing the blocks, laying out a table, and escaping and measuring text.
"""

import math
import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby
from typing import Literal

from anyascii import anyascii
from msgspec import Struct

from tbench.hashing import digest
from tbench.reporting.blocks import Block, Cell, Cite, Figure, Paragraph, Table
from tbench.terminal import one_line

# XeLaTeX and LuaLaTeX get the first argument. pdfLaTeX would stop at it, so gets its transliteration.
UNICODE_MACRO = r"\providecommand{\tbenchunicode}[2]{\ifdefined\Umathchar#1\else#2\fi}"
_MACROS = {r"\citep": r"\providecommand{\citep}{\cite}", r"\tbenchunicode": UNICODE_MACRO}
_PACKAGES = {r"\toprule": "booktabs", r"\rotatebox": "graphicx", r"\includegraphics": "graphicx"}
_MAX_WAITING_FLOATS = 16  # LaTeX stops when too many floats wait for a page.

_COLUMN_WIDTH = 46.0
_PAGE_WIDTH = 76.0
_PAGE_HEIGHT = 43.0
_MAX_NOTES_HEIGHT = _PAGE_HEIGHT - 6
_MAX_ROTATED_WIDTH = 22.0
_DIGITS_PER_LINE = 2.4
_POINTS_PER_DIGIT = 4.2
_EMS_PER_DIGIT = 0.53

# The rows of one float, as the title and rows of each section.
_Page = list[tuple[str, list[list[Cell]]]]


def as_latex(blocks: Iterable[Block]) -> str:
    r"""Return the blocks as LaTeX for a paper to \input, after a comment that names the packages it needs.

    Headings are left to the paper, and a title becomes a comment.
    """
    parts: list[str] = []
    for block in blocks:
        if isinstance(block, Table):
            parts += _table(block)
        elif isinstance(block, Figure):
            parts.append(_figure(block))
        elif isinstance(block, Paragraph):
            parts.append(_paragraph(block))
        elif block.level == 1:
            parts.append(f"% {escape_latex(block.text)}")
    batches = (parts[start : start + _MAX_WAITING_FLOATS] for start in range(0, len(parts), _MAX_WAITING_FLOATS))
    text = "\n\n\\clearpage\n".join("\n\n".join(batch) for batch in batches)
    packages = dict.fromkeys(name for command, name in _PACKAGES.items() if command in text)
    comment = [f"% Needs \\usepackage{{{','.join(packages)}}}"] if packages else []
    macros = [macro for command, macro in _MACROS.items() if command in text]
    return "\n".join([*comment, *macros, text]) + "\n"


def _paragraph(block: Paragraph) -> str:
    if block.verbatim:
        lines = (rf"\mbox{{}}{escape_latex(line)}\par" for line in block.text.splitlines())
        return "\n".join([r"\begin{quote}\small\raggedright\setlength{\parskip}{0pt}", *lines, r"\end{quote}"])
    parts = (rf"~\citep{{{','.join(part.keys)}}}" if isinstance(part, Cite) else _prose(part) for part in block.parts)
    # TeX can't hyphenate most classifiers' names, and would let them run into the margin.
    return f"\\begin{{sloppypar}}\n{''.join(parts).strip()}\n\\end{{sloppypar}}"


def _prose(text: str) -> str:
    """Escape running text. A line may end inside a word only if the word is too long for any line."""
    pieces = re.split(r"(\S{24,})", text)  # The long words are at the odd indices.
    escaped = (escape_latex(piece, breakable=index % 2 == 1) for index, piece in enumerate(pieces))
    return _with_minus_signs("".join(escaped))


def _with_minus_signs(latex: str) -> str:
    return re.sub(r"(?<!\S)-(?=\d)", "$-$", latex)


def _figure(figure: Figure) -> str:
    """Return a float that shows the figure at its own size, or smaller if the column is narrower."""
    measure = rf"\setbox0\hbox{{\includegraphics{{{figure.name}}}}}%"
    graphic = (
        r"\includegraphics[width=\ifdim\wd0>\linewidth\linewidth\else\wd0\fi,height=0.88\textheight,keepaspectratio]"
        f"{{{figure.name}}}"
    )
    return _float("figure", figure.wide, [measure, graphic, *_caption(figure.caption, f"fig:{figure.name}")])


def _table(table: Table) -> Iterator[str]:
    """Yield a table's floats. One that is too wide or too long for a page continues under the same number."""
    panels = _lay_out(table)
    is_wide = any(panel.is_wide for panel in panels)
    label = "tab:" + re.sub(r"[^A-Za-z0-9-]+", lambda match: digest(match[0])[:4], table.name)
    floats = [_tabular(panel, page) for panel in panels for page in panel.paginate()[0]]

    # The notes go under the last rows if they fit there, or else in a float of their own, or else in the running text.
    notes = " ".join(table.notes)
    notes_height = panels[-1].prose_height(notes)
    _, lines_left = panels[-1].paginate()
    if notes and notes_height <= _MAX_NOTES_HEIGHT:
        if notes_height > lines_left:
            floats.append([])
        floats[-1].append(rf"\par\smallskip\parbox{{\linewidth}}{{\footnotesize {_prose(notes)}}}")
    for index, lines in enumerate(floats):
        caption = [r"\addtocounter{table}{-1}", r"\caption[]{Continued.}"] if index else _caption(table.caption, label)
        yield _float("table", is_wide, [*caption, *lines])
    if notes_height > _MAX_NOTES_HEIGHT:
        yield rf"{{\footnotesize\sloppy\noindent Notes to Table~\ref{{{label}}}. {_prose(notes)}\par}}"


def _tabular(panel: "_Panel", page: _Page) -> list[str]:
    """Return the lines of the tabular environment for one page of a panel."""
    table, left = panel.table, panel.table.left
    alignment = "l" * left + "r" * (len(table.header) - left)
    page_rows = [row for _, rows in page for row in rows]
    suffix_widths = [_suffix_width([row[index] for row in page_rows]) for index in range(len(alignment))]
    headings = [_heading(cell, panel, index, suffix_widths[index]) for index, cell in enumerate(table.headings)]
    size = r"\small" if panel.fits_in_small else r"\footnotesize"
    lines = [
        rf"\smallskip{size}\setlength{{\tabcolsep}}{{{panel.padding}pt}}",
        rf"\begin{{tabular}}{{@{{}}{alignment}@{{}}}}",
        r"\toprule",
        " & ".join(headings) + r" \\",
    ]
    for title, rows in page:
        lines.append(r"\midrule")
        if title:
            emphasised = rf"\emph{{{_words(title, panel.title_width)}}}"
            lines.append(rf"\multicolumn{{{len(alignment)}}}{{@{{}}l@{{}}}}{{{emphasised}}} \\")
        for row in rows:
            words = [_bold(_words(cell.text, panel.wrap_width), cell.best) for cell in row[:left]]
            numbers = map(_number, row[left:], suffix_widths[left:])
            lines.append(" & ".join([*words, *numbers]) + r" \\")
    return [*lines, r"\bottomrule", r"\end{tabular}"]


def _heading(cell: Cell, panel: "_Panel", index: int, suffix_width: float) -> str:
    if index < panel.table.left:
        return _words(cell.text, panel.wrap_width)
    if panel.heading_style == "rotated":
        return rf"\rotatebox{{90}}{{{_words(cell.text, _MAX_ROTATED_WIDTH)}}}" + _box("", suffix_width)
    if panel.heading_style == "stacked" and len(lines := _stacked_lines(cell.text)) > 1:
        return r"\begin{tabular}[b]{@{}r@{}}" + r"\\".join(map(escape_latex, lines)) + r"\end{tabular}"
    return escape_latex(cell.text)


def _words(text: str, max_width: float) -> str:
    """Escape a cell of words, and wrap it if it is wider than `max_width`."""
    if _text_width(text) <= max_width:
        return escape_latex(text)
    return rf"\parbox[t]{{{_ems(max_width)}}}{{\raggedright {escape_latex(text, breakable=True)}\strut}}"


def _number(cell: Cell, suffix_width: float) -> str:
    text = _bold(_with_minus_signs(escape_latex(cell.text)), cell.best)
    sd = rf"\,$\pm${escape_latex(cell.sd)}" if cell.sd else ""
    rank = rf"\textsuperscript{{{cell.rank}}}" if cell.rank else ""
    return text + _box(sd + escape_latex(cell.mark) + rank, suffix_width)


def _bold(latex: str, is_bold: bool) -> str:
    return rf"\textbf{{{latex}}}" if is_bold else latex


def _box(latex: str, width: float) -> str:
    return rf"\makebox[{_ems(width)}][l]{{{latex}}}" if width else ""


def _ems(width: float) -> str:
    return f"{_EMS_PER_DIGIT * width:.1f}em"


def _caption(text: str, label: str) -> list[str]:
    return [rf"\caption{{{_prose(text)}}}", rf"\label{{{label}}}"]


def _float(kind: str, is_wide: bool, lines: list[str]) -> str:
    environment = f"{kind}*" if is_wide else kind
    return "\n".join([rf"\begin{{{environment}}}[tbp]", r"\centering\sloppy", *lines, rf"\end{{{environment}}}"])


# Laying out a table

# The space that text takes in each of these styles, relative to \footnotesize.
_SUPERSCRIPT, _BOLD, _SMALL, _CAPTION = 0.9, 1.15, 1.12, 1.5
_RAGGED = 1.25  # Wrapped lines are not full.

_HeadingStyle = Literal["flat", "stacked", "rotated"]
# The layouts in order of preference. Each gives the style of the headings, the points of padding on each side of a
# column, and the share of the page that the numbers may claim from the words.
_LAYOUTS: list[tuple[_HeadingStyle, int, float]] = [
    ("flat", 3, 0.55),
    ("stacked", 3, 0.55),
    ("rotated", 2, 0.55),
    ("rotated", 2, 0.68),
]


class _Panel(Struct, frozen=True):
    """As many of a table's columns as fit side by side. A cell of words wider than `wrap_width` takes several lines."""

    table: Table
    heading_style: _HeadingStyle
    min_padding: int
    wrap_width: float
    width: float

    @property
    def is_wide(self) -> bool:
        """Whether the panel needs both columns of a two-column paper."""
        return self.width > _COLUMN_WIDTH

    @property
    def float_width(self) -> float:
        return _PAGE_WIDTH if self.is_wide else _COLUMN_WIDTH

    @property
    def title_width(self) -> float:
        """The width at which the title of a section wraps."""
        return self.float_width / _SMALL - 3

    @property
    def fits_in_small(self) -> bool:
        r"""Whether the whole panel still fits one page in the larger type of \small."""
        rows = sum(map(self._row_height, self.table.rows)) + 1.5 * len(self.table.body)
        height = self._header_height + rows + self.prose_height(" ".join([self.table.caption, *self.table.notes]))
        return self.width * _SMALL <= self.float_width and height * _SMALL <= _PAGE_HEIGHT

    @property
    def padding(self) -> int:
        """The points on each side of a column: as many as there is space for, up to LaTeX's usual 6."""
        spare_width = self.float_width - self.width * (_SMALL if self.fits_in_small else 1)
        spare_points = int(spare_width * _POINTS_PER_DIGIT / (2 * len(self.table.header)))
        return min(6, self.min_padding + max(0, spare_points))

    def prose_height(self, text: str) -> float:
        """Return the number of lines that a caption or notes take."""
        return math.ceil(_text_width(text) / self.float_width)

    def paginate(self) -> tuple[list[_Page], float]:
        """Return the rows of each float, and the number of lines that are left free in the last one.

        A section that fits a page is not split. One that is split repeats its title.
        """
        available = _PAGE_HEIGHT - self._header_height - 1
        pages: list[_Page] = [[]]
        used = _CAPTION * self.prose_height(self.table.caption)
        for title, rows in self.table.body:
            heights = list(map(self._row_height, rows))
            heights[0] += 0.5 + (_line_count(title, self.title_width) if title else 0)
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
        texts = [heading.text for heading in self.table.headings[self.table.left :]] or [""]
        if self.heading_style == "rotated":
            return 2 + min(max(map(_text_width, texts)), _MAX_ROTATED_WIDTH) / _DIGITS_PER_LINE
        if self.heading_style == "stacked":
            return 2 + max(len(_stacked_lines(text)) for text in texts)
        return 3

    def _row_height(self, row: list[Cell]) -> float:
        return max((_line_count(cell.text, self.wrap_width) for cell in row[: self.table.left]), default=1)


def _lay_out(table: Table) -> list[_Panel]:
    """Split a table into the fewest panels that fit the page.

    Headings are stacked, then rotated, and then the words are squeezed, only where that saves a panel.
    """
    candidates = [list(_panels(table, *layout)) for layout in _LAYOUTS]
    return min(candidates, key=lambda panels: (any(panel.width > _PAGE_WIDTH for panel in panels), len(panels)))


def _panels(table: Table, heading_style: _HeadingStyle, padding: int, share_for_numbers: float) -> Iterator[_Panel]:
    """Yield a table's panels in one layout. The widest columns of words are narrowed to leave the numbers space."""
    gap = 2 * padding / _POINTS_PER_DIGIT
    widths = [width + gap for width in _column_widths(table, heading_style)]
    words, numbers = widths[: table.left], widths[table.left :]
    space_for_words = _PAGE_WIDTH - min(sum(numbers), share_for_numbers * _PAGE_WIDTH)
    limit = max(words, default=0.0)
    while sum(min(width, limit) for width in words) > space_for_words:
        limit -= 1
    words = [min(width, limit) for width in words]
    wrap_width = limit - gap + 0.01  # Rounding must not make the widest cell wrap.
    start = 0
    for part in table.panels([*words, *numbers], _PAGE_WIDTH):
        end = start + len(part.header) - table.left
        yield _Panel(part, heading_style, padding, wrap_width, sum(words) + sum(numbers[start:end]))
        start = end


def _column_widths(table: Table, heading_style: _HeadingStyle) -> Iterator[float]:
    for index, (heading, cells) in enumerate(table.columns):
        cell_width = max((_text_width(cell.text) * (_BOLD if cell.best else 1) for cell in cells), default=0)
        suffix_width = _suffix_width(cells)
        if index < table.left or heading_style == "flat":
            heading_width = _text_width(heading.text)
        elif heading_style == "stacked":
            heading_width = max(map(_text_width, _stacked_lines(heading.text)))
        else:
            heading_width = _DIGITS_PER_LINE * _line_count(heading.text, _MAX_ROTATED_WIDTH) + suffix_width
        yield max(heading_width, cell_width + suffix_width)


def _suffix_width(cells: list[Cell]) -> float:
    """Return the width of a column's widest suffix. Every cell gets that much space, so that the numbers line up."""

    def width(cell: Cell) -> float:
        sd = _text_width(f"±{cell.sd}") + 0.4 if cell.sd else 0
        return sd + _text_width(cell.mark) + _SUPERSCRIPT * _text_width(cell.rank)

    return max((width(cell) for cell in cells if cell.sd or cell.mark or cell.rank), default=0)


def _stacked_lines(heading: str) -> list[str]:
    """Break a heading into lines at its spaces, and after any hyphen, colon or comma within a word."""
    return re.split(r" +|(?<=\w[-:,])(?=\w)", heading)


def _line_count(text: str, max_width: float) -> int:
    width = _text_width(text)
    return 1 if width <= max_width else math.ceil(_RAGGED * width / max_width)


# Escaping and measuring text

_ESCAPES = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "`": r"\texttt{\char18}",
    "†": r"$^\dagger$",
    "‡": r"$^\ddagger$",
    "§": r"$^\S$",
    "±": r"$\pm$",
    "−": "$-$",
    "·": r"$\cdot$",
    "↑": r"$\uparrow$",
    "↓": r"$\downarrow$",
    "[": "{[}",  # At the start of a row, these two would be read as part of the \\ before them.
    "*": "{*}",
}
# Each of these letters has a command in mathematics: its name, in this case.
_GREEK = {
    **dict.fromkeys("αβγδεζηθικλμνξπρστυφχψω", str.lower),
    **dict.fromkeys("ΓΔΘΛΞΠΣΥΦΨΩ", str.capitalize),
}
# pdfLaTeX sets these characters as they are, without packages.
_NATIVE = frozenset(
    "ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÕÖØÙÚÛÜÝßàáâãäåæçèéêëìíîïñòóôõöøùúûüýÿĀāĂăĆćČčĎďĒēĖėĚěĞğĪīİıŁłŃńŇňŌōŐőŒœŘřŚśŞşŠšŢţŤťŪūŮůŰű"
    "ŹźŻżŽžȘșȚț–—‘’“”…"
)
# The widths of characters in Computer Modern, rounded up.
_WIDTHS = {
    **dict.fromkeys("iljf.,:;'!|[]·", 0.6),
    **dict.fromkeys("trsI -()", 0.8),
    **dict.fromkeys("0123456789acegoz/†‡§↑↓", 1.0),
    **dict.fromkeys("bdhknpquvxyJS_", 1.12),
    **dict.fromkeys("mMW%#—…", 2.0),
}
_DEFAULT_WIDTH = 1.56
_MAX_UNBROKEN_CHARACTERS = 10


def escape_latex(text: str, breakable: bool = False) -> str:
    """Return any text on one line, as LaTeX that compiles without packages, given `UNICODE_MACRO`.

    If the text is `breakable`, a line may end inside a long name.
    """
    parts = []
    for is_foreign, run in _split_foreign(text):
        if is_foreign:
            parts.append(rf"\tbenchunicode{{{run}}}{{{_escape_native(anyascii(run), breakable)}}}")
        else:
            parts.append(_escape_native(run, breakable))
    return "".join(parts)


@lru_cache(maxsize=2**14)
def _text_width(text: str) -> float:
    """Estimate the width of the text as pdfLaTeX sets it."""
    printed = "".join(anyascii(run) if is_foreign else run for is_foreign, run in _split_foreign(text))
    return sum(_WIDTHS.get(character, _DEFAULT_WIDTH) for character in printed)


def _split_foreign(text: str) -> list[tuple[bool, str]]:
    """Split the text into runs of characters, and say of each whether it is foreign: one that pdfLaTeX can't set.

    A Greek letter alone, as in a method's name, is set as mathematics. A Greek word is foreign.
    """
    line = one_line(f"|{text}|")[1:-1]  # The bars keep a space at either end from being stripped.
    groups = groupby(unicodedata.normalize("NFC", line), _is_native)
    runs = [(is_native, "".join(characters)) for is_native, characters in groups]
    return [(not is_native and run not in _GREEK, run) for is_native, run in runs]


def _is_native(character: str) -> bool:
    return character.isascii() or character in _NATIVE or character in _ESCAPES


def _escape_native(text: str, breakable: bool) -> str:
    pieces = []
    unbroken = 0
    for character in text:
        pieces.append(_greek_command(character) if character in _GREEK else _ESCAPES.get(character, character))
        unbroken = 0 if character == " " else unbroken + 1
        if breakable and unbroken and (character in ",:=/_" or unbroken > _MAX_UNBROKEN_CHARACTERS):
            pieces.append(r"\penalty9000{}" if character.isalnum() else r"\allowbreak{}")
    return re.sub("-(?=-)", "-{}", "".join(pieces))  # TeX would set two hyphens as a dash.


def _greek_command(letter: str) -> str:
    name = unicodedata.name(letter).split()[-1].replace("LAMDA", "LAMBDA")
    return f"$\\{_GREEK[letter](name)}$"
