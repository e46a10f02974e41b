"""Parse files that have a text on each line into tables.

A text's label is on its own line, or in the suffix of its file's name.
"""

import re
from collections.abc import Sequence
from pathlib import Path

from tbench.data.layouts.cells import CellTable, Row, check_line_count, numbered_lines, read_table_text
from tbench.data.layouts.splits import SPLIT_WORDS
from tbench.errors import TbenchError, first_few

FASTTEXT_LABEL = re.compile(r"(?<!\S)__label__(\S+)(?: ,(?!\S))?")
HEADER = ("text", "label")
_NOT_CLASSES = {
    "",
    "txt",
    "text",
    "xml",
    "html",
    "md",
    "csv",
    "tsv",
    "json",
    "jsonl",
    "pdf",
    "zip",
    "gz",
    *("arff", "xlsx", "xls", "ods", "parquet"),
    *SPLIT_WORDS,
}


def fasttext_table(text: str, origin: object) -> CellTable:
    """Parse lines that each hold a word such as `__label__spam`. Raise an error if a line has two labels."""
    check_line_count(text, origin)
    rows = []
    for number, line in numbered_lines(text):
        labels = list(dict.fromkeys(FASTTEXT_LABEL.findall(line)))
        if len(labels) > 1:
            raise TbenchError(
                f"{origin}, line {number}: has the labels {first_few(labels)}. A text must have one class only."
            )
        rows.append(Row(number, (FASTTEXT_LABEL.sub("", line).strip(), "".join(labels))))
    return CellTable(str(origin), "fastText lines", HEADER, rows, has_columns=False)


def first_word_table(text: str, origin: object) -> CellTable:
    """Parse lines into two columns: the first word, and all that follows it."""
    check_line_count(text, origin)
    rows = []
    for number, line in numbered_lines(text):
        word, _, rest = line.lstrip().partition(" ")
        rows.append(Row(number, (word, rest.strip())))
    return CellTable(str(origin), "lines that start with a label", (), rows)


def are_class_files(paths: Sequence[Path]) -> bool:
    """Return whether the names differ only in a suffix that is no format's, as `reviews.pos` and `reviews.neg` do."""
    return len(paths) > 1 and len({path.stem for path in paths}) == 1 and all(map(may_name_a_class, paths))


def may_name_a_class(path: Path) -> bool:
    """Return whether the file's suffix is neither a format's nor a split's."""
    return path.suffix[1:].lower() not in _NOT_CLASSES


def class_table(path: Path, label: str, encoding: str | None) -> CellTable:
    """Read a file in which every line is a text of one class."""
    rows = [Row(number, (line, label)) for number, line in enumerate(read_lines(path, encoding), 1) if line]
    return CellTable(str(path), "a file a class and a text a line", HEADER, rows, has_columns=False)


def read_lines(path: Path, encoding: str | None) -> list[str]:
    """Return every line, with the blank ones, so that two files stay in step."""
    text = read_table_text(path, encoding)
    check_line_count(text, path)
    return [line.strip() for line in text.removesuffix("\n").split("\n")]
