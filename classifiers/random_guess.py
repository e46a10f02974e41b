"""A baseline that shows what chance is worth."""

import hashlib
from dataclasses import dataclass

import numpy as np

from .shared.base import BaseClassifier, Floats, Integers


@dataclass
class RandomGuess(BaseClassifier):
    """Any class, with equal chances.

    Parameters
    ----------
    random_state : int, default=0
        Seeds the guesses. A run sets it from --seed.

    Examples
    --------
    >>> from tbench.classifiers.random_guess import RandomGuess
    >>> texts = ["the cat", "the old hat", "un chat", "un vieux rat"]
    >>> labels = ["en", "en", "fr", "fr"]
    >>> RandomGuess(random_state=1).fit(texts, labels).predict(["the rat"])
    ['fr']
    """

    random_state: int = 0

    version = 1
    dummy = True
    abstains_on_ties = False

    def _fit(self, texts: list[str], targets: Integers) -> None:
        pass

    def _decision_function(self, texts: list[str]) -> Floats:
        # Each text seeds its own draw, so the order of the texts doesn't matter.
        size = 4 * len(self.classes_)
        draws = (hashlib.shake_128(f"{self.random_state} {text}".encode()).digest(size) for text in texts)
        return np.array([np.frombuffer(draw, "<u4") / 2**32 for draw in draws])
