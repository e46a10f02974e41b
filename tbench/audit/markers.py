"""What an edition or a collector leaves in a text, and a writer seldom does: markup, tags and odd characters.

Marks whose rate sets one class, or one side of the split, apart.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from typing import Literal

import numpy as np
from msgspec import Struct

from tbench.audit.corpus import (
    SPACED_WORD,
    UNSPACED,
    Corpus,
    Division,
    Finding,
    Integers,
    by_class,
    classes_on_each_side,
    training_against_test,
)
from tbench.errors import first_few

# Each is sought only in the texts that hold its sign. The first that matches names the token.
_MARKUP = {
    "numbered tags": ("<", r"<[A-Za-z/ .]{0,6}\d[\w .:,-]{0,12}>(?<!<[hH]\d>)(?<!</[hH]\d>)"),
    "HTML or XML tags": ("<", r"</?[A-Za-z][\w:]*(?: [^<>]{0,200})?/?>"),
    "character entities": ("&", r"&(?:[A-Za-z]{2,8}|#x?\w{1,6});"),
    "TeX commands or escapes": ("\\", r"\\[A-Za-z]+"),
    "web addresses": ("://", r"https?://\S*"),
}
_HASHTAG = re.compile(rf"#(?<!\w#)(?!\d){SPACED_WORD}")
_NUMBERED = re.compile(r"[\[{(|/*_#@^=~%]{1,3}[^\W\d]{0,8}[ .:]{0,2}\d+[\w.:-]{0,8}[\]})|/*_=~]+|\b[A-Za-z]+\d+\w*")
_DIGITS = re.compile(r"\d+")
_ORDINARY_PUNCTUATION = set(" .,;:!?'\"-()、。¿¡،؛؟।॥።፣")
_WORD_CHARACTER = re.compile(f"[{UNSPACED}\u1200-\u135a\uac00-\ud7af]")

Family = Literal["markup", "shape", "hashtag", "sign", "letter"]


class Mark(Struct, frozen=True, order=True):
    family: Family
    name: str

    @property
    def is_plain_letter(self) -> bool:
        return self.family == "letter" and self.name.isascii()


NUMBERS = Mark("shape", "0")


class Tally(Struct, frozen=True):
    """The places of the works that hold a mark, how often each does, and the mark as it should be shown."""

    places: Integers
    counts: Integers
    shown: str


def tally_marks(corpus: Corpus) -> dict[Mark, Tally]:
    counts: dict[Mark, Counter[int]] = defaultdict(Counter)
    examples: dict[Mark, str] = {}
    for place, work in enumerate(corpus.works):
        tokens, rest = _tokens(work.text)
        for mark, token in tokens:
            counts[mark][place] += 1
            examples.setdefault(mark, token)
        for character, times in Counter(rest.lower()).items():
            if odd := _character_mark(character):
                counts[odd][place] = times
    if corpus.is_of_sentences:  # One word can fill a class of sentences with its letters or digits.
        counts = {mark: each for mark, each in counts.items() if mark != NUMBERS and not mark.is_plain_letter}
    return {
        mark: Tally(np.array(list(each)), np.array(list(each.values())), _shown(mark, examples.get(mark, "")))
        for mark, each in sorted(counts.items())
    }


def _tokens(text: str) -> tuple[list[tuple[Mark, str]], str]:
    """The tokens of a telling shape, and the text without them, so that their signs are not reported again."""
    tokens = []
    for name, (sign, pattern) in _MARKUP.items():
        if sign in text:
            for token in re.findall(pattern, text):
                tokens += [(Mark("markup", name), token), (_shape(token), token)]
            text = re.sub(pattern, " ", text)
    if "#" in text:
        for token in _HASHTAG.findall(text):
            tokens += [(Mark("hashtag", token.casefold()), token), (Mark("hashtag", "hashtags"), token)]
        text = _HASHTAG.sub(" ", text)
    if _DIGITS.search(text):
        tokens += [(_shape(token), token) for token in _NUMBERED.findall(text)]
        text = _NUMBERED.sub(" ", text)
        tokens += [(NUMBERS, token) for token in _DIGITS.findall(text)]
    return tokens, text


def _shape(token: str) -> Mark:
    return Mark("shape", _DIGITS.sub("0", token.lower()))


@cache
def _character_mark(character: str) -> Mark | None:
    """A Han character, or a syllable of Hangul or Ethiopic, is much of a word, and so tells of the subject."""
    if character in _ORDINARY_PUNCTUATION or character.isdecimal() or _WORD_CHARACTER.match(character):
        return None
    return Mark("letter" if unicodedata.category(character)[0] in "LM" else "sign", character)


def _shown(mark: Mark, example: str) -> str:
    if mark.family == "markup":
        return f"{mark.name} such as {example[:30]}"
    if mark.family == "shape":
        return f"{'numbers' if mark == NUMBERS else 'tokens'} such as {example[:30]}"
    return mark.name if mark.family == "hashtag" else repr(mark.name)


RATIO = 8
TYPICAL_SHARE = 0.6
# Short texts are many, and a mark has room in only some of them.
MANY_WORKS, SMALL_SHARE, RATIO_AMONG_MANY = 10, 0.05, 20
CHANCE, CHANCE_BY_WORKS = 1e-6, 1e-3
SPELLING_RATE = 0.003  # A letter from a to z that is rarer than this comes from names, not from a way of spelling.
GIVEAWAY_GAP = 0.5


class _Excess:
    """The marks that are far commoner in one group than in the rest, and the works in which they are."""

    def __init__(self, division: Division, group: int) -> None:
        self.division, self.group = division, group
        self.tallies: dict[Mark, Tally] = {}
        self.heavy: set[int] = set()

    @property
    def places(self) -> Integers:
        return np.unique(np.concatenate([tally.places for tally in self.tallies.values()]))

    def finding(self, consequence: str = "") -> Finding:
        division, group = self.division, self.group
        tallies = sorted(self.tallies.values(), key=lambda tally: -len(tally.places))
        own, other = np.sum([_rates(division, group, tally) for tally in tallies], axis=0)
        rates = f", at {own / other:,.0f} times their rate" if other else ""
        names = division.corpus.names(sorted(self.heavy))
        kinds = [tally.shown for mark, tally in self.tallies.items() if mark.family == "markup"]
        shown = first_few(kinds or [tally.shown for tally in tallies], 8)
        where = f"{division.describe(group, self.places)}{rates}"
        return Finding(
            "marker", names, f"Markup or odd characters ({shown}): {where}: {first_few(names)}.{consequence}"
        )


def markers(corpus: Corpus) -> Iterator[Finding]:
    """Each mark is reported once, by the first division that it follows."""
    tallies = tally_marks(corpus)
    classes, split, sides = by_class(corpus), training_against_test(corpus), list(classes_on_each_side(corpus))
    for division in (classes, split, *sides):
        for excess in _excesses(division, tallies, is_lenient=division is classes):
            yield excess.finding(_labels_given_away(excess, sides) if division is split else "")
            tallies = {mark: tally for mark, tally in tallies.items() if mark not in excess.tallies}


def _excesses(division: Division, tallies: dict[Mark, Tally], is_lenient: bool) -> list[_Excess]:
    """Marks that stand in the same works are one finding, and so are a group's hashtags."""
    found: dict[tuple[int, tuple[int, ...]], _Excess] = {}
    for mark, tally in tallies.items() if len(division.names) > 1 else ():
        any_will_do = is_lenient and mark.family == "markup"
        fewest = 1 if any_will_do else 2 if is_lenient else 3
        if len(tally.places) < fewest:
            continue
        for group in np.flatnonzero(division.holders(tally.places) >= fewest).tolist():
            heavy = _heavy_works(division, group, tally)
            if len(heavy) >= fewest and _sets_apart(division, group, mark, tally, len(heavy), any_will_do):
                key = (group, () if mark.family == "hashtag" else tuple(heavy))
                excess = found.setdefault(key, _Excess(division, group))
                excess.tallies[mark] = tally
                excess.heavy.update(heavy)
    return [found[key] for key in sorted(found)]


