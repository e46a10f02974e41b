"""Find the texts that stand in more than one work, and keep them from being in both training and test.

Under cross-validation, works that share a text form a group, which stays in one fold. Under a given split, the
problem's rule for duplicates drops, keeps or refuses the training copies of test texts.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from tbench.errors import TbenchError, counted, first_few
from tbench.hashing import digest
from tbench.model import Problem, Split, Work

# A text as short as "Thank you very much." can recur without being a copy.
STOCK_PHRASE_BYTES = 30

Copies = Sequence[Sequence[Work]]


def find_copies(works: Sequence[Work]) -> Copies:
    """Return, for each text that is repeated, the works that hold it."""
    hashes = [hash(unwrapped(work.text)) for work in works]  # Hashes come first, so that the corpus is not held twice.
    times = Counter(hashes)
    holders: dict[str, list[Work]] = {}
    for work, value in zip(works, hashes, strict=True):
        if times[value] > 1:
            holders.setdefault(unwrapped(work.text), []).append(work)
    return [each for each in holders.values() if len(each) > 1]


def unwrapped(text: str) -> str:
    """Return the text as one line, so that copies compare equal however they were wrapped."""
    return text.replace("\n", " ").strip()


def _is_stock_phrase(text: str) -> bool:
    return len(text[: STOCK_PHRASE_BYTES + 1].encode()) <= STOCK_PHRASE_BYTES


class WorkGroup(Struct, frozen=True, gc=False):
    """The names of works that must share a fold, with the class of the first. Most groups are a single work."""

    label: str
    works: tuple[str, ...]


class WorkGroups:
    """Group the works that share a text, so that cross-validation keeps them in one fold."""

    def __init__(self, works: Sequence[Work], copies: Copies) -> None:
        self._labels = {work.name: work.label for work in works}
        self._connected = _connected_works(works, copies)

    @cached_property
    def testable(self) -> list[WorkGroup]:
        """The groups that can be held out. One that holds all of a class can't, as none would be left to train on."""
        labels, class_sizes = self._labels, Counter(self._labels.values())
        groups = []
        for name, label in labels.items():
            names = self._connected.get(name) or [name]
            counts = Counter(labels[each] for each in names).items() if len(names) > 1 else [(label, 1)]
            if name == names[0] and all(count < class_sizes[each] for each, count in counts):
                groups.append(WorkGroup(label, tuple(names)))
        return groups

    @cached_property
    def sizes(self) -> Counter[str]:
        """The number of testable groups in each class that has any."""
        return Counter(group.label for group in self.testable)

    @cached_property
    def untested(self) -> list[str]:
        """The classes that have no work in any testable group."""
        tested = {self._labels[name] for group in self.testable for name in group.works}
        return sorted(set(self._labels.values()) - tested)

    @property
    def has_mixed_labels(self) -> bool:
        """Whether any group holds works of more than one class."""
        return any(self._labels[name] != self._labels[names[0]] for name, names in self._connected.items())

    def shuffled_by_class(self, seed: int) -> list[list[WorkGroup]]:
        """Return the testable groups of each class in random order. The classes are in sorted order."""
        by_class: dict[str, list[WorkGroup]] = {label: [] for label in sorted(self.sizes)}
        for group in self.testable:
            by_class[group.label].append(group)
        return [sorted(groups, key=lambda group: digest(seed, group.works[0])) for groups in by_class.values()]


def _connected_works(works: Sequence[Work], copies: Copies) -> dict[str, list[str]]:
    """Map each work that shares a text to the names of all the works that a chain of shared texts connects it with."""
    rows = Counter(work.name for work in works) if copies else Counter()
    connected: dict[str, list[str]] = {}
    for holders in copies:
        # A stock phrase among a work's many rows would connect the whole corpus.
        names = [work.name for work in holders if rows[work.name] == 1 or not _is_stock_phrase(work.text)]
        for name in names:
            merged, own = connected.setdefault(names[0], [names[0]]), connected.get(name, [name])
            if own is not merged:
                merged += own
                connected.update(dict.fromkeys(own, merged))
    return connected


def conflict_notices(problem: Problem, copies: Copies) -> list[str]:
    """Return a notice of the texts that have more than one label, if there are any."""
    found = []
    for first, *others in copies:
        if problem.duplicates == "refuse" and _is_stock_phrase(first.text):
            continue
        if other := next((work for work in others if work.label != first.label), None):
            found.append(f"'{first.name}' ({first.label}) with '{other.name}' ({other.label})")
    return [f"found {counted(len(found), 'text')} with two labels: {first_few(found, 3)}."] if found else []


def first_pair(copies: Copies) -> tuple[Work, Work] | None:
    """Return the first two works that share more than a stock phrase, or None if no two do."""
    for first, *others in copies:
        second = next((work for work in others if work.name != first.name), None)
        if second and not _is_stock_phrase(first.text):
            return first, second
    return None


def refuse_copies(problem: Problem, copies: Copies) -> None:
    """Raise an error if the problem's rule is `refuse` and two works share more than a stock phrase."""
    if problem.duplicates == "refuse" and (pair := first_pair(copies)):
        raise TbenchError(
            f"{problem.info.name}: '{pair[0].name}' and '{pair[1].name}' are the same text, which would be in both "
            "training and test. Remove one, or give --duplicates drop. `tbench audit` lists all such pairs."
        )


class Leak(NamedTuple):
    """The works that hold one text on the two sides of a given split."""

    train: list[Work]
    held_out: list[Work]


def leaks_into(copies: Copies, split: Split) -> list[Leak]:
    """Return a leak for each text that is both in training and in `split`."""
    leaks = []
    for holders in copies:
        train, held_out = ([work for work in holders if work.split == side] for side in ("train", split))
        if train and held_out:
            leaks.append(Leak(train, held_out))
    return leaks


def resolve_leaks(problem: Problem, copies: Copies) -> tuple[Problem, list[str]]:
    """Apply the problem's rule to the test texts that are also in training, and return it with any notice.

    A test set that is mostly copies is refused under every rule.
    """
    if not (leaks := leaks_into(copies, "test")):
        return problem, []
    repeated = sum(len(leak.held_out) for leak in leaks)
    tests = sum(work.split == "test" for work in problem.works)
    if 2 * repeated > tests:
        original, copy = leaks[0].train[0], leaks[0].held_out[0]
        raise TbenchError(
            f"{problem.info.name}: {repeated:,} of the {tests:,} test texts are copies of training texts, as "
            f"'{copy.name}' is of '{original.name}'. A test set that is mostly copies tests nothing. Check the split."
        )
    refuse_copies(problem, [[leak.train[0], leak.held_out[0]] for leak in leaks])
    if problem.duplicates == "refuse":  # Only stock phrases are left.
        return problem, []
    if problem.duplicates == "keep":
        return problem, [f"{repeated:,} of the {tests:,} test texts are also in training, and are kept there."]
    dropped = dict.fromkeys(work for leak in leaks for work in leak.train)
    kept = tuple(work for work in problem.works if work not in dropped)
    number = len(problem.works) - len(kept)
    return replace(problem, works=kept), [
        f"dropped {number:,} training {'copy' if number == 1 else 'copies'} of test texts: "
        f"{first_few([work.name for work in dropped], 3)}. To run the split as published, give --duplicates keep."
    ]
