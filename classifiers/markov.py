"""The letter Markov chain of Khmelev and Tweedie (2001), "Using Markov chains for identification of writers".

Q(i, j) counts the times that symbol j follows symbol i in a text, and Qk(i, j) the same in all the texts of class k.
Qk(i) is the total of row i. The symbols are letters, or as the paper proposes, function words or parts of speech.
"""

from dataclasses import dataclass

import numpy as np

from .shared.base import Floats, Integers
from .shared.chains import BaseChain, Transitions


@dataclass
class Markov(BaseChain):
    """Khmelev and Tweedie's first-order letter chain, as published.

    A text's score for a class is its log-likelihood under that class's probabilities
    of one letter following another. A transition that the class has never seen is
    left out.

    Parameters
    ----------
    order : int, default=1
        How many symbols a state holds, from 0 to 12.
    smoothing : float or None, default=None
        What is added to every count. None adds nothing, except 0.5 over words or in an
        ideographic script.
    alphabet : str, default='auto'
        `latin` for a to z, `own` for the letters of the training texts, or the
        letters themselves. `auto` is `latin` if most training letters are, and
        otherwise `own`.
    drop_capitals : bool, default=True
        Whether to drop the words that begin with a capital. Over words, this only
        keeps them from counting towards the commonest. Tags are never dropped.
    average : bool, default=False
        Whether to average the texts' transition probabilities, instead of summing
        their counts. It can't go with smoothing.
    keep_accents : bool, default=False
        Whether to tell ü from u. The alphabet `auto` then means `own`.
    tokens : str, default='characters'
        What the chain runs over: the letters (`characters`), `words` or `pos`, the
        parts of speech. `alphabet` and `keep_accents` are for letters only.
    words : int or None, default=None
        How many of the commonest words are states, besides one for all other words.
        None means 100.
    word_list : str or None, default=None
        A file of the words that are states, instead of the commonest.
    tagger : str or None, default=None
        The name or folder of the spaCy pipeline for `pos`. None means
        en_core_web_sm.

    Examples
    --------
    >>> from tbench.classifiers.markov import Markov
    >>> texts = ["ababab baba aabb", "aaabbb bbaa abab"]
    >>> labels = ["alternating", "repeating"]
    >>> Markov().fit(texts, labels).predict(["bababa"])
    ['alternating']
    """

    version = 2
    citation = """@article{khmelev2001,
  author = {Khmelev, Dmitri V. and Tweedie, Fiona J.},
  title = {Using {M}arkov Chains for Identification of Writers},
  journal = {Literary and Linguistic Computing},
  volume = {16}, number = {3}, pages = {299--307}, year = {2001},
}"""

    def _fit(self, texts: list[str], targets: Integers) -> None:
        """Count Qk(i, j) for each class k."""
        self.choose_alphabet(texts)
        self.qk_ = self.count_by_class(texts, targets)

    def log_probabilities(self, qk: Transitions, q: Transitions) -> Floats:
        """Return ln(Qk(i, j) / Qk(i)), for each class k and each transition that Q counts."""
        qk_ij = qk.counts_of(q.codes) + self.smoothing_
        qk_i = qk.row_totals_of(q.codes) + self.smoothing_ * self.alphabet_.size
        # A term whose Qk(i, j) is 0 is left out, which is to take its logarithm as that of 1.
        return np.log(np.divide(qk_ij, qk_i, out=np.ones_like(qk_ij), where=qk_ij > 0))

    def log_likelihoods(self, qk: Transitions, q: Transitions) -> Floats:
        """Return the sum of Q(i, j) ln(Qk(i, j) / Qk(i)) over all i and j, for each text and each class k."""
        return np.column_stack([q.counts @ logs for logs in self.log_probabilities(qk, q)])

    def _decision_function(self, texts: list[str]) -> Floats:
        return self.log_likelihoods(self.qk_, self.count(texts))

    def leave_one_out(self, texts: list[str], labels: list[str], groups: list[str]) -> Floats | None:
        """Score each work with its own counts subtracted from Qk, or return None if refitting could differ."""
        # This can't be inherited: tbench ignores the shortcut of a base class whose methods a subclass has changed.
        return self._score_by_subtraction(texts, labels, groups)
