"""A pretrained encoder, fine-tuned with a classification layer on top (Devlin et al., 2019)."""

from dataclasses import dataclass

from .shared.base import BaseClassifier, Floats, Integers, check_number
from .shared.pretrained import Pretrained, needs_extra

DEFAULT_MODEL = "FacebookAI/roberta-base"
DEFAULT_REVISION = "e2da8e2f811d1448a5b465c236feacd80ffbac7b"


@dataclass
class Transformer(Pretrained, BaseClassifier):
    """A Hugging Face encoder, fine-tuned on a GPU if there is one. Long cases are pooled over windows.

    It needs the extra `transformer`, and downloads the model when it is first fitted.

    Parameters
    ----------
    model : str, default='FacebookAI/roberta-base'
        A name on Hugging Face, or a folder.
    revision : str or None, default=None
        A branch, tag or commit. None means the main branch, or a fixed commit of the
        default model.
    epochs : int or None, default=None
        The number of passes over the training cases. None means as many as make 500
        steps, but from 3 to 20.
    learning_rate : float, default=2e-05
        AdamW's highest rate. The rate rises to this over a tenth of the steps, and
        then falls to zero.
    batch_size : int, default=16
        How many windows a step takes.
    window : int, default=256
        The most tokens that are read at once.
    random_state : int, default=0
        Seeds the new layer, the dropout and the order of the batches. A run sets it
        from --seed.

    Examples
    --------
    >>> from tbench.classifiers.transformer import Transformer
    >>> texts = ["the cat", "the old hat", "un chat", "un vieux rat"]
    >>> labels = ["en", "en", "fr", "fr"]
    >>> classifier = Transformer(epochs=3)
    >>> predictions = classifier.fit(texts, labels).predict(["the rat"])
    """

    model: str = DEFAULT_MODEL
    revision: str | None = None
    epochs: int | None = None
    learning_rate: float = 2e-5
    batch_size: int = 16
    window: int = 256
    random_state: int = 0

    version = 3
    extra = "transformer"
    default_model = DEFAULT_MODEL, DEFAULT_REVISION
    isolated = True  # A process that ends gives all of a GPU's memory back.
    citation = """@inproceedings{devlin2019,
  author = {Devlin, Jacob and Chang, Ming-Wei and Lee, Kenton and Toutanova, Kristina},
  title = {{BERT}: Pre-training of Deep Bidirectional Transformers for Language Understanding},
  booktitle = {Proceedings of NAACL-HLT},
  pages = {4171--4186}, year = {2019},
}"""

    def __post_init__(self) -> None:
        self._check_model()
        if self.epochs is not None:
            check_number("epochs", self.epochs, 1, whole=True)
        check_number("learning_rate", self.learning_rate, 1e-10, 1)
        check_number("batch_size", self.batch_size, 1, whole=True)
        check_number("window", self.window, 8, whole=True)

    def _fit(self, texts: list[str], targets: Integers) -> None:
        with needs_extra(self.extra):
            from .shared.fine_tuning import Encoder

        source, revision = self._locate_model()
        self.encoder_ = Encoder(source, revision, len(self.classes_), self.window, self.batch_size, self.random_state)
        self.encoder_.train(texts, targets, self.epochs, self.learning_rate)

    def _decision_function(self, texts: list[str]) -> Floats:
        return self.encoder_.log_probabilities(texts)
