"""How each trial of a run turned out, and the notices that tell the user of anything amiss."""

import re
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Literal, Self

import msgspec
from msgspec import Struct

from tbench.data import catalogue
from tbench.errors import TbenchError, counted, first_few
from tbench.model import ClassifierInfo, ProblemInfo, Trial
from tbench.results.record import Chosen, FailedTrial, Result
from tbench.terminal import notify

# A score is far below chance if it is under this fraction of chance, on at least this many cases.
_FRACTION_OF_CHANCE = 0.4
_FEWEST_CASES = 10


class Figures(Struct, frozen=True):
    """The numbers that summarise a result, as `run --format json` gives them. All are None if there is no result."""

    cases: int | None = None
    correct: int | None = None
    accuracy: float | None = None
    balanced_accuracy: float | None = None
    chance: float | None = None
    mean_rank: float | None = None
    train_accuracy: float | None = None
    seconds: float | None = None
    fit_seconds: float | None = None
    predict_seconds: float | None = None
    cpu_seconds: float | None = None
    peak_megabytes: float | None = None
    macro_f1: float | None = None
    unanswered: int | None = None
    chosen: list[Chosen] | None = None
    n_features: list[int] | None = None


class Outcome(Struct, frozen=True):
    """How one trial turned out.

    Attributes:
        status: "ok" if it has a result, "failed" if the classifier failed, or "unavailable" if the texts can't be had.
        cached: Whether a stored result was reused.
        reason: Why there is no result.
        traceback, failed: The file that holds the details of a failure, and the failure's record.
        warnings: What the user should be told of the result, by the kind of each warning.
        packed: The result, compressed so that a long run needs little more memory than its largest problem does.
    """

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
    warnings: dict[str, str] = {}

    @classmethod
    def of_result(cls, result: Result, cached: bool = False) -> Self:
        """Return the outcome of a trial that has this result."""
        packed = zlib.compress(msgspec.msgpack.encode(result), 1)
        return cls(result.trial, result.problem, result.classifier, "ok", cached, _figures(result), packed=packed)

    @classmethod
    def of_failure(cls, failed: FailedTrial, traceback: Path | None) -> Self:
        """Return the outcome of a trial whose classifier failed."""
        trial, problem, classifier = failed.trial, failed.problem, failed.classifier
        return cls(trial, problem, classifier, "failed", reason=failed.reason, traceback=traceback, failed=failed)

    @property
    def result(self) -> Result | None:
        """The whole result, if there is one. It is unpacked anew each time."""
        return msgspec.msgpack.decode(zlib.decompress(self.packed), type=Result) if self.packed else None

    def score(self, metric: str) -> float | None:
        """Return the score by any metric, or None if there is no result, or it lacks the scores or a class needed."""
        result = self.result
        try:
            return result.score(metric) if result and not result.lacks_scores_for(metric) else None
        except TbenchError:  # A sample of the test works may lack the class of a problem's official metric.
            return None

    def summary(self) -> dict[str, Any]:
        """Return the trial's row in the output of `run --format json`."""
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
        fit_seconds=result.cost.fit_seconds,
        predict_seconds=result.cost.predict_seconds,
        cpu_seconds=result.cost.cpu_seconds,
        peak_megabytes=result.cost.peak_megabytes,
        macro_f1=result.score("macro-f1"),
        unanswered=cases.predicted.count(None),
        chosen=result.chosen,
        n_features=result.n_features,
    )


def with_warnings(result: Result, warnings: list[str], cached: bool) -> Outcome:
    """Return a result's outcome, with the classifier's warnings and a word on any suspect predictions."""
    outcome = Outcome.of_result(result, cached)
    name, problem = result.classifier.name, result.problem.full_name
    # A warning that differs only in a count or a value is of one kind.
    kinds = {re.sub(r"\d[\d,.]*", "0", message): f"{name}: {message}" for message in reversed(warnings)}
    anomalies = {kind: f"{problem}: {name} {text}" for kind, text in _anomalies(result, outcome.figures)}
    return msgspec.structs.replace(outcome, warnings=dict(reversed(kinds.items())) | anomalies)


def _anomalies(result: Result, figures: Figures) -> Iterator[tuple[str, str]]:
    """Yield what is suspect in a result, each as its kind and a sentence that goes on from the classifier's name."""
    cases = result.cases

    def described(rows: list[int]) -> str:
        return f"{counted(len(rows), 'case')}, of {first_few(list(dict.fromkeys(cases.work[row] for row in rows)), 3)}"

    if unanswered := [row for row, label in enumerate(cases.predicted) if label is None]:
        is_explained = set(unanswered) <= set(cases.undecided)
        reason = " It scored every class alike, as it does where it finds nothing to count." if is_explained else ""
        yield f"unanswered{reason}", f"gave no answer for {described(unanswered)}, which count as wrong.{reason}"
    if result.classifier.dummy:
        return
    if guessed := [row for row in cases.undecided if cases.predicted[row] is not None]:
        yield "guessed", f"scored every class alike in {described(guessed)}, so those answers are guesses."
    best_score = max(figures.accuracy or 0, figures.balanced_accuracy or 0)
    is_far_below_chance = best_score < _FRACTION_OF_CHANCE / len(result.classes)
    if is_far_below_chance and len(cases.label) >= _FEWEST_CASES and not figures.unanswered:
        advice = "Check the labels. A method without smoothing can also do this on little text."
        yield "below chance", f"is far below chance. {advice}"


def give_warnings(outcomes: Sequence[Outcome]) -> None:
    """Give each kind of warning once, in the words of its first trial, and count the other trials that have it."""
    by_kind: dict[str, list[Outcome]] = {}
    for outcome in outcomes:
        for kind in outcome.warnings:
            by_kind.setdefault(kind, []).append(outcome)
    for kind, (first, *others) in by_kind.items():
        message = first.warnings[kind]
        if others:
            classifiers = first_few(list(dict.fromkeys(each.classifier.name for each in others)))
            problems = first_few(list(dict.fromkeys(each.problem.full_name for each in others)))
            message += f"\n  Likewise in {counted(len(others), 'more trial')}: {classifiers} on {problems}."
        notify(message)


def explain_missing_results(outcomes: Sequence[Outcome]) -> None:
    """Tell the user why trials have no result, once for each reason."""
    # A failure is put down to its classifier, while texts that are unavailable are so for every classifier.
    by_cause: dict[tuple[str | None, str | None], list[Outcome]] = {}
    for outcome in outcomes:
        if outcome.status != "ok":
            classifier = outcome.classifier.name if outcome.status == "failed" else None
            by_cause.setdefault((classifier, outcome.reason), []).append(outcome)
    for (classifier, reason), group in by_cause.items():
        names = ", ".join(dict.fromkeys(each.problem.full_name for each in group))
        where = f"\n  Traceback: {group[0].traceback}" if group[0].traceback else ""
        notify(f"{classifier} failed on {names}: {reason}{where}" if classifier else f"{names}: unavailable: {reason}")
    unavailable = {each.trial.problem for each in outcomes if each.status == "unavailable"}
    if any(catalogue.find_again(problem).spec_file().pins for problem in unavailable):
        notify(
            "To import the texts, run `tbench fetch --bundle texts.zip` on a machine that can download them, "
            "and then `tbench fetch --from texts.zip` here."
        )
