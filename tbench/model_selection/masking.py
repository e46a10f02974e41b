"""Hide all but the commonest words of a text, by Stamatatos's (2017) text distortion, for `--mask`."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import cache
from itertools import chain

# Thai, Lao, Burmese, Khmer, kana and Han put no blanks between words, so each letter counts as one.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
_JOINERS = "\u200c\u200d"  # Persian and the Indic scripts write these inside words.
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
    """Return the pattern of a word. To `re`, accents and vowel signs are no letters, so they have to be listed."""
    points = chain(range(0x20000), range(0xE0000, 0xE1000))  # The other planes hold ideographs, or nothing.
    marks = "".join(sign for sign in map(chr, points) if unicodedata.category(sign).startswith("M")) + _JOINERS
    letter = rf"[^\W\d_{_UNSPACED}]"
    return re.compile(rf"((?:{letter}+[{marks}]*)++|[^\W\d_][{marks}]*)")
