"""Find markers whose rate sets one class, or one side of the split, apart from the rest.

A marker is what an edition or a collector leaves in a text, and a writer seldom does: markup, a page number, a
hashtag or an odd character.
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
    Finding,
    Grouping,
    Integers,
    by_class,
    by_class_within_splits,
    by_split,
)
from tbench.errors import first_few

# A marker is overrepresented in a group that has it at this many times the others' rate, in this share of its works.
_RATIO, _SHARE = 8, 0.6
# Short texts are many, and a marker has room in only some. So a smaller share will do, with a higher ratio.
_MANY_WORKS, _RATIO_AMONG_MANY, _SHARE_AMONG_MANY = 10, 20, 0.05
# The excess must also be significant, by the count of the marker or by the count of the works that hold it.
_ALPHA_BY_COUNT, _ALPHA_BY_WORKS = 1e-6, 1e-3
_MIN_LETTER_RATE = 0.003  # A letter from a to z that is rarer than this comes from names, not from a way of spelling.
_LABEL_LEAK_GAP = 0.5

# Each pattern is sought only in the texts that hold its sign. The first that matches names the token.
_MARKUP = {
    "numbered tags": ("<", r"<[A-Za-z/ .]{0,6}\d[\w .:,-]{0,12}>(?<!<[hH]\d>)(?<!</[hH]\d>)"),
    "HTML or XML tags": ("<", r"</?[A-Za-z][\w:]*(?: [^<>]{0,200})?/?>"),
    "character entities": ("&", r"&(?:[A-Za-z]{2,8}|#x?\w{1,6});"),
    "TeX commands or escapes": ("\\", r"\\[A-Za-z]+"),
    "web addresses": ("://", r"https?://\S*"),
}
_HASHTAG = re.compile(rf"#(?<!\w#)(?!\d){SPACED_WORD}")
_NUMBERED = re.compile(
    r"""
      [\[{(|/*_#@^=~%]{1,3} [^\W\d]{0,8} [ .:]{0,2} \d+ [\w.:-]{0,8} [\]})|/*_=~]+    # A number in signs: [p. 12]
    | \b[A-Za-z]+ \d+ \w*                                                             # A code: PageV01P12
    """,
    re.VERBOSE,
)
_DIGITS = re.compile(r"\d+")
_ORDINARY_PUNCTUATION = set(" .,;:!?'\"-()、。¿¡،؛؟।॥።፣")
# A Han character, or a syllable of Ethiopic or Hangul, is much of a word, and so tells of the subject.
_WORD_CHARACTER = re.compile(f"[{UNSPACED}\u1200-\u135a\uac00-\ud7af]")


class _Marker(Struct, frozen=True, order=True):
    """A kind of markup, the shape of a token with its digits as 0, a hashtag, or a single character."""

    kind: Literal["markup", "shape", "hashtag", "sign", "letter"]
    name: str

    @property
    def is_plain_letter(self) -> bool:
        return self.kind == "letter" and self.name.isascii()


_NUMBERS = _Marker("shape", "0")


class _Occurrences(Struct, frozen=True):
    """The works that hold a marker, its count in each, and how a message describes it."""

    works: Integers
    counts: Integers
    description: str

    def totals(self, grouping: Grouping, group: int) -> tuple[int, int]:
        """Return the marker's count in the group, and in the other groups."""
        groups = grouping.group_of[self.works]
        return int(self.counts[groups == group].sum()), int(self.counts[(groups != group) & (groups >= 0)].sum())

    def rates(self, grouping: Grouping, group: int) -> tuple[float, float]:
        """Return the marker's count per character in the group, and in the other groups."""
        own, other = self.totals(grouping, group)
        characters = grouping.characters
        return own / max(characters[group], 1), other / max(characters.sum() - characters[group], 1)


class _Excess(Struct, frozen=True):
    """Markers that are overrepresented in one group, and the group's works that have them at a high rate."""

    grouping: Grouping
    group: int
    markers: dict[_Marker, _Occurrences] = {}
    high_rate_works: set[int] = set()

    @property
    def works(self) -> Integers:
        """All the works, of any group, that hold one of the markers."""
        return np.unique(np.concatenate([each.works for each in self.markers.values()]))


def unbalanced_markers(corpus: Corpus) -> Iterator[Finding]:
    """Report the markers that one group of works has far more of than the rest.

    Each marker is reported once, under the first grouping that shows it: the classes, then the split, then the classes
    on each side of the split.
    """
    markers = _count_markers(corpus)
    classes, split, within_splits = by_class(corpus), by_split(corpus), by_class_within_splits(corpus)
    for grouping in (classes, split, *within_splits):
        for excess in _excesses(grouping, markers, is_sensitive=grouping is classes):
            yield _finding(excess, _label_leak(excess, within_splits) if grouping is split else "")
            markers = {marker: each for marker, each in markers.items() if marker not in excess.markers}


def _count_markers(corpus: Corpus) -> dict[_Marker, _Occurrences]:
    counts: dict[_Marker, Counter[int]] = defaultdict(Counter)
    examples: dict[_Marker, str] = {}
    for index, work in enumerate(corpus.works):
        tokens, rest = _marker_tokens(work.text)
        for marker, token in tokens:
            counts[marker][index] += 1
            examples.setdefault(marker, token)
        for character, times in Counter(rest.lower()).items():
            if character_marker := _character_marker(character):
                counts[character_marker][index] = times
    if corpus.is_of_sentences:  # One word can fill a class of sentences with its letters or digits.
        counts = {marker: each for marker, each in counts.items() if marker != _NUMBERS and not marker.is_plain_letter}
    return {
        marker: _Occurrences(np.array(list(each)), np.array(list(each.values())), _describe(marker, examples))
        for marker, each in sorted(counts.items())
    }


def _marker_tokens(text: str) -> tuple[list[tuple[_Marker, str]], str]:
    """Return the tokens that are markers, and the text without them, so that their signs are not reported again."""
    tokens = []
    for name, (sign, pattern) in _MARKUP.items():
        if sign in text:
            for token in re.findall(pattern, text):
                tokens += [(_Marker("markup", name), token), (_shape(token), token)]
            text = re.sub(pattern, " ", text)
    if "#" in text:
        for token in _HASHTAG.findall(text):
            tokens += [(_Marker("hashtag", token.casefold()), token), (_Marker("hashtag", "hashtags"), token)]
        text = _HASHTAG.sub(" ", text)
    if _DIGITS.search(text):
        tokens += [(_shape(token), token) for token in _NUMBERED.findall(text)]
        text = _NUMBERED.sub(" ", text)
        tokens += [(_NUMBERS, token) for token in _DIGITS.findall(text)]
    return tokens, text


def _shape(token: str) -> _Marker:
    return _Marker("shape", _DIGITS.sub("0", token.lower()))


@cache
def _character_marker(character: str) -> _Marker | None:
    if character in _ORDINARY_PUNCTUATION or character.isdecimal() or _WORD_CHARACTER.match(character):
        return None
    return _Marker("letter" if unicodedata.category(character)[0] in "LM" else "sign", character)


def _describe(marker: _Marker, examples: dict[_Marker, str]) -> str:
    if marker.kind == "markup":
        return f"{marker.name} such as {examples[marker][:30]}"
    if marker.kind == "shape":
        return f"{'numbers' if marker == _NUMBERS else 'tokens'} such as {examples[marker][:30]}"
    return marker.name if marker.kind == "hashtag" else repr(marker.name)


def _excesses(grouping: Grouping, markers: dict[_Marker, _Occurrences], is_sensitive: bool) -> list[_Excess]:
    """Find the overrepresented markers. Those in the same works are one excess, and so are a group's hashtags.

    A marker must have a high rate in three works. With `is_sensitive` two are enough, or one for markup.
    """
    if len(grouping.names) < 2:
        return []
    found: dict[tuple[int, tuple[int, ...]], _Excess] = {}
    for marker, occurrences in markers.items():
        one_is_enough = is_sensitive and marker.kind == "markup"
        min_works = 1 if one_is_enough else (2 if is_sensitive else 3)
        if len(occurrences.works) < min_works:
            continue
        for group in np.flatnonzero(grouping.counts(occurrences.works) >= min_works).tolist():
            works = _high_rate_works(grouping, group, occurrences)
            if len(works) < min_works:
                continue
            if _is_overrepresented(grouping, group, marker, occurrences, len(works), one_is_enough):
                key = (group, () if marker.kind == "hashtag" else tuple(works))
                excess = found.setdefault(key, _Excess(grouping, group))
                excess.markers[marker] = occurrences
                excess.high_rate_works.update(works)
    return [found[key] for key in sorted(found)]


def _high_rate_works(grouping: Grouping, group: int, occurrences: _Occurrences) -> list[int]:
    """If a group has a marker at many times the others' rate, return those of its works that have a high rate too."""
    own_rate, other_rate = occurrences.rates(grouping, group)
    if own_rate < _RATIO * other_rate:
        return []
    is_high = occurrences.counts >= _RATIO / 2 * other_rate * grouping.corpus.lengths[occurrences.works]
    return grouping.within(group, occurrences.works[is_high])


def _is_overrepresented(
    grouping: Grouping, group: int, marker: _Marker, occurrences: _Occurrences, n_works: int, one_is_enough: bool
) -> bool:
    """Return whether a marker, which has a high rate in `n_works` of the group's works, sets the group apart."""
    own_rate, other_rate = occurrences.rates(grouping, group)
    share = n_works / grouping.sizes[group]
    if marker.is_plain_letter and own_rate < _MIN_LETTER_RATE:
        return False
    is_in_all = share == 1 and n_works >= 3
    if not other_rate and (is_in_all or (one_is_enough and share >= _SHARE_AMONG_MANY)):
        return True
    # A sign in a sentence is often its subject, as $ is in a request to pay.
    may_be_subject = grouping.corpus.is_of_sentences and marker.kind not in ("markup", "hashtag")
    is_in_many = n_works >= _MANY_WORKS and own_rate >= _RATIO_AMONG_MANY * other_rate and not may_be_subject
    return bool(share >= (_SHARE_AMONG_MANY if is_in_many else _SHARE)) and _is_significant(
        grouping, group, occurrences
    )


def _is_significant(grouping: Grouping, group: int, occurrences: _Occurrences) -> bool:
    """Apply a binomial test to the marker's count, and Fisher's exact test to the works. Either may reject."""
    from scipy.stats import binom, hypergeom  # SciPy is slow to import, and most audits don't get this far.

    own, other = occurrences.totals(grouping, group)
    works = grouping.counts(occurrences.works)
    by_count = binom.sf(own - 1, own + other, grouping.characters[group] / grouping.characters.sum())
    by_works = hypergeom.sf(works[group] - 1, grouping.sizes.sum(), works.sum(), grouping.sizes[group])
    return bool(by_count <= _ALPHA_BY_COUNT or by_works <= _ALPHA_BY_WORKS)


def _finding(excess: _Excess, consequence: str) -> Finding:
    grouping, group = excess.grouping, excess.group
    commonest_first = sorted(excess.markers.values(), key=lambda each: -len(each.works))
    own_rate, other_rate = np.sum([each.rates(grouping, group) for each in commonest_first], axis=0)
    where = grouping.describe(group, excess.works)
    if other_rate:
        where += f", at {own_rate / other_rate:,.0f} times their rate"
    markup = [each.description for marker, each in excess.markers.items() if marker.kind == "markup"]
    shown = first_few(markup or [each.description for each in commonest_first], 8)
    names = grouping.corpus.names(sorted(excess.high_rate_works))
    return Finding("marker", names, f"Markup or odd characters ({shown}): {where}: {first_few(names)}.{consequence}")


def _label_leak(excess: _Excess, within_splits: list[Grouping]) -> str:
    """Return a further sentence if markers that one side of the split has follow the classes there.

    They may do so together, although no one of them does alone.
    """
    works = excess.works
    for grouping in within_splits:
        if len(grouping.names) < 2:
            continue
        for group, size in enumerate(grouping.sizes):
            own, other = grouping.shares(group, works)
            if own - other >= _LABEL_LEAK_GAP and size >= _MANY_WORKS:
                return f" They give labels away: they are {grouping.describe(group, works)}."
    return ""
