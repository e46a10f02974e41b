"""The figures of a report: the summaries over all problems, the scores with their intervals, and the curves.

Sizes are in inches, and every figure can be read in grey. Nothing is drawn until `images` asks for it, so matplotlib
is imported only then.
"""

import math
import re
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from tbench.compare.analysis import Analysis, PairwiseTests
from tbench.compare.curves import Curve
from tbench.compare.grid import Column, Row
from tbench.compare.scores import ScoreTable
from tbench.compare.transfer import Transfer
from tbench.compare.within import ProblemAnalysis
from tbench.errors import counted, listed
from tbench.reporting import blocks
from tbench.reporting.blocks import capitalised, confidence_level
from tbench.reporting.cost import machine_notes
from tbench.reporting.labels import Labels
from tbench.reporting.latex_text import as_mathtext, without_markup
from tbench.reporting.transfer import coverage
from tbench.terminal import one_line

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.lines import Line2D

_COLUMN_WIDTH = 3.05
_PAGE_WIDTH = 4.7
_CURVE_WIDTH = 5.3  # A one-column article shrinks this a little, so its type is larger.
_PAGE_HEIGHT = 6.3
_LINE_HEIGHT = 0.135
_LETTER_WIDTH = 0.064
_LETTERS_PER_LINE = 24

_BLUE = "#0b5cad"
_COLOURS = (_BLUE, "#d55e00", "#00815f", "#b04a87", "#222222", "#b07800", "#3d9bd1")
_MARKERS = "osD^v"
_LINE_STYLES = ("-", "--", "-.", ":")


# Summaries over all problems

_BAR_GAP = 0.06
_MIN_SCORE_RANGE = 10  # In percentage points, so that a slight lead looks slight.


def summary_figures(analysis: Analysis) -> Iterator[blocks.Figure]:
    """Yield whichever of these there is data for: mean ranks, two classifiers' scores, and score against time."""
    table, labels, pairwise, reference = analysis.table, Labels(analysis.table), analysis.pairwise, analysis.reference
    if pairwise and reference and not analysis.why_untestable:
        bars = " A bar joins neighbours among which it tells no pair apart." if pairwise.is_of_all_pairs else ""
        caption = (
            f"Mean ranks by {labels.metric} on {labels.coverage}. A hollow dot differs from {reference.name} by the "
            f"{pairwise.test} with Holm's correction, at level {analysis.alpha:g}.{bars}"
        )
        yield _figure(labels, "critical-difference", caption, partial(_draw_mean_ranks, table, pairwise, reference))

    if len(table.covered) > 1 and (pair_test := analysis.headline_test):
        first, second = pair_test.first, pair_test.second
        caption = (
            f"{capitalised(labels.metric_with_unit)} of {first.name} and {second.name}, with a point for each "
            f"{labels.row_noun}. "
            f"{first.name} is ahead {'below' if table.lower_is_better else 'above'} the line."
        )
        yield _figure(labels, "scatter", caption, partial(_draw_scatter, table, first, second))

    timed = {column: seconds for column in table.best_first if (seconds := table.timing.total_seconds(column))}
    if table.covered and len(timed) > 1:
        machine = " ".join(machine_notes(table.timing))
        caption = f"Mean {labels.metric} against the time to fit and predict, on {labels.coverage}. {machine}"
        yield _figure(labels, "score-time", caption, partial(_draw_score_against_time, table, timed))


