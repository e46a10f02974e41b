"""A problem's works in the form that the audit's checks share.

The groups of works that the audit sets against each other: class against class, and training against test.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import count
from statistics import median
from typing import Literal

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray

from tbench.model import Pretext, Problem, Work
from tbench.model_selection.splitters import splitter_for
from tbench.pretext import normalise

# Thai, kana and Han put no blanks between words, so each character counts as one.
UNSPACED = "\u0e00-\u0e7f\u3041-\u30ff\u3400-\u9fff"
# To `re`, the vowel signs of Indic scripts and the joiners between their letters are no part of a word.
_SIGNS = "".join(sign for sign in map(chr, range(0x300, 0xFE00)) if unicodedata.category(sign) in ("Mn", "Mc"))
_LETTER = rf"[^\W_{UNSPACED}]"
SPACED_WORD = rf"{_LETTER}+(?:[{_SIGNS}\u200c\u200d]+{_LETTER}*)*"
WORD = re.compile(rf"{SPACED_WORD}|[{UNSPACED}]")
SENTENCE_WORDS = 30
SIDES = {"train": "training", "dev": "dev", "test": "test"}


class Finding(Struct, frozen=True):
    kind: Literal["duplicate", "near-duplicate", "boilerplate", "class-name", "marker", "single-work"]
    works: list[str]
    message: str


class Corpus:
    """`words` holds each work's words as numbers, without regard to case, punctuation or line breaks."""

    def __init__(self, problem: Problem) -> None:
        rows: dict[tuple[str, str, str | None], list[Work]] = {}
        for work in problem.scored_works:
            rows.setdefault((work.name, work.label, work.split), []).append(work)
        plain = Pretext(keep_case=True, wrap=False)
        self.works = [
            replace(parts[0], text=normalise("\n".join(part.text for part in parts), plain).replace("\n", " "))
            for parts in rows.values()
        ]
        takes_split = not problem.protocol or splitter_for(problem.protocol).uses_given_split
        self.is_split = takes_split and any(work.split for work in self.works)
        self.class_sizes = Counter(work.label for work in self.works)
        self.lengths = np.array([len(work.text) for work in self.works])
        numbers: dict[str, int] = defaultdict(count().__next__)
        self.words = [
            np.fromiter(map(numbers.__getitem__, WORD.findall(work.text.casefold())), np.uint32) for work in self.works
        ]
        self.numbers = dict(numbers)
        opening = " ".join(work.text[:100] for work in self.works[:1000])
        self.is_unspaced = 2 * len(re.findall(f"[{UNSPACED}]", opening)) > len(opening)
        self.is_of_sentences = bool(self.works) and median(map(len, self.words)) < SENTENCE_WORDS

    def can_be_apart(self, one: int, other: int) -> bool:
        """Whether one of two works can be learned from, or tuned on, while the other is tested."""
        return not self.is_split or self.works[one].split != self.works[other].split

    def names(self, places: list[int]) -> list[str]:
        return list(dict.fromkeys(self.works[place].name for place in places))


Integers = NDArray[np.int64]


class Division:
    """Some of a corpus's works, in groups. `groups` holds each work's group as a number, or -1 if it is in none."""

    def __init__(self, corpus: Corpus, keys: Sequence[str | None], wording: str, others: str = "the others") -> None:
        self.corpus, self.wording, self.others = corpus, wording, others
        self.names = sorted({key for key in keys if key is not None})
        numbers = {name: number for number, name in enumerate(self.names)}
        self.groups: Integers = np.array([-1 if key is None else numbers[key] for key in keys])
        members = self.groups >= 0
        self.works = np.bincount(self.groups[members])
        self.characters = np.bincount(self.groups[members], corpus.lengths[members])

    def holders(self, places: Integers) -> Integers:
        """How many of these works each group has."""
        groups = self.groups[places]
        return np.bincount(groups[groups >= 0], minlength=len(self.names))

    def shares(self, group: int, places: Integers) -> tuple[float, float]:
        """The share of a group's works that are among these, and the share of the other groups' works."""
        holders = self.holders(places)
        others = self.works.sum() - self.works[group]
        return holders[group] / self.works[group], (holders.sum() - holders[group]) / max(others, 1)

    def describe(self, group: int, places: Integers) -> str:
        own, other = self.shares(group, places)
        return f"in {own:.0%} of {self.wording.format(self.names[group])} and {other:.0%} of {self.others}"

    def names_within(self, group: int, places: Integers) -> list[str]:
        return self.corpus.names(places[self.groups[places] == group].tolist())


def by_class(corpus: Corpus, side: str | None = None) -> Division:
    labels = [work.label if side in (None, work.split) else None for work in corpus.works]
    return Division(corpus, labels, f"the {SIDES[side]} works of {{}}" if side else "the works of {}")


def classes_on_each_side(corpus: Corpus) -> Iterator[Division]:
    present = {work.split for work in corpus.works} if corpus.is_split else set()
    return (by_class(corpus, side) for side in SIDES if side in present)


def training_against_test(corpus: Corpus) -> Division:
    sides = [
        SIDES[work.split] if corpus.is_split and work.split in ("train", "test") else None for work in corpus.works
    ]
    return Division(corpus, sides, "the {} works", "those on the other side")
