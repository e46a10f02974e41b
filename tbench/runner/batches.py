"""Ask a classifier that sets `checkpoint_every` for its predictions a batch at a time.

This runs where the classifier does. Each batch is sent back to the run as soon as it has been checked, and the run
keeps it. The order of the texts is seeded, so a later run has the same batches, and passes in those that it kept.
"""

import time
from collections.abc import Callable, Mapping, Sequence

from msgspec import Struct, field

from tbench.plugins.contract import Predictions
from tbench.plugins.inputs import Input
from tbench.plugins.registry import Reference
from tbench.plugins.watching import files_read
from tbench.results.cost import Machine
from tbench.runner.calls import send_back
from tbench.runner.measuring import this_machine


class Batch(Struct, frozen=True):
    """The predictions for one batch of a fit's texts.

    Attributes:
        start: The place of its first text, in the order in which the classifier is given them.
        versions: The libraries' versions where it was predicted.
        reads: What the classifier had found in the user's files by then.
    """

    start: int
    predictions: Predictions
    seconds: float
    versions: dict[str, str]
    reads: list[Input] = []
    machine: Machine = field(default_factory=this_machine)


def predict_in_batches(
    predict: Callable[[Sequence[str]], Predictions],
    texts: Sequence[str],
    size: int,
    kept: Mapping[int, Predictions],
    reference: Reference,
    versions: dict[str, str],
) -> Predictions:
    """Return the predictions for all the texts, and ask only for those that are not `kept` under their `start`."""
    parts, start = [], 0
    while start < len(texts):
        if (part := kept.get(start)) is None:
            began = time.perf_counter()
            part = predict(texts[start : start + size])
            send_back(Batch(start, part, time.perf_counter() - began, versions, files_read(reference)))
        parts.append(part)
        start += len(part.predicted)
    return Predictions.concatenate(parts)
