"""Sentence embeddings (Reimers and Gurevych, 2019) from all-MiniLM-L6-v2, with logistic regression."""

import json
import math
import os
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from .shared.base import BaseClassifier, Floats, Integers, check_number, per_class_scores
from .shared.pretrained import model_file, needs_extra

_REPOSITORY = "Xenova/all-MiniLM-L6-v2"
_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
_WINDOW = 256  # This many tokens are read at once, including the two special tokens.


@dataclass
class Embeddings(BaseClassifier):
    """Embeddings from all-MiniLM-L6-v2, pooled over windows, with logistic regression.

    It needs the extra `embeddings`, and downloads the model when it is first fitted.

    Parameters
    ----------
    c : float, default=1.0
        The inverse strength of the regularisation.

    Examples
    --------
    >>> from tbench.classifiers.embeddings import Embeddings
    >>> texts = ["the cat", "the old hat", "un chat", "un vieux rat"]
    >>> labels = ["en", "en", "fr", "fr"]
    >>> classifier = Embeddings(c=0.1)
    >>> predictions = classifier.fit(texts, labels).predict(["the rat"])
    """

    c: float = 1.0

    version = 2
    citation = """@inproceedings{reimers2019,
  author = {Reimers, Nils and Gurevych, Iryna},
  title = {Sentence-{BERT}: Sentence Embeddings Using {S}iamese {BERT}-Networks},
  booktitle = {Proceedings of EMNLP-IJCNLP},
  pages = {3982--3992}, year = {2019},
}"""

    def __post_init__(self) -> None:
        check_number("c", self.c, 1e-10)

    def _fit(self, texts: list[str], targets: Integers) -> None:
        learner = LogisticRegression(C=self.c, class_weight="balanced", max_iter=1000)
        self.model_ = make_pipeline(StandardScaler(), learner).fit([embed(text) for text in texts], targets)

    def _decision_function(self, texts: list[str]) -> Floats:
        return per_class_scores(self.model_.decision_function([embed(text) for text in texts]))


@lru_cache(maxsize=50_000)  # Cross-validation meets each case in every fold.
def embed(text: str) -> Floats:
    """Return the mean of the text's token vectors, scaled to length 1. A long text is read in equal windows."""
    tokenizer, session = _load_model()
    tokens = np.array(tokenizer.encode(text, add_special_tokens=False).ids, np.int64)
    first, last = tokenizer.token_to_id("[CLS]"), tokenizer.token_to_id("[SEP]")
    sums = []
    for window in np.array_split(tokens, max(math.ceil(len(tokens) / (_WINDOW - 2)), 1)):
        ids = np.array([[first, *window, last]], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        sums.append(session.run(None, inputs)[0][0].sum(axis=0))
    pooled: Floats = np.sum(sums, axis=0, dtype=float)
    return pooled / float(np.linalg.norm(pooled))


@cache
def _load_model() -> tuple[Any, Any]:
    """Return the tokenizer and the ONNX session."""
    with needs_extra("embeddings"):
        import onnxruntime
        import tokenizers

        vocabulary = model_file(_REPOSITORY, "tokenizer.json", _REVISION)
        weights = model_file(_REPOSITORY, "onnx/model.onnx", _REVISION)
    settings = json.loads(vocabulary.read_bytes()) | {"truncation": None, "padding": None}
    tokenizer = tokenizers.Tokenizer.from_str(json.dumps(settings))
    if hasattr(tokenizer, "compile"):  # Only tokenizers 1 has this, and transformers needs an earlier version.
        tokenizer = tokenizer.compile()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = int(os.environ.get("OMP_NUM_THREADS", "0").split(",")[0] or 0)
    return tokenizer, onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
