"""What the Delta methods share: z-scores of the commonest features, and a distance to each class."""

import warnings
from abc import abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass

import numpy as np
from scipy.spatial.distance import cdist

from .base import Floats, Integers, as_texts, batches, check_number, rows_by_class
from .explaining import class_numbers
from .features import NgramClassifier

_TOO_SHORT = (
    "Most cases lack most of Delta's words. Unless centred, Burrows's and Eder's Delta then favour the class that uses "
    "those words least. Use longer cases (--case-size or --whole-works), fewer words, or cosine-delta."
)


@dataclass
class Delta(NgramClassifier):
    """The base of the Deltas. A subclass writes `_distances` and `_terms`, and documents the parameters.

    Once it is fitted, `references_` holds the z-scores that a text is measured from, class after class, and
    `class_starts_` the first row of each class. With centroids that is one row for each.
    """

    words: int = 500
    culling: float = 0
    word_list: str | None = None
    _: KW_ONLY
    tokens: str = "words"
    shortest: int | None = None
    longest: int | None = None
    tagger: str | None = None
    reference: str = "centroid"

    def __post_init__(self) -> None:
        check_number("words", self.words, 1, whole=True)
        check_number("culling", self.culling, 0, 100)
        if 0 < self.culling < 1:
            raise ValueError(f"culling is a percentage, so write {100 * self.culling:g} for {self.culling}")
        if self.reference not in ("centroid", "nearest"):
            raise ValueError(f"reference must be centroid or nearest, not {self.reference!r}")
        super().__post_init__()

    @abstractmethod
    def _distances(self, z_scores: Floats) -> Floats:
        """Return the distance from each text to each of `references_`."""

    @abstractmethod
    def _terms(self, z_scores: Floats, references: Floats) -> Floats:
        """Return each feature's part of the distance from each text to the reference in the same row."""

    def _fit(self, texts: list[str], targets: Integers) -> None:
        frequencies = self._new_features(culling=self.culling).fit_transform(texts, relative=True)
        self.means_ = frequencies.mean(axis=0)
        # The frequencies are made dense a block at a time, to save memory.
        blocks = (frequencies[first : first + 1000].toarray() for first in range(0, len(texts), 1000))
        deviations = np.sqrt(sum(((block - self.means_) ** 2).sum(axis=0) for block in blocks) / len(texts))
        self.deviations_ = np.where(deviations > 1e-12, deviations, 1)
        by_class = rows_by_class(targets)
        if self.reference == "nearest":
            references = frequencies[np.concatenate(by_class)].toarray()
            self.class_starts_ = np.cumsum([0, *map(len, by_class[:-1])])
        else:
            references = np.array([frequencies[rows].mean(axis=0) for rows in by_class])
            self.class_starts_ = np.arange(len(by_class))
        self.references_ = (references - self.means_) / self.deviations_

    def z_scores(self, texts: list[str]) -> Floats:
        """Return a row for each text, with the z-score of each feature's relative frequency."""
        return np.asarray((self.features_.transform(texts, relative=True).toarray() - self.means_) / self.deviations_)

    def _decision_function(self, texts: list[str]) -> Floats:
        return -np.minimum.reduceat(self._distances(self.z_scores(texts)), self.class_starts_, axis=1)

    def explain(self, texts: Sequence[str], a: str, b: str) -> dict[str, float]:
        """Return each feature's part of the distance to class `b` less its part of that to `a`, summed over the texts.

        A feature counts even in a text that lacks it. With `nearest`, each text has its own reference in each class.
        """
        targets = class_numbers(self, a, b)
        rows_of = np.split(np.arange(len(self.references_)), self.class_starts_[1:])
        totals = np.zeros(self.n_features_)
        for z_scores in map(self.z_scores, batches(as_texts(texts))):
            distances = self._distances(z_scores)
            to_a, to_b = (rows_of[each][distances[:, rows_of[each]].argmin(axis=1)] for each in targets)
            terms = self._terms(z_scores, self.references_[to_b]) - self._terms(z_scores, self.references_[to_a])
            totals += terms.sum(axis=0)
        return dict(zip(self.features_.names(), totals.tolist(), strict=True))

    def _batches(self, texts: list[str]) -> Iterable[list[str]]:
        return batches(texts)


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
        weights = self._weights(self.n_features_)
        return np.asarray(cdist(z_scores * weights, self.references_ * weights, "cityblock") / len(weights))

    def _terms(self, z_scores: Floats, references: Floats) -> Floats:
        return np.abs(z_scores - references) * self._weights(self.n_features_) / self.n_features_