def _counts(division: Division, group: int, tally: Tally) -> tuple[int, int]:
    groups = division.groups[tally.places]
    return int(tally.counts[groups == group].sum()), int(tally.counts[(groups != group) & (groups >= 0)].sum())


def _rates(division: Division, group: int, tally: Tally) -> tuple[float, float]:
    """How often a mark comes for each character, in a group and in the others."""
    own, other = _counts(division, group, tally)
    characters = division.characters
    return own / max(characters[group], 1), other / max(characters.sum() - characters[group], 1)


def _heavy_works(division: Division, group: int, tally: Tally) -> list[int]:
    """If a group has a mark at many times the others' rate, those of its works that have it in excess too."""
    own_rate, other_rate = _rates(division, group, tally)
    if own_rate < RATIO * other_rate:
        return []
    is_heavy = tally.counts >= RATIO / 2 * other_rate * division.corpus.lengths[tally.places]
    return list(tally.places[is_heavy & (division.groups[tally.places] == group)].tolist())


def _sets_apart(division: Division, group: int, mark: Mark, tally: Tally, heavy: int, any_will_do: bool) -> bool:
    own, other = _counts(division, group, tally)
    own_rate, other_rate = _rates(division, group, tally)
    share = heavy / division.works[group]
    if mark.is_plain_letter and own_rate < SPELLING_RATE:
        return False
    is_in_all = share == 1 and heavy >= 3
    if not other and (is_in_all or (any_will_do and share >= SMALL_SHARE)):
        return True
    # A sign in a sentence is often its subject, as $ is in a request to pay.
    may_be_subject = division.corpus.is_of_sentences and mark.family not in ("markup", "hashtag")
    is_in_many = heavy >= MANY_WORKS and own_rate >= RATIO_AMONG_MANY * other_rate and not may_be_subject
    if share < (SMALL_SHARE if is_in_many else TYPICAL_SHARE):
        return False
    from scipy.stats import binom, hypergeom

    holders = division.holders(tally.places)
    by_count = binom.sf(own - 1, own + other, division.characters[group] / division.characters.sum())
    by_works = hypergeom.sf(holders[group] - 1, division.works.sum(), holders.sum(), division.works[group])
    return bool(by_count <= CHANCE or by_works <= CHANCE_BY_WORKS)


def _labels_given_away(excess: _Excess, sides: list[Division]) -> str:
    """Marks that only one side has may follow the classes there, although no one of them does so alone."""
    places = excess.places
    for division in sides:
        for group in range(len(division.names)) if len(division.names) > 1 else ():
            own, other = division.shares(group, places)
            if own - other >= GIVEAWAY_GAP and division.works[group] >= MANY_WORKS:
                return f" They give labels away: they are {division.describe(group, places)}."
    return ""
