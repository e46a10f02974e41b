"""Strip what Project Gutenberg adds to a book.

Of a user's book, just the text between the markers is read. A spec's `gutenberg` step also removes credits and notes.
Running its patterns over a whole book would take far longer than classifying it. So a fast literal search finds
the few paragraphs worth a look, and the patterns see only those.
"""

import re
from collections.abc import Iterator, Sequence

_HEADER_END = re.compile(
    r"\*(?:\*\* ?START OF TH(?:E|IS) PROJECT GUTENBERG EBOOK[\s\S]*?\*\*\*|END[* ]THE SMALL PRINT!.*)"
)
_START_MARKER = re.compile(r"\*\*\* ?START OF (?:THE |THIS )?(?:COPYRIGHTED )?PROJECT GUTENBERG[^*]{0,500}\*+\s*", re.I)
_SMALL_PRINT = re.compile(r"\*END[* ]THE SMALL PRINT!.*\s*")
_END_MARKER = re.compile(r"^[ *]*END (?:OF )?(?:THE |THIS )?(?:COPYRIGHTED )?PROJECT GUTENBERG", re.I | re.MULTILINE)
_FOOTER = re.compile(rb"[ *]*end (?:of )?(?:the |this )?project gutenberg")
_CREDITS = re.compile(
    r"(?:\s*(?:(?:text file |html file )?produced by|transcribed (?:from|form|by)|scanned (?:and proofed )?by"
    r"|(?:this (?:project gutenberg )?)?e-?text (?:was )?(?:prepared|created|transcribed)"
    r"|(?:this book was )?typed (?:in )?by|special thanks are due)[\s\S]*?\n\s*\n)*",
    re.IGNORECASE,
)
_CLOSING_NOTES = re.compile(r"^[ \[]*(?:original )?transcriber['’]s notes?\b", re.IGNORECASE | re.MULTILINE)
# Every match of _NOTE holds one of these or "gutenberg".
_NOTE_HINTS = (b"text", b"book", b"/", b"@", b"transcriber", b"redactor")
_NOTE = re.compile(
    rb"gutenberg|\be-?(?:text|book)s?\b|https?://|\w@\w+\.\w|(?:transcriber|redactor).s\s+(?:note|comment)"
)
_TAIL_SIZE = 6000


def between_markers(text: str) -> str:
    """Return what lies between Project Gutenberg's markers, or the whole text if it has none.

    A file may hold several books, each with its own markers.
    """
    if not any(word in text for word in ("Gutenberg", "GUTENBERG", "SMALL PRINT!")):
        return text
    # The oldest books have their licence first, and end it with SMALL PRINT. In later ones it may come last.
    headers = list(_START_MARKER.finditer(text)) or list(_SMALL_PRINT.finditer(text))[:1]
    first_end = _END_MARKER.search(text)
    if first_end and headers and first_end.start() < headers[0].start():
        headers = []
    starts = [header.end() for header in headers] or [0]
    limits = [*(header.start() for header in headers[1:]), len(text)]
    books = []
    for start, limit in zip(starts, limits, strict=True):
        end = _END_MARKER.search(text, start, limit)
        books.append(text[start : end.start() if end else limit])
    return "".join(books)


def strip_boilerplate(text: str, notes: Sequence[str] = (), tail: re.Pattern[str] | None = None) -> str:
    """Return a book without its header, credits, footer and closing notes, or any paragraph about the electronic text.

    A paragraph that holds one of the phrases in `notes` is removed too. If `tail` matches near the end, the book ends
    there. Raise ValueError if there is no header.
    """
    header = _HEADER_END.search(text)
    if not header:
        raise ValueError("there is no Project Gutenberg header")
    folded = _fold(text)
    credits = _CREDITS.match(text, header.end())
    start = credits.end() if credits else header.end()
    mentions = list(_occurrences(folded, b"gutenberg", header.end(), len(folded)))
    line_starts = (folded.rfind(b"\n", 0, mention) + 1 for mention in mentions)
    end = next((line for line in line_starts if _FOOTER.match(folded, line)), len(text))
    tail_start = end - min(_TAIL_SIZE, (end - start) // 10)
    closings = (pattern.search(text, tail_start, end) for pattern in (_CLOSING_NOTES, tail) if pattern)
    end = min((closing.start() for closing in closings if closing), default=end)

    hints = mentions + [position for hint in _NOTE_HINTS for position in _occurrences(folded, hint, start, end)]
    in_notes = [
        position
        for position in hints
        if start <= position < end and _NOTE.search(folded, max(position - 6, start), position + 30)
    ]
    for note in notes:
        in_notes += _occurrences(folded, _fold(note), start, end)

    kept = []
    for position in sorted(in_notes):
        if position >= start:  # Otherwise its paragraph has already been removed.
            kept.append(text[start : max(folded.rfind(b"\n\n", start, position), start)])
            paragraph_end = folded.find(b"\n\n", position, end)
            start = paragraph_end if paragraph_end >= 0 else end
    return "".join([*kept, text[start:end]])


def _fold(text: str) -> bytes:
    """Return the text in lower case with one byte for each character, so that positions in it are those of the text."""
    return text.encode("ascii", "replace").lower()


def _occurrences(data: bytes, phrase: bytes, start: int, end: int) -> Iterator[int]:
    while phrase and (start := data.find(phrase, start, end)) >= 0:
        yield start
        start += 1
