"""A dummy that shows what the sizes of the classes alone are worth."""

import numpy as np

from .shared.scorer import Floats, Integers, Scorer


class Majority(Scorer):
    """Always the class with most training cases."""

    version = 1
    dummy = True

    def _learn(self, texts: list[str], targets: Integers) -> None:
        self.shares_ = np.bincount(targets) / len(targets)

    def _score(self, texts: list[str]) -> Floats:
        return np.tile(self.shares_, (len(texts), 1))