def _draw_mean_ranks(table: ScoreTable, pairwise: PairwiseTests, reference: Column, figure: "Figure") -> None:
    """Draw a critical difference diagram, with a line for each classifier so that any number of them fit a column."""
    order, count = list(pairwise.order), len(pairwise.order)
    labels = Labels(table)
    names = [_wrap(labels, labels.classifier(column)) for column in order]
    name_width, name_height = _label_size(names)
    groups = pairwise.groups if pairwise.is_of_all_pairs else []
    bars = _bar_offsets([(order.index(group[0]), order.index(group[-1])) for group in groups])
    width = max(_COLUMN_WIDTH - name_width - 0.5 - _BAR_GAP * len(set(bars.values())), 1)

    axes = _single_axes(figure, width, 1.25 * name_height * count)
    margin = 0.05 * (count - 1)
    axes.set(xlim=(1 - margin, count + margin), ylim=(count - 0.5, -0.5), xlabel="Mean rank (1 is best)")
    axes.set_xticks(range(1, count + 1, 1 + count // 7))
    axes.set_yticks(range(count), names)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    axes.grid(axis="y", color="0.88", linewidth=0.6)

    beside = axes.get_yaxis_transform()  # With this, an x above 1 lies to the right of the axes.
    for y, column in enumerate(order):
        pair_test, rank = pairwise.between(reference, column), table.mean_ranks[column]
        fill = "white" if pair_test and pair_test.finding != "no evidence" else _BLUE
        axes.plot(rank, y, "o", color=_BLUE, markerfacecolor=fill, markersize=5)
        axes.text(1 + 0.36 / width, y, f"{rank:.2f}", transform=beside, ha="right", va="center")
    for (first, last), offset in bars.items():
        x, ends = 1 + (0.45 + _BAR_GAP * offset) / width, [first - 0.15, last + 0.15]
        axes.plot([x, x], ends, color="black", linewidth=2, transform=beside, clip_on=False, solid_capstyle="round")


def _bar_offsets(bars: list[tuple[int, int]]) -> dict[tuple[int, int], int]:
    """Give each bar, from its first line to its last, the least offset at which it is well clear of earlier bars."""
    offsets: dict[tuple[int, int], int] = {}
    for first, last in bars:
        taken = {offset for (_, end), offset in offsets.items() if end + 1 >= first}
        offsets[first, last] = min(set(range(len(bars))) - taken)
    return offsets


def _draw_scatter(table: ScoreTable, first: Column, second: Column, figure: "Figure") -> None:
    """Draw one classifier's scores against another's, with a point for each problem and a marker for each suite."""
    labels, scale = Labels(table), 100 if table.metric else 1
    axes = _single_axes(figure, 2.45, 2.45)
    for index, suite in enumerate(dict.fromkeys(row.info.suite for row in table.covered)):
        rows = [row for row in table.covered if row.info.suite == suite]
        x, y = ([scale * table.scores[row, column] for row in rows] for column in (second, first))
        colour, marker = _cycle(_COLOURS, index), _cycle(_MARKERS, index)
        axes.plot(x, y, marker, color=colour, markersize=3.5, alpha=0.8, label=_wrap(labels, labels.suite_name(suite)))
    limits = min(axes.get_xlim()[0], axes.get_ylim()[0]), max(axes.get_xlim()[1], axes.get_ylim()[1])
    axes.plot(limits, limits, color="0.6", linewidth=0.6, zorder=1)
    x_name, y_name = (_wrap(labels, column.name + " (%)" * bool(table.metric), 40) for column in (second, first))
    axes.set(xlim=limits, ylim=limits, xlabel=x_name, ylabel=y_name)
    axes.locator_params(nbins=6, steps=[1, 2, 5, 10])
    if len(table.suites) > 1:
        axes.legend(loc="upper center", bbox_to_anchor=(0.45, -0.16), ncols=2, frameon=False)


def _draw_score_against_time(table: ScoreTable, seconds: dict[Column, float], figure: "Figure") -> None:
    """Draw a point for each classifier. The names stand in a list at the side, where they can't overlap."""
    labels = Labels(table)
    scores = {column: 100 * (table.mean_score(column) or 0) for column in seconds}
    names = {
        column: _wrap(labels, labels.classifier(column), 20)
        for column in sorted(seconds, key=lambda each: -scores[each])
    }
    name_width, name_height = _label_size(names.values())
    axes = _single_axes(figure, max(_COLUMN_WIDTH - name_width - 0.7, 1.3), max(1.7, 1.1 * name_height * len(names)))
    axes.plot(list(seconds.values()), list(scores.values()), "o", color=_BLUE, markersize=4)
    axes.set(xscale="log", xlabel="Seconds", ylabel=f"Mean {labels.metric} (%)")

    left, right = min(seconds.values()) / 3.2, max(seconds.values()) * 3.2
    axes.set_xlim(left, right)
    steps = (1, 3) if right / left < 100 else (1,)
    ticks = [tick for power in range(-6, 9) for step in steps if left <= (tick := step * 10.0**power) <= right]
    axes.set_xticks(ticks[:: 1 + len(ticks) // 5])
    axes.xaxis.set_major_formatter("{x:g}")
    axes.tick_params(which="minor", bottom=False, labelbottom=False)
    bottom, top = axes.get_ylim()
    axes.set_ylim(max(min(bottom, top - _MIN_SCORE_RANGE), 100 * table.lowest - 1), top + 0.3)

    line = {"arrowstyle": "-", "color": "0.7", "linewidth": 0.5, "relpos": (0, 0.5), "shrinkA": 1}
    for index, (column, name) in enumerate(names.items()):
        point, position = (seconds[column], scores[column]), (1.1, 1 - (index + 0.5) / len(names))
        axes.annotate(name, point, position, textcoords="axes fraction", va="center", arrowprops=line, zorder=1)


# The loss across domains


def loss_figures(transfer: Transfer) -> Iterator[blocks.Figure]:
    """Yield the figure of each classifier's two scores and its loss, if any problem was run under both protocols."""
    if transfer.means:
        labels, mean = Labels(transfer.table), "mean " if len(transfer.covered) > 1 else ""
        caption = (
            f"The loss across domains on {coverage(transfer)}, with the least first. Left: {mean}{labels.metric} with "
            "the domains mixed (hollow) and in a held-out domain (filled). Right: their difference, with its "
            f"{confidence_level(transfer.alpha)} interval. A classifier that scores little has little to lose."
        )
        yield _figure(labels, "transfer", caption, partial(_draw_losses, transfer), wide=True)


def _draw_losses(transfer: Transfer, figure: "Figure") -> None:
    """Draw a line for each classifier, with its two scores in one panel and its loss in the next."""
    labels, means = Labels(transfer.table), transfer.means
    order = sorted(means, key=lambda column: means[column].loss)
    names = [_wrap(labels, labels.classifier(column)) for column in order]
    name_width, name_height = _label_size(names)
    figure.set_size_inches(_PAGE_WIDTH - name_width - 0.1, max(1.25 * name_height * len(order), 0.5))
    scores, losses = figure.add_axes((0, 0, 0.56, 1)), figure.add_axes((0.64, 0, 0.36, 1))
    for axes in (scores, losses):
        axes.set_ylim(len(order) - 0.5, -0.5)
        axes.set_yticks(range(len(order)), names if axes is scores else [""] * len(order))
        axes.tick_params(length=2, width=0.6)
        axes.tick_params(axis="y", length=0)
        axes.spines["left"].set_visible(False)
        axes.grid(axis="y", color="0.88", linewidth=0.6)
        axes.set_axisbelow(True)

    y = range(len(order))
    mixed, across = [100 * means[each].mixed for each in order], [100 * means[each].across for each in order]
    scores.hlines(y, across, mixed, color=_BLUE, linewidth=1.2)
    scores.plot(across, y, "o", color=_BLUE, markersize=4.5, label="Across", zorder=3)
    scores.plot(mixed, y, "o", color=_BLUE, markerfacecolor="white", markersize=4.5, label="Mixed")
    scores.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, frameon=False, borderaxespad=0, handletextpad=0)
    left, right = scores.get_xlim()
    scores.set(xlim=(min(left, right - _MIN_SCORE_RANGE), right), xlabel=capitalised(labels.metric_with_unit))

    losses.axvline(0, color="0.3", linestyle=":", linewidth=0.8)
    for line, column in enumerate(order):
        if interval := transfer.mean_interval(column):
            losses.hlines(line, 100 * interval[0], 100 * interval[1], color="#222222", linewidth=1.2)
        losses.plot(100 * means[column].loss, line, "D", color="#222222", markersize=3.5)
    losses.set_xlabel("Loss (points)")


# Scores with their intervals

_MIN_CLASSIFIERS_SHOWN = 3
_TARGET_PAGES = 2
_MIN_PANEL_WIDTH = 0.7
_PANEL_GAP = 0.24
_TICK_STEPS = (1, 2, 5, 10, 20, 25, 50, 100)  # In percentage points.
_MAX_STRETCH_TO_SHARE = 2  # Panels share an axis if it is at most so many times as long as each would need.
_MAX_PANELS_WITH_OPEN_LINES = 4


class _IntervalLayout:
    """The labels and sizes of a grid with a panel for each problem, and a line in it for each of the `columns`."""

    def __init__(self, analysis: Analysis, columns: Sequence[Column]) -> None:
        labels, panels = Labels(analysis.table), len(analysis.within)
        self.names = {column.name: _wrap(labels, labels.classifier(column)) for column in columns}
        name_width, name_height = _label_size(self.names.values())
        self.line_height = name_height * (1.25 if panels <= _MAX_PANELS_WITH_OPEN_LINES else 0.9)

        width = (_COLUMN_WIDTH if panels == 1 else _PAGE_WIDTH) - name_width
        self.ncols = max(1, min(panels, int(width / (_MIN_PANEL_WIDTH + _PANEL_GAP))))
        self.panel_width = width / self.ncols - _PANEL_GAP

        letters = int((self.panel_width + _PANEL_GAP) / _LETTER_WIDTH) - 1
        self.titles = {row: _wrap(labels, labels.short_problem(row), letters) for row in analysis.within}
        self.title_height = _label_size(self.titles.values())[1] + 0.06
        self.panel_height = self.title_height + self.line_height * len(columns) + 1.4 * _LINE_HEIGHT
        self.panels_per_page = self.ncols * max(1, int(_PAGE_HEIGHT / self.panel_height))


def _axis_ticks(analysis: Analysis, layout: _IntervalLayout) -> dict[Row, range]:
    """Return the ticks of each panel, in percent. The outer ones are the ends of its axis, which fits the data.

    The settings of one problem share an axis, and so do all the panels if their scores are close.
    """
    by_problem: dict[str, list[float]] = {}
    for row, within in analysis.within.items():
        shown = [each for each in within.classifiers if each.classifier in layout.names]
        ends = [end for each in shown for end in (each.score, *(each.interval or ()))]
        by_problem.setdefault(row.problem, []).extend(ends if ends and not row.info.is_null else [*ends, within.chance])
    max_steps = max(3, min(6, int(layout.panel_width / 0.25)))
    own = {problem: _round_ticks(ends, max_steps) for problem, ends in by_problem.items()}
    shared = _round_ticks([end for ends in by_problem.values() for end in ends], max_steps)
    is_shared = all(shared[-1] - shared[0] <= _MAX_STRETCH_TO_SHARE * (each[-1] - each[0]) for each in own.values())
    return {row: shared if is_shared else own[row.problem] for row in analysis.within}


def _round_ticks(scores: Sequence[float], max_steps: int) -> range:
    """Return the closest round percentages that enclose the scores in at most so many steps."""
    low, high = round(100 * min(scores), 6), round(100 * max(scores), 6)
    for step in _TICK_STEPS:
        first, last = math.floor(low / step), math.ceil(high / step)
        if last - first <= max_steps:
            break
    if first == last:
        first, last = (first - 1, last) if last > 0 else (first, last + 1)
    return range(first * step, last * step + 1, step)


def interval_figures(analysis: Analysis) -> Iterator[blocks.Figure]:
    """Yield the figures of scores with their intervals, one for each page that they fill.

    They show the focus and as many of the leading classifiers as fit two pages, or else three classifiers on more.
    Dummies are left out where there are others, since they would stretch every axis.
    """
    if not analysis.within:
        return
    table, labels, rows = analysis.table, Labels(analysis.table), list(analysis.within)
    rivals = [column for column in table.columns if not column.info.dummy] or table.columns
    shown = list(dict.fromkeys(filter(None, [analysis.focus, *table.best_first, *rivals])))
    while True:
        layout = _IntervalLayout(analysis, [column for column in table.columns if column in shown])
        if len(shown) <= _MIN_CLASSIFIERS_SHOWN or _TARGET_PAGES * layout.panels_per_page >= len(rows):
            break
        shown.pop()

    ticks = _axis_ticks(analysis, layout)
    which = "each classifier" if len(shown) == len(table.columns) else counted(len(shown), "classifier")
    where = f" on {rows[0].info.name}" if labels.is_one_curve else ""
    caption = (
        f"{capitalised(labels.metric_with_unit)} of {which}{where}, with {confidence_level(analysis.alpha)} "
        "Korn-Graubard intervals."
    )
    if len(set(ticks.values())) > 1:
        caption += " The panels' scales differ."
    if any(_is_on_axis(within.chance, ticks[row]) for row, within in analysis.within.items()):
        caption += " A dotted line is the best guess from class sizes alone."
    if any(each.why_untestable for each in analysis.within.values()):
        caption += f" A hollow dot has too few test {labels.words.work}s for an interval."
    # The panels are shared evenly among the pages, in whole rows.
    pages = math.ceil(len(rows) / layout.panels_per_page)
    per_page = math.ceil(len(rows) / pages / layout.ncols) * layout.ncols
    for page, start in enumerate(range(0, len(rows), per_page), 1):
        panels = {row: analysis.within[row] for row in rows[start : start + per_page]}
        draw = partial(_draw_intervals, layout, panels, ticks)
        yield _figure(labels, _page_name("intervals", page), caption, draw, wide=len(rows) > 1)


def _is_on_axis(score: float, ticks: range) -> bool:
    return ticks[0] <= round(100 * score, 6) <= ticks[-1]


def _draw_intervals(
    layout: _IntervalLayout, panels: dict[Row, ProblemAnalysis], ticks: dict[Row, range], figure: "Figure"
) -> None:
    """Draw all the panels in one axes, measured in inches from the top left. An axes for each is many times slower."""
    width = layout.ncols * (layout.panel_width + _PANEL_GAP) - _PANEL_GAP
    height = math.ceil(len(panels) / layout.ncols) * layout.panel_height
    axes = _single_axes(figure, width, height)
    axes.set(xlim=(0, width), ylim=(height, 0))
    axes.set_axis_off()
    for index, (row, within) in enumerate(panels.items()):
        grid_row, grid_column = divmod(index, layout.ncols)
        left = grid_column * (layout.panel_width + _PANEL_GAP)
        top = grid_row * layout.panel_height + layout.title_height
        axes.text(left + layout.panel_width / 2, top - 0.01, layout.titles[row], ha="center", va="bottom")
        y_of = {name: top + (line + 0.5) * layout.line_height for line, name in enumerate(layout.names)}
        _draw_interval_panel(axes, within, ticks[row], y_of, left, layout)
        if grid_column == 0:
            for name, y in y_of.items():
                axes.text(-0.08, y, layout.names[name], ha="right", va="center", fontsize=7.5)


def _draw_interval_panel(
    axes: "Axes", within: ProblemAnalysis, ticks: range, y_of: dict[str, float], left: float, layout: _IntervalLayout
) -> None:
    """Draw one problem's panel. `y_of` gives the position of each classifier's line."""

    def x_of(score: float) -> float:
        return left + (100 * score - ticks[0]) / (ticks[-1] - ticks[0]) * layout.panel_width

    top, bottom = min(y_of.values()) - layout.line_height / 2, max(y_of.values()) + layout.line_height / 2
    tick_x = [x_of(tick / 100) for tick in ticks]
    axes.vlines(tick_x, top, bottom, color="0.88", linewidth=0.5, clip_on=False, zorder=1)
    axes.hlines(list(y_of.values()), tick_x[0], tick_x[-1], color="0.92", linewidth=0.5, zorder=1)
    axes.plot([tick_x[0], tick_x[-1]], [bottom] * 2, color="0.35", linewidth=0.6, clip_on=False)
    if _is_on_axis(within.chance, ticks):
        axes.plot([x_of(within.chance)] * 2, [top, bottom], ":", color="0.3", linewidth=0.8, clip_on=False)
    for tick, position in zip(ticks, tick_x, strict=True):
        axes.text(position, bottom + 0.025, str(tick).replace("-", "−"), ha="center", va="top", fontsize=7, color="0.2")
    shown = [each for each in within.classifiers if each.classifier in y_of]
    if intervals := [(y_of[each.classifier], *map(x_of, each.interval)) for each in shown if each.interval]:
        axes.hlines(*zip(*intervals, strict=True), color=_BLUE, linewidth=1.2)
    x, y = [x_of(each.score) for each in shown], [y_of[each.classifier] for each in shown]
    fill = "white" if within.why_untestable else _BLUE
    axes.plot(x, y, "o", color=_BLUE, markerfacecolor=fill, markersize=3, clip_on=False)


# Curves

_SETTING_NAMES = {
    "case_size": "case size (bytes)",
    "case_words": "case size (words)",
    "train_works": "training works a class",
}
_CURVES_PER_FIGURE = 9
_MAX_CURVES_IN_TWO_COLUMNS = 4
_CURVE_FONT_SIZE = 9
_MIN_RATIO_FOR_LOG_SCALE = 5


def curve_figures(curves: Sequence[Curve], labels: Labels, alpha: float) -> Iterator[blocks.Figure]:
    """Yield figures of score against each setting or parameter, with a panel a problem and a line a classifier."""
    by_name: dict[str, list[Curve]] = {}
    for curve in curves:
        by_name.setdefault(f"curve-{re.sub('[^a-z0-9]+', '-', curve.axis.lower())}", []).append(curve)
    for name, alike in by_name.items():
        classifiers = list(dict.fromkeys(line.classifier for curve in alike for line in curve.lines))
        axis_names = (
            curve.axis if curve.is_parameter else labels.words.reword(_SETTING_NAMES[curve.axis]) for curve in alike
        )
        axis, metric = listed(dict.fromkeys(axis_names), "or"), capitalised(labels.metric_with_unit)
        where = f" on {alike[0].problem}" if len(alike) == 1 else ""
        caption = f"{metric} against {axis}{where}."
        if any(point.interval for curve in alike for line in curve.lines for point in line.points):
            caption += f" Bars are {confidence_level(alpha)} Korn-Graubard intervals."
        if len(classifiers) > 1:
            caption += " The lines are shifted slightly sideways, to keep them apart."
        per_page = math.ceil(len(alike) / math.ceil(len(alike) / _CURVES_PER_FIGURE))
        for page, start in enumerate(range(0, len(alike), per_page), 1):
            draw = partial(_draw_curves, labels, alike[start : start + per_page], classifiers, axis)
            yield _figure(labels, _page_name(name, page), caption, draw, wide=True)


def _draw_curves(labels: Labels, curves: Sequence[Curve], classifiers: list[str], axis: str, figure: "Figure") -> None:
    """Draw a panel for each curve, on shared axes. A classifier's index in `classifiers` fixes its style."""
    ncols = 3 if len(curves) > _MAX_CURVES_IN_TWO_COLUMNS or len(curves) == 3 else min(len(curves), 2)
    nrows = math.ceil(len(curves) / ncols)
    figure.set_size_inches(_CURVE_WIDTH, 0.4 + nrows * (2.6 if len(curves) == 1 else 2.0 if nrows == 1 else 1.6))
    figure.set_layout_engine("constrained", h_pad=0.03, w_pad=0.03)
    grid = figure.subplots(nrows, ncols, sharex=True, sharey=True, squeeze=False).flatten()
    panels = grid[: len(curves)]
    for unused in grid[len(curves) :]:
        unused.remove()

    values = sorted({point.value for curve in curves for line in curve.lines for point in line.points})
    is_log_scale = values[0] > 0 and values[-1] / values[0] >= _MIN_RATIO_FOR_LOG_SCALE
    if is_log_scale:
        panels[0].set_xscale("log")
        panels[0].minorticks_off()
    ticks = _spaced_ticks(values, math.log if is_log_scale else float, 12 // ncols)
    panels[0].set_xticks(ticks, [f"{value:g}" for value in ticks])

    handles: dict[str, Line2D] = {}
    for index, (axes, curve) in enumerate(zip(panels, curves, strict=True)):
        if len(curves) > 1:
            axes.set_title(_wrap(labels, curve.problem, 66 // ncols - 2), pad=3, fontsize=_CURVE_FONT_SIZE)
        axes.tick_params(length=2, width=0.6, labelbottom=index + ncols >= len(curves))
        axes.grid(axis="y", color="0.9", linewidth=0.5)
        axes.margins(x=0.03 + 0.03 * ncols)
        handles |= _draw_curve_panel(axes, curve, classifiers)
    bottom, top = panels[0].get_ylim()
    panels[0].set_ylim(min(bottom, top - _MIN_SCORE_RANGE / 2), min(top, 101))
    panels[0].locator_params(axis="y", steps=[1, 2, 5, 10])

    figure.supxlabel(axis if curves[0].is_parameter else capitalised(axis), fontsize=_CURVE_FONT_SIZE)
    figure.supylabel(capitalised(labels.metric_with_unit), fontsize=_CURVE_FONT_SIZE)
    names = [_wrap(labels, name) for name in handles]
    entry_width = 1.1 * _label_size(names)[0] + 4 * _LINE_HEIGHT
    figure.legend(
        list(handles.values()),
        names,
        loc="lower center",
        bbox_to_anchor=(0.54, 1),
        ncols=max(1, int(0.92 * _CURVE_WIDTH / entry_width)),
        fontsize=_CURVE_FONT_SIZE,
        frameon=False,
        columnspacing=1.2,
        borderaxespad=0,
    )


def _draw_curve_panel(axes: "Axes", curve: Curve, classifiers: list[str]) -> dict[str, "Line2D"]:
    """Draw one problem's lines with their intervals as bars, and return each line's handle for the legend."""
    from matplotlib.transforms import ScaledTranslation

    handles = {}
    for line in curve.lines:
        index = classifiers.index(line.classifier)
        colour = _cycle(_COLOURS, index)
        [handles[line.classifier]] = axes.plot(
            [point.value for point in line.points],
            [100 * point.score for point in line.points],
            color=colour,
            marker=_cycle(_MARKERS, index),
            linestyle=_cycle(_LINE_STYLES, index),
            markersize=4,
            linewidth=1.3,
        )
        bars = [(each.value, 100 * each.interval[0], 100 * each.interval[1]) for each in line.points if each.interval]
        drawn = [axes.vlines(*zip(*bars, strict=True), color=colour, linewidth=0.7, alpha=0.7)] if bars else []
        # Each line is moved a little to one side, so that no bar hides another.
        shift = (index - (len(classifiers) - 1) / 2) * min(0.035, 0.12 / len(classifiers))
        for artist in (handles[line.classifier], *drawn):
            artist.set_transform(axes.transData + ScaledTranslation(shift, 0, axes.figure.dpi_scale_trans))
    return handles


def _spaced_ticks(values: list[float], position: Callable[[float], float], max_ticks: int) -> list[float]:
    """Choose those of the sorted values whose positions on the axis are far enough apart to be labelled."""
    min_gap = (position(values[-1]) - position(values[0])) / (max_ticks - 0.5)
    ticks = values[:1]
    for value in values[1:]:
        if position(value) - position(ticks[-1]) >= min_gap:
            ticks.append(value)
    return ticks


# What the figures share


def _single_axes(figure: "Figure", width: float, height: float) -> "Axes":
    """Fill the figure with one axes of this size. Labels lie outside it, and the figure grows when it is saved."""
    figure.set_size_inches(width, height)
    axes = figure.add_axes((0, 0, 1, 1))
    axes.tick_params(length=2, width=0.6)
    return axes


def _figure(
    labels: Labels, name: str, caption: str, draw: Callable[["Figure"], None], wide: bool = False
) -> blocks.Figure:
    """Return a figure in which mathematics is set only in the names that the user gave as LaTeX."""

    def draw_with_mathematics(figure: "Figure") -> None:
        from matplotlib.text import Text

        draw(figure)
        for latex in labels.table.grid.latex_names:
            for text in figure.findobj(Text):
                if "$" in (drawn := one_line(as_mathtext(latex))) and drawn in text.get_text():
                    text.set_parse_math(True)

    return blocks.Figure(name, caption, draw_with_mathematics, wide)


def _wrap(labels: Labels, name: str, letters: int = _LETTERS_PER_LINE) -> str:
    """Wrap a name. A very long one loses its middle, since names that begin alike often differ at the end.

    A name that was given as LaTeX stays on one line, as matplotlib's mathematics.
    """
    latex = max((each for each in labels.table.grid.latex_names if each in name), key=len, default=None)
    name = one_line(name.replace(latex, as_mathtext(latex)) if latex else name)
    name = name.replace("†", "\N{THIN SPACE}†")  # Without a space, the dagger looks like a t.
    if latex:
        return name
    if len(name) > 3 * letters:
        name = f"{name[: letters - 1]}…{name[-2 * letters :]}"
    return textwrap.fill(name, letters)


def _label_size(labels: Iterable[str]) -> tuple[float, float]:
    """Return the width and height of a box that any of these wrapped labels fits in."""
    split = [(without_markup(label) if label.count("$") > 1 else label).split("\n") for label in labels]
    return _LETTER_WIDTH * max(len(line) for lines in split for line in lines), _LINE_HEIGHT * max(map(len, split))


def _cycle(styles: Sequence[str], index: int) -> str:
    return styles[index % len(styles)]


def _page_name(name: str, page: int) -> str:
    return name if page == 1 else f"{name}-{page}"
