"""What cross-validation deals: works, with the copies of one text bundled so that they share a fold.

What is done about a text that stands in more than one work.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from tbench.errors import TbenchError, counted, first_few
from tbench.hashing import digest
from tbench.model import Problem, Split, Work

# A text as short as "Thank you very much." can recur without being a copy.
STOCK_PHRASE_BYTES = 30


class WorkGroup(Struct, frozen=True, gc=False):
    label: str
    works: tuple[str, ...]


def unwrapped(text: str) -> str:
    """What two copies have in common, however they were wrapped."""
    return text.replace("\n", " ").strip()


def is_stock_phrase(text: str) -> bool:
    return len(text[: STOCK_PHRASE_BYTES + 1].encode()) <= STOCK_PHRASE_BYTES


def find_copies(works: Sequence[Work]) -> list[list[Work]]:
    """The works that hold each text that is repeated."""
    hashes = [hash(unwrapped(work.text)) for work in works]  # So that no second copy of the corpus is held.
    times = Counter(hashes)
    holders: dict[str, list[Work]] = {}
    for work, value in zip(works, hashes, strict=True):
        if times[value] > 1:
            holders.setdefault(unwrapped(work.text), []).append(work)
    return [each for each in holders.values() if len(each) > 1]


class WorkGroups:
    """`bundles` are those that can be tested. One that holds all of a class can't, and that class is `untested`."""

    def __init__(self, works: Sequence[Work], copies: Sequence[Sequence[Work]]) -> None:
        self._labels = {work.name: work.label for work in works}
        self._bundled = _bundled(works, copies)

    @cached_property
    def bundles(self) -> list[WorkGroup]:
        labels, class_sizes = self._labels, Counter(self._labels.values())
        bundles = []
        for name, label in labels.items():
            names = self._bundled.get(name) or [name]
            shares = Counter(labels[each] for each in names).items() if len(names) > 1 else [(label, 1)]
            if name == names[0] and all(share < class_sizes[each] for each, share in shares):
                bundles.append(WorkGroup(label, tuple(names)))
        return bundles

    @cached_property
    def sizes(self) -> Counter[str]:
        return Counter(bundle.label for bundle in self.bundles)

    @cached_property
    def untested(self) -> list[str]:
        tested = {self._labels[name] for bundle in self.bundles for name in bundle.works}
        return sorted(set(self._labels.values()) - tested)

    def shuffled(self, seed: int) -> list[list[WorkGroup]]:
        """A pile for each class, in the classes' order."""
        piles: dict[str, list[WorkGroup]] = {label: [] for label in sorted(self.sizes)}
        for bundle in self.bundles:
            piles[bundle.label].append(bundle)
        return [sorted(pile, key=lambda bundle: digest(seed, bundle.works[0])) for pile in piles.values()]


def _bundled(works: Sequence[Work], copies: Sequence[Sequence[Work]]) -> dict[str, list[str]]:
    """For each work that shares a text with another, the names of all that are tied to it."""
    rows = Counter(work.name for work in works) if copies else Counter()
    bundles: dict[str, list[str]] = {}
    for holders in copies:
        # A stock phrase among a work's many rows would tie the whole corpus together.
        names = [work.name for work in holders if rows[work.name] == 1 or not is_stock_phrase(work.text)]
        for name in names:
            first, own = bundles.setdefault(names[0], [names[0]]), bundles.get(name, [name])
            if own is not first:
                first += own
                bundles.update(dict.fromkeys(own, first))
    return bundles


Copies = Sequence[Sequence[Work]]


def refuse_torn_works(problem: Problem, is_split: bool) -> None:
    """The rows of one work must agree on its class and its side."""
    name = problem.info.name
    firsts: dict[str, Work] = {}
    for work in problem.works:
        first = firsts.setdefault(work.name, work)
        if is_split and first.split != work.split:
            raise TbenchError(
                f"{name}: the work '{work.name}' is in both {first.split} and {work.split}. Keep it on one side."
            )
        if first.label != work.label:
            raise TbenchError(f"{name}: the work '{work.name}' has two labels, '{first.label}' and '{work.label}'.")


def conflicts(problem: Problem, copies: Copies) -> list[str]:
    """A notice of the texts that have more than one label."""
    found = []
    for first, *others in copies:
        if problem.duplicates == "refuse" and is_stock_phrase(first.text):
            continue
        if other := next((work for work in others if work.label != first.label), None):
            found.append(f"'{first.name}' ({first.label}) with '{other.name}' ({other.label})")
    return [f"found {counted(len(found), 'text')} with two labels: {first_few(found, 3)}."] if found else []


def first_twins(copies: Copies) -> tuple[Work, Work] | None:
    """Two works that share more than a stock phrase."""
    for first, *others in copies:
        twin = next((work for work in others if work.name != first.name), None)
        if twin and not is_stock_phrase(first.text):
            return first, twin
    return None


def refuse_copies(problem: Problem, copies: Copies) -> None:
    if problem.duplicates == "refuse" and (twins := first_twins(copies)):
        raise TbenchError(
            f"{problem.info.name}: '{twins[0].name}' and '{twins[1].name}' are the same text, which would be in both "
            "training and test. Remove one, or give --duplicates drop. `tbench audit` lists all such pairs."
        )


def in_training_and(split: Split, copies: Copies) -> list[list[list[Work]]]:
    """For each text that is on both sides, the training works and the others that hold it."""
    sides = [[[work for work in holders if work.split == side] for side in ("train", split)] for holders in copies]
    return [both for both in sides if all(both)]


def across_the_split(problem: Problem, copies: Copies) -> tuple[Problem, list[str]]:
    """The problem under its rule for test texts that are also in training, and a notice if there are any."""
    if not (leaks := in_training_and("test", copies)):
        return problem, []
    repeated, tests = sum(len(tested) for _, tested in leaks), sum(work.split == "test" for work in problem.works)
    if 2 * repeated > tests:
        [original, *_], [copy, *_] = leaks[0]
        raise TbenchError(
            f"{problem.info.name}: {repeated:,} of the {tests:,} test texts are copies of training texts, as "
            f"'{copy.name}' is of '{original.name}'. A test set that is mostly copies tests nothing. Check the split."
        )
    refuse_copies(problem, [[trained[0], tested[0]] for trained, tested in leaks])
    if problem.duplicates == "refuse":  # Only stock phrases are left.
        return problem, []
    if problem.duplicates == "keep":
        return problem, [f"{repeated:,} of the {tests:,} test texts are also in training, and are kept there."]
    dropped = dict.fromkeys(work for trained, _ in leaks for work in trained)
    kept = tuple(work for work in problem.works if work not in dropped)
    number = len(problem.works) - len(kept)
    return replace(problem, works=kept), [
        f"dropped {number:,} training {'copy' if number == 1 else 'copies'} of test texts: "
        f"{first_few([work.name for work in dropped], 3)}. To run the split as published, give --duplicates keep."
    ]
