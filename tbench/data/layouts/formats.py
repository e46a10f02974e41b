"""List the file formats that a table may have, tell which one a file has, and parse it into cells.

To add a format, add an entry to `FORMATS`, which stands at the end because it names the functions above it.
"""

import json
import re
from collections.abc import Callable, Collection, Iterable
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from tbench.data.layouts import delimited
from tbench.data.layouts.arff import arff_table, is_arff
from tbench.data.layouts.cells import (
    ROW_LIMIT,
    CellTable,
    Row,
    Unusable,
    check_line_count,
    check_row_count,
    list_cell,
    numbered_lines,
    read_table_text,
    text_cell,
    value_cell,
)
from tbench.data.layouts.lines import FASTTEXT_LABEL, fasttext_table, first_word_table
from tbench.data.layouts.listing import NOT_PLAIN_TEXT
from tbench.data.layouts.splits import SPLIT_WORDS
from tbench.data.layouts.workbooks import WORKBOOK_SUFFIXES, read_sheet
from tbench.errors import TbenchError
from tbench.files import FILE_LIMIT, MEGABYTE, PACKED_SUFFIXES, read_bytes
from tbench.model import ReadOptions

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_PLAIN_SUFFIXES = ("", ".txt", ".text", ".dat", ".data", ".ft", ".label", *(f".{word}" for word in SPLIT_WORDS))
_SAMPLE_CHARACTERS = 200_000
_BETWEEN_JSON_ROWS = re.compile(r"[]}]\s*,\s*[\[{]")
_OPTIONS_OF_FORMATS = ("encoding", "delimiter", "quote", "sheet")
# An object becomes a tuple of pairs, so that a repeated key shows. Numbers stay as they were written.
_JSON_DECODER = json.JSONDecoder(object_pairs_hook=tuple, parse_int=str, parse_float=str, parse_constant=lambda _: None)

Tables = dict[str, CellTable]
"""A file's tables by their names. A table with no name is under the empty string."""


class TableFile(Struct, frozen=True, dict=True):
    """A file that may hold a table. `headings` are the names that its header should hold, which help to find it."""

    path: Path
    options: ReadOptions
    headings: Collection[str] = ()

    @cached_property
    def text(self) -> str:
        return read_table_text(self.path, self.options.encoding)

    @cached_property
    def first_lines(self) -> list[str]:
        """The lines at the start of the file. The last may be cut short."""
        return self.text[:_SAMPLE_CHARACTERS].strip().split("\n")


class TableFormat(Struct, frozen=True):
    """A file format for tables, with the suffixes that name it.

    `fits` recognises the format by a file's text, where the suffix names no format. A binary format has no such test.
    `takes` names the options that it follows, among those that only some formats do.
    """

    name: str
    read: Callable[[TableFile], Tables]
    suffixes: tuple[str, ...] = ()
    fits: Callable[[TableFile], bool] | None = None
    takes: tuple[str, ...] = ("encoding",)


def read_tables(path: Path, options: ReadOptions, headings: Collection[str]) -> Tables:
    """Return the tables in a file of any format. Raise an error that says what to do if it holds none."""
    file = TableFile(path, options, headings)
    table_format = _format_of(file)
    refuse_options_of_formats(path, options, table_format.name, table_format.takes)
    return table_format.read(file)


def refuse_options_of_formats(origin: object, options: ReadOptions, kind: str, takes: Collection[str] = ()) -> None:
    """Raise an error if the user gave an option such as `--sheet`, which this kind of source doesn't take."""
    for name in _OPTIONS_OF_FORMATS:
        if getattr(options, name) is not None and name not in takes:
            raise TbenchError(f"{origin}: --{name} has no effect on {kind}. Leave it out.")


