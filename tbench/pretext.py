"""PRETEXT, Forsyth's preprocessing: normalise a text, and cut it into cases of about a kilobyte."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate, chain, islice, pairwise

import numpy as np
from msgspec.structs import replace

from tbench.model import Case, Pretext, Problem, Setting, Work, split_size

# Applied with str.replace, which is many times faster on a long text than str.translate or a character class.
_TYPOGRAPHY = {
    **dict.fromkeys("‘’‚‛", "'"),
    **dict.fromkeys("“”„‟", '"'),
    **dict.fromkeys("‒–—―⸺⸻", "--"),
    "‐": "-",
    **dict.fromkeys("\u00ad\u200b\u2060\ufeff", ""),
}
_DASH = re.compile("--[- ]+")
_WRAPPED_LINE = re.compile(r"(.{1,72}|[^ \n]+)(?:[ \n]|\Z)")

# Words are those of the built-in classifiers, which the harness may not import. A test keeps the two alike.
# Thai, Lao, Burmese, Khmer, kana and Han put no blanks between words, so each character and its marks are one.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
JOINERS = "\u200c\u200d"  # Persian and the Indic scripts write these inside words.


@cache
def combining_marks() -> str:
    """Return all of Unicode's combining marks, such as accents and vowel signs, which to `re` are no letters."""
    points = chain(range(0x20000), range(0xE0000, 0xE1000))  # The other planes hold ideographs, or nothing.
    return "".join(character for character in map(chr, points) if unicodedata.category(character).startswith("M"))


@cache
def word_pattern() -> re.Pattern[str]:
    """Return the pattern of a word, which takes in the combining marks that follow its letters."""
    marks = combining_marks()
    basic, other = ("".join(mark for mark in marks if (mark > "\uffff") == is_other) for is_other in (False, True))
    # `re` searches one by one through the marks beyond the basic plane, so it is asked to only where one may be.
    mark = rf"(?:[{basic}{JOINERS}]|(?=[^\0-\uffff])[{other}])"
    return re.compile(rf"(?:[^\W{UNSPACED}]++{mark}*+)++|[{UNSPACED}]{mark}*+")


def word_ends(text: str, every: int = 1) -> list[int]:
    """Return the offset at which each word ends, or each word whose number is a multiple of `every`."""
    return [word.end() for word in islice(word_pattern().finditer(text), every - 1, None, every)]


def changed_pretext(problem: Problem, setting: Setting) -> Pretext:
    """Return a problem's PRETEXT settings with the user's changes. Whole works are neither cut nor joined."""
    given = {key: getattr(setting, key) for key in ("case_size", "keep_case", "whole_works", "join")}
    pretext = replace(problem.pretext, **{key: value for key, value in given.items() if value is not None})
    if setting.case_size or setting.join:
        pretext = replace(pretext, whole_works=False)
    if not pretext.normalise and (setting.normalise or (problem.has_own_rows and not pretext.whole_works)):
        pretext = replace(pretext, normalise=True, wrap=True)
    return replace(pretext, join=False) if pretext.whole_works else pretext


def least_setting(problem: Problem, changed: Pretext) -> Setting:
    """Return the least setting that turns a problem's own PRETEXT settings into `changed`."""
    own = problem.pretext
    is_cut_otherwise = (changed.whole_works, changed.case_size) != (own.whole_works, own.case_size)
    setting = Setting(
        whole_works=True if is_cut_otherwise and changed.whole_works else None,
        case_size=changed.case_size if is_cut_otherwise and not changed.whole_works else None,
        join=changed.join if changed.join != own.join and not changed.whole_works else None,
        keep_case=changed.keep_case if changed.keep_case != own.keep_case else None,
    )
    is_implied = changed_pretext(problem, setting).normalise == changed.normalise
    return setting if is_implied else replace(setting, normalise=True)


