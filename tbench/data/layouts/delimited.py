"""Parse CSV and TSV, finding the separator, the header under any title, and whether quotation marks quote."""

import csv
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import islice, pairwise
from typing import TYPE_CHECKING

from tbench import shell
from tbench.data.layouts.cells import ROW_LIMIT, CellTable, Row, check_row_count, count_lines, usual_width
from tbench.errors import TbenchError
from tbench.files import FILE_LIMIT
from tbench.model import ReadOptions

if TYPE_CHECKING:
    from _csv import Reader

SEPARATORS = "\t;|,"  # The comma is last, because prose and decimals are full of commas.
HEADER_WITHIN = 20  # A header is looked for in this many rows.
NO_QUOTE = "none"
_UNUSUAL_SEPARATORS = "@#~^=$§¦\x01\x1f"  # These are offered, and never taken unasked.
_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}
_SAMPLE_ROWS = 200
_SAMPLE_LINES = 100_000
_SAMPLE_CHARACTERS = 1_000_000
_KINDS = {",": "CSV", "\t": "TSV", ";": "CSV with semicolons", "|": "CSV with bars"}
_QUOTED_BETWEEN_COMMAS = re.compile(r'(?<![^,\n])"(?:[^"]++|"")*+"(?![^,\n])')
_LINE = re.compile(r".*\n|.+")


class _MisreadError(TbenchError):
    """Raised when the rows don't fit the separator or the quotation mark. Others may fit."""


class _JoinedRowsError(_MisreadError):
    """Raised when a quoted cell holds what look like rows, although it may be one text."""


# A user's table, under --delimiter and --quote


def read_delimited(
    text: str, origin: object, options: ReadOptions, names: Collection[str] = (), separator: str | None = None
) -> CellTable:
    """Parse a user's CSV or TSV. If another separator or quotation mark would fit, raise an error that offers it.

    `separator` is taken if the options give none.
    """
    given, quote = given_dialect(options)
    separator = given or separator or find_separator(text, names, quote)
    may_ask = not options.read_as
    if may_ask and not given and (unusual := unusual_separator(text)) and _splits_prose(text, separator, names):
        advice = f"Add --delimiter {_spelt(unusual)} to read it so."
        if is_regular(text, separator):
            advice += f" If {separator!r} separates them, add --delimiter {_spelt(separator)} instead."
        raise TbenchError(f"{origin}: its cells seem to be separated by {unusual!r}. {advice}")
    if may_ask and not quote and _needs_single_quotes(text, separator):
        raise TbenchError(
            f"{origin}: its cells seem to be in single quotation marks. Add --delimiter {_spelt(separator)} "
            f"""--quote "'" to read it so. If those marks are part of the text, add --quote {_spelt('"')} instead."""
        )

    def read(separator: str, quote: str | None) -> CellTable:
        return delimited_table(
            text, origin, header=not options.no_header, names=names, separator=separator, quote=quote
        )

    proviso = ""
    try:
        return read(separator, quote)
    except _MisreadError as error:
        fault = str(error)
        if isinstance(error, _JoinedRowsError):
            if not may_ask:
                return read(separator, '"')
            proviso = f""" If those lines are one text, add --quote {_spelt('"')} to say so."""
    for other_separator, other_quote in _regular_dialects(text, given, quote):
        with suppress(_MisreadError):
            read(other_separator, other_quote)
            offer = f"--quote {_spelt(other_quote)}" if other_quote != '"' else ""
            offer = offer if other_separator == separator else f"--delimiter {_spelt(other_separator)} {offer}".strip()
            if offer:
                raise TbenchError(f"{fault} Or add {offer} to read the file as it is.{proviso}")
    raise TbenchError(fault + proviso)


