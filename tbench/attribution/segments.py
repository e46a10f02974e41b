"""Find where the hand changes in a text, from the candidates' probabilities in each window."""

from collections.abc import Sequence
from itertools import groupby, pairwise

import numpy as np
from msgspec import Struct

from tbench.attribution.questioned import Passage, next_word
from tbench.metrics import Floats
from tbench.pretext import word_ends

# Both are logarithms of odds. One window counts for less than a change costs, so it is never a new author alone.
_PENALTY, _MOST_FROM_A_WINDOW = 3.5, 3.0
_OPENING_WORDS = 10


class Segment(Struct, frozen=True):
    """A stretch in one hand, with the candidate who is `closest` to it, and its `opening` words.

    `start` and `end` count bytes, as a window's do. `characters` has the same two places as indices of the text, and
    `first_word` is the number of its first word, counted from 1.
    """

    start: int
    end: int
    closest: str
    opening: str
    characters: tuple[int, int]
    first_word: int


def find_segments(
    text: str, windows: Sequence[Passage], log_probabilities: Floats, candidates: Sequence[str]
) -> list[Segment]:
    """Return the segments that cover a text. `log_probabilities` has a row for each window."""
    data = text.encode()
    covered = sum(window.span[1] - window.span[0] for window in windows)
    behind = np.maximum(log_probabilities - log_probabilities.max(axis=1, keepdims=True), -_MOST_FROM_A_WINDOW)
    hands = _best_path(behind * min(len(data) / covered, 1))  # Text in several windows must count only once.
    # A change falls where two windows meet, or in the middle of their overlap.
    changes = [
        next_word(data, (before.span[1] + after.span[0]) // 2)
        for (before, one), (after, other) in pairwise(zip(windows, hands, strict=True))
        if one != other
    ]
    segments, first = [], 0
    ends_of_words = word_ends(text)
    for (start, end), (hand, _) in zip(pairwise([0, *changes, len(data)]), groupby(hands), strict=True):
        own = data[start:end].decode()
        opening = " ".join(own[: next(iter(word_ends(own, _OPENING_WORDS)), None)].split())
        number = int(np.searchsorted(ends_of_words, first, side="right")) + 1
        segments.append(Segment(start, end, candidates[hand], opening, (first, first + len(own)), number))
        first += len(own)
    return segments


def _best_path(evidence: Floats) -> list[int]:
    """Return the candidate for each row that gives the greatest sum, less a penalty for each change (Viterbi)."""
    totals, origins = evidence[0], []
    for row in evidence[1:]:
        changed = totals.max() - _PENALTY
        origins.append(np.where(changed > totals, totals.argmax(), np.arange(len(row))))
        totals = np.maximum(totals, changed) + row
    path = [int(totals.argmax())]
    for origin in reversed(origins):
        path.append(int(origin[path[-1]]))
    return path[::-1]
