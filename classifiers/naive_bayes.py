"""Multinomial naive Bayes, as in McCallum and Nigam (1998), "A comparison of event models"."""

from dataclasses import dataclass
from itertools import chain

import numpy as np
from sklearn.naive_bayes import MultinomialNB

from .shared.base import BaseClassifier, Floats, Integers, check_number, level_ties, rows_by_work
from .shared.words import Vocabulary, split_words


@dataclass
class NaiveBayes(BaseClassifier):
    """Multinomial naive Bayes on words.

    The classes' priors are their shares of the training cases.

    Parameters
    ----------
    smoothing : float, default=1.0
        What is added to each word's count in each class.

    Examples
    --------
    >>> from tbench.classifiers.naive_bayes import NaiveBayes
    >>> texts = ["the cat", "the old hat", "un chat", "un vieux rat"]
    >>> labels = ["en", "en", "fr", "fr"]
    >>> NaiveBayes(smoothing=0.1).fit(texts, labels).predict(["the rat"])
    ['en']
    """

    smoothing: float = 1.0

    version = 2
    citation = """@inproceedings{mccallum1998,
  author = {McCallum, Andrew and Nigam, Kamal},
  title = {A Comparison of Event Models for Naive {B}ayes Text Classification},
  booktitle = {AAAI-98 Workshop on Learning for Text Categorization},
  year = {1998},
}"""

    def __post_init__(self) -> None:
        check_number("smoothing", self.smoothing, 1e-10)

    def _fit(self, texts: list[str], targets: Integers) -> None:
        self.vocabulary_ = Vocabulary(chain.from_iterable(map(split_words, texts)))
        self.counts_ = self.vocabulary_.count(map(split_words, texts))
        self.model_ = MultinomialNB(alpha=self.smoothing).fit(self.counts_, targets)

    def _decision_function(self, texts: list[str]) -> Floats:
        counts = self.vocabulary_.count(map(split_words, texts))
        return _level_equal_priors(self.model_.predict_joint_log_proba(counts), counts.sum(axis=1))

    def leave_one_out(self, texts: list[str], labels: list[str], groups: list[str]) -> Floats:
        """Score each work with its own counts subtracted from its class, and its own words from the vocabulary."""
        targets = self._encode_labels(labels)
        self._fit(texts, targets)
        class_counts = self.model_.feature_count_
        class_totals = class_counts.sum(axis=1)
        scores = np.empty((len(texts), len(self.classes_)))
        n_known_words = np.empty(len(texts))
        for rows in rows_by_work(groups):
            is_own = np.arange(len(self.classes_)) == targets[rows[0]]
            columns = np.unique(self.counts_[rows].indices)
            work = self.counts_[rows][:, columns]
            counts = class_counts[:, columns] - np.outer(is_own, work.sum(axis=0))
            is_known = counts.any(axis=0)  # A word that only this work holds leaves the vocabulary.
            vocabulary_size = len(self.vocabulary_) - (~is_known).sum()
            totals = class_totals - is_own * work.sum() + self.smoothing * vocabulary_size
            log_probabilities = np.log((counts + self.smoothing) / totals[:, None]) * is_known
            class_sizes = self.model_.class_count_ - is_own * len(rows)
            scores[rows] = work @ log_probabilities.T + np.log(class_sizes / class_sizes.sum())
            n_known_words[rows] = work @ is_known
        return level_ties(_level_equal_priors(scores, n_known_words))


def _level_equal_priors(scores: Floats, n_known_words: Floats) -> Floats:
    """Make all the classes tie for a text that has no known word, if the largest priors are equal.

    The priors are all there is to go by, so otherwise the classes' names would decide.
    """
    best = scores.max(axis=1, keepdims=True)
    is_undecided = (n_known_words == 0) & ((scores == best).sum(axis=1) > 1)
    return np.where(is_undecided[:, None], best, scores)
