"""Could a new text be one more of a class's works, judging by how well each of those fits when it is held out?

How much of a candidate's way with common words a text shows: near 1 for all of it, and near 0 for none.

A classifier's scores mostly say which candidate is least unlike a text, so this is measured apart from them.

How well a text must fit a candidate, going by held-out known works that are cut to its length.

Is the author among the candidates? Object to a text that fits its best one far worse than their own works do.
"""

import re
from collections import Counter
from collections.abc import Sequence
from statistics import median_low

import numpy as np
from scipy import special

from tbench.attribution.texts import roughly, spread, whole_works
from tbench.audit.corpus import WORD
from tbench.hashing import digest
from tbench.metrics import Floats, Ints
from tbench.model import Work

LEVEL = 0.01
# A class may have only two works, so its mean is drawn towards that of all classes, with this many works' weight.
_BORROWED_WORKS = 3


class Typicality:
    """Each of `works` holds the fits of some pieces of one work, from about 0 for no resemblance to 1.

    A new text meets a model that has `growth` times as many of the class's works, and so should fit it better.
    """

    def __init__(self, classes: Ints, works: Sequence[Floats], growth: Sequence[float]) -> None:
        usual = np.clip(np.mean([fits.mean() for fits in works]), 0, 1)
        # The factor is Spearman and Brown's.
        works = [fits * times / (1 + (times - 1) * usual) for fits, times in zip(works, growth, strict=True)]
        self._classes, self._means = classes, np.array([fits.mean() for fits in works])
        squares = sum(np.mean((fits - self._means.mean()) ** 2) for fits in works)
        self._reach = half_width(squares / (len(works) - 1), len(works), LEVEL)

    def least(self, label: int, share: float) -> float:
        """A share of the class's usual fit, or the end of Student's prediction interval if that is higher."""
        own = self._means[self._classes == label]
        expected = (own.sum() + _BORROWED_WORKS * self._means.mean()) / (len(own) + _BORROWED_WORKS)
        return float(max(share * expected, expected - self._reach))


def half_width(variance: float, works: int, level: float) -> float:
    """How far below the mean of some works one more may fall: Student's one-sided prediction interval."""
    return float(special.stdtrit(works - 1, 1 - level) * np.sqrt(variance * (1 + 1 / works)))


FEATURES = 1500
PART_TOKENS = 1500
_VARIANCE_FLOOR = 0.1
_RIDGE = 0.03


def profile(tokens: Ints, vocabulary: int) -> Floats:
    """For each part of a text, the square roots of its rates. Tokens outside the vocabulary share the last number."""
    parts = np.array_split(tokens, max(round(len(tokens) / PART_TOKENS), 1))
    return np.sqrt([np.bincount(part, minlength=vocabulary + 1)[:-1] / max(len(part), 1) for part in parts])


class Resemblance:
    """Ridge regression from the direction of a work's z-scores to its candidate.

    Each part's departure from its own work is regressed to zero, so that what varies within a work counts for little.
    """

    def __init__(self, profiles: Sequence[Floats], labels: Ints) -> None:
        candidates = labels.max() + 1
        self._features = np.argsort(-np.sum([each.mean(axis=0) for each in profiles], axis=0), kind="stable")[:FEATURES]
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

    def of(self, text: Floats) -> Floats:
        """The fit of a profile to each candidate."""
        scores = (text[:, self._features].mean(axis=0) - self._centre) * self._scale
        return np.asarray(scores @ self._weights / (np.linalg.norm(scores) + 1e-18))


_MOST_FOLDS, _MOST_PIECES = 10, 6


