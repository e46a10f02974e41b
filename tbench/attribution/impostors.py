"""Test whether a candidate wrote a text, by Koppel and Winter's (2014) impostors method.

A text is compared with the candidates and with other authors, the impostors, on many random subsets of the features.
A candidate's score is the share of the subsets on which that candidate is the nearest. The threshold comes from the
impostors' own texts, cut to the same length and scored as strangers, so that about one stranger in ten passes it.
"""

import math
import re
import zlib
from collections.abc import Sequence
from functools import cached_property
from statistics import median_low

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from tbench.attribution.candidates import block_hashes, whole_works
from tbench.attribution.questioned import evenly_spaced, rounded_length
from tbench.errors import counted
from tbench.hashing import derive_seed
from tbench.model import Pretext, Work
from tbench.pretext import normalise, word_pattern

STRANGERS_NAMED = 0.1
MIN_IMPOSTORS = 9
"""With nine, the chance is one in ten that a stranger is more like the candidates than any impostor is."""

_FEATURES, _GRAM, _SUBSETS, _SUBSET_SHARE = 6000, 4, 100, 0.1
_LEAST_AUTHORS = 3  # What fewer use, such as the name of a character, tells of the subject and not of the style.
_LEAST_THRESHOLD = 0.1  # A few chance wins are no evidence, even if no impostor has any.
# These bound the cost, whatever the size of the corpus.
_CHARACTERS_AN_AUTHOR, _LEAST_EXCERPT, _LONGEST_PIECE, _PIECES_AN_AUTHOR, _FOLDS = 120_000, 3000, 30_000, 20, 3
# The impostors are unlike a candidate who is this many times as far from the nearest as they are from each other.
_MAX_REMOTENESS, _NEIGHBOURS, _REMOTENESS_PIECE = 2.0, 3, 2000
# They are also unlike if the candidates pass for each other this often, when each in turn is taken as a stranger.
_MAX_MISTAKEN = 0.6
# A text in another language has far fewer of the features than the works of most authors have.
_MIN_COVERAGE = 0.6
_LIKE = "like the candidates in language, period and genre"

Rows = NDArray[np.float32]
_Hashes = tuple[NDArray[np.uint64], NDArray[np.uint64]]


class Verification(Struct, frozen=True):
    """The candidate with the best `score` against so many `impostors`. Only a score above the `threshold` passes.

    `false_acceptance` is the share of the impostors' texts of this length that pass as some candidate's.
    `false_rejection` is the share of held-out known texts that don't pass as their author's, if any can be held out.
    """

    candidate: str
    score: float
    threshold: float
    impostors: int
    false_acceptance: float
    false_rejection: float | None


class _Encoded(Struct, frozen=True):
    """A text as the numbers of its character n-grams and of its words and signs. Rare ones have the last number."""

    grams: NDArray[np.int16]
    tokens: NDArray[np.int16]

    def __len__(self) -> int:
        return len(self.grams)

    @property
    def coverage(self) -> float:
        """The share of the text's words and signs that are features."""
        return np.count_nonzero(self.tokens < _FEATURES) / max(len(self.tokens), 1)

    def profiles(self, length: int) -> Rows:
        """Return the square roots of the features' rates in pieces of this length, which cover the text."""
        pieces = max(math.ceil(len(self) / length - 0.1), 1)
        share = min(length / max(len(self), 1), 1)
        counts = np.zeros((pieces, _FEATURES + 1), np.float32)
        for row, start in zip(counts, np.linspace(0, 1 - share, pieces), strict=True):
            for numbers in (self.grams, self.tokens):
                piece = numbers[round(start * len(numbers)) : round((start + share) * len(numbers))]
                row += np.bincount(piece, minlength=_FEATURES + 1)
        return np.asarray(np.sqrt(counts[:, :-1] / np.maximum(counts[:, :-1].sum(axis=1, keepdims=True), 1)))


def _joined(works: Sequence[_Encoded]) -> _Encoded:
    return _Encoded(np.concatenate([work.grams for work in works]), np.concatenate([work.tokens for work in works]))


class _Centroids:
    """Each author's mean z-scores over pieces of one length, with a sample of those pieces. Candidates come first.

    The square root of a rate is lower on average in a shorter text, so each length needs its own centroids.
    """

    def __init__(self, authors: Sequence[_Encoded], length: int) -> None:
        means, variances, samples, sizes = [], [], [], []
        for author in authors:
            pieces = author.profiles(length)
            means.append(pieces.mean(axis=0))
            variances.append(pieces.var(axis=0))
            samples.append(pieces[evenly_spaced(len(pieces), _PIECES_AN_AUTHOR)])
            sizes.append(len(pieces))
        within = np.mean(variances, axis=0)
        self._mean, self._deviation = np.mean(means, axis=0), np.sqrt(np.var(means, axis=0) + within) + 1e-6
        self.centroids = self.z_scores(np.array(means))
        self.samples = [self.z_scores(each) for each in samples]
        self._sampling_variances = (within / self._deviation**2).sum() / np.maximum(np.array(sizes) - 1, 1)

    def z_scores(self, profiles: Rows) -> Rows:
        return np.asarray((profiles - self._mean) / self._deviation)

    def squared_distances(self) -> Rows:
        """Return the squared distances between the centroids, less the part that is due to their having little text."""
        products = self.centroids @ self.centroids.T
        lengths = products.diagonal() - self._sampling_variances
        return np.asarray(lengths[:, None] + lengths - 2 * products)


