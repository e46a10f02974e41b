"""Settle the classes of a user's works, whatever the layout.

Each class gets one spelling, and numbered classes get their names. Where a label may stand for no class, or for
several, the reader stops and offers the options that settle it.
"""

import json
import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

from msgspec.structs import replace

from tbench import shell
from tbench.data.layouts.cells import numbered_lines
from tbench.data.layouts.summary import ReadSummary
from tbench.errors import TbenchError, counted, suggest
from tbench.files import MEGABYTE, read_text
from tbench.model import ReadOptions, Work
from tbench.naming import in_nfc, plain_spelling

_WITHHELD_LABELS = {"", "-1", "?"}
# Names that may mean "no label", from the surest to the least sure.
_UNLABELLED = {"unsup", "unsupervised", "unlabelled", "unlabeled"}
_UNKNOWN = {"unknown", "disputed", "questioned", "?"}
_LEFT_OVER = {"other", "none", "null", "nan", "n/a", "-1"}

_BRACKETED = re.compile(r"\[(?P<items>.*)\]|\{(?P<members>['\"\d].*)\}")
_LIST_ITEM = re.compile(r"""'([^']*)'|"([^"]*)"|(-?\d+(?:\.\d+)?)""")

_LABEL_LIST_NAME = re.compile(
    r"(mapping|classes|categories|labels?|(class|label)[_-]?(names|map|mapping|list)|id2label|label2id)"
    r"\.(txt|json|csv|tsv)",
    re.IGNORECASE,
)
_CODE = re.compile(r"-?\d{1,9}")
_CODE_FIRST = re.compile(r"(?P<code>-?\d+)\s*[\s,:;=]\s*(?P<name>.+)")
_CODE_LAST = re.compile(r"(?P<name>.+?)\s*[\t,:;=]\s*(?P<code>-?\d+)")


def settle_classes(
    works: list[Work], options: ReadOptions, summary: ReadSummary, expected: Collection[str] = ()
) -> tuple[tuple[Work, ...], dict[str, str]]:
    """Return the works with their final labels and splits, and the class that each code or other spelling means.

    `expected` are names in lower case, such as `unknown`, that raise no question, because the caller deals with them.
    """
    works = _without_withheld_test(works, options, summary)
    names = _class_names(works, options, summary)
    works = _renamed(works, names, summary)
    if not works:
        raise TbenchError(f"{summary.data_path}: holds no labelled text. {summary.left_out()}".strip())

    codes = {code: in_nfc(name) for code, name in (summary.codes | names).items() if name and name != code}
    kept = without_classes(works, options.skip_class, codes)
    classes = {work.label for work in kept}
    for label in sorted(set(names.values()) - classes - {""}):
        summary.leave_out("class", "by --skip-class", label)
    if not options.exact_labels:
        _refuse_several_labels(
            {names[label]: at for label, at in summary.places.items() if names.get(label) in classes}
        )
        kept = _without_unlabelled_classes(kept, summary, expected)
    return _with_something_to_test(kept, summary), codes


def without_classes(
    works: Iterable[Work], names: Iterable[str], codes: Mapping[str, str] | None = None
) -> tuple[Work, ...]:
    """Return the works of all the other classes. Raise an error if a name is neither a class's nor one of `codes`."""
    works, codes = tuple(works), codes or {}
    labels = {label: in_nfc(label) for label in {work.label for work in works}}
    classes = set(labels.values())
    unwanted = {in_nfc(name if in_nfc(name) in classes else codes.get(name, name)) for name in names}
    if unknown := sorted(unwanted - classes):
        raise TbenchError(f"--skip-class: there is no class '{unknown[0]}'. {suggest(unknown[0], sorted(labels))}")
    return tuple(work for work in works if labels[work.label] not in unwanted)


# Spellings


