"""The linear SVM that `svm`, `word-svm` and `nbsvm` share."""

from abc import abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from sklearn.svm import LinearSVC

from .base import BaseClassifier, Floats, Integers, batches, check_number, per_class_scores
from .ngrams import NgramTfidf, Sequences

_LARGE = 10_000_000  # The non-zero cells of the matrix, times the hyperplanes to be found.
_TOLERANCE = 1e-4  # scikit-learn's solver stops at this, so it can't tell closer intercepts apart.


@dataclass
class TfidfSvm(BaseClassifier):
    """A linear SVM on the tf-idf of n-grams. A subclass writes `_encode`, and documents the parameters."""

    shortest: int
    longest: int
    min_cases: int
    c: float = 1.0
    random_state: int = 0

    citation = """@inproceedings{joachims1998,
  author = {Joachims, Thorsten},
  title = {Text Categorization with Support Vector Machines: Learning with Many Relevant Features},
  booktitle = {Machine Learning: ECML-98},
  pages = {137--142}, year = {1998},
}"""

    def __post_init__(self) -> None:
        check_number("shortest", self.shortest, 1, 12, whole=True)
        check_number("longest", self.longest, self.shortest, 12, whole=True)
        check_number("min_cases", self.min_cases, 1, whole=True)
        check_number("c", self.c, 1e-10)

    @abstractmethod
    def _encode(self, texts: list[str]) -> Sequences:
        """Return the texts as the symbols whose n-grams are counted."""

    def _fit(self, texts: list[str], targets: Integers) -> None:
        self.tfidf_ = NgramTfidf(self.shortest, self.longest, self.min_cases)
        features = self.tfidf_.fit_transform(self._encode(texts))
        settings = {"C": self.c, "class_weight": "balanced", "random_state": self.random_state}
        self.model_ = linear_svm(features, len(self.classes_), **settings).fit(features, targets)

    def _decision_function(self, texts: list[str]) -> Floats:
        features = self.tfidf_.transform(self._encode(texts))
        return level_equal_intercepts(per_class_scores(self.model_.decision_function(features)), features)

    def _batches(self, texts: list[str]) -> Iterable[list[str]]:
        return batches(texts, rows=len(texts))


def level_equal_intercepts(scores: Floats, features: csr_array) -> Floats:
    """Make all the classes tie for a text that has no feature, if the intercepts differ only by the solver's error."""
    is_undecided = (np.diff(features.indptr) == 0) & (np.ptp(scores, axis=1) < _TOLERANCE)
    return np.where(is_undecided[:, None], scores.max(axis=1, keepdims=True), scores)


def linear_svm(features: csr_array, n_classes: int, **settings: Any) -> LinearSVC:
    """Return an unfitted SVM whose tolerance suits the size of the problem.

    scikit-learn stops at a tolerance of 0.0001. A large problem gets LIBLINEAR's own 0.1, in a third of the time.
    """
    n_hyperplanes = n_classes if n_classes > 2 else 1
    # Only the dual solver's tolerance is on the scale of the scores, which then move by about 0.01.
    stopping = {"dual": True, "tol": 0.1} if features.nnz * n_hyperplanes > _LARGE else {}
    return LinearSVC(**stopping, **settings)
