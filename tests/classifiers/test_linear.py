"""The SVMs against the same methods put together from scikit-learn's parts."""

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from support.writing import AUTHORS, labelled
from tbench.classifiers.nbsvm import NbSvm
from tbench.classifiers.svm import CharacterSvm
from tbench.classifiers.word_svm import WordSvm

TEXTS, LABELS = ([*column[2:], last] for column, last in zip(labelled(), ["", AUTHORS[0]], strict=False))
ASKED = ["", *labelled(works=[9], cases=1)[0], "語 ?"]
CHARACTERS = {"analyzer": "char", "ngram_range": (2, 5), "min_df": 2}


def plain_scores(**terms):
    svm = LinearSVC(class_weight="balanced", random_state=0)
    return make_pipeline(TfidfVectorizer(sublinear_tf=True, **terms), svm).fit(TEXTS, LABELS).decision_function(ASKED)


def test_svm(monkeypatch):
    monkeypatch.setattr("tbench.classifiers.shared.ngrams._BATCH_SYMBOLS", 2000)
    monkeypatch.setattr("tbench.classifiers.shared.ngrams._BLOCK_CELLS", 5000)
    assert CharacterSvm().fit(TEXTS, LABELS).decision_function(ASKED) == pytest.approx(plain_scores(**CHARACTERS))


def test_the_tolerance_for_large_problems_moves_scores_little(monkeypatch):
    monkeypatch.setattr("tbench.classifiers.shared.linear._LARGE", 0)
    scores = CharacterSvm().fit(TEXTS, LABELS).decision_function(ASKED)
    assert 1e-5 < abs(scores - plain_scores(**CHARACTERS)).max() < 0.03


def test_word_svm():
    # An unknown word stands between its neighbours, as it does for scikit-learn.
    expected = plain_scores(token_pattern=r"\w+", ngram_range=(1, 2))
    assert WordSvm().fit(TEXTS, LABELS).decision_function(ASKED) == pytest.approx(expected, abs=1e-6)


def test_nbsvm():
    terms = CountVectorizer(token_pattern=r"\w+|\S", ngram_range=(1, 2), binary=True)
    known, asked = terms.fit_transform(TEXTS).toarray(), terms.transform(ASKED).toarray()
    columns = []
    for author in AUTHORS:
        own = np.array(LABELS) == author
        p, q = 1 + known[own].sum(axis=0), 1 + known[~own].sum(axis=0)
        r = np.log(p / p.sum()) - np.log(q / q.sum())
        svm = LinearSVC(random_state=0, max_iter=10_000).fit(known * r, own)
        w = svm.coef_[0]
        columns.append((asked * r) @ (0.75 * abs(w).sum() / len(w) + 0.25 * w) + 0.25 * svm.intercept_[0])
    assert NbSvm().fit(TEXTS, LABELS).decision_function(ASKED) == pytest.approx(np.column_stack(columns), abs=1e-4)
