"""A comparison of classifiers, in every format."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from tbench.compare.analysis import Analysis
from tbench.compare.grid import CellKey, Column, Grid, rekeyed, with_columns
from tbench.compare.scores import ScoreTable, Unit, score_table
from tbench.compare.selection import Renames, find_column, new_columns
from tbench.errors import TbenchError, suggest
from tbench.options import OVERWRITE, PATH, TEXT, check_argument, refuse_unknown_keywords
from tbench.output import write_output
from tbench.reporting.blocks import Table
from tbench.reporting.data import as_csv, as_json
from tbench.reporting.document import Document
from tbench.reporting.html import as_page
from tbench.reporting.images import image, notify_of_undrawable
from tbench.reporting.latex import as_latex
from tbench.reporting.page import PageRequest, as_explorer
from tbench.reporting.prose import bibliography
from tbench.reporting.text import as_markdown, as_terminal
from tbench.results import experiment
from tbench.results.record import Result

if TYPE_CHECKING:
    import pandas


_FORMATS = ("table", "markdown", "csv", "json", "latex", "html")


class Comparison:
    """What `tbench.report` and `Results.compare` return. It is not for constructing directly."""

    def __init__(
        self,
        grid: Grid,
        given_scores: dict[CellKey, float] | None = None,
        request: PageRequest | None = None,
        inputs: Sequence[Path] = (),
        *,
        metric: str = "accuracy",
        unit: Unit = "case",
        lower_is_better: bool = False,
        alpha: float = 0.05,
        focus: str | None = None,
        rename: Renames | None = None,
        title: str | None = None,
        times: bool = False,
        details: bool = False,
        published: bool = False,
        transpose: bool = False,
    ) -> None:
        if published and not any(row.info.published for row in grid.rows):
            raise TbenchError("--published has no effect, since none of these problems lists a published figure.")
        renamed = new_columns(grid.columns, rename or {})
        grid = with_columns(grid, renamed)
        if given_scores is None:
            table = score_table(grid, metric, unit)
        else:
            table = ScoreTable(grid, rekeyed(given_scores, renamed), lower_is_better=lower_is_better)
        analysis = Analysis(table, alpha, _find_focus(focus, renamed, table) if focus else None)
        self._document = Document(analysis, title, times, details, published, transpose)
        self._request = replace(request or PageRequest(), names={new: old.name for old, new in renamed.items()})
        self._grid = grid
        self._inputs = [path.absolute() for path in inputs]
        self._rendered: dict[str, str] = {}

    def __repr__(self) -> str:
        return self.render()

    def _repr_html_(self) -> str:
        return as_page(self._document.illustrated(), whole_page=False)

    def to_frame(self) -> "pandas.DataFrame":
        """The scores, with a row a problem and a column a classifier, unless transposed."""
        import pandas

        table = self._document.analysis.table
        rows = table.grid.rows
        columns = {column.name: [table.scores.get((row, column)) for row in rows] for column in table.columns}
        frame = pandas.DataFrame(columns, index=pandas.Index([row.name for row in rows], name="problem"), dtype=float)
        return frame.T if self._document.transpose else frame

    def to_dict(self) -> dict[str, Any]:
        """What `--format json` prints."""
        data: dict[str, Any] = json.loads(self.render("json"))
        return data

    @refuse_unknown_keywords
    def render(self, format: str = "table") -> str:
        """As `table` (for the terminal), `markdown`, `csv`, `json`, `latex` or `html`."""
        if check_argument("format", TEXT, format) not in _FORMATS:
            raise TbenchError(f"Unknown format '{format}'. {suggest(format, _FORMATS)}")
        if format not in self._rendered:
            self._rendered[format] = self._render(format)
        return self._rendered[format]

    @refuse_unknown_keywords
    def save(self, folder: str | os.PathLike[str], overwrite: bool = False) -> list[Path]:
        """Write the whole set for a paper, and give the files' paths.

        Without `overwrite`, nothing is written if that would replace a file that tbench didn't write, or an edited one.
        """
        folder, overwrite = Path(check_argument("folder", PATH, folder)), OVERWRITE.check(overwrite)
        files = {name: text.encode() for name, text in self._texts(folder).items()}
        for figure in self._document.figures:
            files |= {f"{figure.name}.{kind}": image(figure, kind) for kind in ("pdf", "svg")}
        write_output(folder, "report", files, inputs=self._inputs, overwrite=overwrite)
        if self._document.figures:
            notify_of_undrawable(
                [*(column.name for column in self._grid.columns), *(row.name for row in self._grid.rows)]
            )
        return [folder / name for name in files]

    def _render(self, format: str) -> str:
        document = self._document
        if format == "json":
            return as_json(document)
        if format == "csv":
            return as_csv(document.analysis.table, document.transpose)
        if format == "html":
            return as_explorer(document, self._request)
        if format == "latex":
            return as_latex(document.printed(is_tight=True))
        return as_markdown(document.printed()) if format == "markdown" else as_terminal(document.printed())

    def _texts(self, folder: Path) -> dict[str, str]:
        document, grid = self._document, self._grid
        texts = {
            "summary.tex": as_latex(document.summary),
            "scores.tex": as_latex([document.scores(is_tight=True), *document.published_tables]),
            "tests.tex": as_latex([document.verdict, *document.tests]),
            "problems.tex": as_latex(block for block in document.problem_blocks if isinstance(block, Table)),
            "figures.tex": as_latex(document.figures),
            "methods.tex": as_latex(document.methods),
            "methods.md": as_markdown(document.methods, citations=True),
            "references.bib": bibliography(document.analysis.table, document.methods),
            "report.md": as_markdown(document.illustrated()),
            "report.html": self.render("html"),
            "report.json": self.render("json"),
            "scores.csv": self.render("csv"),
        }
        if grid.results:
            texts[experiment.FILE_NAME] = experiment.manifest(self._results(), folder)
        return texts

    def _results(self) -> list[Result]:
        """As they were stored, whatever the unit."""
        grid = self._grid
        cells = ((row, column) for row in [*grid.rows, *grid.other_settings] for column in grid.columns)
        return [result for cell in cells for result in grid.results.get(cell, ())]


def _find_focus(given: str, renamed: dict[Column, Column], table: ScoreTable) -> Column:
    """By its new name or its old one."""
    focus = next((new for new in renamed.values() if new.name == given), None)
    try:
        focus = focus or renamed[find_column(given, list(renamed))]
    except TbenchError:
        focus = find_column(given, table.grid.columns)
    if focus not in table.ranked:
        raise TbenchError(f"--focus: '{focus.name}' is a dummy or has no score on a real problem, so enters no test.")
    return focus
