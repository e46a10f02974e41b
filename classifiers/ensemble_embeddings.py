"""The ensemble, with a learner on sentence embeddings as one more member."""

from dataclasses import dataclass

import numpy as np
from scipy.special import log_softmax
from sklearn.pipeline import Pipeline

from .embeddings import DEFAULT_MODEL, Embeddings, SentenceModel, fit_regression
from .ensemble import Ensemble, MetaLearner, case_weights, fit_meta_learner
from .shared.base import Floats, Integers, per_class_scores
from .shared.base_learners import PRIOR_WEIGHTS

_C = 0.01  # With the weaker penalty of `embeddings`, the regression adds less to the other members.


@dataclass
class EnsembleEmbeddings(SentenceModel, Ensemble):
    """The ensemble, with logistic regression on a pretrained model's sentence embeddings as one more member.

    Held-out training works decide that member's weight. If they show no clear gain,
    as in a language that the model doesn't know, the scores are those of `ensemble`.
    It needs the extra `embeddings`, and downloads the model when it is first fitted.

    Parameters
    ----------
    folds : int, default=5
        The number of inner folds, in which the training works are held out in turn.
    random_state : int, default=0
        Seeds the inner folds and the SVM's solver. A run sets it from --seed.
    priors : str, default='auto'
        The classes' prior probabilities, as for `ensemble`.
    model : str, default='Xenova/all-MiniLM-L6-v2'
        A sentence-transformers model with ONNX weights: a name on Hugging Face, or a
        folder.
    revision : str or None, default=None
        A branch, tag or commit. None means the main branch, or a fixed commit of the
        default model.

    Examples
    --------
    >>> from tbench.classifiers.ensemble_embeddings import EnsembleEmbeddings
    >>> texts = ["the cat", "the old hat", "un chat", "un vieux rat"]
    >>> labels = ["en", "en", "fr", "fr"]
    >>> classifier = EnsembleEmbeddings(priors="equal")
    >>> predictions = classifier.fit(texts, labels).predict(["the rat"])
    """

    model: str = DEFAULT_MODEL
    revision: str | None = None

    version = 1
    citation = f"{Ensemble.citation}\n\n{Embeddings.citation}"

    def __post_init__(self) -> None:
        super().__post_init__()
        self._check_model()

    def _fit(self, texts: list[str], targets: Integers) -> None:
        self.encoder_ = self._load_encoder()  # This comes first, so that a faulty model stops the fit at once.
        super()._fit(texts, targets)

    def _stack(
        self, scores: Floats, rows: Integers, texts: list[str], targets: Integers, folds: Integers
    ) -> MetaLearner:
        """Add the regression if it improves the held-out fit by the Bayesian information criterion."""
        vectors = self.encoder_.encode(texts)
        all_scores = np.array([*scores, _out_of_fold_scores(vectors, targets, folds, rows)])
        without = super()._stack(scores, rows, texts, targets, folds)
        with_vectors = fit_meta_learner(all_scores, targets[rows], PRIOR_WEIGHTS)
        before, after = without.combine(scores), with_vectors.combine(all_scores)
        gains = (log_softmax(after, axis=1) - log_softmax(before, axis=1))[np.arange(len(rows)), targets[rows]]
        weights = case_weights(targets[rows])
        helps = weights @ gains > np.log(weights.sum()) / 2
        self.regression_ = fit_regression(vectors, targets, _C) if helps else None
        return with_vectors if helps else without

    def _further_scores(self, texts: list[str]) -> list[Floats]:
        return [] if self.regression_ is None else [_scores(self.regression_, self.encoder_.encode(texts))]


def _out_of_fold_scores(vectors: Floats, targets: Integers, folds: Integers, rows: Integers) -> Floats:
    """Return the scores of these rows, each from a fit without its fold."""
    scores = np.empty((len(targets), targets.max() + 1))
    for fold in np.unique(folds[rows]):
        train, test = folds != fold, folds == fold
        scores[test] = _scores(fit_regression(vectors[train], targets[train], _C), vectors[test])
    return scores[rows]


def _scores(regression: Pipeline, vectors: Floats) -> Floats:
    scores = per_class_scores(regression.decision_function(vectors))
    return np.asarray(scores - scores.mean(axis=1, keepdims=True))
