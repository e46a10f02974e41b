"""Draw the scores along a questioned text, and the map of the works. A candidate has one colour in both."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING, Any

import numpy as np

from tbench.attribution.calibration import LARGEST_SCORE
from tbench.attribution.components import Components
from tbench.attribution.excerpts import DividedText
from tbench.attribution.verdicts import Attribution
from tbench.reporting.blocks import Figure, applicable
from tbench.reporting.images import image
from tbench.terminal import one_line

if TYPE_CHECKING:
    import matplotlib.figure
    from matplotlib.axes import Axes

# Okabe and Ito's colours, each with a dash and a marker, so that candidates differ without colour too.
_STYLES: tuple[tuple[str, Any, str], ...] = (
    ("#0072B2", "-", "o"),
    ("#D55E00", "--", "s"),
    ("#009E73", "-.", "^"),
    ("#CC79A7", ":", "D"),
    ("#E69F00", (0, (6, 1.5)), "v"),
    ("#56B4E9", (0, (2, 1)), "P"),
)
_GREY = "#999999"
_LONGEST_NAME = 22
_MANY_WINDOWS = 80  # With more, thick lines would hide each other.
_PLOT_AREA = "plot-area"


class Palette:
    """The candidates' colours. If there are too few, those who matter most to the answers get them, and others grey."""

    def __init__(self, candidates: Sequence[str], attributions: Sequence[Attribution]) -> None:
        mentions = Counter(segment.closest for each in attributions for segment in each.segments or [])
        places: dict[str, list[int]] = {name: [] for name in candidates}
        for each in attributions:
            for place, ranked in enumerate(each.ranking):
                places[ranked.candidate].append(place)
        foremost = sorted(candidates, key=lambda name: (not mentions[name], sorted(places[name])))
        self.styles = dict(zip(sorted(foremost[: len(_STYLES)]), _STYLES, strict=False))

    def colour(self, candidate: str) -> str:
        """Return a candidate's colour, as CSS and matplotlib both write it."""
        return self.styles[candidate][0] if candidate in self.styles else _GREY


def scores_figure(name: str, text: DividedText, leaders: Collection[str], palette: Palette) -> Figure:
    """Return a plot of each candidate's score, window by window. The lines of the `leaders` stand out."""
    caption = {
        f"The text is cut into {len(text.windows):,} stretches, called windows, which are scored apart. A score says "
        "how close a window is to a candidate's known works. Here 0 is the mean of all the candidates, and the highest "
        "line is the closest.": True,
        "A vertical line marks a change of hand, and each segment has the tint of its closest candidate.": any(
            each.opens for each in text.excerpts[1:]
        ),
        "The thin grey lines are the other candidates.": len(text.windows[0].scores) > len(palette.styles),
    }
    return Figure(name, " ".join(applicable(caption)), partial(_draw_scores, text, leaders, palette))


def plot_area(figure: Figure) -> tuple[float, float]:
    """Return the left edge and the width of the axes in a figure of scores, as shares of the image's width."""
    svg = image(figure, "svg").decode()
    width = float(re.findall(r'width="([\d.]+)pt"', svg)[0])
    [edges] = re.findall(rf'<g id="{_PLOT_AREA}">\s*<path d="M ([\d.]+) \S+\s+L ([\d.]+) ', svg)
    left, right = map(float, edges)
    return left / width, (right - left) / width


