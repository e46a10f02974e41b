"""What a chain needs besides its formula: parameters, an alphabet, and counts of transitions.

The formula is in markov.py, whose names for the counts, `q` and `qk`, are used here too. SciPy is imported only where
the counts are sparse, so that the published chain runs without it.
"""

import string
import unicodedata
from abc import abstractmethod
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cache, cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from .base import (
    Floats,
    Integers,
    as_texts,
    batches,
    check_bool,
    check_number,
    level_ties,
    rows_by_class,
    rows_by_work,
)
from .explaining import Occurrence, Span, class_numbers
from .features import TokenClassifier
from .ngrams import Sequences, code_points, sorted_unique, text_starts
from .states import TagStates, WordStates

Codes = NDArray[np.int64]

_DEFAULT_WORDS = 100
_LARGE_ALPHABET_SMOOTHING = 0.5
_MAX_DENSE_ALPHABET = 64
_BATCH_CHARACTERS = 1 << 17  # A batch is small enough to stay in the processor's cache.
_FIRST_IDEOGRAPH = "\u2e80"
_SPELLINGS = {"æ": "e", "Æ": "E"}  # Mediæval is medieval.


@dataclass
class BaseChain(TokenClassifier):
    """The base of the chains. `Markov` documents the parameters."""

    order: int = 1
    smoothing: float | None = None
    alphabet: str = "auto"
    drop_capitals: bool = True
    average: bool = False
    _: KW_ONLY
    keep_accents: bool = False
    tokens: str = "characters"
    words: int | None = None
    word_list: str | None = None
    tagger: str | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        check_number("order", self.order, 0, 12, whole=True)
        if self.smoothing is not None:
            check_number("smoothing", self.smoothing, 0)
        for flag in ("drop_capitals", "average", "keep_accents"):
            check_bool(flag, getattr(self, flag))
        if not (isinstance(self.alphabet, str) and unicodedata.normalize("NFC", self.alphabet).isalpha()):
            raise ValueError(f"alphabet must be auto, latin, own or a run of letters, not {self.alphabet!r}")
        if self.average and self.smoothing:
            raise ValueError("smoothing adds to counts, so it can't go with average; set smoothing=0")
        if self.keep_accents and self.alphabet == "latin":
            raise ValueError("alphabet=latin is a to z, so it has no accents to keep; leave it out")
        self._check_unused_parameters()

    def _check_unused_parameters(self) -> None:
        if self.tokens != "words" and (self.words or self.word_list):
            raise ValueError("words and word_list choose the states of a chain over words, so they need tokens=words")
        if self.tokens != "characters" and (self.alphabet != "auto" or self.keep_accents):
            raise ValueError(f"alphabet and keep_accents are for letters, so they can't go with tokens={self.tokens}")

    @property
    def implied_defaults(self) -> dict[str, Any]:
        implied = super().implied_defaults
        if self.tokens == "words":
            implied["words"] = _DEFAULT_WORDS
            if type(self).smoothing is None and not self.average:
                implied["smoothing"] = _LARGE_ALPHABET_SMOOTHING
        return implied

    @property
    def resolved_parameters(self) -> dict[str, Any]:
        resolved = super().resolved_parameters
        if self.tokens == "words" and self.smoothing is None and not self.average:
            resolved["smoothing"] = _LARGE_ALPHABET_SMOOTHING
        return resolved | ({"drop_capitals": False} if self.tokens == "pos" or self.word_list else {})

    @property
    def n_features_(self) -> int | None:
        """How many words are really states. Other chains have no choice of features to report."""
        return self.alphabet_.size - 1 if self.tokens == "words" else None

    @abstractmethod
    def log_probabilities(self, qk: "Transitions", q: "Transitions") -> Floats:
        """Return the logarithm of each transition that `q` counts, under each class that `qk` counts."""

    @abstractmethod
    def log_likelihoods(self, qk: "Transitions", q: "Transitions") -> Floats:
        """Return the score of each text that `q` counts, under each class that `qk` counts."""

    def choose_alphabet(self, texts: list[str]) -> None:
        """Set `alphabet_` from the parameters and the training texts, and `smoothing_` to suit it."""
        self.alphabet_: Alphabet | WordStates | TagStates
        self.qk_: Transitions
        if self.tokens == "words":
            self.alphabet_ = WordStates(texts, self.words or _DEFAULT_WORDS, self.word_list, self.drop_capitals)
        elif self.tokens == "pos":
            self.alphabet_ = TagStates(texts, self.tagger)
        else:
            self.alphabet_ = self._choose_letters(texts)
        # Among words or ideographs so many transitions are new that leaving them out would pick the wrong class.
        is_large = self.alphabet_.is_ideographic if isinstance(self.alphabet_, Alphabet) else self.tokens == "words"
        default = _LARGE_ALPHABET_SMOOTHING if is_large and not self.average else 0.0
        self.smoothing_ = default if self.smoothing is None else self.smoothing

    def _choose_letters(self, texts: list[str]) -> "Alphabet":
        if self.alphabet == "latin" or (self.alphabet == "auto" and not self.keep_accents and _is_mostly_latin(texts)):
            letters = string.ascii_lowercase
        elif self.alphabet in ("auto", "own"):
            letters = "".join(sorted(_count_letters(texts, self.keep_accents)))
        else:
            letters = unicodedata.normalize("NFC", self.alphabet)
        return Alphabet(letters, self.drop_capitals, self.keep_accents)

    def count(self, texts: Sequence[str]) -> "Transitions":
        """Return Q(i, j), with a row for each text."""
        alphabet, order = self.alphabet_, int(self.order)
        if not isinstance(alphabet, Alphabet):
            return _count_sparse(alphabet.sequences(texts), alphabet.size, order)
        if order <= 1 and alphabet.size <= _MAX_DENSE_ALPHABET:
            return _count_dense(list(texts), alphabet, order)
        # The opening space is only ever left, never reached, even at order 0.
        sequences = (symbols if order else symbols[1:] for symbols in alphabet.sequences(texts))
        return _count_sparse(sequences, alphabet.size, order)

    def transition_names(self, codes: Codes) -> list[str]:
        """Return the name of each of these transitions, such as `th→e`, `of→the` or `DET ADJ→NOUN`."""
        states, symbols = np.divmod(codes, self.alphabet_.size)
        names, arrow = self.alphabet_.names, "→" if self.order else ""
        pairs = zip(self._state_names(states), symbols.tolist(), strict=True)
        return [f"{state}{arrow}{names[symbol]}" for state, symbol in pairs]

    def _state_names(self, states: Codes) -> list[str]:
        names, size = self.alphabet_.names, self.alphabet_.size
        between = "" if self.tokens == "characters" else " "
        digits = states[:, None] // size ** np.arange(self.order - 1, -1, -1) % size
        return [between.join(names[each] for each in state) for state in digits.tolist()]

    def explain(self, texts: Sequence[str], a: str, b: str) -> dict[str, float]:
        """Return Q(i, j) times the logarithm of its probability in class `a` over that in `b`, for each transition."""
        first, second = class_numbers(self, a, b)
        totals: dict[str, float] = {}
        for batch in batches(as_texts(texts)):
            q = self.count(batch).total()
            logs, seen = self.log_probabilities(self.qk_, q), np.flatnonzero(q.counts[0])
            terms = (q.counts[0] * (logs[first] - logs[second]))[seen]
            for name, term in zip(self.transition_names(q.codes[seen]), terms.tolist(), strict=True):
                totals[name] = totals.get(name, 0) + term
        return totals

    def locate(self, text: str, features: Collection[str]) -> Iterator[Occurrence]:
        """Yield each occurrence in the text of the transitions that `explain` has named."""
        [symbols], spans = self.alphabet_.sequences([text]), self.alphabet_.spans(text)
        if self.tokens == "characters" and not self.order:
            symbols, spans = symbols[1:], spans[1:]
        codes, steps = np.unique(_steps(symbols, self.alphabet_.size, self.order), return_inverse=True)
        names = self.transition_names(codes)
        for place in np.flatnonzero(np.array([name in features for name in names], bool)[steps]).tolist():
            start, end = sorted((spans[place][0], spans[place + self.order][1]))
            yield names[steps[place]], start, end

    def transition_matrices(self, a: str, b: str, size: int) -> tuple[list[str], list[str], Floats]:
        """Return the names of the rows and of the columns, and the matrix of probabilities of each of two classes.

        Only the `size` states and symbols that are commonest in those classes are kept, in the alphabet's order.
        """
        targets, qk = class_numbers(self, a, b), self.qk_
        counts = qk.counts[targets].sum(axis=0)
        states, symbols = (_commonest(each, counts, size) for each in np.divmod(qk.codes, qk.base))
        codes = (states[:, None] * qk.base + symbols).ravel()
        qk_ij = qk.counts_of(codes)[targets] + self.smoothing_
        qk_i = qk.row_totals_of(codes)[targets] + self.smoothing_ * qk.base
        matrices = np.divide(qk_ij, qk_i, out=np.zeros_like(qk_ij), where=qk_i > 0).reshape(2, len(states), -1)
        return self._state_names(states), [self.alphabet_.names[each] for each in symbols.tolist()], matrices

    def count_by_class(self, texts: list[str], targets: Integers) -> "Transitions":
        """Return Qk(i, j), with a row for each class. With `average`, the texts' probabilities are summed instead."""
        totals = []
        for target, rows in enumerate(rows_by_class(targets)):
            for batch in batches([texts[row] for row in rows.tolist()]):
                q = self.count(batch)
                totals.append((target, (q.probabilities() if self.average else q).total()))
        qk = _sum_by_class(totals)
        self._check_not_empty(qk)
        return qk

    def transition_counts(self, texts: Sequence[str]) -> Integers:
        """Return Q(i, j) as an array by text, state and next symbol. `alphabet_.names` lists the symbols."""
        q, n_symbols = self.count(as_texts(texts)), self.alphabet_.size
        matrices = np.zeros((len(texts), n_symbols ** (self.order + 1)), np.intp)
        matrices[:, q.codes] = q.counts.toarray() if hasattr(q.counts, "toarray") else q.counts
        return matrices.reshape(len(texts), -1, n_symbols)

    def _score_by_subtraction(self, texts: list[str], labels: list[str], groups: list[str]) -> Floats | None:
        """Score each work with its own counts subtracted from its class. Return None if refitting could differ."""
        targets = self._encode_labels(labels)
        if self.average or self._alphabet_depends_on_works(texts):
            return None
        self.choose_alphabet(texts)
        q = self.count(texts)
        self._check_not_empty(q)
        qk = _sum_by_class(enumerate(q.select(rows).total() for rows in rows_by_class(targets)))
        scores = self.log_likelihoods(qk, q)
        for rows in rows_by_work(groups):
            target, work = targets[rows[0]], q.select(rows)
            rest = Transitions(qk.codes, qk.counts[target] - work.total().counts, qk.base)
            scores[rows, target] = self.log_likelihoods(rest, work)[:, 0]
        return level_ties(scores)

    def _alphabet_depends_on_works(self, texts: list[str]) -> bool:
        """Return whether leaving out some of these texts might change the alphabet."""
        if self.tokens != "characters":
            return self.tokens == "words"
        if self.alphabet == "auto":
            return self.keep_accents or not all(map(_is_surely_latin, texts))
        return self.alphabet == "own"

    def _check_not_empty(self, transitions: "Transitions") -> None:
        if transitions.counts.sum():
            return
        if self.tokens != "characters":
            raise ValueError(f"no training text is long enough to hold a transition at order={self.order}")
        raise ValueError(
            "the training texts hold no letters of the alphabet, outside words with a capital. "
            "If they are written in capitals, give --fold-case"
        )

    def _batches(self, texts: list[str]) -> Iterable[list[str]]:
        return batches(texts)