def _format_of(file: TableFile) -> TableFormat:
    path, suffix = file.path, _format_suffix(file.path)
    table_format = _FORMAT_BY_SUFFIX.get(suffix)
    if table_format and not table_format.fits:
        if path.suffix.lower() in PACKED_SUFFIXES:
            raise TbenchError(f"{path}: only a table in plain text is read packed. Unpack it.")
        return table_format
    if suffix in NOT_PLAIN_TEXT:
        advice = "Unpack it, and give the folder." if suffix in (".zip", ".tar", ".tgz") else "Save it as CSV."
        raise TbenchError(f"{path}: a problem is a folder, a table or a .yaml spec. {advice}")
    if not file.text or file.text.isspace():
        raise TbenchError(f"{path}: the file is empty.")
    if file.text.startswith("version https://git-lfs."):
        raise TbenchError(f"{path}: holds only a Git LFS pointer to the data. Get the data with `git lfs pull`.")
    if not table_format and file.options.delimiter is not None:
        return _DELIMITED
    if re.match(r"__label__[^\s,;|]+ ", file.text):  # fastText's own tools call such files .csv.
        return _FASTTEXT
    if table_format := table_format or _format_of_text(file):
        return table_format
    advice = "If a character separates its cells, give it with --delimiter."
    if not file.options.no_header:
        advice += " If each line is a label, a space and a text, add --no-header."
    raise TbenchError(
        f"{path}: not a table in CSV, TSV, JSON, ARFF or fastText's form. {advice} "
        f"The file begins: {file.text[:_SAMPLE_CHARACTERS].lstrip()[:60]!r}"
    )


def is_table(path: Path, options: ReadOptions) -> bool:
    """Return whether the file's suffix names a table's format, or else it is plain text that looks like a table."""
    if has_table_suffix(path):
        return True
    return _format_suffix(path) in _PLAIN_SUFFIXES and _format_of_text(TableFile(path, options)) is not None


def has_table_suffix(path: Path) -> bool:
    """Return whether the file's name gives a table's format, as `a.csv` and `a.jsonl.gz` do."""
    return _format_suffix(path) in _FORMAT_BY_SUFFIX


def is_delimited_file(path: Path) -> bool:
    """Return whether the file's name says that it is CSV or TSV."""
    return _format_suffix(path) in _DELIMITED.suffixes


def table_stem(path: Path) -> str:
    """Return the file's name without the suffixes of its format and its packing. That of `news.train` is kept."""
    unpacked = _unpacked_name(path)
    return unpacked.stem if has_table_suffix(path) or _format_suffix(path) == ".txt" else unpacked.name


def _format_suffix(path: Path) -> str:
    return _unpacked_name(path).suffix.lower()


