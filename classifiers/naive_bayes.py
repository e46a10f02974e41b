"""Multinomial naive Bayes, as in McCallum and Nigam (1998), "A comparison of event models"."""

from dataclasses import dataclass
from itertools import chain

import numpy as np
from sklearn.naive_bayes import MultinomialNB

from .shared.scorer import Floats, Integers, Scorer, require_number, rows_by_work
from .shared.words import Vocabulary, words


@dataclass
class NaiveBayes(Scorer):
    """Multinomial naive Bayes on words.

    smoothing: added to each word's count in each class.
    """

    smoothing: float = 1.0

    version = 1
    citation = """@inproceedings{mccallum1998,
  author = {McCallum, Andrew and Nigam, Kamal},
  title = {A Comparison of Event Models for Naive {B}ayes Text Classification},
  booktitle = {AAAI-98 Workshop on Learning for Text Categorization},
  year = {1998},
}"""

    def __post_init__(self) -> None:
        require_number("smoothing", self.smoothing, 1e-10)

    def _learn(self, texts: list[str], targets: Integers) -> None:
        self.vocabulary_ = Vocabulary(chain.from_iterable(map(words, texts)))
        self.counts_ = self.vocabulary_.count(map(words, texts))
        self.model_ = MultinomialNB(alpha=self.smoothing).fit(self.counts_, targets)

    def _score(self, texts: list[str]) -> Floats:
        counts = self.vocabulary_.count(map(words, texts))
        return np.asarray(self.model_.predict_joint_log_proba(counts))

    def leave_one_out(self, texts: list[str], labels: list[str], groups: list[str]) -> Floats:
        """Score each work with its own counts taken from its class, and its own words from the vocabulary."""
        targets = self._targets(labels)
        self._learn(texts, targets)
        class_counts = self.model_.feature_count_
        class_totals = class_counts.sum(axis=1)
        scores = np.empty((len(texts), len(self.classes_)))
        for rows in rows_by_work(groups):
            is_own = np.arange(len(self.classes_)) == targets[rows[0]]
            columns = np.unique(self.counts_[rows].indices)
            work = self.counts_[rows][:, columns]
            counts = class_counts[:, columns] - np.outer(is_own, work.sum(axis=0))
            known = counts.any(axis=0)
            totals = class_totals - is_own * work.sum() + self.smoothing * (len(self.vocabulary_) - (~known).sum())
            sizes = self.model_.class_count_ - is_own * len(rows)
            logs = np.log((counts + self.smoothing) / totals[:, None]) * known
            scores[rows] = work @ logs.T + np.log(sizes / sizes.sum())
        return scores
