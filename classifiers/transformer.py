"""A pretrained encoder, fine-tuned with a classification layer on top (Devlin et al., 2019)."""

from dataclasses import dataclass
from pathlib import Path

from .shared.base import BaseClassifier, Floats, Integers, check_number
from .shared.pretrained import model_file, needs_extra

DEFAULT_MODEL = "FacebookAI/roberta-base"
DEFAULT_REVISION = "e2da8e2f811d1448a5b465c236feacd80ffbac7b"


@dataclass
class Transformer(BaseClassifier):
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

    version = 2
    isolated = True  # A process that ends gives all of a GPU's memory back.
    citation = """@inproceedings{devlin2019,
  author = {Devlin, Jacob and Chang, Ming-Wei and Lee, Kenton and Toutanova, Kristina},
  title = {{BERT}: Pre-training of Deep Bidirectional Transformers for Language Understanding},
  booktitle = {Proceedings of NAACL-HLT},
  pages = {4171--4186}, year = {2019},
}"""

    def __post_init__(self) -> None:
        if not (isinstance(self.model, str) and self.model):
            raise ValueError(f"model must be a name or a folder, not {self.model!r}")
        if not isinstance(self.revision, str | None):
            raise ValueError(f"revision must be text, not {self.revision!r}. Put it in quotes")
        if self.revision and self._folder:
            raise ValueError(f"revision is for a model on Hugging Face, and {self.model} is a folder")
        if self.epochs is not None:
            check_number("epochs", self.epochs, 1, whole=True)
        check_number("learning_rate", self.learning_rate, 1e-10, 1)
        check_number("batch_size", self.batch_size, 1, whole=True)
        check_number("window", self.window, 8, whole=True)

    @property
    def depends_on(self) -> list[str]:
        """The model's folder, if it has one, so that a change to it renews the results."""
        return [self.model] if self._folder else []

    @property
    def resolved_parameters(self) -> dict[str, str]:
        """The commit that the revision stands for, so that a model that is updated gives a fresh run."""
        if self._folder:
            return {}
        if self.model == DEFAULT_MODEL and self.revision is None:
            return {"revision": DEFAULT_REVISION}
        with needs_extra("transformer"):
            return {"revision": model_file(self.model, "config.json", self.revision).parent.name}

    @property
    def _folder(self) -> Path | None:
        path = Path(self.model).expanduser()
        return path if path.is_dir() else None

    def _fit(self, texts: list[str], targets: Integers) -> None:
        with needs_extra("transformer"):
            from .shared.fine_tuning import Encoder

        source, revision = str(self._folder or self.model), self.resolved_parameters.get("revision")
        self.encoder_ = Encoder(source, revision, len(self.classes_), self.window, self.batch_size, self.random_state)
        self.encoder_.train(texts, targets, self.epochs, self.learning_rate)

    def _decision_function(self, texts: list[str]) -> Floats:
        return self.encoder_.log_probabilities(texts)
