"""Score the held-out known works and the questioned texts, and measure the classifier on the known works.

Both are scored in one trial, so that `run`'s options mean the same here. Accuracy and calibration are measured on
pieces of the known works that are as long as the questioned text, because a short text is far harder than a whole
work.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from statistics import fmean, median_low
from typing import Any

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from tbench import shell
from tbench.attribution.calibration import Calibration, calibrate
from tbench.attribution.questioned import Passage, evenly_spaced, rounded_length
from tbench.errors import UnavailableError
from tbench.metrics import Floats, Scorer
from tbench.model import Case, names_by_class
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

Scores = Mapping[tuple[str, str], Floats]
"""Each candidate's score for each case, by the case's work and text."""
QUESTIONED = ""
"""The name of the work that the questioned cases belong to."""

_Piece = list[str]  # The texts of consecutive cases of one work.
_Part = tuple[str, str]  # A work and a class. Most works have only one.
_ALPHA = 0.05
# Pieces of an unusual size must be scored besides the test cases, so each work gives only this much of them.
_EXTRA_BYTES_A_WORK = 12_000


class AttributionDataset(Dataset):
    """A dataset of the known works, to which further test cases can be added."""

    def add_test_case(self, case: Case) -> None:
        """Add a case of a known work to the fold that holds the work out."""
        self.tests[self.fold_of[case.work]].append(case)

    def add_questioned(self, texts: Sequence[str]) -> None:
        """Add a last fold, which trains on all the known works and tests these cases."""
        self.folds.append(Fold.holding_out(set()))
        self.tests.append([Case(text, "", QUESTIONED) for text in texts])
        # Whichever splitter made them, the folds must now each be fitted: none can be had by subtracting counts.
        self.design = replace(self.design, splitter=KFold(len(self.tests)))


class FinalModel(Struct, frozen=True):
    """How to fit again the model that scored the questioned texts, and what to say of it.

    `reference` has any tuned values. `chosen` has them too, without secrets. An `isolated` model needs its own process.
    """

    reference: Reference
    seed: int
    isolated: bool
    description: str
    chosen: dict[str, Any]


def score_cases(
    dataset: Dataset, reference: Reference, tuning: Tuning, options: RunOptions
) -> tuple[Scores, FinalModel]:
    """Run a classifier on every fold. Return its scores for the test cases, and its last model. Nothing is stored."""
    with LocalExecutor(options) as local:
        [spec] = with_tuning([classifier_spec(reference, local)], tuning, local)
        if isinstance(spec.identity, Failure):
            raise _failed(reference, spec.identity)
        with (
            scheduler_for(options, local) as scheduler,
            shown_progress(1) as progress,
            progress.trial(f"{reference.name} on {dataset.info.name}") as advance,
        ):
            trial = scheduler.start(lambda: run_trial(spec, dataset, scheduler, options.timeout, advance))
            try:
                outcome = trial.result()
            except TrialFailedError as error:
                raise _failed(reference, error.failure) from None
    rows = np.concatenate([_scores_or_votes(fit.predictions, dataset.classes) for fit in outcome.fits])
    final, seed = outcome.last_fit or (reference, dataset.seed)  # There is none only if no text could be scored.
    model = FinalModel(final, seed, spec.identity.isolated, spec.info.description, outcome.fits[-1].chosen or {})
    return {(case.work, case.text): row for case, row in zip(dataset.tested, rows, strict=True)}, model


def mean_scores(scores: Floats) -> Floats:
    """Return each candidate's mean score over some cases."""
    # Dividing first keeps the largest floats, which stand for infinity, from overflowing.
    return np.asarray((scores / len(scores)).sum(axis=0))


class AtLength(Struct, frozen=True):
    """The accuracy on texts of one length, with its 95% interval, and the calibration of their scores.

    `is_of_shorter_texts` if most works are far shorter than was asked for.
    """

    accuracy: float
    interval: Interval
    calibration: Calibration
    is_of_shorter_texts: bool = False


