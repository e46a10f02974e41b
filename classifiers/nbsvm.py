"""NBSVM, from Wang and Manning (2012), "Baselines and bigrams: simple, good sentiment and topic classification"."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from .shared.linear import linear_svm
from .shared.ngrams import NgramCounter
from .shared.scorer import Floats, Integers, Scorer, column_a_class, require_number
from .shared.words import Vocabulary, words_and_signs


@dataclass
class NbSvm(Scorer):
    """A linear SVM on the naive Bayes log-count ratios of word 1- and 2-grams, blended with naive Bayes.

    longest: the length of the longest n-grams, in words and punctuation marks.
    smoothing: added to each count (the paper's alpha).
    c: the SVM's penalty for errors.
    beta: the SVM's share of the blend. At 1 it is the SVM alone.
    """

    longest: int = 2
    smoothing: float = 1.0
    c: float = 1.0
    beta: float = 0.25
    random_state: int = 0

    version = 1
    citation = """@inproceedings{wang2012,
  author = {Wang, Sida and Manning, Christopher D.},
  title = {Baselines and Bigrams: Simple, Good Sentiment and Topic Classification},
  booktitle = {Proceedings of the 50th Annual Meeting of the ACL (Volume 2: Short Papers)},
  pages = {90--94}, year = {2012},
}"""

    def __post_init__(self) -> None:
        require_number("longest", self.longest, 1, 12, whole=True)
        require_number("smoothing", self.smoothing, 1e-10)
        require_number("c", self.c, 1e-10)
        require_number("beta", self.beta, 0, 1)

    def _learn(self, texts: list[str], targets: Integers) -> None:
        self.vocabulary_ = Vocabulary(token for text in texts for token in words_and_signs(text))
        self.counter_ = NgramCounter(1, self.longest)
        present = self.counter_.fit_count(self.vocabulary_.encode(map(words_and_signs, texts))).sign()
        if not present.nnz:
            raise ValueError("the training texts hold no words")
        # Each class stands against the rest. Of two classes, the second's plane serves both.
        positives = [1] if len(self.classes_) == 2 else range(len(self.classes_))
        self.weights_, self.intercepts_ = np.empty((present.shape[1], len(positives))), np.empty(len(positives))
        for column, target in enumerate(positives):
            self.weights_[:, column], self.intercepts_[column] = self._plane(present, targets == target)

    def _plane(self, present: csr_array, is_positive: np.ndarray) -> tuple[Floats, float]:
        p, q = self.smoothing + is_positive @ present, self.smoothing + ~is_positive @ present
        ratios = np.log((p / p.sum()) / (q / q.sum()))
        features = csr_array((ratios[present.indices], present.indices, present.indptr), present.shape)
        svm = linear_svm(features, len(self.classes_), C=self.c, random_state=self.random_state, max_iter=10_000)
        svm.fit(features, is_positive)
        blend = (1 - self.beta) * np.abs(svm.coef_[0]).mean() + self.beta * svm.coef_[0]
        return blend * ratios, self.beta * svm.intercept_[0]

    def _score(self, texts: list[str]) -> Floats:
        present = self.counter_.count(self.vocabulary_.encode(map(words_and_signs, texts))).sign()
        margins = present @ self.weights_ + self.intercepts_
        return column_a_class(margins[:, 0] if len(self.classes_) == 2 else margins)
