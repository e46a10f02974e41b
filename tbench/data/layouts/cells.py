"""Split text into rows of cells, finding its separator and whether it uses quotation marks.

A table of cells, whatever it was read from, and how its columns are named.

Tables from JSON Lines, a JSON array, or a JSON object of arrays.

Tables from a pandas DataFrame or a Parquet file.
"""

import csv
import json
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from tbench.errors import TbenchError, first_few
from tbench.files import FILE_LIMIT, MEGABYTE, read_bytes
from tbench.terminal import one_line

if TYPE_CHECKING:
    from pandas import DataFrame

SEPARATORS = "\t;|,"  # The comma is last, because prose and decimals are full of commas.
HEADER_WITHIN = 20
_SAMPLE = 200
_OPENING = 1_000_000
_QUOTED_BETWEEN_COMMAS = re.compile(r'(?<![^,\n])"(?:[^"]++|"")*+"(?![^,\n])')
_LINE = re.compile(r".*\n|.+")


class Row(Struct, frozen=True, gc=False):
    """`line` is the one on which the row starts, or its number where there are no lines."""

    line: int
    cells: tuple[str, ...]


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """The lines that are not blank. Only a line feed ends one: U+0085 and U+2028 occur inside published texts."""
    return ((number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip())


def find_separator(text: str, names: Collection[str] = ()) -> str:
    """The separator that shows a header with all these names, or else gives most rows the same width."""
    samples = {separator: _sample(text, separator) for separator in SEPARATORS}
    for separator, rows in samples.items():
        if find_header(rows, names) is not None:
            return separator
    unquoted = _QUOTED_BETWEEN_COMMAS.sub("cell", text[:_OPENING])  # What is inside such a cell separates nothing.
    samples |= {separator: _sample(unquoted, separator) for separator in ";|"}
    fits = {separator: _share_that_fits(rows) for separator, rows in samples.items()}
    return next((separator for separator, fit in fits.items() if fit > 0.8 * max(fits.values())), ",")


def is_regular(text: str, separator: str) -> bool:
    """Whether nearly every row has the same number of cells, as a table has and prose has not."""
    return _share_that_fits(_sample(text, separator)) >= 0.9


def find_header(rows: list[Row], names: Collection[str]) -> int | None:
    """The place of the first row that holds all these names, in any letter case."""
    wanted = {name.casefold() for name in names}
    for place, row in enumerate(rows[:HEADER_WITHIN] if wanted else ()):
        if wanted <= {cell.strip().casefold() for cell in row.cells}:
            return place
    return None


def usual_width(rows: Iterable[Row]) -> int:
    """The commonest number of cells in the rows that have several. Of two as common, it is the one seen first."""
    widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
    return max(widths, key=widths.__getitem__, default=1)


def split_rows(
    text: str, separator: str, origin: object, *, quoted: bool | None = None, exact: bool = False, below: int = 0
) -> list[Row]:
    """The rows that are not blank, `below` a line. Cells are stripped, unless they are wanted `exact`.

    Tab-separated files are as often written with no quoting at all. Unless `quoted` says, the rows show which it is.
    """

    def read(with_quotes: bool) -> list[Row]:
        return list(_rows(text, separator, origin, quoted=with_quotes, exact=exact, below=below))

    if quoted is not None or separator != "\t" or '"' not in text:
        return read(quoted is not False)
    plain = read(False)
    try:
        unwrapped = read(True)
    except TbenchError:
        return plain
    # A cell that truly spans lines falls into ragged pieces without its quotes. A stray quote swallows whole rows.
    width = usual_width(unwrapped)
    more_ragged = _ragged(plain, width) - _ragged(unwrapped, width)
    return plain if 2 * more_ragged < len(plain) - len(unwrapped) else unwrapped


def _ragged(rows: list[Row], width: int) -> int:
    return sum(len(row.cells) != width for row in rows)


def _share_that_fits(rows: list[Row]) -> float:
    width = usual_width(rows)
    return 1 - _ragged(rows, width) / len(rows) if width > 1 else 0


def _sample(text: str, separator: str) -> list[Row]:
    ways = (True, False) if separator == "\t" else (True,)
    samples = (list(islice(_rows(text, separator, "", quoted=way, strict=False), _SAMPLE)) for way in ways)
    return max(samples, key=_share_that_fits)


def _rows(
    text: str, separator: str, origin: object, *, quoted: bool, exact: bool = False, strict: bool = True, below: int = 0
) -> Iterator[Row]:
    csv.field_size_limit(FILE_LIMIT)
    reader = csv.reader(
        (match[0] for match in islice(_LINE.finditer(text), below, None)),
        delimiter=separator,
        skipinitialspace=not exact,
        strict=strict,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
    )
    line = below + 1
    try:
        for cells in reader:
            stripped = tuple(map(str.strip, cells))
            if any(stripped):
                yield Row(line, tuple(cells) if exact else stripped)
            line = below + reader.line_num + 1
    except csv.Error as error:
        raise TbenchError(
            f"{origin}, line {line}: a quotation mark is out of place ({error}). "
            "Put the cell in quotation marks, and double those inside it."
        ) from None


def header_line(text: str, separator: str, names: Collection[str]) -> int:
    """The line of the header: the row that holds these names, or else the first that is no title."""
    rows = _sample(text, separator)
    if (place := find_header(rows, names)) is not None:
        return rows[place].line
    width = usual_width(rows)
    full = (row for row in rows[:HEADER_WITHIN] if len(row.cells) >= width and sum(map(bool, row.cells)) > 1)
    return next((row.line for row in full), 1)


_KINDS = {",": "CSV", "\t": "TSV", ";": "CSV with semicolons", "|": "CSV with bars"}


class Unusable(str):
    """Stands for a value that is no text, such as a list, and says why. It is a fault only if its column is used."""


def text_cell(text: str) -> str:
    try:
        text.encode()
    except UnicodeError:
        return Unusable("holds half of a surrogate pair, which is no character. Remove it")
    return text


class CellTable(Struct, frozen=True):
    """`header` is empty if there is none. `unit` is what a row's number counts.

    Unless it `has_columns` for a user to choose, its form settles which is the text and which the label.
    It `may_lack_header` if its form doesn't say. `class_names` are the file's names for the numbers in a column.
    """

    origin: str
    kind: str
    header: tuple[str, ...]
    rows: list[Row]
    unit: str = "line"
    has_columns: bool = True
    may_lack_header: bool = False
    class_names: dict[str, list[str]] = {}

    @property
    def width(self) -> int:
        return len(self.header) or usual_width(self.rows)

    def where(self, row: Row) -> str:
        return f"{self.origin}, {self.unit} {row.line}"

    def has(self, name: str) -> bool:
        return name.casefold() in map(str.casefold, self.header)

    def column(self, column: str) -> list[str]:
        """Each row's cell in a column, given by its name or its number from 1. `a+b` joins two with a space."""
        parts = [self._cells(place) for place in self.places(column)]
        return parts[0] if len(parts) == 1 else [" ".join(filter(None, cells)) for cells in zip(*parts, strict=True)]

    def places(self, column: str) -> list[int]:
        return [self._place(name.strip()) for name in ([column] if self.has(column) else column.split("+"))]

    def heading(self, place: int) -> str:
        """What to call a column: its name if it has one, or else its number."""
        return (self.header and self.header[place]) or str(place + 1)

    def listing(self) -> str:
        if not any(self.header):
            return f"Its columns have no names, and are numbered from 1 to {self.width}."
        return f"Its columns are: {first_few([one_line(name)[:40] for name in self.header if name], 30)}."

    def _place(self, name: str) -> int:
        found = [place for place, heading in enumerate(self.header) if name and heading.casefold() == name.casefold()]
        if len(found) > 1:
            raise TbenchError(f"{self.origin}: two columns are called '{name}'. Rename one, or give its number.")
        if found:
            return found[0]
        if name.isdecimal() and len(name) < 9 and 1 <= int(name) <= self.width:
            return int(name) - 1
        raise TbenchError(f"{self.origin}: there is no column '{name}'. {self.listing()}")

    def _cells(self, place: int) -> list[str]:
        cells = [row.cells[place] if place < len(row.cells) else "" for row in self.rows]
        for row, cell in zip(self.rows, cells, strict=True):
            if isinstance(cell, Unusable):
                raise TbenchError(f"{self.where(row)}: '{self.heading(place)}' {cell}.")
        return cells


def delimited_table(
    text: str,
    origin: object,
    *,
    header: bool = True,
    names: Collection[str] = (),
    separator: str | None = None,
    exact: bool = False,
) -> CellTable:
    """CSV or TSV. The `names` that the header should hold help to find it under a title.

    The separator is found unless it is given. Cells are stripped unless they are wanted `exact`.
    """
    separator = separator or find_separator(text, names)
    below = header_line(text, separator, names) - 1 if header else 0
    rows = split_rows(text, separator, origin, exact=exact, below=below)
    headings: tuple[str, ...] = ()
    if header and rows:
        headings = tuple(map(str.strip, rows[0].cells))
        rows = _without_header(rows)
    table = CellTable(str(origin), _KINDS.get(separator, "CSV"), headings, rows, may_lack_header=True)
    width = table.width
    for row in rows:
        if any(map(str.strip, row.cells[width:])):
            raise TbenchError(
                f"{table.where(row)}: {len(row.cells)} cells in a table of {width} columns. "
                f"Put text that holds {separator!r} in quotation marks."
            )
    return table


def _without_header(rows: list[Row]) -> list[Row]:
    """Files that were pasted together repeat their header."""

    def folded(row: Row) -> list[str]:
        return [cell.strip().lower() for cell in row.cells]

    header = folded(rows[0])
    return [row for row in rows if row.cells[0].strip().lower() != header[0] or folded(row) != header]


def spaced_table(text: str, origin: object) -> CellTable:
    """Lines in two columns: the first word, and all that follows its space."""
    rows = []
    for number, line in numbered_lines(text):
        word, _, rest = line.lstrip().partition(" ")
        rows.append(Row(number, (word, rest.strip())))
    return CellTable(str(origin), "lines that start with a label", (), rows)


JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
# An object becomes a tuple of pairs, so that a repeated key shows. Numbers stay as they were written.
_DECODER = json.JSONDecoder(object_pairs_hook=tuple, parse_int=str, parse_float=str, parse_constant=lambda _: None)


def json_tables(text: str, origin: object, *, exact: bool = False) -> dict[str, CellTable]:
    """The file's one table under the key '', or each array of rows in its object under its own key.

    A row is an object, whose keys make the header, or an array. Cells are stripped unless they are wanted `exact`.
    """
    if _has_a_value_a_line(text):
        values = ((number, _parse(line, origin, number)) for number, line in numbered_lines(text))
        return {"": _table(values, str(origin), "JSON Lines", "line", exact)}
    whole = _parse(text, origin, 1)
    if isinstance(whole, list):
        return {"": _table(enumerate(whole, 1), str(origin), "JSON", "item", exact)}
    if not isinstance(whole, tuple):
        raise TbenchError(f"{origin}: holds one value, and no rows.")
    if arrays := {key: value for key, value in whole if _is_array_of_rows(value)}:
        return {
            key: _table(enumerate(rows, 1), f"{origin}, '{key}'", "JSON", "item", exact) for key, rows in arrays.items()
        }
    return {"": _table(enumerate(_rows_of_object(whole), 1), str(origin), "JSON", "item", exact)}


def _has_a_value_a_line(text: str) -> bool:
    first, _, rest = text.lstrip().partition("\n")
    try:
        _DECODER.decode(first)
    except (ValueError, RecursionError):
        return False
    return bool(rest) and not rest.isspace()


def _parse(source: str, origin: object, line: int) -> Any:
    try:
        return _DECODER.decode(source)
    except json.JSONDecodeError as error:
        raise TbenchError(f"{origin}, line {line + error.lineno - 1}: not JSON ({error.msg}).") from None
    except RecursionError:
        raise TbenchError(f"{origin}, line {line}: not JSON (nested too deeply).") from None


def _is_array_of_rows(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], list | tuple)


