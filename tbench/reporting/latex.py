"""Write blocks as LaTeX that needs only booktabs and graphicx.

`latex_layout` decides how a table fits the page, and `latex_text` escapes the text.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from tbench.hashing import digest
from tbench.reporting import latex_layout as layout
from tbench.reporting.blocks import Block, Cell, Cite, Figure, Paragraph, Table
from tbench.reporting.latex_layout import Page, Panel
from tbench.reporting.latex_text import UNICODE_MACRO, Typesetter, escape_latex, with_minus_signs
from tbench.reporting.pieces import BODY, CELLS, COUNT, HEADINGS, NOTES, Layout, Pieces, repeated

_MACROS = {
    r"\citep": r"\providecommand{\citep}{\cite}",
    r"\tbenchunicode": UNICODE_MACRO,
    r"\CurrentFilePath": r"\providecommand{\CurrentFilePath}{.}",  # LaTeX has had it since 2020.
}
_PACKAGES = {r"\toprule": "booktabs", r"\rotatebox": "graphicx", r"\includegraphics": "graphicx"}
_MAX_WAITING_FLOATS = 16  # LaTeX stops when too many floats wait for a page.
_MAX_FLOATS_WITH_A_WIDE_FORM = 6
_EMS_PER_DIGIT = 0.53
_CONTINUED = [r"\addtocounter{table}{-1}", r"\caption[]{Continued.}"]
_ROW_END = r" \\"


def as_latex(blocks: Iterable[Block], label_prefix: str = "", latex_names: frozenset[str] = frozenset()) -> str:
    r"""Return the blocks as LaTeX for a paper to \input, after a comment that names the packages it needs.

    Headings are left to the paper, and a title becomes a comment. A label is `tab:` or `fig:`, any `label_prefix` with
    a hyphen, and the block's name. The `latex_names` are written as they are, wherever they stand in the text.
    """
    typesetter, prefix = Typesetter(latex_names), label_prefix and f"{label_prefix}-"
    parts: list[str] = []
    for block in blocks:
        if isinstance(block, Table):
            parts += _table(block, _table_label(block, label_prefix), typesetter)
        elif isinstance(block, Figure):
            parts.append(_figure(block, f"fig:{prefix}{block.name}", typesetter))
        elif isinstance(block, Paragraph):
            parts.append(_paragraph(block, typesetter))
        elif block.level == 1:
            parts.append(f"% {escape_latex(block.text)}")
    text = "\n\n".join(_with_page_breaks(parts))
    return f"{_preamble(text)}{text}\n"


def _preamble(latex: str) -> str:
    """Return the lines that name the packages, and define the macros, that this LaTeX uses."""
    packages = dict.fromkeys(name for command, name in _PACKAGES.items() if command in latex)
    comment = [f"% Needs \\usepackage{{{','.join(packages)}}}"] if packages else []
    macros = [macro for command, macro in _MACROS.items() if command in latex]
    return "".join(f"{line}\n" for line in [*comment, *macros])


def _table_label(table: Table, prefix: str) -> str:
    name = re.sub(r"[^A-Za-z0-9-]+", lambda match: digest(match[0])[:4], table.name)
    return f"tab:{prefix and f'{prefix}-'}{name}"


def _with_page_breaks(parts: list[str]) -> Iterator[str]:
    """Yield the parts, with a new page wherever too many floats could be waiting for one."""
    waiting = 0
    for part in parts:
        floats = len(re.findall(r"\\begin\{(?:table|figure)", part))
        if waiting + floats > _MAX_WAITING_FLOATS:
            part, waiting = f"\\clearpage\n{part}", 0
        waiting += floats
        yield part


def _paragraph(block: Paragraph, typesetter: Typesetter) -> str:
    if block.verbatim:
        lines = (rf"\mbox{{}}{escape_latex(line)}\par" for line in block.text.splitlines())
        return "\n".join([r"\begin{quote}\small\raggedright\setlength{\parskip}{0pt}", *lines, r"\end{quote}"])
    parts = (
        rf"~\citep{{{','.join(part.keys)}}}" if isinstance(part, Cite) else typesetter.prose(part)
        for part in block.parts
    )
    # TeX can't hyphenate most classifiers' names, and would let them run into the margin.
    return f"\\begin{{sloppypar}}\n{''.join(parts).strip()}\n\\end{{sloppypar}}"


def _figure(figure: Figure, label: str, typesetter: Typesetter) -> str:
    """Return a float that shows the figure at its own size, or smaller if the column is narrower.

    The image is sought first beside the file that places it, since another report may have one of the same name.
    """
    beside = rf"\CurrentFilePath/{figure.name}"
    lines = [
        rf"\IfFileExists{{{beside}.pdf}}{{\edef\tbenchimage{{{beside}}}}}{{\def\tbenchimage{{{figure.name}}}}}%",
        r"\setbox0\hbox{\includegraphics{\tbenchimage}}%",
        r"\includegraphics[width=\ifdim\wd0>\linewidth\linewidth\else\wd0\fi,height=0.88\textheight,keepaspectratio]"
        r"{\tbenchimage}",
    ]
    return _float("figure", figure.wide, [*lines, *_caption(typesetter.prose(figure.caption), label)])


def _table(table: Table, label: str, typesetter: Typesetter) -> list[str]:
    """Return a table's floats. One that fits a wide page much better is written in two forms, and TeX chooses."""
    panels = layout.lay_out(table, typesetter, layout.NARROW_PAGE)
    floats = list(_floats(panels, label))
    if layout.awkwardness(panels) == layout.IDEAL or len(floats) > _MAX_FLOATS_WITH_A_WIDE_FORM:
        return floats
    wide_panels = layout.lay_out(table, typesetter, layout.WIDE_PAGE)
    if layout.awkwardness(wide_panels) >= layout.awkwardness(panels):
        return floats
    lines = [
        "% The first form of this table is for a wide page, as in most two-column papers, and the second for others.",
        rf"\setbox0\hbox{{\footnotesize 0}}\ifdim\textwidth>{layout.WIDE_PAGE:g}\wd0",
        *_floats(wide_panels, label),
        r"\else",
        *floats,
        r"\fi",
    ]
    return ["\n".join(lines)]


