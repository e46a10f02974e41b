"""The texts that are asked about, whole and in stretches, cut into cases as the known works are.

Find the known works that are copies of a questioned text, hold it, or are held in it.

Only the questioned texts are hashed at every character. A known work is hashed block by block, which is far quicker.

Which known works may be learned from, and how they are dealt to folds.
"""

import math
import re
import string
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray

from tbench.errors import TbenchError, counted, first_few
from tbench.model import Pretext, Problem, Setting, Work, names_by_class
from tbench.model_selection.design import Design, make_design
from tbench.model_selection.duplicates import WorkGroups, find_copies
from tbench.pretext import normalise, segment
from tbench.terminal import notify

SMALLEST_BYTES = 500
WINDOW_LIMIT = 10_000
_AUTOMATIC_STRETCHES, _LEAST_AUTOMATIC_BYTES = 20, 2000
_LONGEST_WORD_BYTES = 60
_LENGTH_STEP = 1.15
_BLANK = re.compile(rb"\s")
_CHARACTER = re.compile(rb"[^\x80-\xbf]|\Z")

WindowSize = int | Literal["automatic"] | None


class Passage(Struct, frozen=True, eq=False):
    """`text` is normalised, and `span` its place in the file's text. One that has an `obstacle` has no cases."""

    text: str
    cases: list[str]
    obstacle: str | None = None
    span: tuple[int, int] = (0, 0)

    @property
    def size(self) -> int:
        return len(self.text.encode())


