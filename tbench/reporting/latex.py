"""Any text as LaTeX that compiles without packages, and the room that it takes.

Lay a table out so that it fits the usual papers unscaled: one or two columns, in 10 to 12 points.

Widths are in digits, and heights in lines, of \footnotesize.

Tables, figures and prose as LaTeX that needs only booktabs and graphicx.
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
_GREEK = {
    **dict.fromkeys("αβγδεζηθικλμνξπρστυφχψω", str.lower),
    **dict.fromkeys("ΓΔΘΛΞΠΣΥΦΨΩ", str.capitalize),
}
_NATIVE = frozenset(
    "ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÕÖØÙÚÛÜÝßàáâãäåæçèéêëìíîïñòóôõöøùúûüýÿĀāĂăĆćČčĎďĒēĖėĚěĞğĪīİıŁłŃńŇňŌōŐőŒœŘřŚśŞşŠšŢţŤťŪūŮůŰű"
    "ŹźŻżŽžȘșȚț–—‘’“”…"
)
# In the width of a digit of Computer Modern, rounded up.
_WIDTHS = {
    **dict.fromkeys("iljf.,:;'!|[]·", 0.6),
    **dict.fromkeys("trsI -()", 0.8),
    **dict.fromkeys("0123456789acegoz/†‡§↑↓", 1.0),
    **dict.fromkeys("bdhknpquvxyJS_", 1.12),
    **dict.fromkeys("mMW%#—…", 2.0),
}
_OTHER_WIDTH = 1.56
_LONGEST_UNBROKEN = 10


def escape(text: str, breakable: bool = False) -> str:
    """If it is `breakable`, a line may end inside a long name."""
    parts = []
    for is_foreign, run in _runs(text):
        if is_foreign:
            parts.append(rf"\tbenchunicode{{{run}}}{{{_escape_native(anyascii(run), breakable)}}}")
        else:
            parts.append(_escape_native(run, breakable))
    return "".join(parts)


@lru_cache(maxsize=2**14)
def width(text: str) -> float:
    printed = "".join(anyascii(run) if is_foreign else run for is_foreign, run in _runs(text))
    return sum(_WIDTHS.get(character, _OTHER_WIDTH) for character in printed)


def _runs(text: str) -> list[tuple[bool, str]]:
    """A Greek letter alone, as in a method's name, is set as mathematics. A Greek word is foreign."""
    text = unicodedata.normalize("NFC", one_line(f"|{text}|")[1:-1])
    groups = groupby(text, lambda character: not (character.isascii() or character in _NATIVE or character in _ESCAPES))
    runs = [(is_foreign, "".join(characters)) for is_foreign, characters in groups]
    return [(is_foreign and run not in _GREEK, run) for is_foreign, run in runs]


def _escape_native(text: str, breakable: bool) -> str:
    pieces = []
    unbroken = 0
    for character in text:
        pieces.append(_ESCAPES.get(character) or _greek(character))
        unbroken = 0 if character == " " else unbroken + 1
        if breakable and unbroken and (character in ",:=/_" or unbroken > _LONGEST_UNBROKEN):
            pieces.append(r"\penalty9000{}" if character.isalnum() else r"\allowbreak{}")
    return re.sub("-(?=-)", "-{}", "".join(pieces))


def _greek(character: str) -> str:
    if character not in _GREEK:
        return character
    name = unicodedata.name(character).split()[-1].replace("LAMDA", "LAMBDA")
    return f"$\\{_GREEK[character](name)}$"


Headings = Literal["flat", "stacked", "turned"]
Page = list[tuple[str, list[list[Cell]]]]

PAGE_HEIGHT = 43.0
LONGEST_TURNED_HEADING = 22.0
_COLUMN_WIDTH = 46.0
_PAGE_WIDTH = 76.0
_LINE_IN_DIGITS = 2.4
_DIGIT_IN_POINTS = 4.2
_SUPERSCRIPT, _BOLD, _SMALL, _CAPTION = 0.9, 1.15, 1.12, 1.5
_RAGGED = 1.25  # Wrapped lines are not full.
# In order of preference: the headings, the points on each side of a column, and the most that numbers may take.
_STYLES: list[tuple[Headings, int, float]] = [
    ("flat", 3, 0.55),
    ("stacked", 3, 0.55),
    ("turned", 2, 0.55),
    ("turned", 2, 0.68),
]


