"""Test whether a score is above chance, by a permutation test that shuffles the labels among the test works.

A work with several classes has no one label to exchange, so its labels are shuffled among its own cases instead.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np
from msgspec.structs import replace

from tbench.metrics import Floats, Ints, Scorer, count_below
from tbench.stats.intervals import INFLATION_FOR_MANY_FOLDS, EncodedPredictions, Estimate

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
    scorer = estimated.scorer
    runs, blocks = _with_mixed_works_taken_apart(estimated.runs, scorer.n_classes)
    tested = np.unique(np.concatenate([run.work for run in runs]))
    labels = np.max([run.work_labels()[tested] for run in runs], axis=0)
    n_whole = len(tested) - len(blocks)
    counters = [(_win_counter if scorer.metric.uses_scores else _answer_counter)(run, scorer, tested) for run in runs]
    rng = np.random.default_rng(0)
    batch_size = math.ceil(_CELLS_IN_A_BATCH / max(len(tested), scorer.n_classes))
    for start in range(0, n_shuffles, batch_size):
        size = min(batch_size, n_shuffles - start)
        shuffles = np.tile(labels, (size, 1))
        rng.permuted(shuffles[:, :n_whole], axis=1, out=shuffles[:, :n_whole])
        shuffles[:, n_whole:] = labels[n_whole:][np.argsort(blocks + rng.random((size, len(blocks))))]
        yield np.mean([scorer.score(count(shuffles)) for count in counters], axis=0)


def _with_mixed_works_taken_apart(
    runs: Sequence[EncodedPredictions], n_classes: int
) -> tuple[list[EncodedPredictions], Ints]:
    """Give each case of a work with several classes a work number of its own, which is the same in every run.

    The new numbers follow the others. Return the runs, and the work that each new number came from, in sorted order.
    """
    n_works = runs[0].n_works
    cells = [run.work * n_classes + run.true for run in runs]
    is_mixed = np.bincount(np.unique(np.concatenate(cells)) // n_classes, minlength=n_works) > 1
    width = max(map(len, cells))
    keys = [(own * width + _occurrence(own))[is_mixed[run.work]] for run, own in zip(runs, cells, strict=True)]
    distinct = np.unique(np.concatenate(keys))
    renumbered = []
    for run, own in zip(runs, keys, strict=True):
        work = run.work.copy()
        work[is_mixed[run.work]] = n_works + np.searchsorted(distinct, own)
        renumbered.append(replace(run, work=work, n_works=n_works + len(distinct)))
    return renumbered, distinct // (width * n_classes)


def _occurrence(values: Ints) -> Ints:
    """Return how many times each value has occurred before."""
    order = np.argsort(values, kind="stable")
    counts = np.empty_like(order)
    counts[order] = np.arange(len(values)) - np.searchsorted(values[order], values[order])
    return counts


def _answer_counter(run: EncodedPredictions, scorer: Scorer, tested: Ints) -> Callable[[Ints], Floats]:
    """Return a function that gives a run's counts under each shuffle, which is a row with a label for each work."""
    works, sizes = np.searchsorted(tested, run.work), run.work_sizes()[tested]
    _, _, predicted = run.counts(scorer)

    def count(shuffles: Ints) -> Floats:
        named = (np.bincount(works[run.predicted == each], minlength=len(tested)) for each in range(scorer.n_classes))
        right, true = _sums_by_class(shuffles, named, sizes)
        return np.array([right, true, np.tile(predicted, (len(shuffles), 1))])

    return count


def _win_counter(run: EncodedPredictions, scorer: Scorer, tested: Ints) -> Callable[[Ints], Floats]:
    """Return a function that gives a run's counts under each shuffle, for a metric of scores.

    The scores' ranks stay as they are, and a class's wins follow from its ranks.
    """
    assert run.scores is not None
    sizes = run.work_sizes()[tested]
    below = np.array([run.sum_by_work(count_below(scores, scores))[tested] for scores in run.scores.T])

    def count(shuffles: Ints) -> Floats:
        ranks, own = _sums_by_class(shuffles, below, sizes)
        return np.array([ranks - own**2 / 2, own, len(run.work) - own])

    return count


def _sums_by_class(shuffles: Ints, values: Iterable[Floats | Ints], sizes: Floats) -> Floats:
    """Add up the values and the sizes of the works that have each label, by shuffle and by class.

    `values` has a row for each class, with what each work counts for if it has that label.
    """
    sums = [(shuffles == label) @ np.column_stack([own, sizes]) for label, own in enumerate(values)]
    return np.transpose(sums, (2, 1, 0))