def _rows_of_object(pairs: tuple[tuple[str, Any], ...]) -> list[Any]:
    """An object is one row, or holds a row under each key, or a column under each as pandas writes it."""
    keys, values = [key for key, _ in pairs], [value for _, value in pairs]
    if all(isinstance(value, list) for value in values) and len(set(map(len, values))) == 1:
        return [tuple(zip(keys, cells, strict=True)) for cells in zip(*values, strict=True)]
    if not all(isinstance(value, tuple) for value in values):
        return [pairs]
    if not all(index.isdecimal() for value in values for index, _ in value):
        return values
    rows: dict[str, list[tuple[str, Any]]] = {}
    for key, column in pairs:
        for index, cell in column:
            rows.setdefault(index, []).append((key, cell))
    return [tuple(row) for row in rows.values()]


def _table(values: Iterable[tuple[int, Any]], origin: str, kind: str, unit: str, exact: bool) -> CellTable:
    places: dict[str, int] = {}
    rows = []
    for number, value in values:
        if isinstance(value, list):
            rows.append(Row(number, tuple(_json_cell(item, exact) for item in value)))
        elif isinstance(value, tuple):
            cells: dict[int, str] = {}
            for key, item in value:
                place = places.setdefault(key.strip().lower(), len(places))
                cells[place] = Unusable("is given twice") if place in cells else _json_cell(item, exact)
            rows.append(Row(number, tuple(cells.get(place, "") for place in range(max(cells, default=-1) + 1))))
        else:
            raise TbenchError(f"{origin}, {unit} {number}: a row must be a JSON object or array, with text and label.")
    return CellTable(origin, kind, tuple(places), rows, unit, may_lack_header=not places)


