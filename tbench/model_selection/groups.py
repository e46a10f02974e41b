"""Group the works that must share a fold, and deal the groups to folds in the classes' proportions."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from msgspec import Struct

from tbench.hashing import digest
from tbench.model import Work
from tbench.model_selection.duplicates import Copies, is_stock_phrase


class WorkGroup(Struct, frozen=True, gc=False):
    """The names of works that must share a fold, with the classes of the first. Most groups are a single work."""

    labels: tuple[str, ...]
    works: tuple[str, ...]


class WorkGroups:
    """Group the works that share a text, so that cross-validation keeps them in one fold."""

    def __init__(self, works: Sequence[Work], copies: Copies) -> None:
        self._labels = _labels_by_work(works)
        self._has_mixed_works = max(map(len, self._labels.values()), default=0) > 1
        self._n_rows = Counter((work.name, work.label) for work in (works if self._has_mixed_works else ()))
        self._connected = _connected_works(works, copies)

    @cached_property
    def testable(self) -> list[WorkGroup]:
        """The groups that can be held out. One that holds all of a class can't, as none would be left to train on."""
        class_sizes = Counter(label for labels in self._labels.values() for label in labels)
        lone_classes = {label for label, size in class_sizes.items() if size == 1}
        groups = []
        for name, labels in self._labels.items():
            if not (names := self._connected.get(name)):
                if lone_classes.isdisjoint(labels):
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
    def copies(self) -> list[list[str]]:
        """The names of the works in each group that has several, whether or not it can be held out."""
        return [names for name, names in self._connected.items() if name == names[0] and len(names) > 1]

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
    labels: dict[str, tuple[str, ...]] = {work.name: alone[work.label] for work in works}
    if len(labels) < len(works):
        for work in works:
            if work.label not in labels[work.name]:
                labels[work.name] += (work.label,)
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
