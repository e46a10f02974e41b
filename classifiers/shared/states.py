"""The states of a chain over words or over parts of speech. Each kind numbers its `names` from 0."""

from collections.abc import Iterator, Sequence
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .explaining import Span, token_spans
from .features import known_of, read_word_list
from .tags import TAGS, load_tagger
from .words import most_common, split_words

OTHER = "<other>"


class WordStates:
    """A state for each listed word, or for each of the commonest training words, after one for all other words.

    Case is ignored. With `drop_capitals`, the words that begin with a capital don't count towards the commonest, so
    that no name becomes a state.
    """

    def __init__(self, texts: list[str], words: int, word_list: str | None, drop_capitals: bool) -> None:
        skips_capitals = drop_capitals and not word_list
        chosen = most_common(
            [word.casefold() for word in split_words(text) if not (skips_capitals and word[0].isupper())]
            for text in texts
        )
        if word_list:
            listed = [word.casefold() for line in read_word_list(word_list) for word in split_words(line)]
            if not (chosen := known_of(listed, chosen, word_list)):
                raise ValueError(f"no word of {word_list} is in the training cases")
        elif not (chosen := chosen[:words]):
            raise ValueError(
                "the training texts hold no words, other than those with a capital. "
                "If they are written in capitals, give --fold-case"
            )
        self.names = [OTHER, *chosen]
        self.size = len(self.names)
        self._numbers = {word: number for number, word in enumerate(self.names)}

    def sequences(self, texts: Sequence[str]) -> Iterator[NDArray[Any]]:
        """Yield each text's states."""
        for text in texts:
            yield np.fromiter(map(self._numbers.get, map(str.casefold, split_words(text)), repeat(0)), np.int32)

    def spans(self, text: str) -> list[Span]:
        """Return where each of the text's states starts and ends."""
        return token_spans(text, split_words(text))


class TagStates:
    """A state for each part of speech, whether or not the training texts have it."""

    def __init__(self, texts: list[str], tagger: str | None) -> None:
        load_tagger(tagger).check_training_texts(texts)
        self.names, self.size, self._tagger = list(TAGS), len(TAGS), tagger

    def sequences(self, texts: Sequence[str]) -> Iterator[NDArray[Any]]:
        """Yield each text's states."""
        for tags in load_tagger(self._tagger).tag(texts):
            yield np.frombuffer(tags, np.uint8)

    def spans(self, text: str) -> list[Span]:
        """Return where each of the text's states starts and ends."""
        return load_tagger(self._tagger).spans(text)
