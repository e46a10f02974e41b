"""The ensemble's base learners and their features: one SVM on four feature sets, and naive Bayes on two of them.

The training texts are counted once, in `TrainingSet`. Each inner fold then fits `BaseLearners` on some of its rows.
"""

from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import chain

import numpy as np
from msgspec import Struct
from scipy.sparse import csr_array, hstack
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from .base import Floats, Integers, per_class_scores
from .ngrams import NgramCounter, Sequences, encode_characters, stack_rows
from .words import Vocabulary, is_word, split_tokens


class FeatureSet(Struct, frozen=True):
    """The n-grams of one kind of symbol, of lengths from 1 to `longest`.

    `share` is the set's part of the squared length of a case's whole feature vector.
    """

    name: str
    longest: int
    share: float


CHARACTERS = FeatureSet("characters", longest=5, share=0.48)
WORDS = FeatureSet("words", longest=2, share=0.32)
SHAPES = FeatureSet("word shapes", longest=3, share=0.11)
ENDINGS = FeatureSet("word endings", longest=3, share=0.09)
FEATURE_SETS = CHARACTERS, WORDS, SHAPES, ENDINGS
Counts = dict[FeatureSet, csr_array]

# So many of the commonest tokens are kept whole among the word shapes, and among the word endings.
_COMMON_AMONG_SHAPES, _COMMON_AMONG_ENDINGS = 300, 30
# How a short text starts and ends says much about it. No token of a text can be one of these markers.
_START, _END = "<<", ">>"

# With fewer works than this, the SVM learns from each case in segments.
_MANY_WORKS = 1000
_MAX_SEGMENTS = 3
_SEGMENT_BYTES = 300

_MIN_DF = 2
_MIN_LOG_COUNT_RATIO = 0.05
_REPEAT_POWER = 0.3
_WORKS_FOR_HALF_RELIABILITY = 500
_C_FOR_FEW_WORKS, _C_FOR_MANY_WORKS = 2.5, 0.5
_BLOCK_CELLS = 1 << 20

_NAIVE_BAYES_PRIOR_WEIGHTS = {CHARACTERS: 0.4, WORDS: 0.2}
PRIOR_WEIGHTS = np.array([1, *_NAIVE_BAYES_PRIOR_WEIGHTS.values()])
"""Each base learner's relative weight, with the SVM's first, until held-out works show otherwise."""


