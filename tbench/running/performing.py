"""Carry out one trial: tune in each fold if asked, then fit and question a classifier for each."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import msgspec

from tbench.cases.dataset import Dataset
from tbench.hashing import derive_seed
from tbench.model import Case
from tbench.plugins.identity import Identity
from tbench.privacy import hide_in_data, hide_parameter, short_paths
from tbench.results import metrics
from tbench.running.calls import Call, Executor, Failure, timed_out
from tbench.running.entrants import Entrant
from tbench.running.fitting import Fit, Fitted, fit_and_ask, leave_each_out

Map = Callable[[Callable[[Any], Fitted], Iterable[Any]], Iterator[Fitted]]


class TrialFailedError(Exception):
    def __init__(self, failure: Failure) -> None:
        self.failure = failure


class Performance:
    """`each` maps a function over fits, side by side if it can. `advance` is told each share of the trial done."""

    def __init__(
        self,
        entrant: Entrant,
        dataset: Dataset,
        executor: Executor,
        timeout: float | None = None,
        each: Map = map,
        advance: Callable[[float], None] = lambda share: None,
    ) -> None:
        assert isinstance(entrant.identity, Identity)
        self._entrant, self._identity, self._dataset = entrant, entrant.identity, dataset
        self._executor, self._timeout, self._each, self._advance = executor, timeout, each, advance
        self._name = entrant.id.alias or entrant.id.name  # Seeds don't depend on parameters or their spelling.
        self._durations: list[float] = []
        self.tuned_on: str | None = None

    @property
    def seconds(self) -> float:
        return sum(self._durations)

    def run(self) -> list[Fitted]:
        """The answers for the dataset's test cases, in their order, in one part or in a part a fold."""
        dataset, candidates = self._dataset, self._entrant.candidates
        if not candidates and (whole := self._by_subtraction()):
            return [whole]
        folds = range(len(dataset.tests))
        share = 1 / len(folds) / (len(candidates) + 1)
        values = [self._tune(fold, candidates, share) if candidates else {} for fold in folds]
        return list(self._each(lambda fold: self._fit(dataset, fold, values[fold], share), folds))

    def _by_subtraction(self) -> Fitted | None:
        dataset = self._dataset
        design = dataset.design
        # A null problem needs training accuracy too.
        if design.protocol.name != "leave-one-out" or dataset.card.is_null or design.setting.train_works:
            return None
        if design.deck.untested or any(len({case.label for case in cases}) > 1 for cases in dataset.tests):
            return None
        # Copies of one text leave together, so they go under one name.
        cases = [Case(case.text, case.label, cases[0].work) for cases in dataset.tests for case in cases]
        fit = Fit(cases, [], dataset.classes, derive_seed(dataset.seed, self._name), libraries=self._identity.libraries)
        return self._call(leave_each_out, fit, {})

    def _tune(self, fold: int, candidates: list[dict[str, Any]], share: float) -> dict[str, Any]:
        """The first of the best candidates."""
        inner = self._dataset.for_tuning(fold)
        parts = len(inner.tests)
        jobs = [(values, part) for values in candidates for part in range(parts)]
        fitted = list(self._each(lambda job: self._fit(inner, job[1], job[0], share / parts), jobs))
        labels, metric = [case.label for case in inner.tested], inner.card.metric or "balanced-accuracy"
        scores = [
            metrics.score_labels(labels, _predicted(fitted[start : start + parts]), metric)
            for start in range(0, len(jobs), parts)
        ]
        where = "the dev split" if self._dataset.dev_works else "inner folds of the training works"
        self.tuned_on = f"{metric.replace('-', ' ')} on {where}"
        return candidates[scores.index(max(scores))]

    def _fit(self, dataset: Dataset, fold: int, values: dict[str, Any], share: float) -> Fitted:
        fit = Fit(
            training=dataset.training(fold),
            asked=[case.text for case in dataset.tests[fold]],
            classes=dataset.classes,
            seed=derive_seed(dataset.seed, self._name, fold),
            order_seed=derive_seed(dataset.seed, "order", fold),
            recall=dataset.card.is_null,
            libraries=self._identity.libraries,
        )
        fitted = self._call(fit_and_ask, fit, values)
        assert fitted
        self._advance(share)
        as_stored = {key: self._as_stored(key, value) for key, value in values.items()}
        return msgspec.structs.replace(fitted, chosen=(fitted.chosen or {}) | as_stored or None)

    def _as_stored(self, key: str, value: Any) -> Any:
        """A tuned path keeps as much as tells it from the other candidates."""
        if isinstance(value, str):
            texts = [each[key] for each in self._entrant.candidates if isinstance(each[key], str)]
            return short_paths([hide_parameter(key, text) for text in (value, *texts)])[0]
        return hide_in_data(msgspec.json.decode(msgspec.json.encode(value)), key)

    def _call(self, function: Callable[..., Fitted | None], fit: Fit, values: dict[str, Any]) -> Fitted | None:
        """The timeout is for the whole trial, so each fit has what the others have left."""
        left = self._timeout and self._timeout - self.seconds
        if left is not None and left <= 0:
            raise TrialFailedError(timed_out(self._timeout))
        identity = self._identity
        call = Call(self._entrant.with_values(values), function, (fit,), left, identity.isolated, identity.files)
        fitted: Fitted | Failure | None = self._executor.run(call)
        if isinstance(fitted, Failure):
            raise TrialFailedError(fitted)
        if fitted:
            self._durations.append(fitted.seconds)
        return fitted


def _predicted(parts: list[Fitted]) -> list[str | None]:
    return [label for part in parts for label in part.answer.predicted]
