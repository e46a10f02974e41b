"""From scores to verdicts, each with its ranking and how far to trust it."""

import numpy as np
from msgspec import Struct

from tbench.attribution.accuracy import HeldOut, Scores
from tbench.attribution.candidates import Candidates
from tbench.attribution.passages import Passage, Question, WindowSize
from tbench.attribution.records import Attribution, Candidate, Window
from tbench.attribution.scoring import mean_scores, winner
from tbench.attribution.strangers import StrangerTest
from tbench.model import Setting, Work
from tbench.plugins.registry import Reference
from tbench.privacy import short_path
from tbench.results.formulas import Floats
from tbench.running.entrants import Tuning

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
        self._strangers = None if method.closed else StrangerTest(known, self._classes, candidates.lone, method.seed)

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
