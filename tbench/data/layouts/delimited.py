"""Parse CSV and TSV, finding the separator, the header under any title, and whether quotation marks quote."""

import csv
import re
from collections.abc import Collection, Iterator
from itertools import islice

from tbench.data.layouts.cells import CellTable, Row, usual_width
from tbench.errors import TbenchError
from tbench.files import FILE_LIMIT

SEPARATORS = "\t;|,"  # The comma is last, because prose and decimals are full of commas.
HEADER_WITHIN = 20  # A header is looked for in this many rows.
_SAMPLE_ROWS = 200
_SAMPLE_CHARACTERS = 1_000_000
_KINDS = {",": "CSV", "\t": "TSV", ";": "CSV with semicolons", "|": "CSV with bars"}
_QUOTED_BETWEEN_COMMAS = re.compile(r'(?<![^,\n])"(?:[^"]++|"")*+"(?![^,\n])')
_LINE = re.compile(r".*\n|.+")


def delimited_table(
    text: str,
    origin: object,
    *,
    header: bool = True,
    names: Collection[str] = (),
    separator: str | None = None,
    exact: bool = False,
) -> CellTable:
    """Parse CSV or TSV into a table. Raise an error if a row has more cells than there are columns.

    The `names` that the header should hold help to find it under a title. The separator is found unless it is given.
    Cells are stripped of white space unless they are wanted `exact`.
    """
    separator = separator or find_separator(text, names)
    skip_lines = _header_line(text, separator, names) - 1 if header else 0
    rows = split_rows(text, separator, origin, exact=exact, skip_lines=skip_lines)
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


def split_rows(
    text: str, separator: str, origin: object, *, quoted: bool | None = None, exact: bool = False, skip_lines: int = 0
) -> list[Row]:
    """Return the rows that are not blank. Cells are stripped of white space unless they are wanted `exact`.

    Tab-separated files are often written with no quoting at all. Unless `quoted` says, their rows show which it is.
    """

    def parse(with_quotes: bool) -> list[Row]:
        return list(_parse_rows(text, separator, origin, quoted=with_quotes, exact=exact, skip_lines=skip_lines))

    if quoted is not None:
        return parse(quoted)
    if separator != "\t" or '"' not in text:
        return parse(with_quotes=True)
    plain_rows = parse(with_quotes=False)
    try:
        quoted_rows = parse(with_quotes=True)
    except TbenchError:
        return plain_rows
    # A cell that truly spans lines falls into ragged pieces without its quotes. A stray quote swallows whole rows.
    width = usual_width(quoted_rows)
    extra_ragged = _count_ragged(plain_rows, width) - _count_ragged(quoted_rows, width)
    extra_rows = len(plain_rows) - len(quoted_rows)
    return plain_rows if extra_ragged < extra_rows / 2 else quoted_rows


def find_separator(text: str, names: Collection[str] = ()) -> str:
    """Return the separator that shows a header with all these names, or else that gives most rows the same width."""
    samples = {separator: _sample_rows(text, separator) for separator in SEPARATORS}
    for separator, rows in samples.items():
        if _row_with_names(rows, names):
            return separator
    # A semicolon or a bar inside a quoted cell of a comma-separated file separates nothing.
    without_quoted = _QUOTED_BETWEEN_COMMAS.sub("cell", text[:_SAMPLE_CHARACTERS])
    samples |= {separator: _sample_rows(without_quoted, separator) for separator in ";|"}
    shares = {separator: _regular_share(rows) for separator, rows in samples.items()}
    return next((separator for separator, share in shares.items() if share > 0.8 * max(shares.values())), ",")


def is_regular(text: str, separator: str) -> bool:
    """Return whether nearly every row has the same number of cells, as a table has and prose has not."""
    return _regular_share(_sample_rows(text, separator)) >= 0.9


def _header_line(text: str, separator: str, names: Collection[str]) -> int:
    """Return the line of the header, which is the row that holds these names, or else the first that is no title."""
    rows = _sample_rows(text, separator)
    if row := _row_with_names(rows, names):
        return row.line
    width = usual_width(rows)
    full_rows = (row for row in rows[:HEADER_WITHIN] if len(row.cells) >= width and sum(map(bool, row.cells)) > 1)
    return next((row.line for row in full_rows), 1)


def _row_with_names(rows: list[Row], names: Collection[str]) -> Row | None:
    """Return the first row near the top that holds all these names, in any letter case."""
    if wanted := {name.casefold() for name in names}:
        for row in rows[:HEADER_WITHIN]:
            if wanted <= {cell.strip().casefold() for cell in row.cells}:
                return row
    return None


def _without_header(rows: list[Row]) -> list[Row]:
    """Remove the first row and every copy of it, because files that were pasted together repeat their header."""

    def folded(row: Row) -> list[str]:
        return [cell.strip().lower() for cell in row.cells]

    header = folded(rows[0])
    # Comparing the first cell alone is quicker, and settles nearly every row.
    return [row for row in rows if row.cells[0].strip().lower() != header[0] or folded(row) != header]


def _sample_rows(text: str, separator: str) -> list[Row]:
    """Return the first rows, parsed leniently. Tabs are tried with and without quoting, and the more regular wins."""
    quotings = (True, False) if separator == "\t" else (True,)
    parses = (_parse_rows(text, separator, "", quoted=quoted, strict=False) for quoted in quotings)
    return max((list(islice(rows, _SAMPLE_ROWS)) for rows in parses), key=_regular_share)


def _regular_share(rows: list[Row]) -> float:
    """Return the share of the rows that have the usual width, or 0 if there is only one column."""
    width = usual_width(rows)
    return 1 - _count_ragged(rows, width) / len(rows) if width > 1 else 0


def _count_ragged(rows: list[Row], width: int) -> int:
    return sum(len(row.cells) != width for row in rows)


def _parse_rows(
    text: str,
    separator: str,
    origin: object,
    *,
    quoted: bool,
    exact: bool = False,
    strict: bool = True,
    skip_lines: int = 0,
) -> Iterator[Row]:
    csv.field_size_limit(FILE_LIMIT)
    reader = csv.reader(
        (match[0] for match in islice(_LINE.finditer(text), skip_lines, None)),
        delimiter=separator,
        skipinitialspace=not exact,
        strict=strict,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
    )
    line = skip_lines + 1
    try:
        for cells in reader:
            stripped = tuple(map(str.strip, cells))
            if any(stripped):
                yield Row(line, tuple(cells) if exact else stripped)
            line = skip_lines + reader.line_num + 1
    except csv.Error as error:
        raise TbenchError(
            f"{origin}, line {line}: a quotation mark is out of place ({error}). "
            "Put the cell in quotation marks, and double those inside it."
        ) from None