class Question(Struct, frozen=True, eq=False):
    file: str
    whole: Passage
    stretches: list[Passage]

    @property
    def usual_stretch(self) -> Passage | None:
        by_size = sorted((each for each in self.stretches if each.cases), key=lambda each: each.size)
        return by_size[len(by_size) // 2] if by_size else None


def check_window(window: int | None) -> None:
    if window is not None and window < SMALLEST_BYTES:
        raise TbenchError(f"--window must be at least {SMALLEST_BYTES} bytes, not {window}.")


def question(file: str, text: str | None, pretext: Pretext, window: WindowSize) -> Question:
    """`text` is None if the file is not plain text."""
    if text is None:
        return Question(file, Passage("", [], "it is not plain text"), [])
    # A questioned file may have a paragraph a line, whatever the known works have.
    pretext, data = replace(pretext, wrap=True, join=False), text.encode()
    whole = _passage(text, pretext, (0, len(data)))
    if not window or whole.obstacle:
        return Question(file, whole, [])
    if window == "automatic":
        window = max(len(data) // _AUTOMATIC_STRETCHES, _LEAST_AUTOMATIC_BYTES)
    if len(data) > window * WINDOW_LIMIT:
        raise TbenchError(f"{file}: --window {window} gives more stretches than the limit of {WINDOW_LIMIT:,}.")
    # The last stretch takes the remainder, unless that is long enough to stand alone.
    starts = range(window, len(data) - max(window // 2, SMALLEST_BYTES), window)
    edges = [0, *(_next_break(data, start) for start in starts), len(data)]
    stretches = [_passage(data[start:end].decode(), pretext, (start, end), least=1) for start, end in pairwise(edges)]
    return Question(file, whole, stretches)


def _passage(text: str, pretext: Pretext, span: tuple[int, int], least: int = SMALLEST_BYTES) -> Passage:
    tidy = normalise(text, pretext)
    if not (size := len(tidy.strip().encode())):
        return Passage(tidy, [], "it is empty", span)
    if size < least:
        return Passage(tidy, [], f"it is too short: {size} bytes, and at least {least} are needed", span)
    return Passage(tidy, [case.text for case in segment([Work("", "", None, tidy)], pretext)[0]], None, span)


def _next_break(data: bytes, place: int) -> int:
    """The next blank, or in a script that has none the next character."""
    found = _BLANK.search(data, place, place + _LONGEST_WORD_BYTES) or _CHARACTER.search(data, place)
    return found.start() if found else len(data)


def roughly(length: int) -> int:
    """Texts of nearly one length are given the same, so that they can share one measurement."""
    return round(math.pow(_LENGTH_STEP, round(math.log(length, _LENGTH_STEP))))


def spread(items: int, most: int) -> list[int]:
    """At most so many places among the items, evenly spread."""
    taken = min(items, most)
    return [(2 * step + 1) * items // (2 * taken) for step in range(taken)]


BLOCK_CHARACTERS = 32
SHARE = 1 / 3
_NOT_LETTERS = (string.punctuation + string.whitespace).encode()


class Originals:
    def __init__(self, questions: Sequence[Question]) -> None:
        letters = {each: _letters(each.whole.text) for each in questions}
        self._equal = set(filter(None, letters.values()))
        self._long = [
            (len(text), np.sort(_hashes(text, step=1)))
            for each, text in letters.items()
            if each.whole.cases and len(text) >= BLOCK_CHARACTERS
        ]

    def are_copied_by(self, text: str) -> bool:
        """Whether this and a questioned text share much of the shorter one, whatever their punctuation."""
        letters = _letters(text)
        if letters in self._equal:
            return True
        blocks = np.unique(_hashes(letters, step=BLOCK_CHARACTERS))
        for length, hashes in self._long:
            shared = np.count_nonzero(hashes.take(np.searchsorted(hashes, blocks), mode="clip") == blocks)
            if shared and shared * BLOCK_CHARACTERS >= SHARE * min(length, len(letters)):
                return True
        return False


def _letters(text: str) -> str:
    return text.lower().encode().translate(None, _NOT_LETTERS).decode()


def _hashes(letters: str, step: int) -> NDArray[np.uint64]:
    """Of the block that begins at each `step`th character."""
    codes = np.frombuffer(letters.encode("utf-32-le"), np.uint32)
    hashes = np.zeros(len(range(0, len(codes) - BLOCK_CHARACTERS + 1, step)), np.uint64)
    for offset in range(BLOCK_CHARACTERS):
        hashes *= np.uint64(0x9E3779B97F4A7C15)
        hashes += codes[offset::step][: len(hashes)]
    return hashes


NO_CANDIDATES = ("unknown", "questioned", "disputed")
PARTS = 3


class Candidates(Struct, frozen=True):
    """The `lone` ones have a single work. If too few have more, those works are `in_parts` that stand in for works."""

    design: Design
    lone: list[str]
    in_parts: bool

    @property
    def cautions(self) -> list[str]:
        if self.design.setting.train_works == 1:
            return ["Caution: with one training work a candidate, a stranger can't be told from any of them."]
        if not self.lone:
            return []
        subject = (
            f"Caution: there is only one known work by {first_few(self.lone)}, so its subject may pass for style, "
            "and a stranger can't be told from that hand."
        )
        if self.in_parts:
            return [f"{subject} Parts of one work were tested against each other, so the accuracy is too high."]
        return [f"{subject} It could not be held out, so the accuracy says nothing of texts by that hand."]


def choose_candidates(known: Problem, questions: Sequence[Question], setting: Setting) -> Candidates:
    """`known` has normalised works. Unless the setting says otherwise, they are dealt to folds, and not joined."""
    works = _without_questioned(known, questions)
    groups = WorkGroups(works, find_copies(works))
    in_parts = len(groups.sizes) < 2
    if in_parts:
        works = [
            part for work in whole_works(works) for part in (_parts(work) if work.label in groups.untested else [work])
        ]
    if not setting.protocol and not setting.dev:
        setting = replace(setting, protocol="k-fold")
    design = make_design(replace(known, works=tuple(works)), replace(setting, join=bool(setting.join)))
    candidates = Candidates(design, groups.untested, in_parts)
    for notice in design.notices + (candidates.cautions if in_parts else []):
        notify(f"{known.info.name}: {notice}")
    return candidates


def whole_works(works: Sequence[Work]) -> list[Work]:
    """A table may give a work in several rows."""
    rows: dict[tuple[str, str], list[Work]] = {}
    for work in works:
        rows.setdefault((work.name, work.label), []).append(work)
    return [replace(each[0], text="\n".join(row.text for row in each)) for each in rows.values()]


def _without_questioned(known: Problem, questions: Sequence[Question]) -> list[Work]:
    name, originals = known.info.name, Originals(questions)
    labels = list(names_by_class(known.scored_works))
    unnamed = [label for label in labels if label.casefold() in NO_CANDIDATES]
    works = [work for work in known.scored_works if work.label not in unnamed]
    copies = dict.fromkeys(work.name for work in whole_works(works) if originals.are_copied_by(work.text))
    works = [work for work in works if work.name not in copies]
    left = list(names_by_class(works))
    if copies:
        notify(
            f"{name}: not training on {counted(len(copies), 'work')} with questioned text: {first_few(list(copies))}."
        )
    for label in labels:
        if label not in left:
            cause = "its name says that the author is not known" if label in unnamed else "all its works are questioned"
            notify(f"{name}: '{label}' is no candidate, because {cause}.")
    if len(left) < 2:
        found = f"only '{left[0]}'" if left else "none"
        raise TbenchError(f"{name}: attribution needs at least two candidates, and this has {found}. Add known works.")
    return works


def _parts(work: Work) -> list[Work]:
    edges = [len(work.text) * part // PARTS for part in range(PARTS + 1)]
    return [
        replace(work, name=f"{work.name}, part {number}", text=work.text[start:end])
        for number, (start, end) in enumerate(pairwise(edges), 1)
    ]
