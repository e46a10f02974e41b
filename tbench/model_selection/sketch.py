"""A small sketch of a problem's texts, from which a report can tell whether two problems share most of them.

It is a one-permutation MinHash that keeps one byte for each bin. Each work is hashed, the hashes are divided among the
bins, and the least in each bin gives its byte. No text can be recovered from it, nor a guess at one confirmed, since a
wrong guess matches a byte once in 255 times.
"""

import zlib
from collections.abc import Iterable
from math import comb

import numpy as np

from tbench.model import Sketch
from tbench.pretext import plain_characters

_BINS = 256
_BYTE_VALUES = 255  # The byte 0 stands for an empty bin.
_MOST_BYTES = 20_000  # A long work is known by its opening, which must be longer than any common header.
_MOST_BY_CHANCE = 1e-5
_IGNORED = bytes(code for code in range(128) if not chr(code).isalnum())


def make_sketch(texts: Iterable[str]) -> Sketch:
    """Return the sketch of these texts. Their order, letter case, spacing and typography make no difference."""
    hashes = np.fromiter(map(_checksum, texts), np.uint64)
    for multiplier in (0xBF58476D1CE4E5B9, 0x94D049BB133111EB):  # The CRCs of similar texts are related until mixed.
        hashes = hashes * np.uint64(multiplier)
        hashes ^= hashes >> np.uint64(31)
    hashes.sort()
    bins, first_places = np.unique(hashes >> np.uint64(56), return_index=True)
    signature = np.zeros(_BINS, np.uint8)
    signature[bins] = hashes[first_places] % _BYTE_VALUES + 1
    repeats = np.count_nonzero(hashes[1:] == hashes[:-1])
    return Sketch(len(hashes) - int(repeats), signature.tobytes())


def _checksum(text: str) -> int:
    """Return a checksum of the text's letters and digits, which is the same before and after PRETEXT."""
    opening = text[: 3 * _MOST_BYTES]
    if not opening.isascii():
        opening = plain_characters(opening)
    return zlib.crc32(opening.casefold().encode().translate(None, _IGNORED)[:_MOST_BYTES])


def share_most_texts(one: Sketch, other: Sketch) -> bool:
    """Return whether more than half of the smaller problem's texts are estimated to be in the other.

    The matching bins must also be too many for chance, so a sample of less than about a thirtieth goes unnoticed.
    """
    first, second = (np.frombuffer(each.signature, np.uint8) for each in (one, other))
    in_both = (first > 0) & (second > 0)
    matches = int(np.count_nonzero(in_both & (first == second)))
    if comb(int(in_both.sum()), matches) / _BYTE_VALUES**matches > _MOST_BY_CHANCE:
        return False
    jaccard = matches / int(np.count_nonzero(first | second))
    shared = jaccard / (1 + jaccard) * (one.texts + other.texts)
    return shared > min(one.texts, other.texts) / 2
