"""Choose the candidate authors, and the known works to train on, which never include a questioned text."""

import string
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray

from tbench.attribution.questioned import QuestionedText
from tbench.errors import TbenchError, counted, first_few
from tbench.model import Problem, Setting, Work, names_by_class
from tbench.model_selection.design import Design, make_design
from tbench.model_selection.duplicates import find_copies
from tbench.model_selection.groups import WorkGroups
from tbench.terminal import notify

UNKNOWN_AUTHOR_LABELS = ("unknown", "questioned", "disputed")
_PARTS_OF_A_SINGLE_WORK = 3
# A known work is a copy of a questioned text if blocks of this length cover this share of the shorter of the two.
_BLOCK_CHARACTERS, _COPY_SHARE = 32, 1 / 3
_NOT_LETTERS = (string.punctuation + string.whitespace).encode()


class Candidates(Struct, frozen=True):
    """The candidates' works, and how they are cross-validated.

    `with_one_work` names the candidates who have a single work. If fewer than two candidates have more, those works
    are `cut_into_parts`, and the parts stand in for works.
    """

    design: Design
    with_one_work: list[str]
    cut_into_parts: bool

    @property
    def cautions(self) -> list[str]:
        """Sentences that warn of verdicts which rest on a single work."""
        if self.design.setting.train_works == 1:
            return ["Caution: with one training work a candidate, a stranger can't be told from any of them."]
        if not self.with_one_work:
            return []
        caution = (
            f"Caution: there is only one known work by {first_few(self.with_one_work)}, so its subject may pass for "
            "style, and a stranger can't be told from that hand."
        )
        if self.cut_into_parts:
            return [f"{caution} Parts of one work were tested against each other, so the accuracy is too high."]
        return [f"{caution} It could not be held out, so the accuracy says nothing of texts by that hand."]


def choose_candidates(known: Problem, questioned: Sequence[QuestionedText], setting: Setting) -> Candidates:
    """Choose the candidates among a problem's classes. Its works must be normalised already.

    Unless the setting says otherwise, the works are cross-validated in k folds, and no case spans two of them.
    """
    works = _candidates_works(known, questioned)
    groups = WorkGroups(works, find_copies(works, known.near_copies))
    cut_into_parts = len(groups.sizes) < 2
    if cut_into_parts:
        works = [
            part for work in whole_works(works) for part in (_parts(work) if work.label in groups.untested else [work])
        ]
    if not setting.protocol and not setting.dev:
        setting = replace(setting, protocol="k-fold")
    design = make_design(replace(known, works=tuple(works)), replace(setting, join=bool(setting.join)))
    candidates = Candidates(design, groups.untested, cut_into_parts)
    for notice in design.notices + (candidates.cautions if cut_into_parts else []):
        notify(f"{known.info.name}: {notice}")
    return candidates


def whole_works(works: Sequence[Work]) -> list[Work]:
    """Join the rows of each work, since a table may give a work in several."""
    rows: dict[tuple[str, str], list[Work]] = {}
    for work in works:
        rows.setdefault((work.name, work.label), []).append(work)
    return [replace(each[0], text="\n".join(row.text for row in each)) for each in rows.values()]


def _candidates_works(known: Problem, questioned: Sequence[QuestionedText]) -> list[Work]:
    """Return the works that have a named author and no questioned text, with a notice of what is left out."""
    name, detector = known.info.name, _CopyDetector(questioned)
    labels = list(names_by_class(known.scored_works))
    unnamed = [label for label in labels if label.casefold() in UNKNOWN_AUTHOR_LABELS]
    works = [work for work in known.scored_works if work.label not in unnamed]
    copies = dict.fromkeys(work.name for work in whole_works(works) if detector.is_copy(work.text))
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
    edges = [len(work.text) * part // _PARTS_OF_A_SINGLE_WORK for part in range(_PARTS_OF_A_SINGLE_WORK + 1)]
    return [
        replace(work, name=f"{work.name}, part {number}", text=work.text[start:end])
        for number, (start, end) in enumerate(pairwise(edges), 1)
    ]


class _CopyDetector:
    """Recognises a known work that is a copy of a questioned text, holds one, or is held in one.

    Only the questioned texts are hashed at every character. A known work is hashed block by block, for speed.
    """

    def __init__(self, questioned: Sequence[QuestionedText]) -> None:
        letters = {each: _letters(each.whole.text) for each in questioned}
        self._texts = {text for text in letters.values() if text}
        self._lengths_and_hashes = [
            (len(text), np.sort(_block_hashes(text, step=1)))
            for each, text in letters.items()
            if each.whole.cases and len(text) >= _BLOCK_CHARACTERS
        ]

    def is_copy(self, text: str) -> bool:
        """Return whether this text and a questioned one share much of the shorter, whatever their punctuation."""
        letters = _letters(text)
        if letters in self._texts:
            return True
        blocks = np.unique(_block_hashes(letters, step=_BLOCK_CHARACTERS))
        for length, hashes in self._lengths_and_hashes:
            shared = np.count_nonzero(hashes.take(np.searchsorted(hashes, blocks), mode="clip") == blocks)
            if shared and shared * _BLOCK_CHARACTERS >= _COPY_SHARE * min(length, len(letters)):
                return True
        return False


def _letters(text: str) -> str:
    return text.lower().encode().translate(None, _NOT_LETTERS).decode()


def _block_hashes(letters: str, step: int) -> NDArray[np.uint64]:
    """Return the hash of the block that begins at every `step`th character."""
    codes = np.frombuffer(letters.encode("utf-32-le"), np.uint32)
    hashes = np.zeros(len(range(0, len(codes) - _BLOCK_CHARACTERS + 1, step)), np.uint64)
    for offset in range(_BLOCK_CHARACTERS):
        hashes *= np.uint64(0x9E3779B97F4A7C15)
        hashes += codes[offset::step][: len(hashes)]
    return hashes
