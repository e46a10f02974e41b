"""Turn texts into counts of n-grams of characters, words or parts of speech, and keep the commonest or a given list.

The Deltas, the tf-idf SVMs and naive Bayes all count here, so any of them can be given any of these features.
"""

import os
import re
import unicodedata
import warnings
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from .base import BaseClassifier, Integers, check_number
from .explaining import Occurrence, locate_ngrams, token_spans
from .ngrams import NgramCounter, Sequences, column_totals, encode_characters, keep_columns
from .tags import DEFAULT_TAGGER, TAGS, load_tagger, tagger_folders
from .words import Vocabulary, split_words

if TYPE_CHECKING:
    from scipy.sparse import csr_array

TOKENS = ("characters", "words", "pos")
_LONGEST = 12


class TokenClassifier(BaseClassifier):
    """A classifier whose user chooses its tokens. A subclass declares these parameters, with its own defaults."""

    tokens: str
    words: int | None
    word_list: str | None
    tagger: str | None

    def __post_init__(self) -> None:
        if self.tokens not in TOKENS:
            raise ValueError(f"tokens must be characters, words or pos, not {self.tokens!r}")
        if self.words is not None:
            check_number("words", self.words, 1, whole=True)
        if self.tagger is not None:
            if not isinstance(self.tagger, str | os.PathLike):
                raise ValueError(f"tagger must be a spaCy pipeline's name or folder, not {self.tagger!r}")
            if self.tokens != "pos":
                raise ValueError(f"a tagger has no use with tokens={self.tokens}; add tokens=pos")
        if self.word_list is not None:
            if not (isinstance(self.word_list, str | os.PathLike) and Path(self.word_list).expanduser().is_file()):
                raise ValueError(f"word_list must be a file of words, and there is no file {self.word_list!r}")
            if self.words not in (None, type(self).words):
                raise ValueError("a word_list is used whole, so it can't go with words; shorten the list instead")

    @property
    def depends_on(self) -> list[Path]:
        """The word list and the tagger's folder, so that an edit to either renews the results."""
        return ([Path(self.word_list).expanduser()] if self.word_list else []) + tagger_folders(self.tagger)

    @property
    def implied_defaults(self) -> dict[str, Any]:
        """What a default of None stands for with these tokens. To spell that out gives the same classifier."""
        return {"tagger": DEFAULT_TAGGER} if self.tokens == "pos" else {}

    @property
    def resolved_parameters(self) -> dict[str, Any]:
        """The values that are really used, where the parameters leave them open. A result stores these."""
        resolved = {key: value for key, value in self.implied_defaults.items() if getattr(self, key) in (None, value)}
        if self.word_list:
            resolved["words"] = None
        if self.tokens == "pos":
            resolved["tagger_version"] = load_tagger(self.tagger).version
        return resolved


class NgramClassifier(TokenClassifier):
    """A classifier on counts of n-grams. Once it is fitted, `features_.names()` names the columns of its model."""

    shortest: int | None
    longest: int | None
    default_lengths: ClassVar[dict[str, tuple[int, int]]] = {}  # Any other kind of token is counted singly.

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.shortest is not None:
            check_number("shortest", self.shortest, 1, _LONGEST, whole=True)
        if self.longest is not None:
            check_number("longest", self.longest, self.shortest or 1, _LONGEST, whole=True)

    @property
    def implied_defaults(self) -> dict[str, Any]:
        shortest, longest = self.default_lengths.get(self.tokens, (1, 1))
        return super().implied_defaults | {"shortest": shortest, "longest": longest}

    @property
    def lengths(self) -> tuple[int, int]:
        """The shortest and longest n-grams' lengths. One that is not given never contradicts the other."""
        shortest, longest = self.implied_defaults["shortest"], self.implied_defaults["longest"]
        shortest = self.shortest or min(shortest, self.longest or shortest)
        return shortest, self.longest or max(shortest, longest)

    @property
    def resolved_parameters(self) -> dict[str, Any]:
        return super().resolved_parameters | dict(zip(("shortest", "longest"), self.lengths, strict=True))

    @property
    def n_features_(self) -> int:
        """How many features the fit really used."""
        return len(self.features_)

    def locate(self, text: str, features: Collection[str]) -> Iterator[Occurrence]:
        """Yield each occurrence in the text of the features that `explain` has named."""
        if self.tokens == "characters":
            for feature in features:
                for match in re.finditer(f"(?={re.escape(feature)})", text):
                    yield feature, match.start(), match.start() + len(feature)
        elif self.tokens == "words":
            words = split_words(text)
            yield from locate_ngrams(words, token_spans(text, words), features)
        else:
            tagger = load_tagger(self.tagger)
            yield from locate_ngrams([TAGS[tag] for tag in tagger.tag([text])[0]], tagger.spans(text), features)

    def _new_features(self, min_cases: int = 1, culling: float = 0) -> "FeatureCounter":
        """Set `features_` to an unfitted counter for this classifier's parameters, and return it."""
        words = None if self.word_list else self.words
        self.features_ = FeatureCounter(
            self.tokens, *self.lengths, words, self.word_list, self.tagger, min_cases, culling
        )
        return self.features_