class Transitions(Struct, frozen=True, dict=True):
    """Counts of transitions. `counts`, dense or sparse, has a row for each text or class, and a column for each code.

    A code has a transition's symbols as its digits, so `code // base` is the state that it leaves. `codes` is sorted.
    """

    codes: Codes
    counts: Any
    base: int

    def counts_of(self, codes: Codes) -> Floats:
        """Return the counts of these transitions, with a column for each."""
        return _take_columns(self.counts, self.codes, codes)

    def row_totals_of(self, codes: Codes) -> Floats:
        """Return, for each of these transitions, the count of all transitions that leave the same state."""
        return _take_columns(*self._totals_by_state, codes // self.base)

    def select(self, rows: Integers) -> "Transitions":
        """Return the counts of only these texts."""
        return Transitions(self.codes, self.counts[rows], self.base)

    def total(self) -> "Transitions":
        """Return the sum of the texts' counts, as one row."""
        return Transitions(self.codes, self.counts.sum(axis=0).reshape(1, -1), self.base)

    def probabilities(self) -> "Transitions":
        """Return each count as a share of its text's transitions from the same state."""
        from scipy.sparse import coo_array

        cells = coo_array(self.counts)
        _, states = np.unique(self.codes // self.base, return_inverse=True)
        _, text_states = np.unique(cells.row * np.int64(len(self.codes)) + states[cells.col], return_inverse=True)
        totals = np.bincount(text_states, cells.data)[text_states]
        return Transitions(self.codes, coo_array((cells.data / totals, cells.coords), cells.shape).tocsr(), self.base)

    @cached_property
    def _totals_by_state(self) -> tuple[Floats, Codes]:
        states, first_columns = np.unique(self.codes // self.base, return_index=True)
        return np.add.reduceat(self.counts, first_columns, axis=1), states


def _take_columns(table: Floats, codes: Codes, wanted: Codes) -> Floats:
    """Return a column for each wanted code from a table whose columns are for the sorted `codes`, or else zeros."""
    indices = np.minimum(np.searchsorted(codes, wanted), len(codes) - 1)
    return np.where(codes[indices] == wanted, table.take(indices, axis=1), 0)


def _commonest(keys: Codes, counts: Floats, n: int) -> Codes:
    """Return the n distinct keys whose counts add up to most, in sorted order."""
    distinct, numbers = np.unique(keys, return_inverse=True)
    return np.sort(distinct[np.argsort(-np.bincount(numbers, counts), kind="stable")[:n]])


def _sum_by_class(parts: Iterable[tuple[int, Transitions]]) -> Transitions:
    """Return a row for each class, from one-row totals that each come with their target."""
    targets, totals = zip(*parts, strict=True)
    codes = sorted_unique(np.concatenate([total.codes for total in totals]))
    counts = np.zeros((max(targets) + 1, len(codes)))
    for target, total in zip(targets, totals, strict=True):
        counts[target, np.searchsorted(codes, total.codes)] += total.counts[0]
    return Transitions(codes, counts, totals[0].base)


def _count_dense(texts: list[str], alphabet: "Alphabet", order: int) -> Transitions:
    """Count at order 0 or 1, with a column for every possible transition."""
    n_pairs, done = alphabet.size**2, 0
    counts = np.empty((len(texts), n_pairs))
    for batch in batches(texts, _BATCH_CHARACTERS):
        encoded = alphabet.encode(batch)
        pairs = encoded.symbols[:-1] * np.uint16(alphabet.size)
        pairs += encoded.symbols[1:]
        for row, (start, end) in enumerate(pairwise(encoded.starts.tolist()), done):
            counts[row] = np.bincount(pairs[start:end], minlength=n_pairs)
        done += len(batch)
    counts[:, 0] = 0  # Not counting space to space is the same as keeping one space between words.
    if order == 0:
        counts = counts.reshape(len(texts), alphabet.size, alphabet.size).sum(axis=1)
    return Transitions(np.arange(counts.shape[1]), counts, alphabet.size)


def _count_sparse(sequences: Iterable[NDArray[Any]], n_symbols: int, order: int) -> Transitions:
    """Count in each text's symbols at any order, with a column for each transition that occurs."""
    from scipy.sparse import csr_array

    if n_symbols ** (order + 1) >= 2**63:
        raise ValueError(f"order={order} is too high for an alphabet of {n_symbols} symbols")
    codes_by_text, counts_by_text = [], []
    for symbols in sequences:
        codes, counts = np.unique(_steps(symbols, n_symbols, order), return_counts=True)
        codes_by_text.append(codes)
        counts_by_text.append(counts)
    codes, columns = np.unique(np.concatenate(codes_by_text), return_inverse=True)
    row_starts = np.cumsum([0, *map(len, codes_by_text)])
    shape = len(codes_by_text), len(codes)
    matrix = csr_array((np.concatenate(counts_by_text).astype(float), columns, row_starts), shape)
    return Transitions(codes, matrix, n_symbols)


def _steps(symbols: NDArray[Any], n_symbols: int, order: int) -> Codes:
    """Return the code of each transition in a text's symbols, in order."""
    steps = np.zeros(max(len(symbols) - order, 0), np.int64)
    for offset in range(order + 1):
        steps = steps * n_symbols + symbols[offset:][: len(steps)]
    return steps


class Alphabet:
    """Encodes texts as a chain's symbols: zero for a space, and the letters from 1."""

    def __init__(self, letters: str, drop_capitals: bool, keep_accents: bool) -> None:
        self.drop_capitals, self.keep_accents = drop_capitals, keep_accents
        self.letters = "".join(dict.fromkeys(self._normalise(letter).lower()[:1] for letter in letters))
        self.names = ["␣", *self.letters]
        self.size = len(self.names)
        self._numbers = {letter: number for number, letter in enumerate(self.letters, 1)}
        self._dtype: Any = np.uint8 if self.size < 127 else np.int32
        # While a text is being encoded, a capital's symbol has this bit set, and a character to delete has all set.
        self._capital_bit = 128 if self.size < 127 else 1 << 21
        self._deleted = 2 * self._capital_bit - 1
        self._ascii_symbols = np.array([self._symbol(chr(point)) for point in range(128)] + [0] * 128, self._dtype)

    @property
    def is_ideographic(self) -> bool:
        """Whether most of the letters are ideographs."""
        return 2 * sum(letter >= _FIRST_IDEOGRAPH for letter in self.letters) > len(self.letters)

    def sequences(self, texts: Sequence[str]) -> Iterator[NDArray[Any]]:
        """Yield each text's symbols, with one space between words and one at each end."""
        for batch in batches(list(texts), _BATCH_CHARACTERS):
            encoded = self.encode(batch)
            for start, end in pairwise(encoded.starts.tolist()):
                symbols = encoded.symbols[start : end + 1]
                yield symbols[np.append(True, (symbols[1:] | symbols[:-1]) != 0)]

    def spans(self, text: str) -> list[Span]:
        """Return where each symbol of `sequences` starts and ends in the text.

        A space starts at the next letter and ends at the last, so that a transition spans nothing but its words.
        """
        text = unicodedata.normalize("NFC", text) if self.keep_accents else text
        symbols = self.encode([text]).symbols
        lengths = {character: len(self._spelling(character)) for character in set(text)}
        offsets = np.repeat(np.arange(-1, len(text) + 1), [1, *map(lengths.__getitem__, text), 1])
        is_kept = np.append(True, (symbols[1:] | symbols[:-1]) != 0)
        offsets, is_letter = offsets[is_kept], symbols[is_kept] != 0
        starts = np.where(is_letter, offsets, np.append(offsets[1:], offsets[-1]))
        return list(zip(starts.tolist(), (offsets + is_letter).tolist(), strict=True))

    def encode(self, texts: Sequence[str]) -> Sequences:
        """Return the texts' symbols, with one more space at the very end.

        Every non-letter becomes a space, and runs of spaces are left as they are.
        """
        if self.keep_accents:
            texts = [unicodedata.normalize("NFC", text) for text in texts]
        return self._encode(texts)

    def _encode(self, texts: Sequence[str]) -> Sequences:
        """Translate the ASCII characters by table, which is quick, and then fill in the others."""
        joined, starts = " ".join(["", *texts, ""]), text_starts(texts)
        as_ascii = joined.encode("ascii", "replace")
        symbols: NDArray[Any]
        if self._dtype is np.uint8:
            symbols = np.frombuffer(as_ascii.translate(self._ascii_symbols.tobytes()), np.uint8)
        else:
            symbols = self._ascii_symbols.take(np.frombuffer(as_ascii, np.uint8))
        if not joined.isascii():
            positions, points = _find_non_ascii(texts, starts)
            distinct, inverse = np.unique(points, return_inverse=True)
            spellings = {character: self._spelling(character) for character in map(chr, distinct.tolist())}
            # A spelling of several letters moves all that follows it, so the texts are respelt and encoded afresh.
            if longer := {character: spelling for character, spelling in spellings.items() if len(spelling) > 1}:
                return self._encode([_respell(text, longer) for text in texts])
            others = np.array(list(map(self._symbol, spellings.values())), self._dtype)[inverse]
            symbols = symbols.copy()
            symbols[positions] = others
            if len(deleted := positions[others == self._deleted]):
                symbols, starts = np.delete(symbols, deleted), starts - np.searchsorted(deleted, starts)
        if symbols.max() >= self._capital_bit:
            symbols = self._resolve_capitals(symbols)
        return Sequences(symbols, starts)

    def _normalise(self, character: str) -> str:
        return character if self.keep_accents else _strip_accents(character)

    def _spelling(self, character: str) -> str:
        """Return what stands for a character. A mark or Latin letter that the alphabet lacks never breaks its word."""
        normalised = self._normalise(character)
        if normalised.lower() in self._numbers:
            return normalised
        return "" if _is_mark(character) else _transliterate(_strip_accents(character))

    def _symbol(self, spelling: str) -> int:
        if not spelling:
            return self._deleted
        number = self._numbers.get(spelling.lower(), 0)
        return number + self._capital_bit if number and spelling.isupper() else number

    def _resolve_capitals(self, marked: NDArray[Any]) -> NDArray[Any]:
        """Clear the capital bits. With `drop_capitals`, turn each word that begins with a capital into spaces."""
        symbols: NDArray[Any] = marked & (self._capital_bit - 1)
        if self.drop_capitals:
            ends_run, dropped = symbols != 0, marked >= self._capital_bit
            dropped[1:] &= ~ends_run[:-1]
            # `dropped` spreads from each opening capital over runs of letters, whose length doubles each time.
            length = 1
            while ends_run.any():
                dropped[length:] |= dropped[:-length] & ends_run[length:]
                ends_run[length:] &= ends_run[:-length]
                length *= 2
            symbols *= ~dropped
        return symbols


def _find_non_ascii(texts: Sequence[str], starts: Integers) -> tuple[Integers, NDArray[Any]]:
    """Return the positions of such characters in the joined texts, and their code points.

    Most English texts have none, so only the other texts are decoded.
    """
    rows = [row for row, text in enumerate(texts) if not text.isascii()]
    points = code_points("".join(texts[row] for row in rows))
    found = np.flatnonzero(points > 127)
    ends = np.cumsum([len(texts[row]) for row in rows])
    shifts = starts[1:][rows] - ends
    return found + shifts[np.searchsorted(ends, found, "right")], points[found]


def _respell(text: str, spellings: dict[str, str]) -> str:
    for character, spelling in spellings.items():
        text = text.replace(character, spelling)
    return text


def _is_mark(character: str) -> bool:
    return unicodedata.category(character).startswith("M")


@cache
def _strip_accents(character: str) -> str:
    """Return the character without its accents. An accent on its own gives an empty string."""
    parts = unicodedata.normalize("NFD", character)
    if _is_mark(parts[0]):
        return ""
    return parts[0] if all(map(unicodedata.combining, parts[1:])) else character


@cache
def _transliterate(character: str) -> str:
    """Spell a Latin letter that has no accent to strip in a to z: l for ł, ss for ß, and nothing for a glottal stop."""
    if character.isascii() or not (character.isalpha() and "LATIN" in unicodedata.name(character, "")):
        return character
    from anyascii import anyascii

    spelling = "".join(filter(str.isalpha, _SPELLINGS.get(character) or anyascii(character)))
    return spelling.capitalize() if character.isupper() or character.istitle() else spelling.lower()


def _count_letters(texts: list[str], keep_accents: bool = False) -> Counter[str]:
    """Return how often each letter occurs, in lower case. If accents are kept, a mark on its own counts as a letter."""
    letters: Counter[str] = Counter()
    for batch in batches(texts):
        text = " ".join(batch)
        counts = np.bincount(code_points(unicodedata.normalize("NFC", text) if keep_accents else text))
        for point in np.flatnonzero(counts).tolist():
            character = chr(point) if keep_accents else _strip_accents(chr(point))
            if character and (character.isalpha() or _is_mark(character)):
                letters[character.lower()[0]] += int(counts[point])
    return letters


def _is_mostly_latin(texts: list[str]) -> bool:
    """Return whether at least half of the letters are a to z, once their accents are stripped."""
    if all(map(_is_surely_latin, texts)):
        return True
    # Where letters are scarce or most characters are not ASCII, only counting the letters can tell.
    letters = _count_letters(texts)
    return 2 * sum(letters[letter] for letter in string.ascii_lowercase) >= letters.total()


def _is_surely_latin(text: str) -> bool:
    """Return whether the letter e alone outnumbers all that is not ASCII. This is quick, but may say no wrongly."""
    if text.isascii():
        return True
    ascii_only = np.frombuffer(text.encode("ascii", "ignore"), np.uint8)
    return bool(np.count_nonzero(ascii_only == ord("e")) >= len(text) - len(ascii_only))
