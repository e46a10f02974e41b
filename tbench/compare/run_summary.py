"""The means over seeds and problems in the table that a run prints. A Markov run imports this, so it stays light."""

from collections.abc import Sequence
from statistics import fmean, stdev

from msgspec import Struct

from tbench.runner.outcome import Outcome


class SeedMean(Struct, frozen=True):
    """A mean over seeds, with its standard deviation if there are several seeds."""

    mean: float
    sd: float | None


def seed_mean(outcomes: Sequence[Outcome], field: str) -> SeedMean:
    """Average a field of the outcomes' figures, such as "accuracy", given one outcome for each seed."""
    return _summarise(_values(outcomes, field))


def mean_over_problems(problems: Sequence[Sequence[Outcome]], field: str) -> SeedMean:
    """Average a field over the problems for each seed, and then over the seeds. Each problem has the same seeds."""
    by_seed = zip(*(_values(outcomes, field) for outcomes in problems), strict=True)
    return _summarise([fmean(values) for values in by_seed])


def mean_by_metric(problems: Sequence[Sequence[Outcome]], metric: str) -> SeedMean | None:
    """Average a metric as `mean_over_problems` does a field, or return None if some outcome has no such score."""
    scores = [[score for each in outcomes if (score := each.score(metric)) is not None] for outcomes in problems]
    if list(map(len, scores)) != list(map(len, problems)):
        return None
    return _summarise([fmean(values) for values in zip(*scores, strict=True)])


def _values(outcomes: Sequence[Outcome], field: str) -> list[float]:
    return [getattr(outcome.figures, field) for outcome in outcomes]


def _summarise(by_seed: list[float]) -> SeedMean:
    return SeedMean(fmean(by_seed), stdev(by_seed) if len(by_seed) > 1 else None)