def _unpacked_name(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() in PACKED_SUFFIXES else path


def _format_of_text(file: TableFile) -> TableFormat | None:
    return next((each for each in FORMATS if each.fits and each.fits(file)), None)


# CSV, TSV and lines


def _is_delimited(file: TableFile) -> bool:
    if len(file.first_lines) < 2:
        return False
    given, quote = delimited.given_dialect(file.options)
    quotes = [quote] if quote else [None, delimited.NO_QUOTE, "'"]
    separators = given or delimited.SEPARATORS
    is_regular = any(delimited.is_regular(file.text, each, mark) for mark in quotes for each in separators)
    return is_regular or bool(delimited.unusual_separator(file.text))


def _read_delimited(file: TableFile) -> Tables:
    # In a TSV file with one column, a comma is part of the text.
    has_one_column = _format_suffix(file.path) == ".tsv" and "\t" not in file.text and re.match(r"\w+\n", file.text)
    separator = "\t" if has_one_column else None
    return {"": delimited.read_delimited(file.text, file.path, file.options, file.headings, separator)}


def _is_fasttext(file: TableFile) -> bool:
    return bool(FASTTEXT_LABEL.search(file.first_lines[0]))


def _read_fasttext(file: TableFile) -> Tables:
    return {"": fasttext_table(file.text, file.path)}


def _lines_start_with_numbers(file: TableFile) -> bool:
    *lines, _ = file.first_lines
    are_numbered = all(re.match(r"[+-]?\d{1,3} ", line) for line in lines if line)
    return bool(lines) and are_numbered and not delimited.is_regular(file.text, "\t")


def _lines_start_with_words(file: TableFile) -> bool:
    """Any prose does, so the user must also have said that there is no header."""
    return len(file.first_lines) > 1 and file.options.no_header


def _read_first_words(file: TableFile) -> Tables:
    return {"": first_word_table(file.text, file.path)}


# ARFF and workbooks


def _read_arff(file: TableFile) -> Tables:
    return {"": arff_table(file.text, file.path)}


def _read_workbook(file: TableFile) -> Tables:
    sheet, has_header = read_sheet(file.path, file.options.sheet), not file.options.no_header
    start = delimited.header_index(sheet.rows, file.headings) if has_header else 0
    titles, rows, kind = sheet.rows[:start], sheet.rows[start:], f"a workbook's sheet '{sheet.name}'"
    table = delimited.table_of_rows(titles, rows, str(file.path), kind, "row", header=has_header)
    table.left_out.extend(("sheet", "beside the table", name) for name in sheet.others)
    if has_header:  # A row may reach beyond the last heading.
        table = replace(table, header=table.header + ("",) * (max(len(row.cells) for row in rows) - table.width))
    return {"": table}


# JSON


def json_tables(text: str, origin: object, *, exact: bool = False) -> Tables:
    """Parse JSON Lines, a JSON array or a JSON object. Each array of rows in an object is a table under its own key.

    A row is an object, whose keys make the header, or an array. Cells are stripped of white space unless they are
    wanted `exact`.
    """
    if _is_json_lines(text):
        check_line_count(text, origin)
        values = ((number, _parse_json(line, origin, number)) for number, line in numbered_lines(text))
        return {"": _json_table(values, str(origin), "JSON Lines", "line", exact)}

    def table(rows: list[Any], table_origin: object) -> CellTable:
        check_row_count(len(rows), table_origin)
        return _json_table(enumerate(rows, 1), str(table_origin), "JSON", "item", exact)

    if text.count(",") >= ROW_LIMIT:  # The parser takes no signal, so the rows are counted before it starts.
        check_row_count(1 + sum(1 for _ in islice(_BETWEEN_JSON_ROWS.finditer(text), ROW_LIMIT)), origin)
    whole = _parse_json(text, origin, 1)
    if isinstance(whole, list):
        return {"": table(whole, origin)}
    if not isinstance(whole, tuple):
        raise TbenchError(f"{origin}: holds one value, and no rows.")
    if arrays := {key: value for key, value in whole if _is_array_of_rows(value)}:
        return {key: table(rows, f"{origin}, '{key}'") for key, rows in arrays.items()}
    return {"": table(_rows_of_object(whole, origin), origin)}


def _is_json(file: TableFile) -> bool:
    return bool(re.match(r'\s*(\{\s*"|\[\s*(\{|\[\s*["\d]))', file.text))


def _read_json(file: TableFile) -> Tables:
    return json_tables(file.text, file.path)


def _is_json_lines(text: str) -> bool:
    first, _, rest = text.lstrip().partition("\n")
    if not rest or rest.isspace():
        return False
    try:
        _JSON_DECODER.decode(first)
    except (ValueError, RecursionError):
        return False
    return True


def _parse_json(source: str, origin: object, first_line: int) -> Any:
    try:
        return _JSON_DECODER.decode(source)
    except json.JSONDecodeError as error:
        raise TbenchError(f"{origin}, line {first_line + error.lineno - 1}: not JSON ({error.msg}).") from None
    except RecursionError:
        raise TbenchError(f"{origin}, line {first_line}: not JSON (nested too deeply).") from None


def _is_array_of_rows(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], list | tuple)


def _rows_of_object(pairs: tuple[tuple[str, Any], ...], origin: object) -> list[Any]:
    """Return the rows of a JSON object that has no array of rows in it."""
    keys, values = [key for key, _ in pairs], [value for _, value in pairs]
    if all(isinstance(value, list) for value in values) and len(set(map(len, values))) == 1:  # Each key has a column.
        check_row_count(len(values[0]), origin)
        return [tuple(zip(keys, cells, strict=True)) for cells in zip(*values, strict=True)]
    if not all(isinstance(value, tuple) for value in values):  # The object is one row.
        return [pairs]
    if not all(number.isdecimal() for value in values for number, _ in value):  # Each key has a row.
        return values
    check_row_count(max(map(len, values), default=0), origin)
    rows: dict[str, list[tuple[str, Any]]] = {}  # Each key has a column of numbered cells, as pandas writes it.
    for key, column in pairs:
        for number, cell in column:
            rows.setdefault(number, []).append((key, cell))
    return [tuple(row) for row in rows.values()]


def _json_table(values: Iterable[tuple[int, Any]], origin: str, kind: str, unit: str, exact: bool) -> CellTable:
    """Return a table of these numbered rows, with a column for each key in the order in which they are first seen."""
    indices: dict[str, int] = {}
    rows = []
    for number, value in values:
        if isinstance(value, list):
            rows.append(Row(number, tuple(_json_cell(item, exact) for item in value)))
        elif isinstance(value, tuple):
            cells: dict[int, str] = {}
            for key, item in value:
                index = indices.setdefault(key.strip().lower(), len(indices))
                cells[index] = Unusable("is given twice") if index in cells else _json_cell(item, exact)
            rows.append(Row(number, tuple(cells.get(index, "") for index in range(max(cells, default=-1) + 1))))
        else:
            raise TbenchError(f"{origin}, {unit} {number}: a row must be a JSON object or array, with text and label.")
    return CellTable(origin, kind, tuple(indices), rows, unit, may_lack_header=not indices)