class ImpostorsTest:
    """The impostors method for some candidates. The features of all the works are counted once."""

    def __init__(self, known: Sequence[Work], impostors: Sequence[Work], seed: int) -> None:
        candidates, others = _excerpts_by_author(known), _excerpts_by_author(impostors)
        self._names, self.n_impostors = list(candidates), len(others)
        self._texts = [*candidates.values(), *others.values()]
        rng = np.random.default_rng(derive_seed(seed, "impostors"))
        self._subsets = [np.flatnonzero(rng.random(_FEATURES) < _SUBSET_SHARE) for _ in range(_SUBSETS)]
        self._by_length: dict[int, tuple[_Centroids, float, float, float | None]] = {}
        if self.n_impostors >= MIN_IMPOSTORS:
            hashes = [[_hashes(text) for text in own] for own in self._texts]
            self._features = _commonest([np.concatenate([each for work in own for each in work]) for own in hashes])
            self._works = [[self._encode(work) for work in own] for own in hashes]
            self._authors = [_joined(own) for own in self._works]
            # No threshold can be set for a longer text than the impostors have, so such a text is taken in pieces.
            self._longest = max(min(median_low(map(len, self._authors[len(candidates) :])), _LONGEST_PIECE), 1)

    def verify(self, text: str) -> Verification | str:
        """Return the outcome of the test on a text, or else the reason that the test would mean nothing."""
        if self.n_impostors < MIN_IMPOSTORS:
            return (
                f"at least {MIN_IMPOSTORS} impostors are needed to set the threshold, and there "
                f"{'is' if self.n_impostors == 1 else 'are'} only {self.n_impostors}. Add works by "
                f"{counted(MIN_IMPOSTORS - self.n_impostors, 'more author')}, {_LIKE}"
            )
        if self._are_unlike:
            return f"the impostors are so unlike the candidates that any text would pass. Give impostors {_LIKE}"
        encoded = self._encode(_hashes(text))
        if encoded.coverage < _MIN_COVERAGE * min(each.coverage for each in self._authors[: len(self._names)]):
            return "too few of its words are common in the known works, as if it were in another language"
        length = min(rounded_length(max(len(encoded), 1)), self._longest)
        model, threshold, false_acceptance, false_rejection = self._calibrated(length)
        scores = self._scores(model.z_scores(encoded.profiles(length)), model.centroids).mean(axis=0)
        best = int(scores.argmax())
        return Verification(
            self._names[best], float(scores[best]), threshold, self.n_impostors, false_acceptance, false_rejection
        )

    def _scores(self, texts: Rows, centroids: Rows, absent: NDArray[np.intp] | None = None) -> NDArray[np.float64]:
        """Return each candidate's share of the wins for each text. `absent` has an author to leave out for each."""
        rows, wins = np.arange(len(texts)), np.zeros((len(texts), len(centroids)))
        texts, centroids = np.ascontiguousarray(texts.T), np.ascontiguousarray(centroids.T)
        for subset in self._subsets:
            chosen = centroids[subset]
            cosines = texts[subset].T @ chosen / (np.linalg.norm(chosen, axis=0) + 1e-9)  # Times the text's norm.
            if absent is not None:
                cosines[rows, absent] = -np.inf
            wins[rows, cosines.argmax(axis=1)] += 1
        return wins[:, : len(self._names)] / _SUBSETS

    def _as_strangers(self, model: _Centroids, authors: range) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Return the best candidate's score for these authors' pieces, and weights that count the authors alike."""
        sizes = np.array([len(model.samples[author]) for author in authors])
        pieces = np.vstack([model.samples[author] for author in authors])
        scores = self._scores(pieces, model.centroids, absent=np.repeat(authors, sizes))
        return scores.max(axis=1), np.repeat(1 / sizes, sizes)

    def _calibrated(self, length: int) -> tuple[_Centroids, float, float, float | None]:
        """Return the centroids for texts of this length, the threshold, and its rates of the two kinds of error."""
        if length not in self._by_length:
            model = _Centroids(self._authors, length)
            scores, weights = self._as_strangers(model, range(len(self._names), len(self._authors)))
            order = np.argsort(scores)
            shares = np.cumsum(weights[order]) / weights.sum()
            threshold = float(scores[order[np.searchsorted(shares, 1 - STRANGERS_NAMED - 1e-9)]])
            threshold = max(threshold, _LEAST_THRESHOLD)
            accepted = float(np.average(scores > threshold, weights=weights))
            self._by_length[length] = model, threshold, accepted, self._false_rejection(model, length, threshold)
        return self._by_length[length]

    def _false_rejection(self, model: _Centroids, length: int, threshold: float) -> float | None:
        rates = []
        for candidate, works in enumerate(self._works[: len(self._names)]):
            for fold in range(min(_FOLDS, len(works)) if len(works) > 1 else 0):
                rest = _joined([work for number, work in enumerate(works) if number % _FOLDS != fold])
                centroids = model.centroids.copy()
                centroids[candidate] = model.z_scores(rest.profiles(length)).mean(axis=0)
                pieces = _joined(works[fold::_FOLDS]).profiles(length)
                scores = self._scores(model.z_scores(pieces[evenly_spaced(len(pieces), _PIECES_AN_AUTHOR)]), centroids)
                rates.append(np.mean((scores.argmax(axis=1) != candidate) | (scores[:, candidate] <= threshold)))
        return float(np.mean(rates)) if rates else None

    @cached_property
    def _are_unlike(self) -> bool:
        """Whether the impostors are too unlike the candidates to win a text by a stranger of the candidates' kind."""
        coverages = [each.coverage for each in self._authors]
        if np.median(coverages[: len(self._names)]) < _MIN_COVERAGE * np.median(coverages[len(self._names) :]):
            return True
        return self._remoteness > _MAX_REMOTENESS or self._mistaken > _MAX_MISTAKEN

    @property
    def _remoteness(self) -> float:
        distances = _Centroids(self._authors, _REMOTENESS_PIECE).squared_distances()
        np.fill_diagonal(distances, np.inf)
        n_candidates = len(self._names)
        nearest = np.sort(distances[:, n_candidates:], axis=1)[:, :_NEIGHBOURS].mean(axis=1)
        return float(np.median(nearest[:n_candidates]) / max(np.median(nearest[n_candidates:]), 1e-9))

    @property
    def _mistaken(self) -> float:
        if len(self._names) == 1:
            return 0.0
        model, threshold, *_ = self._calibrated(self._longest)
        scores, weights = self._as_strangers(model, range(len(self._names)))
        return float(np.average(scores > max(threshold, 0.5), weights=weights))

    def _encode(self, hashes: _Hashes) -> _Encoded:
        def numbered(values: NDArray[np.uint64]) -> NDArray[np.int16]:
            places = np.searchsorted(self._features, values)
            return np.where(self._features.take(places, mode="clip") == values, places, _FEATURES).astype(np.int16)

        return _Encoded(*map(numbered, hashes))


