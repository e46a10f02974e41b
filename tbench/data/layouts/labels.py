"""Settle the classes of a user's works, whatever the layout.

Numbered classes get their names, each name gets one spelling, and works whose labels were withheld are left out.
"""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from msgspec.structs import replace

from tbench.data.layouts.cells import numbered_lines
from tbench.data.layouts.summary import ReadSummary
from tbench.errors import TbenchError, first_few, suggest
from tbench.files import MEGABYTE, read_text
from tbench.model import Work

_WITHHELD_LABELS = {"", "-1", "?"}
_UNLABELLED_CLASSES = {"unsup", "unsupervised", "unlabelled", "unlabeled", "unknown", "disputed"}

_LABEL_LIST_NAME = re.compile(
    r"(mapping|classes|categories|labels?|(class|label)[_-]?(names|map|mapping|list)|id2label|label2id)"
    r"\.(txt|json|csv|tsv)",
    re.IGNORECASE,
)
_CODE = re.compile(r"-?\d{1,9}")
_CODE_FIRST = re.compile(r"(?P<code>-?\d+)\s*[\s,:;=]\s*(?P<name>.+)")
_CODE_LAST = re.compile(r"(?P<name>.+?)\s*[\t,:;=]\s*(?P<code>-?\d+)")


def without_unlabelled_test(works: list[Work], summary: ReadSummary) -> list[Work]:
    """Leave out a test split whose labels were withheld: all are empty, or one placeholder that no other work has."""
    test_labels = {work.label for work in works if work.split == "test"}
    if len(test_labels) != 1 or not test_labels <= _WITHHELD_LABELS:
        return works
    [placeholder] = test_labels
    others = [work for work in works if work.split != "test"]
    if not others or any(work.label == placeholder for work in others):
        return works
    summary.leave_out("split", f"with the label {placeholder} throughout" if placeholder else "with no labels", "test")
    return others


def with_class_names(works: list[Work], summary: ReadSummary) -> list[Work]:
    """Label each work with its class's name, in NFC. A work is left out if its label, or its code's name, is empty."""
    names = {label: in_nfc(summary.codes.get(label, label)) for label in {work.label for work in works}}
    labelled = []
    for work in works:
        if name := names[work.label]:
            labelled.append(replace(work, label=name))
        else:
            summary.leave_out("row", "with no label", work.name)
    return labelled


def with_something_to_test(works: list[Work], summary: ReadSummary) -> list[Work]:
    """Where there is a training split but no test split, test the dev split, or failing that remove the split."""
    splits = {work.split for work in works}
    if "train" not in splits or "test" in splits:
        return works
    if "dev" in splits:
        summary.cautions.append("It has no labelled test works, so its dev split is tested in their place.")
        return [replace(work, split="test") if work.split == "dev" else work for work in works]
    return [replace(work, split=None) if work.split == "train" else work for work in works]


def without_classes(works: Iterable[Work], names: Iterable[str]) -> tuple[Work, ...]:
    """Return the works of all the other classes. Raise an error if one of the names is no class's."""
    works, unwanted = tuple(works), set(map(in_nfc, names))
    labels = {label: in_nfc(label) for label in {work.label for work in works}}
    if unknown := sorted(unwanted - set(labels.values())):
        raise TbenchError(f"--skip-class: there is no class '{unknown[0]}'. {suggest(unknown[0], sorted(labels))}")
    return tuple(work for work in works if labels[work.label] not in unwanted)


def class_notices(works: Sequence[Work]) -> list[str]:
    """Return a sentence on each class that the user may not have meant as one.

    Only classes that will be tested are looked at, because the others get a notice when the works are split.
    """
    tested = sorted({work.label for work in works if work.split in ("test", None)})
    suspects = _UNLABELLED_CLASSES | ({"-1"} if "0" in tested else set())
    notices = []
    for label in tested:
        if label.lower() in suspects:
            option = f"--skip-class={label}" if label.startswith("-") else f"--skip-class {label}"
            notices.append(f"the class '{label}' may stand for texts with no label. If so, leave it out with {option}.")
    spellings = Counter(map(_loose_spelling, tested))
    if alike := [label for label in tested if spellings[_loose_spelling(label)] > 1]:
        notices.append(f"these classes are spelt almost alike, and are kept apart: {first_few(alike, 10)}.")
    return notices


def in_nfc(name: str) -> str:
    """Return a name in Unicode's composed form, in which an accented letter has one spelling."""
    return unicodedata.normalize("NFC", name)


def _loose_spelling(label: str) -> str:
    return unicodedata.normalize("NFKC", label).casefold().removesuffix(".0").removesuffix(".")


def is_label_list(path: Path) -> bool:
    """Return whether the file may name a data set's numbered classes, as `mapping.txt` or `classes.txt` does."""
    return bool(_LABEL_LIST_NAME.fullmatch(path.name)) and path.is_file() and path.stat().st_size < MEGABYTE


def names_of_codes(path: Path, labels: Collection[str], encoding: str | None) -> dict[str, str]:
    """Return the name of each code, if the labels are numbers and the file names every one of them beyond doubt."""
    if not is_label_list(path) or not labels or not all(map(_CODE.fullmatch, labels)):
        return {}
    listed = _parse_label_list(read_text(path, encoding), is_json=path.suffix.lower() == ".json")
    if isinstance(listed, list):
        first = min(map(int, labels))
        codes = {str(code): name for code, name in enumerate(listed, first)}
        names_every_label = first in (0, 1) and codes.keys() == set(labels)
    else:
        codes = listed
        names_every_label = codes.keys() >= set(labels)
    are_names = len(set(codes.values())) == len(codes) and not all(map(_CODE.fullmatch, codes.values()))
    return codes if names_every_label and are_names else {}


def _parse_label_list(text: str, is_json: bool) -> list[str] | dict[str, str]:
    """Return the names by their codes if the text gives the codes, and otherwise the names in their order."""
    if not is_json:
        lines = [line.strip() for _, line in numbered_lines(text)]
        return _codes_in(lines) or lines
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return []
    if isinstance(value, dict):
        return _codes_in([f"{key}\t{item}" for key, item in value.items() if isinstance(item, str | int)])
    return value if isinstance(value, list) and all(isinstance(item, str) for item in value) else []


def _codes_in(lines: list[str]) -> dict[str, str]:
    """Return the names by their codes, if each line pairs a code with a name. One line may be a header."""
    for pattern in (_CODE_FIRST, _CODE_LAST):
        matches = [match for line in lines if (match := pattern.fullmatch(line))]
        if len(matches) >= max(2, len(lines) - 1):
            return {match["code"]: match["name"] for match in matches}
    return {}
