"""Find text that stands in more than one work, however it was wrapped, cased or punctuated.

Passages are compared by their shingles, which are the runs of eight consecutive words.
"""

from collections.abc import Iterator

import numpy as np

from tbench.audit.corpus import SPLIT_NAMES, Corpus, Finding, Integers
from tbench.errors import first_few
from tbench.model_selection.duplicates import STOCK_PHRASE_BYTES
from tbench.model_selection.near_copies import shingle_hashes

_SHINGLE_WORDS = 8
# Two works are near duplicates if they share this part of the shorter one's shingles, or one passage of this length.
_NEAR_DUPLICATE_SHARE, _NEAR_DUPLICATE_WORDS = 0.5, 60
# A passage is boilerplate if it has this length, and stands in this share of a class's works and in three at least.
_BOILERPLATE_WORDS, _BOILERPLATE_SHARE, _BOILERPLATE_WORKS = 10, 0.8, 3
# Each work with a shingle is paired with only the next few, or a shingle in every work would make the cost quadratic.
_NEIGHBOURS = 8


class SharedShingles:
    """The shingles that two or more works hold.

    `hashes`, `works` and `positions` are parallel arrays, sorted by hash, with an entry for a shingle's first place in
    each work that holds it. `totals` counts each work's distinct shingles, shared or not.
    """

    def __init__(self, corpus: Corpus) -> None:
        distinct = [np.unique(shingle_hashes(words, _SHINGLE_WORDS), return_index=True) for words in corpus.words]
        self.totals = np.array([len(hashes) for hashes, _ in distinct])
        everything = np.sort(np.concatenate([hashes for hashes, _ in distinct]))
        # The largest number is added so that every search ends inside the array.
        repeated = np.append(everything[1:][everything[1:] == everything[:-1]], np.iinfo(np.uint64).max)
        shared_hashes, shared_positions = [], []
        for hashes, positions in distinct:
            is_shared = repeated[np.searchsorted(repeated, hashes)] == hashes
            shared_hashes.append(hashes[is_shared])
            shared_positions.append(positions[is_shared])
        hashes = np.concatenate(shared_hashes)
        order = np.argsort(hashes, kind="stable")
        self.hashes = hashes[order]
        self.works = np.repeat(np.arange(len(distinct)), [len(each) for each in shared_hashes])[order]
        self.positions = np.concatenate(shared_positions)[order]


def duplicates(corpus: Corpus) -> Iterator[Finding]:
    """Report works that have one name, or the same words, and could be both trained on and tested."""
    by_name: dict[str, list[int]] = {}
    by_words: dict[bytes, list[int]] = {}
    for index, (work, words) in enumerate(zip(corpus.works, corpus.words, strict=True)):
        by_name.setdefault(work.name, []).append(index)
        if len(words) and len(work.text.encode()) > STOCK_PHRASE_BYTES:
            by_words.setdefault(words.tobytes(), []).append(index)
    for name, works in by_name.items():
        if any(corpus.can_leak_between(works[0], other) for other in works[1:]):
            yield Finding("duplicate", [name], f"The work {name} is on both sides of the split.")
    for works in by_words.values():
        if any(corpus.can_leak_between(works[0], other) for other in works[1:]):
            names = corpus.names(works)
            splits = {corpus.works[index].split for index in works} if corpus.is_split else set()
            where = " and in ".join(name for split, name in SPLIT_NAMES.items() if split in splits)
            message = f"These are the same text, in {where or 'more than one work'}: {first_few(names)}."
            yield Finding("duplicate", names, message)


def near_duplicates(corpus: Corpus, shingles: SharedShingles) -> Iterator[Finding]:
    """Report pairs of works that are not the same, but share much of their text or one long passage."""
    for one, other, shared, longest in _overlapping_pairs(shingles):
        share = shared / min(shingles.totals[one], shingles.totals[other])
        if share < _NEAR_DUPLICATE_SHARE and longest < _NEAR_DUPLICATE_WORDS:
            continue
        if corpus.can_leak_between(one, other) and not np.array_equal(corpus.words[one], corpus.words[other]):
            names = corpus.names([one, other])
            message = f"share {share:.0%} of the shorter text, with a passage of about {longest:,} words."
            yield Finding("near-duplicate", names, f"{' and '.join(names)} {message}")


