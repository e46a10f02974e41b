"""Ask a fitted classifier what tells one class from another, and find its leading features in the texts."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from msgspec import Struct

from tbench.model import Case
from tbench.plugins import contract
from tbench.pretext import word_pattern

_LEADING = 10  # How many features are shown for each class.
_CANDIDATES = 150  # How many of the largest contributions are looked through to find those.
_SEARCHED_CHARACTERS = 1_000_000  # Of a class with more text than this, only evenly spaced cases are searched.
_CONTEXT_CHARACTERS = 22
_MATRIX_SIZE = 40  # More labels than this can't be read on an axis.
_WORD_END = re.compile(r"\w{0,20}")


class Context(Struct, frozen=True):
    """One occurrence of a feature, with a few words on either side."""

    before: str
    match: str
    after: str


class LeadingFeature(Struct, frozen=True):
    """One of the features that count most for the class that it `favours`.

    Attributes:
        rate_a, rate_b, rate_text: Its occurrences in 1,000 words of each class, and of the text if one is explained.
        context: An example from that text, or without one from the class that it favours. None if there is none.
    """

    feature: str
    contribution: float
    favours: str
    rate_a: float
    rate_b: float
    rate_text: float | None
    context: Context | None


class Matrices(Struct, frozen=True):
    """A chain's probability of each symbol after each state, in classes `a` and `b`. Rare ones may be left out."""

    states: list[str]
    symbols: list[str]
    a: list[list[float]]
    b: list[list[float]]


class Explanation(Struct, frozen=True):
    """Why a classifier scores class `a` above or below class `b`.

    Attributes:
        is_of_text: Whether it is of a given text, rather than of the mean case of `a` less that of `b`.
        contributions: Every feature's contribution, with the largest in size first.
        intercept: What the contributions leave of `difference`.
        difference: The score of `a` less that of `b`.
        leading: The features that count most for `a`, and then those for `b`.
        case_lengths: The mean length of each of the two classes' training cases, in characters.
    """

    a: str
    b: str
    is_of_text: bool
    contributions: dict[str, float]
    intercept: float
    difference: float
    leading: list[LeadingFeature]
    case_lengths: tuple[float, float]
    matrices: Matrices | None


def explain(
    classifier: Any, training: Sequence[Case], a: str, b: str, texts: Sequence[str] | None = None
) -> Explanation:
    """Explain a classifier that was fitted on `training`, and of which `contract.can_explain` is true.

    `texts` are the cases of one text, whose mean is explained. Without them, it is the mean training case of class `a`
    less that of class `b`, and a feature favours the class that uses it more.
    """
    classes = sorted({case.label for case in training})
    of_a, of_b = ([case.text for case in training if case.label == label] for label in (a, b))
    if texts:
        contributions, difference = _mean_case(classifier, texts, a, b, classes)
        leaning = contributions
        ranked = sorted(contributions, key=contributions.__getitem__)
        candidates = [name for name in ranked[::-1][:_LEADING] if contributions[name] > 0]
        candidates += [name for name in ranked[:_LEADING] if contributions[name] < 0]
    else:
        (first, lead_in_a), (second, lead_in_b) = (_mean_case(classifier, each, a, b, classes) for each in (of_a, of_b))
        contributions = {name: first.get(name, 0) - second.get(name, 0) for name in first | second}
        leaning = {name: first.get(name, 0) + second.get(name, 0) for name in contributions}
        difference = lead_in_a - lead_in_b
        ranked = sorted(contributions, key=lambda name: -contributions[name])
        candidates = [name for name in ranked[:_CANDIDATES] if contributions[name] > 0]

    in_a, in_b, in_text = (_Occurrences(classifier, each, candidates) for each in (of_a, of_b, texts or []))
    leading: dict[str, list[LeadingFeature]] = {a: [], b: []}
    for name in candidates:
        rate_a, rate_b = in_a.rate(name), in_b.rate(name)
        is_for_a = leaning[name] > 0 if texts or rate_a == rate_b else rate_a > rate_b
        label, own, other = (a, in_a, in_b) if is_for_a else (b, in_b, in_a)
        if len(leading[label]) < _LEADING:
            rate, context = (in_text.rate(name) if texts else None), (in_text if texts else own).example(name, other)
            leading[label].append(LeadingFeature(name, contributions[name], label, rate_a, rate_b, rate, context))

    total = math.fsum(contributions.values())
    is_rounding = abs(difference - total) <= 1e-9 * max(math.fsum(map(abs, contributions.values())), 1)
    return Explanation(
        a,
        b,
        bool(texts),
        dict(sorted(contributions.items(), key=lambda pair: (-abs(pair[1]), pair[0]))),
        0.0 if is_rounding else difference - total,
        difference,
        leading[a] + leading[b],
        (sum(map(len, of_a)) / len(of_a), sum(map(len, of_b)) / len(of_b)),
        _matrices(classifier, a, b),
    )