def _draw_scores(
    text: DividedText, leaders: Collection[str], palette: Palette, figure: "matplotlib.figure.Figure"
) -> None:
    figure.set_size_inches(4.2, 2.6)
    axes = figure.subplots()
    axes.patch.set_gid(_PLOT_AREA)
    names = list(text.windows[0].scores)
    scores = np.clip([[each.scores[name] for name in names] for each in text.windows], -LARGEST_SCORE, LARGEST_SCORE)
    centred = dict(zip(names, (scores - scores.mean(axis=1, keepdims=True)).T, strict=True))
    for name in sorted(centred.keys() - palette.styles):
        axes.stairs(centred[name], text.edges, baseline=None, color=_GREY, linewidth=0.4)
    lines, width = {}, 0.6 if len(text.windows) < _MANY_WINDOWS else 0.3
    for name, (colour, dash, _) in palette.styles.items():
        weight: dict[str, Any] = {"linewidth": 2.5 * width, "zorder": 3} if name in leaders else {"linewidth": width}
        lines[name] = axes.stairs(centred[name], text.edges, baseline=None, color=colour, linestyle=dash, **weight)
    for closest, group in groupby(text.excerpts, lambda each: each.closest):
        excerpts = list(group)
        start, end = excerpts[0].words[0], excerpts[-1].words[1]
        if closest:
            axes.axvspan(start, end, color=palette.colour(closest), alpha=0.1, linewidth=0, zorder=0)
        if start:
            axes.axvline(start, color="0.2", linewidth=0.7)
    axes.set(xlim=(0, max(text.edges[-1], 1)), xlabel="Words into the text", ylabel="Score")
    axes.locator_params(nbins=5)
    axes.xaxis.set_major_formatter("{x:,.0f}")
    _add_legend(axes, list(lines.items()))


def map_figure(components: Components, labels: Sequence[str], palette: Palette, others: str) -> Figure:
    """Return the map of the works, with a star and one of the `labels` for each questioned text.

    `others` names the authors who have no colour.
    """
    caption = {
        f"The first two principal components of the rates of the {components.n_words} commonest words, standardised. "
        "Texts that use those words alike lie close together. A star is questioned text, and each other large mark is "
        "a known work.": True,
        f"The small dots are samples of {components.sample_words:,} words from those works, and show how far a text of "
        "that length can stray.": components.samples,
        "The percentages say how much of the variation each axis shows.": True,
    }
    return Figure("map", " ".join(applicable(caption)), partial(_draw_map, components, labels, palette, others))


def _draw_map(
    components: Components, labels: Sequence[str], palette: Palette, others: str, figure: "matplotlib.figure.Figure"
) -> None:
    figure.set_size_inches(4.2, 3.6)
    axes = figure.subplots()
    for author, places in components.samples.items():
        axes.plot(*places.T, ".", color=palette.colour(author), markersize=5, markeredgewidth=0, alpha=0.5)
    edge: Mapping[str, Any] = {"linestyle": "", "markeredgecolor": "white", "markeredgewidth": 0.4}
    grey = [places for author, places in components.works.items() if author not in palette.styles]
    rest = [(others, *axes.plot(*np.concatenate(grey).T, "o", color=_GREY, markersize=4, **edge))] if grey else []
    known = [
        (author, *axes.plot(*components.works[author].T, color=colour, marker=marker, markersize=5.5, **edge))
        for author, (colour, _, marker) in palette.styles.items()
    ]
    [stars] = axes.plot(*components.texts.T, color="black", marker="*", markersize=12 if len(labels) < 5 else 8, **edge)
    for label, (x, y) in zip(labels, components.texts, strict=True):
        axes.annotate(label, (x, y), (3, 2), textcoords="offset points", fontsize=6.5)
    first, second = components.variance
    axes.set(xlabel=f"First component ({first:.0%})", ylabel=f"Second component ({second:.0%})")
    axes.locator_params(nbins=6)
    _add_legend(axes, [*known, *rest, ("Questioned", stars)])


def _add_legend(axes: "Axes", entries: Sequence[tuple[Any, ...]]) -> None:
    names, handles = [_truncated(name) for name, _ in entries], [handle for _, handle in entries]
    ncols = 3 if max(map(len, names)) <= 12 else 2
    axes.legend(handles, names, loc="lower left", bbox_to_anchor=(0, 1), ncols=ncols, frameon=False, borderaxespad=0)


def _truncated(name: str) -> str:
    name = one_line(name)
    return name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 1]}…"
