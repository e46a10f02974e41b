"""How one trial fared in a run.

What a user should hear about a result, whether it is new or stored.
"""

import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, Self

import msgspec
from msgspec import Struct

from tbench.errors import counted, first_few
from tbench.model import ClassifierInfo, ProblemInfo, Trial
from tbench.results.record import Chosen, FailedTrial, Result
from tbench.terminal import notify


class Figures(Struct, frozen=True):
    cases: int | None = None
    correct: int | None = None
    accuracy: float | None = None
    balanced_accuracy: float | None = None
    chance: float | None = None
    mean_rank: float | None = None
    train_accuracy: float | None = None
    seconds: float | None = None
    macro_f1: float | None = None
    unanswered: int | None = None
    chosen: list[Chosen] | None = None


class Outcome(Struct, frozen=True):
    """The result is held compressed, so that a long run's memory follows its largest problem."""

    trial: Trial
    problem: ProblemInfo
    classifier: ClassifierInfo
    status: Literal["ok", "failed", "unavailable"]
    cached: bool = False
    figures: Figures = Figures()
    reason: str | None = None
    traceback: Path | None = None
    failed: FailedTrial | None = None
    packed: bytes | None = None

    @classmethod
    def of_result(cls, result: Result, cached: bool = False) -> Self:
        packed = zlib.compress(msgspec.msgpack.encode(result), 1)
        heading = result.trial, result.problem, result.classifier
        return cls(*heading, "ok", cached, _figures(result), packed=packed)

    @classmethod
    def of_failure(cls, failed: FailedTrial, traceback: Path | None) -> Self:
        heading = failed.trial, failed.problem, failed.classifier
        return cls(*heading, "failed", reason=failed.reason, traceback=traceback, failed=failed)

    @property
    def result(self) -> Result | None:
        return msgspec.msgpack.decode(zlib.decompress(self.packed), type=Result) if self.packed else None

    def summary(self) -> dict[str, Any]:
        """The fields of `run --format json`."""
        info = self.problem
        return {
            "problem": info.name,
            "variant": info.variant or None,
            "suite": info.suite,
            "kind": info.kind,
            "fidelity": info.fidelity,
            "classifier": self.classifier.name,
            "seed": self.trial.seed,
            "status": self.status,
            "cached": self.cached,
            **msgspec.structs.asdict(self.figures),
            "reason": self.reason,
            "traceback": self.traceback and str(self.traceback),
        }


def _figures(result: Result) -> Figures:
    cases = result.cases
    correct = sum(label == predicted for label, predicted in zip(cases.label, cases.predicted, strict=True))
    return Figures(
        cases=len(cases.label),
        correct=correct,
        accuracy=correct / len(cases.label),
        balanced_accuracy=result.score("balanced-accuracy"),
        chance=1 / len(result.classes),
        mean_rank=None if cases.rank is None else sum(cases.rank) / len(cases.rank),
        train_accuracy=result.train_accuracy,
        seconds=result.seconds,
        macro_f1=result.score("macro-f1"),
        unanswered=cases.predicted.count(None),
        chosen=result.chosen,
    )


_FEWEST_CASES_TO_JUDGE = 10


def with_notices(result: Result, warnings: list[str], cached: bool) -> Outcome:
    outcome, name = Outcome.of_result(result, cached), result.classifier.name
    for message in warnings:
        notify(f"{name}: {message}")
    for oddity in _oddities(result, outcome.figures):
        notify(f"{result.problem.full_name}: {name} {oddity}")
    return outcome


def _oddities(result: Result, figures: Figures) -> Iterator[str]:
    cases = result.cases
    if figures.unanswered:
        yield f"gave no answer for {counted(figures.unanswered, 'case')}, which count as wrong."
    if result.classifier.dummy:
        return
    if cases.undecided:
        works = first_few(list(dict.fromkeys(cases.work[case] for case in cases.undecided)), 3)
        yield (
            f"scored every class alike in {counted(len(cases.undecided), 'case')}, of {works}. It may have found no "
            "symbols that it knows there, so those answers are guesses."
        )
    is_far_below_chance = max(figures.accuracy or 0, figures.balanced_accuracy or 0) < 0.4 / len(result.classes)
    if is_far_below_chance and len(cases.label) >= _FEWEST_CASES_TO_JUDGE and not figures.unanswered:
        yield "is far below chance. Check the labels. A method without smoothing can also do this on little text."
