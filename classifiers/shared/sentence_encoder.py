"""Turn texts into vectors with a sentence-transformers model that has ONNX weights. This needs no PyTorch."""

import hashlib
import json
import math
import os
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
import tokenizers
from msgspec import Struct

from .base import Floats
from .vector_cache import cached_vectors

_WEIGHTS = "onnx/model.onnx", "model.onnx"
FILES = ["*.json", *(f"{name}*" for name in _WEIGHTS)]  # Large weights go on in files such as model.onnx_data.
_TOKENS_IN_A_BATCH = 512

# Each takes one window's token vectors, a row for each token.
_POOLINGS: dict[str, Callable[[Floats], Floats]] = {
    "cls": lambda tokens: tokens[0],
    "max": lambda tokens: tokens.max(axis=0),
    "mean": lambda tokens: tokens.mean(axis=0),
    "mean_sqrt_len_tokens": lambda tokens: tokens.sum(axis=0) / math.sqrt(len(tokens)),
    "weightedmean": lambda tokens: np.average(tokens, axis=0, weights=np.arange(len(tokens)) + 1),
    "lasttoken": lambda tokens: tokens[-1],
}
# Most models name their poolings by these flags, in place of a list.
_POOLING_FLAGS = {
    "pooling_mode_cls_token": "cls",
    "pooling_mode_max_tokens": "max",
    "pooling_mode_mean_tokens": "mean",
    "pooling_mode_mean_sqrt_len_tokens": "mean_sqrt_len_tokens",
    "pooling_mode_weightedmean_tokens": "weightedmean",
    "pooling_mode_lasttoken": "lasttoken",
}


class Configuration(Struct, frozen=True):
    """How a model makes one vector of a text.

    Attributes:
        window: The most tokens that are read at once, with the special tokens.
        poolings: The names of the poolings, whose vectors are joined end to end.
        normalise: Whether the vector is scaled to length 1.
        lower_case: Whether the text is put in lower case first.
    """

    window: int
    poolings: tuple[str, ...]
    normalise: bool
    lower_case: bool = False


def read_configuration(folder: Path, model: str) -> Configuration:
    """Return what the files of sentence-transformers say. Raise an error if they ask for an unsupported step."""

    def read(name: str) -> Any:
        try:
            return json.loads((folder / name).read_bytes()) if (folder / name).is_file() else {}
        except ValueError as error:
            raise ValueError(f"{name} of {model} is not valid JSON: {error}") from None

    modules = {module["type"].rpartition(".")[2]: module["path"] for module in read("modules.json")}
    pooling = read(f"{modules['Pooling']}/config.json") if "Pooling" in modules else {}
    modes = pooling.get("pooling_mode") or [mode for flag, mode in _POOLING_FLAGS.items() if pooling.get(flag)]
    poolings = (modes,) if isinstance(modes, str) else tuple(modes)
    if not poolings:
        raise ValueError(
            f"{model} doesn't say how its token vectors are pooled. Give a model that sentence-transformers saved, "
            "with its modules.json and the config.json of its Pooling module"
        )
    unsupported = [f"a {name} module" for name in modules if name not in ("Transformer", "Pooling", "Normalize")]
    unsupported += [f"the pooling {name!r}" for name in poolings if name not in _POOLINGS]
    prompting = read("config_sentence_transformers.json")
    if prompting.get("prompts", {}).get(prompting.get("default_prompt_name")):
        unsupported.append("a default prompt")
    if unsupported:
        raise ValueError(f"{model} has {unsupported[0]}, which tbench can't apply. Choose another model")

    settings = read("sentence_bert_config.json")
    limits = read("tokenizer_config.json").get("model_max_length"), read("config.json").get("max_position_embeddings")
    window = settings.get("max_seq_length") or min(filter(None, limits), default=None)
    if not window:
        raise ValueError(
            f"{model} doesn't say how many tokens it reads, as max_seq_length in sentence_bert_config.json"
        )
    return Configuration(int(window), poolings, "Normalize" in modules, bool(settings.get("do_lower_case")))


