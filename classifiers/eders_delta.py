"""Eder's Delta, with the weights of the R package stylo (Eder, Rybicki and Kestemont, 2016)."""

import numpy as np

from .shared.base import Floats
from .shared.delta import ManhattanDelta


class EdersDelta(ManhattanDelta):
    """Eder's Delta: Burrows's, with less weight on the rarer words. It is biased on short cases.

    The word of rank i among n has the weight (n - i + 2) / n. The score is minus the
    distance to the class's centroid.

    Parameters
    ----------
    words : int, default=500
        How many of the commonest features are used, whatever their kind, after
        culling.
    culling : float, default=0
        Only features that are in at least this percentage of the training cases
        are used.
    word_list : str or None, default=None
        A file of features to use instead of the commonest. Their order gives their
        ranks.
    tokens : str, default='words'
        What is counted: `characters`, `words` or `pos`, the parts of speech.
    shortest : int or None, default=None
        The length of the shortest n-grams. None means 1.
    longest : int or None, default=None
        The length of the longest n-grams, at most 12. None means `shortest`.
    tagger : str or None, default=None
        The name or folder of the spaCy pipeline for `pos`. None means
        en_core_web_sm.
    reference : str, default='centroid'
        What a text is measured from: each class's `centroid`, or its `nearest`
        training case, as in stylo.

    Examples
    --------
    >>> from tbench.classifiers.eders_delta import EdersDelta
    >>> texts = ["the cat", "the old hat", "un chat", "un vieux rat"]
    >>> labels = ["en", "en", "fr", "fr"]
    >>> EdersDelta(words=100).fit(texts, labels).predict(["the rat"])
    ['en']
    """

    version = 3
    citation = """@article{eder2016,
  author = {Eder, Maciej and Rybicki, Jan and Kestemont, Mike},
  title = {Stylometry with {R}: A Package for Computational Text Analysis},
  journal = {The R Journal},
  volume = {8}, number = {1}, pages = {107--121}, year = {2016},
}"""

    def _weights(self, n_words: int) -> Floats:
        ranks = np.arange(1, n_words + 1)
        return (n_words - ranks + 2) / n_words
