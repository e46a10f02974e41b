"""What the figures share. Sizes are in inches, and every figure can be read in grey.

The figures that compare classifiers over all the problems.

Scores with their intervals: a panel a problem, and a line a classifier.

Curves of score against a setting or a parameter: a panel a problem, and a line a classifier.
"""

import math
import re
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from tbench.compare.analysis import Analysis, PairwiseTests
from tbench.compare.curves import Curve
from tbench.compare.grid import Column, Row
from tbench.compare.scores import ScoreTable
from tbench.compare.within import ProblemAnalysis
from tbench.reporting import blocks
from tbench.reporting.blocks import capitalised, confidence_level
from tbench.reporting.labels import Labels
from tbench.terminal import one_line

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

COLUMN = 3.05
PAGE = 4.7
TALLEST = 6.3
LINE = 0.135
LETTER = 0.064
ACCENT = "#0b5cad"
COLOURS = (ACCENT, "#d55e00", "#00815f", "#b04a87", "#222222", "#b07800", "#3d9bd1")
MARKERS = "osD^v"
_LONGEST_LINE = 24


def wrapped(name: str, letters: int = _LONGEST_LINE) -> str:
    """A very long name loses its middle, since names that begin alike often differ at the end."""
    name = one_line(name).replace("†", "\N{THIN SPACE}†")  # Close up, it looks like a t.
    if len(name) > 3 * letters:
        name = f"{name[: letters - 1]}…{name[-2 * letters :]}"
    return textwrap.fill(name, letters)


def extent(labels: Iterable[str]) -> tuple[float, float]:
    """The width and height that each of these labels fits in."""
    split = [label.split("\n") for label in labels]
    return LETTER * max(len(line) for lines in split for line in lines), LINE * max(map(len, split))


def only_axes(figure: "Figure", width: float, height: float) -> "Axes":
    """Labels lie outside the figure, which grows to hold them when it is saved."""
    figure.set_size_inches(width, height)
    axes = figure.add_axes((0, 0, 1, 1))
    axes.tick_params(length=2, width=0.6)
    return axes


DIAGRAM, TIMES, SCATTER = "critical-difference", "score-time", "scatter"
_BAR_GAP = 0.06
_LEAST_SPAN = 10  # In points of score, so that a slight lead looks slight.


def rank_figures(analysis: Analysis) -> Iterator[blocks.Figure]:
    table, labels, pairwise, subject = analysis.table, Labels(analysis.table), analysis.pairwise, analysis.reference
    if pairwise and subject and not analysis.why_untestable:
        bars = " A bar joins neighbours among which it tells no pair apart." if pairwise.is_of_all_pairs else ""
        caption = (
            f"Mean ranks by {labels.measure} on {labels.coverage}. A hollow dot differs from {subject.name} by the "
            f"{pairwise.test} with Holm's correction, at level {analysis.alpha:g}.{bars}"
        )
        yield blocks.Figure(DIAGRAM, caption, partial(_diagram, table, pairwise, subject))
    if len(table.covered) > 1 and (pair_test := analysis.headline_test):
        side = "below" if table.lower_is_better else "above"
        caption = (
            f"{capitalised(labels.measure_with_unit)} of {pair_test.first.name} and {pair_test.second.name}, with a point a "
            f"problem. {pair_test.first.name} is ahead {side} the line."
        )
        yield blocks.Figure(SCATTER, caption, partial(_scatter, table, pair_test.first, pair_test.second))
    timed = {column: seconds for column in table.best_first if (seconds := table.total_seconds(column))}
    if table.covered and len(timed) > 1:
        elsewhere = " † Timed on another machine." if any(map(table.is_shipped, timed)) else ""
        caption = f"Mean {labels.measure} against the time to fit and predict, on {labels.coverage}.{elsewhere}"
        yield blocks.Figure(TIMES, caption, partial(_times, table, timed))


