"""Burrows (2002), "'Delta': a measure of stylistic difference and a guide to likely authorship"."""

import numpy as np

from .shared.base import Floats
from .shared.delta import ManhattanDelta


class BurrowsDelta(ManhattanDelta):
    """Burrows's Delta: the mean difference between z-scores of the commonest words. It is biased on short cases.

    The score is minus the mean absolute difference from the class's centroid.

    Parameters
    ----------
    words : int, default=500
        How many of the commonest training words are used, after culling.
    culling : float, default=0
        Only words that are in at least this percentage of the training cases are
        used.
    word_list : str or None, default=None
        A file of words to use instead of the commonest.

    Examples
    --------
    >>> from tbench.classifiers.burrows_delta import BurrowsDelta
    >>> texts = ["the cat", "the old hat", "un chat", "un vieux rat"]
    >>> labels = ["en", "en", "fr", "fr"]
    >>> BurrowsDelta(words=100).fit(texts, labels).predict(["the rat"])
    ['en']
    """

    version = 2
    citation = """@article{burrows2002,
  author = {Burrows, John},
  title = {`{D}elta': A Measure of Stylistic Difference and a Guide to Likely Authorship},
  journal = {Literary and Linguistic Computing},
  volume = {17}, number = {3}, pages = {267--287}, year = {2002},
}"""

    def _weights(self, n_words: int) -> Floats:
        return np.ones(n_words)
