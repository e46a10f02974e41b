"""What a report shows of each class: the table of precision and recall, and the heat map of confusions."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from tbench.compare.analysis import Analysis
from tbench.compare.by_class import ClassScore, ConfusionCounts, class_scores, class_sizes, confusion_counts, confusions
from tbench.compare.grid import Row
from tbench.errors import counted
from tbench.hashing import digest
from tbench.reporting import blocks
from tbench.reporting.blocks import Section, Table, TableRow, percent
from tbench.reporting.labels import Labels
from tbench.results.record import Result
from tbench.terminal import one_line

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MAX_CLASSES_IN_TABLE = 100
_MAX_CLASSES_IN_HEAT_MAP = 16
_MAX_CLASSES_IN_ONE_COLUMN = 8
_LETTERS_IN_NAME = 24
_LARGE_CELL, _SMALL_CELL = 0.4, 0.19  # In inches.


def class_table(name: str, start: str, by_title: Mapping[str, Sequence[Result]], unit: str, limit: int | None) -> Table:
    """Return the table by class, with a section for each classifier's results. `start` begins the caption.

    Where the classes are more than `limit`, or very many, those with the lowest F1 are shown.
    """
    limit = limit or _MAX_CLASSES_IN_TABLE
    scores = {title: class_scores(results) for title, results in by_title.items()}
    is_cut = any(len(each) > limit for each in scores.values())
    if is_cut:
        scores = {
            title: sorted(own, key=lambda each: (each.f1, -each.support))[:limit] for title, own in scores.items()
        }
    which = f"the {limit} classes with the lowest F1" if is_cut else "each class"
    seeds = ", as means over seeds" if any(len(results) > 1 for results in by_title.values()) else ""
    return Table(
        name,
        f"{start}precision, recall and F1 (%) of {which}, and its number of test {unit}s{seeds}.",
        ["Class", "Precision", "Recall", "F1", f"{unit.capitalize()}s"],
        [Section(list(map(_table_row, own)), title) for title, own in scores.items()],
    )


def _table_row(score: ClassScore) -> TableRow:
    return [score.label, *map(percent, (score.precision, score.recall, score.f1)), f"{round(score.support, 1):,}"]


def heat_maps(analysis: Analysis) -> Iterator[blocks.Figure]:
    """Yield for each problem the confusions of the focus, or else of the classifier that scores best there."""
    table, unit = analysis.table, Labels(analysis.table).unit
    for row, name in _figure_names(list(analysis.within)).items():
        results = table.results_on(row)
        column = max(results, key=lambda each: (each is analysis.focus, not each.info.dummy, table.scores[row, each]))
        counts, classes = confusion_counts(results[column]), results[column][0].classes
        shown = _classes_to_show(counts, classes)
        caption = (
            f"The confusions of {column.name} on {row.name}. A cell gives the percentage of its row's test "
            f"{unit}s, whose number is in brackets{', summed over seeds' if len(results[column]) > 1 else ''}."
        )
        if len(shown) < len(classes):
            caption += (
                f" Of the {counted(len(classes), 'class')}, {len(shown)} are shown: those of the commonest confusions."
            )
        yield blocks.Figure(name, caption, partial(_draw, counts, shown), wide=len(shown) > _MAX_CLASSES_IN_ONE_COLUMN)


def _figure_names(rows: Sequence[Row]) -> dict[Row, str]:
    """Name each problem's figure, so that LaTeX and any file system take the name, and no two have the same."""
    plain = ["".join(c if c.isascii() and c.isalnum() else " " for c in row.name).lower() for row in rows]
    stems = ["-".join(["confusion", *words[:60].split()]) for words in plain]
    return {
        row: stem if stems.count(stem) == 1 else f"{stem}-{digest(row.name)[:6]}"
        for row, stem in zip(rows, stems, strict=True)
    }


def _classes_to_show(counts: ConfusionCounts, classes: Sequence[str]) -> Sequence[str]:
    """Return all the classes if they can be read in print, and otherwise those of the commonest confusions."""
    if len(classes) <= _MAX_CLASSES_IN_HEAT_MAP:
        return classes
    confused = (label for each in confusions(counts) for label in (each.label, each.predicted))
    return list(dict.fromkeys([*confused, *class_sizes(counts), *classes]))[:_MAX_CLASSES_IN_HEAT_MAP]


def _draw(counts: ConfusionCounts, classes: Sequence[str], figure: "Figure") -> None:
    """Draw a row for each of these classes that has test cases. Its cells add up to all of them."""
    sizes = class_sizes(counts)
    rows = [label for label in classes if sizes[label]]
    cells = np.array([[counts[label, predicted] for predicted in classes] for label in rows]).reshape(-1, len(classes))
    totals, unanswered = np.array([sizes[label] for label in rows]), np.array([counts[label, None] for label in rows])
    further = {"(other)": totals - cells.sum(axis=1) - unanswered, "(no answer)": unanswered}
    further = {heading: column for heading, column in further.items() if column.any()}
    shares = 100 * np.column_stack([cells, *further.values()]) / totals[:, None]
    headings = [*map(_shortened, classes), *further]

    side = float(np.clip(1.7 / len(headings), _SMALL_CELL, _LARGE_CELL))
    size = 8 if side > 1.25 * _SMALL_CELL else 7
    figure.set_size_inches(side * len(headings), side * len(rows))
    axes = figure.add_axes((0, 0, 1, 1))
    # The square root keeps a rare confusion visible beside the diagonal.
    axes.pcolormesh(np.sqrt(shares), cmap="Blues", vmin=0, vmax=10, edgecolors="white", linewidth=0.5)
    for y, x in zip(*np.nonzero(shares), strict=True):
        share = shares[y, x]
        text = "<1" if share < 0.5 else f"{share:.0f}"
        colour = "white" if share > 40 else "black"
        axes.text(x + 0.5, y + 0.5, text, ha="center", va="center_baseline", fontsize=size - 0.5, color=colour)
    axes.set(ylim=(len(rows), 0), xlabel="Predicted class", ylabel="True class")
    axes.set_yticks(np.arange(len(rows)) + 0.5, [f"{_shortened(label)} ({sizes[label]:,})" for label in rows])
    axes.set_xticks(np.arange(len(headings)) + 0.5, headings)
    if max(map(len, headings)) * size / 110 > side:
        for heading in axes.get_xticklabels():
            heading.set(rotation=50, ha="right", va="center", rotation_mode="anchor")
    axes.tick_params(length=0, labelsize=size)
    axes.spines[:].set_visible(False)


def _shortened(label: str) -> str:
    """Return a name on one short line. A long one loses its middle, since names often differ only at one end."""
    name, half = one_line(label), _LETTERS_IN_NAME // 2
    return name if len(name) <= _LETTERS_IN_NAME else f"{name[: half - 1]}…{name[-half:]}"
