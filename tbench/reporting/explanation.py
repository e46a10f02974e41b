"""Show an explanation: its leading features as a table and as bars, a chain's matrices, and all features as data."""

import csv
import io
import re
from collections.abc import Collection
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from tbench.errors import counted
from tbench.output import write_output
from tbench.plugins.explanation import Explanation, LeadingFeature, Matrices
from tbench.reporting.blocks import Block, Figure, Section, Table, applicable, paragraph
from tbench.reporting.data import escape_csv
from tbench.reporting.images import image, notify_of_missing_glyphs
from tbench.terminal import one_line

if TYPE_CHECKING:
    import matplotlib.figure

_COLOURS = ("#b2182b", "#2166ac")  # Those of the first and the second class, as at the ends of the colour map RdBu.
_UNEQUAL_LENGTHS = 1.1
_INCHES_A_CELL = 0.105
_UNSEEN_BLANKS = re.compile(r"(?<![^ ]) | (?![^ ])")


def as_blocks(explanation: Explanation, classifier: str, subject: str = "the text") -> list[Block]:
    """Return a paragraph on the difference of scores, and the table of the leading features."""
    a, b, features = explanation.a, explanation.b, counted(len(explanation.contributions), "feature")
    lead = f"the score of {a} less that of {b}"
    if explanation.is_of_text:
        opening = f"Under {classifier}, {lead} is {explanation.difference:+z.4g} for {subject}."
    else:
        opening = f"Under {classifier}, {lead} differs by {explanation.difference:+z.4g}"
        opening += f" between the mean training case of {a} and that of {b}."
    intercept = f" and an intercept of {explanation.intercept:+.4g}" if explanation.intercept else ""
    return [paragraph(opening, f"That is the sum of the contributions of {features}{intercept}."), table(explanation)]


def table(explanation: Explanation) -> Table:
    """Return the table of the leading features, with a section for each class."""
    a, b, is_of_text = explanation.a, explanation.b, explanation.is_of_text

    def row(each: LeadingFeature) -> list[str]:
        context = each.context
        example = one_line(f"{context.before}[{context.match}]{context.after}") if context else "(it does not occur)"
        rates = (f"{rate:.2f}" for rate in (each.rate_text, each.rate_a, each.rate_b) if rate is not None)
        return [visible(each.feature), example, f"{each.contribution:+.3g}", *rates]

    sections = [
        Section([row(each) for each in explanation.leading if each.favours == label], f"For {label}")
        for label in (a, b)
    ]
    ratio = max(explanation.case_lengths) / max(min(explanation.case_lengths), 1)
    longer = a if explanation.case_lengths[0] > explanation.case_lengths[1] else b
    notes = {
        f"The last {'three' if is_of_text else 'two'} columns are occurrences in 1,000 words.": True,
        "A feature is listed under the class that uses it more.": not is_of_text,
        "These are training cases, so a rare feature counts for more than it would in a new text.": not is_of_text,
        f"The mean case of {longer} is {ratio - 1:.0%} longer, which counts too if scores grow with length. "
        "--case-size makes the cases alike.": ratio > _UNEQUAL_LENGTHS and not is_of_text,
    }
    header = ["Feature", "Example", "Contribution", *(["Text"] if is_of_text else []), a, b]
    return Table("features", "The features that count most each way.", header, sections, 2, applicable(notes))


def visible(feature: str) -> str:
    """Return a feature's name with signs for the blanks that a reader would miss, and for line breaks and tabs."""
    return one_line(_UNSEEN_BLANKS.sub("␣", feature).replace("\n", "↵").replace("\t", "⇥"))


def as_data(explanation: Explanation) -> dict[str, Any]:
    """Return what `explain --format json` prints."""
    return {
        "a": explanation.a,
        "b": explanation.b,
        "difference": explanation.difference,
        "intercept": explanation.intercept,
        "leading": explanation.leading,
        "features": [{"feature": name, "contribution": value} for name, value in explanation.contributions.items()],
        "matrices": explanation.matrices,
    }


def write(explanation: Explanation, folder: Path, inputs: Collection[Path], overwrite: bool) -> list[str]:
    """Write the figures as SVG and PDF, and every feature's contribution as CSV. Return the files' names."""
    figures = [features_figure(explanation), *([matrices_figure(explanation)] if explanation.matrices else [])]
    files = {f"{each.name}.{suffix}": image(each, suffix) for each in figures for suffix in ("svg", "pdf")}
    stream = io.StringIO()
    rows = ((escape_csv(visible(name)), value) for name, value in explanation.contributions.items())
    csv.writer(stream, lineterminator="\n").writerows([("feature", "contribution"), *rows])
    files["features.csv"] = stream.getvalue().encode()
    write_output(folder, "explain", files, inputs=inputs, overwrite=overwrite)
    labels = [each.feature for each in explanation.leading] + (
        explanation.matrices.symbols if explanation.matrices else []
    )
    notify_of_missing_glyphs([explanation.a, explanation.b, *map(visible, labels)], can_rename=False)
    return list(files)


