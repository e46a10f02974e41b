"""Multinomial naive Bayes, as in McCallum and Nigam (1998), "A comparison of event models"."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass

import numpy as np
from sklearn.naive_bayes import MultinomialNB

from .shared.base import Floats, Integers, as_texts, batches, check_number, level_ties, rows_by_work
from .shared.explaining import class_numbers, linear_contributions
from .shared.features import NgramClassifier


@dataclass
class NaiveBayes(NgramClassifier):
    """Multinomial naive Bayes on words.

    The classes' priors are their shares of the training cases.

    Parameters
    ----------
    smoothing : float, default=1.0
        What is added to each feature's count in each class.
    tokens : str, default='words'
        What is counted: `characters`, `words` or `pos`, the parts of speech.
    shortest : int or None, default=None
        The length of the shortest n-grams. None means 1.
    longest : int or None, default=None
        The length of the longest n-grams, at most 12. None means `shortest`.
    words : int or None, default=None
        How many of the commonest features are used, whatever their kind. None
        means all.
    word_list : str or None, default=None
        A file of the features to use.
    tagger : str or None, default=None
        The name or folder of the spaCy pipeline for `pos`. None means
        en_core_web_sm.

    Examples
    --------
    >>> from tbench.classifiers.naive_bayes import NaiveBayes
    >>> texts = ["the cat", "the old hat", "un chat", "un vieux rat"]
    >>> labels = ["en", "en", "fr", "fr"]
    >>> NaiveBayes(smoothing=0.1).fit(texts, labels).predict(["the rat"])
    ['en']
    """

    smoothing: float = 1.0
    _: KW_ONLY
    tokens: str = "words"
    shortest: int | None = None
    longest: int | None = None
    words: int | None = None
    word_list: str | None = None
    tagger: str | None = None

    version = 3
    citation = """@inproceedings{mccallum1998,
  author = {McCallum, Andrew and Nigam, Kamal},
  title = {A Comparison of Event Models for Naive {B}ayes Text Classification},
  booktitle = {AAAI-98 Workshop on Learning for Text Categorization},
  year = {1998},
}"""

    def __post_init__(self) -> None:
        super().__post_init__()
        check_number("smoothing", self.smoothing, 1e-10)

    def _fit(self, texts: list[str], targets: Integers) -> None:
        self.counts_ = self._new_features().fit_transform(texts)
        self.model_ = MultinomialNB(alpha=self.smoothing).fit(self.counts_, targets)

    def _decision_function(self, texts: list[str]) -> Floats:
        counts = self.features_.transform(texts)
        return _level_equal_priors(self.model_.predict_joint_log_proba(counts), counts.sum(axis=1))

    def explain(self, texts: Sequence[str], a: str, b: str) -> dict[str, float]:
        """Return each feature's count in the texts, times the logarithm of its probability in `a` over that in `b`."""
        first, second = class_numbers(self, a, b)
        logs, counts = self.model_.feature_log_prob_, map(self.features_.transform, batches(as_texts(texts)))
        return linear_contributions(counts, logs[first] - logs[second], self.features_.names)

    def leave_one_out(self, texts: list[str], labels: list[str], groups: list[str]) -> Floats | None:
        """Score each work with its own counts subtracted from its class, and its own words from the vocabulary.

        Return None if only some features are kept, since the choice depends on the training works.
        """
        if self.words or self.word_list:
            return None
        targets = self._encode_labels(labels)
        self._fit(texts, targets)
        class_counts = self.model_.feature_count_
        class_totals = class_counts.sum(axis=1)
        scores = np.empty((len(texts), len(self.classes_)))
        n_known_words = np.empty(len(texts))
        self.n_features_by_work_ = []
        for rows in rows_by_work(groups):
            is_own = np.arange(len(self.classes_)) == targets[rows[0]]
            columns = np.unique(self.counts_[rows].indices)
            work = self.counts_[rows][:, columns]
            counts = class_counts[:, columns] - np.outer(is_own, work.sum(axis=0))
            is_known = counts.any(axis=0)  # A word that only this work holds leaves the vocabulary.
            vocabulary_size = self.n_features_ - int((~is_known).sum())
            self.n_features_by_work_.append(vocabulary_size)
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
