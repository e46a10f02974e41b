"""Divide a questioned text into the excerpts in which the page shows it, and to which its plot leads."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate, pairwise
from statistics import median_low

from msgspec import Struct

from tbench.attribution.questioned import evenly_spaced, next_word
from tbench.attribution.verdicts import Attribution, Window
from tbench.pretext import word_ends

_MOST_EXCERPTS = 60  # More would be too narrow to click on in the plot.
_SENTENCE_END, _SENTENCE_CHARACTERS = re.compile(r"[.!?؟][\"'”’»)]*\s+|[。！？][」』]*\s*|\n\s*\n"), 300
_WRAPPED_LINE_LENGTHS = range(56, 101)  # Lines of verse are shorter, and paragraphs longer.
_BLANK_LINES = re.compile(r"\n\s*\n")


class Excerpt(Struct, frozen=True):
    """A stretch of a text, with the numbers of `words` before its start and before its end.

    `closest` is the candidate of its segment, if the page is to show one. `opens` if it begins that segment.
    """

    paragraphs: list[str]
    words: tuple[int, int]
    closest: str | None
    opens: bool


class DividedText(Struct, frozen=True):
    """A text's excerpts, its scored `windows`, and the number of words before each of the `edges` between those."""

    excerpts: list[Excerpt]
    windows: list[Window]
    edges: list[int]


def divide(attribution: Attribution, text: str) -> DividedText:
    """Divide a text where the hand changes, and at the first end of a sentence after each window's start."""
    windows = [each for each in attribution.windows or [] if each.scores]
    edges, ends_of_words = _edges(text, windows), word_ends(text)
    hands: dict[int, str | None] = {each.characters[0]: each.closest for each in attribution.segments or []}
    # One tint on a whole text would read as an attribution, so only a verdict gives it.
    if len(hands) < 2:
        hands = {0: attribution.verdict}
    others = [edge for edge in edges[:-1] if edge not in hands]
    starts = {*hands, *(_next_sentence(text, others[index]) for index in evenly_spaced(len(others), _MOST_EXCERPTS))}

    lengths = [len(line) for line in text.split("\n") if line.strip()] or [0]
    is_wrapped = median_low(lengths) in _WRAPPED_LINE_LENGTHS and bool(_BLANK_LINES.search(text.strip()))
    excerpts, closest = [], None
    for start, end in pairwise(sorted({*starts, len(text)})):
        closest = hands.get(start, closest)
        paragraphs = [each.strip("\n") for each in _BLANK_LINES.split(text[start:end]) if each.strip()]
        if is_wrapped:  # Lines that were broken for another width would be ragged.
            paragraphs = [each.replace("\n", " ") for each in paragraphs]
        if paragraphs:
            words = bisect_right(ends_of_words, start), bisect_right(ends_of_words, end)
            excerpts.append(Excerpt(paragraphs, words, closest, start in hands))
    return DividedText(excerpts, windows, [bisect_right(ends_of_words, edge) for edge in edges])


def _edges(text: str, windows: Sequence[Window]) -> list[int]:
    """Return the text's two ends, and between them the indices at which windows meet, or the middles of overlaps."""
    data = text.encode()
    between = (next_word(data, (one.end + other.start) // 2) for one, other in pairwise(windows))
    spans = pairwise([0, *sorted(between), len(data)])
    return list(accumulate((len(data[start:end].decode()) for start, end in spans), initial=0))


def _next_sentence(text: str, start: int) -> int:
    found = _SENTENCE_END.search(text, start, start + _SENTENCE_CHARACTERS)
    return found.end() if found else start
