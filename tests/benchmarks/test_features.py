"""Each method beside the scikit-learn pipeline that counts the same features. Both fit and predict on FEDS."""

import json

import pytest
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.naive_bayes import MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, Normalizer, StandardScaler
from sklearn.svm import LinearSVC

from tbench.classifiers.burrows_delta import BurrowsDelta
from tbench.classifiers.centred import Centred
from tbench.classifiers.cosine_delta import CosineDelta
from tbench.classifiers.eders_delta import EdersDelta
from tbench.classifiers.naive_bayes import NaiveBayes
from tbench.classifiers.svm import CharacterSvm
from tbench.classifiers.svm_centred import CentredSvm

pytestmark = pytest.mark.filterwarnings("ignore:Most cases lack")
FEATURES = {
    "300 words": {"tokens": "words", "shortest": 1, "longest": 1, "words": 300},
    "1,000 word 1- and 2-grams": {"tokens": "words", "shortest": 1, "longest": 2, "words": 1000},
    "1,000 character trigrams": {"tokens": "characters", "shortest": 3, "longest": 3, "words": 1000},
}


def counter(tokens, shortest, longest, words):
    kind = {"token_pattern": r"\w+"} if tokens == "words" else {"analyzer": "char"}
    return CountVectorizer(lowercase=False, ngram_range=(shortest, longest), max_features=words, **kind)


def delta(counts, metric):
    dense = FunctionTransformer(lambda matrix: matrix.toarray())
    nearest = KNeighborsClassifier(1, metric=metric, algorithm="brute")
    return make_pipeline(counts, Normalizer("l1"), dense, StandardScaler(), nearest)


def svm(counts):
    return make_pipeline(counts, TfidfTransformer(sublinear_tf=True), LinearSVC(class_weight="balanced"))


METHODS = {
    "burrows-delta": (BurrowsDelta, lambda counts: delta(counts, "manhattan")),
    "eders-delta": (EdersDelta, lambda counts: delta(counts, "manhattan")),
    "cosine-delta": (CosineDelta, lambda counts: delta(counts, "cosine")),
    "naive-bayes": (NaiveBayes, lambda counts: make_pipeline(counts, MultinomialNB())),
    "svm": (CharacterSvm, svm),
    "svm-centred": (CentredSvm, lambda counts: Centred(svm(counts))),
}


@pytest.mark.parametrize("features", FEATURES)
@pytest.mark.parametrize(("method", "side"), [(method, side) for method in METHODS for side in ("peer", "tbench")])
def test_against_the_pipeline(measure, benchmark, real_texts, cli, method, side, features):
    if benchmark.disabled and features != "300 words":
        pytest.skip("another benchmark runs the same code")
    cases = list(map(json.loads, cli("export --with-labels FEDS").out.splitlines()))
    train, test = ([case for case in cases if case["split"] == split] for split in ("train", "test"))
    ours, peer = METHODS[method]
    parameters = FEATURES[features] | ({"reference": "nearest"} if "delta" in method else {})

    def accuracy():
        classifier = ours(**parameters) if side == "tbench" else peer(counter(**FEATURES[features]))
        classifier.fit([case["text"] for case in train], [case["label"] for case in train])
        return classifier.score([case["text"] for case in test], [case["label"] for case in test])

    assert measure(f"{method} on {features}", accuracy, rounds=3, **({"time": 1} if side == "tbench" else {})) > 0.55