def features_figure(explanation: Explanation, colours: tuple[str, str] = _COLOURS) -> Figure:
    """Return a bar for each leading feature, which points right for the first class and left for the second."""
    caption = f"The features that count most for {explanation.a} and for {explanation.b}."
    return Figure("features", caption, partial(_draw_features, explanation, colours))


def matrices_figure(explanation: Explanation) -> Figure:
    """Return the two classes' transition matrices and their difference. The explanation must be a chain's."""
    a, b = explanation.a, explanation.b
    assert explanation.matrices
    caption = f"The probability of each column's symbol after each row's, for {a} and for {b}, and the difference."
    return Figure(
        "transitions", caption, partial(_draw_matrices, explanation.matrices, one_line(a), one_line(b)), wide=True
    )


def _draw_features(explanation: Explanation, colours: tuple[str, str], drawing: "matplotlib.figure.Figure") -> None:
    for_a, for_b = (
        [each for each in explanation.leading if each.favours == label] for label in (explanation.a, explanation.b)
    )
    features = for_a + for_b[::-1]
    drawing.set_size_inches(3.2, 0.6 + 0.15 * len(features))
    axes = drawing.subplots()
    for side, (label, group) in enumerate(((explanation.a, for_a), (explanation.b, for_b))):
        if group:
            lengths = [(-1) ** side * abs(each.contribution) for each in group]
            axes.barh(list(map(features.index, group)), lengths, color=colours[side], label=f"For {one_line(label)}")
    axes.set_yticks(range(len(features)), [visible(each.feature) for each in features])
    axes.set_ylim(len(features) - 0.4, -0.6)
    axes.axvline(0, color="black", linewidth=0.6)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    axes.locator_params(axis="x", nbins=5)
    if not explanation.is_of_text:  # Both sides then add to the difference.
        axes.xaxis.set_major_formatter(lambda value, _: f"{abs(value):g}")
    axes.set_xlabel("Contribution to the difference of scores")
    if features:
        axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, frameon=False, reverse=True)


def _draw_matrices(matrices: Matrices, a: str, b: str, drawing: "matplotlib.figure.Figure") -> None:
    from matplotlib.colors import Normalize, PowerNorm

    first, second = np.array(matrices.a), np.array(matrices.b)
    difference = first - second
    # A rare state's probabilities swing widely, and would leave all the other differences white.
    limit = np.quantile(np.abs(difference[difference != 0]), 0.98) if difference.any() else 1
    shared = PowerNorm(0.5, 0, max(first.max(), second.max()))  # Most probabilities are small.
    panels = [(a, first), (b, second), (f"{a} − {b}", difference)]
    margins = [0.25 + 0.05 * max(map(len, names)) for names in (matrices.states, matrices.symbols)]
    cell = max(_INCHES_A_CELL, 1.7 / len(matrices.symbols))
    drawing.set_size_inches(3 * (cell * first.shape[1] + margins[0]), cell * first.shape[0] + margins[1] + 0.85)
    drawing.set_layout_engine("constrained")
    all_axes, images = drawing.subplots(1, 3), []
    for axes, (title, values) in zip(all_axes, panels, strict=True):
        colours, norm = ("RdBu_r", Normalize(-limit, limit)) if values is difference else ("Greys", shared)
        # An image is far smaller than a shape for each cell. It is enlarged, since some PDF viewers blur its pixels.
        pixels, extent = np.kron(values, np.ones((12, 12))), (0, values.shape[1], values.shape[0], 0)
        images.append(axes.imshow(pixels, colours, norm, aspect="auto", interpolation="none", extent=extent))
        rotation = 90 if max(map(len, matrices.symbols)) > 1 else 0
        axes.set_xticks(np.arange(len(matrices.symbols)) + 0.5, matrices.symbols, fontsize=6.5, rotation=rotation)
        axes.set_yticks(np.arange(len(matrices.states)) + 0.5, matrices.states, fontsize=6.5)
        axes.tick_params(length=0, pad=2)
        axes.spines[:].set_visible(True)
        axes.set(title=title, xlabel="To" if any(matrices.states) else "")
    all_axes[0].set_ylabel("From" if any(matrices.states) else "")
    drawing.colorbar(images[0], ax=all_axes[:2], location="bottom", aspect=70, shrink=0.8, label="Probability")
    drawing.colorbar(images[2], ax=all_axes[2], location="bottom", aspect=35, extend="both", label="Difference")
