"""Attribute questioned texts: rank the candidates, say how sure that is, and give a verdict where there are grounds.

The fields of `Attribution`, and of the values that it holds, are those of the JSON that `tbench attribute` prints.
"""

from collections.abc import Mapping

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from tbench.attribution.candidates import Candidates, choose_candidates, choose_impostors, known_works
from tbench.attribution.impostors import ImpostorsTest, Verification
from tbench.attribution.questioned import Passage, QuestionedText, Windowing, cut_questioned
from tbench.attribution.scoring import (
    QUESTIONED,
    AtLength,
    AttributionDataset,
    FinalModel,
    HeldOutWorks,
    Scores,
    mean_scores,
    score_cases,
)
from tbench.attribution.segments import Segment, find_segments
from tbench.attribution.suggestions import suggest_impostors
from tbench.errors import TbenchError
from tbench.metrics import Floats
from tbench.model import Problem, Setting, Work, names_by_class
from tbench.options import RunOptions
from tbench.paths import short_path
from tbench.plugins.registry import Reference
from tbench.pretext import changed_pretext
from tbench.runner.plan import Tuning

NO_GROUNDS = "candidates alone can't show that the author is among them. Give --closed or --impostors"
CHANGE_OF_HAND = "the hand seems to change within it"
_SHORTER_WORKS = "Most known works are far shorter than this text, so the accuracy is that of shorter texts."
_MAY_CHANGE = "Caution: the hand may change within this text. Give --window to look into that."
_CLOSE_ODDS = 2  # Two candidates are too close to call unless the first is this many times as likely.
_LOWER_BOUND_GROWTH = 1.4  # With two or three works a candidate, the folds lack a third of them or more.


class AttributionOptions(Struct, frozen=True):
    """How to attribute. With `closed`, the author is known to be a candidate. `impostors` must be normalised."""

    classifier: Reference
    setting: Setting = Setting()
    seed: int = 0
    tuning: Tuning = {}
    closed: bool = False
    windowing: Windowing | None = None
    impostors: Problem | None = None


class RankedCandidate(Struct, frozen=True):
    """A candidate's mean score, its `margin` over the next candidate's, and the `share` of the cases that it won."""

    candidate: str
    score: float
    margin: float | None
    share: float


class Window(Struct, frozen=True):
    """The scores of a part of a text, from one byte up to another, and its verdict or the reason that it has none."""

    start: int
    end: int
    verdict: str | None
    reason: str | None
    scores: dict[str, float]


class Attribution(Struct, frozen=True):
    """The verdict on one file, or else the reason that there is none, and the evidence.

    `confidence` is the chance that the first candidate is right, if the author is among the candidates. The accuracies
    are those of held-out known works: whole, cut to this file's length, and cut to a window's. A single candidate
    needs no classifier, and has none of these.
    """

    file: str
    verdict: str | None
    reason: str | None
    ranking: list[RankedCandidate]
    classifier: str | None
    cross_validated_accuracy: float | None
    known_works: int
    bytes: int = 0
    confidence: float | None = None
    too_close: bool = False
    accuracy_at_length: float | None = None
    interval_at_length: tuple[float, float] | None = None
    accuracy_is_lower_bound: bool = False
    closed: bool = False
    impostors: str | None = None
    verification: Verification | None = None
    suggested_impostors: list[str] = []
    cautions: list[str] = []
    windows: list[Window] | None = None
    segments: list[Segment] | None = None
    accuracy_at_window: float | None = None


class AttributionResults(Struct, frozen=True):
    """The attributions, the questioned text of each, the works that were trained on, and those of any impostors.

    The last fold of `dataset` has the cases that `model` was fitted on. A single candidate has neither.
    """

    attributions: list[Attribution]
    texts: list[QuestionedText]
    training_works: list[Work]
    impostors: list[Work] = []
    dataset: AttributionDataset | None = None
    model: FinalModel | None = None