class SentenceEncoder:
    """The model in a folder. `model` is its name in messages."""

    def __init__(self, folder: Path, configuration: Configuration, model: str) -> None:
        self._configuration, self._vocabulary = configuration, folder / "tokenizer.json"
        found = [folder / name for name in _WEIGHTS if (folder / name).is_file()]
        if not found:
            raise ValueError(
                f"{model} has no ONNX weights: neither {' nor '.join(_WEIGHTS)}. "
                "Choose a model that has, or fine-tune this one with the classifier `transformer`"
            )
        if not self._vocabulary.is_file():
            raise ValueError(f"{model} has no tokenizer.json")
        self._weights, self._model = found[0], model
        # The digest covers all that decides a vector, this code too, so that the cache never hides a change.
        digest = hashlib.sha256(repr((configuration, onnxruntime.__version__, tokenizers.__version__)).encode())
        for path in (Path(__file__), self._vocabulary, *sorted(self._weights.parent.glob("model.onnx*"))):
            with path.open("rb") as stream:
                digest.update(hashlib.file_digest(stream, "sha256").digest())
        self._digest = digest.hexdigest()[:32]

    def encode(self, texts: list[str]) -> Floats:
        """Return a row for each text. Only texts that this model has never met are computed."""
        return cached_vectors(self._digest, texts, self._compute)

    def _compute(self, texts: list[str]) -> Floats:
        """Return each text's vector: the mean of its windows' pooled vectors, weighted by their lengths."""
        tokenizer, session = _load(self._vocabulary, self._weights, self._model, self._digest)
        windows = [(row, tokens) for row, text in enumerate(texts) for tokens in self._windows(tokenizer, text)]
        sums: list[Any] = [0] * len(texts)
        lengths = np.zeros((len(texts), 1))
        for batch in _batches(windows):
            outputs = _token_vectors(session, [tokens for _, tokens in batch])
            for (row, _), tokens in zip(batch, outputs, strict=True):
                pooled = np.concatenate([_POOLINGS[name](tokens) for name in self._configuration.poolings])
                sums[row] += len(tokens) * pooled
                lengths[row] += len(tokens)
        vectors: Floats = np.array(sums) / lengths
        if self._configuration.normalise:
            vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-12)
        return vectors

    def _windows(self, tokenizer: Any, text: str) -> list[list[int]]:
        """Cut a text into equal runs of tokens, each with the special tokens that the model expects around it."""
        bare, marked = (tokenizer.encode("a", add_special_tokens=each).ids for each in (False, True))
        start = marked.index(bare[0])
        prefix, suffix = marked[:start], marked[start + len(bare) :]
        room = self._configuration.window - len(prefix) - len(suffix)
        tokens = tokenizer.encode(
            text.lower() if self._configuration.lower_case else text, add_special_tokens=False
        ).ids
        parts = np.array_split(tokens, max(math.ceil(len(tokens) / room), 1))
        return [[*prefix, *part.tolist(), *suffix] or [0] for part in parts]  # A model can't read no token at all.


def _batches(windows: list[tuple[int, list[int]]]) -> Iterator[list[tuple[int, list[int]]]]:
    """Yield batches of windows of one length. They need no padding, so a vector doesn't depend on its batch."""
    for length, group in groupby(sorted(windows, key=lambda each: len(each[1])), lambda each: len(each[1])):
        alike, size = list(group), max(_TOKENS_IN_A_BATCH // length, 1)
        yield from (alike[start : start + size] for start in range(0, len(alike), size))


def _token_vectors(session: Any, windows: list[list[int]]) -> Floats:
    """Return the model's vectors by window and token."""
    ids = np.array(windows, np.int64)
    inputs = {
        "input_ids": ids,
        "attention_mask": np.ones_like(ids),
        "token_type_ids": np.zeros_like(ids),
        "position_ids": np.indices(ids.shape, np.int64)[1],
    }
    wanted = {each.name for each in session.get_inputs()}
    outputs = np.asarray(session.run(None, {name: inputs[name] for name in inputs.keys() & wanted})[0], float)
    if outputs.shape[:-1] != ids.shape:
        raise ValueError("the model's first output is not a vector for each token, so it can't be pooled")
    return outputs


@lru_cache(maxsize=1)
def _load(vocabulary: Path, weights: Path, model: str, digest: str) -> tuple[Any, Any]:
    """Return the tokenizer and the ONNX session. The digest is an argument so that changed files are read again."""
    settings = json.loads(vocabulary.read_bytes()) | {"truncation": None, "padding": None}
    tokenizer = tokenizers.Tokenizer.from_str(json.dumps(settings))
    if hasattr(tokenizer, "compile"):  # Only tokenizers 1 has this, and transformers needs an earlier version.
        tokenizer = tokenizer.compile()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = int(os.environ.get("OMP_NUM_THREADS", "0").split(",")[0] or 0)
    try:
        return tokenizer, onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # The errors of ONNX Runtime have no narrower class in common.
        raise ValueError(f"the ONNX weights of {model} can't be loaded: {error}") from error
