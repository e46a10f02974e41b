"""What `attribute` answers. These fields are those of its JSON.

From scores to verdicts, each with its ranking and how far to trust it.

Who wrote this? Rank the candidates, say how often that is right, and abstain on a text that fits none of them.
"""

from collections.abc import Mapping

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from tbench.attribution.open_set import OpenSetTest
from tbench.attribution.scoring import HeldOut, Inquiry, Scores, mean_scores, score, winner
from tbench.attribution.texts import Candidates, Passage, Question, WindowSize, choose_candidates, question
from tbench.metrics import Floats
from tbench.model import Problem, Setting, Work
from tbench.model_selection.design import changed_pretext
from tbench.options import RunOptions
from tbench.paths import short_path
from tbench.plugins.registry import Reference
from tbench.runner.plan import Tuning


class Candidate(Struct, frozen=True):
    """`margin` is the lead in score over the next candidate, and `share` the part of the cases that it won."""

    candidate: str
    score: float
    margin: float | None
    share: float


class Window(Struct, frozen=True):
    """A stretch of a text, from one byte up to another."""

    start: int
    end: int
    verdict: str | None
    reason: str | None
    scores: dict[str, float]


class Attribution(Struct, frozen=True):
    """The accuracies are of held-out known works: whole, cut to this file's length, and cut to a window's."""

    file: str
    verdict: str | None
    reason: str | None
    ranking: list[Candidate]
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


_SHORTER_WORKS = "Most known works are far shorter than this text, so the accuracy is that of shorter texts."


class Method(Struct, frozen=True):
    """With `closed`, the author is known to be a candidate. `window` is the size of a stretch, in bytes."""

    reference: Reference
    setting: Setting = Setting()
    seed: int = 0
    tuning: Tuning = {}
    closed: bool = False
    window: WindowSize = None


class Judge:
    def __init__(
        self, method: Method, candidates: Candidates, known: list[Work], held_out: HeldOut, scores: Scores
    ) -> None:
        self._method, self._cautions, self._held_out, self._scores = method, candidates.cautions, held_out, scores
        self._classes = sorted({work.label for work in known})
        self._known_works, self._accuracy = held_out.works, held_out.whole(scores).share
        self._strangers = None if method.closed else OpenSetTest(known, self._classes, candidates.lone, method.seed)

    def attribution(self, asked: Question) -> Attribution:
        whole, stretch = asked.whole, asked.usual_stretch
        at_length = self._held_out.at_length_of(whole, self._scores) if whole.cases else None
        return Attribution(
            asked.file,
            *self._verdict(whole),
            ranking=self._ranking(whole),
            classifier=short_path(self._method.reference.name),
            cross_validated_accuracy=self._accuracy,
            known_works=self._known_works,
            bytes=whole.size,
            accuracy_at_length=at_length.share if at_length else None,
            interval_at_length=at_length.interval if at_length else None,
            closed=self._method.closed,
            cautions=[*self._cautions, *([_SHORTER_WORKS] if at_length and at_length.is_of_shorter_works else [])],
            windows=[self._window(each) for each in asked.stretches] if self._method.window else None,
            accuracy_at_window=self._held_out.at_length_of(stretch, self._scores).share if stretch else None,
        )

    def _window(self, stretch: Passage) -> Window:
        scores = {each.candidate: each.score for each in self._ranking(stretch)}
        return Window(*stretch.span, *self._verdict(stretch, is_stretch=True), scores)

    def _verdict(self, passage: Passage, is_stretch: bool = False) -> tuple[str | None, str | None]:
        """A candidate, or else the reason for naming none."""
        if passage.obstacle:
            return None, passage.obstacle
        scores = self._scores_of(passage)
        best = int(mean_scores(scores).argmax())
        if self._strangers and (objection := self._strangers.objection(passage.text, best, is_stretch)):
            return None, objection
        if winner(scores) is None:
            return None, f"{short_path(self._method.reference.name)} scores its best candidates alike"
        return self._classes[best], None

    def _ranking(self, passage: Passage) -> list[Candidate]:
        if passage.obstacle:
            return []
        scores = self._scores_of(passage)
        means, is_best = mean_scores(scores), scores == scores.max(axis=1, keepdims=True)
        shares = (is_best / is_best.sum(axis=1, keepdims=True)).mean(axis=0)
        order = np.argsort(-means, kind="stable")
        margins = [*np.nan_to_num(-np.diff(means[order])).tolist(), None]
        return [
            Candidate(self._classes[place], float(means[place]), margin, float(shares[place]))
            for place, margin in zip(order, margins, strict=True)
        ]

    def _scores_of(self, passage: Passage) -> Floats:
        return np.array([self._scores["", text] for text in passage.cases])


class Findings(Struct, frozen=True):
    """The attributions, with the normalised texts that they are of and the works that they rest on."""

    attributions: list[Attribution]
    texts: list[str]
    known: list[Work]


def attribute(
    texts: Mapping[str, str | None], known: Problem, method: Method, options: RunOptions | None = None
) -> Findings:
    """A text is None if its file is not plain text. `known` has normalised works."""
    pretext = changed_pretext(known.pretext, method.setting)
    questions = [question(file, text, pretext, method.window) for file, text in texts.items()]
    # The gap between training and test, which a null problem measures, is not wanted here.
    candidates = choose_candidates(replace(known, info=replace(known.info, kind=None)), questions, method.setting)
    inquiry = Inquiry(candidates.design, method.seed)
    held_out = HeldOut(inquiry)
    measured = [passage for each in questions for passage in (each.whole, each.usual_stretch) if passage]
    for case in held_out.further_cases(measured):
        inquiry.ask_in_its_fold(case)
    learned = inquiry.works
    if asked := [text for each in questions for passage in (each.whole, *each.stretches) for text in passage.cases]:
        inquiry.ask_with_all_known(list(dict.fromkeys(asked)))
        learned = inquiry.training_works(-1)
    scores = score(inquiry, method.reference, method.tuning, options or RunOptions())
    judge = Judge(method, candidates, learned, held_out, scores)
    return Findings([judge.attribution(each) for each in questions], [each.whole.text for each in questions], learned)
