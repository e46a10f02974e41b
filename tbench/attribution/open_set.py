"""Test whether the author of a text is among the candidates at all.

A classifier's scores mostly say which candidate is least unlike a text, so the text's fit is measured apart from them,
by a regression on the rates of common words. The text is rejected if it fits its best candidate far worse than
held-out known works do when they are cut to its length, or if too few of its words are in the known vocabulary.
"""

import re
from collections import Counter
from collections.abc import Sequence
from statistics import median_low

import numpy as np
from scipy import special

from tbench.attribution.candidates import whole_works
from tbench.attribution.questioned import evenly_spaced, rounded_length
from tbench.audit.corpus import WORD
from tbench.hashing import digest
from tbench.metrics import Floats, Ints
from tbench.model import Work

_LEVEL = 0.01
# A class may have only two works, so its mean is drawn towards that of all classes, with this many works' weight.
_PRIOR_WORKS = 3


class _FitDistribution:
    """How well held-out works fit their own class, from about 0 for not at all to 1.

    Each of `works` holds the fits of some pieces of one work.
    A new text meets a model that has `growth` times as many of the class's works, and so should fit it better.
    """

    def __init__(self, classes: Ints, works: Sequence[Floats], growth: Sequence[float]) -> None:
        usual = np.clip(np.mean([fits.mean() for fits in works]), 0, 1)
        # The factor is Spearman and Brown's.
        works = [fits * times / (1 + (times - 1) * usual) for fits, times in zip(works, growth, strict=True)]
        self._classes, self._means = classes, np.array([fits.mean() for fits in works])
        squares = sum(np.mean((fits - self._means.mean()) ** 2) for fits in works)
        self._half_width = _interval_half_width(squares / (len(works) - 1), len(works), _LEVEL)

    def threshold(self, label: int, share: float) -> float:
        """Return the least fit to accept: a share of the usual one, or the prediction interval's end if higher."""
        own = self._means[self._classes == label]
        expected = (own.sum() + _PRIOR_WORKS * self._means.mean()) / (len(own) + _PRIOR_WORKS)
        return float(max(share * expected, expected - self._half_width))


def _interval_half_width(variance: float, works: int, level: float) -> float:
    """Return how far below the mean of some works one more may fall, by Student's one-sided prediction interval."""
    return float(special.stdtrit(works - 1, 1 - level) * np.sqrt(variance * (1 + 1 / works)))


_FEATURES = 1500
_PART_TOKENS = 1500
_VARIANCE_FLOOR = 0.1
_RIDGE = 0.03


def _profile(tokens: Ints, vocabulary: int) -> Floats:
    """Return the square roots of the tokens' rates in each part of a text. Unknown tokens have the last number."""
    parts = np.array_split(tokens, max(round(len(tokens) / _PART_TOKENS), 1))
    return np.sqrt([np.bincount(part, minlength=vocabulary + 1)[:-1] / max(len(part), 1) for part in parts])


class _FitModel:
    """A ridge regression from the direction of a work's z-scores to its candidate.

    Each part's departure from its own work is regressed to zero, so that what varies within a work counts for little.
    """

    def __init__(self, profiles: Sequence[Floats], labels: Ints) -> None:
        candidates = labels.max() + 1
        self._features = np.argsort(-np.sum([each.mean(axis=0) for each in profiles], axis=0), kind="stable")[
            :_FEATURES
        ]
        parts = [each[:, self._features] for each in profiles]
        works = np.array([each.mean(axis=0) for each in parts])
        self._centre = np.mean([works[labels == label].mean(axis=0) for label in range(candidates)], axis=0)
        variance = np.vstack(parts).var(axis=0)
        self._scale = (self._centre > 0) / np.sqrt(variance + _VARIANCE_FLOOR * variance.mean() + 1e-18)
        scores = (works - self._centre) * self._scale
        lengths = np.linalg.norm(scores, axis=1) + 1e-18
        departures = [
            (each - work) * self._scale / length / np.sqrt(len(each))
            for each, work, length in zip(parts, works, lengths, strict=True)
            if len(each) > 1
        ]
        rows = np.vstack([scores / lengths[:, None], *departures])
        targets = np.zeros((len(rows), candidates))
        targets[: len(works)] = (candidates * np.eye(candidates)[labels] - 1) / (candidates - 1)
        self._weights = rows.T @ np.linalg.solve(rows @ rows.T + _RIDGE * np.eye(len(rows)), targets)

    def predict(self, text: Floats) -> Floats:
        """Return the fit of a text's profile to each candidate."""
        scores = (text[:, self._features].mean(axis=0) - self._centre) * self._scale
        return np.asarray(scores @ self._weights / (np.linalg.norm(scores) + 1e-18))


