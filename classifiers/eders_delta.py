"""Eder's Delta, with the weights of the R package stylo (Eder, Rybicki and Kestemont, 2016)."""

import numpy as np

from .shared.delta import ManhattanDelta
from .shared.scorer import Floats


class EdersDelta(ManhattanDelta):
    """Eder's Delta: Burrows's, with less weight on the rarer words. It is biased on short cases.

    words: how many of the commonest training words are used.
    culling: use only the words that are in at least this percentage of the training cases.
    word_list: a file of words to use instead of the commonest. Their order gives their ranks.
    """

    version = 1
    citation = """@article{eder2016,
  author = {Eder, Maciej and Rybicki, Jan and Kestemont, Mike},
  title = {Stylometry with {R}: A Package for Computational Text Analysis},
  journal = {The R Journal},
  volume = {8}, number = {1}, pages = {107--121}, year = {2016},
}"""

    def _weights(self, size: int) -> Floats:
        ranks = np.arange(1, size + 1)
        return (size - ranks + 2) / size