def _json_cell(value: object, exact: bool) -> str:
    if isinstance(value, str):
        return text_cell(value if exact else value.strip())
    if value is None:
        return ""
    if isinstance(value, list) and not any(isinstance(item, list) for item in value):
        return list_cell([_json_cell(item, exact) for item in value[:2]])
    return json.dumps(value) if isinstance(value, bool) else Unusable("must be text or a number")


# Tables in memory, and Parquet


def table_in_memory(source: Any, origin: str) -> CellTable:
    """Return the cells of a pandas DataFrame or a Hugging Face Dataset. A missing value is an empty cell."""
    check_row_count(len(source), origin)
    if hasattr(source, "iloc"):
        frame, kind, features = source, "a DataFrame", {}
    else:
        frame, kind, features = source.to_pandas(), "a Hugging Face data set", source.features
    header = tuple(str(name).strip() for name in frame.columns)
    columns = (column.astype(object).where(column.notna(), None).tolist() for _, column in frame.items())
    # A column of lists of classes has its ClassLabel one level down.
    classes = {name: getattr(getattr(each, "feature", each), "names", None) for name, each in features.items()}
    class_names = {name.casefold(): list(map(str, names)) for name, names in classes.items() if names}
    return CellTable(origin, kind, header, _rows_of_columns(columns), "row", class_names=class_names)


def _read_parquet(file: TableFile) -> Tables:
    path = file.path
    try:
        import pyarrow
        from pyarrow import parquet
    except ImportError:
        raise TbenchError(f"{path}: reading Parquet needs pyarrow. Install it: pip install pyarrow") from None
    try:
        reader = parquet.ParquetFile(pyarrow.BufferReader(read_bytes(path)))
        check_row_count(reader.metadata.num_rows, path)
        size = sum(reader.metadata.row_group(group).total_byte_size for group in range(reader.num_row_groups))
        if size > FILE_LIMIT:
            raise TbenchError(f"{path}: unpacked, it is over the limit of {FILE_LIMIT // MEGABYTE} MB.")
        table = reader.read(use_threads=False)
        rows = _rows_of_columns(column.to_pylist() for column in table.columns)
    except (pyarrow.ArrowException, OSError, UnicodeError) as error:
        raise TbenchError(f"{path}: not a whole Parquet file ({error}). Download it again.") from None
    header = tuple(name.strip() for name in table.column_names)
    class_names = _hugging_face_class_names(table.schema.metadata or {})
    return {"": CellTable(str(path), "Parquet", header, rows, "row", class_names=class_names)}


def _hugging_face_class_names(metadata: dict[bytes, bytes]) -> dict[str, list[str]]:
    """Hugging Face stores a class as a number, and each column's names for its numbers in the file's metadata."""
    try:
        features = json.loads(metadata[b"huggingface"])["info"]["features"]
        return {name.casefold(): list(map(str, each["names"])) for name, each in features.items() if "names" in each}
    except (KeyError, ValueError, TypeError, AttributeError):
        return {}


def _rows_of_columns(columns: Iterable[list[Any]]) -> list[Row]:
    cells = [list(map(value_cell, column)) for column in columns]
    return [Row(number, row) for number, row in enumerate(zip(*cells, strict=True), 1)]


_FASTTEXT = TableFormat("fastText lines", _read_fasttext, fits=_is_fasttext)
_DELIMITED = TableFormat(
    "CSV or TSV", _read_delimited, (".csv", ".tsv", ".tab"), _is_delimited, ("encoding", "delimiter", "quote")
)
# Where the suffix names no format, the first that fits is taken.
FORMATS = (
    _FASTTEXT,
    TableFormat("JSON", _read_json, JSON_SUFFIXES, _is_json),
    TableFormat("ARFF", _read_arff, (".arff",), lambda file: is_arff(file.text)),
    TableFormat("lines that start with a label", _read_first_words, fits=_lines_start_with_numbers),
    _DELIMITED,
    TableFormat("lines that start with a label", _read_first_words, fits=_lines_start_with_words),
    TableFormat("Parquet", _read_parquet, (".parquet", ".pq"), takes=()),
    TableFormat("a workbook", _read_workbook, WORKBOOK_SUFFIXES, takes=("sheet",)),
)
_FORMAT_BY_SUFFIX = {suffix: each for each in FORMATS for suffix in each.suffixes}