_MOST_FOLDS, _MOST_PIECES = 10, 6


class _Calibration:
    """The model of fit, and the fits of held-out works, for the candidates who have the most of these works.

    The works are given as the numbers of their tokens.
    """

    def __init__(self, works: Sequence[Ints], labels: Ints, vocabulary: int) -> None:
        self._works, self._labels, self._vocabulary = works, labels, vocabulary
        self._usual_length = max(median_low(map(len, works)), 1)
        profiles = [_profile(each, vocabulary) for each in works]
        self._model = _FitModel(profiles, labels)
        self._held_out = _hold_out(profiles, labels)
        self._distributions: dict[int, _FitDistribution] = {}

    def fits(self, tokens: Ints) -> Floats:
        """Return a text's fit to each candidate. One longer than the known works is taken in pieces of their length."""
        pieces = np.array_split(tokens, max(round(len(tokens) / self._usual_length), 1))
        return np.asarray(np.mean([self._model.predict(_profile(piece, self._vocabulary)) for piece in pieces], axis=0))

    def distribution(self, tokens: int) -> _FitDistribution:
        """Return the distribution of the held-out works' fits, when they are cut to this number of tokens."""
        length = min(rounded_length(tokens), self._usual_length)
        if length not in self._distributions:
            fits = [self._own_fits(work, length) for work in self._held_out]
            growths = [growth for _, growth in self._held_out.values()]
            self._distributions[length] = _FitDistribution(self._labels[list(self._held_out)], fits, growths)
        return self._distributions[length]

    def _own_fits(self, work: int, length: int) -> Floats:
        tokens, (model, _) = self._works[work], self._held_out[work]
        places = evenly_spaced(max(len(tokens) // length, 1), _MOST_PIECES)
        pieces = (tokens[place * length : (place + 1) * length] for place in places)
        return np.array([model.predict(_profile(piece, self._vocabulary))[self._labels[work]] for piece in pieces])


def _hold_out(profiles: Sequence[Floats], labels: Ints) -> dict[int, tuple[_FitModel, float]]:
    """Return for each work a model without it, and how many times as many of its class's works the full model has.

    A fold takes works from the candidates alike, because one who alone lost a work would fit the worse for that.
    """
    sizes = np.bincount(labels)
    by_class = np.array([np.flatnonzero(labels == label) for label in np.flatnonzero(sizes == sizes.max())])
    folds = min(_MOST_FOLDS, sizes.max())
    held_out: dict[int, tuple[_FitModel, float]] = {}
    for fold in range(folds):
        left_out = by_class[:, fold::folds]
        kept = np.setdiff1d(np.arange(len(labels)), left_out)
        model = _FitModel([profiles[work] for work in kept], labels[kept])
        growth = sizes.max() / (sizes.max() - left_out.shape[1])
        held_out |= dict.fromkeys(left_out.ravel().tolist(), (model, growth))
    return held_out


# These are shares of the held-out known works' fit. The first two reject about one in ten of a candidate's own texts.
_MIN_FIT, _MIN_FIT_IF_SHORT, _SHORT_TOKENS = 0.55, 0.45, 2000
_MIN_FIT_OF_A_WINDOW = 0.25  # A text has many, so each needs stronger evidence against it.
# Another language has less than the first share of the usual coverage. Another genre may have up to the second.
_MIN_COVERAGE, _AMPLE_COVERAGE = 0.4, 0.9
_COVERAGE_LEVEL = 0.0005
_OVERDISPERSION = 10  # Rare words come in bursts, so their share of a short text varies far more than a binomial does.
# These bound the cost, whatever the size of the corpus.
_EXCERPTS, _EXCERPT_CHARACTERS = 4, 12_000
_MOST_WORKS, _FEWEST_A_CANDIDATE = 150, 4
_TOKEN = re.compile(rf"{WORD.pattern}|\S")


class OpenSetTest:
    """A test that rejects texts which seem to be by none of the candidates.

    Nothing shows how the works of a candidate with one work vary, so a text's fit to such a candidate is not tested.
    """

    def __init__(self, works: Sequence[Work], classes: Sequence[str], with_one_work: Sequence[str], seed: int) -> None:
        self._classes, self._with_one_work = classes, with_one_work
        shuffled = sorted(whole_works(works), key=lambda work: digest(seed, work.name))
        most = max(_MOST_WORKS // len(classes), _FEWEST_A_CANDIDATE)
        by_class = [[work for work in shuffled if work.label == label][:most] for label in classes]
        tokens = [[_tokens(work.text) for work in own] for own in by_class]
        common = Counter(token for own in tokens for work in own for token in work).most_common(2 * _FEATURES)
        self._numbers = {token: number for number, (token, _) in enumerate(common)}
        self._is_sign = np.array([*(not WORD.match(token) for token in self._numbers), False])
        self._by_class = [[self._numbered(work) for work in own] for own in tokens]
        known = [work for own in self._by_class for work in own]
        self._document_frequencies = np.bincount(
            np.concatenate([np.unique(work) for work in known]), minlength=len(common) + 1
        )
        self._document_frequencies[-1] = 0
        self._coverages = np.array([self._coverage(work, min_works=2) for work in known])
        self._calibrations: dict[int, _Calibration] = {}

    def reason_to_reject(self, text: str, candidate: int, is_window: bool = False) -> str | None:
        """Return why the text seems to be by no candidate, or None. The classifier ranks `candidate` first."""
        tokens, name = self._numbered(_tokens(text)), self._classes[candidate]
        reason = f"it fits its best candidate, {name}, far worse than their own known works do"
        if self._coverage(tokens, min_works=1) < self._min_coverage(len(tokens)):
            return f"{reason}: too few of its words are common in any known work"
        if not self._can_be_tested(candidate):
            return None
        share = _MIN_FIT if len(tokens) >= _SHORT_TOKENS else _MIN_FIT_IF_SHORT
        # A text that fits another candidate well may be attributed wrongly, but its author is a candidate.
        closest = int(self._calibration(candidate).fits(tokens).argmax())
        for each in filter(self._can_be_tested, {candidate, closest}):
            calibration = self._calibration(each)
            least = calibration.distribution(len(tokens)).threshold(each, _MIN_FIT_OF_A_WINDOW if is_window else share)
            if calibration.fits(tokens)[each] >= least:
                return None
        return reason

    def _can_be_tested(self, candidate: int) -> bool:
        return self._classes[candidate] not in self._with_one_work and len(self._by_class[candidate]) > 1

    def _calibration(self, candidate: int) -> _Calibration:
        """Return a calibration in which no class has more works than this one, whose texts would then fit badly."""
        works = len(self._by_class[candidate])
        if works not in self._calibrations:
            by_class = [own[:works] for own in self._by_class]
            labels = np.repeat(np.arange(len(by_class)), [len(own) for own in by_class])
            self._calibrations[works] = _Calibration(
                [work for own in by_class for work in own], labels, len(self._numbers)
            )
        return self._calibrations[works]

    def _min_coverage(self, tokens: int) -> float:
        usual = float(np.median(self._coverages))
        variance = self._coverages.var(ddof=1) + _OVERDISPERSION * usual * (1 - usual) / tokens
        least = usual - _interval_half_width(variance, len(self._coverages), _COVERAGE_LEVEL)
        return min(max(least, _MIN_COVERAGE * usual), _AMPLE_COVERAGE * usual)

    def _coverage(self, tokens: Ints, min_works: int) -> float:
        """Return the share of a text's words that are common and in so many known works, which may include itself."""
        words = tokens[~self._is_sign[tokens]]
        return np.count_nonzero(self._document_frequencies[words] >= min_works) / max(len(words), 1)

    def _numbered(self, tokens: list[str]) -> Ints:
        other = len(self._numbers)
        return np.array([self._numbers.get(token, other) for token in tokens], np.intp)


def _tokens(text: str) -> list[str]:
    """Return a text's words and signs. A long text gives those of a few evenly spaced excerpts."""
    if len(text) > _EXCERPTS * _EXCERPT_CHARACTERS:
        starts = (place * _EXCERPT_CHARACTERS for place in evenly_spaced(len(text) // _EXCERPT_CHARACTERS, _EXCERPTS))
        text = " ".join(text[start : start + _EXCERPT_CHARACTERS] for start in starts)
    return _TOKEN.findall(text.lower())
