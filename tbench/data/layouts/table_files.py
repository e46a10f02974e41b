"""Tell which kind of table a file holds, by its suffix or else by its lines."""

import re
from collections.abc import Collection
from pathlib import Path
from typing import Literal

from tbench.data.layouts.cells import (
    JSON_SUFFIXES,
    SEPARATORS,
    CellTable,
    delimited_table,
    is_regular,
    json_tables,
    parquet_table,
    spaced_table,
)
from tbench.data.layouts.documents import NOT_PLAIN_TEXT
from tbench.data.layouts.labels import SPLIT_WORDS
from tbench.data.layouts.lines import FASTTEXT_LABEL, fasttext_table
from tbench.errors import TbenchError
from tbench.files import PACKED_SUFFIXES, read_unpacked_text
from tbench.model import ReadOptions

Format = Literal["delimited", "json", "parquet", "fasttext", "spaced"]
_FORMATS: dict[str, Format] = {
    **dict.fromkeys((".csv", ".tsv", ".tab"), "delimited"),
    **dict.fromkeys(JSON_SUFFIXES, "json"),
    **dict.fromkeys((".parquet", ".pq"), "parquet"),
}
_PLAIN_SUFFIXES = ("", ".txt", ".text", ".dat", ".data", ".ft", ".label", *(f".{word}" for word in SPLIT_WORDS))
_OPENING = 200_000


def suffix_of(path: Path) -> str:
    """The suffix that tells the format, under any that tells of packing."""
    return _unpacked(path).suffix.lower()


def stem_of(path: Path) -> str:
    """The name without the suffixes of formats. That of `news.train` is kept."""
    inner = _unpacked(path)
    return inner.stem if has_table_suffix(path) or suffix_of(path) == ".txt" else inner.name


def has_table_suffix(path: Path) -> bool:
    return suffix_of(path) in _FORMATS


def is_table(path: Path, reading: ReadOptions) -> bool:
    if has_table_suffix(path):
        return True
    if suffix_of(path) not in _PLAIN_SUFFIXES:
        return False
    return _format_of_lines(read_unpacked_text(path, reading.encoding), reading) is not None


def read_tables(path: Path, reading: ReadOptions, names: Collection[str]) -> dict[str, CellTable]:
    """The file's table under the key '', or its tables if it is a JSON object. `names` help to find the header."""
    if suffix_of(path) in NOT_PLAIN_TEXT:
        is_archive = suffix_of(path) in (".zip", ".tar", ".tgz")
        cure = "Unpack it, and give the folder." if is_archive else "Save it as CSV."
        raise TbenchError(f"{path}: a problem is a folder, a table or a .yaml spec. {cure}")
    if (known := _FORMATS.get(suffix_of(path))) == "parquet":
        if reading.encoding:
            raise TbenchError(f"{path}: --encoding has no effect on Parquet, which is always UTF-8. Leave it out.")
        return {"": parquet_table(path)}
    text = read_unpacked_text(path, reading.encoding)
    if not text or text.isspace():
        raise TbenchError(f"{path}: the file is empty.")
    if text.startswith("version https://git-lfs."):
        raise TbenchError(f"{path}: holds only a Git LFS pointer to the data. Get the data with `git lfs pull`.")
    if re.match(r"__label__[^\s,;|]+ ", text):  # fastText's own tools call such files .csv.
        known = "fasttext"
    match known or _format_of_lines(text, reading):
        case "json":
            return json_tables(text, path)
        case "fasttext":
            return {"": fasttext_table(text, path)}
        case "spaced":
            return {"": spaced_table(text, path)}
        case "delimited":
            has_one_column = suffix_of(path) == ".tsv" and "\t" not in text and re.match(r"\w+\n", text)
            separator = "\t" if has_one_column else None
            return {"": delimited_table(text, path, header=not reading.no_header, names=names, separator=separator)}
    raise TbenchError(
        f"{path}: not a table in CSV, TSV, JSON or fastText's form. If each line is a label, a space and a text, "
        f"add --no-header. The file begins: {text.lstrip()[:60]!r}"
    )


def _unpacked(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() in PACKED_SUFFIXES else path


def _format_of_lines(text: str, reading: ReadOptions) -> Format | None:
    lines = text[:_OPENING].strip().split("\n")
    if FASTTEXT_LABEL.search(lines[0]):
        return "fasttext"
    if re.match(r'\s*(\{\s*"|\[\s*(\{|\[\s*["\d]))', text):
        return "json"
    if len(lines) < 2:
        return None
    if is_regular(text, "\t"):
        return "delimited"
    if all(re.match(r"[+-]?\d{1,3} ", line) for line in lines[:-1] if line):
        return "spaced"
    if any(is_regular(text, separator) for separator in SEPARATORS):
        return "delimited"
    return "spaced" if reading.no_header else None
