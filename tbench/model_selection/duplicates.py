"""Find the texts that stand in more than one work, and keep them from being in both training and test.

Under cross-validation, works that share a text form a group, which stays in one fold. Under a given split, the
problem's rule for duplicates drops, keeps or refuses the training copies of test texts, and the dev copies too where
the dev split is used. Near copies, such as two editions of a book, count as one text.
"""

import math
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from tbench.errors import TbenchError, counted, first_few
from tbench.hashing import digest
from tbench.model import Problem, Split, Work
from tbench.model_selection.near_copies import unwrapped

# This allows for "Thank you very much." and the like.
STOCK_PHRASE_BYTES = 30

Copies = Sequence[Sequence[Work]]


def find_copies(works: Sequence[Work], near_copies: Sequence[tuple[str, str]] = ()) -> Copies:
    """Return, for each text that is repeated, the works that hold it. Each pair of `near_copies` is one such text."""
    hashes = [hash(unwrapped(work.text)) for work in works]  # Hashes come first, so that the corpus is not held twice.
    times = Counter(hashes)
    holders: dict[str, list[Work]] = {}
    for work, value in zip(works, hashes, strict=True):
        if times[value] > 1:
            holders.setdefault(unwrapped(work.text), []).append(work)
    return [each for each in holders.values() if len(each) > 1] + _rows_of_pairs(works, near_copies)


def _rows_of_pairs(works: Sequence[Work], pairs: Sequence[tuple[str, str]]) -> list[list[Work]]:
    """Return the rows of each pair of works. The longest comes first, since the first row stands for the text."""
    if not pairs:
        return []
    rows: dict[str, list[Work]] = {}
    for work in works:
        rows.setdefault(work.name, []).append(work)
    present = (rows[one] + rows[other] for one, other in pairs if one in rows and other in rows)
    return [sorted(each, key=lambda work: -len(work.text)) for each in present]


def is_stock_phrase(text: str) -> bool:
    """Return whether a text is so short that it can recur without being a copy."""
    return len(text[: STOCK_PHRASE_BYTES + 1].encode()) <= STOCK_PHRASE_BYTES


def conflict_notices(problem: Problem, copies: Copies) -> list[str]:
    """Return a notice of the texts that have more than one label, if there are any."""
    found = []
    for first, *others in copies:
        if problem.duplicates == "refuse" and is_stock_phrase(first.text):
            continue
        # The rows of a pair of near copies are different texts, which may well differ in their labels.
        rivals = (work for work in others if work.label != first.label and _are_same(first, work))
        if other := next(rivals, None):
            found.append(f"'{first.name}' ({first.label}) with '{other.name}' ({other.label})")
    return [f"found {counted(len(found), 'text')} with two labels: {first_few(found, 3)}."] if found else []


def _are_same(one: Work, other: Work) -> bool:
    return unwrapped(one.text) == unwrapped(other.text)


def first_pair(copies: Copies) -> tuple[Work, Work] | None:
    """Return the first two works that share more than a stock phrase, or None if no two do."""
    for first, *others in copies:
        second = next((work for work in others if work.name != first.name), None)
        if second and not is_stock_phrase(first.text):
            return first, second
    return None


def refuse_copies(problem: Problem, copies: Copies, side: str = "training") -> None:
    """Raise an error if the problem's rule is `refuse` and two works share more than a stock phrase."""
    if problem.duplicates == "refuse" and (pair := first_pair(copies)):
        likeness = "are the same text" if _are_same(*pair) else "share most of their text"
        raise TbenchError(
            f"{problem.info.name}: '{pair[0].name}' and '{pair[1].name}' {likeness}, which would be in both "
            f"{side} and test. Remove one, or give --duplicates drop. `tbench audit` lists all such pairs."
        )


class Leak(NamedTuple):
    """The works that hold one text on two sides of a given split."""

    seen: list[Work]
    held_out: list[Work]


