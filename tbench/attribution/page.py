"""Attributions in words and tables, for the terminal and for the page.

The words whose rates in a text most favour one candidate over another. They describe; no verdict rests on them.

The candidates' scores along a text.

The page that shows the evidence, and the files beside it.
"""

import json
import math
import os
import textwrap
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from tbench.attribution.verdicts import Attribution, Findings, Window
from tbench.audit.corpus import WORD
from tbench.errors import counted
from tbench.model import Work, names_by_class
from tbench.output import write_output
from tbench.reporting.blocks import Block, Figure, Heading, Table, listed, paragraph
from tbench.reporting.html import as_page
from tbench.reporting.images import image
from tbench.terminal import one_line, plain_table

if TYPE_CHECKING:
    import matplotlib.figure


def verdict(each: Attribution) -> str:
    return each.verdict or f"no verdict, because {each.reason}."


def trust(each: Attribution) -> list[str]:
    if each.accuracy_at_length is None or each.interval_at_length is None:
        return []
    low, high = each.interval_at_length
    measured = (
        f"At this length, {each.bytes:,} bytes, {each.classifier} ranks the true author first for "
        f"{each.accuracy_at_length:.0%} of held-out known texts (95% interval {low:.0%} to {high:.0%})."
    )
    return [measured, *each.cautions]


def ranking(each: Attribution) -> Table:
    rows = [
        [one.candidate, f"{one.score:.3f}", "" if one.margin is None else f"{one.margin:.3f}", f"{one.share:.0%}"]
        for one in each.ranking
    ]
    return Table("ranking", "The candidates, best first.", ["Candidate", "Score", "Margin", "Cases won"], [rows])


def stretches(each: Attribution) -> Table:
    """Neighbours with one verdict share a row."""
    rows = []
    for name, neighbours in groupby(each.windows or [], lambda window: window.verdict):
        run = list(neighbours)
        rows.append([name or "(no verdict)", f"{run[0].start:,}", f"{run[-1].end:,}", str(len(run))])
    caption = f"Along the text. At the length of one stretch, the accuracy is {each.accuracy_at_window:.0%}."
    return Table("stretches", caption, ["Verdict", "From byte", "To byte", "Stretches"], [rows])


def assumptions(each: Attribution) -> list[str]:
    """What holds for every file."""
    whole = (
        f"In cross-validation by work, {each.classifier} gets {each.cross_validated_accuracy:.1%} of the "
        f"{counted(each.known_works, 'known work')} right when it sees each whole."
    )
    if each.closed:
        return [whole, "With --closed, a verdict assumes that the author is among the candidates. That was not tested."]
    return [
        whole,
        "A verdict assumes that the author is among the candidates. The test of fit misses many strangers, and on "
        "short texts most.",
    ]


def as_text(attributions: Sequence[Attribution]) -> str:
    parts = []
    for each in attributions:
        details = [_plain(ranking(each)), _wrapped(trust(each))] if each.ranking else []
        if each.windows:
            table = stretches(each)
            details += [table.caption, _plain(table)]
        parts += [one_line(f"{each.file}: {verdict(each)}"), *(textwrap.indent(text, "  ") for text in details)]
    return "\n\n".join([*parts, _wrapped(assumptions(attributions[0]))])


def _plain(table: Table) -> str:
    return plain_table([cell.text for cell in table.headings], [[cell.text for cell in row] for row in table.rows])


def _wrapped(sentences: Sequence[str]) -> str:
    return "\n".join(textwrap.fill(one_line(sentence), 110, break_on_hyphens=False) for sentence in sentences)


SHOWN_WORDS = 15
_VOCABULARY = 1000


class Rates(Struct, frozen=True):
    """For each thousand words."""

    word: str
    questioned: float
    winner: float
    runner_up: float


class Usage:
    """Each candidate's words are counted when they are first needed."""

    def __init__(self, known: Sequence[Work]) -> None:
        self._known = known
        self._counts: dict[str, Counter[str]] = {}

    def telling_words(self, text: str, winner: str, runner_up: str) -> list[Rates]:
        """By Poisson's likelihood ratio, so a word of the runner-up's that the text lacks tells too."""
        asked, first, second = _count(text), self._of(winner), self._of(runner_up)
        length, first_length, second_length = (max(each.total(), 1) for each in (asked, first, second))
        floor = 1 / min(first_length, second_length)
        weighed = []
        for word, _ in (first + second).most_common(_VOCABULARY):
            one, other = first[word] / first_length, second[word] / second_length
            weight = asked[word] * math.log((one + floor) / (other + floor)) - length * (one - other)
            if weight > 0:
                weighed.append((weight, Rates(word, 1000 * asked[word] / length, 1000 * one, 1000 * other)))
        return [rates for _, rates in sorted(weighed, key=lambda pair: -pair[0])[:SHOWN_WORDS]]

    def _of(self, candidate: str) -> Counter[str]:
        if candidate not in self._counts:
            self._counts[candidate] = _count("\n".join(work.text for work in self._known if work.label == candidate))
        return self._counts[candidate]


def _count(text: str) -> Counter[str]:
    return Counter(WORD.findall(text.lower()))


