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
        How many of the commonest features are used, whatever their kind, after
        culling.
    culling : float, default=0
        Only features that are in at least this percentage of the training cases
        are used.
    word_list : str or None, default=None
        A file of features to use instead of the commonest.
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
    >>> from tbench.classifiers.burrows_delta import BurrowsDelta
    >>> texts = ["the cat", "the old hat", "un chat", "un vieux rat"]
    >>> labels = ["en", "en", "fr", "fr"]
    >>> BurrowsDelta(words=100).fit(texts, labels).predict(["the rat"])
    ['en']
    """

    version = 3
    citation = """@article{burrows2002,
  author = {Burrows, John},
  title = {`{D}elta': A Measure of Stylistic Difference and a Guide to Likely Authorship},
  journal = {Literary and Linguistic Computing},
  volume = {17}, number = {3}, pages = {267--287}, year = {2002},
}"""

    def _weights(self, n_words: int) -> Floats:
        return np.ones(n_words)
