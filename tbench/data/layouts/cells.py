"""Hold a table as rows of text cells, whatever it was read from, and look up its columns by name or number."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from numbers import Real
from pathlib import Path
from typing import AnyStr, cast

from msgspec import Struct

from tbench.errors import TbenchError, first_few
from tbench.files import decode, read_unpacked_bytes
from tbench.terminal import one_line

ROW_LIMIT = 5_000_000
LINE_LIMIT = 5 * ROW_LIMIT  # A row may span lines.


class Row(Struct, frozen=True, gc=False):
    """A row's cells. `line` is the line on which it starts, or its number if the format has no lines."""

    line: int
    cells: tuple[str, ...]


class Unusable(str):
    """A cell whose value is no text, such as a list. The string says why. It is an error only in a used column."""


class CellTable(Struct, frozen=True):
    """A table of text cells.

    Attributes:
        origin: Where the table came from, for messages.
        kind: Its format, as messages name it.
        header: The names of the columns. It is empty if there is no header.
        rows: The rows of data, which may be shorter than the header.
        unit: What a row's number counts, such as a line or an item.
        has_columns: Whether a user can choose columns. If not, the format settles which is the text and the label.
        may_lack_header: Whether the format leaves it open if the first row is a header.
        class_names: The file's own names for the numbers in a column, by the column's name in lower case.
        roles: The columns that the format itself marks as the text or the label, by their roles.
        left_out: What the file holds beside the table, each as the arguments of `ReadSummary.leave_out`.
    """

    origin: str
    kind: str
    header: tuple[str, ...]
    rows: list[Row]
    unit: str = "line"
    has_columns: bool = True
    may_lack_header: bool = False
    class_names: dict[str, list[str]] = {}
    roles: dict[str, str] = {}
    left_out: list[tuple[str, str, str]] = []

    @property
    def width(self) -> int:
        """The number of columns."""
        return len(self.header) or usual_width(self.rows)

    def has(self, name: str) -> bool:
        """Return whether a column has this name, in any letter case."""
        return name.casefold() in map(str.casefold, self.header)

    def column(self, column: str) -> list[str]:
        """Return each row's cell in a column, given by its name or its number from 1. `a+b` joins two with a space."""
        parts = [self._text_cells(index) for index in self.indices(column)]
        return parts[0] if len(parts) == 1 else [" ".join(filter(None, cells)) for cells in zip(*parts, strict=True)]

    def indices(self, column: str) -> list[int]:
        """Return the index from 0 of each column that `column` names. Raise an error if one is absent or ambiguous."""
        names = [column] if self.has(column) else column.split("+")
        return [self._index(name.strip()) for name in names]

    def cells_at(self, index: int) -> Iterator[str]:
        """Yield the cell at this index in each row that is long enough, even if it is unusable."""
        return (row.cells[index] for row in self.rows if index < len(row.cells))

    def heading(self, index: int) -> str:
        """Return a column's name if it has one, or else its number from 1."""
        return (self.header and self.header[index]) or str(index + 1)

    def where(self, row: Row) -> str:
        """Return a row's place for a message, such as "a.csv, line 3"."""
        return f"{self.origin}, {self.unit} {row.line}"

    def listing(self) -> str:
        """Return a sentence that lists the columns."""
        if not any(self.header):
            return f"Its columns have no names, and are numbered from 1 to {self.width}."
        return f"Its columns are: {first_few([one_line(name)[:40] for name in self.header if name], 30)}."

    def _index(self, name: str) -> int:
        found = [index for index, heading in enumerate(self.header) if name and heading.casefold() == name.casefold()]
        if len(found) > 1:
            raise TbenchError(f"{self.origin}: two columns are called '{name}'. Rename one, or give its number.")
        if found:
            return found[0]
        if name.isdecimal() and len(name) < 9 and 1 <= int(name) <= self.width:
            return int(name) - 1
        raise TbenchError(f"{self.origin}: there is no column '{name}'. {self.listing()}")

    def _text_cells(self, index: int) -> list[str]:
        cells = [row.cells[index] if index < len(row.cells) else "" for row in self.rows]
        for row, cell in zip(self.rows, cells, strict=True):
            if isinstance(cell, Unusable):
                raise TbenchError(f"{self.where(row)}: '{self.heading(index)}' {cell}.")
        return cells


def usual_width(rows: Iterable[Row]) -> int:
    """Return the commonest number of cells in the rows that have several. A tie goes to the one seen first."""
    widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
    return max(widths, key=lambda width: widths[width], default=1)


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """Yield each line that is not blank, with its number from 1.

    Only a line feed ends a line, because U+0085 and U+2028 occur inside published texts.
    """
    return ((number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip())


def value_cell(value: object) -> str:
    """Return the cell for a value from a format that has types. A missing value is empty, and 1.0 is `1`."""
    if isinstance(value, str):
        return text_cell(value.strip())
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, float) and value.is_integer():  # Spreadsheets store every number as a float.
        return str(int(value))
    if isinstance(value, Real):
        return str(value)
    if isinstance(value, list | tuple | set | frozenset) or getattr(value, "ndim", 0) == 1:
        return list_cell([value_cell(item) for item in islice(cast(Iterable[object], value), 2)])
    return Unusable("must be text or a number")


def list_cell(items: list[str]) -> str:
    """Return the cell for a list that starts with these items. A list of one value is that value."""
    if len(items) > 1:
        return Unusable("is a list, and tbench doesn't support several labels, or several texts, in a row")
    return items[0] if items else ""


def text_cell(text: str) -> str:
    """Return the cell for a string that was not decoded from bytes, and so may not be Unicode."""
    try:
        text.encode()
    except UnicodeError:
        return Unusable("holds half of a surrogate pair, which is no character. Remove it")
    return text


# The limit of rows, which each format checks before it builds any


def check_row_count(rows: int, origin: object) -> None:
    """Raise an error if a table of so many rows is over the limit."""
    if rows > ROW_LIMIT:
        raise TbenchError(f"{origin}: it is over the limit of {ROW_LIMIT:,} rows. Give a sample of them.")


def check_line_count(text: str, origin: object) -> None:
    """Raise an error if a text with a row on each line is over the limit of rows."""
    check_row_count(count_lines(text, origin), origin)


def read_table_text(path: Path, encoding: str | None) -> str:
    """Return the text of a file that may be packed. Its lines are counted first, since decoding takes far longer."""
    data = read_unpacked_bytes(path)
    count_lines(data, path)
    return decode(data, path, encoding)


def count_lines(text: AnyStr, origin: object) -> int:
    """Return the number of lines. Raise an error if they are too many for any table."""
    line_end = "\n" if isinstance(text, str) else b"\n"
    lines = text.count(line_end) + (not text.endswith(line_end))
    if lines > LINE_LIMIT:
        raise TbenchError(
            f"{origin}: with {lines:,} lines, it is over the limit of {ROW_LIMIT:,} rows in {LINE_LIMIT:,} lines. "
            "Give a sample of them."
        )
    return lines