# Okabe and Ito's colours, and a dash for each, so that the lines differ without colour too.
_LINES = (("#0072B2", "-"), ("#D55E00", "--"), ("#009E73", "-."), ("#CC79A7", ":"), ("#E69F00", (0, (6, 1.5))))
_LONGEST_NAME = 24
_LARGEST_SCORE = 1e100


def scores_along(each: Attribution) -> Figure:
    """Candidates who win a stretch are named first."""
    windows = [window for window in each.windows or [] if window.scores]
    wins = [window.verdict for window in windows]
    names = sorted((one.candidate for one in each.ranking), key=lambda name: -wins.count(name))
    caption = "Each candidate's score along the text, less the mean of all. Higher is likelier."
    if None in wins:
        caption += " A shaded stretch has no verdict."
    if len(names) > len(_LINES):
        caption += " The thin grey lines are the other candidates."
    return Figure("scores", caption, partial(_draw, windows, names))


def _draw(windows: Sequence[Window], names: Sequence[str], figure: "matplotlib.figure.Figure") -> None:
    figure.set_size_inches(3.3, 2.1)
    axes = figure.subplots()
    scores = np.clip([[window.scores[name] for name in names] for window in windows], -_LARGEST_SCORE, _LARGEST_SCORE)
    scores -= scores.mean(axis=1, keepdims=True)
    edges = np.array([*(window.start for window in windows), windows[-1].end]) / 1000
    for others in scores.T[len(_LINES) :]:
        axes.stairs(others, edges, baseline=None, color="0.7", linewidth=0.4)
    named = [
        axes.stairs(own, edges, baseline=None, color=colour, linestyle=dash, linewidth=1.1)
        for own, (colour, dash) in zip(scores.T, _LINES, strict=False)
    ]
    for window in windows:
        if window.verdict is None:
            axes.axvspan(window.start / 1000, window.end / 1000, color="0.9", linewidth=0, zorder=0)
    axes.set(xlim=(edges[0], edges[-1]), xlabel="Thousands of bytes into the text", ylabel="Score")
    labels = [_shortened(one_line(name)) for name in names[: len(named)]]
    axes.legend(named, labels, loc="lower left", bbox_to_anchor=(0, 1), ncols=2, frameon=False, borderaxespad=0)


def _shortened(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 1]}…"


PAGE = "attribution.html"


def write_evidence(findings: Findings, folder: Path, inputs: Collection[Path], overwrite: bool) -> Path:
    """Write the page, the JSON and each plot, which is numbered by its file's place. Gives the page's path."""
    usage, works = Usage(findings.known), names_by_class(findings.known)
    known = listed(f"{label} ({counted(len(names), 'work')})" for label, names in works.items())
    blocks: list[Block] = [
        Heading("Who wrote this?", 1),
        paragraph(f"The candidates are {known}.", *assumptions(findings.attributions[0])),
    ]
    names = _short_names([each.file for each in findings.attributions])
    attributions = [replace(each, file=name) for each, name in zip(findings.attributions, names, strict=True)]
    files = {}
    for number, (each, text) in enumerate(zip(attributions, findings.texts, strict=True), 1):
        for block in _classifier_info(each, text, usage):
            blocks.append(block)
            if isinstance(block, Figure):
                files[f"{block.name}-{number}.svg"] = image(block, "svg")
    files["attribution.json"] = json.dumps(msgspec.to_builtins(attributions), indent=2).encode()
    files[PAGE] = as_page(blocks).encode()
    write_output(folder, "attribution", files, inputs=inputs, overwrite=overwrite)
    return folder / PAGE


def _short_names(files: Sequence[str]) -> list[str]:
    """Cut each path that is absolute, or leaves the working folder, to the end that tells it from the others."""
    parts = {file: Path(os.path.normpath(Path(file).absolute())).parts[1:] for file in files}

    def shortened(own: tuple[str, ...]) -> str:
        others = set(parts.values()) - {own}
        ends = (own[-length:] for length in range(1, len(own)))
        return "/".join(next((end for end in ends if all(other[-len(end) :] != end for other in others)), own))

    return [shortened(parts[file]) if Path(file).anchor or ".." in Path(file).parts else file for file in files]


def _classifier_info(each: Attribution, text: str, usage: Usage) -> Iterator[Block]:
    yield Heading(each.file)
    yield paragraph(f"Verdict: {each.verdict}." if each.verdict else f"There is {verdict(each)}")
    if not each.ranking:
        return
    yield paragraph(*trust(each))
    yield ranking(each)
    if each.windows:
        yield scores_along(each)
        yield stretches(each)
    winner, runner_up = (one.candidate for one in each.ranking[:2])
    words = usage.telling_words(text, winner, runner_up)
    rows = [[one.word, *(f"{rate:.2f}" for rate in (one.questioned, one.winner, one.runner_up))] for one in words]
    caption = f"The words whose rates, for each thousand words, most favour {winner} over {runner_up}."
    note = f"This is a description of the texts, not the reasons of {each.classifier}. Subject moves words too."
    yield Table("words", caption, ["Word", "This text", winner, runner_up], [rows], notes=[note])