def normalise(text: str, settings: Pretext) -> str:
    """Return the text without the quotation marks, dashes and spacing by which a typesetter could be learnt."""
    if not settings.normalise:
        return text if settings.keep_case else text.casefold()
    if not text.isascii():
        text = plain_characters(text)
    if not settings.keep_case:
        text = text.casefold()
    text = "\n".join(filter(None, map(str.strip, text.replace("\t", " ").splitlines())))
    text = _DASH.sub("--", _single_blanks(text).replace(" --", "--"))
    return "\n".join(_WRAPPED_LINE.findall(text)) if settings.wrap else text


def _single_blanks(text: str) -> str:
    """Make each run of blanks one. This is three times as fast as a pattern, which stops at every blank."""
    data = np.frombuffer(text.encode(), np.uint8)
    is_other = data != ord(" ")
    is_other[1:] |= is_other[:-1]
    return bytes(data[is_other]).decode()


def plain_characters(text: str) -> str:
    """Replace typographic characters by plain ones, and apply Unicode's NFKC."""
    for fancy, plain in _TYPOGRAPHY.items():
        text = text.replace(fancy, plain)
    # NFKC comes second because it is free once the text is ASCII. It can yield a fancy dash, hence the recursion.
    normal = unicodedata.normalize("NFKC", text)
    return text if normal == text else plain_characters(normal)


def segment(works: Sequence[Work], settings: Pretext) -> tuple[list[Case], int]:
    """Cut the normalised works of one side of a split into cases, and return them with the number of bytes dropped.

    Each work, or with `join` all the works of a class, is one run of text. What is left at the end of a run is
    dropped, unless the whole run is shorter than a case.
    """
    if settings.whole_works:
        return [Case(as_one_case(work.text, settings), work.label, work.name) for work in works], 0
    runs: dict[str | int, list[Work]] = {}
    for position, work in enumerate(works):
        runs.setdefault(work.label if settings.join else position, []).append(work)
    cases: list[Case] = []
    dropped = 0
    size, unit = split_size(settings.case_size)
    cut = _blocks if unit == "byte" else _blocks_of_words
    for run in runs.values():
        texts = [work.text.encode() + b"\n" for work in run]
        data, work_ends = b"".join(texts), list(accumulate(map(len, texts)))
        blocks = list(cut(data, size)) or [(0, len(data))]
        for start, end in blocks:
            text = data[start:end].removesuffix(b"\n").replace(b"\n", b" ").decode()
            cases.append(Case(text, run[0].label, _largest_contributor(run, work_ends, start, end)))
        dropped += len(data) - blocks[-1][1]
    return cases, dropped


def is_shorter_than_a_case(text: str, settings: Pretext) -> bool:
    """Return whether a normalised text is too short to fill a case, so that it stays uncut."""
    size, unit = split_size(settings.case_size)
    if unit == "byte":
        return len(text.encode()) + 1 < size
    return not any(islice(word_pattern().finditer(text), size - 1, size))


def as_one_case(text: str, settings: Pretext) -> str:
    """Return a whole work's text as a classifier sees it, which is on one line unless it is kept as published."""
    return text.replace("\n", " ") if settings.normalise else text


def _blocks(data: bytes, size: int) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each block, which ends with the first newline that is its `size`th byte or later."""
    start = 0
    while end := data.find(b"\n", start + size - 1) + 1:
        yield start, end
        start = end


def _blocks_of_words(data: bytes, words: int) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each block, which ends with its last word and doesn't begin with a blank."""
    text, end = data.decode(), 0
    for first, last in pairwise([0, *word_ends(text, words)]):
        end += len(text[first:last].encode())
        yield end - len(text[first:last].lstrip().encode()), end


def _largest_contributor(works: Sequence[Work], work_ends: Sequence[int], start: int, end: int) -> str:
    """Return the name of the work that gives a block most of its bytes. A tie goes to the first."""
    position = bisect_right(work_ends, start)
    if work_ends[position] >= end:
        return works[position].name
    sizes: dict[str, int] = {}
    while start < end:
        name = works[position].name
        sizes[name] = sizes.get(name, 0) + min(work_ends[position], end) - start
        start = work_ends[position]
        position += 1
    return max(sizes, key=sizes.__getitem__)
