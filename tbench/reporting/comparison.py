"""`Comparison`, the object through which users print a report, save it, or read its numbers."""

import json
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from tbench.compare.analysis import Analysis
from tbench.compare.columns import find_column, tuned_versions
from tbench.compare.grid import CellKey, Column, Grid, on_rows, rekeyed
from tbench.compare.renaming import Renames, renamed
from tbench.compare.scores import ScoreTable, Unit, score_table
from tbench.errors import TbenchError, suggest
from tbench.metrics import OFFICIAL
from tbench.naming import UNTUNED, parse_classifier_name
from tbench.options import OVERWRITE, PATH, TEXT, check_argument, refuse_unknown_keywords
from tbench.output import write_output
from tbench.reporting.blocks import Table
from tbench.reporting.citations import bibliography
from tbench.reporting.cost import notify_of_commands
from tbench.reporting.data import as_csv, as_json, cost_as_csv
from tbench.reporting.document import Document
from tbench.reporting.html import as_page
from tbench.reporting.images import image, notify_of_missing_glyphs
from tbench.reporting.page import PageRequest, as_interactive_page
from tbench.reporting.text import as_markdown, as_terminal
from tbench.results import experiment
from tbench.results.record import Result

if TYPE_CHECKING:
    import pandas


_FORMATS = ("table", "markdown", "csv", "json", "latex", "html")


