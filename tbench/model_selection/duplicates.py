"""Find the texts that stand in more than one work, and keep them from being in both training and test.

Under cross-validation, works that share a text form a group, which stays in one fold. Under a given split, the
problem's rule for duplicates drops, keeps or refuses the training copies of test texts, and the dev copies too where
the dev split is used. Near copies, such as two editions of a book, count as one text.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from tbench.errors import TbenchError, counted, first_few
from tbench.model import Problem, Split, Work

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


def unwrapped(text: str) -> str:
    """Return the text as one line, so that copies compare equal however they were wrapped."""
    return text.replace("\n", " ").strip()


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
    done = f"dropped {number:,} {side} {'copy' if number == 1 else 'copies'} of test texts"
    return replace(problem, info=problem.info.prepared(f"We {done}."), works=kept), [
        f"{done}: {first_few(list(dict.fromkeys(work.name for work in dropped)), 3)}. "
        "To run the split as published, give --duplicates keep."
    ]
