"""Cosine Delta, which Smith and Aldridge (2011) proposed, and Evert and others (2017) tested and explained."""

import numpy as np

from .shared.base import Floats
from .shared.delta import Delta


class CosineDelta(Delta):
    """Cosine Delta: the angle between z-scores of the commonest words.

    The score is minus the cosine distance to the class's centroid.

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
    >>> from tbench.classifiers.cosine_delta import CosineDelta
    >>> texts = ["the cat", "the old hat", "un chat", "un vieux rat"]
    >>> labels = ["en", "en", "fr", "fr"]
    >>> CosineDelta(words=100).fit(texts, labels).predict(["the rat"])
    ['en']
    """

    version = 3
    citation = """@article{smith2011,
  author = {Smith, Peter W. H. and Aldridge, W.},
  title = {Improving Authorship Attribution: Optimizing {B}urrows' {D}elta Method},
  journal = {Journal of Quantitative Linguistics},
  volume = {18}, number = {1}, pages = {63--88}, year = {2011},
}"""

    def _distances(self, z_scores: Floats) -> Floats:
        norms = np.outer(np.linalg.norm(z_scores, axis=1), np.linalg.norm(self.references_, axis=1))
        # A zero vector has no cosine, so it counts as unrelated.
        return np.asarray(1 - z_scores @ self.references_.T / np.where(norms > 0, norms, 1))

    def _terms(self, z_scores: Floats, references: Floats) -> Floats:
        # The distance's constant 1 is left out, since it cancels between two classes.
        norms = np.linalg.norm(z_scores, axis=1, keepdims=True) * np.linalg.norm(references, axis=1, keepdims=True)
        return np.asarray(-z_scores * references / np.where(norms > 0, norms, 1))