class Comparison:
    """A comparison of classifiers on a set of problems: their scores and ranks, the tests, and a verdict.

    `tbench.report` and `Results.compare` return one, and their arguments choose what it holds. Don't construct it
    directly. Printing it gives the report as plain text, and a notebook shows it with its figures and methods.

    Methods
    -------
    render(format="table")
        Return the report as text in one format.
    to_dict()
        Return the verdict and all the statistics.
    to_frame()
        Return the scores as a pandas DataFrame.
    save(folder, overwrite=False)
        Write the tables, figures and methods for a paper.

    Examples
    --------
    >>> import tbench
    >>> comparison = tbench.report(["markov", "svm"], ["FEDS", "WY"], baselines=True)
    >>> [classifier["name"] for classifier in comparison.to_dict()["classifiers"]]
    ['svm', 'markov']
    """

    def __init__(
        self,
        grid: Grid,
        given_scores: dict[CellKey, float] | None = None,
        request: PageRequest | None = None,
        inputs: Sequence[Path] = (),
        *,
        metric: str = OFFICIAL,
        unit: Unit = "case",
        lower_is_better: bool = False,
        alpha: float = 0.05,
        focus: str | None = None,
        equivalence: float | None = None,
        rename: Renames | None = None,
        rename_latex: Renames | None = None,
        label_prefix: str = "",
        title: str | None = None,
        times: bool = False,
        details: bool = False,
        published: bool = False,
        transpose: bool = False,
    ) -> None:
        # `given_scores` come from a file of scores, and `inputs` are the files that `save` must never replace.
        if published and not any(row.info.published for row in grid.rows):
            raise TbenchError("--published has no effect, since none of these problems lists a published figure.")
        if not re.fullmatch(r"[A-Za-z0-9_.:-]*", label_prefix):
            raise TbenchError(f"--label-prefix takes ASCII letters, digits and any of -_.: but not '{label_prefix}'.")
        renaming = renamed(grid, rename or {}, rename_latex or {})
        names = {new: _name_for_command(old, grid.columns) for old, new in renaming.columns.items()}
        grid = renaming.grid
        focused = _find_focus(focus, renaming.columns) if focus else None
        if focused:
            grid = replace(grid, named=grid.named | {focused})
        if given_scores is None:
            table = score_table(grid, metric, unit)
        else:
            scores = on_rows(rekeyed(given_scores, renaming.columns), renaming.rows)
            table = ScoreTable(grid, scores, lower_is_better=lower_is_better)
        if focused and focused not in table.ranked:
            raise TbenchError(f"--focus: '{focused.name}' is a dummy, or has no score that can enter a test.")
        if equivalence and alpha >= 0.5:
            raise TbenchError("--equivalence makes one-sided tests, so it needs an --alpha below 0.5.")
        analysis = Analysis(table, alpha, focused, equivalence)
        self._document = Document(analysis, title, times, details, published, transpose, label_prefix)
        self._request = replace(request or PageRequest(), names=names)
        self._grid = grid
        self._inputs = [path.absolute() for path in inputs]
        self._rendered: dict[str, str] = {}
        if times:
            notify_of_commands(table.timing)

    def __repr__(self) -> str:
        return self.render()

    def _repr_html_(self) -> str:
        return as_page(self._document.illustrated(), whole_page=False)

    def to_frame(self) -> "pandas.DataFrame":
        """Return the scores as a table.

        Returns
        -------
        pandas.DataFrame
            A row for each problem and a column for each classifier, or the reverse if the comparison was made with
            `transpose=True`. A metric's values are not rounded or turned into percentages, and are means over the
            seeds. A missing or failed result is NaN.

        Examples
        --------
        >>> import tbench
        >>> comparison = tbench.report(["markov", "svm"], ["FEDS", "WY"], baselines=True)
        >>> print(comparison.to_frame().loc["FEDS", "svm"].round(3))
        0.881
        """
        import pandas

        table = self._document.analysis.table
        rows = table.grid.rows
        columns = {column.name: [table.scores.get((row, column)) for row in rows] for column in table.columns}
        frame = pandas.DataFrame(columns, index=pandas.Index([row.name for row in rows], name="problem"), dtype=float)
        return frame.T if self._document.transpose else frame

    def to_dict(self) -> dict[str, Any]:
        """Return the verdict and all the statistics, as `tbench report --format json` prints them.

        Returns
        -------
        dict
            Plain Python values, which are not rounded. The main keys are these:

            - "verdict": the paragraph with which the report begins.
            - "classifiers": the ranked classifiers, best first, each with its "name", "mean_score" and "mean_rank".
            - "mean_accuracy": their plain accuracy on the same problems, by name, whatever the "metric".
            - "problems": each problem's "name", with its "scores", "sd" and "ranks" by classifier.
            - "pairs": the Wilcoxon signed-rank tests across problems, with Holm-corrected p-values as "holm_p".
            - "friedman" and "critical_difference": Friedman's and Nemenyi's tests, or None if there are none.
            - "within": each problem's confidence intervals, paired tests and confusion matrices.
            - "by_class": with `details=True`, the "precision", "recall", "f1" and "support" of each "problem",
              "classifier" and "label".
            - "cost" and "timed_on": with `times=True`, each classifier's times and memory, and the one machine that
              they come from.
            - "transfer": each classifier's "mixed" and "across" scores and its "loss", on each "problem" that has been
              run under both protocols for domains, with the loss's "interval" and the scores in the "domains".
            - "equivalence": with a margin, each pair "a" and "b", the interval of a's lead from "low" to "high",
              whether they are "equivalent", and the "finding". "equivalence_within" has the same for each "problem".
            - "null_verdicts": whether each classifier is above chance on each null problem.
            - "notes": what the comparison leaves out, and any cautions.

        Examples
        --------
        >>> import tbench
        >>> data = tbench.report(["markov", "svm"], ["FEDS", "WY"], baselines=True).to_dict()
        >>> [(pair["first"], pair["second"], pair["wins"], pair["finding"]) for pair in data["pairs"]]
        [('svm', 'markov', 2, 'no evidence')]
        """
        data: dict[str, Any] = json.loads(self.render("json"))
        return data

    @refuse_unknown_keywords
    def render(self, format: str = "table") -> str:
        """Return the report as text, as `tbench report --format` prints it.

        Parameters
        ----------
        format : {"table", "markdown", "csv", "json", "latex", "html"}, default="table"
            "table" is plain text for a terminal. It holds the verdict, the scores and the tests, and so do "markdown"
            and "latex". "csv" holds the scores and any times, and "json" is `to_dict` as text. "html" is an
            interactive page, with figures and methods, that needs no network.

        Returns
        -------
        str
            The report, which ends with a newline.

        Raises
        ------
        TbenchError
            If the format is unknown.

        Examples
        --------
        >>> import tbench
        >>> comparison = tbench.report(["markov", "svm"], ["FEDS", "WY"], baselines=True)
        >>> comparison.render("markdown").splitlines()[6]
        '| FEDS | exact | 76.1 (2) | **88.1** (1) |'
        """
        if check_argument("format", TEXT, format) not in _FORMATS:
            raise TbenchError(f"Unknown format '{format}'. {suggest(format, _FORMATS)}")
        if format not in self._rendered:
            self._rendered[format] = self._render(format)
        return self._rendered[format]

    @refuse_unknown_keywords
    def save(self, folder: str | os.PathLike[str], overwrite: bool = False) -> list[Path]:
        """Write the tables, figures and methods for a paper, as `tbench report --output` does.

        The folder gets the tables, methods and appendix as LaTeX, `references.bib`, each figure as PDF and SVG, the
        whole report as HTML, Markdown and JSON, and `scores.csv`. Unless the scores came from a file, it also gets
        `experiment.yaml`, from which `tbench reproduce` runs the trials again.

        Parameters
        ----------
        folder : str or path-like
            The folder to write in. It is created if it doesn't exist. Files that an earlier report wrote there, and
            that this one doesn't have, are removed unless they were edited.
        overwrite : bool, default=False
            Whether to replace a file that tbench didn't write, or one that has been edited since. The comparison's
            own file of scores is never replaced.

        Returns
        -------
        list of pathlib.Path
            The paths of the report's files.

        Raises
        ------
        TbenchError
            If a file is in the way that may not be replaced. Nothing is written in that case.

        Examples
        --------
        >>> import tbench
        >>> paths = tbench.report(["markov", "svm"], ["FEDS", "WY"], baselines=True).save("paper")
        >>> [path.name for path in paths if path.suffix == ".md"]
        ['methods.md', 'appendix.md', 'report.md']
        """
        folder, overwrite = Path(check_argument("folder", PATH, folder)), OVERWRITE.check(overwrite)
        files = {name: text.encode() for name, text in self._text_files(folder).items()}
        for figure in self._document.figures:
            files |= {f"{figure.name}.{kind}": image(figure, kind) for kind in ("pdf", "svg")}
        write_output(folder, "report", files, inputs=self._inputs, overwrite=overwrite)
        if self._document.figures:
            drawn = self._document.analysis.within.values() if self._document.heat_maps else ()
            names = [*(column.name for column in self._grid.columns), *(row.name for row in self._grid.rows)]
            notify_of_missing_glyphs([*names, *(label for problem in drawn for label in problem.classes)])
        return [folder / name for name in files]

    def _render(self, format: str) -> str:
        document = self._document
        if format == "json":
            return as_json(document)
        if format == "csv":
            return as_csv(document.analysis.table, document.transpose, document.times)
        if format == "html":
            return as_interactive_page(document, self._request)
        if format == "latex":
            return document.as_latex(document.printed(compact=True))
        if format == "markdown":
            return as_markdown(document.printed())
        return as_terminal(document.printed())

    def _text_files(self, folder: Path) -> dict[str, str]:
        """Return the name and contents of each file that `save` writes, apart from the figures."""
        document, grid = self._document, self._grid
        texts = {
            "summary.tex": document.as_latex(document.summary),
            "scores.tex": document.as_latex([document.scores(compact=True), *document.published_tables]),
            "tests.tex": document.as_latex([document.verdict, *document.tests]),
            "problems.tex": document.as_latex(block for block in document.problem_blocks if isinstance(block, Table)),
            "figures.tex": document.as_latex(document.figures),
            "methods.tex": document.as_latex(document.methods),
            "methods.md": as_markdown(document.methods, citations=True),
            "appendix.tex": document.as_latex(document.appendix),
            "appendix.md": as_markdown(document.appendix, citations=True),
            "references.bib": bibliography(document.analysis.table, [*document.methods, *document.appendix]),
            "report.md": as_markdown(document.illustrated()),
            "report.html": self.render("html"),
            "report.json": self.render("json"),
            "scores.csv": as_csv(document.analysis.table, document.transpose),
        }
        if document.cost_tables:
            texts |= {
                "cost.tex": document.as_latex(document.cost_tables),
                "cost.csv": cost_as_csv(document.analysis.table),
            }
        if document.transfer_tables:
            texts["transfer.tex"] = document.as_latex(document.transfer_tables)
        if grid.results:
            texts[experiment.FILE_NAME] = experiment.manifest(self._results(), folder)
        return texts

    def _results(self) -> list[Result]:
        """Return the results behind the tables and curves as they were stored: by case, whatever the unit."""
        grid = self._grid
        cells = ((row, column) for row in [*grid.rows, *grid.other_settings] for column in grid.columns)
        return [result for cell in cells for result in grid.results.get(cell, ())]


def _find_focus(given: str, new_columns: dict[Column, Column]) -> Column:
    """Return the classifier that `--focus` names, by its name either after or before any renaming."""
    columns = list(new_columns.values())
    if not any(column.name in (given, parse_classifier_name(given).name) for column in columns):
        with suppress(TbenchError):
            return new_columns[find_column(given, list(new_columns))]
    return find_column(given, columns)


def _name_for_command(column: Column, columns: Sequence[Column]) -> str:
    """Return the name by which `-c` chooses this column and no other."""
    has_tuned = not column.classifier.tuning and tuned_versions(column, columns)
    return column.plain_name + UNTUNED if has_tuned else column.name
