"""The ensemble, with a learner on sentence embeddings as one more member."""

from dataclasses import dataclass

import numpy as np
from sklearn.linear_model import RidgeClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

from .embeddings import DEFAULT_MODEL, Embeddings, SentenceModel
from .ensemble import Ensemble
from .shared.base import Floats, Integers, per_class_scores


@dataclass
class EnsembleEmbeddings(SentenceModel, Ensemble):
    """The ensemble, with ridge regression on a pretrained model's sentence embeddings as one more member.

    Held-out training works alone decide that member's weight, which is near 0 where
    the model doesn't know the language. It needs the extra `embeddings`, and
    downloads the model when it is first fitted.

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

    def _fit_further_learners(
        self, texts: list[str], targets: Integers, folds: Integers, rows: Integers
    ) -> list[Floats]:
        vectors = self.encoder_.encode(texts)
        scores = np.empty((len(texts), len(self.classes_)))
        for fold in np.unique(folds[rows]):
            train, test = folds != fold, folds == fold
            scores[test] = _scores(_fit_ridge(vectors[train], targets[train]), vectors[test])
        self.ridge_ = _fit_ridge(vectors, targets)
        return [scores[rows]]

    def _further_scores(self, texts: list[str]) -> list[Floats]:
        return [_scores(self.ridge_, self.encoder_.encode(texts))]


def _fit_ridge(vectors: Floats, targets: Integers) -> Pipeline:
    # The penalty is the mean squared length of a standardised vector, so that it means the same for any model.
    ridge = RidgeClassifier(alpha=vectors.shape[1], class_weight="balanced")
    return make_pipeline(StandardScaler(), ridge).fit(vectors, targets)


def _scores(ridge: Pipeline, vectors: Floats) -> Floats:
    scores = per_class_scores(ridge.decision_function(vectors))
    return np.asarray(scores - scores.mean(axis=1, keepdims=True))
