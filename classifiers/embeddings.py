"""Sentence embeddings (Reimers and Gurevych, 2019) from all-MiniLM-L6-v2, with logistic regression."""

import json
import os
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from .shared.pretrained import from_extra, model_file
from .shared.scorer import Floats, Integers, Scorer, column_a_class, require_number

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
WINDOW = 256  # Tokens, the two markers included.


@dataclass
class Embeddings(Scorer):
    """Embeddings from all-MiniLM-L6-v2, pooled over windows, with logistic regression.

    c: the inverse strength of the regularisation.
    """

    c: float = 1.0

    version = 1
    citation = """@inproceedings{reimers2019,
  author = {Reimers, Nils and Gurevych, Iryna},
  title = {Sentence-{BERT}: Sentence Embeddings Using {S}iamese {BERT}-Networks},
  booktitle = {Proceedings of EMNLP-IJCNLP},
  pages = {3982--3992}, year = {2019},
}"""

    def __post_init__(self) -> None:
        require_number("c", self.c, 1e-10)

    def _learn(self, texts: list[str], targets: Integers) -> None:
        learner = LogisticRegression(C=self.c, class_weight="balanced", max_iter=1000)
        self.model_ = make_pipeline(StandardScaler(), learner).fit([embed(text) for text in texts], targets)

    def _score(self, texts: list[str]) -> Floats:
        return column_a_class(self.model_.decision_function([embed(text) for text in texts]))


@lru_cache(maxsize=50_000)  # Cross-validation meets each case in every fold.
def embed(text: str) -> Floats:
    """The mean of all the text's token vectors, scaled to length 1. A long text is read in equal windows."""
    tokenizer, session = _model()
    tokens = np.array(tokenizer.encode(text, add_special_tokens=False).ids, np.int64)
    opening, closing = tokenizer.token_to_id("[CLS]"), tokenizer.token_to_id("[SEP]")
    sums = []
    for window in np.array_split(tokens, max(-(-len(tokens) // (WINDOW - 2)), 1)):
        ids = np.array([[opening, *window, closing]], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        sums.append(session.run(None, inputs)[0][0].sum(axis=0))
    pooled: Floats = np.sum(sums, axis=0, dtype=float)
    return pooled / float(np.linalg.norm(pooled))


@cache
def _model() -> tuple[Any, Any]:
    with from_extra("embeddings"):
        import onnxruntime
        import tokenizers

        vocabulary, weights = (model_file(REPOSITORY, name, REVISION) for name in ("tokenizer.json", "onnx/model.onnx"))
    settings = json.loads(vocabulary.read_bytes()) | {"truncation": None, "padding": None}
    tokenizer = tokenizers.Tokenizer.from_str(json.dumps(settings))
    if hasattr(tokenizer, "compile"):  # From version 1 of tokenizers, while transformers needs an earlier one.
        tokenizer = tokenizer.compile()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = int(os.environ.get("OMP_NUM_THREADS", "0").split(",")[0] or 0)
    return tokenizer, onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
