"""Find and read texts whose labels are in another file: line by line, or row by row as pandas saves `X` and `y`."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from tbench.data.layouts import delimited
from tbench.data.layouts.cells import CellTable, Row, read_table_text, usual_width
from tbench.data.layouts.columns import parse_columns, role_of_heading
from tbench.data.layouts.formats import has_table_suffix, is_delimited_file, is_table, refuse_options_of_formats
from tbench.data.layouts.lines import HEADER, read_lines
from tbench.data.layouts.splits import SPLIT_WORDS, split_named, words_of
from tbench.errors import TbenchError, counted
from tbench.model import ReadOptions

_LABEL_WORDS = {"label", "labels", "y", "target", "targets", "lbl", "gold", "classes"}
_TEXT_WORDS = {"text", "texts", "x", "data", "sentence", "sentences", "input", "inputs", "docs", "tweets", "seq", "in"}
_FORMAT_WORDS = {"txt", "csv", "tsv", "tab", "gz", "bz", "xz", "2"}


def labels_files(paths: Sequence[Path], options: ReadOptions) -> dict[Path, Path]:
    """Return each file of texts with the file that holds its labels."""
    pairs = {texts: labels for texts, labels in _named_pairs(paths).items() if _is_pair(texts, labels, options)}
    splits = {split_named(path.name) for path in pairs}
    lacks_training = None not in splits and "train" not in splits  # The training table then has labels of its own.
    return {texts: labels for texts, labels in pairs.items() if not (lacks_training and has_table_suffix(texts))}


def _named_pairs(paths: Sequence[Path]) -> dict[Path, Path]:
    """Return the files whose names make pairs, as `train_text.txt` with `train_labels.txt`, or `X` with `y`.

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


def _is_pair(texts: Path, labels: Path, options: ReadOptions) -> bool:
    """A table may have labels of its own. A file beside it that holds each label only once merely lists them."""
    if not has_table_suffix(texts):
        lines = list(filter(None, read_lines(labels, options.encoding)))
        return len(set(lines)) < len(lines) or not is_table(texts, options)
    if not is_delimited_file(texts) or (has_table_suffix(labels) and not is_delimited_file(labels)):
        return False
    if "x" in words_of(texts.name):
        return True
    if parse_columns(options.columns).get("label", "label") != "label":
        return False
    with suppress(TbenchError):  # Reading the table by itself will tell of the fault.
        cells = [row.cells[-1] for row in _read_rows(labels, options)]
        return len(set(cells)) < len(cells) and "label" not in map(role_of_heading, _read_rows(texts, options)[0].cells)
    return False


def paired_table(texts: Path, labels: Path, options: ReadOptions) -> CellTable:
    """Read a file of texts and a file of labels as one table. Raise an error unless their rows match."""
    if not is_delimited_file(texts):
        return _paired_lines(texts, labels, options.encoding)
    refuse_options_of_formats(texts, options, "CSV or TSV", ("encoding", "delimiter", "quote"))
    return _paired_rows(texts, labels, options)


def _paired_lines(texts_path: Path, labels_path: Path, encoding: str | None) -> CellTable:
    """Read a file of texts and a file of labels, line by line. Raise an error if one has more than the other."""
    texts, labels = read_lines(texts_path, encoding), read_lines(labels_path, encoding)
    if any(texts[len(labels) :]) or any(labels[len(texts) :]):
        raise TbenchError(
            f"{texts_path} has {counted(len(texts), 'line')}, but {labels_path.name} has {len(labels):,}. "
            "They are paired line by line, so no text may hold a line break."
        )
    rows = [Row(number, cells) for number, cells in enumerate(zip(texts, labels, strict=False), 1) if any(cells)]
    has_headings = labels[0].lower() in _LABEL_WORDS and labels.count(labels[0]) == 1 and len(texts[0].split()) == 1
    if has_headings:
        del rows[0]
    return CellTable(str(texts_path), "texts and labels paired by line", HEADER, rows, has_columns=False)


