"""A pretrained encoder, fine-tuned with a classification layer on top (Devlin et al., 2019)."""

from dataclasses import dataclass
from pathlib import Path

from .shared.pretrained import from_extra, model_file
from .shared.scorer import Floats, Integers, Scorer, require_number

DEFAULT_MODEL = "FacebookAI/roberta-base"
DEFAULT_REVISION = "e2da8e2f811d1448a5b465c236feacd80ffbac7b"


@dataclass
class Transformer(Scorer):
    """A Hugging Face encoder, fine-tuned on a GPU if there is one. Long cases are pooled over windows.

    model: a name on Hugging Face, or a folder.
    revision: a branch, tag or commit. If none is given, the main branch, or a fixed commit of the default model.
    epochs: if none is given, from 3 to 20, as are needed to make 500 steps.
    learning_rate: AdamW's highest. It rises to this over a tenth of the steps, and then falls to zero.
    batch_size: the windows in a step.
    window: the most tokens that are read at once.
    """

    model: str = DEFAULT_MODEL
    revision: str | None = None
    epochs: int | None = None
    learning_rate: float = 2e-5
    batch_size: int = 16
    window: int = 256
    random_state: int = 0

    version = 1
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
            require_number("epochs", self.epochs, 1, whole=True)
        require_number("learning_rate", self.learning_rate, 1e-10, 1)
        require_number("batch_size", self.batch_size, 1, whole=True)
        require_number("window", self.window, 8, whole=True)

    @property
    def depends_on(self) -> list[str]:
        return [self.model] if self._folder else []

    @property
    def resolved_parameters(self) -> dict[str, str]:
        """The commit that the revision stands for, so that a model that is updated gives a fresh run."""
        if self._folder:
            return {}
        if self.model == DEFAULT_MODEL and self.revision is None:
            return {"revision": DEFAULT_REVISION}
        with from_extra("transformer"):
            return {"revision": model_file(self.model, "config.json", self.revision).parent.name}

    @property
    def _folder(self) -> Path | None:
        path = Path(self.model).expanduser()
        return path if path.is_dir() else None

    def _learn(self, texts: list[str], targets: Integers) -> None:
        with from_extra("transformer"):
            from .shared.fine_tuning import Encoder

        source, revision = str(self._folder or self.model), self.resolved_parameters.get("revision")
        self.encoder_ = Encoder(source, revision, len(self.classes_), self.window, self.batch_size, self.random_state)
        self.encoder_.train(texts, targets, self.epochs, self.learning_rate)

    def _score(self, texts: list[str]) -> Floats:
        return self.encoder_.log_probabilities(texts)
