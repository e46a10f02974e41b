"""Learning and validation curves: scores against the case size, the number of training works, or a parameter."""

import math
from collections.abc import Hashable, Iterator, Sequence

from msgspec import Struct, to_builtins
from msgspec.structs import replace

from tbench.compare.grid import Column, Row
from tbench.compare.scores import ScoreTable, mean_over_seeds
from tbench.compare.within import interval_of
from tbench.model import Setting, split_size
from tbench.paths import short_paths
from tbench.results.record import Result
from tbench.stats.intervals import Interval

# Each axis, with the field of Setting that varies along it. Sizes in bytes and in words can't share an axis.
_SETTING_AXES = {"case_size": "case_size", "case_words": "case_size", "train_works": "train_works"}


class Point(Struct, frozen=True):
    """The score at one `value` on a curve's axis."""

    value: float
    score: float
    interval: Interval | None


class Line(Struct, frozen=True):
    """One classifier's points on a curve, in order of value."""

    classifier: str
    points: list[Point]


class Curve(Struct, frozen=True):
    """The classifiers' scores on one problem along an `axis`, which is a setting or else a parameter."""

    problem: str
    axis: str
    is_parameter: bool
    lines: list[Line]


def curves(table: ScoreTable, alpha: float) -> list[Curve]:
    """Return every curve on which some classifier has at least two points."""
    found = [curve for axis in _SETTING_AXES for curve in _along_setting(table, axis, alpha)]
    found += _along_parameters(table, alpha)
    return [curve for curve in found if curve.lines]


def _along_setting(table: ScoreTable, axis: str, alpha: float) -> Iterator[Curve]:
    """Yield a curve for each set of rows that are one problem, and whose settings differ only on this axis."""
    alike: dict[tuple[str, Setting], list[Row]] = {}
    for row in [*table.grid.rows, *table.grid.other_settings]:
        alike.setdefault((row.problem, replace(row.setting, **{_SETTING_AXES[axis]: None})), []).append(row)
    for (_, rest), rows in alike.items():
        lines = []
        for column in table.columns:
            cells = (results for row in rows if (results := table.results_in(row, column)))
            by_value = {value: results for results in cells if (value := _setting_value(results[0], axis))}
            if len(by_value) > 1:
                lines.append(Line(column.name, _points(by_value, table, alpha)))
        yield Curve(_with_setting(rows[0].info.name, rest), axis, False, lines)


def _setting_value(result: Result, axis: str) -> float | None:
    """Return the result's place on the axis. A run on all the training works, or on whole works, has none."""
    if axis == "train_works":
        return result.trial.setting.train_works
    size, unit = split_size(result.pretext.case_size)
    return size if not result.pretext.whole_works and (unit == "word") == (axis == "case_words") else None


def _with_setting(name: str, setting: Setting) -> str:
    """Return the problem's name, followed by whatever the setting changes."""
    changes = [
        key.replace("_", " ") + ("" if value is True else f" {value}") for key, value in to_builtins(setting).items()
    ]
    return f"{name} [{', '.join(changes)}]" if changes else name


def _along_parameters(table: ScoreTable, alpha: float) -> Iterator[Curve]:
    """Yield a curve for each real problem and each numeric parameter that was run with several values."""
    for parameter in sorted({key for column in table.columns for key in column.info.parameters}):
        sweeps = _sweeps(table.columns, parameter)
        if not sweeps:
            continue
        for row in table.real_rows:
            cells, lines = table.results_on(row), []
            for name, sweep in sweeps:
                by_value = {value: cells[column] for value, column in sweep.items() if column in cells}
                if len(by_value) > 1:
                    lines.append(Line(name, _points(by_value, table, alpha)))
            yield Curve(row.name, parameter, True, lines)


def _sweeps(columns: Sequence[Column], parameter: str) -> list[tuple[str, dict[float, Column]]]:
    """Return each set of columns that differ only in this parameter, with its name and its columns by value."""
    alike: dict[Hashable, tuple[str, dict[float, Column]]] = {}
    for column in sorted(columns, key=lambda column: column.name):
        others = dict(column.info.parameters)
        value = _number(others.pop(parameter, ""))
        if value is not None and parameter not in dict(column.classifier.tuning):
            fixed = tuple(pair for pair in column.classifier.parameters if pair[0] != parameter)
            rest = replace(column.classifier, alias=None, parameters=fixed)
            _, sweep = alike.setdefault((rest, frozenset(others.items())), (rest.name + rest.suffix, {}))
            sweep[value] = column
    names = short_paths([name for name, _ in alike.values()])
    return [(name, sweep) for name, (_, sweep) in zip(names, alike.values(), strict=True) if len(sweep) > 1]


def _number(text: str) -> float | None:
    """Return the finite number that the text spells, if it does."""
    try:
        return value if math.isfinite(value := float(text)) else None
    except ValueError:
        return None


def _points(by_value: dict[float, list[Result]], table: ScoreTable, alpha: float) -> list[Point]:
    assert table.metric
    return [
        Point(value, mean_over_seeds(by_value[value], table.metric), interval_of(by_value[value], table.metric, alpha))
        for value in sorted(by_value)
    ]