def _paired_rows(texts_path: Path, labels_path: Path, options: ReadOptions) -> CellTable:
    """Read two CSV files, each with or without a header and an index."""
    texts, labels = _read_rows(texts_path, options), _read_rows(labels_path, options)
    if not options.no_header:
        labels = _index_and_label(labels, texts[0])
    has_headers = (False, False) if options.no_header else _have_headers(texts, labels)
    header = texts.pop(0).cells if has_headers[0] else ("",) * len(texts[0].cells)
    labels_header = labels.pop(0).cells if has_headers[1] else ("",)
    if len(texts) != len(labels) or not texts:
        raise TbenchError(
            f"{texts_path} has {counted(len(texts), 'row')}, but {labels_path.name} has {len(labels):,}. "
            "Save both in the same way, with a label for each text."
        )

    folded = [name.lower() for name in header]
    key = folded.index(labels_header[0].lower()) if labels_header[0].lower() in folded else 0
    keys = [row.cells[key] for row in texts]
    has_index = len(header) > 1 and not header[key] and all(map(str.isdecimal, keys))
    if len(labels[0].cells) > 1:
        label_keys = [row.cells[0] for row in labels]
        is_shared = len(header) > 1 and Counter(keys) == Counter(label_keys)
        is_unique = len(set(label_keys)) == len(label_keys)
        if len(labels[0].cells) > 2 or not (is_unique or (is_shared and keys == label_keys)):
            raise TbenchError(f"{labels_path}: must have one column of labels, after any index, and it has several.")
        if is_shared and is_unique:
            by_key = dict(zip(label_keys, labels, strict=True))
            labels = [by_key[each] for each in keys]
        elif not is_shared and (has_index or (header[key] and folded[key] == labels_header[0].lower())):
            raise TbenchError(f"{texts_path} and {labels_path.name} have different indices, so their rows don't match.")
        has_index = is_shared

    kept = [index for index in range(len(header)) if not (has_index and index == key)]
    rows = [
        Row(row.line, (*(row.cells[index] for index in kept), label.cells[-1]))
        for row, label in zip(texts, labels, strict=True)
    ]
    names = HEADER if len(kept) == 1 and not options.columns else (*(header[index] for index in kept), "label")
    if names.count("label") > 1:
        raise TbenchError(f"{texts_path}: has a column 'label', beside those in {labels_path.name}. Keep only one.")
    kind = "texts and labels paired by row" + ("" if any(has_headers) else ", no header")
    return CellTable(str(texts_path), kind, names, rows, roles={"text": "1"} if len(kept) == 1 else {})


def _index_and_label(labels: list[Row], texts_header: Row) -> list[Row]:
    """If one heading names the labels, keep only that column, after any index or id that the texts may have too."""
    header = [name.lower() for name in labels[0].cells]
    named = [index for index, name in enumerate(header) if name in _LABEL_WORDS or role_of_heading(name) == "label"]
    if len(named) != 1:
        return labels
    keys = {"", *map(str.lower, texts_header.cells)} - {header[named[0]]}
    kept = [index for index, name in enumerate(header) if name in keys][:1] + named
    return [Row(row.line, tuple(row.cells[index] for index in kept)) for row in labels]


def _have_headers(texts: list[Row], labels: list[Row]) -> tuple[bool, bool]:
    """Return whether each file has a header. pandas heads an index with nothing, and an unnamed column with 0."""

    def is_short(row: Row) -> bool:
        return all(len(cell.split()) <= 3 for cell in row.cells)

    first, label = texts[0].cells, labels[0].cells[-1]
    is_named = any(role_of_heading(cell) or cell.lower() in _TEXT_WORDS for cell in first)
    texts_have = is_named or first == ("0",) or (len(first) > 1 and not first[0])
    labels_have = not labels[0].cells[0] or all(row.cells[-1] != label for row in labels[1:])
    if len(texts) == len(labels):
        if texts_have:
            return True, labels_have or label == "0"
        return (labels_have and is_short(texts[0]),) * 2
    texts_have = texts_have or (is_short(texts[0]) and sum(map(is_short, texts[1:])) < len(texts) / 10)
    return texts_have, labels_have


def _read_rows(path: Path, options: ReadOptions) -> list[Row]:
    """Return the rows, which are all equally wide. An empty text keeps its row, so that two files stay in step."""
    text = read_table_text(path, options.encoding)
    separator, quote = delimited.given_dialect(options)
    if not separator:  # A file of one column has no separator to find.
        usual = "\t" if ".csv" not in path.name.lower() else ","
        separator = next((each for each in (usual, *",\t;") if delimited.is_regular(text, each, quote, 1)), usual)
    rows = delimited.split_rows(text, separator, path, quote=quote, keep_empty=True)
    if not any(any(row.cells) for row in rows):
        raise TbenchError(f"{path}: the file is empty.")
    if 2 * sum(len(row.cells) > 1 for row in rows) > len(rows):
        rows = [row for row in rows if any(row.cells)]
        rows = rows[_count_titles(rows) :]
    for row in rows:
        if len(row.cells) != len(rows[0].cells):
            raise TbenchError(
                f"{path}, line {row.line}: has {counted(len(row.cells), 'cell')}, and the first row has "
                f"{len(rows[0].cells)}. Put text that holds {separator!r} in quotation marks, and remove any title."
            )
    filled = [index for index in range(len(rows[0].cells)) if any(row.cells[index] for row in rows)]
    return [Row(row.line, tuple(row.cells[index] for index in filled)) for row in rows]


def _count_titles(rows: list[Row]) -> int:
    """Return the number of rows above the header, which has a usual heading or starts with an empty one."""
    width = usual_width(rows)
    for index, row in enumerate(rows[: delimited.HEADER_WITHIN]):
        if len(row.cells) == width and any(row.cells[1:]):
            return index if not row.cells[0] or any(map(role_of_heading, row.cells)) else 0
    return 0
