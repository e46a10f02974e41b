"""List the file formats that a table may have, tell which one a file has, and parse it into cells.

To add a format, add an entry to `FORMATS`, which stands at the end because it names the functions above it.
"""

import json
import math
import re
from collections.abc import Callable, Collection, Iterable
from functools import cached_property
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from tbench.data.layouts.cells import CellTable, Row, Unusable, numbered_lines
from tbench.data.layouts.delimited import SEPARATORS, delimited_table, is_regular
from tbench.data.layouts.lines import FASTTEXT_LABEL, fasttext_table, first_word_table
from tbench.data.layouts.listing import NOT_PLAIN_TEXT
from tbench.data.layouts.splits import SPLIT_WORDS
from tbench.errors import TbenchError
from tbench.files import FILE_LIMIT, MEGABYTE, PACKED_SUFFIXES, read_bytes, read_unpacked_text
from tbench.model import ReadOptions

if TYPE_CHECKING:
    from pandas import DataFrame

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_PLAIN_SUFFIXES = ("", ".txt", ".text", ".dat", ".data", ".ft", ".label", *(f".{word}" for word in SPLIT_WORDS))
_SAMPLE_CHARACTERS = 200_000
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
        return read_unpacked_text(self.path, self.options.encoding)

    @cached_property
    def first_lines(self) -> list[str]:
        """The lines at the start of the file. The last may be cut short."""
        return self.text[:_SAMPLE_CHARACTERS].strip().split("\n")


class TableFormat(Struct, frozen=True):
    """A file format for tables, with the suffixes that name it.

    `fits` recognises the format by a file's text, where the suffix names no format. A binary format has no such test.
    """

    read: Callable[[TableFile], Tables]
    suffixes: tuple[str, ...] = ()
    fits: Callable[[TableFile], bool] | None = None


def read_tables(path: Path, options: ReadOptions, headings: Collection[str]) -> Tables:
    """Return the tables in a file of any format. Raise an error that says what to do if it holds none."""
    file, suffix = TableFile(path, options, headings), _format_suffix(path)
    table_format = _FORMAT_BY_SUFFIX.get(suffix)
    if table_format and not table_format.fits:
        return table_format.read(file)
    if suffix in NOT_PLAIN_TEXT:
        advice = "Unpack it, and give the folder." if suffix in (".zip", ".tar", ".tgz") else "Save it as CSV."
        raise TbenchError(f"{path}: a problem is a folder, a table or a .yaml spec. {advice}")
    if not file.text or file.text.isspace():
        raise TbenchError(f"{path}: the file is empty.")
    if file.text.startswith("version https://git-lfs."):
        raise TbenchError(f"{path}: holds only a Git LFS pointer to the data. Get the data with `git lfs pull`.")
    if re.match(r"__label__[^\s,;|]+ ", file.text):  # fastText's own tools call such files .csv.
        return _read_fasttext(file)
    if table_format := table_format or _format_of_text(file):
        return table_format.read(file)
    raise TbenchError(
        f"{path}: not a table in CSV, TSV, JSON or fastText's form. If each line is a label, a space and a text, "
        f"add --no-header. The file begins: {file.text.lstrip()[:60]!r}"
    )


def is_table(path: Path, options: ReadOptions) -> bool:
    """Return whether the file's suffix names a table's format, or else it is plain text that looks like a table."""
    if has_table_suffix(path):
        return True
    return _format_suffix(path) in _PLAIN_SUFFIXES and _format_of_text(TableFile(path, options)) is not None


def has_table_suffix(path: Path) -> bool:
    """Return whether the file's name gives a table's format, as `a.csv` and `a.jsonl.gz` do."""
    return _format_suffix(path) in _FORMAT_BY_SUFFIX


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
    return len(file.first_lines) > 1 and any(is_regular(file.text, separator) for separator in SEPARATORS)


def _read_delimited(file: TableFile) -> Tables:
    # In a TSV file with one column, a comma is part of the text.
    has_one_column = _format_suffix(file.path) == ".tsv" and "\t" not in file.text and re.match(r"\w+\n", file.text)
    separator = "\t" if has_one_column else None
    header = not file.options.no_header
    return {"": delimited_table(file.text, file.path, header=header, names=file.headings, separator=separator)}


def _is_fasttext(file: TableFile) -> bool:
    return bool(FASTTEXT_LABEL.search(file.first_lines[0]))


def _read_fasttext(file: TableFile) -> Tables:
    return {"": fasttext_table(file.text, file.path)}


def _lines_start_with_numbers(file: TableFile) -> bool:
    *lines, _ = file.first_lines
    are_numbered = all(re.match(r"[+-]?\d{1,3} ", line) for line in lines if line)
    return bool(lines) and are_numbered and not is_regular(file.text, "\t")


def _lines_start_with_words(file: TableFile) -> bool:
    """Any prose does, so the user must also have said that there is no header."""
    return len(file.first_lines) > 1 and file.options.no_header


def _read_first_words(file: TableFile) -> Tables:
    return {"": first_word_table(file.text, file.path)}


# JSON


