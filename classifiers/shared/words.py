"""Split texts into words and number them, also in scripts that put no blanks between words."""

import re
import unicodedata
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import cache
from itertools import chain, count, repeat

import numpy as np

from .ngrams import Sequences

# Thai, Lao, Burmese, Khmer, kana and Han: each character, with its marks, counts as a word.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
_JOINERS = "\u200c\u200d"  # Persian and the Indic scripts write these inside words.
_ASCII_WORD = re.compile(r"\w+")
_ASCII_WORD_OR_PUNCTUATION = re.compile(r"\w+|\S")


def split_words(text: str) -> list[str]:
    """Return the text's runs of letters, digits and underscores, each with the combining marks that follow it."""
    return (_ASCII_WORD if text.isascii() else _word()).findall(text)


def split_tokens(text: str) -> list[str]:
    """Return the text's words, with each punctuation mark or emoji as a token too."""
    return (_ASCII_WORD_OR_PUNCTUATION if text.isascii() else _word_or_punctuation()).findall(text)


def is_word(token: str) -> bool:
    """Return whether one of the tokens of `split_tokens` is a word."""
    return bool((_ASCII_WORD if token.isascii() else _word()).match(token))


@cache
def _word() -> re.Pattern[str]:
    """Return the pattern of a word. To `re` a combining mark is no letter, so the marks come from Unicode's data."""
    points = chain(range(0x20000), range(0xE0000, 0xE1000))  # The other planes hold ideographs, or nothing.
    marks = [character for character in map(chr, points) if unicodedata.category(character).startswith("M")]
    basic, other = ("".join(mark for mark in marks if (mark > "\uffff") == is_other) for is_other in (False, True))
    # `re` searches one by one through the marks beyond the basic plane, so it is asked to only where one may be.
    mark = rf"(?:[{basic}{_JOINERS}]|(?=[^\0-\uffff])[{other}])"
    return re.compile(rf"(?:[^\W{_UNSPACED}]++{mark}*+)++|[{_UNSPACED}]{mark}*+")


@cache
def _word_or_punctuation() -> re.Pattern[str]:
    return re.compile(rf"{_word().pattern}|\S")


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
