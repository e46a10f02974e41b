"""The table that a run prints. It needs none of the heavy libraries."""

import textwrap
from collections.abc import Callable, Hashable, Sequence
from statistics import fmean, stdev

from tbench.errors import counted
from tbench.naming import path_endings
from tbench.runner.outcome import Outcome
from tbench.terminal import one_line, plain_table

FIDELITY_NOTE = (
    "Fidelity: exact = the original works and split, in another transcription; partial = some of the original "
    "authors or works; stand-in = other texts of the same kind. None of these are the original files."
)
_HEADER = ("Problem", "Fidelity", "Cases", "Correct", "Accuracy", "Balanced", "Chance", "Rank")


def grouped(outcomes: Sequence[Outcome], key: Callable[[Outcome], Hashable]) -> list[list[Outcome]]:
    groups: dict[Hashable, list[Outcome]] = {}
    for outcome in outcomes:
        groups.setdefault(key(outcome), []).append(outcome)
    return list(groups.values())


def run_tables(outcomes: Sequence[Outcome]) -> str:
    """A table for each suite and classifier, with a line for each problem and setting."""
    parts = []
    for in_suite in grouped(outcomes, lambda each: each.problem.suite):
        for own in grouped(in_suite, lambda each: each.classifier.name):
            parts.append(f"{_title(own)}\n\n{_table(own)}")
    notes = ["Chance is one in the number of classes. Rank is the true class's mean rank, from 0."]
    if len(seeds := list(dict.fromkeys(each.trial.seed for each in outcomes))) > 1:
        notes.append(f"Figures are means over the seeds {', '.join(map(str, seeds))}, ± the standard deviation.")
    if any(each.problem.fidelity for each in outcomes):
        notes.append(FIDELITY_NOTE)
    notes += dict.fromkeys(f"{each.problem.name}: {caution}" for each in outcomes for caution in each.problem.cautions)
    return "\n\n".join([*parts, textwrap.fill(one_line(" ".join(notes)), 100)])


def _title(own: list[Outcome]) -> str:
    first = own[0]
    marks = ["dummy"] if first.classifier.dummy else []
    if first.trial.classifier.is_imported:
        marks.append("imported")
    if tuning := first.trial.classifier.tuning:
        marks.append(f"tuned over {' and '.join(key for key, _ in tuning)}")
    name = first.classifier.name + (f" ({', '.join(marks)})" if marks else "")
    return one_line(f"{name} on {first.problem.suite or 'your problems'}")


def _table(outcomes: list[Outcome]) -> str:
    cells = grouped(outcomes, lambda each: (each.trial.problem, each.trial.setting))
    endings = path_endings([(first.problem.name, first.trial.problem.path) for first, *_ in cells])
    real, null = (
        [_line(cell, ending) for cell, ending in zip(cells, endings, strict=True) if cell[0].problem.is_null == is_null]
        for is_null in (False, True)
    )
    scored = [cell for cell in cells if not cell[0].problem.is_null and all(each.status == "ok" for each in cell)]
    # A mean over several settings of one problem would stand for nothing.
    has_mean = len({cell[0].trial.problem for cell in scored}) == len(scored) > 1
    sections = [real, [_mean_line(scored)] if has_mean else [], null]
    lines = [line for section in sections if section for line in (None, *section)][1:]
    return plain_table(_HEADER, lines, left=2)


def _line(cell: list[Outcome], ending: str) -> list[str]:
    info = cell[0].problem.marked(ending)
    start = [f"{info.full_name} (null)" if info.is_null else info.full_name, info.fidelity or "-"]
    if status := next((each.status for each in cell if each.status != "ok"), None):
        return [*start, "", "", status, "", "", ""]
    cases, correct = (f"{round(fmean(_values(cell, key)), 1):.12g}" for key in ("cases", "correct"))
    shares = [_percent(_values(cell, key)) for key in ("accuracy", "balanced_accuracy")]
    rank = "-" if any(each.figures.mean_rank is None for each in cell) else f"{fmean(_values(cell, 'mean_rank')):.2f}"
    return [*start, cases, correct, *shares, _percent(_values(cell, "chance")[:1]), rank]


def _mean_line(cells: list[list[Outcome]]) -> list[str]:
    means = [
        _percent([fmean(by_seed) for by_seed in zip(*(_values(cell, key) for cell in cells), strict=True)])
        for key in ("accuracy", "balanced_accuracy")
    ]
    return [f"Mean of {counted(len(cells), 'problem')}", "", "", "", *means, "", ""]


def _values(cell: list[Outcome], figure: str) -> list[float]:
    return [getattr(each.figures, figure) for each in cell]


def _percent(by_seed: list[float]) -> str:
    return f"{fmean(by_seed):.1%}" + (f" ± {100 * stdev(by_seed):.1f}" if len(by_seed) > 1 else "")
