"""Parse files that have a text on each line into tables.

A text's label is on its own line, or on the same line of another file, or in the suffix of its file's name.
"""

import re
from collections.abc import Sequence
from pathlib import Path

from tbench.data.layouts.cells import CellTable, Row, check_line_count, numbered_lines
from tbench.data.layouts.splits import SPLIT_WORDS, words_of
from tbench.errors import TbenchError, counted, first_few
from tbench.files import read_unpacked_text

FASTTEXT_LABEL = re.compile(r"(?<!\S)__label__(\S+)(?: ,(?!\S))?")
_HEADER = ("text", "label")
_LABEL_WORDS = {"label", "labels", "y", "target", "targets", "lbl", "gold", "classes"}
_TEXT_WORDS = {"text", "texts", "x", "data", "sentence", "sentences", "input", "inputs", "docs", "tweets", "seq", "in"}
_FORMAT_WORDS = {"txt", "gz", "bz", "xz", "2"}
_NOT_CLASSES = {"", "txt", "text", "xml", "html", "md", "csv", "tsv", "json", "jsonl", "pdf", "zip", "gz", *SPLIT_WORDS}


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
    return CellTable(str(origin), "fastText lines", _HEADER, rows, has_columns=False)


def first_word_table(text: str, origin: object) -> CellTable:
    """Parse lines into two columns: the first word, and all that follows it."""
    check_line_count(text, origin)
    rows = []
    for number, line in numbered_lines(text):
        word, _, rest = line.lstrip().partition(" ")
        rows.append(Row(number, (word, rest.strip())))
    return CellTable(str(origin), "lines that start with a label", (), rows)


def find_pairs(paths: Sequence[Path]) -> dict[Path, Path]:
    """Return each file of texts with its file of labels, as `train_text.txt` with `train_labels.txt`, or `X` with `y`.

    Two files are a pair if their names have the same other words, which must be none or include a split.
    """
    labels: dict[tuple[str, ...], Path] = {}
    texts: dict[tuple[str, ...], Path] = {}
    for path in paths:
        words = words_of(path.name)
        other_words = tuple(word for word in words if word not in _LABEL_WORDS | _TEXT_WORDS | _FORMAT_WORDS)
        if not other_words or SPLIT_WORDS.keys() & other_words:
            (labels if _LABEL_WORDS.intersection(words) else texts).setdefault(other_words, path)
    if pairs := {path: labels[other_words] for other_words, path in texts.items() if other_words in labels}:
        return pairs

    # The texts may go by any word, as in `train_reviews.txt`, if no other file could be meant.
    for other_words, labels_path in labels.items():
        candidates = [path for key, path in texts.items() if other_words and set(other_words) < set(key)]
        if len(candidates) == 1:
            pairs[candidates[0]] = labels_path
    return pairs


def paired_table(texts_path: Path, labels_path: Path, encoding: str | None) -> CellTable:
    """Read a file of texts and a file of labels, line by line. Raise an error if one has more than the other."""
    texts, labels = _read_lines(texts_path, encoding), _read_lines(labels_path, encoding)
    if any(texts[len(labels) :]) or any(labels[len(texts) :]):
        raise TbenchError(
            f"{texts_path} has {counted(len(texts), 'line')}, but {labels_path.name} has {len(labels):,}. "
            "They are paired line by line, so no text may hold a line break."
        )
    rows = [Row(number, cells) for number, cells in enumerate(zip(texts, labels, strict=False), 1) if any(cells)]
    has_headings = labels[0].lower() in _LABEL_WORDS and labels.count(labels[0]) == 1 and len(texts[0].split()) == 1
    if has_headings:
        del rows[0]
    return CellTable(str(texts_path), "texts and labels paired by line", _HEADER, rows, has_columns=False)


def repeats_a_line(path: Path, encoding: str | None) -> bool:
    """Return whether the file has the same line twice, apart from blank ones."""
    lines = list(filter(None, _read_lines(path, encoding)))
    return len(set(lines)) < len(lines)


def are_class_files(paths: Sequence[Path]) -> bool:
    """Return whether the names differ only in a suffix that is no format's, as `reviews.pos` and `reviews.neg` do."""
    suffixes = {path.suffix[1:].lower() for path in paths}
    return len(paths) > 1 and len({path.stem for path in paths}) == 1 and not suffixes & _NOT_CLASSES


def class_table(path: Path, label: str, encoding: str | None) -> CellTable:
    """Read a file in which every line is a text of one class."""
    rows = [Row(number, (line, label)) for number, line in enumerate(_read_lines(path, encoding), 1) if line]
    return CellTable(str(path), "a file a class and a text a line", _HEADER, rows, has_columns=False)


def _read_lines(path: Path, encoding: str | None) -> list[str]:
    """Return every line, with the blank ones, so that two files stay in step."""
    text = read_unpacked_text(path, encoding)
    check_line_count(text, path)
    return [line.strip() for line in text.removesuffix("\n").split("\n")]