def _floats(panels: list[Panel], label: str) -> Iterator[str]:
    """Yield a float for each page of each panel. They continue the first under the same number."""
    table, prose = panels[0].table, panels[0].typesetter.prose
    is_wide = any(panel.is_wide for panel in panels)
    floats = [_tabular(panel, page) for panel in panels for page in panel.paginate()[0]]

    # The notes go under the last rows if they fit there, or else in a float of their own, or else in the running text.
    notes = " ".join(table.notes)
    notes_height = panels[-1].prose_height(notes)
    _, lines_left = panels[-1].paginate()
    if notes and notes_height <= layout.MAX_NOTES_HEIGHT:
        if notes_height > lines_left:
            floats.append([])
        floats[-1].append(_notes(prose(notes)))
    for index, lines in enumerate(floats):
        yield _float("table", is_wide, [*(_CONTINUED if index else _caption(prose(table.caption), label)), *lines])
    if notes_height > layout.MAX_NOTES_HEIGHT:
        yield rf"{{\footnotesize\sloppy\noindent Notes to Table~\ref{{{label}}}. {prose(notes)}\par}}"


def _notes(latex: str) -> str:
    return rf"\par\smallskip\parbox{{\linewidth}}{{\footnotesize {latex}}}"


def _tabular(panel: Panel, page: Page) -> list[str]:
    """Return the lines of the tabular environment for one page of a panel."""
    left, count = panel.table.left, len(panel.table.header)
    page_rows = [row for _, rows in page for row in rows]
    columns = [[row[index] for row in page_rows] for index in range(count)]
    suffix_widths = list(map(layout.suffix_width, columns))
    lines = [" & ".join(_heading(panel, index, cells) for index, cells in enumerate(columns)) + _ROW_END]
    for title, rows in page:
        lines += _section_opening(panel, title, str(count))
        for row in rows:
            numbers = map(_number, row[left:], suffix_widths[left:])
            lines.append(" & ".join([*_word_cells(panel, row), *numbers]) + _ROW_END)
    return _environment("l" * left + "r" * (count - left), panel.fits_in_small, panel.padding, lines)


def _environment(alignment: str, is_small: bool, padding: int, lines: list[str]) -> list[str]:
    size = r"\small" if is_small else r"\footnotesize"
    return [
        rf"\medskip{size}\setlength{{\tabcolsep}}{{{padding}pt}}",
        rf"\begin{{tabular}}{{@{{}}{alignment}@{{}}}}",
        r"\toprule",
        *lines,
        r"\bottomrule",
        r"\end{tabular}",
    ]


def _section_opening(panel: Panel, title: str, count: str) -> list[str]:
    """Return a rule, and under it any title, across `count` columns."""
    emphasised = rf"\emph{{{_words(title, panel.title_width, panel.typesetter)}}}"
    return [r"\midrule", *([rf"\multicolumn{{{count}}}{{@{{}}l@{{}}}}{{{emphasised}}}{_ROW_END}"] if title else [])]


