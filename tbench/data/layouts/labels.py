"""What was understood of a user's files, told in one line so that a wrong guess is seen at once.

Tell the splits from the names of folders, files and cells, however they are spelt.

What every layout's classes and splits go through: one spelling of a name, labels that are none, and notices.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from pathlib import Path

from msgspec.structs import replace

from tbench.errors import TbenchError, counted, first_few, suggest
from tbench.model import Split, Work
from tbench.terminal import one_line

_MOST_NAMED = 20
_SIDES: dict[Split, str] = {"train": "training", "dev": "dev", "test": "test", "aside": "set-aside"}


class ReadSummary:
    """Readers add to it as they go. `codes` name the numbered classes. `cautions` go with every result too."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.data = root  # A download is often wrapped in another folder or two.
        self.layout: list[str] = []
        self.codes: dict[str, str] = {}
        self.remarks: list[str] = []
        self.cautions: list[str] = []
        self._left_out: dict[tuple[str, str], list[str]] = {}

    def describe(self, phrase: str) -> None:
        if phrase not in self.layout:
            self.layout.append(phrase)

    def leave_out(self, noun: str, reason: str, name: str) -> None:
        """The noun and the reason make a phrase, such as 'row' and 'with no text'."""
        self._left_out.setdefault((noun, reason), []).append(name)

    def pass_over(self, path: Path, reason: str) -> None:
        self.leave_out("folder" if path.is_dir() else "file", reason, self.name_of(path))

    def name_of(self, path: Path) -> str:
        return (path.relative_to(self.root) if self.root in path.parents else path).as_posix()

    def left_out(self) -> str:
        """A sentence, or nothing if nothing was."""
        phrases = [
            f"{counted(len(names), noun)} {reason} ({first_few(names, _MOST_NAMED)})"
            for (noun, reason), names in self._left_out.items()
        ]
        return f"Left out {'; '.join(phrases)}." if phrases else ""

    def summary(self, works: Sequence[Work]) -> str:
        labels = sorted({work.label for work in works if work.split != "aside"})
        shown = [f"'{label[:40]}'" if "," in label else label[:40] for label in labels]
        classes = f"{counted(len(labels), 'class')} ({first_few(shown)})"
        return one_line(f"Read {self.data} as {', '.join(self.layout)}: {classes}; {_sizes(works)}. {self.left_out()}")


def _sizes(works: Sequence[Work]) -> str:
    sizes = Counter(split for _, split in {(work.name, work.split) for work in works})
    rows = f" in {counted(len(works), 'row')}" if len(works) > sizes.total() else ""
    if None in sizes:
        return f"{counted(sizes[None], 'work')}{rows}, with no split"
    *others, last = (f"{sizes[split]:,} {word}" for split, word in _SIDES.items() if sizes[split])
    return f"{', '.join(others)} and {last} works{rows}" if others else f"{last} works{rows}"


SPLIT_WORDS: dict[str, Split] = {
    **dict.fromkeys(("training", "train"), "train"),
    **dict.fromkeys(("development", "devel", "dev", "validation", "validate", "valid", "val", "eval"), "dev"),
    **dict.fromkeys(("testing", "test"), "test"),
}
ORDER: tuple[Split, ...] = ("train", "dev", "test")
_STYLO = {"primary_set": "train", "reference_set": "train", "secondary_set": "test"}
_SHARD = re.compile(r"\d+-of-\d+(-[0-9a-f]{8,})?|(?<![a-z])(part|shard)[-_]?\d+")

Rest = tuple[str, ...]
"""The words of a name, less its split's."""


def words_of(name: str) -> list[str]:
    """In lower case, and without the number of a shard."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", _STYLO.get(name.lower(), name)).lower()
    spaced = re.sub(r"(?<!data)(sets?|data)(?![a-z])", r" \1", _SHARD.sub(" ", spaced))
    return re.findall(r"[^\W\d_]+|\d+", spaced)


def split_named(name: str) -> Split | None:
    """The split that is one of the name's words, as in `C50train` and `Test Set` but not in `contest`."""
    found = {SPLIT_WORDS[word] for word in words_of(name) if word in SPLIT_WORDS}
    return found.pop() if len(found) == 1 else None


def is_only_a_split(name: str) -> bool:
    words = [word for word in words_of(name) if word not in ("set", "data", "split")]
    return len(words) == 1 and words[0] in SPLIT_WORDS


def may_name_a_split(name: str) -> bool:
    return any(_readings(name))