def given_dialect(options: ReadOptions) -> tuple[str | None, str | None]:
    """Return the separator and the quotation mark that the options give. Raise an error if they can't be used."""
    separator, quote = options.delimiter, options.quote
    if separator is not None:
        separator = _SEPARATOR_NAMES.get(separator.lower(), separator)
        if len(separator) != 1 or separator in "\r\n":
            raise TbenchError(f"--delimiter must be one character, or tab or space, and not {separator!r}.")
    if quote is not None:
        quote = NO_QUOTE if quote.lower() == NO_QUOTE else quote
        if quote != NO_QUOTE and (len(quote) != 1 or quote.isspace() or quote in SEPARATORS):
            raise TbenchError(f"--quote must be one character that separates no cells, or none, and not {quote!r}.")
    if separator == (quote or '"'):
        raise TbenchError(
            f"{separator!r} can't both separate cells and quote them. Give another --delimiter or --quote."
        )
    return separator, quote


def unusual_separator(text: str) -> str | None:
    """Return a character such as `@` if it stands between the text and what may be a label on nearly every line."""
    lines = [line for match in islice(_LINE.finditer(text), _SAMPLE_ROWS) if (line := match[0].strip())]
    first_words = len({line.partition(" ")[0] for line in lines})
    for separator in _UNUSUAL_SEPARATORS:
        rows = [line.split(separator) for line in lines if line.count(separator) == 1]
        if len(rows) < max(4, 0.9 * len(lines)):
            continue
        for cells in zip(*rows, strict=True):
            labels = set(cells)
            are_plain = all(re.fullmatch(r"\s*[\w+-][\w +.-]{0,40}", label) for label in labels)
            if are_plain and 1 < len(labels) <= len(rows) / 2 and not 1 < first_words <= len(labels):
                return separator
    return None


def _splits_prose(text: str, separator: str, names: Collection[str]) -> bool:
    """Return whether the separator shows no table, or stands before a space every time, as punctuation does."""
    rows = _sample_rows(text, separator)
    if _row_with_names(rows, names):
        return False
    is_punctuation = separator in ",;" and not re.search(rf"{separator}\S", text[:_SAMPLE_CHARACTERS])
    return is_punctuation or _regular_share(rows) < 0.9


def _needs_single_quotes(text: str, separator: str) -> bool:
    """Return whether single quotation marks, unlike double ones or none, make the first rows equally wide."""
    if separator == "'":
        return False
    *others, single = (_regular_share(_sample_rows(text, separator, quote)) for quote in (None, NO_QUOTE, "'"))
    with suppress(_MisreadError):  # An apostrophe at the start of a text opens a cell that never closes.
        return max(others) < single == 1 and bool(list(islice(_parse_rows(text, separator, "", "'"), _SAMPLE_ROWS)))
    return False


def _regular_dialects(text: str, separator: str | None, quote: str | None) -> Iterator[tuple[str, str]]:
    """Yield each separator and quotation mark that make the first rows regular. One that is given stays as it is."""
    for each_quote in [quote] if quote else ['"', NO_QUOTE, "'"]:
        for each in separator or SEPARATORS + (unusual_separator(text) or ""):
            if each != each_quote and is_regular(text, each, each_quote):
                yield each, each_quote


def _spelt(value: str) -> str:
    """Spell a separator or a quotation mark for a shell."""
    if name := {"\t": "tab", ",": "comma"}.get(value):
        return name
    return shell.quote(value) if value.isprintable() else shell.control_character(value)


# From text to a table


def delimited_table(
    text: str,
    origin: object,
    *,
    header: bool = True,
    names: Collection[str] = (),
    separator: str | None = None,
    quote: str | None = None,
    exact: bool = False,
) -> CellTable:
    """Parse CSV or TSV into a table. Raise an error if a row has more cells than there are columns.

    The `names` that the header should hold help to find it under a title. The separator is found unless it is given.
    `quote` and `exact` are as in `split_rows`.
    """
    separator = separator or find_separator(text, names, quote)
    sample = _sample_rows(text, separator, quote)
    titles = sample[: header_index(sample, names)] if header else []
    skip_lines = sample[len(titles)].line - 1 if titles else 0
    rows = split_rows(text, separator, origin, quote=quote, exact=exact, skip_lines=skip_lines)
    kind = _KINDS.get(separator, f"CSV with {separator!r}")
    table = table_of_rows(titles, rows, str(origin), kind, "line", header=header)
    width = table.width
    for row in table.rows:
        if len(row.cells) > width and any(map(str.strip, row.cells[width:])):
            cure = (
                "With --quote none, no text may hold {!r}."
                if quote == NO_QUOTE
                else "Put text that holds {!r} in quotation marks."
            )
            cause = f"{len(row.cells)} cells in a table of {width} columns"
            raise _MisreadError(f"{table.where(row)}: {cause}. {cure.format(separator)}")
    return table