def attribute(
    texts: Mapping[str, str | None], known: Problem, options: AttributionOptions, run_options: RunOptions | None = None
) -> AttributionResults:
    """Attribute each text to one of the classes of a problem, whose works must be normalised already.

    `texts` maps each file's name to its text, or to None if the file is not plain text.
    """
    pretext = changed_pretext(known, options.setting)
    questioned = [cut_questioned(file, text, pretext, options.windowing) for file, text in texts.items()]
    works = known_works(known, questioned, needs_two=options.impostors is None)
    impostors = choose_impostors(options.impostors, works, questioned) if options.impostors else None
    if len(names_by_class(works)) == 1:
        if options.windowing and options.windowing.size:
            raise TbenchError("--window looks for a change from one candidate to another, so it needs at least two.")
        test = ImpostorsTest(works, impostors or [], options.seed)
        name = options.impostors.info.name if options.impostors else None
        attributions = [replace(_verify(each, works, test), impostors=name) for each in questioned]
        return AttributionResults(attributions, questioned, works, impostors or [])
    # On a null problem a trial also scores its training cases, which is not wanted here.
    known = replace(known, info=replace(known.info, kind=None), works=tuple(works))
    candidates = choose_candidates(known, options.setting)

    dataset = AttributionDataset(candidates.design, options.seed)
    held_out = HeldOutWorks(dataset)
    measured = [passage for each in questioned for passage in (each.whole, each.median_window) if passage]
    for case in held_out.extra_cases(measured):
        dataset.add_test_case(case)
    training_works = dataset.works
    if cases := [text for each in questioned for passage in (each.whole, *each.windows) for text in passage.cases]:
        dataset.add_questioned(list(dict.fromkeys(cases)))
        training_works = dataset.training_works(-1)
    scores, model = score_cases(dataset, options.classifier, options.tuning, run_options or RunOptions())

    impostors_test = None if impostors is None else ImpostorsTest(training_works, impostors, options.seed)
    rule = _DecisionRule(options, candidates, dataset, held_out, scores, impostors_test)
    suggested = [] if options.closed or options.impostors else suggest_impostors(works, known.info.name)
    attributions = [replace(rule.attribution(each), suggested_impostors=suggested) for each in questioned]
    return AttributionResults(attributions, questioned, training_works, impostors or [], dataset, model)


def _verify(text: QuestionedText, works: list[Work], test: ImpostorsTest) -> Attribution:
    """Answer whether the only candidate wrote a text."""
    [(name, own)] = names_by_class(works).items()
    outcome = text.whole.why_unusable or test.verify(text.whole.text)
    answer = Attribution(text.file, *_against_impostors(name, outcome), [], None, None, len(own), text.whole.size)
    if isinstance(outcome, str):
        return answer
    return replace(answer, ranking=[RankedCandidate(name, outcome.score, None, 1.0)], verification=outcome)


def _against_impostors(first: str, outcome: Verification | str) -> tuple[str | None, str | None]:
    """Return the first candidate and None if the impostors method names that one, or else None and the reason."""
    if isinstance(outcome, str):
        return None, outcome
    if outcome.score <= outcome.threshold:
        return None, f"it is not clearly closer to {first} than to the impostors"
    if outcome.candidate != first:
        return None, f"the classifier ranks {first} first, but the test against impostors favours {outcome.candidate}"
    return first, None


