"""What the Delta methods share: z-scores of the commonest words, and a distance to each class's centroid."""

import os
import unicodedata
import warnings
from abc import abstractmethod
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist

from .base import BaseClassifier, Floats, Integers, batches, check_number, rows_by_class
from .ngrams import count_symbols
from .words import Vocabulary, most_common, split_words

_TOO_SHORT = (
    "Most cases lack most of Delta's words. Unless centred, Burrows's and Eder's Delta then favour the class that uses "
    "those words least. Use longer cases (--case-size or --whole-works), fewer words, or cosine-delta."
)


@dataclass
class Delta(BaseClassifier):
    """The base of the Deltas. A subclass writes `_distances`, and documents the parameters."""

    words: int = 500
    culling: float = 0
    word_list: str | None = None

    def __post_init__(self) -> None:
        check_number("words", self.words, 1, whole=True)
        check_number("culling", self.culling, 0, 100)
        if 0 < self.culling < 1:
            raise ValueError(f"culling is a percentage, so write {100 * self.culling:g} for {self.culling}")
        if self.word_list is not None:
            if not (isinstance(self.word_list, str | os.PathLike) and self.depends_on[0].is_file()):
                raise ValueError(f"word_list must be a file of words, and there is no file {self.word_list!r}")
            if self.words != Delta.words:
                raise ValueError("a word_list is used whole, so it can't go with words; shorten the list instead")

    @property
    def depends_on(self) -> list[Path]:
        """The word list, so that an edit to it renews the results."""
        return [] if self.word_list is None else [Path(self.word_list).expanduser()]

    @abstractmethod
    def _distances(self, z_scores: Floats) -> Floats:
        """Return the distance from each text to each of `centroids_`."""

    def _fit(self, texts: list[str], targets: Integers) -> None:
        self.vocabulary_ = Vocabulary(self._choose_words(texts))
        frequencies = self._frequencies(texts)
        self.means_ = frequencies.mean(axis=0)
        # The frequencies are made dense a block at a time, to save memory.
        blocks = (frequencies[first : first + 1000].toarray() for first in range(0, len(texts), 1000))
        deviations = np.sqrt(sum(((block - self.means_) ** 2).sum(axis=0) for block in blocks) / len(texts))
        self.deviations_ = np.where(deviations > 1e-12, deviations, 1)
        class_means = np.array([frequencies[rows].mean(axis=0) for rows in rows_by_class(targets)])
        self.centroids_ = (class_means - self.means_) / self.deviations_

    def _decision_function(self, texts: list[str]) -> Floats:
        return -self._distances((self._frequencies(texts).toarray() - self.means_) / self.deviations_)

    def _batches(self, texts: list[str]) -> Iterable[list[str]]:
        return batches(texts)

    def _choose_words(self, texts: list[str]) -> list[str]:
        """Return the words to use, in order of rank."""
        chosen = most_common(map(split_words, texts))
        if self.word_list:
            chosen = self._listed_words(set(chosen))
        if self.culling:
            document_frequency = Counter(word for text in texts for word in set(split_words(text)))
            chosen = [word for word in chosen if 100 * document_frequency[word] >= self.culling * len(texts)]
        if not chosen:
            source = f" of {self.word_list}" if self.word_list else ""
            share = f"{self.culling:g}% of the" if self.culling else "the"
            raise ValueError(f"no word{source} is in {share} training cases")
        return chosen if self.word_list else chosen[: self.words]

    def _listed_words(self, known: set[str]) -> list[str]:
        """Return the listed words that are among the training words. Any other word has no z-score."""
        listed = _read_word_list(self.depends_on[0], fold_case=all(word == word.casefold() for word in known))
        found = [word for word in listed if word in known]
        if 0 < len(found) < len(listed) / 2:
            warnings.warn(f"Most words of {self.word_list} are in no training case, and are left out.", stacklevel=1)
        return found

    def _frequencies(self, texts: list[str]) -> csr_array:
        """Return each chosen word's count in each text, as a share of all the text's words."""
        sequences = self.vocabulary_.encode(map(split_words, texts))
        lengths = np.diff(sequences.starts) - 1
        counts = count_symbols(sequences, len(self.vocabulary_))
        counts.data /= np.repeat(lengths, np.diff(counts.indptr))
        return counts


class ManhattanDelta(Delta):
    """A Delta whose distance is the mean absolute difference between z-scores, with a weight for each word."""

    @abstractmethod
    def _weights(self, n_words: int) -> Floats:
        """Return the weight of each word, in order of rank."""

    def _distances(self, z_scores: Floats) -> Floats:
        # An absent word adds its frequency in the class, whatever else the text holds. In a short text most are absent.
        is_absent = z_scores == -self.means_ / self.deviations_
        if np.median(is_absent.mean(axis=1)) > 0.5:
            warnings.warn(_TOO_SHORT, stacklevel=1)
        weights = self._weights(len(self.vocabulary_))
        return np.asarray(cdist(z_scores * weights, self.centroids_ * weights, "cityblock") / len(weights))


def _read_word_list(path: Path, fold_case: bool) -> list[str]:
    """Return the file's words in order, split as a text is. A line that starts with # is a comment, as in stylo."""
    from bs4.dammit import UnicodeDammit

    text = UnicodeDammit(path.read_bytes(), user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    text = unicodedata.normalize("NFKC", text)
    lines = (text.casefold() if fold_case else text).splitlines()
    words = (word for line in lines if not line.lstrip().startswith("#") for word in split_words(line))
    return list(dict.fromkeys(words))
