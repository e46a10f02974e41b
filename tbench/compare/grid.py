"""The rows and columns of a comparison, and the results in its cells."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from tbench.model import ClassifierId, ClassifierInfo, ProblemInfo, Setting
from tbench.model_selection.splitters import AcrossDomains, MixedDomains
from tbench.results.record import Result

Value = TypeVar("Value")


class Row(Struct, frozen=True, eq=False):
    """A problem under one setting.

    The rows for all settings of one problem have the same `problem`. Rows that share texts have the same `family`.
    `is_dev_problem` says that its suite sets it aside for development. A row that the user renamed keeps the one it
    was made from as `original`, and has a `whole_name` if the new name replaces the marks of its setting too.
    """

    info: ProblemInfo
    problem: str
    family: str
    setting: Setting = Setting()
    is_dev_problem: bool = False
    original: "Row | None" = None
    whole_name: str = ""

    @property
    def name(self) -> str:
        return self.whole_name or self.info.full_name

    @property
    def stored(self) -> "Row":
        """The row under the name that commands and suites know it by."""
        return self.original or self


class Column(Struct, frozen=True, eq=False):
    """One version of a classifier, under a `name` that no other column has. Its `plain_name` has no marks."""

    name: str
    info: ClassifierInfo
    classifier: ClassifierId
    plain_name: str = ""


CellKey = tuple[Row, Column]


class Grid(Struct, frozen=True):
    """The results that a comparison is made of, arranged by problem and classifier.

    Attributes:
        results: The cells that have results, with one for each of the row's `seeds`, in their order. A shipped or
            imported cell has a single result, on the same cases as the row's other results for at least one seed.
        failures: The cells whose classifier failed, with the kind of the failure.
        shipped: The cells whose result came with the package.
        stale: The cells whose results are stale, with the reason. One on other texts than its row's has no results.
        other_settings: Rows of the same problems that were not asked for. Only curves use their results.
        order_is_chosen: Whether the user named the columns, which then keep that order.
        named: The columns that the user asked to compare. Means and ranks keep to the problems that all these have.
        baseline_rows: The rows for which results are shipped, if the user asked for those.
        is_dev: Whether the user asked for development data alone, so that no row is a test result.
        notes: Sentences that say which stored results were left out, and what else a reader must know.
        folder: The results folder, for the commands that a report offers.
        latex_names: The names of rows and columns that the user gave as LaTeX.
    """

    rows: list[Row]
    columns: list[Column]
    results: dict[CellKey, list[Result]] = {}
    seeds: dict[Row, list[int]] = {}
    failures: dict[CellKey, str] = {}
    shipped: frozenset[CellKey] = frozenset()
    stale: dict[CellKey, str] = {}
    other_settings: list[Row] = []
    order_is_chosen: bool = False
    named: frozenset[Column] = frozenset()
    baseline_rows: frozenset[Row] = frozenset()
    is_dev: bool = False
    notes: tuple[str, ...] = ()
    folder: Path | None = None
    latex_names: frozenset[str] = frozenset()


def paired_rows(rows: Sequence[Row]) -> list[tuple[Row, Row]]:
    """Return each row that was run under `mixed-domains`, with the one that differs from it by `across-domains`."""
    by_setting = {(row.problem, row.setting): row for row in rows}
    return [
        (row, across)
        for row in rows
        if row.setting.protocol == MixedDomains.name
        and (across := by_setting.get((row.problem, replace(row.setting, protocol=AcrossDomains.name))))
    ]


def with_columns(grid: Grid, new: Mapping[Column, Column]) -> Grid:
    """Return the grid with each column replaced by the one that `new` maps it to."""
    return replace(
        grid,
        columns=list(new.values()),
        results=rekeyed(grid.results, new),
        failures=rekeyed(grid.failures, new),
        stale=rekeyed(grid.stale, new),
        shipped=frozenset(rekeyed(dict.fromkeys(grid.shipped), new)),
        named=frozenset(new[column] for column in grid.named),
    )


def with_rows(grid: Grid, new: Mapping[Row, Row]) -> Grid:
    """Return the grid with each row replaced by the one that `new` maps it to."""
    return replace(
        grid,
        rows=[new[row] for row in grid.rows],
        other_settings=[new[row] for row in grid.other_settings],
        seeds={new[row]: seeds for row, seeds in grid.seeds.items() if row in new},
        baseline_rows=frozenset(new[row] for row in grid.baseline_rows if row in new),
        results=on_rows(grid.results, new),
        failures=on_rows(grid.failures, new),
        stale=on_rows(grid.stale, new),
        shipped=frozenset(on_rows(dict.fromkeys(grid.shipped), new)),
    )


def on_rows(cells: Mapping[CellKey, Value], new: Mapping[Row, Row]) -> dict[CellKey, Value]:
    """Return the cells in the rows that `new` maps theirs to. Those of other rows are dropped."""
    return {(new[row], column): value for (row, column), value in cells.items() if row in new}


def rekeyed(cells: Mapping[CellKey, Value], new: Mapping[Column, Column]) -> dict[CellKey, Value]:
    """Return the cells under the columns that `new` maps theirs to. Those of other columns are dropped."""
    return {(row, new[column]): value for (row, column), value in cells.items() if column in new}
