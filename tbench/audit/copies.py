"""Text that stands in more than one work, however it was wrapped, cased or punctuated."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from tbench.audit.corpus import SIDES, Corpus, Finding
from tbench.errors import first_few
from tbench.model_selection.duplicates import STOCK_PHRASE_BYTES

SHINGLE_WORDS = 8
SHARE = 0.5
PASSAGE_WORDS = 60
BOILERPLATE_WORDS = 10
BOILERPLATE_SHARE = 0.8
# A shingle's holders are paired with only the next few, or one that is in every work would make the cost quadratic.
_NEIGHBOURS = 8

Integers = NDArray[np.int64]


class Shingles:
    """Every run of eight words that two or more works hold, with its first place in each, sorted by run."""

    def __init__(self, corpus: Corpus) -> None:
        firsts = [np.unique(_hashes(words), return_index=True) for words in corpus.words]
        self.sizes = np.array([len(hashes) for hashes, _ in firsts])
        everything = np.sort(np.concatenate([hashes for hashes, _ in firsts]))
        repeated = np.append(everything[1:][everything[1:] == everything[:-1]], np.iinfo(np.uint64).max)
        shared = [repeated[np.searchsorted(repeated, hashes)] == hashes for hashes, _ in firsts]
        hashes, places = (
            np.concatenate([each[i][kept] for each, kept in zip(firsts, shared, strict=True)]) for i in (0, 1)
        )
        works = np.repeat(np.arange(len(firsts)), [int(kept.sum()) for kept in shared])
        order = np.argsort(hashes, kind="stable")
        self.hashes, self.works, self.places = hashes[order], works[order], places[order]


def _hashes(words: NDArray[np.uint32]) -> NDArray[np.uint64]:
    hashes = np.zeros(max(len(words) - SHINGLE_WORDS + 1, 0), np.uint64)
    for offset in range(SHINGLE_WORDS):
        hashes += words[offset : offset + len(hashes)]
        hashes *= np.uint64(0x9E3779B97F4A7C15)
        hashes ^= hashes >> np.uint64(29)
    return hashes


def duplicates(corpus: Corpus, shingles: Shingles) -> Iterator[Finding]:
    alike: dict[bytes, list[int]] = {}
    by_name: dict[str, list[int]] = {}
    for place, (work, words) in enumerate(zip(corpus.works, corpus.words, strict=True)):
        by_name.setdefault(work.name, []).append(place)
        if len(words) and len(work.text.encode()) > STOCK_PHRASE_BYTES:
            alike.setdefault(words.tobytes(), []).append(place)
    for name, places in by_name.items():
        if len(places) > 1:
            yield Finding("duplicate", [name], f"The work {name} is on both sides of the split, or has two labels.")
    for places in alike.values():
        if any(corpus.can_be_apart(places[0], other) for other in places[1:]):
            names = corpus.names(places)
            sides = {corpus.works[place].split for place in places}
            where = " and in ".join(name for side, name in SIDES.items() if side in sides) if corpus.is_split else ""
            message = f"These are the same text, in {where or 'more than one work'}: {first_few(names)}."
            yield Finding("duplicate", names, message)

    for one, other, shared, longest in _overlaps(shingles, len(corpus.works)):
        share = shared / min(shingles.sizes[one], shingles.sizes[other])
        is_close = share >= SHARE or longest >= PASSAGE_WORDS
        if is_close and corpus.can_be_apart(one, other) and not np.array_equal(corpus.words[one], corpus.words[other]):
            names = corpus.names([one, other])
            message = f"share {share:.0%} of the shorter text, with a passage of about {longest:,} words."
            yield Finding("near-duplicate", names, f"{' and '.join(names)} {message}")


def _overlaps(shingles: Shingles, works: int) -> Iterator[tuple[int, int, int, int]]:
    """Two works, how many shingles they share, and the words in their longest common passage."""
    pairs, places = [], []
    for step in range(1, _NEIGHBOURS + 1):
        firsts = np.flatnonzero(shingles.hashes[step:] == shingles.hashes[:-step])
        pairs.append(shingles.works[firsts] * works + shingles.works[firsts + step])
        places.append(shingles.places[firsts])
    # A changed word breaks eight shingles, and such a gap doesn't end a passage.
    for pair, shared, _, longest in _passages(np.concatenate(pairs), np.concatenate(places), SHINGLE_WORDS + 1):
        yield *divmod(pair, works), shared, longest


def _passages(owners: Integers, places: Integers, gap: int) -> Iterator[tuple[int, int, int, int]]:
    """For each owner: its number of places, and the start and the words of its longest run of them."""
    if not len(owners):
        return
    order = np.lexsort((places, owners))
    owners, places = owners[order], places[order]
    starts = np.flatnonzero(np.append(True, (np.diff(owners) != 0) | (np.diff(places) > gap)))
    lengths = places[np.append(starts[1:], len(places)) - 1] - places[starts] + SHINGLE_WORDS
    longest_first = np.lexsort((-lengths, owners[starts]))
    distinct, counts = np.unique(owners, return_counts=True)
    best = longest_first[np.searchsorted(owners[starts], distinct)]
    yield from zip(
        distinct.tolist(), counts.tolist(), places[starts[best]].tolist(), lengths[best].tolist(), strict=True
    )


def repeated_passages(corpus: Corpus, shingles: Shingles) -> Iterator[Finding]:
    """A passage that nearly every work of a class holds is a header, a footer or a licence."""
    labels = sorted(corpus.class_sizes)
    classes = np.searchsorted(labels, [work.label for work in corpus.works])[shingles.works]
    runs = np.cumsum(np.diff(shingles.hashes, prepend=shingles.hashes[:1]) != 0)
    _, group, holders = np.unique(runs * len(labels) + classes, return_inverse=True, return_counts=True)
    needed = np.array([max(3, BOILERPLATE_SHARE * corpus.class_sizes[label]) for label in labels])
    common = holders[group] >= needed[classes]
    found: dict[str, list[tuple[int, int]]] = {}
    least = BOILERPLATE_WORDS * (2 if corpus.is_unspaced else 1)  # A character is about half a word.
    for work, _, start, length in _passages(shingles.works[common], shingles.places[common], 1):
        if length >= least:
            found.setdefault(corpus.works[work].label, []).append((work, start))
    spellings = list(corpus.numbers) if found else []
    for label, passages in found.items():
        if len(passages) >= needed[labels.index(label)]:
            work, start = passages[0]
            opening = " ".join(spellings[word] for word in corpus.words[work][start : start + BOILERPLATE_WORDS])
            names = corpus.names([work for work, _ in passages])
            yield Finding(
                "boilerplate", names, f'"{opening}" recurs in {len(names)} works of {label}: {first_few(names)}.'
            )
