"""NBSVM, from Wang and Manning (2012), "Baselines and bigrams: simple, good sentiment and topic classification"."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from .shared.base import BaseClassifier, Floats, Integers, as_texts, batches, check_number, per_class_scores
from .shared.explaining import (
    Occurrence,
    class_numbers,
    linear_contributions,
    locate_ngrams,
    token_spans,
    weight_difference,
)
from .shared.features import ngram_names
from .shared.linear import level_equal_intercepts, linear_svm
from .shared.ngrams import NgramCounter
from .shared.words import Vocabulary, split_tokens


@dataclass
class NbSvm(BaseClassifier):
    """A linear SVM on the naive Bayes log-count ratios of word 1- and 2-grams, blended with naive Bayes.

    The defaults are those of Wang and Manning. With more than two classes, each is
    fitted against the rest.

    Parameters
    ----------
    longest : int, default=2
        The length of the longest n-grams, in words and punctuation marks.
    smoothing : float, default=1.0
        What is added to each count. It is the paper's alpha.
    c : float, default=1.0
        The SVM's penalty for errors. A smaller value regularises more.
    beta : float, default=0.25
        The SVM's share of the blend, from 0 to 1. At 1 it is the SVM alone.
    random_state : int, default=0
        Seeds the SVM's solver. A run sets it from --seed.

    Examples
    --------
    >>> from tbench.classifiers.nbsvm import NbSvm
    >>> texts = ["the cat", "the old hat", "un chat", "un vieux rat"]
    >>> labels = ["en", "en", "fr", "fr"]
    >>> NbSvm(beta=0.5).fit(texts, labels).predict(["the rat"])
    ['en']
    """

    longest: int = 2
    smoothing: float = 1.0
    c: float = 1.0
    beta: float = 0.25
    random_state: int = 0

    version = 3
    citation = """@inproceedings{wang2012,
  author = {Wang, Sida and Manning, Christopher D.},
  title = {Baselines and Bigrams: Simple, Good Sentiment and Topic Classification},
  booktitle = {Proceedings of the 50th Annual Meeting of the ACL (Volume 2: Short Papers)},
  pages = {90--94}, year = {2012},
}"""

    def __post_init__(self) -> None:
        check_number("longest", self.longest, 1, 12, whole=True)
        check_number("smoothing", self.smoothing, 1e-10)
        check_number("c", self.c, 1e-10)
        check_number("beta", self.beta, 0, 1)

    def _fit(self, texts: list[str], targets: Integers) -> None:
        self.vocabulary_ = Vocabulary(())
        self.counter_ = NgramCounter(1, self.longest)
        present = self.counter_.fit_transform(self.vocabulary_.extend_and_encode(map(split_tokens, texts))).sign()
        self.n_features_ = present.shape[1]
        if not present.nnz:
            raise ValueError("the training texts hold no words")
        # Each class is fitted against the rest. With two classes, the second's model serves for both.
        positives = [1] if len(self.classes_) == 2 else range(len(self.classes_))
        self.weights_, self.intercepts_ = np.empty((present.shape[1], len(positives))), np.empty(len(positives))
        for column, target in enumerate(positives):
            self.weights_[:, column], self.intercepts_[column] = self._fit_binary(present, targets == target)

    def feature_names(self, rows: Integers | None = None) -> list[str]:
        """Return the n-gram that each row of `weights_` is for, or each of these rows."""
        return ngram_names(
            self.counter_.ngrams(np.arange(self.n_features_) if rows is None else rows), self.vocabulary_
        )

    def explain(self, texts: Sequence[str], a: str, b: str) -> dict[str, float]:
        """Return each n-gram's weight for class `a` less that for `b`, times the number of texts that hold it."""
        first, second = class_numbers(self, a, b)
        weights = weight_difference(self.weights_.T, first, second)
        return linear_contributions(map(self._present, batches(as_texts(texts))), weights, self.feature_names)

    def locate(self, text: str, features: Collection[str]) -> Iterator[Occurrence]:
        """Yield each occurrence in the text of the n-grams that `explain` has named."""
        tokens = split_tokens(text)
        return locate_ngrams(tokens, token_spans(text, tokens), features)

    def _present(self, texts: list[str]) -> csr_array:
        """Return a row for each text, with 1 for each n-gram that it holds."""
        return self.counter_.transform(self.vocabulary_.encode(map(split_tokens, texts))).sign()

    def _fit_binary(self, present: csr_array, is_positive: np.ndarray) -> tuple[Floats, float]:
        """Return the weights and the intercept of one class against the rest. `p` and `q` are as in the paper."""
        p, q = self.smoothing + is_positive @ present, self.smoothing + ~is_positive @ present
        ratios = np.log((p / p.sum()) / (q / q.sum()))
        features = csr_array((ratios[present.indices], present.indices, present.indptr), present.shape)
        svm = linear_svm(features, len(self.classes_), C=self.c, random_state=self.random_state, max_iter=10_000)
        svm.fit(features, is_positive)
        blend = (1 - self.beta) * np.abs(svm.coef_[0]).mean() + self.beta * svm.coef_[0]
        return blend * ratios, self.beta * svm.intercept_[0]

    def _decision_function(self, texts: list[str]) -> Floats:
        present = self._present(texts)
        margins = present @ self.weights_ + self.intercepts_
        return level_equal_intercepts(per_class_scores(margins[:, 0] if len(self.classes_) == 2 else margins), present)
