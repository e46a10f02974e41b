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

from .shared.base import (
    BaseClassifier,
    Floats,
    Integers,
    batches,
    check_number,
    level_ties,
    rows_by_class,
    rows_by_work,
)
from .shared.ngrams import CsrBuilder, NgramCounter, Sequences, encode_characters


class _Models(Struct, frozen=True):
    """The classes' models as logarithms, with a column for each class. The matrices have a row for each n-gram."""

    base_costs: Floats  # Every character pays this: the escape from the empty context to a uniform choice.
    weights: csr_array  # An n-gram's gain, plus its escape as the next character's context.
    escapes: csr_array


@dataclass
class Ppm(BaseClassifier):
    """A character language model: blended PPM-D, that is, interpolated absolute discounting.

    A text's score for a class is its log-likelihood under that class's model.

    Parameters
    ----------
    order : int, default=4
        How many characters of context are used, from 0 to 12.
    discount : float, default=0.9
        What is taken from each count and left for the shorter context, at most 1.
        PPM-D takes 0.5.

    Examples
    --------
    >>> from tbench.classifiers.ppm import Ppm
    >>> texts = ["the cat", "the old hat", "un chat", "un vieux rat"]
    >>> labels = ["en", "en", "fr", "fr"]
    >>> Ppm(order=3).fit(texts, labels).predict(["the rat"])
    ['en']
    """

    order: int = 4
    discount: float = 0.9

    version = 2
    citation = """@article{cleary1984,
  author = {Cleary, John G. and Witten, Ian H.},
  title = {Data Compression Using Adaptive Coding and Partial String Matching},
  journal = {IEEE Transactions on Communications},
  volume = {32}, number = {4}, pages = {396--402}, year = {1984},
}"""

    def __post_init__(self) -> None:
        check_number("order", self.order, 0, 12, whole=True)
        check_number("discount", self.discount, 1e-10, 1)

    def _fit(self, texts: list[str], targets: Integers) -> None:
        self._index_ngrams(texts)
        self.models_ = self._estimate(self._count_by_class(texts, targets), self.counter_.index.sizes[0])

    def _decision_function(self, texts: list[str]) -> Floats:
        sequences = encode_characters(texts)
        return self._log_likelihoods(sequences, self.counter_.transform(sequences), self.models_)

    def _batches(self, texts: list[str]) -> Iterable[list[str]]:
        return batches(texts)

    def leave_one_out(self, texts: list[str], labels: list[str], groups: list[str]) -> Floats:
        """Score each work with its own counts subtracted from its class."""
        targets = self._encode_labels(labels)
        self._index_ngrams(texts)
        class_counts, alphabet_size = list(self._count_by_class(texts, targets)), self.counter_.index.sizes[0]
        self.models_ = self._estimate(class_counts, alphabet_size)
        character_counts = vstack([counts[:, :alphabet_size] for counts in class_counts]).sum(axis=0)
        scores = np.empty((len(texts), len(self.classes_)))
        for rows in rows_by_work(groups):
            target, work = targets[rows[0]], encode_characters([texts[row] for row in rows])
            counts = self.counter_.transform(work)
            total = csr_array(np.ones((1, len(rows)))) @ counts
            # Characters that only this work holds leave the alphabet, which changes every class's model.
            remaining = int(np.count_nonzero(character_counts - total[:, :alphabet_size].toarray()))
            models = self.models_ if remaining == alphabet_size else self._estimate(class_counts, remaining)
            scores[rows] = self._log_likelihoods(work, counts, models)
            rest = csr_array(class_counts[target] - total.sorted_indices())
            scores[rows, target] = self._log_likelihoods(work, counts, self._estimate([rest], remaining))[:, 0]
        return level_ties(scores)

    def _index_ngrams(self, texts: list[str]) -> None:
        """Give each training n-gram a column, and find the columns of its prefix and suffix.

        The columns run through the n-grams of each length in turn, from `first_columns_`. The empty n-gram is -1.
        """
        self.counter_ = NgramCounter(1, self.order + 1)
        index = self.counter_.index
        index.fit(encode_characters(texts))
        self.first_columns_ = np.cumsum([0, *index.sizes])
        # For each length, this shift turns the number of an n-gram that is one shorter into its column.
        shifts = dict(enumerate([-2, *(self.first_columns_[:-2] - 1)], 1))
        self.prefixes_ = np.concatenate([index.prefixes(length)[1:] + shift for length, shift in shifts.items()])
        self.suffixes_ = np.concatenate([index.suffixes(length)[1:] + shift for length, shift in shifts.items()])

    def _count_by_class(self, texts: list[str], targets: Integers) -> Iterator[csr_array]:
        return (self._count_together([texts[row] for row in rows]) for rows in rows_by_class(targets))

    def _count_together(self, texts: list[str]) -> csr_array:
        """Return the sum of the texts' counts, as one row."""
        parts = []
        for batch in batches(texts, rows=len(texts)):
            symbols = encode_characters(batch).symbols
            parts.append(self.counter_.transform(Sequences(symbols, np.array([0, len(symbols)]))))
        return csr_array(sum(parts[1:], parts[0]))

    def _estimate(self, class_counts: Iterable[csr_array], alphabet_size: int) -> _Models:
        """Return the classes' models, from a row of counts for each."""
        n_columns = self.first_columns_[-1]
        base_costs, weights, escapes = [], CsrBuilder(n_columns), CsrBuilder(n_columns)
        for counts in class_counts:
            base_cost, class_weights, class_escapes = self._estimate_class(counts, alphabet_size)
            base_costs.append(base_cost)
            weights.add(class_weights)
            escapes.add(class_escapes)
        return _Models(np.array(base_costs), weights.build().T.tocsr(), escapes.build().T.tocsr())

    def _estimate_class(self, class_counts: csr_array, alphabet_size: int) -> tuple[float, csr_array, csr_array]:
        """Return one class's part of `_Models`. In the arrays by n-gram, the last item is for the empty n-gram."""
        ngrams, counts = class_counts.indices, class_counts.data
        size = len(ngrams)
        positions = np.empty(self.first_columns_[-1] + 1, np.int32)
        positions[ngrams], positions[-1] = np.arange(size), size
        contexts, suffixes = positions[self.prefixes_[ngrams]], positions[self.suffixes_[ngrams]]
        totals = np.bincount(contexts, weights=counts, minlength=size + 1)
        n_followers = np.bincount(contexts, minlength=size + 1)
        escapes = np.where(totals > 0, self.discount * n_followers / np.maximum(totals, 1), 1)
        discounted = (counts - self.discount) / totals[contexts]
        probabilities, gains = np.full(size + 1, 1 / (alphabet_size + 1)), np.empty(size)
        for first, end in pairwise(np.searchsorted(ngrams, self.first_columns_)):  # Each length builds on the last.
            by_escape = escapes[contexts[first:end]] * probabilities[suffixes[first:end]]
            probabilities[first:end] = discounted[first:end] + by_escape
            gains[first:end] = probabilities[first:end] / by_escape
        weights, log_escapes = class_counts.copy(), class_counts.copy()
        weights.data, log_escapes.data = np.log(gains * escapes[:-1]), np.log(escapes[:-1])
        log_escapes.eliminate_zeros()
        return np.log(escapes[-1] / (alphabet_size + 1)), weights, log_escapes

    def _log_likelihoods(self, texts: Sequences, counts: csr_array, models: _Models) -> Floats:
        # The n-grams that end a text are no character's context, so their escapes are taken back.
        sums = (counts @ models.weights - self._final_ngrams(texts) @ models.escapes).toarray()
        return np.asarray(sums + np.outer(np.diff(texts.starts) - 1, models.base_costs))

    def _final_ngrams(self, texts: Sequences) -> csr_array:
        """Return a row for each text, with a one for each n-gram that ends it."""
        span = self.order + 1
        tails = np.maximum(texts.starts[1:, None] + np.arange(-span, 0), texts.starts[:-1, None])
        found = self.counter_.index.find(Sequences(texts.symbols[tails.ravel()], np.arange(len(texts) + 1) * span))
        numbers = np.array(found)[:, span - 1 :: span]
        levels, rows = np.nonzero(numbers)
        columns = numbers[levels, rows] - 1 + self.first_columns_[levels]
        cells = rows.astype(np.int32), columns.astype(np.int32)
        return csr_array((np.ones(len(rows)), cells), (len(texts), self.first_columns_[-1]))
