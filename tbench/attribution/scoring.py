"""Score held-out known works and questioned texts as one trial, so that `run`'s options mean the same here.

How often the method is right about held-out known works, cut to the length of a questioned text.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from statistics import median_low

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from tbench.attribution.texts import Passage, roughly, spread
from tbench.errors import UnavailableError
from tbench.metrics import Floats, Scorer
from tbench.model import Case
from tbench.model_selection.dataset import Dataset
from tbench.model_selection.splitters import Fold, KFold
from tbench.options import RunOptions
from tbench.plugins.contract import Predictions
from tbench.plugins.registry import Reference
from tbench.runner.calls import Failure
from tbench.runner.executors import LocalExecutor, scheduler_for
from tbench.runner.plan import Tuning, classifier_spec, with_tuning
from tbench.runner.progress import shown_progress
from tbench.runner.trial import TrialFailedError, run_trial
from tbench.stats.intervals import EncodedPredictions, Interval, estimate, score_interval


class Inquiry(Dataset):
    """A dataset that can be asked about more than its test cases."""

    def ask_in_its_fold(self, case: Case) -> None:
        self.tests[self.fold_of[case.work]].append(case)

    def ask_with_all_known(self, texts: Sequence[str]) -> None:
        """Add a fold that holds no work out."""
        self.folds.append(Fold.holding_out(set()))
        self.tests.append([Case(text, "", "") for text in texts])
        # Whatever dealt them, these folds must each be fitted: none can be had by subtraction.
        self.design = replace(self.design, splitter=KFold(len(self.tests)))


def score(inquiry: Inquiry, reference: Reference, tuning: Tuning, options: RunOptions) -> dict[tuple[str, str], Floats]:
    """Each candidate's score for each case, by the case's work and text."""
    with LocalExecutor(options) as local:
        [spec] = with_tuning([classifier_spec(reference, local)], tuning, local)
        if isinstance(spec.identity, Failure):
            raise _failed(reference, spec.identity)
        with (
            scheduler_for(options, local) as scheduler,
            shown_progress(1) as progress,
            progress.trial(f"{reference.name} on {inquiry.info.name}") as advance,
        ):
            try:
                parts = (
                    scheduler.start(lambda: run_trial(spec, inquiry, scheduler, options.timeout, advance)).result().fits
                )
            except TrialFailedError as error:
                raise _failed(reference, error.failure) from None
    rows = np.concatenate([_scores_or_votes(part.predictions, inquiry.classes) for part in parts])
    return {(case.work, case.text): row for case, row in zip(inquiry.tested, rows, strict=True)}


def _scores_or_votes(answer: Predictions, classes: Sequence[str]) -> Floats:
    """A case with no answer counts for every candidate alike."""
    votes = np.array([[float(label == each) for each in classes] for label in answer.predicted])
    return votes if answer.scores is None else answer.scores * votes.sum(axis=1, keepdims=True)


def _failed(reference: Reference, failure: Failure) -> UnavailableError:
    return UnavailableError(f"{reference.name} failed: {failure.reason}. Try: tbench check {reference.name}")


def mean_scores(scores: Floats) -> Floats:
    """Dividing first keeps the largest floats, which stand for infinity, from overflowing."""
    return np.asarray((scores / len(scores)).sum(axis=0))


def winner(scores: Floats) -> int | None:
    """The candidate with the best mean score over some cases, unless there is a tie."""
    means = mean_scores(scores)
    best = np.flatnonzero(means == means.max())
    return int(best[0]) if len(best) == 1 else None


ALPHA = 0.05
# A text that is one case of its own size needs pieces that are scored specially, so these are rationed.
_BYTES_A_WORK = 12_000

Scores = Mapping[tuple[str, str], Floats]
Piece = list[str]
"""The texts of a run of cases."""


class Accuracy(Struct, frozen=True):
    """`is_of_shorter_works` if the known works could not supply pieces nearly as long as was asked."""

    share: float
    interval: Interval
    is_of_shorter_works: bool = False


class HeldOut:
    """The known works that cross-validation tests."""

    def __init__(self, dataset: Dataset) -> None:
        self._pretext, self._classes, self._folds = dataset.pretext, dataset.classes, len(dataset.tests)
        self._labels = {case.work: case.label for case in dataset.tested}
        self._cases: dict[str, list[str]] = {work: [] for work in self._labels}
        for case in dataset.tested:
            self._cases[case.work].append(case.text)
        self.works = len(self._cases)
        self._sizes = {work: sum(len(text.encode()) for text in texts) for work, texts in self._cases.items()}

    def further_cases(self, passages: Iterable[Passage]) -> Iterator[Case]:
        """Those that must be scored, besides the test cases, to measure the accuracy for these passages."""
        for size in sorted({size for passage in passages if (size := self._odd_size(passage))}):
            for work, label in self._labels.items():
                texts = (text for [text] in self._cuttings(work, size) if text not in self._cases[work])
                yield from (Case(text, label, work) for text in texts)

    def whole(self, scores: Scores) -> Accuracy:
        return self._measure({work: [texts] for work, texts in self._cases.items()}, scores)

    def at_length_of(self, passage: Passage, scores: Scores) -> Accuracy:
        if size := self._odd_size(passage):
            pieces = {work: self._cuttings(work, size) for work in self._cases}
        else:
            pieces = {work: self._runs(work, sum(len(text.encode()) for text in passage.cases)) for work in self._cases}
        # A long book may not outweigh the others.
        most = median_low(map(len, pieces.values()))
        pieces = {work: [own[place] for place in spread(len(own), most)] for work, own in pieces.items()}
        accuracy = self._measure(pieces, scores)
        return Accuracy(accuracy.share, accuracy.interval, 2 * median_low(self._sizes.values()) < passage.size)

    def _odd_size(self, passage: Passage) -> int | None:
        """Roughly the size of a passage that is not made of ordinary cases."""
        if passage.cases and (self._pretext.whole_works or passage.size + 1 < self._pretext.case_size):
            return roughly(passage.size)
        return None

    def _runs(self, work: str, size: int) -> list[Piece]:
        texts = self._cases[work]
        length = min(max(round(size * len(texts) / self._sizes[work]), 1), len(texts))
        return [texts[start : start + length] for start in range(0, len(texts) - length + 1, length)]

    def _cuttings(self, work: str, size: int) -> list[Piece]:
        if self._sizes[work] <= size:
            return [[text] for text in self._cases[work]]
        data = " ".join(self._cases[work]).encode()
        places = spread(len(data) // size, max(_BYTES_A_WORK // size, 1))
        return [[data[place * size : (place + 1) * size].decode(errors="ignore")] for place in places]

    def _measure(self, pieces: Mapping[str, list[Piece]], scores: Scores) -> Accuracy:
        """A tie gives no verdict, so it counts as wrong."""
        rows = []
        for number, (work, own) in enumerate(pieces.items()):
            label = self._classes.index(self._labels[work])
            for piece in own:
                best = winner(np.array([scores[work, text] for text in piece]))
                rows.append((number, label, len(self._classes) if best is None else best))
        works, true, predicted = np.array(rows).T
        run = EncodedPredictions(works, true, predicted, len(pieces), self._folds)
        estimated = estimate([run], Scorer("accuracy", len(self._classes)))
        return Accuracy(estimated.score, score_interval(estimated, ALPHA))
