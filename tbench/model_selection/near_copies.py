"""Find the works that share most of their text, such as two editions of a book, or a story and its collection.

Works are compared by their shingles, which are the runs of five consecutive words (Broder, 1997). Case, accents,
punctuation and line breaks don't count. A large corpus is compared by a sample of its shingles, chosen by their hashes,
so that a shingle is sampled either in every work that holds it or in none.
"""

import re
import unicodedata
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from tbench.model import Problem, Work
from tbench.model_selection.duplicates import unwrapped

Hashes = NDArray[np.uint64]
Integers = NDArray[np.intp]

# A changed word breaks five shingles, so editions that differ in one word of ten still share more than half of theirs.
_SHINGLE_WORDS = 5
_LEAST_SHARED_SHINGLES = 12
# A shingle is boilerplate if more works hold it than a book has editions. So it is if a few works hold it, and these
# are of several classes or are nearly all of one.
_MOST_EDITIONS, _FEW_WORKS, _NEARLY_ALL = 20, 4, 0.8
_UNSAMPLED_CHARACTERS, _SPARSEST_SAMPLE = 5_000_000, 8
_BATCH_CHARACTERS = 250_000
# The low bits of a shingle's hash decide whether it is sampled, and then give way to the number of its work.
_WORK_BITS = 24
_WORK_MASK = np.uint64(2**_WORK_BITS - 1)

# These scripts put no blanks between words. One in so many of their characters is taken to begin a word, which makes
# their words about as distinctive as those of other scripts.
_CHARACTERS_A_WORD = (
    (re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]"), 4),  # Thai, Lao, Burmese and Khmer
    (re.compile("[\u3041-\u30ff]"), 2),  # Kana
    (re.compile("[\u3400-\u9fff\U00020000-\U0003ffff]"), 1),  # Han
)
# The lowest two bits of a character's value give its kind. Blanks and punctuation have the value 0.
_SPACED, _BEGINS_A_WORD, _CONTINUES_A_WORD = 1, 2, 3
_NOT_YET_SEEN = 4


def find_near_copies(problem: Problem) -> tuple[tuple[str, str], ...]:
    """Return each pair of works that are not the same, but share more than half of the shorter one's shingles."""
    works = problem.scored_works
    if problem.has_single_rows:
        if len({work.name for work in works}) == len(works):
            return ()
        rows = Counter(work.name for work in works)
        works = [work for work in works if rows[work.name] > 1]
    by_name: dict[str, list[Work]] = {}
    for work in works:
        by_name.setdefault(work.name, []).append(work)
    if len(by_name) < 2:
        return ()
    names, texts = list(by_name), [[row.text for row in rows] for rows in by_name.values()]
    classes = np.unique([rows[0].label for rows in by_name.values()], return_inverse=True)[1]
    shingles, holders = _without_boilerplate(*_sampled_shingles(texts), classes)
    return tuple(
        (names[one], names[other])
        for one, other in _overlapping_pairs(shingles, holders, len(names))
        if unwrapped("\n".join(texts[one])) != unwrapped("\n".join(texts[other]))
    )


def shingle_hashes(words: NDArray[np.uint32], length: int) -> Hashes:
    """Return the hash of the shingle of this length that begins at each word. The words are given as numbers."""
    hashes = np.zeros(max(len(words) - length + 1, 0), np.uint64)
    for offset in range(length):
        hashes += words[offset : offset + len(hashes)]
        hashes *= np.uint64(0x9E3779B97F4A7C15)
        hashes ^= hashes >> np.uint64(29)
    return hashes


