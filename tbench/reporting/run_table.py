"""The tables that `tbench run` prints. A Markov run imports this module, so it imports no heavy library."""

import textwrap
from collections.abc import Callable, Hashable, Sequence

from tbench.compare.run_summary import SeedMean, mean_by_metric, mean_over_problems, seed_mean
from tbench.errors import counted
from tbench.metrics import OFFICIAL, metric_name
from tbench.naming import tuning_mark
from tbench.paths import path_endings
from tbench.reporting.blocks import capitalised, deviation
from tbench.runner.outcome import Outcome
from tbench.terminal import one_line, plain_table

FIDELITY_NOTE = (
    "Fidelity: exact = the original works and split, in another transcription; partial = some of the original "
    "authors or works; stand-in = other texts of the same kind. None of these are the original files."
)
_HEADER = ("Problem", "Fidelity", "Cases", "Correct", "Accuracy", "Balanced")
_SCORE_FIELDS = ("accuracy", "balanced_accuracy")


def run_tables(outcomes: Sequence[Outcome], metric: str | None = None) -> str:
    """Return a table for each suite and classifier, with a row for each problem and setting, and then the notes.

    The `metric`, or else the problems' official ones, get a column of their own, unless they have one already.
    """
    parts = []
    for of_suite in grouped(outcomes, lambda each: each.problem.suite):
        added = [metric or OFFICIAL] if any(_lacks_column(metric or each.problem.metric) for each in of_suite) else []
        for of_classifier in grouped(of_suite, lambda each: each.classifier.name):
            parts += [_title(of_classifier[0]), _table(of_classifier, added)]
    return "\n\n".join(filter(None, [*parts, _notes(outcomes, metric)]))


def grouped(outcomes: Sequence[Outcome], key: Callable[[Outcome], Hashable]) -> list[list[Outcome]]:
    """Group the outcomes that have the same key, in the order in which the keys first appear."""
    groups: dict[Hashable, list[Outcome]] = {}
    for outcome in outcomes:
        groups.setdefault(key(outcome), []).append(outcome)
    return list(groups.values())


def _lacks_column(metric: str) -> bool:
    """Return whether the table needs another column for this metric. An empty name means balanced accuracy."""
    return metric.replace("-", "_") not in ("", *_SCORE_FIELDS)


def _title(outcome: Outcome) -> str:
    classifier = outcome.trial.classifier
    name = outcome.classifier.name + tuning_mark(classifier.tuning)
    name += (" (imported)" if classifier.is_imported else "") + (" (dummy)" if outcome.classifier.dummy else "")
    return one_line(f"{name} on {outcome.problem.suite or 'your problems'}")


def _table(outcomes: list[Outcome], metrics: list[str]) -> str:
    """Return one classifier's table: the real problems, their mean and the null problems. It has no empty column."""
    groups = grouped(outcomes, lambda each: (each.trial.problem, each.trial.setting))
    endings = path_endings([(first.problem.name, first.trial.problem.path) for first, *_ in groups])
    real_rows: list[list[str]] = []
    null_rows: list[list[str]] = []
    for by_seed, ending in zip(groups, endings, strict=True):
        (null_rows if by_seed[0].problem.is_null else real_rows).append(_row(by_seed, ending, metrics))

    scored = [group for group in groups if not group[0].problem.is_null and all(each.status == "ok" for each in group)]
    # A mean over several settings of one problem would stand for nothing.
    has_mean = len({group[0].trial.problem for group in scored}) == len(scored) > 1
    lines: list[list[str] | None] = []
    for section in (real_rows, [_mean_row(scored, metrics)] if has_mean else [], null_rows):
        if lines and section:
            lines.append(None)  # A rule.
        lines += section
    names = (capitalised(metric_name(each)) for each in metrics)
    header = [*_HEADER, *names, "Random", "Rank", ""]
    rows = [row for row in lines if row]
    kept = [index for index in range(len(header)) if any(row[index] not in ("", "-") for row in rows)]
    lines = [row and [row[index] for index in kept] for row in lines]
    return plain_table([header[index] for index in kept], lines, left=2 if 1 in kept else 1)


def _row(by_seed: list[Outcome], path_ending: str, metrics: list[str]) -> list[str]:
    """Return the row of one problem and setting. `path_ending` tells it from other problems of the same name."""
    info = by_seed[0].problem.marked(path_ending)
    words = [f"{info.full_name} (null)" if info.is_null else info.full_name, info.fidelity or "-"]
    if status := next((each.status for each in by_seed if each.status != "ok"), None):
        return [*words, "", "", status, *[""] * (4 + len(metrics))]
    counts = [f"{round(seed_mean(by_seed, field).mean, 1):.12g}" for field in ("cases", "correct")]
    scores = [_percent(seed_mean(by_seed, field)) for field in _SCORE_FIELDS]
    scores += [_percent(mean_by_metric([by_seed], metric)) for metric in metrics]
    has_ranks = all(each.figures.mean_rank is not None for each in by_seed)
    rank = f"{seed_mean(by_seed, 'mean_rank').mean:.2f}" if has_ranks else "-"
    reused = sum(each.cached for each in by_seed)
    mark = "reused" if reused == len(by_seed) else f"{reused} of {len(by_seed)} reused" if reused else ""
    return [*words, *counts, *scores, f"{by_seed[0].figures.chance:.1%}", rank, mark]


def _mean_row(problems: list[list[Outcome]], metrics: list[str]) -> list[str]:
    scores = [_percent(mean_over_problems(problems, field)) for field in _SCORE_FIELDS]
    scores += [_percent(mean_by_metric(problems, metric)) for metric in metrics]
    return [f"Mean of {counted(len(problems), 'problem')}", "", "", "", *scores, "", "", ""]


def _percent(score: SeedMean | None) -> str:
    if score is None:
        return "no scores"
    return f"{score.mean:.1%}" + (f" ± {sd}" if (sd := deviation(score.sd)) else "")


def _notes(outcomes: Sequence[Outcome], metric: str | None) -> str:
    notes = []
    if not metric and any(each.status == "ok" and _lacks_column(each.problem.metric) for each in outcomes):
        notes.append("The official score is by each problem's own metric, which `tbench show` names.")
    if any(each.status == "ok" for each in outcomes):
        notes.append("Random is the accuracy of guessing every class equally often.")
    if any(each.figures.mean_rank is not None for each in outcomes):
        notes.append("Rank is the true class's mean rank, from 0.")
    seeds = list(dict.fromkeys(each.trial.seed for each in outcomes))
    if len(seeds) > 1:
        notes.append(f"Figures are means over the seeds {', '.join(map(str, seeds))}, ± the standard deviation.")
    if any(each.cached for each in outcomes):
        notes.append("A result is reused if nothing that decides it has changed. --force computes it again.")
    if any(each.problem.fidelity for each in outcomes):
        notes.append(FIDELITY_NOTE)
    notes += dict.fromkeys(f"{each.problem.name}: {caution}" for each in outcomes for caution in each.problem.cautions)
    return textwrap.fill(one_line(" ".join(notes)), 100)