class Calibration:
    """For the candidates who have the most of these works, which are given as the numbers of their tokens."""

    def __init__(self, works: Sequence[Ints], labels: Ints, vocabulary: int) -> None:
        self._works, self._labels, self._vocabulary = works, labels, vocabulary
        self._usual_length = max(median_low(map(len, works)), 1)
        profiles = [profile(each, vocabulary) for each in works]
        self._model = Resemblance(profiles, labels)
        self._held_out = _hold_out(profiles, labels)
        self._typicalities: dict[int, Typicality] = {}

    def fits(self, tokens: Ints) -> Floats:
        """To each candidate. A text that is longer than the known works is taken in pieces of their length."""
        pieces = np.array_split(tokens, max(round(len(tokens) / self._usual_length), 1))
        return np.asarray(np.mean([self._model.of(profile(piece, self._vocabulary)) for piece in pieces], axis=0))

    def typicality(self, tokens: int) -> Typicality:
        length = min(roughly(tokens), self._usual_length)
        if length not in self._typicalities:
            fits = [self._own_fits(work, length) for work in self._held_out]
            growths = [growth for _, growth in self._held_out.values()]
            self._typicalities[length] = Typicality(self._labels[list(self._held_out)], fits, growths)
        return self._typicalities[length]

    def _own_fits(self, work: int, length: int) -> Floats:
        tokens, (model, _) = self._works[work], self._held_out[work]
        places = spread(max(len(tokens) // length, 1), _MOST_PIECES)
        pieces = (tokens[place * length : (place + 1) * length] for place in places)
        return np.array([model.of(profile(piece, self._vocabulary))[self._labels[work]] for piece in pieces])


def _hold_out(profiles: Sequence[Floats], labels: Ints) -> dict[int, tuple[Resemblance, float]]:
    """For each work, a model without it, and how many times as many of its candidate's works the whole model has.

    A fold takes works from the candidates alike, because one who alone lost a work would fit the worse for that.
    """
    sizes = np.bincount(labels)
    piles = np.array([np.flatnonzero(labels == label) for label in np.flatnonzero(sizes == sizes.max())])
    folds = min(_MOST_FOLDS, sizes.max())
    held_out: dict[int, tuple[Resemblance, float]] = {}
    for fold in range(folds):
        left_out = piles[:, fold::folds]
        kept = np.setdiff1d(np.arange(len(labels)), left_out)
        model = Resemblance([profiles[work] for work in kept], labels[kept])
        growth = sizes.max() / (sizes.max() - left_out.shape[1])
        held_out |= dict.fromkeys(left_out.ravel().tolist(), (model, growth))
    return held_out


# Shares of what held-out known works show. The first two turn away about one in ten of a candidate's own texts.
LEAST_FIT, LEAST_FIT_IF_SHORT, SHORT_TOKENS = 0.55, 0.45, 2000
LEAST_FIT_OF_A_STRETCH = 0.25  # A text has many, so each needs stronger evidence against it.
# Another language has less than the first share of the usual familiar words. Another genre may have up to the second.
LEAST_FAMILIARITY, AMPLE_FAMILIARITY = 0.4, 0.9
FAMILIARITY_LEVEL = 0.0005
_BURST = 10  # Rare words come in bursts, so their share of a short text varies far more than a binomial does.
# These bound the cost, whatever the size of the corpus.
_SAMPLE_STRETCHES, _STRETCH_CHARACTERS = 4, 12_000
_MOST_WORKS, _FEWEST_A_CANDIDATE = 150, 4
_TOKEN = re.compile(rf"{WORD.pattern}|\S")


class OpenSetTest:
    """Nothing shows how the works of a `lone` candidate vary, so a text's fit to one is not judged."""

    def __init__(self, works: Sequence[Work], classes: Sequence[str], lone: Sequence[str], seed: int) -> None:
        self._classes, self._lone = classes, lone
        shuffled = sorted(whole_works(works), key=lambda work: digest(seed, work.name))
        most = max(_MOST_WORKS // len(classes), _FEWEST_A_CANDIDATE)
        piles = [[work for work in shuffled if work.label == label][:most] for label in classes]
        tokens = [[_tokens(work.text) for work in pile] for pile in piles]
        common = Counter(token for pile in tokens for work in pile for token in work).most_common(2 * FEATURES)
        self._numbers = {token: number for number, (token, _) in enumerate(common)}
        self._is_sign = np.array([*(not WORD.match(token) for token in self._numbers), False])
        self._piles = [[self._numbered(work) for work in pile] for pile in tokens]
        known = [work for pile in self._piles for work in pile]
        self._holders = np.bincount(np.concatenate([np.unique(work) for work in known]), minlength=len(common) + 1)
        self._holders[-1] = 0
        self._familiarities = np.array([self._familiarity(work, holders=2) for work in known])
        self._yardsticks: dict[int, Calibration] = {}

    def objection(self, text: str, candidate: int, is_stretch: bool = False) -> str | None:
        """Why the text seems to be a stranger's, if it does. `candidate` is the one that the classifier ranks first."""
        tokens, name = self._numbered(_tokens(text)), self._classes[candidate]
        reason = f"it fits its best candidate, {name}, far worse than their own known works do"
        if self._familiarity(tokens, holders=1) < self._least_familiarity(len(tokens)):
            return f"{reason}: too few of its words are common in any known work"
        if not self._can_be_judged(candidate):
            return None
        share = LEAST_FIT if len(tokens) >= SHORT_TOKENS else LEAST_FIT_IF_SHORT
        # A text that fits another candidate well may be given wrongly, but it is not a stranger's.
        closest = int(self._yardstick(candidate).fits(tokens).argmax())
        for each in filter(self._can_be_judged, {candidate, closest}):
            yardstick = self._yardstick(each)
            least = yardstick.typicality(len(tokens)).least(each, LEAST_FIT_OF_A_STRETCH if is_stretch else share)
            if yardstick.fits(tokens)[each] >= least:
                return None
        return reason

    def _can_be_judged(self, candidate: int) -> bool:
        return self._classes[candidate] not in self._lone and len(self._piles[candidate]) > 1

    def _yardstick(self, candidate: int) -> Calibration:
        """A candidate's own texts fit badly beside rivals with more works, so no rival is given more."""
        works = len(self._piles[candidate])
        if works not in self._yardsticks:
            piles = [pile[:works] for pile in self._piles]
            labels = np.repeat(np.arange(len(piles)), [len(pile) for pile in piles])
            self._yardsticks[works] = Calibration([work for pile in piles for work in pile], labels, len(self._numbers))
        return self._yardsticks[works]

    def _least_familiarity(self, tokens: int) -> float:
        usual = float(np.median(self._familiarities))
        variance = self._familiarities.var(ddof=1) + _BURST * usual * (1 - usual) / tokens
        least = usual - half_width(variance, len(self._familiarities), FAMILIARITY_LEVEL)
        return min(max(least, LEAST_FAMILIARITY * usual), AMPLE_FAMILIARITY * usual)

    def _familiarity(self, tokens: Ints, holders: int) -> float:
        """The share of a text's words that are common, and in so many known works. A known work holds its own."""
        words = tokens[~self._is_sign[tokens]]
        return np.count_nonzero(self._holders[words] >= holders) / max(len(words), 1)

    def _numbered(self, tokens: list[str]) -> Ints:
        other = len(self._numbers)
        return np.array([self._numbers.get(token, other) for token in tokens], np.intp)


def _tokens(text: str) -> list[str]:
    """Words and signs. A long text gives those of a few stretches, evenly spread."""
    if len(text) > _SAMPLE_STRETCHES * _STRETCH_CHARACTERS:
        starts = (place * _STRETCH_CHARACTERS for place in spread(len(text) // _STRETCH_CHARACTERS, _SAMPLE_STRETCHES))
        text = " ".join(text[start : start + _STRETCH_CHARACTERS] for start in starts)
    return _TOKEN.findall(text.lower())
