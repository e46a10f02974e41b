"""Sentence embeddings (Reimers and Gurevych, 2019), with logistic regression."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

from .shared.base import BaseClassifier, Floats, Integers, check_number, per_class_scores
from .shared.pretrained import Pretrained, model_folder, needs_extra

if TYPE_CHECKING:
    from .shared.sentence_encoder import SentenceEncoder

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"


class SentenceModel(Pretrained):
    """What the built-ins share whose `model` gives sentence embeddings."""

    extra = "embeddings"
    default_model = DEFAULT_MODEL, "751bff37182d3f1213fa05d7196b954e230abad9"

    def _load_encoder(self) -> "SentenceEncoder":
        with needs_extra(self.extra):
            from .shared.sentence_encoder import FILES, Configuration, SentenceEncoder, read_configuration

            source, commit = self._locate_model()
            is_default = commit is not None and source == DEFAULT_MODEL
            files = ["tokenizer.json", "onnx/model.onnx"] if is_default else FILES
            folder = model_folder(source, files, commit) if commit else Path(source)
        # The default is an ONNX copy of sentence-transformers/all-MiniLM-L6-v2, whose configuration it lacks.
        original = Configuration(window=256, poolings=("mean",), normalise=True)
        return SentenceEncoder(folder, original if is_default else read_configuration(folder, self.model), self.model)


@dataclass
class Embeddings(SentenceModel, BaseClassifier):
    """Sentence embeddings from a pretrained model, pooled over windows, with logistic regression.

    It needs the extra `embeddings`, and downloads the model when it is first fitted.

    Parameters
    ----------
    c : float, default=1.0
        The inverse strength of the regularisation.
    model : str, default='Xenova/all-MiniLM-L6-v2'
        A sentence-transformers model with ONNX weights: a name on Hugging Face, or a
        folder.
    revision : str or None, default=None
        A branch, tag or commit. None means the main branch, or a fixed commit of the
        default model.

    Examples
    --------
    >>> from tbench.classifiers.embeddings import Embeddings
    >>> texts = ["the cat", "the old hat", "un chat", "un vieux rat"]
    >>> labels = ["en", "en", "fr", "fr"]
    >>> classifier = Embeddings(c=0.1)
    >>> predictions = classifier.fit(texts, labels).predict(["the rat"])
    """

    c: float = 1.0
    model: str = DEFAULT_MODEL
    revision: str | None = None

    version = 2
    citation = """@inproceedings{reimers2019,
  author = {Reimers, Nils and Gurevych, Iryna},
  title = {Sentence-{BERT}: Sentence Embeddings Using {S}iamese {BERT}-Networks},
  booktitle = {Proceedings of EMNLP-IJCNLP},
  pages = {3982--3992}, year = {2019},
}"""

    def __post_init__(self) -> None:
        check_number("c", self.c, 1e-10)
        self._check_model()

    def _fit(self, texts: list[str], targets: Integers) -> None:
        self.encoder_ = self._load_encoder()
        self.model_ = fit_regression(self.encoder_.encode(texts), targets, self.c)

    def _decision_function(self, texts: list[str]) -> Floats:
        return per_class_scores(self.model_.decision_function(self.encoder_.encode(texts)))


def fit_regression(vectors: Floats, targets: Integers, c: float) -> Pipeline:
    """Return a logistic regression on the standardised vectors, in which every class counts equally."""
    learner = LogisticRegression(C=c, class_weight="balanced", max_iter=1000)
    return make_pipeline(StandardScaler(), learner).fit(vectors, targets)
