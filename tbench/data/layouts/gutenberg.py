"""Strip what Project Gutenberg adds to a book.

Running the patterns over a whole book would take far longer than classifying it. So a fast literal search finds
the few paragraphs worth a look, and the patterns see only those.
"""

import re
from collections.abc import Iterator, Sequence

_HEADER_END = re.compile(
    r"\*(?:\*\* ?START OF TH(?:E|IS) PROJECT GUTENBERG EBOOK[\s\S]*?\*\*\*|END[* ]THE SMALL PRINT!.*)"
)
_FOOTER = re.compile(rb"[ *]*end (?:of )?(?:the |this )?project gutenberg")
_CREDITS = re.compile(
    r"(?:\s*(?:(?:text file |html file )?produced by|transcribed (?:from|form|by)|scanned (?:and proofed )?by"
    r"|(?:this (?:project gutenberg )?)?e-?text (?:was )?(?:prepared|created|transcribed)"
    r"|(?:this book was )?typed (?:in )?by|special thanks are due)[\s\S]*?\n\s*\n)*",
    re.IGNORECASE,
)
_CLOSING_NOTES = re.compile(r"^[ \[]*(?:original )?transcriber['’]s notes?\b", re.IGNORECASE | re.MULTILINE)
_NOTE_HINTS = (b"text", b"book", b"gutenberg", b"/", b"@", b"transcriber", b"redactor")
_NOTE = re.compile(
    rb"gutenberg|\be-?(?:text|book)s?\b|https?://|\w@\w+\.\w|(?:transcriber|redactor).s\s+(?:note|comment)"
)
_TAIL_SIZE = 6000


def strip_boilerplate(text: str, notes: Sequence[str] = (), tail: re.Pattern[str] | None = None) -> str:
    header = _HEADER_END.search(text)
    if not header:
        raise ValueError("there is no Project Gutenberg header")
    # One byte for each character, so that positions in it are positions in the text.
    folded = text.encode("ascii", "replace").lower()
    credits = _CREDITS.match(text, header.end())
    start = credits.end() if credits else header.end()
    mentions = list(_occurrences(folded, b"gutenberg", header.end(), len(folded)))
    line_starts = (folded.rfind(b"\n", 0, mention) + 1 for mention in mentions)
    end = next((line for line in line_starts if _FOOTER.match(folded, line)), len(text))
    tail_start = end - min(_TAIL_SIZE, (end - start) // 10)
    closings = (pattern.search(text, tail_start, end) for pattern in (_CLOSING_NOTES, tail) if pattern)
    end = min((closing.start() for closing in closings if closing), default=end)

    places = [
        place
        for hint in _NOTE_HINTS
        for place in (mentions if hint == b"gutenberg" else _occurrences(folded, hint, start, end))
        if start <= place < end and _NOTE.search(folded, max(place - 6, start), place + 30)
    ]
    if notes:
        phrases = (note.encode("ascii", "replace").lower() for note in notes)
        places += [place for phrase in phrases for place in _occurrences(folded, phrase, start, end)]
    kept = []
    for place in sorted(places):
        if place >= start:
            kept.append(text[start : max(folded.rfind(b"\n\n", start, place), start)])
            start = after if (after := folded.find(b"\n\n", place, end)) >= 0 else end
    return "".join([*kept, text[start:end]])


def _occurrences(data: bytes, phrase: bytes, start: int, end: int) -> Iterator[int]:
    while phrase and (start := data.find(phrase, start, end)) >= 0:
        yield start
        start += 1
