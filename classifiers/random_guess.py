"""A dummy that shows what chance is worth."""

import hashlib
from dataclasses import dataclass

import numpy as np

from .shared.scorer import Floats, Integers, Scorer


@dataclass
class RandomGuess(Scorer):
    """Any class, with equal chances."""

    random_state: int = 0

    version = 1
    dummy = True

    def _learn(self, texts: list[str], targets: Integers) -> None:
        pass

    def _score(self, texts: list[str]) -> Floats:
        # Each text seeds its own draw, so the order of the texts doesn't matter.
        size = 4 * len(self.classes_)
        draws = (hashlib.shake_128(f"{self.random_state} {text}".encode()).digest(size) for text in texts)
        return np.array([np.frombuffer(draw, "<u4") / 2**32 for draw in draws])