def split_rows(
    text: str,
    separator: str,
    origin: object,
    *,
    quote: str | None = None,
    exact: bool = False,
    skip_lines: int = 0,
    keep_empty: bool = False,
) -> list[Row]:
    """Return the rows that have a filled cell, or with `keep_empty` all but blank lines.

    Cells are stripped of white space unless they are wanted `exact`. `quote` is the quotation mark, or `NO_QUOTE`.
    Without it the double mark quotes, and a stray one that joins rows is an error. Tab-separated files are often
    written with no quoting at all, so in them such a mark shows that none quotes.
    """

    def parse(mark: str) -> list[Row]:
        if count_lines(text, origin) > ROW_LIMIT:  # Counting the rows is far quicker than keeping them.
            with suppress(csv.Error):
                below_header = islice(_reader(text, separator, mark), skip_lines + 1, skip_lines + ROW_LIMIT + 2)
                check_row_count(sum(1 for _ in below_header), origin)
        return list(_parse_rows(text, separator, origin, mark, exact, skip_lines=skip_lines, keep_empty=keep_empty))

    if quote or '"' not in text:
        return parse(quote or '"')
    try:
        rows = parse('"')
        _refuse_joined_rows(rows, separator, origin, is_spaced=separator + " " in text[: text.find("\n")])
    except _MisreadError:
        if separator != "\t":
            raise
        return parse(NO_QUOTE)
    if separator != "\t":
        return rows
    # A cell that truly spans lines falls into ragged pieces without its quotes. A stray quote joins whole rows.
    plain_rows, width = parse(NO_QUOTE), usual_width(rows)
    extra_ragged = _count_ragged(plain_rows, width) - _count_ragged(rows, width)
    return plain_rows if extra_ragged < (len(plain_rows) - len(rows)) / 2 else rows


def _refuse_joined_rows(rows: list[Row], separator: str, origin: object, is_spaced: bool) -> None:
    """Raise an error if a row spans lines that are rows themselves, as happens between two stray quotation marks.

    Such lines have the table's width. In a column other than the one that spans them, they have values that the table
    has there too, or else a few values many times. A comma before a space is prose, unless the table `is_spaced` so.
    """
    spanning = [row for row, below in pairwise(rows) if below.line > row.line + 1] + rows[-1:]
    boundary = re.compile(re.escape(separator) + (" *" if is_spaced else "(?! )"))
    known: dict[int, set[str]] = {}
    for row in spanning:
        lines = [line for line in separator.join(row.cells).split("\n") if line.strip()]
        pieces = [cells for cells in map(boundary.split, lines) if len(cells) == len(row.cells)]
        for index, cell in enumerate(row.cells if len(pieces) > 1 else ()):
            if "\n" in cell:
                continue
            if index not in known:
                known[index] = {each.cells[index] for each in rows if index < len(each.cells)}
            values = [value for cells in pieces if (value := cells[index].strip())]
            are_known = sum(value in known[index] for value in values) > len(lines) / 2
            are_labels = not is_spaced and len(values) == len(lines) >= 5 * len(set(values))
            if are_known or are_labels:
                raise _JoinedRowsError(
                    f"{origin}, line {row.line}: a quotation mark joins {len(lines):,} lines that look like rows into "
                    "one text. If the mark is stray, remove it."
                )


# The header, which a workbook's sheet has too


def header_index(rows: list[Row], names: Collection[str]) -> int:
    """Return the index of the header, which is the row that holds these names, or else the first that is no title."""
    if row := _row_with_names(rows, names):
        return rows.index(row)
    width = usual_width(rows[:_SAMPLE_ROWS])
    are_full = (len(row.cells) >= width and sum(map(bool, row.cells)) > 1 for row in rows[:HEADER_WITHIN])
    return next((index for index, is_full in enumerate(are_full) if is_full), 0)