def json_tables(text: str, origin: object, *, exact: bool = False) -> Tables:
    """Parse JSON Lines, a JSON array or a JSON object. Each array of rows in an object is a table under its own key.

    A row is an object, whose keys make the header, or an array. Cells are stripped of white space unless they are
    wanted `exact`.
    """
    if _is_json_lines(text):
        values = ((number, _parse_json(line, origin, number)) for number, line in numbered_lines(text))
        return {"": _json_table(values, str(origin), "JSON Lines", "line", exact)}

    def table(rows: list[Any], table_origin: object) -> CellTable:
        return _json_table(enumerate(rows, 1), str(table_origin), "JSON", "item", exact)

    whole = _parse_json(text, origin, 1)
    if isinstance(whole, list):
        return {"": table(whole, origin)}
    if not isinstance(whole, tuple):
        raise TbenchError(f"{origin}: holds one value, and no rows.")
    if arrays := {key: value for key, value in whole if _is_array_of_rows(value)}:
        return {key: table(rows, f"{origin}, '{key}'") for key, rows in arrays.items()}
    return {"": table(_rows_of_object(whole), origin)}


def _is_json(file: TableFile) -> bool:
    return bool(re.match(r'\s*(\{\s*"|\[\s*(\{|\[\s*["\d]))', file.text))


def _read_json(file: TableFile) -> Tables:
    return json_tables(file.text, file.path)


def _is_json_lines(text: str) -> bool:
    first, _, rest = text.lstrip().partition("\n")
    try:
        _JSON_DECODER.decode(first)
    except (ValueError, RecursionError):
        return False
    return bool(rest) and not rest.isspace()


def _parse_json(source: str, origin: object, first_line: int) -> Any:
    try:
        return _JSON_DECODER.decode(source)
    except json.JSONDecodeError as error:
        raise TbenchError(f"{origin}, line {first_line + error.lineno - 1}: not JSON ({error.msg}).") from None
    except RecursionError:
        raise TbenchError(f"{origin}, line {first_line}: not JSON (nested too deeply).") from None


def _is_array_of_rows(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], list | tuple)


def _rows_of_object(pairs: tuple[tuple[str, Any], ...]) -> list[Any]:
    """Return the rows of a JSON object that has no array of rows in it."""
    keys, values = [key for key, _ in pairs], [value for _, value in pairs]
    if all(isinstance(value, list) for value in values) and len(set(map(len, values))) == 1:  # Each key has a column.
        return [tuple(zip(keys, cells, strict=True)) for cells in zip(*values, strict=True)]
    if not all(isinstance(value, tuple) for value in values):  # The object is one row.
        return [pairs]
    if not all(number.isdecimal() for value in values for number, _ in value):  # Each key has a row.
        return values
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
        return _text_cell(value if exact else value.strip())
    if value is None:
        return ""
    return json.dumps(value) if isinstance(value, bool) else Unusable("must be text or a number")


def _text_cell(text: str) -> str:
    try:
        text.encode()
    except UnicodeError:
        return Unusable("holds half of a surrogate pair, which is no character. Remove it")
    return text


# DataFrames and Parquet


def frame_table(frame: "DataFrame", origin: str) -> CellTable:
    """Return the cells of a pandas DataFrame. A missing value is an empty cell."""
    header = tuple(str(name).strip() for name in frame.columns)
    columns = (column.astype(object).where(column.notna(), None).tolist() for _, column in frame.items())
    return CellTable(origin, "a DataFrame", header, _rows_of_columns(columns), "row")


def _read_parquet(file: TableFile) -> Tables:
    path = file.path
    if file.options.encoding:
        raise TbenchError(f"{path}: --encoding has no effect on Parquet, which is always UTF-8. Leave it out.")
    try:
        import pyarrow
        from pyarrow import parquet
    except ImportError:
        raise TbenchError(f"{path}: reading Parquet needs an extra: pip install 'tbench[parquet]'") from None
    try:
        reader = parquet.ParquetFile(pyarrow.BufferReader(read_bytes(path)))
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
    cells = [list(map(_value_cell, column)) for column in columns]
    return [Row(number, row) for number, row in enumerate(zip(*cells, strict=True), 1)]


def _value_cell(value: object) -> str:
    if isinstance(value, str):
        return _text_cell(value.strip())
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, float) and value.is_integer():  # One missing value makes floats of a column of integers.
        return str(int(value))
    return str(value) if isinstance(value, Real) else Unusable("must be text or a number")


# Where the suffix names no format, the first that fits is taken.
FORMATS = (
    TableFormat(_read_fasttext, fits=_is_fasttext),
    TableFormat(_read_json, JSON_SUFFIXES, _is_json),
    TableFormat(_read_first_words, fits=_lines_start_with_numbers),
    TableFormat(_read_delimited, (".csv", ".tsv", ".tab"), _is_delimited),
    TableFormat(_read_first_words, fits=_lines_start_with_words),
    TableFormat(_read_parquet, (".parquet", ".pq")),
)
_FORMAT_BY_SUFFIX = {suffix: each for each in FORMATS for suffix in each.suffixes}
