"""The rows and columns of a comparison, and the results in its cells."""

from msgspec import Struct

from tbench.model import Card, ClassifierId, Setting
from tbench.plugins.identity import About
from tbench.results.record import Result


class Row(Struct, frozen=True, eq=False):
    """A problem under one setting. All settings of a problem share a `problem`, and related problems a `family`."""

    card: Card
    problem: str
    family: str
    setting: Setting = Setting()

    @property
    def name(self) -> str:
        return self.card.full_name


class Column(Struct, frozen=True, eq=False):
    """One version of a classifier. Its `name` is unlike any other column's."""

    name: str
    about: About
    classifier: ClassifierId


CellKey = tuple[Row, Column]


class Grid(Struct, frozen=True):
    """A cell holds a result for each of its row's `seeds`, in their order, or the kind of a failure, or nothing.

    A shipped or imported cell holds one result, on the same cases as the row's results for at least one seed.
    `other_settings` are rows of the same problems that were not asked for: they have results, for curves alone.
    """

    rows: list[Row]
    columns: list[Column]
    results: dict[CellKey, list[Result]] = {}
    seeds: dict[Row, list[int]] = {}
    failures: dict[CellKey, str] = {}
    shipped: frozenset[CellKey] = frozenset()
    other_settings: list[Row] = []
    order_is_chosen: bool = False
    notes: tuple[str, ...] = ()
