"""What the built-ins share in explaining a score, and in finding a feature in a text.

`explain` and `locate` are optional parts of the contract, which docs/explain.md describes.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from .base import BaseClassifier, Floats, Integers

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Span = tuple[int, int]
Occurrence = tuple[str, int, int]  # A feature, and where it starts and ends in a text.


def class_numbers(classifier: BaseClassifier, *labels: str) -> list[int]:
    """Return each label's index in `classes_`, or raise an error if the classifier has not learnt it."""
    if not hasattr(classifier, "classes_"):
        raise ValueError(f"this {type(classifier).__name__} has not been fitted: call fit first")
    for label in labels:
        if label not in classifier.classes_:
            raise ValueError(f"{label!r} is not among the training labels")
    return [classifier.classes_.index(label) for label in labels]


def weight_difference(weights: Floats, a: int, b: int) -> Floats:
    """Return class a's weights less b's, from a row for each class. A single row is the second class's margin."""
    by_class = np.concatenate([-weights, weights]) if len(weights) == 1 else weights
    return np.asarray(by_class[a] - by_class[b])


def linear_contributions(
    blocks: Iterable["csr_array"], weights: Floats, names: Callable[[Integers], list[str]]
) -> dict[str, float]:
    """Return value times weight, summed over the rows of all the blocks, for each feature that some row holds."""
    totals = sum((block.sum(axis=0) for block in blocks), np.zeros(len(weights)))
    columns = np.flatnonzero(totals)
    return dict(zip(names(columns), (totals * weights)[columns].tolist(), strict=True))


def token_spans(text: str, tokens: Iterable[str]) -> list[Span]:
    """Return the start and end of each of a text's tokens, which must be given in order."""
    spans, end = [], 0
    for token in tokens:
        start = text.find(token, end)
        end = start + len(token)
        spans.append((start, end))
    return spans


def locate_ngrams(tokens: Sequence[str], spans: Sequence[Span], features: Collection[str]) -> Iterator[Occurrence]:
    """Yield each occurrence of the features, which are n-grams of tokens with a blank between them."""
    by_first_token: dict[str, list[list[str]]] = {}
    for ngram in map(str.split, features):
        by_first_token.setdefault(ngram[0], []).append(ngram)
    for place, token in enumerate(tokens):
        for ngram in by_first_token.get(token, ()):
            if tokens[place : place + len(ngram)] == ngram:
                yield " ".join(ngram), spans[place][0], spans[place + len(ngram) - 1][1]
