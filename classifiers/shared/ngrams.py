"""Count n-grams of characters, words or any other symbols, and weight them by tf-idf.

The counting is vectorised and exact: nothing is hashed. An n-gram's number is looked up from the number of its first
n - 1 symbols and its last symbol, so the keys stay small however long the n-grams or large the alphabet. Zero stands
for no n-gram: one that was not seen in training, or that would reach across two texts.

SciPy is imported only where a sparse matrix is built, because the letter chains use this file and need none.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from .base import Floats, Integers

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Numbers = NDArray[np.int32]

_MAX_TABLE_SIZE = 1 << 22
# A batch of symbols, or a block of a matrix's cells, is small enough to stay in the processor's cache.
_BATCH_SYMBOLS = 1 << 16
_BLOCK_CELLS = 1 << 17


class Sequences(Struct, frozen=True):
    """Texts end to end as positive symbols, with a zero before each. Text i lies from starts[i] to starts[i + 1]."""

    symbols: NDArray[Any]
    starts: Integers

    def __len__(self) -> int:
        return len(self.starts) - 1

    def batches(self) -> Iterator["Sequences"]:
        """Yield runs of whole texts. Working on one run at a time keeps the temporary arrays small."""
        for starts in _runs(self.starts, _BATCH_SYMBOLS):
            yield Sequences(self.symbols[starts[0] : starts[-1]], starts - starts[0])


def encode_characters(texts: Sequence[str]) -> Sequences:
    """Return the texts with each character's code point, plus one, as its symbol."""
    starts = text_starts(texts)
    symbols = code_points(" ".join(["", *texts])) + 1
    symbols[starts[:-1]] = 0
    return Sequences(symbols, starts)


def text_starts(texts: Sequence[str]) -> Integers:
    """Return `Sequences.starts` for texts that have a symbol for each character."""
    lengths = np.array(list(map(len, texts)), np.intp)
    return np.concatenate([[0], np.cumsum(lengths + 1)])


def code_points(text: str) -> Numbers:
    """Return the Unicode code point of each character, even of a lone surrogate."""
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.int32)


class NgramCounter:
    """Turns texts into a sparse matrix of counts, with a column for each training n-gram and the shortest first."""

    def __init__(self, shortest: int, longest: int) -> None:
        self.shortest = shortest
        self.index = NgramIndex(longest)

    def fit_transform(self, sequences: Sequences) -> "csr_array":
        """Learn the n-grams of the training texts, and return their counts."""
        self.index.fit(sequences)
        return self.transform(sequences)

    def transform(self, sequences: Sequences) -> "csr_array":
        """Return a row of counts for each text. N-grams that were not seen in training are ignored."""
        return stack_rows(map(self._count, sequences.batches()), sum(self.index.sizes[self.shortest - 1 :]))

    def ngrams(self, columns: Integers) -> list[list[int]]:
        """Return the symbols of the n-gram in each of these columns."""
        found: list[list[int]] = [[]] * len(columns)
        first = 0
        for length, size in enumerate(self.index.sizes[self.shortest - 1 :], self.shortest):
            places = np.flatnonzero((first <= columns) & (columns < first + size))
            ngrams = self.index.symbols(length, columns[places] - first + 1)
            for place, ngram in zip(places.tolist(), ngrams.tolist(), strict=True):
                found[place] = ngram
            first += size
        return found

    def _count(self, sequences: Sequences) -> "csr_array":
        found = self.index.find(sequences)[self.shortest - 1 :]
        sizes = self.index.sizes[self.shortest - 1 :]
        columns = np.empty((len(sequences.symbols), len(found)), np.int32)
        for level, numbers in enumerate(found):
            columns[:, level] = (numbers + sum(sizes[:level])) * (numbers > 0)
        return count_symbols(Sequences(columns.ravel(), sequences.starts * len(found)), sum(sizes))


def column_totals(counts: "csr_array", binary: bool = False) -> Integers:
    """Return each column's sum, or with `binary` the number of rows in which it is not zero."""
    totals = np.zeros(counts.shape[1], np.intp if binary else float)
    np.add.at(totals, counts.indices, 1 if binary else counts.data)
    return totals.astype(np.intp, copy=False)


def keep_columns(counts: "csr_array", columns: Integers) -> "csr_array":
    """Return only these columns, in this order. The given matrix is used up, which saves a second copy of it."""
    from scipy.sparse import csr_array

    places = np.full(counts.shape[1], -1, np.int32)
    places[columns] = np.arange(len(columns))
    for start in range(0, counts.nnz, _BLOCK_CELLS):
        cells = slice(start, start + _BLOCK_CELLS)
        counts.indices[cells] = places.take(counts.indices[cells])
        counts.data[cells] *= counts.indices[cells] >= 0
    counts.eliminate_zeros()
    kept = csr_array((counts.data, counts.indices, counts.indptr), (counts.shape[0], len(columns)))
    kept.sort_indices()
    return kept


