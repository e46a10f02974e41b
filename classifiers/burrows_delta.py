"""Burrows (2002), "'Delta': a measure of stylistic difference and a guide to likely authorship"."""

import numpy as np

from .shared.delta import ManhattanDelta
from .shared.scorer import Floats


class BurrowsDelta(ManhattanDelta):
    """Burrows's Delta: the mean difference between z-scores of the commonest words. It is biased on short cases.

    words: how many of the commonest training words are used.
    culling: use only the words that are in at least this percentage of the training cases.
    word_list: a file of words to use instead of the commonest.
    """

    version = 1
    citation = """@article{burrows2002,
  author = {Burrows, John},
  title = {`{D}elta': A Measure of Stylistic Difference and a Guide to Likely Authorship},
  journal = {Literary and Linguistic Computing},
  volume = {17}, number = {3}, pages = {267--287}, year = {2002},
}"""

    def _weights(self, size: int) -> Floats:
        return np.ones(size)
