"""The PyTorch side of the `transformer` classifier, which imports this file only when it is fitted."""

import math
import os
import re
import sys
import time
from typing import Any, NamedTuple

import numpy as np
import torch
import transformers

from .base import Floats, Integers
from .pretrained import is_offline, model_file

_MIN_EPOCHS, _MAX_EPOCHS = 3, 20
_ENOUGH_STEPS = 500  # Three passes over a few hundred cases leave a model half trained.
_BATCHES_SORTED_TOGETHER = 20
_SECONDS_BETWEEN_REPORTS = 15


class Window(NamedTuple):
    """A stretch of the text numbered `case`, with the model's special tokens around it."""

    case: int
    tokens: list[int]


class Encoder:
    """A pretrained encoder with a new classification layer. `source` is a name on Hugging Face, or a folder."""

    def __init__(self, source: str, revision: str | None, n_classes: int, window: int, batch_size: int, seed: int):
        os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")  # CUDA is deterministic only with this.
        torch.use_deterministic_algorithms(True, warn_only=True)
        torch.manual_seed(seed)
        transformers.logging.set_verbosity_error()  # It would warn that the new layer is untrained.
        transformers.logging.disable_progress_bar()
        if revision:
            model_file(source, "config.json", revision)  # This gives a plain error if the model can't be had.
        location = {"revision": revision, "local_files_only": is_offline()}
        self._tokenizer = transformers.AutoTokenizer.from_pretrained(source, trust_remote_code=False, **location)
        # Without its files, transformers makes up a tokenizer of the special tokens and at most a blank.
        if len(self._tokenizer.get_vocab().keys() - self._tokenizer.all_special_tokens) < 2:
            raise ValueError(f"{source} has no tokenizer. Save the model's tokenizer there, with its save_pretrained")
        if window > self._tokenizer.model_max_length:
            raise ValueError(f"window must be at most {self._tokenizer.model_max_length} for {source}, not {window}")
        self._device = torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
        model, loading = transformers.AutoModelForSequenceClassification.from_pretrained(
            source,
            num_labels=n_classes,
            ignore_mismatched_sizes=True,  # An old head may be for another number of classes.
            output_loading_info=True,
            dtype=torch.float32,
            trust_remote_code=False,
            **location,
        )
        not_loaded = {*loading["missing_keys"], *(name for name, *_ in loading["mismatched_keys"])}
        _check_weights(model, not_loaded, loading["unexpected_keys"], source)
        _reset_head(model, not_loaded, seed)
        self._model = model.to(self._device)
        self._n_classes, self._window, self._batch_size = n_classes, window, batch_size
        self._rng = np.random.default_rng(seed)

    def train(self, texts: list[str], targets: Integers, epochs: int | None, learning_rate: float) -> None:
        """Fine-tune the whole model, with each window as an example of its case's class."""
        windows = self.windows(texts)
        steps_per_epoch = math.ceil(len(windows) / self._batch_size)
        epochs = epochs or min(max(math.ceil(_ENOUGH_STEPS / steps_per_epoch), _MIN_EPOCHS), _MAX_EPOCHS)
        steps = epochs * steps_per_epoch
        optimizer = torch.optim.AdamW(self._model.parameters(), learning_rate, weight_decay=0.01, fused=True)
        schedule = transformers.get_linear_schedule_with_warmup(optimizer, steps // 10, steps)
        progress = _Progress(steps, self._device)
        self._model.train()
        for _ in range(epochs):
            for batch in self._shuffled_batches(windows):
                batch_targets = torch.tensor([targets[window.case] for window in batch], device=self._device)
                loss = torch.nn.functional.cross_entropy(self._logits(batch), batch_targets)
                loss.backward()
                torch.nn.utils.clip_grad_norm_(self._model.parameters(), 1.0)
                optimizer.step()
                schedule.step()
                optimizer.zero_grad()
                progress.advance(loss.item())
        self._model.eval()

    def log_probabilities(self, texts: list[str]) -> Floats:
        """Return each text's log-probability of each class: the mean over its windows, weighted by their lengths."""
        sums, lengths = np.zeros((len(texts), self._n_classes)), np.zeros((len(texts), 1))
        # Rounding depends on a batch's padding, so a full sort keeps it independent of the order of the texts.
        windows = sorted(self.windows(texts), key=lambda window: (len(window.tokens), window.tokens))
        for batch in self._batches(windows):
            with torch.inference_mode():
                scores = self._logits(batch).log_softmax(dim=1).cpu().numpy()
            for window, row in zip(batch, scores, strict=True):
                sums[window.case] += len(window.tokens) * row
                lengths[window.case] += len(window.tokens)
        return sums / lengths

    def windows(self, texts: list[str]) -> list[Window]:
        """Return the texts' windows. A long text is cut into equal parts, so that none is only a few tokens long."""
        windows = []
        prefix, suffix = self._special_tokens()
        room = self._window - len(prefix) - len(suffix)
        for case, tokens in enumerate(self._tokenizer(texts, add_special_tokens=False)["input_ids"]):
            parts = np.array_split(tokens, max(math.ceil(len(tokens) / room), 1))
            windows += [Window(case, [*prefix, *part.tolist(), *suffix]) for part in parts]
        return windows

    def _special_tokens(self) -> tuple[list[int], list[int]]:
        """Return the tokens that this model expects before and after a text."""
        sample = self._tokenizer("a", return_special_tokens_mask=True)
        words = [index for index, is_special in enumerate(sample["special_tokens_mask"]) if not is_special]
        return sample["input_ids"][: words[0]], sample["input_ids"][words[-1] + 1 :]

    def _shuffled_batches(self, windows: list[Window]) -> list[list[Window]]:
        """Return the batches of one epoch. Windows of like length share a batch, which saves padding."""
        shuffled = [windows[index] for index in self._rng.permutation(len(windows))]
        size = self._batch_size * _BATCHES_SORTED_TOGETHER
        batches = []
        for start in range(0, len(shuffled), size):
            batches += self._batches(sorted(shuffled[start : start + size], key=lambda window: len(window.tokens)))
        return [batches[index] for index in self._rng.permutation(len(batches))]

    def _batches(self, windows: list[Window]) -> list[list[Window]]:
        return [windows[start : start + self._batch_size] for start in range(0, len(windows), self._batch_size)]

    def _logits(self, batch: list[Window]) -> Any:
        inputs = self._tokenizer.pad({"input_ids": [window.tokens for window in batch]}, return_tensors="pt")
        return self._model(**inputs.to(self._device)).logits


def _check_weights(model: Any, not_loaded: set[str], unused: set[str], source: str) -> None:
    """Raise an error unless the saved weights fill the encoder, with no layer left over."""

    def kind(name: str) -> str:
        return re.sub(r"\d+", "0", name.removeprefix(f"{model.base_model_prefix}."))

    # BERT's pooler belongs to the head in all but name, and models that were saved without it are common.
    encoder = {kind(name) for name, _ in model.base_model.named_parameters() if not name.startswith("pooler.")}
    if faulty := sorted(name for name in (*not_loaded, *unused) if kind(name) in encoder):
        raise ValueError(
            f"the weights of {source} don't match the {model.config.model_type} architecture in its config.json: "
            f"{len(faulty)} are missing, left over or of another shape, such as {faulty[0]}"
        )


def _reset_head(model: Any, not_loaded: set[str], seed: int) -> None:
    """Replace the head that a fine-tuned model came with, which was trained for other classes, by a random one."""
    rng, encoder = np.random.default_rng(seed), set(model.base_model.parameters())
    deviation = getattr(model.config, "initializer_range", 0.02)
    for name, weights in model.named_parameters():
        if weights in encoder or name in not_loaded:
            continue
        if weights.ndim > 1:
            weights.data.copy_(torch.from_numpy(rng.normal(0, deviation, weights.shape)))
        else:  # A bias starts at 0, and the scale of a normalisation at 1.
            weights.data.fill_(0 if name.endswith("bias") else 1)


class _Progress:
    """Prints a line now and then, which suits a log as well as a terminal that several jobs share."""

    def __init__(self, steps: int, device: object) -> None:
        self._steps, self._device = steps, device
        self._done = 0
        self._losses: list[float] = []
        self._started = self._reported = time.monotonic()

    def advance(self, loss: float) -> None:
        """Count a step, and print the mean loss and the time left if a line is due."""
        self._done += 1
        self._losses.append(loss)
        now = time.monotonic()
        if now - self._reported > _SECONDS_BETWEEN_REPORTS:
            minutes = (now - self._started) / self._done * (self._steps - self._done) / 60
            place = f"step {self._done} of {self._steps} on {self._device}"
            print(f"transformer: {place}, loss {np.mean(self._losses):.3f}, {minutes:.1f} min left", file=sys.stderr)
            self._reported, self._losses = now, []