def smoothed_idf(counts: "csr_array") -> Floats:
    """Return each column's inverse document frequency, as scikit-learn defines it."""
    return np.asarray(np.log((counts.shape[0] + 1) / (column_totals(counts, binary=True) + 1)) + 1)


def to_tfidf(counts: "csr_array", idf: Floats) -> "csr_array":
    """Turn counts into sublinear tf-idf with rows of length 1, in place, and return the matrix."""
    for row_starts in _runs(np.unique(counts.indptr), _BLOCK_CELLS):  # np.unique passes over the empty rows.
        cells = slice(row_starts[0], row_starts[-1])
        values = counts.data[cells]
        values[:] = (np.log(values) + 1) * idf.take(counts.indices[cells])
        values /= np.repeat(np.sqrt(np.add.reduceat(values**2, row_starts[:-1] - row_starts[0])), np.diff(row_starts))
    return counts


class NgramIndex:
    """Numbers the n-grams of the training texts from 1, separately for each length from 1 to `longest`."""

    def __init__(self, longest: int) -> None:
        self.longest = longest
        self._levels: list[_KeyIndex] = []

    @property
    def sizes(self) -> list[int]:
        """The number of distinct n-grams of each length."""
        return [len(level.keys) for level in self._levels]

    def fit(self, sequences: Sequences) -> None:
        """Number the n-grams of each length in turn, from the numbers of those that are one shorter."""
        self._n_symbols = int(sequences.symbols.max(initial=0)) + 1
        spans = [slice(starts[0], starts[-1]) for starts in _runs(sequences.starts, _BATCH_SYMBOLS)]
        keys = (self._unigram_keys(sequences.symbols[span]) for span in spans)
        self._levels = [_KeyIndex(keys, 2, self._n_symbols)]
        unigrams = np.empty(sequences.starts[-1], np.min_scalar_type(self.sizes[0]))
        for span in spans:
            unigrams[span] = self._levels[0].find(self._unigram_keys(sequences.symbols[span]))
        shorter = unigrams.astype(np.int32)
        for length in range(2, self.longest + 1):
            keys = (self._keys(shorter[span], unigrams[span]) for span in spans)
            self._levels.append(_KeyIndex(keys, self.sizes[-1] + 1, self.sizes[0] + 1))
            if length < self.longest:
                for span in spans:
                    shorter[span] = self._levels[-1].find(self._keys(shorter[span], unigrams[span]))

    def find(self, sequences: Sequences) -> list[Numbers]:
        """Return, for each length, the number of the n-gram that ends at each position."""
        found = [self._levels[0].find(self._unigram_keys(sequences.symbols))]
        for level in self._levels[1:]:
            found.append(level.find(self._keys(found[-1], found[0])))
        return found

    def symbols(self, length: int, numbers: Integers) -> Integers:
        """Return a row of symbols for each of these n-grams of one length."""
        unigrams = np.empty((len(numbers), length), np.intp)
        for place in range(length - 1, 0, -1):
            numbers, unigrams[:, place] = np.divmod(self._levels[place].keys[numbers - 1], self._levels[place].base)
        unigrams[:, 0] = numbers
        return np.asarray(self._levels[0].keys[unigrams - 1] - self._n_symbols)

    def prefixes(self, length: int) -> Integers:
        """Return, for each n-gram's number from 0, its number without its last symbol. The empty n-gram is 1."""
        level = self._levels[length - 1]
        return np.append(0, level.keys // level.base)

    def suffixes(self, length: int) -> Integers:
        """Return, for each n-gram's number from 0, its number without its first symbol. The empty n-gram is 1."""
        if length == 1:
            return self.prefixes(1)
        level = self._levels[length - 1]
        last = level.keys % level.base
        if length == 2:
            return np.append(0, last)
        middles = self.suffixes(length - 1)[level.keys // level.base]
        return np.append(np.intp(0), self._levels[length - 2].find(middles * level.base + last))

    def _unigram_keys(self, symbols: NDArray[Any]) -> Integers:
        """Return each symbol's key, whose prefix is the empty n-gram."""
        return np.where(symbols < self._n_symbols, symbols, 0) + np.intp(self._n_symbols)

    def _keys(self, shorter: NDArray[Any], unigrams: NDArray[Any]) -> Integers:
        """Return each position's key, whose prefix is the shorter n-gram that ends just before it."""
        keys: Integers = unigrams.astype(np.intp)
        keys[1:] += shorter[:-1] * np.intp(self.sizes[0] + 1)
        return keys


class _KeyIndex:
    """Numbers from 1 the keys that occur. A key is `prefix * base + symbol`, and is ignored if either part is zero.

    Keys are looked up in a table where one fits, and otherwise by binary search.
    """

    def __init__(self, batches: Iterable[Integers], n_prefixes: int, base: int) -> None:
        self._table: Numbers | None = None
        if n_prefixes * base <= _MAX_TABLE_SIZE:
            seen = np.zeros(n_prefixes * base, bool)
            for keys in batches:
                seen[keys] = True
            found = np.flatnonzero(seen)
            self._table = np.zeros(n_prefixes * base, np.int32)
        else:
            found = sorted_unique(np.concatenate([sorted_unique(keys) for keys in batches]))
        self.base = base
        self.keys = found[(found >= base) & (found % base != 0)]
        if self._table is not None:
            self._table[self.keys] = np.arange(1, len(self.keys) + 1)

    def find(self, keys: Integers) -> Numbers:
        """Return each key's number, or zero if it has none."""
        if self._table is not None:
            return self._table.take(keys)
        numbers = np.zeros(len(keys), np.int32)
        if len(self.keys):
            order = keys.argsort()  # A search for sorted keys is so much quicker that it pays for the sort.
            indices = np.searchsorted(self.keys, keys[order])
            numbers[order] = np.where(self.keys.take(indices, mode="clip") == keys[order], indices + 1, 0)
        return numbers


def count_symbols(sequences: Sequences, n_symbols: int) -> "csr_array":
    """Return each text's counts of the symbols from 1 to `n_symbols`. This sorts each text's symbols in place."""
    from scipy.sparse import csr_array

    symbols = sequences.symbols
    for start, end in pairwise(sequences.starts.tolist()):
        symbols[start:end].sort()
    # Each text holds a zero, which now comes first, so no run of a positive symbol reaches across two texts.
    begins_run = np.ones(len(symbols), bool)
    np.not_equal(symbols[1:], symbols[:-1], out=begins_run[1:])
    run_starts = np.flatnonzero(begins_run)
    counts, values = np.diff(run_starts, append=len(symbols)), symbols.take(run_starts)
    kept = values != 0
    row_starts = np.searchsorted(run_starts[kept], sequences.starts).astype(np.int32)
    return csr_array((counts[kept].astype(float), values[kept] - 1, row_starts), shape=(len(sequences), n_symbols))


class CsrBuilder:
    """Builds a sparse matrix from blocks of rows.

    It needs half the memory of SciPy's vstack, since each block can be freed once it has been added.
    """

    def __init__(self, n_columns: int) -> None:
        self._n_columns = int(n_columns)
        self._clear()

    def add(self, block: "csr_array") -> None:
        """Append the block's rows."""
        self._values += block.data.astype(float, copy=False).data
        self._columns += block.indices.astype(np.int32, copy=False).data
        self._row_sizes.append(np.diff(block.indptr))

    def build(self) -> "csr_array":
        """Return the matrix, which takes over the memory and leaves the builder empty."""
        from scipy.sparse import csr_array

        values, columns = np.frombuffer(self._values), np.frombuffer(self._columns, np.int32)
        row_starts = np.concatenate(self._row_sizes).cumsum(dtype=np.int32 if len(values) < 2**31 else np.int64)
        self._clear()
        return csr_array((values, columns, row_starts), shape=(len(row_starts) - 1, self._n_columns))

    def _clear(self) -> None:
        self._values, self._columns, self._row_sizes = bytearray(), bytearray(), [np.zeros(1, np.int32)]


def stack_rows(blocks: Iterable["csr_array"], n_columns: int) -> "csr_array":
    """Return the blocks as one matrix. If they come from a generator, they are never all in memory."""
    builder = CsrBuilder(n_columns)
    for block in blocks:
        builder.add(block)
    return builder.build()


def sorted_unique(numbers: NDArray[Any]) -> NDArray[Any]:
    """Return what np.unique does for numbers from 0. np.unique hashes them, and is several times slower for it."""
    ordered: NDArray[Any] = np.sort(numbers)
    return ordered.compress(np.diff(ordered, prepend=-1) != 0)


def _runs(starts: NDArray[Any], size: int) -> Iterator[NDArray[Any]]:
    """Group consecutive spans into runs of about `size` items. Yield each run's part of `starts`, with its end."""
    _, firsts = np.unique(starts[:-1] // size, return_index=True)
    for first, end in pairwise([*firsts.tolist(), len(starts) - 1]):
        yield starts[first : end + 1]
