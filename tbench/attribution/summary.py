"""Put attributions into sentences and tables, which the terminal and the page share."""

import textwrap
from collections.abc import Sequence
from itertools import groupby

from tbench.attribution.verdicts import Attribution
from tbench.errors import counted
from tbench.reporting.blocks import Table
from tbench.terminal import one_line, plain_table

_LINE_WIDTH = 110


def as_text(attributions: Sequence[Attribution]) -> str:
    """Return what the terminal shows: each file's verdict and evidence, and then the assumptions."""
    parts = []
    for each in attributions:
        details = [_plain(ranking_table(each)), _wrapped(accuracy_sentences(each))] if each.ranking else []
        if each.windows:
            table = windows_table(each)
            details += [table.caption, _plain(table)]
        verdict = each.verdict or f"no verdict, because {each.reason}."
        parts += [one_line(f"{each.file}: {verdict}"), *(textwrap.indent(text, "  ") for text in details)]
    return "\n\n".join([*parts, _wrapped(assumptions(attributions[0]))])


def accuracy_sentences(attribution: Attribution) -> list[str]:
    """Say how often the classifier is right about a text of this length, and add any cautions."""
    if attribution.accuracy_at_length is None or attribution.interval_at_length is None:
        return []
    low, high = attribution.interval_at_length
    accuracy = (
        f"At this length, {attribution.bytes:,} bytes, {attribution.classifier} ranks the true author first for "
        f"{attribution.accuracy_at_length:.0%} of held-out known texts (95% interval {low:.0%} to {high:.0%})."
    )
    return [accuracy, *attribution.cautions]


def assumptions(attribution: Attribution) -> list[str]:
    """Say what holds for every file: the accuracy on whole works, and what a verdict assumes."""
    accuracy = (
        f"In cross-validation by work, {attribution.classifier} gets {attribution.cross_validated_accuracy:.1%} of the "
        f"{counted(attribution.known_works, 'known work')} right when it sees each whole."
    )
    if attribution.closed:
        assumed = "With --closed, a verdict assumes that the author is among the candidates. That was not tested."
    else:
        assumed = (
            "A verdict assumes that the author is among the candidates. The test of fit misses many strangers, and on "
            "short texts most."
        )
    return [accuracy, assumed]


def ranking_table(attribution: Attribution) -> Table:
    """Return a table of the candidates, best first."""
    rows = [
        [each.candidate, f"{each.score:.3f}", "" if each.margin is None else f"{each.margin:.3f}", f"{each.share:.0%}"]
        for each in attribution.ranking
    ]
    return Table("ranking", "The candidates, best first.", ["Candidate", "Score", "Margin", "Cases won"], [rows])


def windows_table(attribution: Attribution) -> Table:
    """Return a table of the verdicts along the text, in which neighbouring windows with one verdict share a row."""
    rows = []
    for verdict, neighbours in groupby(attribution.windows or [], lambda window: window.verdict):
        windows = list(neighbours)
        rows.append([verdict or "(no verdict)", f"{windows[0].start:,}", f"{windows[-1].end:,}", str(len(windows))])
    caption = f"Along the text. At the length of one stretch, the accuracy is {attribution.accuracy_at_window:.0%}."
    return Table("stretches", caption, ["Verdict", "From byte", "To byte", "Stretches"], [rows])


def _plain(table: Table) -> str:
    return plain_table([cell.text for cell in table.headings], [[cell.text for cell in row] for row in table.rows])


def _wrapped(sentences: Sequence[str]) -> str:
    return "\n".join(textwrap.fill(one_line(sentence), _LINE_WIDTH, break_on_hyphens=False) for sentence in sentences)
