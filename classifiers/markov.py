"""The letter Markov chain of Khmelev and Tweedie (2001), "Using Markov chains for identification of writers".

Q(i, j) counts the times that symbol j follows symbol i in a text, and Qk(i, j) the same in all the texts of class k.
Qk(i) is the total of row i.
"""

from dataclasses import dataclass

import numpy as np

from .shared import subtraction
from .shared.chain import Chain
from .shared.scorer import Floats, Integers
from .shared.transitions import Transitions


@dataclass
class Markov(Chain):
    """Khmelev and Tweedie's first-order letter chain, as published.

    order: how many symbols a state holds.
    smoothing: added to every count. None adds nothing, except 0.5 in an ideographic script.
    alphabet: `latin`, `own` (the training texts' letters), `auto` (latin if most letters are), or the letters.
    drop_capitals: drop the words that begin with a capital.
    average: average the texts' transition probabilities, instead of summing their counts.
    keep_accents: tell ü from u. `auto` then means `own`.
    """

    version = 1
    citation = """@article{khmelev2001,
  author = {Khmelev, Dmitri V. and Tweedie, Fiona J.},
  title = {Using {M}arkov Chains for Identification of Writers},
  journal = {Literary and Linguistic Computing},
  volume = {16}, number = {3}, pages = {299--307}, year = {2001},
}"""

    def _learn(self, texts: list[str], targets: Integers) -> None:
        """Count: Qk(i, j), for each class k."""
        self.choose_alphabet(texts)
        self.qk_ = self.count_by_class(texts, targets)

    def log_probabilities(self, qk: Transitions, q: Transitions) -> Floats:
        """Divide: ln(Qk(i, j) / Qk(i)), for each class k and each transition that Q counts."""
        qk_ij = qk.counts_of(q.codes) + self.smoothing_
        qk_i = qk.row_totals_of(q.codes) + self.smoothing_ * self.alphabet_.size
        # A term whose Qk(i, j) is 0 is left out, which is to take its logarithm as that of 1.
        return np.log(np.divide(qk_ij, qk_i, out=np.ones_like(qk_ij), where=qk_ij > 0))

    def log_likelihoods(self, qk: Transitions, q: Transitions) -> Floats:
        """Sum: Q(i, j) ln(Qk(i, j) / Qk(i)) over all i and j, for each text and each class k."""
        return np.column_stack([q.counts @ logs for logs in self.log_probabilities(qk, q)])

    def _score(self, texts: list[str]) -> Floats:
        return self.log_likelihoods(self.qk_, self.count(texts))

    def leave_one_out(self, texts: list[str], labels: list[str], groups: list[str]) -> Floats | None:
        return subtraction.leave_one_out(self, texts, self._targets(labels), groups)
