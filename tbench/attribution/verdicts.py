"""Attribute questioned texts: rank the candidates, say how often that is right, and abstain if none of them fits.

The fields of `Attribution`, `RankedCandidate` and `Window` are those of the JSON that `tbench attribute` prints.
"""

from collections.abc import Mapping

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from tbench.attribution.candidates import Candidates, choose_candidates
from tbench.attribution.open_set import OpenSetTest
from tbench.attribution.questioned import Passage, QuestionedText, WindowSize, cut_questioned
from tbench.attribution.scoring import (
    QUESTIONED,
    AttributionDataset,
    HeldOutWorks,
    Scores,
    best_candidate,
    mean_scores,
    score_cases,
)
from tbench.metrics import Floats
from tbench.model import Problem, Setting, Work
from tbench.options import RunOptions
from tbench.paths import short_path
from tbench.plugins.registry import Reference
from tbench.pretext import changed_pretext
from tbench.runner.plan import Tuning

_SHORTER_WORKS = "Most known works are far shorter than this text, so the accuracy is that of shorter texts."


class AttributionOptions(Struct, frozen=True):
    """How to attribute. With `closed`, the author is known to be a candidate. `window` is a size in bytes."""

    classifier: Reference
    setting: Setting = Setting()
    seed: int = 0
    tuning: Tuning = {}
    closed: bool = False
    window: WindowSize = None


class RankedCandidate(Struct, frozen=True):
    """A candidate's mean score, its `margin` over the next candidate's, and the `share` of the cases that it won."""

    candidate: str
    score: float
    margin: float | None
    share: float


class Window(Struct, frozen=True):
    """The verdict on a part of a text, from one byte up to another, or else the reason that there is none."""

    start: int
    end: int
    verdict: str | None
    reason: str | None
    scores: dict[str, float]


class Attribution(Struct, frozen=True):
    """The verdict on one file, or else the reason that there is none, and the evidence.

    The accuracies are those of held-out known works: whole, cut to this file's length, and cut to a window's.
    """

    file: str
    verdict: str | None
    reason: str | None
    ranking: list[RankedCandidate]
    classifier: str
    cross_validated_accuracy: float
    known_works: int
    bytes: int = 0
    accuracy_at_length: float | None = None
    interval_at_length: tuple[float, float] | None = None
    closed: bool = False
    cautions: list[str] = []
    windows: list[Window] | None = None
    accuracy_at_window: float | None = None


class AttributionResults(Struct, frozen=True):
    """The attributions, with the normalised text of each, and the works that the classifier was trained on."""

    attributions: list[Attribution]
    texts: list[str]
    training_works: list[Work]


def attribute(
    texts: Mapping[str, str | None], known: Problem, options: AttributionOptions, run_options: RunOptions | None = None
) -> AttributionResults:
    """Attribute each text to one of the classes of a problem, whose works must be normalised already.

    `texts` maps each file's name to its text, or to None if the file is not plain text.
    """
    pretext = changed_pretext(known, options.setting)
    questioned = [cut_questioned(file, text, pretext, options.window) for file, text in texts.items()]
    # On a null problem a trial also scores its training cases, which is not wanted here.
    known = replace(known, info=replace(known.info, kind=None))
    candidates = choose_candidates(known, questioned, options.setting)

    dataset = AttributionDataset(candidates.design, options.seed)
    held_out = HeldOutWorks(dataset)
    measured = [passage for each in questioned for passage in (each.whole, each.median_window) if passage]
    for case in held_out.extra_cases(measured):
        dataset.add_test_case(case)
    training_works = dataset.works
    if cases := [text for each in questioned for passage in (each.whole, *each.windows) for text in passage.cases]:
        dataset.add_questioned(list(dict.fromkeys(cases)))
        training_works = dataset.training_works(-1)
    scores = score_cases(dataset, options.classifier, options.tuning, run_options or RunOptions())

    rule = _DecisionRule(options, candidates, training_works, held_out, scores)
    attributions = [rule.attribution(each) for each in questioned]
    return AttributionResults(attributions, [each.whole.text for each in questioned], training_works)


class _DecisionRule:
    """Turns the scores of a text's cases into a ranking and a verdict."""

    def __init__(
        self,
        options: AttributionOptions,
        candidates: Candidates,
        training_works: list[Work],
        held_out: HeldOutWorks,
        scores: Scores,
    ) -> None:
        self._options, self._held_out, self._scores = options, held_out, scores
        self._classifier = short_path(options.classifier.name)
        self._classes = sorted({work.label for work in training_works})
        self._cautions = candidates.cautions
        self._accuracy = held_out.accuracy(scores).value
        self._open_set_test = None
        if not options.closed:
            self._open_set_test = OpenSetTest(training_works, self._classes, candidates.with_one_work, options.seed)

    def attribution(self, text: QuestionedText) -> Attribution:
        whole, window = text.whole, text.median_window
        at_length = self._held_out.accuracy_at_length(whole, self._scores) if whole.cases else None
        at_window = self._held_out.accuracy_at_length(window, self._scores) if window else None
        return Attribution(
            text.file,
            *self._verdict(whole),
            ranking=self._ranking(whole),
            classifier=self._classifier,
            cross_validated_accuracy=self._accuracy,
            known_works=self._held_out.n_works,
            bytes=whole.size,
            accuracy_at_length=at_length.value if at_length else None,
            interval_at_length=at_length.interval if at_length else None,
            closed=self._options.closed,
            cautions=self._cautions + ([_SHORTER_WORKS] if at_length and at_length.is_of_shorter_texts else []),
            windows=[self._window(each) for each in text.windows] if self._options.window else None,
            accuracy_at_window=at_window.value if at_window else None,
        )

    def _window(self, passage: Passage) -> Window:
        scores = {each.candidate: each.score for each in self._ranking(passage)}
        return Window(*passage.span, *self._verdict(passage, is_window=True), scores)

    def _verdict(self, passage: Passage, is_window: bool = False) -> tuple[str | None, str | None]:
        """Return a candidate and None, or else None and the reason for naming no candidate."""
        if passage.why_unusable:
            return None, passage.why_unusable
        scores = self._scores_of(passage)
        best = int(mean_scores(scores).argmax())
        if self._open_set_test and (reason := self._open_set_test.reason_to_reject(passage.text, best, is_window)):
            return None, reason
        if best_candidate(scores) is None:
            return None, f"{self._classifier} scores its best candidates alike"
        return self._classes[best], None

    def _ranking(self, passage: Passage) -> list[RankedCandidate]:
        if passage.why_unusable:
            return []
        scores = self._scores_of(passage)
        means = mean_scores(scores)
        is_best = scores == scores.max(axis=1, keepdims=True)
        shares = (is_best / is_best.sum(axis=1, keepdims=True)).mean(axis=0)  # Candidates who tie share the case.
        order = np.argsort(-means, kind="stable")
        margins = [*np.nan_to_num(-np.diff(means[order])).tolist(), None]
        return [
            RankedCandidate(self._classes[index], float(means[index]), margin, float(shares[index]))
            for index, margin in zip(order, margins, strict=True)
        ]

    def _scores_of(self, passage: Passage) -> Floats:
        return np.array([self._scores[QUESTIONED, text] for text in passage.cases])
