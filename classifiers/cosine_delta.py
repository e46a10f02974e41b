"""Cosine Delta, as in Evert and others (2017), "Understanding and explaining Delta measures"."""

import numpy as np
from scipy.spatial.distance import cdist

from .shared.delta import Delta
from .shared.scorer import Floats


class CosineDelta(Delta):
    """Cosine Delta: the angle between z-scores of the commonest words.

    words: how many of the commonest training words are used.
    culling: use only the words that are in at least this percentage of the training cases.
    word_list: a file of words to use instead of the commonest.
    """

    version = 1
    citation = r"""@article{evert2017,
  author = {Evert, Stefan and Proisl, Thomas and Jannidis, Fotis and Reger, Isabella and Pielstr{\"o}m, Steffen
    and Sch{\"o}ch, Christof and Vitt, Thorsten},
  title = {Understanding and Explaining {D}elta Measures for Authorship Attribution},
  journal = {Digital Scholarship in the Humanities},
  volume = {32}, number = {suppl. 2}, pages = {ii4--ii16}, year = {2017},
}"""

    def _distances(self, z_scores: Floats) -> Floats:
        # A zero vector has no cosine, so it counts as unrelated.
        return np.nan_to_num(cdist(z_scores, self.centroids_, "cosine"), nan=1.0)