@dataclass
class FeatureCounter:
    """Turns texts into a sparse matrix of counts, with a column for each n-gram that is kept.

    An n-gram may be kept if `min_cases` training texts hold it, or as many as hold any, and also `culling` percent of
    them. Of those, it keeps the ones in `word_list` in that order, or the `words` commonest by rank, or else all.
    """

    tokens: str
    shortest: int
    longest: int
    words: int | None = None
    word_list: str | None = None
    tagger: str | None = None
    min_cases: int = 1
    culling: float = 0

    def __len__(self) -> int:
        return len(self._kept)

    def fit_transform(self, texts: Sequence[str], relative: bool = False) -> "csr_array":
        """Choose the features from the training texts, and return what `transform` would for those texts."""
        if self.tokens == "words":
            self._vocabulary = Vocabulary(())
            sequences = self._vocabulary.extend_and_encode(map(split_words, texts))
        else:
            if self.tokens == "pos":
                load_tagger(self.tagger).check_training_texts(texts)
                self._vocabulary = Vocabulary(TAGS)
            sequences = self._encode(texts)
        self._counter = NgramCounter(self.shortest, self.longest)
        counts = self._counter.fit_transform(sequences)
        if not counts.nnz:
            raise ValueError(f"no training text is long enough to hold an n-gram of {self.shortest} {self.tokens}")
        self._kept = self._choose(counts, texts)
        return self._finish(counts, sequences, relative)

    def transform(self, texts: Sequence[str], relative: bool = False) -> "csr_array":
        """Return a row of counts for each text. With `relative`, they are shares of all its n-grams, kept or not."""
        sequences = self._encode(texts)
        return self._finish(self._counter.transform(sequences), sequences, relative)

    def names(self, columns: Integers | None = None) -> list[str]:
        """Return the n-gram of each column, or of each of these. Words and tags have a blank between them."""
        return self._names(self._kept if columns is None else self._kept[columns])

    def _encode(self, texts: Sequence[str]) -> Sequences:
        if self.tokens == "characters":
            return encode_characters(texts)
        if self.tokens == "words":
            return self._vocabulary.encode(map(split_words, texts))
        return self._vocabulary.encode(map(TAGS.__getitem__, tags) for tags in load_tagger(self.tagger).tag(texts))

    def _finish(self, counts: "csr_array", sequences: Sequences, relative: bool) -> "csr_array":
        counts = keep_columns(counts, self._kept)
        if relative:
            n_tokens = np.diff(sequences.starts) - 1
            n_ngrams = np.maximum(n_tokens[:, None] + 1 - np.arange(self.shortest, self.longest + 1), 0).sum(axis=1)
            counts.data /= np.repeat(n_ngrams, np.diff(counts.indptr))
        return counts

    def _names(self, columns: Integers) -> list[str]:
        if self.tokens == "characters":
            return ["".join([chr(symbol - 1) for symbol in ngram]) for ngram in self._counter.ngrams(columns)]
        return ngram_names(self._counter.ngrams(columns), self._vocabulary)

    def _choose(self, counts: "csr_array", texts: Sequence[str]) -> Integers:
        """Return the columns to keep, in order."""
        n_cases = column_totals(counts, binary=True)
        is_common = (n_cases >= min(self.min_cases, n_cases.max())) & (100 * n_cases >= self.culling * len(texts))
        columns = self._listed(counts.shape[1], texts) if self.word_list else np.arange(counts.shape[1])
        columns = columns[is_common[columns]]
        if not len(columns):
            unit = "word" if (self.tokens, self.longest) == ("words", 1) else "n-gram"
            source = f" of {self.word_list}" if self.word_list else ""
            share = f"{self.culling:g}% of the" if self.culling else self.min_cases if self.min_cases > 1 else "the"
            raise ValueError(f"no {unit}{source} is in {share} training cases")
        return columns if self.words is None else self._commonest(columns, column_totals(counts)[columns], self.words)

    def _commonest(self, columns: Integers, totals: Integers, n: int) -> Integers:
        """Return the n commonest columns by rank. Ties go alphabetically, so the order of the texts doesn't matter."""
        is_candidate = totals >= np.sort(totals)[-n:][0]
        columns, totals = columns[is_candidate], totals[is_candidate]
        ranked = sorted(zip((-totals).tolist(), self._names(columns), columns.tolist(), strict=True))
        return np.array([column for _, _, column in ranked[:n]])

    def _listed(self, n_columns: int, texts: Sequence[str]) -> Integers:
        """Return the columns of the listed n-grams that the training texts hold."""
        assert self.word_list
        columns = {name: column for column, name in enumerate(self._names(np.arange(n_columns)))}
        content = read_word_list(self.word_list)
        if self.tokens == "pos":
            content = [line.upper() for line in content]
        elif all(text == text.casefold() for text in texts):
            content = [line.casefold() for line in content]
        if self.tokens == "characters":
            listed = [line for line in content if line]
        elif self.longest == 1:
            listed = [word for line in content for word in split_words(line)]
        else:
            listed = [" ".join(words) for line in content if (words := split_words(line))]
        return np.array([columns[name] for name in known_of(listed, columns.keys(), self.word_list)], np.intp)


def ngram_names(ngrams: Iterable[list[int]], vocabulary: Vocabulary) -> list[str]:
    """Return each n-gram as its tokens, with a blank between them."""
    tokens = ["", *vocabulary.numbers]
    return [" ".join([tokens[symbol] for symbol in ngram]) for ngram in ngrams]


def read_word_list(path: str) -> list[str]:
    """Return the file's lines. One that starts with # is a comment, as in stylo."""
    from bs4.dammit import UnicodeDammit

    content = Path(path).expanduser().read_bytes()
    text = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    return [line for line in unicodedata.normalize("NFKC", text).splitlines() if not line.lstrip().startswith("#")]


def known_of(listed: list[str], known: Iterable[str], path: str) -> list[str]:
    """Return the distinct listed features that are known from training, in order. Warn if most are not."""
    distinct, known = dict.fromkeys(listed), set(known)
    found = [name for name in distinct if name in known]
    if 0 < len(found) < len(distinct) / 2:
        warnings.warn(f"Most words of {path} are in no training case, and are left out.", stacklevel=1)
    return found
