"""The linear SVM that `svm`, `word-svm` and `nbsvm` share."""

from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from sklearn.svm import LinearSVC

from .base import Floats, Integers, as_texts, batches, check_number, per_class_scores
from .explaining import class_numbers, linear_contributions, weight_difference
from .features import NgramClassifier
from .ngrams import smoothed_idf, to_tfidf

_LARGE = 10_000_000  # The non-zero cells of the matrix, times the hyperplanes to be found.
_TOLERANCE = 1e-4  # scikit-learn's solver stops at this, so it can't tell closer intercepts apart.


@dataclass
class TfidfSvm(NgramClassifier):
    """A linear SVM on the tf-idf of n-grams. A subclass sets its defaults, and documents the parameters."""

    shortest: int | None = None
    longest: int | None = None
    min_cases: int = 1
    c: float = 1.0
    random_state: int = 0
    _: KW_ONLY
    tokens: str = "characters"
    words: int | None = None
    word_list: str | None = None
    tagger: str | None = None

    citation = """@inproceedings{joachims1998,
  author = {Joachims, Thorsten},
  title = {Text Categorization with Support Vector Machines: Learning with Many Relevant Features},
  booktitle = {Machine Learning: ECML-98},
  pages = {137--142}, year = {1998},
}"""

    def __post_init__(self) -> None:
        super().__post_init__()
        check_number("min_cases", self.min_cases, 1, whole=True)
        check_number("c", self.c, 1e-10)

    def _fit(self, texts: list[str], targets: Integers) -> None:
        counts = self._new_features(min_cases=self.min_cases).fit_transform(texts)
        self.idf_ = smoothed_idf(counts)
        features = to_tfidf(counts, self.idf_)
        settings = {"C": self.c, "class_weight": "balanced", "random_state": self.random_state}
        self.model_ = linear_svm(features, len(self.classes_), **settings).fit(features, targets)

    def tfidf(self, texts: list[str]) -> csr_array:
        """Return a row for each text, with the values that the SVM weighs."""
        return to_tfidf(self.features_.transform(texts), self.idf_)

    def explain(self, texts: Sequence[str], a: str, b: str) -> dict[str, float]:
        """Return each feature's tf-idf times its weight for class `a` less that for `b`, summed over the texts."""
        first, second = class_numbers(self, a, b)
        weights = weight_difference(self.model_.coef_, first, second)
        return linear_contributions(map(self.tfidf, batches(as_texts(texts))), weights, self.features_.names)

    def _decision_function(self, texts: list[str]) -> Floats:
        features = self.tfidf(texts)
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
