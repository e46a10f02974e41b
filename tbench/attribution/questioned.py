"""Cut a questioned text into cases as the known works are cut, both whole and window by window."""

import math
import re
from itertools import accumulate, pairwise

from msgspec import Struct
from msgspec.structs import replace

from tbench.errors import TbenchError, counted
from tbench.model import Pretext, Size, Work, split_size
from tbench.pretext import normalise, segment, word_ends

_MIN_BYTES, _MIN_WORDS = 500, 100
_MAX_WINDOWS = 10_000
_AUTOMATIC_WINDOWS, _MIN_AUTOMATIC_BYTES = 20, 2000
_LONGEST_WORD_BYTES = 60
_LENGTH_RATIO = 1.15
_AFTER_A_BLANK = re.compile(rb"(?<=\s)\S")
_CHARACTER_START = re.compile(rb"[^\x80-\xbf]|\Z")  # In UTF-8, the bytes in this range continue a character.


class Windowing(Struct, frozen=True):
    """The `size` of a window, and the `step` from one to the next. Without a size, it suits each text's length."""

    size: Size | None = None
    step: Size | None = None

    def __post_init__(self) -> None:
        if self.size is None:
            if self.step is not None:
                raise TbenchError("--step is the distance between windows, so give --window too.")
            return
        (size, unit), (step, unit_of_step) = split_size(self.size), split_size(self.step or self.size)
        if size < (least := _MIN_BYTES if unit == "byte" else _MIN_WORDS):
            raise TbenchError(f"--window must be at least {counted(least, unit)}, not {size}.")
        if unit_of_step != unit:
            raise TbenchError(f"--window is in {unit}s, so give --step in {unit}s too.")
        if step > size:
            raise TbenchError(f"--step must be at most --window, {self.size}, or some text would be in no window.")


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
    """The text of one file, as it was read (`original`), whole and in windows."""

    file: str
    original: str
    whole: Passage
    windows: list[Passage]

    @property
    def median_window(self) -> Passage | None:
        """The window of median size among those that can be scored, if any can."""
        by_size = sorted((each for each in self.windows if each.cases), key=lambda each: each.size)
        return by_size[len(by_size) // 2] if by_size else None


def cut_questioned(file: str, text: str | None, pretext: Pretext, windowing: Windowing | None) -> QuestionedText:
    """Cut a file's text into passages. The text is None if the file is not plain text."""
    if text is None:
        return QuestionedText(file, "", Passage("", [], "it is not plain text"), [])
    # A questioned file may have a paragraph a line, whatever the known works have.
    pretext = replace(pretext, wrap=True, join=False)
    data = text.encode()
    whole = _passage(text, pretext, (0, len(data)), _MIN_BYTES)
    if not windowing or whole.why_unusable:
        return QuestionedText(file, text, whole, [])
    spans = _window_spans(file, text, windowing)
    windows = [_passage(data[start:end].decode(), pretext, (start, end), min_bytes=1) for start, end in spans]
    return QuestionedText(file, text, whole, windows)


def _window_spans(file: str, text: str, windowing: Windowing) -> list[tuple[int, int]]:
    """Return the first and last byte of each window. The last takes the remainder, unless that can stand alone."""
    data = text.encode()
    window = windowing.size or max(len(data) // _AUTOMATIC_WINDOWS, _MIN_AUTOMATIC_BYTES)
    (size, unit), (step, _) = split_size(window), split_size(windowing.step or window)
    if unit == "word":
        words = (len(text[start:end].encode()) for start, end in pairwise([0, *word_ends(text)]))
        places = list(accumulate(words, initial=0))
        length, least = len(places) - 1, _MIN_WORDS
    else:
        length, least = len(data), _MIN_BYTES
    starts = range(0, max(length - max(size - step // 2, least) + 1, 1), step)
    if len(starts) > _MAX_WINDOWS:
        raise TbenchError(f"{file}: would have more windows than the limit of {_MAX_WINDOWS:,}. Give a larger --step.")

    def place(number: int) -> int:
        if number >= length:
            return len(data)
        return places[number] if unit == "word" else next_word(data, number)

    ends = [*(place(start + size) for start in starts[:-1]), len(data)]
    return [(place(start) if start else 0, end) for start, end in zip(starts, ends, strict=True)]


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


def next_word(data: bytes, start: int) -> int:
    """Return the next place that follows a blank or, in a script that has none, that begins a character."""
    found = _AFTER_A_BLANK.search(data, start, start + _LONGEST_WORD_BYTES) or _CHARACTER_START.search(data, start)
    return found.start() if found else len(data)