def choose_splits(names: Collection[str], origin: object) -> dict[str, Split]:
    """Of these names, those that are the splits of one data set, in the order of the splits.

    Several have the same split only if they are its shards. There are none unless one is for training.
    """
    plain = {name: split for name in names if (split := split_named(name))}
    kinds = {(split, tuple(words_of(name))) for name, split in plain.items()}
    is_unambiguous = len(kinds) == len(set(plain.values()))
    if is_unambiguous and _is_complete(plain):
        return _in_order(plain)
    groups: dict[Rest, dict[str, Split]] = {}
    for name in names:
        for split, rest in _readings(name):
            groups.setdefault(rest, {})[name] = split
    complete = {rest: group for rest, group in groups.items() if _is_complete(group)}
    if () in complete or len(complete) == 1:
        return _in_order(complete[min(complete)])
    if not complete and "train" not in plain.values():
        return {}
    if not complete and is_unambiguous:
        return plain
    rivals = sorted({*plain, *(name for group in complete.values() for name in group)})
    raise TbenchError(
        f"{origin}: can't tell which of these make one data set: {first_few(rivals, 12)}. "
        "Put one for each split in a folder of their own."
    )


def _readings(name: str) -> Iterator[tuple[Split, Rest]]:
    """Each way to find a split in the name, even joined to a word as in `paperstest`."""
    words = words_of(name)
    for place, word in enumerate(words):
        for spelling, split in SPLIT_WORDS.items():
            if word.startswith(spelling) or word.endswith(spelling):
                remainder = word.removeprefix(spelling) if word.startswith(spelling) else word.removesuffix(spelling)
                yield split, tuple(filter(None, [*words[:place], remainder, *words[place + 1 :]]))
                break


def _is_complete(group: dict[str, Split]) -> bool:
    return "train" in group.values() and len(set(group.values())) > 1


def _in_order(group: dict[str, Split]) -> dict[str, Split]:
    return dict(sorted(group.items(), key=lambda item: ORDER.index(item[1])))


_NO_LABEL = {"", "-1", "?"}
_NO_CLASS = {"unsup", "unsupervised", "unlabelled", "unlabeled", "unknown", "disputed"}

in_nfc = partial(unicodedata.normalize, "NFC")


def without_classes(works: Iterable[Work], names: Iterable[str]) -> tuple[Work, ...]:
    """The works of all the other classes. A name that is no class's is refused."""
    works, unwanted = tuple(works), set(map(in_nfc, names))
    labels = {label: in_nfc(label) for label in {work.label for work in works}}
    for name in sorted(unwanted - set(labels.values())):
        raise TbenchError(f"--skip-class: there is no class '{name}'. {suggest(name, sorted(labels))}")
    return tuple(work for work in works if labels[work.label] not in unwanted)


def without_blind_test(works: list[Work], account: ReadSummary) -> list[Work]:
    """Leaves out a test split whose labels were withheld: all empty, or all one sign that no training work has."""
    labels = {work.label for work in works if work.split == "test"}
    others = [work for work in works if work.split != "test"]
    if len(labels) == 1 and labels <= _NO_LABEL and others and not labels & {work.label for work in others}:
        sign = labels.pop()
        account.leave_out("split", f"with {f'the label {sign} throughout' if sign else 'no labels'}", "test")
        return others
    return works


def named(works: list[Work], codes: Mapping[str, str], account: ReadSummary) -> list[Work]:
    """Each work with its class's name, in NFC. A code whose name is empty stands for no label."""
    name_of = cache(lambda label: in_nfc(codes.get(label, label)))
    for work in works:
        if not name_of(work.label):
            account.leave_out("row", "with no label", work.name)
    return [replace(work, label=label) for work in works if (label := name_of(work.label))]


def with_a_test(works: Sequence[Work], account: ReadSummary) -> tuple[Work, ...]:
    """Where no test labels are published, the dev split is tested, or failing that the training works in folds."""
    splits = {work.split for work in works}
    moves: dict[Split | None, Split | None] = {}
    if "train" in splits and "test" not in splits:
        if "dev" in splits:
            moves = {"dev": "test"}
            account.cautions.append("It has no labelled test works, so its dev split is tested in their place.")
        else:
            moves = {"train": None}
    if not moves:
        return tuple(works)
    return tuple(replace(work, split=moves.get(work.split, work.split)) for work in works)


def remarks_on(works: Sequence[Work]) -> list[str]:
    """Sentences on the classes that the user may not have meant as classes."""
    tested = {work.label for work in works if work.split in ("test", None)}
    remarks = []
    signs = _NO_CLASS | ({"-1"} if "0" in tested else set())
    for label in sorted(label for label in tested if label.lower() in signs):  # The protocol names an untested one.
        option = f"--skip-class={label}" if label.startswith("-") else f"--skip-class {label}"
        remarks.append(f"the class '{label}' may stand for texts with no label. If so, leave it out with {option}.")
    spellings = Counter(map(_loosely, tested))
    if alike := sorted(label for label in tested if spellings[_loosely(label)] > 1):
        remarks.append(f"these classes are spelt almost alike, and are kept apart: {first_few(alike, 10)}.")
    return remarks


def _loosely(label: str) -> str:
    return unicodedata.normalize("NFKC", label).casefold().removesuffix(".0").removesuffix(".")