def _class_names(works: list[Work], options: ReadOptions, summary: ReadSummary) -> dict[str, str]:
    """Return the class of each label as it was written. A label that stands for no class gets an empty name."""
    written = Counter(work.label for work in works)
    if options.exact_labels:
        return {label: in_nfc(summary.codes.get(label, label)) for label in written}

    spelt = {label: in_nfc(_only_item(label)) for label in written}
    groups: dict[str, Counter[str]] = {}
    for label, count in written.items():
        groups.setdefault(plain_spelling(spelt[label]), Counter())[spelt[label]] += count
    names: dict[str, str] = {}
    for plain, counts in groups.items():
        # A tie goes to the plainest spelling, so that the order of the works doesn't matter.
        _, _, _, commonest = min((-count, len(each), each != plain, each) for each, count in counts.items())
        name = in_nfc(summary.codes.get(plain, commonest))
        names |= dict.fromkeys(counts, name)
        if others := sorted(counts.keys() - {commonest}):
            summary.merged[name] = others
    return {label: names[spelt[label]] for label in written}


def _renamed(works: list[Work], names: Mapping[str, str], summary: ReadSummary) -> list[Work]:
    labelled = []
    for work in works:
        if name := names[work.label]:
            labelled.append(work if name == work.label else replace(work, label=name))
        else:
            summary.leave_out("row", "with no label", work.name)
    return labelled


# Several labels a text


def _listed_items(label: str) -> list[str]:
    """Return the items of a list that was saved as text, such as `['joy', 'fear']` or `[0 2]`, or else none."""
    if not (listed := _BRACKETED.fullmatch(label)):
        return []
    inside = listed["items"] or listed["members"] or ""
    return [] if _LIST_ITEM.sub("", inside).strip(", ") else list(map("".join, _LIST_ITEM.findall(inside)))


def _only_item(label: str) -> str:
    items = _listed_items(label)
    return items[0] if len(items) == 1 else label


def _refuse_several_labels(places: Mapping[str, str]) -> None:
    """Raise an error if a table's labels seem to be lists of labels. `places` gives the first row that has each."""
    combined = {label for label in places if _listed_items(label)} or _combinations(places)
    if label := next((label for label in places if label in combined), None):
        raise TbenchError(
            f"{places[label]}: '{label[:60]}' seems to be several labels, and tbench supports only one label a text. "
            "To take each combination for a class of its own, add --exact-labels."
        )


def _combinations(labels: Collection[str]) -> set[str]:
    """Return the labels that seem to be made of others. A separator that is usual in names needs more evidence."""
    plain = {label: plain_spelling(label) for label in labels}
    alone = set(plain.values())

    def split_at(separator: str) -> dict[str, list[str]]:
        parts = {label: list(filter(None, map(str.strip, re.split(separator, plain[label])))) for label in labels}
        return {label: each for label, each in parts.items() if len(each) > 1}

    # In `joy|fear` or `0,2`, it is enough that a part occurs in another label.
    lists = split_at(r"[|;]|,(?! )")
    occurrences = Counter(part for parts in lists.values() for part in set(parts)) + Counter(alone)
    found = {label for label, parts in lists.items() if any(occurrences[part] > 1 for part in parts)}

    # Authors share parts of their names, as in `Smith, John`, but these seldom stand alone or change places.
    names = split_at(", ")
    found |= {label for label, parts in names.items() if alone.issuperset(parts)}
    positions = Counter(part for _, part in {pair for parts in names.values() for pair in enumerate(parts)})
    mixed = {label for label, parts in names.items() if any(part in alone or positions[part] > 1 for part in parts)}
    if len(mixed) > max(2, len(names) / 2):
        found |= mixed

    # One such label may be chance, as `science fiction` is beside `science` and `fiction`.
    phrases = {label for label, parts in split_at(r"[ +/&]").items() if alone.issuperset(parts)}
    return found | phrases if len(phrases) > 1 else found


# Labels that are no class