def leaks_into(copies: Copies, split: Split, source: Split = "train") -> list[Leak]:
    """Return a leak for each text that is both in `source` and in `split`."""
    leaks = []
    for holders in copies:
        seen, held_out = ([work for work in holders if work.split == side] for side in (source, split))
        if seen and held_out:
            leaks.append(Leak(seen, held_out))
    return leaks


def resolve_leaks(problem: Problem, copies: Copies) -> tuple[Problem, list[str]]:
    """Apply the problem's rule to the test texts that are also in training, and return it with any notice.

    A test set that is mostly copies is refused under every rule.
    """
    if not (leaks := leaks_into(copies, "test")):
        return problem, []
    repeated = len({id(work) for leak in leaks for work in leak.held_out})
    tests = sum(work.split == "test" for work in problem.works)
    if 2 * repeated > tests:
        original, copy = leaks[0].seen[0], leaks[0].held_out[0]
        raise TbenchError(
            f"{problem.info.name}: {repeated:,} of the {tests:,} test texts are copies of training texts, as "
            f"'{copy.name}' is of '{original.name}'. A test set that is mostly copies tests nothing. Check the split."
        )
    kept = f"{repeated:,} of the {tests:,} test texts are also in training, and are kept there."
    return _apply_rule(problem, leaks, "training", kept)


def resolve_dev_leaks(problem: Problem, copies: Copies) -> tuple[Problem, list[str]]:
    """Apply the problem's rule to the dev texts that are also test texts, so that these don't guide any choice."""
    if not (leaks := leaks_into(copies, "test", source="dev")):
        return problem, []
    kept = f"the dev split has {counted(len(leaks), 'test text')}. To leave them out, give --duplicates drop."
    return _apply_rule(problem, leaks, "dev", kept)


def _apply_rule(problem: Problem, leaks: list[Leak], side: str, notice_if_kept: str) -> tuple[Problem, list[str]]:
    """Refuse, keep or drop the copies of test texts that are on this side."""
    refuse_copies(problem, [[leak.seen[0], leak.held_out[0]] for leak in leaks], side)
    if problem.duplicates == "refuse":  # Only stock phrases are left.
        return problem, []
    if problem.duplicates == "keep":
        return problem, [notice_if_kept]
    dropped = dict.fromkeys(work for leak in leaks for work in leak.seen)
    kept = tuple(work for work in problem.works if work not in dropped)
    number = len(problem.works) - len(kept)
    return replace(problem, works=kept), [
        f"dropped {number:,} {side} {'copy' if number == 1 else 'copies'} of test texts: "
        f"{first_few(list(dict.fromkeys(work.name for work in dropped)), 3)}. "
        "To run the split as published, give --duplicates keep."
    ]


class WorkGroup(Struct, frozen=True, gc=False):
    """The names of works that must share a fold, with the classes of the first. Most groups are a single work."""

    labels: tuple[str, ...]
    works: tuple[str, ...]