def table_of_rows(titles: list[Row], rows: list[Row], origin: str, kind: str, unit: str, *, header: bool) -> CellTable:
    """Return a table of the rows below the titles. Copies of the header go, since files pasted together repeat it."""

    def folded(row: Row) -> list[str]:
        return [cell.strip().lower() for cell in row.cells]

    if not header or not rows:
        return CellTable(origin, kind, (), rows, unit, may_lack_header=True)
    headings = folded(rows[0])
    # Comparing the first cell alone is quicker, and settles nearly every row.
    copies = {row.line for row in rows if row.cells[0].strip().lower() == headings[0] and folded(row) == headings}
    left_out = [("row", "above the header", f"{unit} {row.line}") for row in titles]
    left_out += [("row", "like the header", f"{unit} {line}") for line in sorted(copies)[1:]]
    data = [row for row in rows if row.line not in copies]
    names = tuple(map(str.strip, rows[0].cells))
    return CellTable(origin, kind, names, data, unit, may_lack_header=True, left_out=left_out)


def _row_with_names(rows: list[Row], names: Collection[str]) -> Row | None:
    """Return the first row near the top that holds all these names, in any letter case."""
    if wanted := {name.casefold() for name in names}:
        for row in rows[:HEADER_WITHIN]:
            if wanted <= {cell.strip().casefold() for cell in row.cells}:
                return row
    return None


# The separator


def find_separator(text: str, names: Collection[str] = (), quote: str | None = None) -> str:
    """Return the separator that shows a header with all these names, or else that gives most rows the same width."""
    samples = {separator: _sample_rows(text, separator, quote) for separator in SEPARATORS}
    for separator, rows in samples.items():
        if _row_with_names(rows, names):
            return separator
    # A semicolon or a bar inside a quoted cell of a comma-separated file separates nothing.
    without_quoted = _QUOTED_BETWEEN_COMMAS.sub("cell", text[:_SAMPLE_CHARACTERS])
    samples |= {separator: _sample_rows(without_quoted, separator, quote) for separator in ";|"}
    shares = {separator: _regular_share(rows) for separator, rows in samples.items()}
    return next((separator for separator, share in shares.items() if share > 0.8 * max(shares.values())), ",")


def is_regular(text: str, separator: str, quote: str | None = None, share: float = 0.9) -> bool:
    """Return whether this share of the first rows have the same number of cells, as in a table and not in prose."""
    return _regular_share(_sample_rows(text, separator, quote)) >= share


def _sample_rows(text: str, separator: str, quote: str | None = None) -> list[Row]:
    """Return the first rows, parsed leniently. Tabs are tried with and without quoting, and the more regular wins."""
    quotes = [quote] if quote else ['"', NO_QUOTE] if separator == "\t" else ['"']
    parses = (_parse_rows(text, separator, "", each, is_sample=True) for each in quotes)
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
    quote: str,
    exact: bool = False,
    *,
    is_sample: bool = False,
    skip_lines: int = 0,
    keep_empty: bool = False,
) -> Iterator[Row]:
    reader = _reader(text, separator, quote, exact, is_sample, skip_lines)
    line = skip_lines + 1
    try:
        for cells in reader:
            stripped = tuple(map(str.strip, cells))
            if any(stripped) or (keep_empty and cells):
                yield Row(line, tuple(cells) if exact else stripped)
            line = skip_lines + reader.line_num + 1
    except csv.Error as error:
        raise _MisreadError(
            f"{origin}, line {line}: a quotation mark is out of place ({error}). "
            "Put the cell in quotation marks, and double those inside it."
        ) from None


def _reader(
    text: str, separator: str, quote: str, exact: bool = False, is_sample: bool = False, skip_lines: int = 0
) -> "Reader":
    csv.field_size_limit(FILE_LIMIT)
    return csv.reader(
        (match[0] for match in islice(_LINE.finditer(text), skip_lines, _SAMPLE_LINES if is_sample else None)),
        delimiter=separator,
        quotechar=None if quote == NO_QUOTE else quote,
        quoting=csv.QUOTE_NONE if quote == NO_QUOTE else csv.QUOTE_MINIMAL,
        skipinitialspace=not exact,
        strict=not is_sample,
    )
