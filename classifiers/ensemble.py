"""Stacked generalisation, after Wolpert (1992), with the base learners calibrated on held-out works.

A method's scores favour the class with most text, and scores on its own training cases can't show by how much. So the
base learners score each training work while it is held out. From those scores, a logistic regression learns a weight
for each learner and an offset for each class. The learners and their features are in shared/base_learners.py.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from msgspec import Struct
from scipy.optimize import minimize
from scipy.special import log_softmax

from .shared.base import Floats, GroupedClassifier, Integers, batches, check_number, halve_single_cases, inner_folds
from .shared.base_learners import PRIOR_WEIGHTS, BaseLearners, TrainingSet, Vectorizer

# Holding out more works than these would cost another fit, and hardly change the meta-learner.
_ENOUGH_WORKS, _ENOUGH_WORKS_PER_CLASS = 1000, 5
_MIN_SAMPLE_SIZE = 1000
_PRIOR_POWERS = {"equal": 0, "tempered": 0.5, "training": 1}

# A few works can't tell which learner is best, so the weights are shrunk towards fixed proportions, and a little
# towards zero. These are the strengths of the squared penalties.
_PROPORTION_PENALTY = 100
_TOTAL_PENALTY = 0.1
_OFFSET_PENALTY = 3
_MIN_WEIGHT = 0.01


@dataclass
class Ensemble(GroupedClassifier):
    """An SVM on four feature sets and naive Bayes on two, stacked on held-out training works.

    The feature sets are n-grams of characters, of words, of word shapes and of word
    endings. The scores are log-probabilities, up to a constant for each text.

    Parameters
    ----------
    folds : int, default=5
        The number of inner folds, in which the training works are held out in turn.
    random_state : int, default=0
        Seeds the inner folds and the SVM's solver. A run sets it from --seed.
    priors : str, default='auto'
        The classes' prior probabilities: `equal`, `training` (their shares of the
        training cases) or `tempered` (the square roots of those shares). `auto` is
        `tempered` for 1,000 cases or more that are each a work, and otherwise
        `equal`.

    Examples
    --------
    >>> from tbench.classifiers.ensemble import Ensemble
    >>> texts = ["the cat", "the old hat", "un chat", "un vieux rat"]
    >>> labels = ["en", "en", "fr", "fr"]
    >>> Ensemble(priors="equal").fit(texts, labels).predict(["the rat"])
    ['en']
    """

    folds: int = 5
    random_state: int = 0
    priors: str = "auto"

    version = 3
    citation = """@article{wolpert1992,
  author = {Wolpert, David H.},
  title = {Stacked Generalization},
  journal = {Neural Networks},
  volume = {5}, number = {2}, pages = {241--259}, year = {1992},
}"""

    def __post_init__(self) -> None:
        check_number("folds", self.folds, 2, 100, whole=True)
        if self.priors not in ("auto", *_PRIOR_POWERS):
            raise ValueError(f"priors must be auto, equal, tempered or training, not {self.priors!r}")

    def _fit(self, texts: list[str], targets: Integers) -> None:
        if len(self.classes_) == 1:
            return
        self.log_priors_ = _PRIOR_POWERS[self._resolve_priors()] * np.log(np.bincount(targets) / len(targets))
        texts, targets, works = halve_single_cases(texts, targets, self.works_)
        seed = int(self.random_state or 0) % 2**32  # scikit-learn takes no other seeds.
        self.vectorizer_ = Vectorizer()
        training = TrainingSet(self.vectorizer_, texts, targets, works)
        folds = inner_folds(targets, works, self.folds, seed)
        scores, rows = self._out_of_fold_scores(training, folds, seed)
        self.meta_learner_ = self._stack(scores, rows, texts, targets, folds)
        self.base_learners_ = BaseLearners(training, np.arange(len(texts)), seed)

    def _decision_function(self, texts: list[str]) -> Floats:
        if len(self.classes_) == 1:
            return np.zeros((len(texts), 1))
        scores = self.base_learners_.decision_function(self.vectorizer_.transform(texts), np.arange(len(texts)))
        return self.meta_learner_.combine(np.array([*scores, *self._further_scores(texts)])) + self.log_priors_

    def _stack(
        self, scores: Floats, rows: Integers, texts: list[str], targets: Integers, folds: Integers
    ) -> "MetaLearner":
        """Fit the meta-learner to the held-out scores of these rows. A subclass may add learners here."""
        return fit_meta_learner(scores, targets[rows], PRIOR_WEIGHTS)

    def _further_scores(self, texts: list[str]) -> list[Floats]:
        """Return the scores of each learner that a subclass adds. Each row sums to 0."""
        return []

    def _batches(self, texts: list[str]) -> Iterable[list[str]]:
        return batches(texts, rows=len(texts))

    def _resolve_priors(self) -> str:
        """Return `priors`, or what `auto` means for these training cases.

        Many separate works are a sample of the cases to come. The number of cases in a book only tells its length.
        """
        if self.priors != "auto":
            return self.priors
        is_sample = len(set(self.works_)) == len(self.works_) >= _MIN_SAMPLE_SIZE
        return "tempered" if is_sample else "equal"

    def _out_of_fold_scores(self, training: TrainingSet, folds: Integers, seed: int) -> tuple[Floats, Integers]:
        """Hold out folds until enough works have been scored. Return the scores, and the rows that they are for."""
        rows = np.arange(len(folds))
        scores = np.empty((len(PRIOR_WEIGHTS), len(rows), len(self.classes_)))
        enough_by_class = np.minimum(training.count_works(rows), _ENOUGH_WORKS_PER_CLASS)
        for fold in np.unique(folds):  # The first fold has a work of every class.
            train, test, scored = rows[folds != fold], rows[folds == fold], rows[folds <= fold]
            scores[:, test] = BaseLearners(training, train, seed).decision_function(training.counts, test)
            works_by_class = training.count_works(scored)
            if works_by_class.sum() >= _ENOUGH_WORKS and (works_by_class >= enough_by_class).all():
                break
        return scores[:, scored], scored


class MetaLearner(Struct, frozen=True):
    """A weight for each base learner, and an offset for each class."""

    weights: Floats
    offsets: Floats

    def combine(self, scores: Floats) -> Floats:
        """Turn scores by learner, case and class into scores by case and class."""
        return np.asarray(np.tensordot(self.weights, scores, 1) + self.offsets)


def fit_meta_learner(scores: Floats, targets: Integers, prior_weights: Floats) -> MetaLearner:
    """Return the weights and offsets that best predict the targets from scores by learner, case and class.

    Every class counts equally, so the combined scores are log-probabilities under equal priors, up to a constant.
    `prior_weights` are those of the first learners. Any further learner has no prior, and may get no weight at all.
    """
    balance = 1 / np.bincount(targets)[targets]
    # Each learner's scores are standardised first, so that the penalties mean the same on every problem.
    means = np.average(scores, axis=1, weights=balance)
    centred = scores - means[:, None]
    deviations = np.sqrt(np.average((centred**2).mean(axis=2), axis=1, weights=balance))
    scales = np.divide(1, deviations, out=np.zeros(len(deviations)), where=deviations > 1e-6)
    proportions = prior_weights / prior_weights.sum()
    best = _minimise_log_loss(centred * scales[:, None, None], targets, case_weights(targets), proportions)
    weights = best.weights * scales
    return MetaLearner(weights, best.offsets - weights @ means)


def case_weights(targets: Integers) -> Floats:
    """Return weights that make the classes equal, and add up to the effective number of cases."""
    balance = 1 / np.bincount(targets)[targets]
    return np.asarray(balance * balance.sum() / (balance**2).sum())


def _minimise_log_loss(scores: Floats, targets: Integers, sample_weight: Floats, proportions: Floats) -> MetaLearner:
    n_learners, n_cases, n_classes = scores.shape
    true_cells = np.arange(n_cases), targets
    n_first, n_further = len(proportions), n_learners - len(proportions)

    def loss_and_gradient(values: Floats) -> tuple[float, Floats]:
        weights, offsets = values[:n_learners], values[n_learners:]
        log_probabilities = log_softmax(MetaLearner(weights, offsets).combine(scores), axis=1)
        total = weights.sum()
        excess = weights[:n_first] - proportions * weights[:n_first].sum()
        penalty = (
            _PROPORTION_PENALTY * excess @ excess + _TOTAL_PENALTY * total**2 + _OFFSET_PENALTY * offsets @ offsets
        )
        loss = penalty - sample_weight @ log_probabilities[true_cells]

        residuals = np.exp(log_probabilities)
        residuals[true_cells] -= 1
        residuals *= sample_weight[:, None]
        excess_gradient = np.pad(excess - proportions @ excess, (0, n_further))
        penalty_gradient = 2 * _PROPORTION_PENALTY * excess_gradient + 2 * _TOTAL_PENALTY * total
        weight_gradient = np.tensordot(scores, residuals, 2) + penalty_gradient
        offset_gradient = residuals.sum(axis=0) + 2 * _OFFSET_PENALTY * offsets
        return float(loss), np.concatenate([weight_gradient, offset_gradient])

    bounds = [(_MIN_WEIGHT, np.inf)] * n_first + [(0, np.inf)] * n_further + [(-np.inf, np.inf)] * n_classes
    values = minimize(loss_and_gradient, np.pad(proportions, (0, n_further + n_classes)), jac=True, bounds=bounds).x
    return MetaLearner(values[:n_learners], values[n_learners:])