class HeldOutWorks:
    """The known works that cross-validation tests. Make this before adding any test cases to the dataset.

    `growth` is how many times as many of an author's works the final model has as the fold that tested one had.
    """

    def __init__(self, dataset: Dataset) -> None:
        self._pretext, self._classes, self._n_folds = dataset.pretext, dataset.classes, len(dataset.tests)
        self._cases: dict[_Part, list[str]] = {}
        self._numbers: dict[str, int] = {}
        for case in dataset.tested:
            self._cases.setdefault((case.work, case.label), []).append(case.text)
            self._numbers.setdefault(case.work, len(self._numbers))
        self._sizes = {part: _total_bytes(texts) for part, texts in self._cases.items()}
        self.n_works = len(self._numbers)
        self.growth = _growth(dataset)

    def extra_cases(self, passages: Iterable[Passage]) -> Iterator[Case]:
        """Yield the cases that must be scored, besides the test cases, to measure the accuracy for these passages."""
        for size in sorted({size for passage in passages if (size := self._unusual_size(passage))}):
            for (work, label), texts in self._cases.items():
                for [text] in self._excerpts((work, label), size):
                    if text not in texts:
                        yield Case(text, label, work)

    def accuracy(self, scores: Scores) -> float:
        """Return the accuracy on whole works."""
        return self._measure({work: [texts] for work, texts in self._cases.items()}, scores).accuracy

    def at_length(self, passage: Passage, scores: Scores) -> AtLength:
        """Measure the classifier on pieces of the works that are about as long as the passage."""
        if size := self._unusual_size(passage):
            pieces = {work: self._excerpts(work, size) for work in self._cases}
        else:
            size = _total_bytes(passage.cases)
            pieces = {work: self._runs_of_cases(work, size) for work in self._cases}
        limit = median_low(map(len, pieces.values()))  # A long book must not outweigh the others.
        pieces = {work: [own[index] for index in evenly_spaced(len(own), limit)] for work, own in pieces.items()}
        is_of_shorter_texts = 2 * median_low(self._sizes.values()) < passage.size
        return replace(self._measure(pieces, scores), is_of_shorter_texts=is_of_shorter_texts)

    def _unusual_size(self, passage: Passage) -> int | None:
        """Return the rounded size of a passage that is one case of its own size, or None if its cases are ordinary."""
        if passage.cases and (self._pretext.whole_works or passage.is_shorter_than(self._pretext.case_size)):
            return rounded_length(passage.size)
        return None

    def _runs_of_cases(self, work: _Part, size: int) -> list[_Piece]:
        """Group a work's test cases into pieces of about this many bytes."""
        texts = self._cases[work]
        length = min(max(round(size * len(texts) / self._sizes[work]), 1), len(texts))
        return [texts[start : start + length] for start in range(0, len(texts) - length + 1, length)]

    def _excerpts(self, work: _Part, size: int) -> list[_Piece]:
        """Cut from a work some pieces of this many bytes, each of which is one case."""
        if self._sizes[work] <= size:
            return [[text] for text in self._cases[work]]
        data = " ".join(self._cases[work]).encode()
        chosen = evenly_spaced(len(data) // size, max(_EXTRA_BYTES_A_WORK // size, 1))
        return [[data[index * size : (index + 1) * size].decode(errors="ignore")] for index in chosen]

    def _measure(self, pieces: Mapping[_Part, list[_Piece]], scores: Scores) -> AtLength:
        """Measure the classifier on these pieces of each work. A tie gives no verdict, so it counts as wrong."""
        rows = [(work, label, piece) for (work, label), own in pieces.items() for piece in own]
        works, true = np.array([(self._numbers[work], self._classes.index(label)) for work, label, _ in rows]).T
        means = np.array([mean_scores(np.array([scores[work, text] for text in piece])) for work, _, piece in rows])
        is_tied = (means == means.max(axis=1, keepdims=True)).sum(axis=1) > 1
        predicted = np.where(is_tied, len(self._classes), means.argmax(axis=1))
        run = EncodedPredictions(works, true, predicted, self.n_works, self._n_folds)
        estimated = estimate([run], Scorer("accuracy", len(self._classes)))
        calibration = calibrate(means, true, self.n_works, self.growth)
        return AtLength(estimated.score, score_interval(estimated, _ALPHA), calibration)


def _growth(dataset: Dataset) -> float:
    known, most = names_by_class(dataset.works), dataset.design.setting.train_works or len(dataset.works)
    ratios = []
    for fold, cases in enumerate(dataset.tests):
        trained = names_by_class(dataset.training_works(fold))
        ratios += [min(len(known[label]), most) / len(trained[label]) for label in {case.label for case in cases}]
    return fmean(ratios)


def _scores_or_votes(predictions: Predictions, classes: Sequence[str]) -> Floats:
    """Return the scores or, if there are none, a vote for each prediction. A case with no answer favours nobody."""
    votes = np.array([[float(label == each) for each in classes] for label in predictions.predicted])
    return votes if predictions.scores is None else predictions.scores * votes.sum(axis=1, keepdims=True)


def _failed(reference: Reference, failure: Failure) -> UnavailableError:
    return UnavailableError(
        f"{reference.name} failed: {failure.reason}. Try: tbench check {shell.quote(reference.name)}"
    )


def _total_bytes(texts: Iterable[str]) -> int:
    return sum(len(text.encode()) for text in texts)
