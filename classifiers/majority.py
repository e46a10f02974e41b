"""A baseline that shows what the sizes of the classes alone are worth."""

import numpy as np

from .shared.base import BaseClassifier, Floats, Integers


class Majority(BaseClassifier):
    """Always the class with most training cases.

    It has no parameters. Each class's score is its share of the training cases.

    Examples
    --------
    >>> from tbench.classifiers.majority import Majority
    >>> texts = ["the cat", "the old hat", "un chat"]
    >>> labels = ["en", "en", "fr"]
    >>> Majority().fit(texts, labels).predict(["un rat"])
    ['en']
    """

    version = 1
    dummy = True
    abstains_on_ties = False

    def _fit(self, texts: list[str], targets: Integers) -> None:
        self.class_prior_ = np.bincount(targets) / len(targets)

    def _decision_function(self, texts: list[str]) -> Floats:
        return np.tile(self.class_prior_, (len(texts), 1))
