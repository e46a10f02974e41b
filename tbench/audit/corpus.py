"""What the audit's checks share: a problem's works as words, and the groups of works that they compare.

The checks refer to a work by its index in `Corpus.works`.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import count
from statistics import median
from typing import Literal

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray

from tbench.model import Pretext, Problem, Work
from tbench.pretext import normalise

# Thai, kana and Han put no blanks between words, so each character counts as one.
UNSPACED = "\u0e00-\u0e7f\u3041-\u30ff\u3400-\u9fff"
# To `re`, the vowel signs of Indic scripts and the joiners between their letters are no part of a word.
_SIGNS = "".join(sign for sign in map(chr, range(0x300, 0xFE00)) if unicodedata.category(sign) in ("Mn", "Mc"))
_LETTER = rf"[^\W_{UNSPACED}]"
SPACED_WORD = rf"{_LETTER}+(?:[{_SIGNS}\u200c\u200d]+{_LETTER}*)*"
WORD = re.compile(rf"{SPACED_WORD}|[{UNSPACED}]")

SPLIT_NAMES = {"train": "training", "dev": "dev", "test": "test"}
_SENTENCE_WORDS = 30

Integers = NDArray[np.int64]


class Finding(Struct, frozen=True):
    """A possible leak, with the names of the works that it concerns. These are the fields of `audit`'s JSON."""

    kind: Literal["duplicate", "near-duplicate", "boilerplate", "class-name", "marker", "single-work", "domain"]
    works: list[str]
    message: str


class Corpus:
    """A problem's scored works, each with its rows joined into one line of text, or into one for each of its classes.

    `words` holds each work's words as their numbers in `vocabulary`, without regard to case or punctuation.
    `is_split` says that the problem has a fixed split, `is_unspaced` that its script puts no blanks between words, and
    `is_of_sentences` that most of its works are no longer than a sentence.
    """

    def __init__(self, problem: Problem) -> None:
        rows: dict[tuple[str, str, str | None], list[Work]] = {}
        for work in problem.scored_works:
            rows.setdefault((work.name, work.label, work.split), []).append(work)
        plain = Pretext(keep_case=True, wrap=False)
        self.works = [
            replace(parts[0], text=normalise("\n".join(part.text for part in parts), plain).replace("\n", " "))
            for parts in rows.values()
        ]
        self.class_sizes = Counter(work.label for work in self.works)
        self.lengths = np.array([len(work.text) for work in self.works])

        numbers: dict[str, int] = defaultdict(count().__next__)  # A new word gets the next number.
        self.words = [
            np.fromiter(map(numbers.__getitem__, WORD.findall(work.text.casefold())), np.uint32) for work in self.works
        ]
        self.vocabulary = dict(numbers)
        self._spellings = list(numbers)

        sample = " ".join(work.text[:100] for work in self.works[:1000])
        self.is_unspaced = 2 * len(re.findall(f"[{UNSPACED}]", sample)) > len(sample)
        self.is_of_sentences = bool(self.works) and median(map(len, self.words)) < _SENTENCE_WORDS
        self.is_split = problem.protocol in (None, "fixed") and any(work.split for work in self.works)

    def can_leak_between(self, one: int, other: int) -> bool:
        """Return whether one of two works can be trained on, or tuned on, while the other is tested."""
        first, second = self.works[one], self.works[other]
        return first.split != second.split if self.is_split else first.name != second.name

    def names(self, works: Iterable[int]) -> list[str]:
        """Return the names of these works, each once."""
        return list(dict.fromkeys(self.works[index].name for index in works))

    def spell(self, words: Iterable[int]) -> str:
        """Turn the numbers of words back into a phrase."""
        return " ".join(self._spellings[word] for word in words)


class Grouping:
    """Some of a corpus's works in groups, such as classes, so that each group can be compared with the rest.

    `keys` gives the name of each work's group, or None to leave the work out. A message calls a group by `wording`,
    with its name in the braces, and the other groups by `rest`.

    Groups are numbered in the order of their `names`. `group_of` holds each work's number, or -1. `sizes` counts each
    group's works, and `characters` their length.
    """

    def __init__(self, corpus: Corpus, keys: Sequence[str | None], wording: str, rest: str = "the others") -> None:
        self.corpus, self._wording, self._rest = corpus, wording, rest
        self.names = sorted({key for key in keys if key is not None})
        numbers = {name: number for number, name in enumerate(self.names)}
        self.group_of: Integers = np.array([-1 if key is None else numbers[key] for key in keys])
        members = self.group_of >= 0
        self.sizes = np.bincount(self.group_of[members])
        self.characters = np.bincount(self.group_of[members], corpus.lengths[members])

    def counts(self, works: Integers) -> Integers:
        """Count how many of these works each group has."""
        groups = self.group_of[works]
        return np.bincount(groups[groups >= 0], minlength=len(self.names))

    def within(self, group: int, works: Integers) -> list[int]:
        """Return those of these works that are in the group."""
        return list(works[self.group_of[works] == group].tolist())

    def shares(self, group: int, works: Integers) -> tuple[float, float]:
        """Return the share of the group's works that are among these, and the same share for the other groups."""
        counts = self.counts(works)
        rest = self.sizes.sum() - self.sizes[group]
        return counts[group] / self.sizes[group], (counts.sum() - counts[group]) / max(rest, 1)

    def describe(self, group: int, works: Integers) -> str:
        """Put `shares` in words, as "in 90% of the works of Austen and 5% of the others"."""
        own, other = self.shares(group, works)
        return f"in {own:.0%} of {self._wording.format(self.names[group])} and {other:.0%} of {self._rest}"


def by_class(corpus: Corpus) -> Grouping:
    """Group all the works by their class."""
    return Grouping(corpus, [work.label for work in corpus.works], "the works of {}")


def by_split(corpus: Corpus) -> Grouping:
    """Group the works into training and test. Without a fixed split there are no groups."""
    compared = ("train", "test") if corpus.is_split else ()
    keys = [SPLIT_NAMES[work.split] if work.split and work.split in compared else None for work in corpus.works]
    return Grouping(corpus, keys, "the {} works", "those on the other side")


def by_class_within_splits(corpus: Corpus) -> list[Grouping]:
    """Group the works by class, separately for each side of a fixed split."""
    groupings = []
    for split, name in SPLIT_NAMES.items():
        labels = [work.label if work.split == split else None for work in corpus.works]
        if corpus.is_split and any(label is not None for label in labels):
            groupings.append(Grouping(corpus, labels, f"the {name} works of {{}}"))
    return groupings
