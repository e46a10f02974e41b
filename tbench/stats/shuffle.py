"""Test whether a score is above chance, by a permutation test that shuffles the labels among the test works."""

import math
from collections.abc import Iterator

import numpy as np

from tbench.metrics import Floats, Ints, Scorer
from tbench.stats.intervals import INFLATION_FOR_MANY_FOLDS, EncodedPredictions, Estimate, sparse_crosstab

SHUFFLES = 9999
_ENOUGH_AS_HIGH = 30
_CELLS_IN_A_BATCH = 250_000
_TOLERANCE = 1e-12


def shuffle_test(estimated: Estimate, n_shuffles: int = SHUFFLES) -> float:
    """Return the one-sided p of the score among those of the same predictions against shuffled labels.

    Where folds share training works, the variance of the shuffled scores is inflated to allow for that. The shuffling
    stops early once enough shuffles have scored as high, since p can then not be small (Besag and Clifford, 1991).
    """
    # Seeds that hold out different works share training works as the folds of leave-one-out do.
    is_repeated_holdout = estimated.runs[0].n_folds == 1 and not estimated.is_one_split
    widening = math.sqrt(INFLATION_FOR_MANY_FOLDS if is_repeated_holdout else estimated.variance_inflation)
    shuffled = np.empty(0)
    for batch in _shuffled_scores(estimated, n_shuffles):
        shuffled = np.append(shuffled, batch)
        widened = shuffled.mean() + widening * (shuffled - shuffled.mean())
        as_high = int((widened >= estimated.score - _TOLERANCE).sum())
        if as_high >= _ENOUGH_AS_HIGH:
            break
    return (as_high + 1) / (len(shuffled) + 1)


def _shuffled_scores(estimated: Estimate, n_shuffles: int) -> Iterator[Floats]:
    """Yield the scores of seeded shuffles, in batches. Each shuffle serves every run, and their scores are averaged."""
    runs, scorer = estimated.runs, estimated.scorer
    tested = np.unique(np.concatenate([run.work for run in runs]))
    labels = np.max([run.work_labels()[tested] for run in runs], axis=0)
    rng = np.random.default_rng(0)
    batch_size = math.ceil(_CELLS_IN_A_BATCH / max(len(tested), scorer.n_classes))
    for start in range(0, n_shuffles, batch_size):
        shuffles = rng.permuted(np.tile(labels, (min(batch_size, n_shuffles - start), 1)), axis=1)
        yield np.mean([_scores(run, scorer, tested, shuffles) for run in runs], axis=0)


def _scores(run: EncodedPredictions, scorer: Scorer, tested: Ints, shuffles: Ints) -> Floats:
    """Score a run against each row of `shuffles`, which gives each of the `tested` works a label."""
    n_shuffles, n_classes = len(shuffles), scorer.n_classes
    works, named, times = sparse_crosstab(np.searchsorted(tested, run.work), run.predicted)
    labels = shuffles[:, works]
    cells = (labels + n_classes * np.arange(n_shuffles)[:, None]).ravel()

    def by_shuffle_and_class(cases: Ints) -> Floats:
        return np.asarray(np.bincount(cells, cases.ravel(), n_shuffles * n_classes), float).reshape(n_shuffles, -1)

    right = by_shuffle_and_class(np.where(labels == named, times, 0))
    true = by_shuffle_and_class(np.tile(times, (n_shuffles, 1)))
    _, _, predicted = scorer.counts(run.true, run.predicted)
    return scorer.score(np.array([right, true, np.tile(predicted, (n_shuffles, 1))]))