class Panel(Struct, frozen=True):
    """As many of a table's columns as fit side by side. Words wider than `wrap` take several lines."""

    table: Table
    headings: Headings
    least_padding: int
    wrap: float
    width: float

    @property
    def is_wide(self) -> bool:
        return self.width > _COLUMN_WIDTH

    @property
    def room(self) -> float:
        return _PAGE_WIDTH if self.is_wide else _COLUMN_WIDTH

    @property
    def title_room(self) -> float:
        return self.room / _SMALL - 3

    @property
    def is_roomy(self) -> bool:
        """Whether it can be set in \\small."""
        rows = sum(map(self._row_height, self.table.rows)) + 1.5 * len(self.table.body)
        height = self._header_height + rows + self.prose_height(" ".join([self.table.caption, *self.table.notes]))
        return self.width * _SMALL <= self.room and height * _SMALL <= PAGE_HEIGHT

    @property
    def padding(self) -> int:
        spare = self.room - self.width * (_SMALL if self.is_roomy else 1)
        return min(6, self.least_padding + max(0, int(spare * _DIGIT_IN_POINTS / (2 * len(self.table.header)))))

    def prose_height(self, text: str) -> float:
        return math.ceil(width(text) / self.room)

    def pages(self) -> tuple[list[Page], float]:
        """The rows of each float, and the lines that are left in the last. A section that fits a page is not split."""
        room = PAGE_HEIGHT - self._header_height - 1
        pages: list[Page] = [[]]
        used = _CAPTION * self.prose_height(self.table.caption)
        for title, rows in self.table.body:
            heights = list(map(self._row_height, rows))
            heights[0] += 0.5 + (_lines(width(title), self.title_room) if title else 0)
            if pages[-1] and sum(heights) <= room < used + sum(heights):
                pages.append([])
                used = 0
            for number, (row, height) in enumerate(zip(rows, heights, strict=True)):
                if pages[-1] and used + height > room:
                    pages.append([])
                    used = 1.5
                if not number or not pages[-1]:
                    pages[-1].append((title, []))
                pages[-1][-1][1].append(row)
                used += height
        return pages, room - used

    @property
    def _header_height(self) -> float:
        texts = [heading.text for heading in self.table.headings[self.table.left :]] or [""]
        if self.headings == "turned":
            return 2 + min(max(map(width, texts)), LONGEST_TURNED_HEADING) / _LINE_IN_DIGITS
        return 2 + (max(len(stack(text)) for text in texts) if self.headings == "stacked" else 1)

    def _row_height(self, row: list[Cell]) -> float:
        return max((_lines(width(cell.text), self.wrap) for cell in row[: self.table.left]), default=1)


def split_into_panels(table: Table) -> list[Panel]:
    """Headings are stacked, then turned, and then words squeezed, only where that saves a panel."""
    layouts = [list(_panels(table, *style)) for style in _STYLES]
    return min(layouts, key=lambda layout: (any(panel.width > _PAGE_WIDTH for panel in layout), len(layout)))


def stack(heading: str) -> list[str]:
    """Its lines, when it is broken at each blank and joint."""
    return re.split(r" +|(?<=\w[-:,])(?=\w)", heading)


def trailer_width(cells: list[Cell]) -> float:
    """What follows the numbers of a column takes equal room, so that they line up."""
    return max((_trailer_width(cell) for cell in cells if cell.spread or cell.mark or cell.rank), default=0)


def _trailer_width(cell: Cell) -> float:
    spread = width(f"±{cell.spread}") + 0.4 if cell.spread else 0
    return spread + width(cell.mark) + _SUPERSCRIPT * width(cell.rank)


def _panels(table: Table, headings: Headings, padding: int, share_for_numbers: float) -> Iterator[Panel]:
    gap = 2 * padding / _DIGIT_IN_POINTS
    widths = [each + gap for each in _widths(table, headings)]
    words, numbers = widths[: table.left], widths[table.left :]
    room = _PAGE_WIDTH - min(sum(numbers), share_for_numbers * _PAGE_WIDTH)
    limit = max(words, default=0.0)
    while sum(min(each, limit) for each in words) > room:
        limit -= 1
    words = [min(each, limit) for each in words]
    start = 0
    for part in table.panels([*words, *numbers], _PAGE_WIDTH):
        end = start + len(part.header) - table.left
        yield Panel(part, headings, padding, limit - gap + 0.01, sum(words) + sum(numbers[start:end]))
        start = end