class _DecisionRule:
    """Turns the scores of a text's cases into a ranking, a confidence and a verdict."""

    def __init__(
        self,
        options: AttributionOptions,
        candidates: Candidates,
        dataset: AttributionDataset,
        held_out: HeldOutWorks,
        scores: Scores,
        impostors_test: ImpostorsTest | None,
    ) -> None:
        self._options, self._held_out, self._scores, self._impostors_test = options, held_out, scores, impostors_test
        self._classes, self._candidates = dataset.classes, candidates
        self._accuracy = held_out.accuracy(scores)

    def attribution(self, text: QuestionedText) -> Attribution:
        whole, windowing = text.whole, self._options.windowing
        answer = Attribution(
            text.file,
            None,
            whole.why_unusable,
            ranking=self._ranking(whole),
            classifier=short_path(self._options.classifier.name),
            cross_validated_accuracy=self._accuracy,
            known_works=self._held_out.n_works,
            bytes=whole.size,
            closed=self._options.closed,
            impostors=self._options.impostors.info.name if self._options.impostors else None,
            cautions=self._candidates.cautions,
            windows=[] if windowing else None,
            segments=[] if windowing else None,
        )
        if whole.why_unusable:
            return answer
        at_length = self._held_out.at_length(whole, self._scores)
        verdict, reason, verification = self._verdict(whole, at_length)
        answer = replace(
            answer,
            verdict=verdict,
            reason=reason,
            verification=verification,
            confidence=float(np.exp(self._log_probabilities(whole, at_length).max())),
            too_close=self._is_too_close(whole, at_length),
            accuracy_at_length=at_length.accuracy,
            interval_at_length=at_length.interval,
            accuracy_is_lower_bound=self._held_out.growth >= _LOWER_BOUND_GROWTH
            and not self._candidates.cut_into_parts,
            cautions=answer.cautions + ([_SHORTER_WORKS] if at_length.is_of_shorter_texts else []),
        )
        return self._with_windows(answer, text)

    def _with_windows(self, answer: Attribution, text: QuestionedText) -> Attribution:
        if not (windowing := self._options.windowing) or not text.median_window:
            return answer
        at_window = self._held_out.at_length(text.median_window, self._scores)
        scored = [each for each in text.windows if each.cases]
        evidence = np.array([self._log_probabilities(each, at_window) for each in scored])
        segments = find_segments(text.original, scored, evidence, self._classes)
        windows = [self._window(each, at_window) for each in text.windows]
        answer = replace(answer, windows=windows, segments=segments, accuracy_at_window=at_window.accuracy)
        if len(segments) == 1:
            return answer
        if windowing.size:
            return replace(answer, verdict=None, reason=CHANGE_OF_HAND, cautions=self._candidates.cautions)
        return replace(answer, cautions=[*answer.cautions, _MAY_CHANGE])  # Asking for a page must change no verdict.

    def _window(self, passage: Passage, at_length: AtLength) -> Window:
        if passage.why_unusable:
            return Window(*passage.span, None, passage.why_unusable, {})
        scores = {each.candidate: each.score for each in self._ranking(passage)}
        verdict, reason, _ = self._verdict(passage, at_length)
        return Window(*passage.span, verdict, reason, scores)

    def _verdict(self, passage: Passage, at_length: AtLength) -> tuple[str | None, str | None, Verification | None]:
        """Return a candidate and None, or else None and the reason. The third value is the test against impostors."""
        first, second = (each.candidate for each in self._ranking(passage)[:2])
        too_close = self._is_too_close(passage, at_length) and f"{first} and {second} are too close to call"
        if self._impostors_test:
            outcome = self._impostors_test.verify(passage.text)
            verdict, reason = _against_impostors(first, outcome)
            verification = None if isinstance(outcome, str) else outcome
            return (None, too_close, verification) if verdict and too_close else (verdict, reason, verification)
        if too_close:
            return None, too_close, None
        return (first, None, None) if self._options.closed else (None, NO_GROUNDS, None)

    def _is_too_close(self, passage: Passage, at_length: AtLength) -> bool:
        second, first = np.sort(self._log_probabilities(passage, at_length))[-2:]
        return bool(first - second < np.log(_CLOSE_ODDS))

    def _log_probabilities(self, passage: Passage, at_length: AtLength) -> Floats:
        return at_length.calibration.log_probabilities(mean_scores(self._scores_of(passage)))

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
