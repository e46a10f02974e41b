"""Put attributions into sentences and tables, which the terminal and the page share."""

import textwrap
from collections.abc import Sequence

from tbench import shell
from tbench.attribution.impostors import MIN_IMPOSTORS
from tbench.attribution.verdicts import CHANGE_OF_HAND, NO_GROUNDS, Attribution
from tbench.errors import counted, listed
from tbench.reporting.blocks import Table
from tbench.terminal import one_line, plain_table

_LINE_WIDTH = 110
# The least confidence for each wording.
_WORDINGS = ((0.95, "very likely"), (0.8, "likely"), (0.5, "more likely than not"), (0, "only possibly"))


def as_text(attributions: Sequence[Attribution]) -> str:
    """Return what the terminal shows: each file's answer and evidence, and then the assumptions."""
    parts = []
    for each in attributions:
        details = [_wrapped(trust_sentences(each))]
        if len(each.segments or []) > 1:
            details.append(_plain(segments_table(each)))
        if len(each.ranking) > 1 and each.reason != CHANGE_OF_HAND:
            details.append(_plain(ranking_table(each)))
        parts.append(one_line(f"{each.file}: {headline(each)}"))
        parts += [textwrap.indent(text, "  ") for text in details if text]
    closing = [*accuracy_on_whole_works(attributions[0]), *assumptions(attributions[0])]
    return "\n\n".join([*parts, _wrapped(closing)])


def headline(attribution: Attribution) -> str:
    """Return the answer for one file, in words that follow its name."""
    if attribution.reason == CHANGE_OF_HAND:
        first, *later = attribution.segments or []
        changes = (f'to {each.closest} from about word {each.first_word:,}, "{each.opening}"' for each in later)
        number = "one change" if len(later) == 1 else f"{len(later)} changes"
        return f"{number} of hand. It is closest to {first.closest} at first, then {', then '.join(changes)}."
    if attribution.reason == NO_GROUNDS:
        first_name, n_candidates = attribution.ranking[0].candidate, len(attribution.ranking)
        if n_candidates == 2:
            return f"no verdict. Of these two, {first_name} is closer, but that doesn't show that either wrote it."
        closest = f"Of these {n_candidates}, {first_name} is closest"
        return f"no verdict. {closest}, but that doesn't show that any of them wrote it."
    if not attribution.verdict:
        return f"no verdict, because {attribution.reason}."
    if attribution.confidence is None or attribution.verification:
        return f"{attribution.verdict}, who passes the test against impostors."
    return f"{attribution.verdict}, {_wording(attribution.confidence)}, given that the author is among the candidates."


def trust_sentences(attribution: Attribution) -> list[str]:
    """Say how far the answer for one file can be trusted, and add any cautions."""
    if attribution.reason == CHANGE_OF_HAND:
        sentences = ["Most changes are placed to within a window. The closest candidate need not be the author."]
    else:
        sentences = [*_verification_sentences(attribution), *_confidence_sentences(attribution)]
        if attribution.segments and len(attribution.segments) == 1:
            sentences.append("No change of hand was found.")
    if attribution.accuracy_at_window is not None:
        bound = ", as a lower bound" if attribution.accuracy_is_lower_bound else ""
        sentences.append(f"For a single window, the accuracy is {attribution.accuracy_at_window:.0%}{bound}.")
    return [*sentences, *attribution.cautions] if attribution.ranking else []


def _verification_sentences(attribution: Attribution) -> list[str]:
    if not (test := attribution.verification):
        return []
    rejected = ""
    if test.false_rejection is not None:
        rejected = f", and {test.false_rejection:.0%} of held-out known texts fail (false rejection)"
    return [
        f"Against {counted(test.impostors, 'impostor')}, {test.candidate} is the nearest author in {test.score:.0%} of "
        f"the comparisons, and a verdict needs more than {test.threshold:.0%}.",
        f"With that threshold, {test.false_acceptance:.0%} of the impostors' texts pass (false acceptance){rejected}.",
    ]


def _confidence_sentences(attribution: Attribution) -> list[str]:
    if attribution.confidence is None or attribution.interval_at_length is None:
        return []
    first, second = (each.candidate for each in attribution.ranking[:2])
    confidence = f"{attribution.confidence:.0%}" if attribution.confidence < 0.99 else "at least 99%"
    if attribution.too_close:  # The accuracy on other texts says nothing of a near tie.
        return [f"The lead of {first} over {second} is too small to rely on: the confidence is {confidence}."]
    wording = _wording(attribution.confidence)
    chance = f"If one of the candidates wrote it, that is {wording} {first} (confidence {confidence})."
    if not attribution.closed and not attribution.verdict:
        chance += " A text by anyone else can score as high."
    low, high = attribution.interval_at_length
    accuracy = (
        f"At this length, {attribution.bytes:,} bytes, {attribution.classifier} ranks the true author first for "
        f"{attribution.accuracy_at_length:.0%} of held-out known texts (95% interval {low:.0%} to {high:.0%})."
    )
    if attribution.accuracy_is_lower_bound:
        accuracy += " Take that as a lower bound: it was measured with far fewer known works than this answer rests on."
    return [chance, accuracy]


def _wording(confidence: float) -> str:
    return next(words for least, words in _WORDINGS if round(confidence, 2) >= least)  # As it is printed.


def accuracy_on_whole_works(attribution: Attribution) -> list[str]:
    """Say how many known works the classifier gets right, if one was used. That holds for every file."""
    if attribution.cross_validated_accuracy is None:
        return []
    return [
        f"In cross-validation by work, {attribution.classifier} gets {attribution.cross_validated_accuracy:.1%} of "
        f"the {counted(attribution.known_works, 'known work')} right when it sees each whole."
    ]


def assumptions(attribution: Attribution) -> list[str]:
    """Say what a verdict assumes or would need. That holds for every file."""
    if attribution.closed:
        return ["With --closed, a verdict assumes that the author is among the candidates. That was not tested."]
    if attribution.impostors:
        return [
            "The test against impostors names a candidate for about one text in ten by anyone else, if that author is "
            "no more like the candidates than the impostors are. A text that fails may still be a candidate's.",
        ]
    sentences = [
        "A verdict needs grounds. Give --closed if you know that the author is among the candidates. Otherwise give "
        f"--impostors with works by at least {MIN_IMPOSTORS} other authors of the same language, period and genre."
    ]
    if names := attribution.suggested_impostors:
        options = listed((f"--impostors {shell.quote(name)}" for name in names), "or")
        sentences.append(f"Built-in texts in this language may serve, if they are like yours: {options}.")
    return sentences


def ranking_table(attribution: Attribution) -> Table:
    """Return a table of the candidates, best first."""
    rows = [
        [each.candidate, f"{each.score:.3f}", "" if each.margin is None else f"{each.margin:.3f}", f"{each.share:.0%}"]
        for each in attribution.ranking
    ]
    return Table("ranking", "The candidates, best first.", ["Candidate", "Score", "Margin", "Cases won"], [rows])


def segments_table(attribution: Attribution) -> Table:
    """Return a table of the stretches that are in one hand."""
    rows = [[each.closest, f"{each.first_word:,}", each.opening] for each in attribution.segments or []]
    return Table("segments", "The stretches in one hand.", ["Closest", "From word", "Opening"], [rows])


def _plain(table: Table) -> str:
    return plain_table([cell.text for cell in table.headings], [[cell.text for cell in row] for row in table.rows])


def _wrapped(sentences: Sequence[str]) -> str:
    return "\n".join(textwrap.fill(one_line(sentence), _LINE_WIDTH, break_on_hyphens=False) for sentence in sentences)