def _word_cells(panel: Panel, row: list[Cell]) -> list[str]:
    return [_bold(_words(cell.text, panel.wrap_width, panel.typesetter), cell.best) for cell in row[: panel.table.left]]


def latex_pieces(table: Table, label_prefix: str, latex_names: frozenset[str]) -> Pieces:
    """Return the pieces from which the HTML page puts part of a table together, with the markup of `as_latex`."""
    typesetter = Typesetter(latex_names)
    caption = _caption(typesetter.prose(table.caption), _table_label(table, label_prefix))
    alignment = repeated("l", "words") + repeated("r", "numbers")
    layouts, choices = [], list(layout.layouts_for_parts(table, typesetter))
    for panel, widths in choices:
        # Every row ends its own line, so the bottom rule follows the last at once.
        tabular = "\n".join(_environment(alignment, False, panel.style.padding, [HEADINGS + BODY]))
        contents = tabular.replace(BODY + "\n", BODY) + NOTES
        first, later = (_float("table", panel.is_wide, [*head, contents]) + "\n" for head in (caption, _CONTINUED))
        headings = [_heading(panel, index, cells) for index, (_, cells) in enumerate(table.columns)]
        words, heights = [_word_cells(panel, row) for row in table.rows], list(map(panel.row_height, table.rows))
        layouts.append(Layout(first, headings, words, later, widths, heights, panel.width, panel.height_for_rows))
    narrowest, _ = choices[0]
    suffix_widths = [layout.suffix_width(cells) for _, cells in table.columns[table.left :]]
    openings = [
        ("\n".join([*_section_opening(narrowest, title, COUNT), ""]), narrowest.opening_height(title))
        for title, _ in table.body
    ]
    texts = [*table.notes, *(title for title, _ in table.body), *(cell.text for row in table.rows for cell in row)]
    used = typesetter.escape(" ".join(set(texts))) + layouts[-1].first + "".join(layouts[-1].headings)
    numbers = [list(map(_number, row[table.left :], suffix_widths)) for row in table.rows]
    return Pieces(layouts, numbers, f"{CELLS}{_ROW_END}\n", " & ", openings, f"\n{_notes(NOTES)}", _preamble(used))


def _heading(panel: Panel, index: int, cells: list[Cell]) -> str:
    """Return a column's heading. One that is no wider than the numbers stands over them, and not over their marks."""
    typesetter, text = panel.typesetter, panel.table.headings[index].text
    if index < panel.table.left:
        return _words(text, panel.wrap_width, typesetter)
    suffix = _box("", layout.suffix_width(cells))
    if panel.is_rotated:
        return rf"\rotatebox{{90}}{{{_words(text, layout.MAX_ROTATED_WIDTH, typesetter)}}}{suffix}"
    lines = panel.heading_lines[index]
    latex = r"\\".join(map(typesetter.escape, lines))
    if len(lines) > 1:
        latex = rf"\begin{{tabular}}[b]{{@{{}}r@{{}}}}{latex}\end{{tabular}}"
    return latex + (suffix if max(map(typesetter.width, lines)) <= layout.text_width(cells, typesetter) else "")


def _words(text: str, max_width: float, typesetter: Typesetter) -> str:
    """Escape a cell of words, and wrap it if it is wider than `max_width`."""
    if typesetter.width(text) <= max_width:
        return typesetter.escape(text)
    return rf"\parbox[t]{{{_ems(max_width)}}}{{\raggedright {typesetter.escape(text, breakable=True)}\strut}}"


@lru_cache(maxsize=2**14)
def _number(cell: Cell, suffix_width: float) -> str:
    text = _bold(with_minus_signs(escape_latex(cell.text)), cell.best)
    sd = rf"\,$\pm${escape_latex(cell.sd)}" if cell.sd else ""
    rank = rf"\textsuperscript{{{cell.rank}}}" if cell.rank else ""
    return text + _box(sd + escape_latex(cell.mark) + rank, suffix_width)


def _bold(latex: str, is_bold: bool) -> str:
    return rf"\textbf{{{latex}}}" if is_bold else latex


def _box(latex: str, width: float) -> str:
    return rf"\makebox[{_ems(width)}][l]{{{latex}}}" if width else ""


def _ems(width: float) -> str:
    return f"{_EMS_PER_DIGIT * width:.1f}em"


def _caption(latex: str, label: str) -> list[str]:
    return [rf"\caption{{{latex}}}", rf"\label{{{label}}}"]


def _float(kind: str, is_wide: bool, lines: list[str]) -> str:
    environment = f"{kind}*" if is_wide else kind
    return "\n".join([rf"\begin{{{environment}}}[tbp]", r"\centering\sloppy", *lines, rf"\end{{{environment}}}"])
