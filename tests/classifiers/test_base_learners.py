from itertools import combinations

import numpy as np
import pytest
from scipy.sparse import csr_array

from tbench.classifiers.shared.base_learners import (
    ENDINGS,
    FEATURE_SETS,
    SHAPES,
    WORDS,
    DocumentFrequencies,
    TrainingSet,
    Vectorizer,
    word_ending,
    word_shape,
)

WORKS = np.array([0, 0, 0, 1, 1, 2, 3, 3, 4, 4])
TARGETS = np.array([0, 0, 0, 0, 0, 0, 1, 1, 1, 1])


def frequencies(*case_sets):
    """Return the document frequencies of n-grams that are each in one of these sets of cases."""
    counts = np.array([[2.0 * (case in cases) for cases in case_sets] for case in range(len(WORKS))])
    return DocumentFrequencies(csr_array(counts), TARGETS, WORKS)


@pytest.mark.parametrize("number", range(1, 7))
def test_dispersion_averages_one_over_every_way_to_draw_the_cases(number):
    assert frequencies(*combinations(range(6), number)).dispersion().mean() == pytest.approx(1)


def test_a_name_in_one_work_weighs_less_than_a_habit_of_one_class():
    name, habit, unseen = frequencies({0, 1, 2}, {0, 3, 5}, set()).dispersion()
    assert unseen == 0 < name < 1 < habit


def test_the_log_count_ratio_and_naive_bayes_weights_follow_their_formulas():
    rng = np.random.default_rng(0)
    held = rng.random((10, 30)) < 0.4
    held[0] = True
    ours = DocumentFrequencies(csr_array(held * 3.0), TARGETS, WORKS)

    by_class = np.array([held[target == TARGETS].sum(axis=0) for target in (0, 1)])
    totals = by_class.sum(axis=1, keepdims=True)
    logs = np.log(1 + by_class * totals.mean() / totals)
    assert ours.log_count_ratio() == pytest.approx(abs(logs[0] - logs[1]) / 2 + 0.05)

    by_work = np.array([held[work == WORKS].sum(axis=0) for work in range(5)]) ** 0.3
    rates = np.array([part.sum(axis=0) / part.sum() for part in (by_work[:3], by_work[3:])])
    assert ours.naive_bayes_weights().toarray() == pytest.approx(np.log(1 + rates / rates.mean(axis=0)))


def test_shapes_and_endings_keep_common_words_and_punctuation():
    tokens = ["The", "NATO", "Ships", "sailed", "12", ";", "किताब"]
    assert [word_shape({"the"}, token) for token in tokens] == ["the", "*AA", "*Aa", "*a", "*0", ";", "*a"]
    assert [word_ending({"the"}, token) for token in tokens] == ["The", "*O", "*s", "*d", "*2", ";", "*ब"]


def test_new_texts_are_counted_as_the_training_texts_were():
    texts, vectorizer = ["One fish, two fish.", "", "Red << fish"], Vectorizer()
    known, again = vectorizer.fit_transform(texts), vectorizer.transform(texts[::-1])
    for feature_set in FEATURE_SETS:
        assert (known[feature_set].toarray() == again[feature_set].toarray()[::-1]).all()
        assert len(vectorizer.ngram_lengths(feature_set)) == known[feature_set].shape[1]


def test_an_unseen_word_still_has_a_shape_and_an_ending():
    vectorizer = Vectorizer()
    vectorizer.fit_transform([f"w{number}s" for number in range(400)])
    totals = {feature_set: counts.sum() for feature_set, counts in vectorizer.transform(["unseens"]).items()}
    assert (totals[WORDS], totals[SHAPES], totals[ENDINGS]) == (2, 6, 6)


@pytest.mark.parametrize(("many", "rows"), [(4, [0, 1, 1, 2, 2, 2]), (3, [0, 1, 2])])
def test_long_cases_are_cut_into_segments_unless_there_are_many_works(monkeypatch, many, rows):
    monkeypatch.setattr("tbench.classifiers.shared.base_learners._MANY_WORKS", many)
    training = TrainingSet(Vectorizer(), ["a" * 599, "é" * 300, "b" * 5000], np.array([0, 0, 1]), ["x", "y", "z"])
    assert training.segment_rows.tolist() == rows
    assert training.segment_counts[WORDS].shape[0] == len(rows)
