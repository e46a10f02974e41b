"""Turn a classifier's scores into probabilities, by temperature scaling on held-out known texts."""

import numpy as np
from msgspec import Struct

from tbench.metrics import Floats, Ints

LARGEST_SCORE = 1e100  # The largest floats stand for infinity, and would overflow.
_GROWTH_POWER = 1 / 3  # This was chosen on the development problems of the authors suite.
_SLOPES = np.geomspace(1e-3, 1e2, 200)  # These are tried, in units of the usual spread of a text's scores.


class Calibration(Struct, frozen=True):
    """The `slope`, or inverse temperature, by which a lead in score becomes the logarithm of odds."""

    slope: float

    def log_probabilities(self, scores: Floats) -> Floats:
        """Return the logarithm of each candidate's probability. The last axis of `scores` is the candidates'."""
        logits = self.slope * _behind_the_best(scores)
        return np.asarray(logits - np.log(np.exp(logits).sum(axis=-1, keepdims=True)))


def calibrate(scores: Floats, true: Ints, n_works: int, growth: float) -> Calibration:
    """Return the calibration that best foretells whether the first candidate is right, for held-out texts in rows.

    A few works that are all right don't show that the next will be, so the targets allow for half a work more that is
    wrong. The final model has `growth` times as many of an author's works as the folds had, so its leads mean more.
    """
    behind = _behind_the_best(scores)
    spreads = -np.median(behind, axis=1)
    if not spreads.any():
        return Calibration(0.0)
    unit = float(np.median(spreads[spreads > 0]))
    doubt = 0.5 / (n_works + 1)
    targets = np.where(behind.argmax(axis=1) == true, 1 - doubt, doubt)

    def log_likelihood(slope: float) -> float:
        odds_against = np.maximum(np.exp(slope * behind).sum(axis=1) - 1, 1e-12)
        return float(((1 - targets) * np.log(odds_against) - np.log1p(odds_against)).sum())

    best = max(_SLOPES / unit, key=log_likelihood)
    return Calibration(float(best * growth**_GROWTH_POWER))


def _behind_the_best(scores: Floats) -> Floats:
    scores = np.clip(scores, -LARGEST_SCORE, LARGEST_SCORE)
    return np.asarray(scores - scores.max(axis=-1, keepdims=True))
