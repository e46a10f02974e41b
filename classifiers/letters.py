"""Single-letter frequencies: the rival method that Khmelev and Tweedie (2001) report from Khmelev (2000)."""

from dataclasses import dataclass, field

from .markov import Markov


@dataclass
class Letters(Markov):
    """Frequencies of single letters and the space: the chain of order 0.

    The other parameters are those of `markov`.
    """

    order: int = field(default=0, init=False)

    version = 1
