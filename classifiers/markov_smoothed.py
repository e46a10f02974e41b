"""The chain of Khmelev and Tweedie (2001), with additive smoothing."""

from dataclasses import dataclass

from .markov import Markov


@dataclass
class SmoothedMarkov(Markov):
    """The letter chain with 0.5 added to each count.

    In the published chain an unseen transition costs nothing, which favours the class with the least text.
    The parameters are those of `markov`.
    """

    smoothing: float | None = 0.5

    version = 1
