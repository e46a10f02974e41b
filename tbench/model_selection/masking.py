"""Hide all but the commonest words of a text, by Stamatatos's (2017) text distortion, for `--mask`."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache

from tbench.pretext import JOINERS, UNSPACED, combining_marks

_DIGIT = re.compile(r"\d")


class Mask:
    """Keeps the `n_words` commonest words of some texts, whatever their case. A tie goes by the alphabet.

    In the texts that it is applied to, each character of any other word becomes `*`, and each digit becomes `#`.
    """

    def __init__(self, texts: Iterable[str], n_words: int) -> None:
        spellings = Counter(word for text in texts for word in _word_pattern().findall(text))
        counts: Counter[str] = Counter()
        for word, count in spellings.items():
            counts[word.casefold()] += count
        self._kept = frozenset(sorted(counts, key=lambda word: (-counts[word], word))[:n_words])

    def apply(self, text: str) -> str:
        """Return the masked text, which has as many characters as the original."""
        parts = _word_pattern().split(text)
        parts[1::2] = [word if word.casefold() in self._kept else "*" * len(word) for word in parts[1::2]]
        return _DIGIT.sub("#", "".join(parts))


@cache
def _word_pattern() -> re.Pattern[str]:
    """Return the pattern of a word, which here has no digits or underscores."""
    marks = combining_marks() + JOINERS
    letter = rf"[^\W\d_{UNSPACED}]"
    return re.compile(rf"((?:{letter}+[{marks}]*)++|[^\W\d_][{marks}]*)")
