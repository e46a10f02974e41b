"""Cosine Delta, which Smith and Aldridge (2011) proposed, and Evert and others (2017) tested and explained."""

import numpy as np
from scipy.spatial.distance import cdist

from .shared.base import Floats
from .shared.delta import Delta


class CosineDelta(Delta):
    """Cosine Delta: the angle between z-scores of the commonest words.

    The score is minus the cosine distance to the class's centroid.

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
    >>> from tbench.classifiers.cosine_delta import CosineDelta
    >>> texts = ["the cat", "the old hat", "un chat", "un vieux rat"]
    >>> labels = ["en", "en", "fr", "fr"]
    >>> CosineDelta(words=100).fit(texts, labels).predict(["the rat"])
    ['en']
    """

    version = 2
    citation = """@article{smith2011,
  author = {Smith, Peter W. H. and Aldridge, W.},
  title = {Improving Authorship Attribution: Optimizing {B}urrows' {D}elta Method},
  journal = {Journal of Quantitative Linguistics},
  volume = {18}, number = {1}, pages = {63--88}, year = {2011},
}"""

    def _distances(self, z_scores: Floats) -> Floats:
        # A zero vector has no cosine, so it counts as unrelated.
        return np.nan_to_num(cdist(z_scores, self.centroids_, "cosine"), nan=1.0)
