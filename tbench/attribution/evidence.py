"""Find what speaks for the closest candidate: the classifier's own reasons, or else a description of the words."""

import math
import warnings
from collections import Counter
from collections.abc import Sequence

from msgspec import Struct

from tbench.attribution.questioned import Passage, QuestionedText, cut_questioned
from tbench.attribution.scoring import AttributionDataset, FinalModel
from tbench.attribution.verdicts import CHANGE_OF_HAND, Attribution
from tbench.model import Case, Pretext, Task
from tbench.options import RunOptions
from tbench.plugins import contract, explanation
from tbench.plugins.explanation import Explanation
from tbench.plugins.loading import Plugin
from tbench.plugins.registry import Reference
from tbench.pretext import word_pattern
from tbench.runner.calls import Failure
from tbench.runner.executors import LocalExecutor
from tbench.terminal import notify

_SHOWN_WORDS, _COMPARED_WORDS = 8, 1000

_Request = tuple[str, str, list[str]]  # Two candidates, and the cases on which to compare them.


class Comparison(Struct, frozen=True, eq=False):
    """A text, with the candidate who is `closest` to it and a `rival`.

    If it `is_part`, the passage has only those segments of a file that are closest to that candidate.
    """

    passage: Passage
    closest: str
    rival: str
    is_part: bool = False


def comparisons(attribution: Attribution, text: QuestionedText, pretext: Pretext) -> list[Comparison]:
    """Return what needs explaining: the first candidate against the second, or each hand against its neighbour."""
    if len(attribution.ranking) < 2:
        return []
    if attribution.reason != CHANGE_OF_HAND:
        first, second = attribution.ranking[:2]
        return [Comparison(text.whole, first.candidate, second.candidate)]
    segments = attribution.segments or []
    hands, found = [each.closest for each in segments], []
    for hand in dict.fromkeys(hands):
        own = "\n".join(text.original[slice(*each.characters)] for each in segments if each.closest == hand)
        passage = cut_questioned(text.file, own, pretext, None).whole
        if passage.cases:
            found.append(Comparison(passage, hand, hands[abs(hands.index(hand) - 1)], is_part=True))
    return found


def explain_all(
    compared: Sequence[Comparison], dataset: AttributionDataset, model: FinalModel, options: RunOptions
) -> dict[Comparison, Explanation]:
    """Fit the final model again, and return its explanation of each comparison. Return none if it can't explain."""
    if not compared:
        return {}
    training, mask = dataset.for_classifier(-1)[0], dataset.mask(-1)
    requests = [
        (each.closest, each.rival, [mask.apply(case) if mask else case for case in each.passage.cases])
        for each in compared
    ]
    with LocalExecutor(options) as executor:
        arguments = training, dataset.task, model.seed, requests
        outcome = executor.call(model.reference, _fit_and_explain, *arguments, isolated=model.isolated)
    if isinstance(outcome, Failure):
        reason = outcome.reason.rstrip(".")
        notify(f"{model.reference.name} could not explain itself: {reason}. The page describes the words instead.")
        return {}
    return dict(zip(compared, outcome, strict=False))


def _fit_and_explain(
    reference: Reference, training: Sequence[Case], task: Task, seed: int, requests: Sequence[_Request]
) -> list[Explanation]:
    """Return an explanation for each request, or none if the classifier has no `explain`. This may run in a worker."""
    classifier = Plugin(reference).make(seed)
    if not contract.can_explain(classifier):
        return []
    with warnings.catch_warnings(action="ignore"):
        texts, labels = [case.text for case in training], [case.label for case in training]
        contract.fit(classifier, texts, labels, [case.work for case in training], task)
        return [explanation.explain(classifier, training, *request) for request in requests]


def count_words(text: str) -> Counter[str]:
    """Count a text's words, in lower case."""
    return Counter(word_pattern().findall(text.lower()))


def distinctive_words(text: Counter[str], first: Counter[str], second: Counter[str]) -> dict[str, list[float]]:
    """Return the words that most favour the first candidate, with their rates in the text, the first and the second.

    Words are ranked by their Poisson log-likelihood ratio, so a word of the second candidate's that the text lacks
    counts too.
    """
    length, first_length, second_length = (max(counts.total(), 1) for counts in (text, first, second))
    smoothing = 1 / min(first_length, second_length)
    ratios, rates = {}, {}
    for word, _ in (first + second).most_common(_COMPARED_WORDS):
        one, other = first[word] / first_length, second[word] / second_length
        ratios[word] = text[word] * math.log((one + smoothing) / (other + smoothing)) - length * (one - other)
        rates[word] = [text[word] / length, one, other]
    best = sorted((word for word in ratios if ratios[word] > 0), key=lambda word: -ratios[word])
    return {word: rates[word] for word in best[:_SHOWN_WORDS]}