def repeated_passages(corpus: Corpus, shingles: SharedShingles) -> Iterator[Finding]:
    """Report a passage that nearly every work of a class holds, such as a header, a footer or a licence."""
    labels = sorted(corpus.class_sizes)
    needed = np.array([max(_BOILERPLATE_WORKS, _BOILERPLATE_SHARE * corpus.class_sizes[label]) for label in labels])
    classes = np.searchsorted(labels, [work.label for work in corpus.works])[shingles.works]
    shingle_numbers = np.cumsum(np.diff(shingles.hashes, prepend=shingles.hashes[:1]) != 0)
    # Count the works for each pair of a shingle and a class.
    _, pairs, counts = np.unique(shingle_numbers * len(labels) + classes, return_inverse=True, return_counts=True)
    is_common = counts[pairs] >= needed[classes]

    min_length = _BOILERPLATE_WORDS * (2 if corpus.is_unspaced else 1)  # A character is about half a word.
    by_label: dict[str, list[tuple[int, int]]] = {}
    for work, _, start, length in _longest_passages(shingles.works[is_common], shingles.positions[is_common], 1):
        if length >= min_length:
            by_label.setdefault(corpus.works[work].label, []).append((work, start))
    for label, passages in by_label.items():
        if len(passages) >= needed[labels.index(label)]:
            work, start = passages[0]
            opening = corpus.spell(corpus.words[work][start : start + _BOILERPLATE_WORDS])
            names = corpus.names(work for work, _ in passages)
            message = f'"{opening}" recurs in {len(names)} works of {label}: {first_few(names)}.'
            yield Finding("boilerplate", names, message)


def _overlapping_pairs(shingles: SharedShingles) -> Iterator[tuple[int, int, int, int]]:
    """Yield two works, how many shingles they share, and the length in words of their longest common passage."""
    n_works = len(shingles.totals)
    pairs, positions = [], []
    for step in range(1, _NEIGHBOURS + 1):
        firsts = np.flatnonzero(shingles.hashes[step:] == shingles.hashes[:-step])
        pairs.append(shingles.works[firsts] * n_works + shingles.works[firsts + step])
        positions.append(shingles.positions[firsts])
    # A changed word breaks eight shingles, and such a gap doesn't end a passage.
    max_step = _SHINGLE_WORDS + 1
    for pair, shared, _, longest in _longest_passages(np.concatenate(pairs), np.concatenate(positions), max_step):
        yield *divmod(pair, n_works), shared, longest


def _longest_passages(keys: Integers, positions: Integers, max_step: int) -> Iterator[tuple[int, int, int, int]]:
    """Yield each key, its number of shingles, and the start and the length in words of its longest passage.

    A key stands for a work or a pair of works. A passage is a run of its shingles, each of which begins no more than
    `max_step` words after the last.
    """
    if not len(keys):
        return
    order = np.lexsort((positions, keys))
    keys, positions = keys[order], positions[order]
    firsts = np.flatnonzero(np.append(True, (np.diff(keys) != 0) | (np.diff(positions) > max_step)))
    lasts = np.append(firsts[1:], len(positions)) - 1
    starts, lengths = positions[firsts], positions[lasts] - positions[firsts] + _SHINGLE_WORDS
    longest_first = np.lexsort((-lengths, keys[firsts]))
    distinct, counts = np.unique(keys, return_counts=True)
    best = longest_first[np.searchsorted(keys[firsts], distinct)]
    yield from zip(distinct.tolist(), counts.tolist(), starts[best].tolist(), lengths[best].tolist(), strict=True)