class WorkGroups:
    """Group the works that share a text, so that cross-validation keeps them in one fold."""

    def __init__(self, works: Sequence[Work], copies: Copies) -> None:
        self._labels = _labels_by_work(works)
        self._has_mixed_works = max(map(len, self._labels.values()), default=0) > 1
        self._n_rows = Counter((work.name, work.label) for work in works if self._has_mixed_works)
        self._connected = _connected_works(works, copies)

    @cached_property
    def testable(self) -> list[WorkGroup]:
        """The groups that can be held out. One that holds all of a class can't, as none would be left to train on."""
        class_sizes = Counter(label for labels in self._labels.values() for label in labels)
        groups = []
        for name, labels in self._labels.items():
            if not (names := self._connected.get(name)):
                if all(class_sizes[label] > 1 for label in labels):
                    groups.append(WorkGroup(labels, (name,)))
            elif name == names[0]:
                counts = Counter(label for each in names for label in self._labels[each])
                if all(count < class_sizes[label] for label, count in counts.items()):
                    groups.append(WorkGroup(labels, tuple(names)))
        return groups

    @cached_property
    def sizes(self) -> Counter[str]:
        """The number of testable groups in each class that has any."""
        return Counter(label for group in self.testable for label in group.labels)

    @cached_property
    def untested(self) -> list[str]:
        """The classes that have no work in any testable group."""
        tested = {self._labels[name] for group in self.testable for name in group.works}
        return sorted(set().union(*set(self._labels.values())).difference(*tested))

    @property
    def has_mixed_labels(self) -> bool:
        """Whether any group has more than one class."""
        labels, connected = self._labels, self._connected
        return self._has_mixed_works or any(labels[name] != labels[names[0]] for name, names in connected.items())

    def shuffled(self, seed: int) -> list[WorkGroup]:
        """Return the testable groups in random order."""
        return sorted(self.testable, key=lambda group: digest(seed, group.works[0]))

    def deal(self, n_folds: int, seed: int) -> list[list[WorkGroup]]:
        """Return the groups of each fold. A class's groups are spread out, so that every fold can train on it."""
        if self._has_mixed_works:
            return self._deal_mixed(n_folds, seed)
        # The rotation runs on from one class into the next, so that the folds differ in size by one group at most.
        by_class = sorted(self.shuffled(seed), key=lambda group: group.labels[0])
        return [by_class[fold::n_folds] for fold in range(n_folds)]

    def _deal_mixed(self, n_folds: int, seed: int) -> list[list[WorkGroup]]:
        """Give each group in turn to the fold that has least of its classes, as `StratifiedGroupKFold` does.

        The groups with the largest share of a class go first. Shares within a factor of two count as equal, so that
        the seed still matters.
        """
        totals: Counter[str] = Counter()
        for (_, label), n in self._n_rows.items():
            totals[label] += n
        groups = [(group, self._rows_by_class(group)) for group in self.shuffled(seed)]
        groups.sort(key=lambda each: math.floor(math.log2(min(totals[label] / n for label, n in each[1].items()))))

        folds: list[list[WorkGroup]] = [[] for _ in range(n_folds)]
        dealt: list[Counter[str]] = [Counter() for _ in folds]
        for group, rows in groups:
            costs = [
                (
                    any(held[label] + n == totals[label] for label, n in rows.items()),
                    sum(held[label] * n / totals[label] ** 2 for label, n in rows.items()),
                    len(fold),
                )
                for fold, held in zip(folds, dealt, strict=True)
            ]
            best = costs.index(min(costs))
            folds[best].append(group)
            dealt[best].update(rows)
        return folds

    def _rows_by_class(self, group: WorkGroup) -> Counter[str]:
        rows: Counter[str] = Counter()
        for name in group.works:
            for label in self._labels[name]:
                rows[label] += self._n_rows[name, label]
        return rows


def _labels_by_work(works: Sequence[Work]) -> dict[str, tuple[str, ...]]:
    """Map each work's name to the classes of its rows. The works of one class share one tuple, to save memory."""
    alone = {label: (label,) for label in {work.label for work in works}}
    labels: dict[str, tuple[str, ...]] = {}
    for work in works:
        if work.label not in (known := labels.setdefault(work.name, alone[work.label])):
            labels[work.name] = (*known, work.label)
    return labels


def _connected_works(works: Sequence[Work], copies: Copies) -> dict[str, list[str]]:
    """Map each work that shares a text to the names of all the works that a chain of shared texts connects it with."""
    rows = Counter(work.name for work in works) if copies else Counter()
    connected: dict[str, list[str]] = {}
    for holders in copies:
        # A stock phrase among a work's many rows would connect the whole corpus.
        names = [work.name for work in holders if rows[work.name] == 1 or not is_stock_phrase(work.text)]
        for name in names:
            merged, own = connected.setdefault(names[0], [names[0]]), connected.get(name, [name])
            if own is not merged:
                merged += own
                connected.update(dict.fromkeys(own, merged))
    return connected
