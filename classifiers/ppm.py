"""A character language model of the PPM family (Cleary and Witten, 1984), one for each class.

It is PPM-D with blending: every order contributes, and there are no exclusions. PPM-D's discount of a half is a
parameter here, which makes it interpolated absolute discounting. The model is static, so it learns nothing from the
text that it scores.

A class holds numbers only for the n-grams of its own texts. Where a context is known and its n-gram is not, the
probability is that of the shorter context times that of an escape. So a text's log-likelihood is a sum: an escape for
each context that the class knows, and a gain for each n-gram that it knows.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from msgspec import Struct
from scipy.sparse import csr_array, vstack

from .shared.ngrams import NgramCounter, Sequences, characters
from .shared.scorer import Floats, Integers, Scorer, batches, require_number, rows_by_class, rows_by_work
from .shared.sparse import Stack


class Models(Struct, frozen=True):
    """Logarithms, with a column a class. The tables have a row an n-gram."""

    first_steps: Floats  # For each character: the escape from the empty context to an even choice.
    weights: csr_array  # An n-gram's gain, and its escape as the next character's context.
    escapes: csr_array


@dataclass
class Ppm(Scorer):
    """A character language model: blended PPM-D, that is, interpolated absolute discounting.

    order: how many characters of context.
    discount: taken from each count, and left for the shorter context.
    """

    order: int = 4
    discount: float = 0.9

    version = 1
    citation = """@article{cleary1984,
  author = {Cleary, John G. and Witten, Ian H.},
  title = {Data Compression Using Adaptive Coding and Partial String Matching},
  journal = {IEEE Transactions on Communications},
  volume = {32}, number = {4}, pages = {396--402}, year = {1984},
}"""

    def __post_init__(self) -> None:
        require_number("order", self.order, 0, 12, whole=True)
        require_number("discount", self.discount, 1e-10, 1)

    def _learn(self, texts: list[str], targets: Integers) -> None:
        self._number_ngrams(texts)
        self.models_ = self._models(self._count_by_class(texts, targets), self.counter_.index.sizes[0])

    def _score(self, texts: list[str]) -> Floats:
        sequences = characters(texts)
        return self._log_likelihoods(sequences, self.counter_.count(sequences), self.models_)

    def _batches(self, texts: list[str]) -> Iterable[list[str]]:
        return batches(texts)

    def leave_one_out(self, texts: list[str], labels: list[str], groups: list[str]) -> Floats:
        """Score each work with its own counts taken from its class."""
        targets = self._targets(labels)
        self._number_ngrams(texts)
        class_counts, letters = list(self._count_by_class(texts, targets)), self.counter_.index.sizes[0]
        self.models_ = self._models(class_counts, letters)
        letter_counts = vstack([counts[:, :letters] for counts in class_counts]).sum(axis=0)
        scores = np.empty((len(texts), len(self.classes_)))
        for rows in rows_by_work(groups):
            own, work = targets[rows[0]], characters([texts[row] for row in rows])
            counts = self.counter_.count(work)
            total = csr_array(np.ones((1, len(rows)))) @ counts
            # Characters that only this work holds leave the alphabet, which changes every class's model.
            left = int(np.count_nonzero(letter_counts - total[:, :letters].toarray()))
            others = self.models_ if left == letters else self._models(class_counts, left)
            scores[rows] = self._log_likelihoods(work, counts, others)
            rest = csr_array(class_counts[own] - total.sorted_indices())
            scores[rows, own] = self._log_likelihoods(work, counts, self._models([rest], left))[:, 0]
        return scores

    def _number_ngrams(self, texts: list[str]) -> None:
        self.counter_ = NgramCounter(1, self.order + 1)
        index = self.counter_.index
        index.learn(characters(texts))
        # Columns run through the n-grams of each length in turn. The empty n-gram is -1.
        self.firsts_ = np.cumsum([0, *index.sizes])
        bases = list(enumerate([-2, *(self.firsts_[:-2] - 1)], 1))
        self.prefixes_ = np.concatenate([index.prefixes(length)[1:] + base for length, base in bases])
        self.suffixes_ = np.concatenate([index.suffixes(length)[1:] + base for length, base in bases])

    def _count_by_class(self, texts: list[str], targets: Integers) -> Iterator[csr_array]:
        return (self._total([texts[row] for row in rows]) for rows in rows_by_class(targets))

    def _total(self, texts: list[str]) -> csr_array:
        """The texts' counts in one row."""
        parts = []
        for batch in batches(texts, rows=len(texts)):
            symbols = characters(batch).symbols
            parts.append(self.counter_.count(Sequences(symbols, np.array([0, len(symbols)]))))
        return csr_array(sum(parts[1:], parts[0]))

    def _models(self, class_counts: Iterable[csr_array], letters: int) -> Models:
        first_steps, weights, escapes = [], Stack(self.firsts_[-1]), Stack(self.firsts_[-1])
        for counts in class_counts:
            first_step, own_weights, own_escapes = self._model(counts, letters)
            first_steps.append(first_step)
            weights.add(own_weights)
            escapes.add(own_escapes)
        return Models(np.array(first_steps), weights.take().T.tocsr(), escapes.take().T.tocsr())

    def _model(self, class_counts: csr_array, letters: int) -> tuple[float, csr_array, csr_array]:
        """One class's part of `Models`. In the arrays by n-gram, a last place stands for the empty n-gram."""
        ngrams, counts = class_counts.indices, class_counts.data
        size = len(ngrams)
        places = np.empty(self.firsts_[-1] + 1, np.int32)
        places[ngrams], places[-1] = np.arange(size), size
        contexts, shorter = places[self.prefixes_[ngrams]], places[self.suffixes_[ngrams]]
        totals, followers = np.bincount(contexts, counts, size + 1), np.bincount(contexts, None, size + 1)
        escapes = np.where(totals > 0, self.discount * followers / np.maximum(totals, 1), 1)
        direct = (counts - self.discount) / totals[contexts]
        probabilities, gains = np.full(size + 1, 1 / (letters + 1)), np.empty(size)
        for first, end in pairwise(np.searchsorted(ngrams, self.firsts_)):
            by_escape = escapes[contexts[first:end]] * probabilities[shorter[first:end]]
            probabilities[first:end] = direct[first:end] + by_escape
            gains[first:end] = probabilities[first:end] / by_escape
        weights, own_escapes = class_counts.copy(), class_counts.copy()
        weights.data, own_escapes.data = np.log(gains * escapes[:-1]), np.log(escapes[:-1])
        own_escapes.eliminate_zeros()
        return np.log(escapes[-1] / (letters + 1)), weights, own_escapes

    def _log_likelihoods(self, texts: Sequences, counts: csr_array, models: Models) -> Floats:
        # The n-grams that end a text are no character's context, so their escapes are taken back.
        endings = self._endings(texts)
        sums = (counts @ models.weights - endings @ models.escapes).toarray()
        return np.asarray(sums + np.outer(np.diff(texts.starts) - 1, models.first_steps))

    def _endings(self, texts: Sequences) -> csr_array:
        """A one for each n-gram that ends each text."""
        span = self.order + 1
        tails = np.maximum(texts.starts[1:, None] + np.arange(-span, 0), texts.starts[:-1, None])
        found = self.counter_.index.find(Sequences(texts.symbols[tails.ravel()], np.arange(len(texts) + 1) * span))
        numbers = np.array(found)[:, span - 1 :: span]
        levels, rows = np.nonzero(numbers)
        columns = numbers[levels, rows] - 1 + self.firsts_[levels]
        cells = rows.astype(np.int32), columns.astype(np.int32)
        return csr_array((np.ones(len(rows)), cells), (len(texts), self.firsts_[-1]))
