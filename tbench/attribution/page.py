"""Write the page that shows the evidence for each attribution, with its plots and its JSON beside it."""

import json
import math
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache, partial
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
import numpy as np
from msgspec.structs import replace

from tbench.attribution.summary import assumptions, headline, ranking_table, segments_table, trust_sentences
from tbench.attribution.verdicts import Attribution, AttributionResults, Window
from tbench.errors import counted
from tbench.model import names_by_class
from tbench.output import write_output
from tbench.paths import short_file_names
from tbench.pretext import word_pattern
from tbench.reporting.blocks import Block, Figure, Heading, Table, listed, paragraph
from tbench.reporting.html import as_page
from tbench.reporting.images import image
from tbench.terminal import one_line

if TYPE_CHECKING:
    import matplotlib.figure

_PAGE = "attribution.html"
_SHOWN_WORDS, _COMPARED_WORDS = 15, 1000
# Okabe and Ito's colours, and a dash for each, so that the lines differ without colour too.
_LINES = (("#0072B2", "-"), ("#D55E00", "--"), ("#009E73", "-."), ("#CC79A7", ":"), ("#E69F00", (0, (6, 1.5))))
_LONGEST_NAME = 24
_LARGEST_SCORE = 1e100

_WordCounts = Callable[[str], Counter[str]]  # This counts the words in a candidate's training works.


def write_page(results: AttributionResults, folder: Path, inputs: Collection[Path], overwrite: bool) -> Path:
    """Write the page, the JSON and the plots, and return the page's path. A plot has the number of its file."""

    @cache
    def word_counts(candidate: str) -> Counter[str]:
        return _count_words("\n".join(work.text for work in results.training_works if work.label == candidate))

    names = short_file_names([each.file for each in results.attributions])
    attributions = [replace(each, file=name) for each, name in zip(results.attributions, names, strict=True)]
    by_candidate = names_by_class(results.training_works)
    candidates = listed(f"{label} ({counted(len(works), 'work')})" for label, works in by_candidate.items())
    blocks: list[Block] = [
        Heading("Who wrote this?", 1),
        paragraph(
            f"The {'candidates are' if len(by_candidate) > 1 else 'candidate is'} {candidates}.",
            *assumptions(attributions[0]),
        ),
    ]
    files = {}
    for number, (attribution, text) in enumerate(zip(attributions, results.texts, strict=True), 1):
        for block in _section(attribution, text.whole.text, word_counts):
            blocks.append(block)
            if isinstance(block, Figure):
                files[f"{block.name}-{number}.svg"] = image(block, "svg")
    files["attribution.json"] = json.dumps(msgspec.to_builtins(attributions), indent=2).encode()
    files[_PAGE] = as_page(blocks).encode()
    write_output(folder, "attribution", files, inputs=inputs, overwrite=overwrite)
    return folder / _PAGE


def _section(attribution: Attribution, text: str, word_counts: _WordCounts) -> Iterator[Block]:
    """Yield the part of the page that is about one file."""
    yield Heading(attribution.file)
    yield paragraph(f"{'Verdict' if attribution.verdict else 'Answer'}: {headline(attribution)}")
    if sentences := trust_sentences(attribution):
        yield paragraph(*sentences)
    if len(attribution.ranking) < 2:
        return
    yield ranking_table(attribution)
    if attribution.windows:
        yield _scores_figure(attribution)
        yield segments_table(attribution)
    yield _words_table(attribution, text, word_counts)


def _words_table(attribution: Attribution, text: str, word_counts: _WordCounts) -> Table:
    """Return a table of the words that most favour the first candidate over the second. No verdict rests on them."""
    first, second = (each.candidate for each in attribution.ranking[:2])
    words = _distinctive_words(_count_words(text), word_counts(first), word_counts(second))
    rows = [[word, *(f"{1000 * rate:.2f}" for rate in rates)] for word, rates in words.items()]
    caption = f"The words whose rates, for each thousand words, most favour {first} over {second}."
    note = f"This is a description of the texts, not the reasons of {attribution.classifier}. Subject moves words too."
    return Table("words", caption, ["Word", "This text", first, second], [rows], notes=[note])


def _distinctive_words(questioned: Counter[str], first: Counter[str], second: Counter[str]) -> dict[str, list[float]]:
    """Return the words that most favour the first candidate, each with its rate in the three counts.

    Words are ranked by their Poisson log-likelihood ratio, so a word of the second candidate's that the questioned text
    lacks counts too.
    """
    length, first_length, second_length = (max(counts.total(), 1) for counts in (questioned, first, second))
    smoothing = 1 / min(first_length, second_length)
    ratios, rates = {}, {}
    for word, _ in (first + second).most_common(_COMPARED_WORDS):
        one, other = first[word] / first_length, second[word] / second_length
        ratios[word] = questioned[word] * math.log((one + smoothing) / (other + smoothing)) - length * (one - other)
        rates[word] = [questioned[word] / length, one, other]
    best = sorted((word for word in ratios if ratios[word] > 0), key=lambda word: -ratios[word])
    return {word: rates[word] for word in best[:_SHOWN_WORDS]}


def _count_words(text: str) -> Counter[str]:
    return Counter(word_pattern().findall(text.lower()))


def _scores_figure(attribution: Attribution) -> Figure:
    """Return a plot of the scores along the text. The candidates who win most windows get the coloured lines."""
    windows = [window for window in attribution.windows or [] if window.scores]
    wins = Counter(max(window.scores, key=window.scores.__getitem__) for window in windows)
    names = sorted((each.candidate for each in attribution.ranking), key=lambda name: -wins[name])
    caption = "Each candidate's score along the text, less the mean of all. Higher is likelier."
    changes = [segment.start for segment in (attribution.segments or [])[1:]]
    if changes:
        caption += " A vertical line marks a change of hand."
    if len(names) > len(_LINES):
        caption += " The thin grey lines are the other candidates."
    return Figure("scores", caption, partial(_draw_scores, windows, changes, names))


def _draw_scores(
    windows: Sequence[Window], changes: Sequence[int], names: Sequence[str], figure: "matplotlib.figure.Figure"
) -> None:
    figure.set_size_inches(3.3, 2.1)
    axes = figure.subplots()
    scores = np.clip([[window.scores[name] for name in names] for window in windows], -_LARGEST_SCORE, _LARGEST_SCORE)
    scores -= scores.mean(axis=1, keepdims=True)
    between = ((one.end + other.start) / 2 for one, other in pairwise(windows))  # Windows may overlap.
    edges = np.array([windows[0].start, *between, windows[-1].end]) / 1000
    for others in scores.T[len(_LINES) :]:
        axes.stairs(others, edges, baseline=None, color="0.7", linewidth=0.4)
    named = [
        axes.stairs(own, edges, baseline=None, color=colour, linestyle=dash, linewidth=1.1)
        for own, (colour, dash) in zip(scores.T, _LINES, strict=False)
    ]
    for change in changes:
        axes.axvline(change / 1000, color="0.3", linewidth=0.6, zorder=0)
    axes.set(xlim=(edges[0], edges[-1]), xlabel="Thousands of bytes into the text", ylabel="Score")
    labels = [_truncated(one_line(name)) for name in names[: len(named)]]
    axes.legend(named, labels, loc="lower left", bbox_to_anchor=(0, 1), ncols=2, frameon=False, borderaxespad=0)


def _truncated(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 1]}…"