def _sampled_shingles(texts: Sequence[Sequence[str]]) -> tuple[Hashes, Integers]:
    """Return the sampled shingles in sorted order, once for each work that holds one, and those works' numbers."""
    size = sum(len(text) for rows in texts for text in rows)
    one_in = min(2 ** (size // _UNSAMPLED_CHARACTERS).bit_length(), _SPARSEST_SAMPLE)
    splitter, found = _WordSplitter(), []
    for numbers, pieces in _batches(texts):
        words, starts = splitter.split(" ".join(pieces))
        hashes = shingle_hashes(words, _SHINGLE_WORDS)
        sampled = np.flatnonzero(hashes & np.uint64(one_in - 1) == 0)
        ends = np.cumsum([len(piece) + 1 for piece in pieces])
        piece_of = np.searchsorted(ends, starts[sampled], side="right")
        is_within_piece = starts[sampled + _SHINGLE_WORDS - 1] < ends[piece_of]
        found.append((hashes[sampled] & ~_WORK_MASK | np.array(numbers, np.uint64)[piece_of])[is_within_piece])
    keys = np.concatenate(found)
    keys.sort()
    keys = keys[_begins_a_run(keys)]
    return keys >> np.uint64(_WORK_BITS), (keys & _WORK_MASK).astype(np.intp)


def _batches(texts: Sequence[Sequence[str]]) -> Iterator[tuple[list[int], list[str]]]:
    """Yield pieces of the works with the works' numbers, in batches that keep the arrays small."""
    numbers: list[int] = []
    pieces: list[str] = []
    size = 0
    for number, rows in enumerate(texts):
        text = " ".join(rows)
        for start in range(0, len(text), _BATCH_CHARACTERS):
            if size >= _BATCH_CHARACTERS:
                yield numbers, pieces
                numbers, pieces, size = [], [], 0
            numbers.append(number)
            pieces.append(text[start : start + _BATCH_CHARACTERS])
            size += len(pieces[-1])
    yield numbers, pieces


class _WordSplitter:
    """Split text of any script into words, each of which is the sum of its characters' values.

    It works on arrays, since a regular expression would take several times as long as reading the texts.
    """

    def __init__(self) -> None:
        self._values = np.full(0x110000, _NOT_YET_SEEN, np.uint32)

    def split(self, text: str) -> tuple[NDArray[np.uint32], Integers]:
        """Return the number of each word, and the place where it starts."""
        codes = np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32)
        values = self._values.take(codes)
        if unseen := np.unique(codes[values == _NOT_YET_SEEN]).tolist():
            self._values[unseen] = [_value_of(chr(code)) for code in unseen]
            values = self._values.take(codes)
        kinds = values.astype(np.uint8) & 3
        starts = np.flatnonzero((kinds == _BEGINS_A_WORD) | ((kinds == _SPACED) & _begins_a_run(kinds)))
        return np.add.reduceat(values, starts, dtype=np.uint32), starts


def _value_of(character: str) -> int:
    """Return a hash of the character without its case and accents, with its kind in the lowest bits."""
    if unicodedata.category(character)[0] not in "LMN":
        return 0
    plain = unicodedata.normalize("NFKD", character.casefold())[0]
    value = zlib.crc32(plain.encode()) * 0x9E3779B97F4A7C15 >> 32 & 0xFFFFFFFF
    for script, length in _CHARACTERS_A_WORD:
        if script.match(character):
            return value & ~3 | (_CONTINUES_A_WORD if value % length else _BEGINS_A_WORD)
    return value & ~3 | _SPACED


def _without_boilerplate(shingles: Hashes, holders: Integers, classes: Integers) -> tuple[Hashes, Integers]:
    """Leave out the shingles of licences, prefaces and the like, so that only a work's own text is compared."""
    starts = np.flatnonzero(_begins_a_run(shingles))
    n_works = np.diff(starts, append=len(shingles))
    lowest, highest = (extreme.reduceat(classes[holders], starts) for extreme in (np.minimum, np.maximum))
    is_widespread = (lowest != highest) | (n_works >= _NEARLY_ALL * np.bincount(classes)[lowest])
    is_boilerplate = (n_works > _MOST_EDITIONS) | ((n_works >= _FEW_WORKS) & is_widespread)
    is_kept = np.repeat(~is_boilerplate, n_works)
    return shingles[is_kept], holders[is_kept]


def _overlapping_pairs(shingles: Hashes, holders: Integers, n_works: int) -> Iterator[tuple[int, int]]:
    """Yield the numbers of each two works that share more than half of the shorter one's shingles."""
    pairs, firsts = [], np.flatnonzero(shingles[1:] == shingles[:-1])
    for step in range(1, _MOST_EDITIONS):  # Each holder of a shingle is paired with each later one.
        firsts = firsts[firsts + step < len(shingles)]
        firsts = firsts[shingles[firsts + step] == shingles[firsts]]
        pairs.append(holders[firsts] * n_works + holders[firsts + step])
    distinct, shared = np.unique(np.concatenate(pairs), return_counts=True)
    one, other = np.divmod(distinct, n_works)
    sizes = np.bincount(holders, minlength=n_works)
    are_copies = (shared >= _LEAST_SHARED_SHINGLES) & (2 * shared > np.minimum(sizes[one], sizes[other]))
    yield from zip(one[are_copies].tolist(), other[are_copies].tolist(), strict=True)


def _begins_a_run(values: NDArray[np.integer]) -> NDArray[np.bool_]:
    """Return whether each value differs from the one before it."""
    differs = np.ones(len(values), bool)
    differs[1:] = values[1:] != values[:-1]
    return differs