def _without_withheld_test(works: list[Work], options: ReadOptions, summary: ReadSummary) -> list[Work]:
    """Leave out a test split whose labels were withheld. Raise an error if its one label may be real or may not."""
    written = Counter(work.label for work in works if work.split == "test")
    if not written and options.test_labels == "withheld":
        raise TbenchError(
            f"{summary.data_path}: --test-labels has no effect, since there is no test split. Leave it out."
        )
    others = [work for work in works if work.split != "test"] if written else []
    if not others:
        return works
    tested = set(map(plain_spelling, written))
    classes = set(map(plain_spelling, {work.label for work in others}))
    label = next(iter(written))

    if len(tested) == 1 and tested <= _WITHHELD_LABELS - classes:  # No classifier could be taught such a class.
        summary.leave_out("split", f"with the label {label} throughout" if label else "with no labels", "test")
        return others
    if options.test_labels == "withheld":
        summary.leave_out("split", "whose labels are withheld", "test")
        return others
    if len(tested) == 1 and written.total() > 1 and len(classes) > 1 and summary.places and not options.test_labels:
        if_real = "If they are real, add --test-labels real." if tested <= classes else "No other work has that label."
        raise TbenchError(
            f"{summary.data_path}: all {written.total():,} test rows have the label '{label}'. If it only stands in "
            f"for labels that were withheld, add --test-labels withheld, which leaves that split out. {if_real}"
        )
    return works


def _without_unlabelled_classes(
    works: tuple[Work, ...], summary: ReadSummary, expected: Collection[str]
) -> tuple[Work, ...]:
    """Leave out training works that are called unlabelled. Raise an error if another class may stand for no label."""
    pairs = {(work.label, work.split) for work in works if work.split != "aside"}
    plain = {label: plain_spelling(label) for label, _ in sorted(pairs, key=lambda pair: pair[0])}
    tested = {label for label, split in pairs if split in ("dev", "test")}
    trained = {label for label, split in pairs if split == "train"}
    # Beside 0 and 1 alone, or beside -2, the label -1 is a point on a scale.
    is_off_scale = {"0", "2"} <= set(plain.values()) and "-2" not in plain.values()

    unlabelled, doubtful = [], []
    for label, name in plain.items():
        is_never_tested, is_on_both_sides = tested and label not in tested, label in trained & tested
        if name in _UNLABELLED and is_never_tested:
            unlabelled.append(label)
        elif name not in expected and (
            name in _UNLABELLED
            or ((name in _UNKNOWN or (name == "-1" and is_off_scale)) and not is_on_both_sides)
            or (name in _LEFT_OVER and is_never_tested)
        ):
            doubtful.append(label)
    if doubtful:
        count = sum(work.label in doubtful for work in works)
        skip = " ".join(f"--skip-class{'=' if label[0] == '-' else ' '}{shell.quote(label)}" for label in doubtful)
        raise TbenchError(
            f"{summary.data_path}: {' and '.join(map(repr, doubtful))} may be no class, but stand for "
            f"{counted(count, 'text')} with no label. If so, add {skip}. If not, add --exact-labels."
        )
    for label in unlabelled:
        summary.leave_out("class", "of unlabelled training texts", label)
    return without_classes(works, unlabelled) if unlabelled else works


def _with_something_to_test(works: tuple[Work, ...], summary: ReadSummary) -> tuple[Work, ...]:
    """Where there is a training split but no test split, test the dev split, or failing that remove the split."""
    splits = {work.split for work in works}
    if "train" not in splits or "test" in splits:
        return works
    if "dev" in splits:
        summary.cautions.append("It has no labelled test works, so its dev split is tested in their place.")
        return tuple(replace(work, split="test") if work.split == "dev" else work for work in works)
    return tuple(replace(work, split=None) if work.split == "train" else work for work in works)


# The names of numbered classes


def is_label_list(path: Path) -> bool:
    """Return whether the file may name a data set's numbered classes, as `mapping.txt` or `classes.txt` does."""
    return bool(_LABEL_LIST_NAME.fullmatch(path.name)) and path.is_file() and path.stat().st_size < MEGABYTE


def names_of_codes(path: Path, labels: Collection[str], options: ReadOptions) -> dict[str, str]:
    """Return the name of each code, if the labels are numbers and the file names every one of them beyond doubt."""
    if not options.exact_labels:
        labels = set(map(plain_spelling, labels))
    if not is_label_list(path) or not labels or not all(map(_CODE.fullmatch, labels)):
        return {}
    listed = _parse_label_list(read_text(path, options.encoding), is_json=path.suffix.lower() == ".json")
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
