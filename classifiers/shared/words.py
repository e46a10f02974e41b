"""Split texts into words and number them, also in scripts that put no blanks between words."""

import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from itertools import chain, count, repeat

import numpy as np

from .ngrams import Sequences

# Thai, Lao, Burmese, Khmer, kana and Han: each character counts as a word.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
# \w leaves out the vowel signs of Indic scripts and other combining marks, which belong to their word.
_MARKS = "\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0966-\u0dff"
WORD = re.compile(rf"[{_UNSPACED}]|(?:[^\W{_UNSPACED}]+|[{_MARKS}]+)++")
_ASCII_WORD = re.compile(r"\w+")
_WORD_OR_PUNCTUATION = re.compile(rf"{WORD.pattern}|\S")
_ASCII_WORD_OR_PUNCTUATION = re.compile(r"\w+|\S")


def split_words(text: str) -> list[str]:
    """Return the text's runs of letters, digits, underscores and combining marks."""
    return (_ASCII_WORD if text.isascii() else WORD).findall(text)


def split_tokens(text: str) -> list[str]:
    """Return the text's words, with each punctuation mark or emoji as a token too."""
    return (_ASCII_WORD_OR_PUNCTUATION if text.isascii() else _WORD_OR_PUNCTUATION).findall(text)


def most_common(texts: Iterable[list[str]]) -> list[str]:
    """Return the distinct words, commonest first. Ties go alphabetically, so the order of the texts doesn't matter."""
    counts = Counter(chain.from_iterable(texts))
    return sorted(counts, key=lambda word: (-counts[word], word))


class Vocabulary:
    """Numbers the given tokens from 1, in order of first appearance.

    Its methods take texts from a generator, so that a corpus's words are never all held as strings.
    """

    def __init__(self, tokens: Iterable[str]) -> None:
        self.numbers = {token: number for number, token in enumerate(dict.fromkeys(tokens), 1)}

    def __len__(self) -> int:
        return len(self.numbers)

    def encode(self, texts: Iterable[Iterable[str]]) -> Sequences:
        """Return the texts with each token as its number. An unknown token is zero, which no n-gram reaches across."""
        return _join(texts, lambda tokens: map(self.numbers.get, tokens, repeat(0)))

    def extend_and_encode(self, texts: Iterable[Iterable[str]]) -> Sequences:
        """Return what `encode` does, but give each unknown token the next number. That splits each text only once."""
        numbers = defaultdict(count(len(self) + 1).__next__, self.numbers)
        sequences = _join(texts, lambda tokens: map(numbers.__getitem__, tokens))
        self.numbers = dict(numbers)
        return sequences


def _join(texts: Iterable[Iterable[str]], to_numbers: Callable[[Iterable[str]], Iterable[int]]) -> Sequences:
    symbols, starts = array("i"), [0]
    for tokens in texts:
        symbols.append(0)
        symbols.extend(to_numbers(tokens))
        starts.append(len(symbols))
    return Sequences(np.frombuffer(symbols, np.int32), np.array(starts))
