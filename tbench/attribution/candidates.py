"""Choose the candidates, the impostors and the works of each, which never include a questioned text."""

import re
import string
import unicodedata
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
            return ["Caution: with one training work a candidate, its subject may pass for style."]
        if not self.with_one_work:
            return []
        caution = (
            f"Caution: there is only one known work by {first_few(self.with_one_work)}, so its subject may pass for "
            "style."
        )
        if self.cut_into_parts:
            return [f"{caution} Parts of one work were tested against each other, so the accuracy is too high."]
        return [f"{caution} It could not be held out, so the accuracy says nothing of texts by that hand."]


def choose_candidates(known: Problem, setting: Setting) -> Candidates:
    """Plan the cross-validation of a problem that has only the works of `known_works`.

    Unless the setting says otherwise, the works are cross-validated in k folds, and no case spans two of them.
    """
    works = list(known.works)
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


def known_works(known: Problem, questioned: Sequence[QuestionedText], needs_two: bool) -> list[Work]:
    """Return the works that have a named author and no questioned text, with a notice of what is left out."""
    name, detector = known.info.name, _detector_of(questioned)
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
    if not left:
        raise TbenchError(f"{name}: attribution needs a candidate, and this has none. Add known works.")
    if len(left) == 1 and needs_two:
        raise TbenchError(
            f"{name}: a ranking needs at least two candidates, and this has only '{left[0]}'. Add known works by "
            "another, or give --impostors to ask whether this one wrote the text."
        )
    return works


def choose_impostors(problem: Problem, known: Sequence[Work], questioned: Sequence[QuestionedText]) -> list[Work]:
    """Return the impostors' works, with a notice of what is left out.

    An impostor is taken for a candidate if the one's name holds the other's, or if they share a work.
    """
    name, works = problem.info.name, whole_works(problem.scored_works)
    works = [work for work in works if work.label.casefold() not in UNKNOWN_AUTHOR_LABELS]
    candidates = [_parts_of_name(label) for label in names_by_class(known)]
    same = {
        label
        for label in names_by_class(works)
        if any((parts := _parts_of_name(label)) <= each or each <= parts for each in candidates)
    }
    of_known, of_questioned = _CopyDetector([work.text for work in whole_works(known)]), _detector_of(questioned)
    same |= {work.label for work in works if work.label not in same and of_known.is_copy(work.text)}
    works = [work for work in works if work.label not in same]
    copies = dict.fromkeys(work.name for work in works if of_questioned.is_copy(work.text))
    if same:
        notify(
            f"{name}: leaving out {counted(len(same), 'impostor')} with a candidate's name or work: "
            f"{first_few(sorted(same))}."
        )
    if copies:
        notify(f"{name}: leaving out {counted(len(copies), 'work')} with questioned text: {first_few(list(copies))}.")
    return [work for work in works if work.name not in copies]


def _parts_of_name(label: str) -> set[str]:
    """Return the words of a name, so that "Brontë, Anne", "anne-bronte" and "AnneBronte" are alike."""
    plain = "".join(sign for sign in unicodedata.normalize("NFKD", label) if not unicodedata.combining(sign))
    return set(re.findall(r"[^\W_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", plain).casefold())) or {label}


def _parts(work: Work) -> list[Work]:
    edges = [len(work.text) * part // _PARTS_OF_A_SINGLE_WORK for part in range(_PARTS_OF_A_SINGLE_WORK + 1)]
    return [
        replace(work, name=f"{work.name}, part {number}", text=work.text[start:end])
        for number, (start, end) in enumerate(pairwise(edges), 1)
    ]


class _CopyDetector:
    """Recognises a text that is a copy of one of some others, holds one, or is held in one.

    Only those others are hashed at every character. The text to test is hashed block by block, for speed. `fragments`
    are too short to be looked for within a text, so they must match it whole.
    """

    def __init__(self, texts: Sequence[str], fragments: Sequence[str] = ()) -> None:
        letters = [_letters(text) for text in texts]
        self._texts = {*letters, *map(_letters, fragments)} - {""}
        self._lengths = np.array([len(text) for text in letters], int)
        hashes = [np.unique(block_hashes(text, _BLOCK_CHARACTERS, step=1)) for text in letters]
        merged = np.concatenate([np.empty(0, np.uint64), *hashes])
        order = np.argsort(merged, kind="stable")
        self._hashes, self._owners = merged[order], np.repeat(range(len(hashes)), list(map(len, hashes)))[order]

    def is_copy(self, text: str) -> bool:
        """Return whether this text and one of the others share much of the shorter, whatever their punctuation."""
        letters = _letters(text)
        if letters in self._texts:
            return True
        blocks = np.unique(block_hashes(letters, _BLOCK_CHARACTERS, step=_BLOCK_CHARACTERS))
        starts, ends = (np.searchsorted(self._hashes, blocks, side) for side in ("left", "right"))
        found = [self._owners[start:end] for start, end in zip(starts[starts < ends], ends[starts < ends], strict=True)]
        if not found:
            return False
        owners, shared = np.unique(np.concatenate(found), return_counts=True)
        return bool(np.any(shared * _BLOCK_CHARACTERS >= _COPY_SHARE * np.minimum(self._lengths[owners], len(letters))))


def _detector_of(questioned: Sequence[QuestionedText]) -> _CopyDetector:
    texts = [each.whole for each in questioned]
    return _CopyDetector([each.text for each in texts if each.cases], [each.text for each in texts if not each.cases])


def _letters(text: str) -> str:
    return text.lower().encode().translate(None, _NOT_LETTERS).decode()


def block_hashes(text: str, size: int, step: int) -> NDArray[np.uint64]:
    """Return the hash of the `size` characters that begin at every `step`th character."""
    codes = np.frombuffer(text.encode("utf-32-le"), np.uint32)
    hashes = np.zeros(len(range(0, len(codes) - size + 1, step)), np.uint64)
    for offset in range(size):
        hashes *= np.uint64(0x9E3779B97F4A7C15)
        hashes += codes[offset::step][: len(hashes)]
    return hashes