def _mean_case(
    classifier: Any, texts: Sequence[str], a: str, b: str, classes: list[str]
) -> tuple[dict[str, float], float]:
    """Return the texts' mean contributions and difference of scores. Without scores, that is the contributions' sum."""
    means = {name: total / len(texts) for name, total in contract.explain(classifier, texts, a, b).items()}
    scores = contract.predict(classifier, texts, classes).scores
    if scores is None:
        return means, math.fsum(means.values())
    return means, float((scores[:, classes.index(a)] - scores[:, classes.index(b)]).mean())


def _matrices(classifier: Any, a: str, b: str) -> Matrices | None:
    if not hasattr(classifier, "transition_matrices"):
        return None
    states, symbols, matrices = classifier.transition_matrices(a, b, _MATRIX_SIZE)
    return Matrices(states, symbols, *matrices.tolist())


class _Occurrences:
    """The places of some features in some texts."""

    def __init__(self, classifier: Any, texts: Sequence[str], features: Collection[str]) -> None:
        step = math.ceil(sum(map(len, texts)) / _SEARCHED_CHARACTERS) or 1
        self._places: dict[str, list[tuple[str, int, int]]] = defaultdict(list)
        self._n_words = 0
        for text in texts[::step]:
            self._n_words += len(word_pattern().findall(text))
            for feature, start, end in contract.locate(classifier, text, frozenset(features)):
                self._places[feature].append((text, start, end))

    def rate(self, feature: str) -> float:
        """Return how often the feature occurs in 1,000 words."""
        return 1000 * len(self._places[feature]) / max(self._n_words, 1)

    def example(self, feature: str, others: "_Occurrences") -> Context | None:
        """Return an occurrence of the feature, in the words whose rate here most exceeds their rate in the others."""
        own, rival = self._rates_by_words(feature), others._rates_by_words(feature)
        if not own:
            return None
        chosen = max(own, key=lambda words: own[words] - rival.get(words, 0))
        text, start, end = next(place for place in self._places[feature] if _whole_words(*place) == chosen)
        before, after = text[max(start - _CONTEXT_CHARACTERS, 0) : start], text[end : end + _CONTEXT_CHARACTERS]
        # A word that the limit has cut is dropped, unless no blank shows where it ends.
        if start > _CONTEXT_CHARACTERS:
            before = re.sub(r"^\S*\s", "", before)
        if end + _CONTEXT_CHARACTERS < len(text):
            after = re.sub(r"\s\S*$", "", after)
        return Context(before, text[start:end], after)

    def _rates_by_words(self, feature: str) -> Mapping[str, float]:
        counts = Counter(_whole_words(*place) for place in self._places[feature])
        return {words: count / max(self._n_words, 1) for words, count in counts.items()}


def _whole_words(text: str, start: int, end: int) -> str:
    """Return this stretch of the text, with the rest of any word that it begins or ends in."""
    before = _WORD_END.match(text[max(start - 20, 0) : start][::-1]) if text[start : start + 1].isalnum() else None
    after = _WORD_END.match(text, end) if text[end - 1 : end].isalnum() else None
    return text[start - (before.end() if before else 0) : after.end() if after else end].casefold()
