"""Place texts among the known works, by the first two principal components of the rates of the commonest words."""

from collections import Counter
from collections.abc import Sequence
from statistics import median_low

import numpy as np
from msgspec import Struct

from tbench.attribution.candidates import whole_works
from tbench.attribution.questioned import evenly_spaced
from tbench.metrics import Floats
from tbench.model import Work
from tbench.pretext import word_pattern

_WORDS = 100
_LEAST_SAMPLE_WORDS = 500
_MOST_SAMPLES, _MOST_SAMPLES_A_WORK = 300, 20
_MOST_WORKS_AN_AUTHOR = 100


class Components(Struct, frozen=True):
    """The places of some texts on two principal components. Each array has a row for each text.

    Attributes:
        works: By author, the known works, each whole.
        samples: By author, the samples of `sample_words` words from those works that are at least twice as long.
        texts: The questioned texts.
        variance: The share of the variance that each component accounts for.
    """

    works: dict[str, Floats]
    samples: dict[str, Floats]
    texts: Floats
    variance: tuple[float, float]
    n_words: int
    sample_words: int


def principal_components(known: Sequence[Work], texts: Sequence[str]) -> Components | None:
    """Return the places of the works and the texts, or None if they are too few or too much alike for a map.

    A short text strays further than a long one by the same author. So the components are those of samples that are
    about as long as the questioned texts, and the samples show how far such a text may stray. The questioned
    texts count among them, since a text that is only projected onto the components falls too near the centre.
    """
    by_author: dict[str, list[Work]] = {}
    for work in whole_works(known):
        by_author.setdefault(work.label, []).append(work)
    chosen = [own[index] for own in by_author.values() for index in evenly_spaced(len(own), _MOST_WORKS_AN_AUTHOR)]
    questioned = [_words(text) for text in texts]
    size = max(median_low(map(len, questioned)), _LEAST_SAMPLE_WORDS)
    limit = min(max(_MOST_SAMPLES // len(chosen), 2), _MOST_SAMPLES_A_WORK)

    works: dict[str, list[Counter[str]]] = {label: [] for label in by_author}
    samples: dict[str, list[Counter[str]]] = {label: [] for label in by_author}
    fitted: list[Counter[str]] = []
    total: Counter[str] = Counter()
    for work in chosen:
        words = _words(work.text)
        starts = [size * index for index in evenly_spaced(len(words) // size, limit)] if len(words) >= 2 * size else []
        whole, own = Counter(words), [Counter(words[start : start + size]) for start in starts]
        works[work.label].append(whole)
        samples[work.label] += own
        fitted += own or [whole]
        total.update(whole)
    commonest = [word for word, _ in total.most_common(_WORDS)]

    def rates(counts: Sequence[Counter[str]]) -> Floats:
        rows = np.array([[each[word] for word in commonest] for each in counts]).reshape(len(counts), len(commonest))
        return np.asarray(rows / np.array([max(each.total(), 1) for each in counts])[:, None])

    asked = [Counter(words) for words in questioned]
    matrix = rates(fitted + asked)
    mean, deviation = matrix.mean(axis=0), matrix.std(axis=0)
    deviation[deviation < 1e-12] = np.inf  # A word that doesn't vary counts for nothing.
    _, singular, axes = np.linalg.svd((matrix - mean) / deviation, full_matrices=False)
    if len(fitted) < 3 or np.count_nonzero(singular > 1e-6) < 2:
        return None
    axes = axes[:2] * np.sign(axes[[0, 1], np.abs(axes[:2]).argmax(axis=1)])[:, None]  # The signs are arbitrary.

    def places(counts: Sequence[Counter[str]]) -> Floats:
        return np.asarray((rates(counts) - mean) / deviation @ axes.T)

    first, second = (singular[:2] ** 2 / (singular**2).sum()).tolist()
    return Components(
        {label: places(own) for label, own in works.items()},
        {label: places(own) for label, own in samples.items() if own},
        places(asked),
        (first, second),
        len(commonest),
        size,
    )


def _words(text: str) -> list[str]:
    return word_pattern().findall(text.lower())