def _json_cell(value: object, exact: bool) -> str:
    if value is None or isinstance(value, bool):
        return "" if value is None else json.dumps(value)
    if not isinstance(value, str):
        return Unusable("must be text or a number")
    return text_cell(value if exact else value.strip())


def frame_table(frame: "DataFrame", origin: str) -> CellTable:
    columns = (column.astype(object).where(column.notna(), None).tolist() for _, column in frame.items())
    return CellTable(
        origin, "a DataFrame", tuple(str(name).strip() for name in frame.columns), _frame_rows(columns), "row"
    )


def parquet_table(path: Path) -> CellTable:
    try:
        import pyarrow
        from pyarrow import parquet
    except ImportError:
        raise TbenchError(f"{path}: reading Parquet needs an extra: pip install 'tbench[parquet]'") from None
    try:
        file = parquet.ParquetFile(pyarrow.BufferReader(read_bytes(path)))
        if sum(file.metadata.row_group(group).total_byte_size for group in range(file.num_row_groups)) > FILE_LIMIT:
            raise TbenchError(f"{path}: unpacked, it is over the limit of {FILE_LIMIT // MEGABYTE} MB.")
        table = file.read(use_threads=False)
        rows = _frame_rows(column.to_pylist() for column in table.columns)
    except (pyarrow.ArrowException, OSError, UnicodeError) as error:
        raise TbenchError(f"{path}: not a whole Parquet file ({error}). Download it again.") from None
    header = tuple(name.strip() for name in table.column_names)
    return CellTable(str(path), "Parquet", header, rows, "row", class_names=_class_names(table.schema.metadata or {}))


def _class_names(metadata: dict[bytes, bytes]) -> dict[str, list[str]]:
    """Hugging Face stores a class as a number, and the names in the file's metadata."""
    try:
        features = json.loads(metadata[b"huggingface"])["info"]["features"]
        return {name.casefold(): list(map(str, each["names"])) for name, each in features.items() if "names" in each}
    except (KeyError, ValueError, TypeError, AttributeError):
        return {}


def _frame_rows(columns: Iterable[list[Any]]) -> list[Row]:
    cells = [list(map(_frame_cell, column)) for column in columns]
    return [Row(number, row) for number, row in enumerate(zip(*cells, strict=True), 1)]


def _frame_cell(value: object) -> str:
    if isinstance(value, str):
        return text_cell(value.strip())
    if value is None or (isinstance(value, float) and value != value):
        return ""
    if isinstance(value, float) and value.is_integer():  # One missing value makes floats of a column of integers.
        return str(int(value))
    return str(value) if isinstance(value, Real) else Unusable("must be text or a number")
