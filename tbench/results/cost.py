"""What a trial cost in time and memory, and the kind of machine on which that was measured."""

from collections.abc import Callable, Iterable, Sequence

from msgspec import Struct

from tbench.errors import counted


class Machine(Struct, frozen=True):
    """A kind of machine. Nothing here names a host or a user. `cores` counts those that the run was allowed."""

    processor: str
    cores: int
    gigabytes: int
    system: str

    def __str__(self) -> str:
        return f"{self.processor}, {counted(self.cores, 'core')}, {self.gigabytes} GB, {self.system}"


class Cost(Struct, frozen=True):
    """The cost of a fit with its predictions, or of several. A figure is None if it can't be told from other work.

    Attributes:
        fit_seconds: The time taken to build, tune and fit the classifier.
        predict_seconds: The time taken to predict the test cases.
        cpu_seconds: The processor time of both, in all threads and child processes.
        peak_megabytes: The most by which a fit and its predictions raised the resident memory of their process.
        machine: Where they ran, or None if that was on several kinds of machine, or is not known.
        parallel: Whether the run made several fits at once, which then competed for the machine.
    """

    fit_seconds: float | None = None
    predict_seconds: float | None = None
    cpu_seconds: float | None = None
    peak_megabytes: float | None = None
    machine: Machine | None = None
    parallel: bool = False


def combined(costs: Sequence[Cost], combine_times: Callable[[list[float]], float] = sum) -> Cost:
    """Return the cost of several pieces of work: the sum of their times, and the highest of their peaks."""
    machines = {cost.machine for cost in costs}
    return Cost(
        fit_seconds=_if_known(combine_times, (cost.fit_seconds for cost in costs)),
        predict_seconds=_if_known(combine_times, (cost.predict_seconds for cost in costs)),
        cpu_seconds=_if_known(combine_times, (cost.cpu_seconds for cost in costs)),
        peak_megabytes=_if_known(max, (cost.peak_megabytes for cost in costs)),
        machine=machines.pop() if len(machines) == 1 else None,
        parallel=any(cost.parallel for cost in costs),
    )


def _if_known(combine: Callable[[list[float]], float], figures: Iterable[float | None]) -> float | None:
    known = []
    for figure in figures:
        if figure is None:
            return None
        known.append(figure)
    return combine(known)