def _diagram(table: ScoreTable, pairwise: PairwiseTests, subject: Column, figure: "Figure") -> None:
    """A line for each classifier, so that any number of them stay readable in one column."""
    order, count = list(pairwise.order), len(pairwise.order)
    names = [wrapped(Labels(table).heading(column)) for column in order]
    name_width, line = extent(names)
    groups = pairwise.groups if pairwise.is_of_all_pairs else []
    bars = _in_lanes([(order.index(group[0]), order.index(group[-1])) for group in groups])
    width = max(COLUMN - name_width - 0.5 - _BAR_GAP * len(set(bars.values())), 1)
    axes = only_axes(figure, width, 1.25 * line * count)
    margin = 0.05 * (count - 1)
    axes.set(xlim=(1 - margin, count + margin), ylim=(count - 0.5, -0.5), xlabel="Mean rank (1 is best)")
    axes.set_xticks(range(1, count + 1, 1 + count // 7))
    axes.set_yticks(range(count), names)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    axes.grid(axis="y", color="0.88", linewidth=0.6)
    beside = axes.get_yaxis_transform()
    for place, column in enumerate(order):
        pair_test, rank = pairwise.between(subject, column), table.mean_ranks[column]
        fill = "white" if pair_test and pair_test.finding != "no evidence" else ACCENT
        axes.plot(rank, place, "o", color=ACCENT, markerfacecolor=fill, markersize=5)
        axes.text(1 + 0.36 / width, place, f"{rank:.2f}", transform=beside, ha="right", va="center")
    for (first, last), lane in bars.items():
        across, ends = [1 + (0.45 + _BAR_GAP * lane) / width] * 2, [first - 0.15, last + 0.15]
        axes.plot(across, ends, color="black", linewidth=2, transform=beside, clip_on=False, solid_capstyle="round")


def _in_lanes(bars: list[tuple[int, int]]) -> dict[tuple[int, int], int]:
    """Each bar takes the first lane in which it stands well clear of the one before."""
    lanes: dict[tuple[int, int], int] = {}
    for first, last in bars:
        taken = {lane for (_, end), lane in lanes.items() if end + 1 >= first}
        lanes[first, last] = min(set(range(len(bars))) - taken)
    return lanes


def _scatter(table: ScoreTable, first: Column, second: Column, figure: "Figure") -> None:
    labels, scale = Labels(table), 100 if table.metric else 1
    points = {row: (scale * table.scores[row, second], scale * table.scores[row, first]) for row in table.covered}
    axes = only_axes(figure, 2.45, 2.45)
    for place, suite in enumerate(dict.fromkeys(row.info.suite for row in points)):
        own = np.array([point for row, point in points.items() if row.info.suite == suite])
        colour, marker = COLOURS[place % len(COLOURS)], MARKERS[place % len(MARKERS)]
        axes.plot(*own.T, marker, color=colour, markersize=3.5, alpha=0.8, label=wrapped(labels.suite_name(suite)))
    limits = min(axes.get_xlim()[0], axes.get_ylim()[0]), max(axes.get_xlim()[1], axes.get_ylim()[1])
    axes.plot(limits, limits, color="0.6", linewidth=0.6, zorder=1)
    axes.set(xlim=limits, ylim=limits, xlabel=wrapped(second.name, 40), ylabel=wrapped(first.name, 40))
    if len(table.suites) > 1:
        axes.legend(loc="upper center", bbox_to_anchor=(0.45, -0.16), ncols=2, frameon=False)


def _times(table: ScoreTable, seconds: dict[Column, float], figure: "Figure") -> None:
    """The names stand in a list at the side, where they can't overlap."""
    labels = Labels(table)
    scores = {column: 100 * (table.mean_score(column) or 0) for column in seconds}
    names = {column: wrapped(labels.heading(column), 20) for column in sorted(seconds, key=lambda each: -scores[each])}
    name_width, line = extent(names.values())
    axes = only_axes(figure, max(COLUMN - name_width - 0.7, 1.3), max(1.7, 1.1 * line * len(names)))
    axes.plot(list(seconds.values()), list(scores.values()), "o", color=ACCENT, markersize=4)
    axes.set(xscale="log", xlabel="Seconds", ylabel=f"Mean {labels.measure} (%)")
    least, most = min(seconds.values()) / 3.2, max(seconds.values()) * 3.2
    axes.set_xlim(least, most)
    steps = (1, 3) if most / least < 100 else (1,)
    ticks = [tick for power in range(-6, 9) for step in steps if least <= (tick := step * 10.0**power) <= most]
    axes.set_xticks(ticks[:: 1 + len(ticks) // 5])
    low, high = axes.get_ylim()
    axes.set_ylim(max(min(low, high - _LEAST_SPAN), -1), high + 0.3)
    axes.xaxis.set_major_formatter("{x:g}")
    axes.tick_params(which="minor", bottom=False, labelbottom=False)
    leader = {"arrowstyle": "-", "color": "0.7", "linewidth": 0.5, "relpos": (0, 0.5), "shrinkA": 1}
    for place, (column, name) in enumerate(names.items()):
        point, side = (seconds[column], scores[column]), (1.1, 1 - (place + 0.5) / len(names))
        axes.annotate(name, point, side, textcoords="axes fraction", va="center", arrowprops=leader, zorder=1)


INTERVALS = "intervals"
_FEWEST_SHOWN = 3
_PAGES_WANTED = 2
_NARROWEST = 0.62
_GAP = 0.2
_TIGHT = 0.9  # Of a line of text.


class _Layout:
    def __init__(self, analysis: Analysis, columns: Sequence[Column]) -> None:
        labels, count = Labels(analysis.table), len(analysis.within)
        self.names = {column.name: wrapped(labels.heading(column)) for column in columns}
        name_width, line = extent(self.names.values())
        self.line = _TIGHT * line
        room = (COLUMN if count == 1 else PAGE) - name_width
        self.across = max(1, min(count, int(room / (_NARROWEST + _GAP))))
        self.panel_width = room / self.across - _GAP
        letters = int((self.panel_width + _GAP) / LETTER) - 1
        self.titles = {
            row: wrapped(f"{row.name} (null)" if row.info.is_null else row.name, letters) for row in analysis.within
        }
        self.title_height = extent(self.titles.values())[1] + 0.06
        self.pitch = self.title_height + self.line * len(columns) + LINE
        self.panels_a_page = self.across * max(1, int(TALLEST / self.pitch))


def interval_figures(analysis: Analysis) -> Iterator[blocks.Figure]:
    """As many of the leading classifiers as fit two pages are shown, or else a few of them on more."""
    if not analysis.within:
        return
    table, rows = analysis.table, list(analysis.within)
    by_interest = list(dict.fromkeys(filter(None, [analysis.focus, *table.best_first, *table.columns])))
    while True:
        layout = _Layout(analysis, [column for column in table.columns if column in by_interest])
        if len(by_interest) <= _FEWEST_SHOWN or _PAGES_WANTED * layout.panels_a_page >= len(rows):
            break
        by_interest.pop()
    which = "each classifier" if len(by_interest) == len(table.columns) else f"{len(by_interest)} classifiers"
    lacking = any(each.why_untestable for each in analysis.within.values())
    caption = (
        f"{capitalised(Labels(table).measure_with_unit)} of {which}, with {confidence_level(analysis.alpha)} Korn-Graubard "
        f"intervals. The dotted line is chance.{' A hollow dot has too few test works for one.' if lacking else ''}"
    )
    size = math.ceil(len(rows) / math.ceil(len(rows) / layout.panels_a_page) / layout.across) * layout.across
    for page, start in enumerate(range(0, len(rows), size), 1):
        panels = {row: analysis.within[row] for row in rows[start : start + size]}
        name = INTERVALS if page == 1 else f"{INTERVALS}-{page}"
        yield blocks.Figure(name, caption, partial(_draw_intervals, layout, panels), wide=len(rows) > 1)


def _draw_intervals(layout: _Layout, panels: dict[Row, ProblemAnalysis], figure: "Figure") -> None:
    """All panels lie in one axes, measured in inches from the top left: an axes for each is many times slower."""
    width = layout.across * (layout.panel_width + _GAP) - _GAP
    height = math.ceil(len(panels) / layout.across) * layout.pitch
    axes = only_axes(figure, width, height)
    axes.set(xlim=(0, width), ylim=(height, 0))
    axes.set_axis_off()
    for place, (row, within) in enumerate(panels.items()):
        down, along = divmod(place, layout.across)
        left, top = along * (layout.panel_width + _GAP), down * layout.pitch + layout.title_height
        axes.text(left + layout.panel_width / 2, top - 0.01, layout.titles[row], ha="center", va="bottom")
        heights = {name: top + (number + 0.5) * layout.line for number, name in enumerate(layout.names)}
        _interval_panel(axes, within, heights, left, layout)
        for name, y in heights.items() if not along else ():
            axes.text(-0.06, y, layout.names[name], ha="right", va="center", fontsize=7.5)


def _interval_panel(
    axes: "Axes", within: ProblemAnalysis, heights: dict[str, float], left: float, layout: _Layout
) -> None:
    def x(share: float) -> float:
        return left + share * layout.panel_width

    top, bottom = min(heights.values()) - layout.line / 2, max(heights.values()) + layout.line / 2
    axes.hlines(list(heights.values()), x(0), x(1), color="0.88", linewidth=0.5)
    axes.plot([x(within.chance)] * 2, [top, bottom], ":", color="0.3", linewidth=0.8, clip_on=False)
    for share in (0, 0.5, 1):
        axes.text(x(share), bottom + 0.01, f"{100 * share:g}", ha="center", va="top", fontsize=7, color="0.35")
    shown = [each for each in within.classifiers if each.classifier in heights]
    spans = [(heights[each.classifier], *map(x, each.interval)) for each in shown if each.interval]
    if spans:
        axes.hlines(*zip(*spans, strict=True), color=ACCENT, linewidth=1.2)
    dots = [x(each.score) for each in shown], [heights[each.classifier] for each in shown]
    fill = "white" if within.why_untestable else ACCENT
    axes.plot(*dots, "o", color=ACCENT, markerfacecolor=fill, markersize=3, clip_on=False)


CURVE = "curve"
_AXES = {"case_size": "case size (bytes)", "train_works": "training works a class"}
_DASHES = ("-", "--", "-.", ":")
_PANELS_A_FIGURE = 8
_SPREAD_FOR_LOGARITHMS = 5


def axis_name(curve: Curve) -> str:
    return curve.axis if curve.is_parameter else _AXES[curve.axis]


def curve_figures(curves: Sequence[Curve], labels: Labels, alpha: float) -> Iterator[blocks.Figure]:
    by_name: dict[str, list[Curve]] = {}
    for curve in curves:
        by_name.setdefault(f"{CURVE}-{re.sub('[^a-z0-9]+', '-', curve.axis.lower())}", []).append(curve)
    for name, alike in by_name.items():
        names = list(dict.fromkeys(line.classifier for curve in alike for line in curve.lines))
        axis = blocks.listed(dict.fromkeys(map(axis_name, alike)), "or")
        caption = f"{capitalised(labels.measure_with_unit)} against {axis}, with {confidence_level(alpha)} Korn-Graubard intervals."
        for page, start in enumerate(range(0, len(alike), _PANELS_A_FIGURE), 1):
            draw = partial(_draw_curves, alike[start : start + _PANELS_A_FIGURE], names, axis, labels.measure_with_unit)
            yield blocks.Figure(name if page == 1 else f"{name}-{page}", caption, draw)


def curve_table(curves: Sequence[Curve], labels: Labels, alpha: float) -> blocks.Table:
    sections = [
        [
            [
                curve.problem,
                line.classifier,
                f"{curve.axis.replace('_', ' ')} {point.value:g}",
                labels.score(point.score),
                labels.interval(point.interval),
            ]
            for line in curve.lines
            for point in line.points
        ]
        for curve in curves
    ]
    caption = f"The points of the curves: {labels.measure_with_unit}, with its {confidence_level(alpha)} Korn-Graubard interval."
    return blocks.Table("curves", caption, ["Problem", "Classifier", "Value", "Score", "Interval"], sections, left=3)


def _draw_curves(curves: Sequence[Curve], names: list[str], axis: str, measure: str, figure: "Figure") -> None:
    across = min(len(curves), 2)
    down = math.ceil(len(curves) / across)
    figure.set_size_inches(COLUMN, 0.35 + down * (2.0 if across == 1 else 1.2))
    figure.set_layout_engine("constrained", h_pad=0.02, w_pad=0.02)
    handles: dict[str, Any] = {}
    for place, curve in enumerate(curves, 1):
        axes = figure.add_subplot(down, across, place)
        axes.set_title(wrapped(curve.problem, 44 // across - 2), pad=3)
        handles |= _curve_panel(axes, curve, names, most_ticks=9 // across)
    figure.supxlabel(capitalised(axis) if not curves[0].is_parameter else axis, fontsize=8)
    figure.supylabel(capitalised(measure), fontsize=8)
    shown = list(map(wrapped, handles))
    side_by_side = max(1, int(COLUMN / (extent(shown)[0] + 3 * LINE)))
    figure.legend(
        list(handles.values()), shown, loc="upper center", bbox_to_anchor=(0.5, 0), ncols=side_by_side, frameon=False,
        columnspacing=0.8, borderaxespad=0,
    )  # fmt: skip


def _curve_panel(axes: "Axes", curve: Curve, names: list[str], most_ticks: int) -> dict[str, Any]:
    """Gives each line's handle for the legend."""
    handles = {}
    for line in curve.lines:
        number = names.index(line.classifier)
        colour = COLOURS[number % len(COLOURS)]
        [handles[line.classifier]] = axes.plot(
            [point.value for point in line.points],
            [100 * point.score for point in line.points],
            color=colour,
            marker=MARKERS[number % len(MARKERS)],
            linestyle=_DASHES[number % len(_DASHES)],
            markersize=3,
            linewidth=1,
        )
        bands = [
            (point.value, 100 * point.interval[0], 100 * point.interval[1]) for point in line.points if point.interval
        ]
        if bands:
            at, lows, highs = zip(*bands, strict=True)
            axes.fill_between(at, lows, highs, color=colour, alpha=0.3 / (1 + len(curve.lines) / 2), lw=0)
    values = sorted({point.value for line in curve.lines for point in line.points})
    is_logarithmic = values[0] > 0 and values[-1] / values[0] >= _SPREAD_FOR_LOGARITHMS
    if is_logarithmic:
        axes.set_xscale("log")
        axes.minorticks_off()
    ticks = _well_apart(values, math.log if is_logarithmic else float, most_ticks)
    axes.set_xticks(ticks, [f"{value:g}" for value in ticks])
    axes.tick_params(length=2, width=0.6, labelsize=7)
    return handles


def _well_apart(values: list[float], position: Callable[[float], float], most: int) -> list[float]:
    least_gap = (position(values[-1]) - position(values[0])) / (most - 0.5)
    kept = values[:1]
    for value in values[1:]:
        if position(value) - position(kept[-1]) >= least_gap:
            kept.append(value)
    return kept