def _widths(table: Table, headings: Headings) -> Iterator[float]:
    for place, (heading, *cells) in enumerate(zip(table.headings, *table.rows, strict=True)):
        text = max((width(cell.text) * (_BOLD if cell.best else 1) for cell in cells), default=0)
        if place < table.left or headings == "flat":
            above = width(heading.text)
        elif headings == "stacked":
            above = max(map(width, stack(heading.text)))
        else:
            above = _LINE_IN_DIGITS * _lines(width(heading.text), LONGEST_TURNED_HEADING) + trailer_width(cells)
        yield max(above, text + trailer_width(cells))


def _lines(text_width: float, room: float) -> int:
    return 1 if text_width <= room else math.ceil(_RAGGED * text_width / room)


_FLOATS_WAITING = 16  # LaTeX stops when too many wait for a page.
_TALLEST_NOTES = PAGE_HEIGHT - 6
_DIGIT_IN_EMS = 0.53
_PACKAGES = {r"\toprule": "booktabs", r"\rotatebox": "graphicx", r"\includegraphics": "graphicx"}
_MACROS = {r"\citep": r"\providecommand{\citep}{\cite}", r"\tbenchunicode": UNICODE_MACRO}


def as_latex(blocks: Iterable[Block]) -> str:
    """Headings are left to the paper, and a title becomes a comment."""
    parts: list[str] = []
    for block in blocks:
        if isinstance(block, Table):
            parts += _table(block)
        elif isinstance(block, Figure):
            parts.append(_figure(block))
        elif isinstance(block, Paragraph):
            parts.append(_paragraph(block))
        elif block.level == 1:
            parts.append(f"% {escape(block.text)}")
    pages = ("\n\n".join(parts[start : start + _FLOATS_WAITING]) for start in range(0, len(parts), _FLOATS_WAITING))
    text = "\n\n\\clearpage\n".join(pages)
    packages = dict.fromkeys(name for command, name in _PACKAGES.items() if command in text)
    needs = [f"% Needs \\usepackage{{{','.join(packages)}}}"] if packages else []
    return "\n".join([*needs, *(macro for command, macro in _MACROS.items() if command in text), text]) + "\n"


def _paragraph(block: Paragraph) -> str:
    parts = (rf"~\citep{{{','.join(part.keys)}}}" if isinstance(part, Cite) else _prose(part) for part in block.parts)
    # TeX can't hyphenate most classifiers' names, and would let them run into the margin.
    return f"\\begin{{sloppypar}}\n{''.join(parts).strip()}\n\\end{{sloppypar}}"


def _prose(text: str) -> str:
    """Only a word that no line could hold may be broken anywhere."""
    pieces = re.split(r"(\S{24,})", text)
    return _with_minus("".join(escape(piece, breakable=place % 2 == 1) for place, piece in enumerate(pieces)))


def _with_minus(latex: str) -> str:
    return re.sub(r"(?<!\S)-(?=\d)", "$-$", latex)


def _figure(figure: Figure) -> str:
    size = rf"\setbox0\hbox{{\includegraphics{{{figure.name}}}}}%"
    # At its own size, unless the column is narrower.
    graphic = (
        r"\includegraphics[width=\ifdim\wd0>\linewidth\linewidth\else\wd0\fi,height=0.88\textheight,keepaspectratio]"
        f"{{{figure.name}}}"
    )
    return _float("figure", figure.wide, [size, graphic, *_caption(figure.caption, f"fig:{figure.name}")])


