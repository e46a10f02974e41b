"""Stacked generalisation, after Wolpert (1992), with each member calibrated on held-out works.

A method's scores favour the class with most text, and scores on its own training cases can't show by how much.
So the members score training works while those works are held out, and those scores set their zero and their weight.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from .shared.estimator import as_list
from .shared.folds import deal, two_cases_a_class
from .shared.material import Material
from .shared.panel import SHARES, Panel
from .shared.scorer import Floats, Integers, Scorer, batches, require_number
from .shared.stacking import Stack, fit_stack
from .shared.views import Viewer

# Holding out more works than these would cost another fit, and hardly move the stack.
_ENOUGH_WORKS, _ENOUGH_OF_A_CLASS = 1000, 5
_SAMPLE_WORKS = 1000
_PRIOR_POWERS = {"equal": 0, "tempered": 0.5, "training": 1}


@dataclass
class Ensemble(Scorer):
    """An SVM on four views of a text and naive Bayes on two, stacked on held-out training works.

    The views are n-grams of characters, of words, of the commonest words alone, and of word endings.
    folds: into how many parts the training works are dealt, to be held out in turn.
    priors: equal, training (the classes' shares of the cases), tempered (their square roots), or auto, which is
        tempered for 1,000 cases or more that are each a work, and otherwise equal.
    """

    folds: int = 5
    random_state: int = 0
    priors: str = "auto"

    version = 1
    citation = """@article{wolpert1992,
  author = {Wolpert, David H.},
  title = {Stacked Generalization},
  journal = {Neural Networks},
  volume = {5}, number = {2}, pages = {241--259}, year = {1992},
}"""

    def __post_init__(self) -> None:
        require_number("folds", self.folds, 2, 100, whole=True)
        if self.priors not in ("auto", *_PRIOR_POWERS):
            raise ValueError(f"priors must be auto, equal, tempered or training, not {self.priors!r}")

    def fit(self, texts: Sequence[str], labels: Sequence[str], groups: Sequence[str] | None = None) -> Self:
        """Without `groups`, each case counts as a work."""
        self.works_ = list(map(str, range(len(labels)) if groups is None else as_list(groups)))
        if len(self.works_) != len(labels):
            raise ValueError(f"groups must name a work for each of the {len(labels)} cases, not {len(self.works_)}")
        return super().fit(texts, labels)

    def _learn(self, texts: list[str], targets: Integers) -> None:
        if len(self.classes_) == 1:
            return
        self.log_priors_ = _PRIOR_POWERS[self._chosen_priors()] * np.log(np.bincount(targets) / len(targets))
        texts, labels, names = two_cases_a_class(texts, targets.tolist(), self.works_)
        self.viewer_ = Viewer()
        material = Material(self.viewer_, texts, labels, names)
        self.stack_ = self._stack(material, deal(material.targets, names, self.folds, self._seed))
        self.panel_ = Panel(material, np.arange(len(texts)), self._seed)

    def _score(self, texts: list[str]) -> Floats:
        if len(self.classes_) == 1:
            return np.zeros((len(texts), 1))
        members = self.panel_.score(self.viewer_.count(texts), np.arange(len(texts)))
        return self.stack_(members) + self.log_priors_

    def _batches(self, texts: list[str]) -> Iterable[list[str]]:
        return batches(texts, rows=len(texts))

    @property
    def _seed(self) -> int:
        return int(self.random_state or 0) % 2**32  # scikit-learn takes no others.

    def _chosen_priors(self) -> str:
        """Many separate works are a sample of what is to come. The cases cut from books only tell their lengths."""
        if self.priors != "auto":
            return self.priors
        is_sample = len(set(self.works_)) == len(self.works_) >= _SAMPLE_WORKS
        return "tempered" if is_sample else "equal"

    def _stack(self, material: Material, folds: Integers) -> Stack:
        rows = np.arange(len(folds))
        scores = np.empty((len(SHARES), len(rows), len(self.classes_)))
        wanted = np.minimum(material.works_by_class(rows), _ENOUGH_OF_A_CLASS)
        for fold in np.unique(folds):  # The first has a work of every class.
            known, asked, scored = rows[folds != fold], rows[folds == fold], rows[folds <= fold]
            scores[:, asked] = Panel(material, known, self._seed).score(material.counts, asked)
            held_out = material.works_by_class(scored)
            if held_out.sum() >= _ENOUGH_WORKS and (held_out >= wanted).all():
                break
        return fit_stack(scores[:, scored], material.targets[scored], SHARES)
