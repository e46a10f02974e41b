"""The file beside a data set that names its numbered classes, such as `mapping.txt` or `classes.txt`.

A text a line: with fastText's labels, beside a file of labels, or in a file for each class.
"""

import json
import re
from collections.abc import Collection, Sequence
from pathlib import Path

from tbench.data.layouts.cells import CellTable, Row, numbered_lines
from tbench.data.layouts.labels import SPLIT_WORDS, Rest, words_of
from tbench.errors import TbenchError, counted, first_few
from tbench.files import MEGABYTE, read_text, read_unpacked_text

_NAME = re.compile(
    r"(mapping|classes|categories|labels?|(class|label)[_-]?(names|map|mapping|list)|id2label|label2id)"
    r"\.(txt|json|csv|tsv)",
    re.IGNORECASE,
)
_CODE = re.compile(r"-?\d{1,9}")
_CODE_FIRST = re.compile(r"(?P<code>-?\d+)\s*[\s,:;=]\s*(?P<name>.+)")
_CODE_LAST = re.compile(r"(?P<name>.+?)\s*[\t,:;=]\s*(?P<code>-?\d+)")


def is_label_list(path: Path) -> bool:
    return bool(_NAME.fullmatch(path.name)) and path.is_file() and path.stat().st_size < MEGABYTE


def names_of_codes(path: Path, labels: Collection[str], encoding: str | None) -> dict[str, str]:
    """The name of each code, if the labels are numbers and the file names every one of them beyond doubt."""
    if not is_label_list(path) or not labels or not all(map(_CODE.fullmatch, labels)):
        return {}
    listed = _listed(read_text(path, encoding), path.suffix.lower() == ".json")
    if isinstance(listed, list):
        first = min(map(int, labels))
        codes = {str(code): name for code, name in enumerate(listed, first)}
        is_whole = first in (0, 1) and codes.keys() == set(labels)
    else:
        codes, is_whole = listed, listed.keys() >= set(labels)
    are_names = len(set(codes.values())) == len(codes) and not all(map(_CODE.fullmatch, codes.values()))
    return codes if is_whole and are_names else {}


def _listed(text: str, is_json: bool) -> list[str] | dict[str, str]:
    """Names in the order of their codes, or by their codes."""
    if is_json:
        try:
            value = json.loads(text)
        except (ValueError, RecursionError):
            return []
        if isinstance(value, dict):
            lines = [f"{key}\t{item}" for key, item in value.items() if isinstance(item, str | int)]
        else:
            return value if isinstance(value, list) and all(isinstance(item, str) for item in value) else []
    else:
        lines = [line.strip() for _, line in numbered_lines(text)]
    for pattern in (_CODE_FIRST, _CODE_LAST):
        matches = [match for line in lines if (match := pattern.fullmatch(line))]
        if len(matches) >= max(2, len(lines) - 1):  # One line may be a header.
            return {match["code"]: match["name"] for match in matches}
    return [] if is_json else lines


FASTTEXT_LABEL = re.compile(r"(?<!\S)__label__(\S+)(?: ,(?!\S))?")
_HEADER = ("text", "label")
_OF_LABELS = {"label", "labels", "y", "target", "targets", "lbl", "gold", "classes"}
_OF_TEXTS = {"text", "texts", "x", "data", "sentence", "sentences", "input", "inputs", "docs", "tweets", "seq", "in"}
_OF_FORMATS = {"txt", "gz", "bz", "xz", "2"}


def fasttext_table(text: str, origin: object) -> CellTable:
    rows = []
    for number, line in numbered_lines(text):
        labels = list(dict.fromkeys(FASTTEXT_LABEL.findall(line)))
        if len(labels) > 1:
            raise TbenchError(
                f"{origin}, line {number}: has the labels {first_few(labels)}. A text must have one class only."
            )
        rows.append(Row(number, (FASTTEXT_LABEL.sub("", line).strip(), "".join(labels))))
    return CellTable(str(origin), "fastText lines", _HEADER, rows, has_columns=False)


def find_pairs(files: Sequence[Path]) -> dict[Path, Path]:
    """Each file of texts with its file of labels, as `train_text.txt` with `train_labels.txt` or `X` with `y`."""
    labels: dict[Rest, Path] = {}
    texts: dict[Rest, Path] = {}
    for path in files:
        words = words_of(path.name)
        rest = tuple(word for word in words if word not in _OF_LABELS | _OF_TEXTS | _OF_FORMATS)
        if not rest or SPLIT_WORDS.keys() & rest:
            (labels if _OF_LABELS.intersection(words) else texts).setdefault(rest, path)
    pairs = {path: labels[rest] for rest, path in texts.items() if rest in labels}
    return pairs or _pairs_by_elimination(texts, labels)


def _pairs_by_elimination(texts: dict[Rest, Path], labels: dict[Rest, Path]) -> dict[Path, Path]:
    """The texts may go by any word, as in `train_reviews.txt`, if no other file could be meant."""
    pairs = {}
    for rest, path in labels.items():
        candidates = [texts[words] for words in texts if rest and set(rest) < set(words)]
        if len(candidates) == 1:
            pairs[candidates[0]] = path
    return pairs


def paired_table(texts_path: Path, labels_path: Path, encoding: str | None) -> CellTable:
    texts, labels = (_all_lines(path, encoding) for path in (texts_path, labels_path))
    if any(texts[len(labels) :]) or any(labels[len(texts) :]):
        raise TbenchError(
            f"{texts_path} has {counted(len(texts), 'line')}, but {labels_path.name} has {len(labels):,}. "
            "They are paired line by line, so no text may hold a line break."
        )
    rows = [Row(number, cells) for number, cells in enumerate(zip(texts, labels, strict=False), 1) if any(cells)]
    if labels[0].lower() in _OF_LABELS and labels.count(labels[0]) == 1 and len(texts[0].split()) == 1:
        del rows[0]  # Each file has a heading.
    return CellTable(str(texts_path), "texts and labels paired by line", _HEADER, rows, has_columns=False)


def repeats_a_line(path: Path, encoding: str | None) -> bool:
    lines = list(filter(None, _all_lines(path, encoding)))
    return len(set(lines)) < len(lines)


def _all_lines(path: Path, encoding: str | None) -> list[str]:
    return [line.strip() for line in read_unpacked_text(path, encoding).removesuffix("\n").split("\n")]


def are_class_files(files: Sequence[Path]) -> bool:
    """Whether they differ only in a suffix that is no format's, as `reviews.pos` and `reviews.neg` do."""
    suffixes = {path.suffix[1:].lower() for path in files}
    formats = {"", "txt", "text", "xml", "html", "md", "csv", "tsv", "json", "jsonl", "pdf", "zip", "gz", *SPLIT_WORDS}
    return len(files) > 1 and len({path.stem for path in files}) == 1 and not suffixes & formats


def class_table(path: Path, encoding: str | None) -> CellTable:
    lines = numbered_lines(read_unpacked_text(path, encoding))
    rows = [Row(number, (line.strip(), path.suffix[1:])) for number, line in lines]
    return CellTable(str(path), "a file a class and a text a line", _HEADER, rows, has_columns=False)
