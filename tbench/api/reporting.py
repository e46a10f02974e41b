"""`tbench.report`."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from tbench.api.arguments import Name, as_names, as_numbers
from tbench.api.comparison import Comparison
from tbench.comparison.grid import CellKey, Column, Grid, Row
from tbench.comparison.renaming import Renames
from tbench.comparison.score_table import Unit
from tbench.comparison.scores_file import read_score_file
from tbench.comparison.selection import from_folder, narrowed
from tbench.errors import TbenchError
from tbench.model import ClassifierId
from tbench.rendering.report.explorer import Request


def report(
    classifiers: str | Iterable[str] = (),
    problems: Name | Iterable[Name] = (),
    *,
    suite: str | Iterable[str] = (),
    results: Name | None = None,
    scores: Name | None = None,
    metric: str | None = None,
    unit: Unit | None = None,
    alpha: float = 0.05,
    focus: str | None = None,
    seed: int | Iterable[int] | None = None,
    dev: bool = False,
    baselines: bool = False,
    published: bool = False,
    lower_is_better: bool = False,
    rename: Renames | None = None,
    title: str | None = None,
    transpose: bool = False,
    times: bool = False,
    details: bool = False,
    encoding: str | None = None,
) -> Comparison:
    """Compare stored results, or a table of `scores`, as `tbench report` does. The arguments are its options."""
    columns, suites, rows, seeds = as_names(classifiers), as_names(suite), as_names(problems), as_numbers("seed", seed)
    shown: dict[str, Any] = {"alpha": alpha, "focus": focus, "rename": rename, "title": title, "transpose": transpose}
    of_results: dict[str, Any] = {"published": published, "times": times, "details": details}
    if scores is not None:
        chosen = {"results": results, "suite": suites, "seed": seeds, "dev": dev, "baselines": baselines}
        _refuse("with --scores", **chosen, **of_results, metric=metric, unit=unit)
        grid, given = _given_scores(Path(scores), encoding)
        request = Request(["--scores", Path(scores).name, *_flags(lower_is_better=lower_is_better)])
        grid = narrowed(grid, columns, rows)
        return Comparison(grid, given, request, [Path(scores)], lower_is_better=lower_is_better, **shown)

    _refuse("without --scores", lower_is_better=lower_is_better, encoding=encoding)
    if dev:
        _refuse("with --dev, since no such results are shipped", baselines=baselines)
    grid = from_folder(Path(results or "results"), columns, suites, rows, seeds, baselines, dev)
    seed_option = ["--seed", *map(str, seeds)] if seeds else []
    request = Request([*_flags(baselines=baselines, dev=dev), *seed_option], whole_suites=not rows)
    return Comparison(grid, None, request, metric=metric or "accuracy", unit=unit or "case", **shown, **of_results)


def _given_scores(path: Path, encoding: str | None) -> tuple[Grid, dict[CellKey, float]]:
    read = read_score_file(path, encoding)
    rows = [Row(card, card.name, card.family or card.name) for card in read.cards]
    columns = [Column(about.name, about, ClassifierId(about.name)) for about in read.abouts]
    return Grid(rows, columns), {(rows[row], columns[column]): score for (row, column), score in read.scores.items()}


def _flags(**options: object) -> Sequence[str]:
    """Those that are given, as the command line spells them."""
    return [f"--{name.replace('_', '-')}" for name, value in options.items() if value]


def _refuse(situation: str, **options: object) -> None:
    if given := _flags(**options):
        raise TbenchError(f"{given[0]} has no effect {situation}. Leave it out.")