class BaseLearners:
    """The SVM and the two naive Bayes models, fitted on the given rows of the training set."""

    def __init__(self, training: "TrainingSet", rows: Integers, seed: int) -> None:
        self._columns: dict[FeatureSet, Integers] = {}
        self._column_weights: dict[FeatureSet, Floats] = {}
        self._naive_bayes_weights: dict[FeatureSet, csr_array] = {}
        # Among a few works, a difference between classes is mostly chance, and weighting by it does harm.
        works_per_class = float(training.count_works(rows).mean())
        reliability = works_per_class / (works_per_class + _WORKS_FOR_HALF_RELIABILITY)
        for feature_set in FEATURE_SETS:
            self._fit_weights(feature_set, training, rows, reliability)
        c = _C_FOR_FEW_WORKS + reliability * (_C_FOR_MANY_WORKS - _C_FOR_FEW_WORKS)
        self._svm = LinearSVC(C=c, class_weight="balanced", dual=True, tol=0.1, random_state=seed)
        segments = np.flatnonzero(np.isin(training.segment_rows, rows))
        targets = training.targets[training.segment_rows[segments]]
        self._svm.fit(self._svm_features(training.segment_counts, segments), targets)

    def decision_function(self, counts: Counts, rows: Integers) -> Floats:
        """Return scores by learner, row and class. Only differences between classes matter, so each row sums to 0."""
        margins = per_class_scores(self._svm.decision_function(self._svm_features(counts, rows)))
        naive_bayes = [self._naive_bayes_scores(each, counts[each][rows]) for each in _NAIVE_BAYES_PRIOR_WEIGHTS]
        scores = np.array([margins, *naive_bayes])
        return np.asarray(scores - scores.mean(axis=2, keepdims=True))

    def _fit_weights(
        self, feature_set: FeatureSet, training: "TrainingSet", rows: Integers, reliability: float
    ) -> None:
        """Choose and weight the SVM's columns of one feature set, and fit naive Bayes if the set has it."""
        df = DocumentFrequencies(training.counts[feature_set][rows], training.targets[rows], training.works[rows])
        weights = df.idf() * df.dispersion() * df.log_count_ratio() ** reliability
        weights /= training.ngram_lengths[feature_set] ** 0.5
        self._columns[feature_set] = np.flatnonzero(df.overall >= _MIN_DF)
        self._column_weights[feature_set] = weights[self._columns[feature_set]]
        if feature_set in _NAIVE_BAYES_PRIOR_WEIGHTS:
            self._naive_bayes_weights[feature_set] = df.naive_bayes_weights().T.tocsr()

    def _svm_features(self, counts: Counts, rows: Integers) -> csr_array:
        """Return the feature sets side by side. They are joined a block of rows at a time, to save a whole copy."""

        def join(block: Integers) -> csr_array:
            return csr_array(hstack([self._tfidf(each, counts[each][block]) for each in FEATURE_SETS], format="csr"))

        n_blocks = min(len(rows), counts[CHARACTERS].nnz // _BLOCK_CELLS + 1)
        return stack_rows(map(join, np.array_split(rows, n_blocks)), sum(map(len, self._columns.values())))

    def _tfidf(self, feature_set: FeatureSet, counts: csr_array) -> csr_array:
        features = counts[:, self._columns[feature_set]]
        features.data = (1 + np.log(features.data)) * self._column_weights[feature_set][features.indices]
        normalize(features, copy=False)
        features.data *= feature_set.share**0.5
        return features

    def _naive_bayes_scores(self, feature_set: FeatureSet, counts: csr_array) -> Floats:
        weights, present = self._naive_bayes_weights[feature_set], _binarise(counts)
        n_known = present @ (np.diff(weights.indptr) > 0)
        # Overlapping n-grams are far from independent, so the sum is divided by the root of their number.
        return np.asarray((present @ weights).toarray() / np.sqrt(n_known + 1)[:, None])


class TrainingSet:
    """The training cases as n-gram counts. `counts`, `targets` and `works` have a row for each case.

    The SVM learns from segments of the cases, since having to get each one right stops it from leaning on a few
    n-grams. Many works do as much, and then each case is one segment. `segment_counts` has a row for each segment,
    and `segment_rows` gives the row of its case.
    """

    def __init__(self, vectorizer: "Vectorizer", texts: list[str], targets: Integers, works: list[str]) -> None:
        self.targets, self.works = targets, _number_works(targets, works)
        self.counts = self.segment_counts = vectorizer.fit_transform(texts)
        self.ngram_lengths = {each: vectorizer.ngram_lengths(each) for each in FEATURE_SETS}
        self.segment_rows = np.arange(len(texts))
        if len(np.unique(self.works)) < _MANY_WORKS:
            segments = list(map(_segment, texts))
            self.segment_counts = vectorizer.transform(list(chain.from_iterable(segments)))
            self.segment_rows = np.repeat(self.segment_rows, list(map(len, segments)))

    def count_works(self, rows: Integers) -> Integers:
        """Return how many works each class has among these rows."""
        _, firsts = np.unique(self.works[rows], return_index=True)
        return np.bincount(self.targets[rows[firsts]])


def _segment(text: str) -> list[str]:
    n = min(max(len(text.encode(errors="replace")) // _SEGMENT_BYTES, 1), _MAX_SEGMENTS)
    return [text[len(text) * i // n : len(text) * (i + 1) // n] for i in range(n)]


def _number_works(targets: Integers, works: list[str]) -> Integers:
    """Return a number for each case's work. A name that is used in two classes stands for two works."""
    numbers: dict[tuple[int, str], int] = {}
    return np.array([numbers.setdefault(work, len(numbers)) for work in zip(targets.tolist(), works, strict=True)])


class Vectorizer:
    """Turns texts into a matrix of n-gram counts for each feature set. It never sees a label."""

    def fit_transform(self, texts: list[str]) -> Counts:
        """Learn the commonest tokens and the n-grams of the training texts, and return the texts' counts."""
        tokens, sequences = _tokenise(texts)
        ranked = _rank_tokens(tokens, sequences)
        forms: dict[FeatureSet, Callable[[str], str]] = {
            WORDS: str.casefold,
            SHAPES: partial(word_shape, set(ranked[:_COMMON_AMONG_SHAPES])),
            ENDINGS: partial(word_ending, set(ranked[:_COMMON_AMONG_ENDINGS])),
        }
        self._forms = {each: (form, Vocabulary(map(form, tokens))) for each, form in forms.items()}
        self._counters = {each: NgramCounter(1, each.longest) for each in FEATURE_SETS}
        encoded = self._encode(texts, tokens, sequences)
        return {each: _to_float32(self._counters[each].fit_transform(encoded[each])) for each in FEATURE_SETS}

    def transform(self, texts: list[str]) -> Counts:
        """Return the texts' counts of the training n-grams."""
        encoded = self._encode(texts, *_tokenise(texts))
        return {each: _to_float32(self._counters[each].transform(encoded[each])) for each in FEATURE_SETS}

    def ngram_lengths(self, feature_set: FeatureSet) -> Integers:
        """Return the length of each column's n-gram."""
        return np.repeat(np.arange(1, feature_set.longest + 1), self._counters[feature_set].index.sizes)

    def _encode(self, texts: list[str], tokens: list[str], sequences: Sequences) -> dict[FeatureSet, Sequences]:
        encoded = {CHARACTERS: encode_characters([f"\2 {text.strip().casefold()} \3" for text in texts])}
        for feature_set, (form, vocabulary) in self._forms.items():
            form_numbers = vocabulary.encode([list(map(form, tokens))]).symbols
            encoded[feature_set] = Sequences(form_numbers[sequences.symbols], sequences.starts)
        return encoded


def word_shape(common: set[str], token: str) -> str:
    """Return a common word or a punctuation mark in lower case. Of any other word, return only its shape."""
    if token.casefold() in common or not is_word(token):
        return token.casefold()
    if token.isdigit():
        return "*0"
    if token.isupper():
        return "*AA"
    return "*Aa" if token[0].isupper() else "*a"


def word_ending(common: set[str], token: str) -> str:
    """Return a common word or a punctuation mark as it is. Of any other word, return only its last letter.

    That letter stands in for the part of speech and the inflection.
    """
    return token if token.casefold() in common or not is_word(token) else f"*{token[-1]}"


def _tokenise(texts: list[str]) -> tuple[list[str], Sequences]:
    """Return the distinct tokens, and the texts as their numbers, so that a token's forms are worked out only once."""
    vocabulary = Vocabulary(chain([_START, _END], chain.from_iterable(map(split_tokens, texts))))
    return list(vocabulary.numbers), vocabulary.encode([_START, *split_tokens(text), _END] for text in texts)


def _rank_tokens(tokens: list[str], sequences: Sequences) -> list[str]:
    """Return the tokens with their case folded, commonest first."""
    totals: Counter[str] = Counter()
    for token, count in zip(tokens, np.bincount(sequences.symbols)[1:].tolist(), strict=True):
        totals[token.casefold()] += count
    return sorted(totals.keys() - {_START, _END}, key=lambda token: (-totals[token], token))


class DocumentFrequencies:
    """How many cases hold each n-gram, by work, by class and `overall`, and the term weights that follow from that.

    Classes are numbered from 0, and no work may be in two classes.
    """

    def __init__(self, counts: csr_array, targets: Integers, works: Integers) -> None:
        _, firsts, self._work_sizes = np.unique(works, return_index=True, return_counts=True)
        self._work_targets = targets[firsts]
        self._by_work = _sum_rows(_binarise(counts), works)
        self._by_class = _sum_rows(self._by_work, self._work_targets)
        self.overall: Floats = self._by_class.sum(axis=0).astype(float)

    def idf(self) -> Floats:
        """Return the smoothed inverse document frequency."""
        return np.asarray(1 + np.log((1 + self._work_sizes.sum()) / (1 + self.overall)))

    def dispersion(self) -> Floats:
        """Return how many works hold each n-gram, over the number expected if it fell at random in each class's cases.

        Names and subjects bunch in a few works, and get less than 1. An author's habits don't.
        """
        expected = np.zeros(len(self.overall))
        for target in range(self._by_class.shape[0]):
            row = self._by_class[target : target + 1]
            expected_by_df = _expected_works(self._work_sizes[self._work_targets == target])
            expected[row.indices] += expected_by_df[row.data.astype(np.intp)]
        return np.asarray(_binarise(self._by_work).sum(axis=0) / np.maximum(expected, 1))

    def log_count_ratio(self) -> Floats:
        """Return how far each n-gram's log count in its likeliest class lies above its mean over the classes.

        This extends NBSVM's ratio to many classes.
        """
        totals = self._by_class.sum(axis=1)
        logs = _scale_rows(self._by_class, totals.mean() / totals).log1p()
        return np.asarray(logs.max(axis=0).toarray() - logs.sum(axis=0) / len(totals) + _MIN_LOG_COUNT_RATIO)

    def naive_bayes_weights(self) -> csr_array:
        """Return log(1 + an n-gram's rate in the class / its mean rate), by class. Repeats in one work add little."""
        by_work = _with_values(self._by_work, self._by_work.data**_REPEAT_POWER)
        by_class = _sum_rows(by_work, self._work_targets)
        rates = _scale_rows(by_class, 1 / by_class.sum(axis=1))
        rates.data /= (rates.sum(axis=0) / rates.shape[0])[rates.indices]
        return rates.log1p()


def _expected_works(work_sizes: Integers) -> Floats:
    """Return, for each number of cases from 0, in how many works they are expected to lie if drawn at random."""
    remaining = np.arange(work_sizes.sum(), 0, -1)  # The cases are drawn without replacement.
    expected = np.zeros(len(remaining) + 1)
    for size, n_works in zip(*np.unique(work_sizes, return_counts=True), strict=True):
        chance_of_missing = np.cumprod(np.maximum(1 - size / remaining, 0))
        expected[1:] += n_works * (1 - chance_of_missing)
    return expected


def _sum_rows(matrix: csr_array, groups: Integers) -> csr_array:
    """Return the sum of each group's rows, in the sorted order of the groups."""
    indices = np.unique(groups, return_inverse=True)[1].astype(np.int32)
    membership = csr_array((np.ones(len(indices), np.float32), (indices, np.arange(len(indices), dtype=np.int32))))
    return csr_array(membership @ matrix)


def _scale_rows(matrix: csr_array, factors: Floats) -> csr_array:
    return _with_values(matrix, matrix.data * np.repeat(factors, np.diff(matrix.indptr)))


def _binarise(counts: csr_array) -> csr_array:
    return _with_values(counts, np.ones_like(counts.data))


def _with_values(matrix: csr_array, values: Floats) -> csr_array:
    """Return a matrix with other values in the same cells. It shares the indices instead of copying them."""
    return csr_array((values, matrix.indices, matrix.indptr), matrix.shape)


def _to_float32(counts: csr_array) -> csr_array:
    counts.data = counts.data.astype(np.float32)
    return counts
