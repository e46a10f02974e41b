"""Cut a questioned text into cases as the known works are cut, both whole and window by window."""

import math
import re
from itertools import pairwise
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from tbench.errors import TbenchError
from tbench.model import Pretext, Size, Work, split_size
from tbench.pretext import normalise, segment, word_ends

_MIN_BYTES = 500
_MAX_WINDOWS = 10_000
_AUTOMATIC_WINDOWS, _MIN_AUTOMATIC_BYTES = 20, 2000
_LONGEST_WORD_BYTES = 60
_LENGTH_RATIO = 1.15
_BLANK = re.compile(rb"\s")
_CHARACTER_START = re.compile(rb"[^\x80-\xbf]|\Z")  # In UTF-8, the bytes in this range continue a character.

WindowSize = int | Literal["automatic"] | None


class Passage(Struct, frozen=True, eq=False):
    """A questioned text or a window of one, normalised and cut into cases.

    `span` is its place in the file's text, in bytes. A passage that can't be scored has no cases, and
    `why_unusable` gives the reason.
    """

    text: str
    cases: list[str]
    why_unusable: str | None = None
    span: tuple[int, int] = (0, 0)

    @property
    def size(self) -> int:
        """The length of the normalised text in bytes."""
        return len(self.text.encode())

    def is_shorter_than(self, case_size: Size) -> bool:
        """Return whether the text is too short to fill one case."""
        number, unit = split_size(case_size)
        return self.size + 1 < number if unit == "byte" else not word_ends(self.text, number)


class QuestionedText(Struct, frozen=True, eq=False):
    """The text of one file, whole and in windows."""

    file: str
    whole: Passage
    windows: list[Passage]

    @property
    def median_window(self) -> Passage | None:
        """The window of median size among those that can be scored, if any can."""
        by_size = sorted((each for each in self.windows if each.cases), key=lambda each: each.size)
        return by_size[len(by_size) // 2] if by_size else None


def check_window(window: int | None) -> None:
    """Raise an error if a window of this many bytes is too small for a verdict."""
    if window is not None and window < _MIN_BYTES:
        raise TbenchError(f"--window must be at least {_MIN_BYTES} bytes, not {window}.")


def cut_questioned(file: str, text: str | None, pretext: Pretext, window: WindowSize) -> QuestionedText:
    """Cut a file's text into passages. The text is None if the file is not plain text."""
    if text is None:
        return QuestionedText(file, Passage("", [], "it is not plain text"), [])
    # A questioned file may have a paragraph a line, whatever the known works have.
    pretext = replace(pretext, wrap=True, join=False)
    data = text.encode()
    whole = _passage(text, pretext, (0, len(data)), _MIN_BYTES)
    if not window or whole.why_unusable:
        return QuestionedText(file, whole, [])
    if window == "automatic":
        window = max(len(data) // _AUTOMATIC_WINDOWS, _MIN_AUTOMATIC_BYTES)
    if len(data) > window * _MAX_WINDOWS:
        raise TbenchError(f"{file}: --window {window} gives more stretches than the limit of {_MAX_WINDOWS:,}.")
    # The last window takes the remainder, unless that is long enough to stand alone.
    starts = range(window, len(data) - max(window // 2, _MIN_BYTES), window)
    edges = [0, *(_next_break(data, start) for start in starts), len(data)]
    windows = [_passage(data[start:end].decode(), pretext, (start, end), min_bytes=1) for start, end in pairwise(edges)]
    return QuestionedText(file, whole, windows)


def rounded_length(length: int) -> int:
    """Round a length on a logarithmic scale, so that texts of nearly one length can share one measurement."""
    return round(math.pow(_LENGTH_RATIO, round(math.log(length, _LENGTH_RATIO))))


def evenly_spaced(n_items: int, limit: int) -> list[int]:
    """Return the indices of a systematic sample of at most `limit` items."""
    taken = min(n_items, limit)
    return [(2 * step + 1) * n_items // (2 * taken) for step in range(taken)]


def _passage(text: str, pretext: Pretext, span: tuple[int, int], min_bytes: int) -> Passage:
    normalised = normalise(text, pretext)
    size = len(normalised.strip().encode())
    if not size:
        return Passage(normalised, [], "it is empty", span)
    if size < min_bytes:
        return Passage(normalised, [], f"it is too short: {size} bytes, and at least {min_bytes} are needed", span)
    cases = segment([Work("", "", None, normalised)], pretext)[0]
    return Passage(normalised, [case.text for case in cases], None, span)


def _next_break(data: bytes, start: int) -> int:
    """Return the place of the next blank or, in a script that has none, of the next character."""
    found = _BLANK.search(data, start, start + _LONGEST_WORD_BYTES) or _CHARACTER_START.search(data, start)
    return found.start() if found else len(data)