def _excerpts_by_author(works: Sequence[Work]) -> dict[str, list[str]]:
    """Return each author's texts. One who has too much gives the middles of works that are spread over the list."""
    texts: dict[str, list[str]] = {}
    for work in whole_works(works):
        texts.setdefault(work.label, []).append(work.text)
    for author, own in texts.items():
        if sum(map(len, own)) > _CHARACTERS_AN_AUTHOR:
            most = _CHARACTERS_AN_AUTHOR // min(_LEAST_EXCERPT, max(median_low(map(len, own)), 1))
            own = [own[index] for index in evenly_spaced(len(own), most)]
            size = _CHARACTERS_AN_AUTHOR // len(own)
            texts[author] = [text[max(len(text) - size, 0) // 2 :][:size] for text in own]
    return dict(sorted(texts.items()))


def _hashes(text: str) -> _Hashes:
    """Return the hashes of a text's character n-grams, and of its words and signs.

    Case is folded, because one of the problems may have lost its capitals already.
    """
    text = normalise(text, Pretext(wrap=False)).replace("\n", " ")
    tokens = re.findall(rf"{word_pattern().pattern}|\S", text)
    return block_hashes(text, _GRAM, step=1), np.fromiter(map(zlib.crc32, map(str.encode, tokens)), np.uint64)


def _commonest(by_author: Sequence[NDArray[np.uint64]]) -> NDArray[np.uint64]:
    """Return, in sorted order, the commonest of the hashes that several authors have."""
    distinct, counts = zip(*(np.unique(hashes, return_counts=True) for hashes in by_author), strict=True)
    values, places, authors = np.unique(np.concatenate(distinct), return_inverse=True, return_counts=True)
    totals = np.bincount(places, np.concatenate(counts)) * (authors >= min(_LEAST_AUTHORS, authors.max()))
    return np.sort(values[np.argsort(-totals, kind="stable")[: min(_FEATURES, np.count_nonzero(totals))]])