def _table(table: Table) -> Iterator[str]:
    """One that is too wide or too long for a page goes on in further floats, under the same number."""
    panels = split_into_panels(table)
    is_wide = any(panel.is_wide for panel in panels)
    label = "tab:" + re.sub(r"[^A-Za-z0-9-]+", lambda match: digest(match[0])[:4], table.name)
    parts = [_tabular(panel, page) for panel in panels for page in panel.pages()[0]]
    notes = " ".join(table.notes)
    notes_height, (_, lines_left) = panels[-1].prose_height(notes), panels[-1].pages()
    are_notes_too_long = notes_height > _TALLEST_NOTES
    if notes and not are_notes_too_long:
        if notes_height > lines_left:
            parts.append([])
        parts[-1].append(rf"\par\smallskip\parbox{{\linewidth}}{{\footnotesize {_prose(notes)}}}")
    for place, lines in enumerate(parts):
        caption = [r"\addtocounter{table}{-1}", r"\caption[]{Continued.}"] if place else _caption(table.caption, label)
        yield _float("table", is_wide, [*caption, *lines])
    if are_notes_too_long:
        yield rf"{{\footnotesize\sloppy\noindent Notes to Table~\ref{{{label}}}. {_prose(notes)}\par}}"


def _tabular(panel: Panel, page: Page) -> list[str]:
    table = panel.table
    columns = "l" * table.left + "r" * (len(table.header) - table.left)
    rows_shown = (row for _, rows in page for row in rows)
    trailers = [trailer_width(cells) for _, *cells in zip(table.headings, *rows_shown, strict=True)]
    headings = [_heading(cell, panel, place, trailers[place]) for place, cell in enumerate(table.headings)]
    size = r"\small" if panel.is_roomy else r"\footnotesize"
    lines = [
        rf"\smallskip{size}\setlength{{\tabcolsep}}{{{panel.padding}pt}}",
        rf"\begin{{tabular}}{{@{{}}{columns}@{{}}}}",
        r"\toprule",
        " & ".join(headings) + r" \\",
    ]
    for title, rows in page:
        lines.append(r"\midrule")
        if title:
            lines.append(
                rf"\multicolumn{{{len(columns)}}}{{@{{}}l@{{}}}}{{\emph{{{_words(title, panel.title_room)}}}}} \\"
            )
        for row in rows:
            words = [_bold(_words(cell.text, panel.wrap), cell.best) for cell in row[: table.left]]
            lines.append(" & ".join([*words, *map(_number, row[table.left :], trailers[table.left :])]) + r" \\")
    return [*lines, r"\bottomrule", r"\end{tabular}"]


def _heading(cell: Cell, panel: Panel, place: int, trailer: float) -> str:
    if place < panel.table.left:
        return _words(cell.text, panel.wrap)
    if panel.headings == "turned":
        return rf"\rotatebox{{90}}{{{_words(cell.text, LONGEST_TURNED_HEADING)}}}" + _box("", trailer)
    if panel.headings == "stacked" and len(stacked := stack(cell.text)) > 1:
        return r"\begin{tabular}[b]{@{}r@{}}" + r"\\".join(map(escape, stacked)) + r"\end{tabular}"
    return escape(cell.text)


def _words(text: str, room: float) -> str:
    if width(text) <= room:
        return escape(text)
    return rf"\parbox[t]{{{_ems(room)}}}{{\raggedright {escape(text, breakable=True)}\strut}}"


def _number(cell: Cell, trailer: float) -> str:
    text = _bold(_with_minus(escape(cell.text)), cell.best)
    spread = rf"\,$\pm${escape(cell.spread)}" if cell.spread else ""
    rank = rf"\textsuperscript{{{cell.rank}}}" if cell.rank else ""
    return text + _box(spread + escape(cell.mark) + rank, trailer)


def _bold(text: str, is_bold: bool) -> str:
    return rf"\textbf{{{text}}}" if is_bold else text


def _box(text: str, room: float) -> str:
    return rf"\makebox[{_ems(room)}][l]{{{text}}}" if room else ""


def _ems(digits: float) -> str:
    return f"{_DIGIT_IN_EMS * digits:.1f}em"


def _caption(text: str, label: str) -> list[str]:
    return [rf"\caption{{{_prose(text)}}}", rf"\label{{{label}}}"]


def _float(kind: str, is_wide: bool, lines: list[str]) -> str:
    environment = f"{kind}*" if is_wide else kind
    return "\n".join([rf"\begin{{{environment}}}[tbp]", r"\centering\sloppy", *lines, rf"\end{{{environment}}}"])
