"""A built-in's contributions add up to its difference of scores, and it finds each feature where it counts one."""

import random
from collections import Counter

import numpy as np
import pytest

from tbench.plugins import registry
from tbench.plugins.loading import Plugin

WORDS = [
    "the",
    "of",
    "upon",
    "whilst",
    "a",
    "to",
    "Rome",
    "façade",
    "straße",
    "e\u0301te\u0301",
    "it's",
    "7",
    "--",
    "水墨",
]
CHAINS = [
    *("markov", "markov:order=2", "markov:average=true", "markov:alphabet=own", "markov:drop_capitals=false"),
    *("markov-smoothed", "markov-smoothed:order=3", "markov:tokens=words,words=5", "markov:tokens=words,order=2"),
    *("markov-frequent:words=5", "letters"),
]
DELTAS = [
    f"{name}-delta:{parameters}"
    for name in ("burrows", "eders", "cosine")
    for parameters in ("words=8", "reference=nearest", "tokens=characters,shortest=3,words=30")
]
LINEAR = ["naive-bayes", "naive-bayes:longest=2", "svm", "svm:tokens=words,words=6", "svm-centred", "word-svm", "nbsvm"]


def write(label, seed):
    weights = [random.Random(label + word).random() for word in WORDS]
    return " ".join(random.Random(f"{label}{seed}").choices(WORDS, weights, k=60)) + "."


def fitted(name, classes="abc"):
    labels = [*classes * 4, classes[0]]
    return Plugin(registry.resolve(name)).make(0).fit([write(label, n) for n, label in enumerate(labels)], labels)


@pytest.mark.parametrize("classes", ["ab", "abc"])
@pytest.mark.parametrize("name", CHAINS + DELTAS + LINEAR)
def test_contributions_and_the_intercept_add_up_to_the_difference_of_scores(name, classes):
    model, texts = fitted(name, classes), [write(label, 99) + " unseen" for label in "abcd"]
    scores = model.decision_function([*texts, ""])
    *differences, of_no_text = scores[:, -1] - scores[:, 0]
    intercept = of_no_text if name in LINEAR else 0
    each = [model.explain([text], classes[-1], "a") for text in texts]
    assert [sum(one.values()) + intercept for one in each] == pytest.approx(differences, abs=1e-9)

    together = model.explain(texts, "a", classes[-1])
    assert together == pytest.approx({key: -sum(one.get(key, 0) for one in each) for one in each for key in one})


def test_a_contribution_is_the_term_of_the_formula():
    chain = Plugin(registry.resolve("markov")).make(0).fit(["ab ab ac", "ab ac ac ac"], ["x", "y"])
    assert chain.explain(["ab ab"], "x", "y") == pytest.approx({"␣→a": 0, "a→b": 2 * np.log(8 / 3), "b→␣": 0})
    states, symbols, matrices = chain.transition_matrices("x", "y", size=4)
    assert states == symbols == ["␣", "a", "b", "c"]
    assert matrices[:, 1] == pytest.approx(np.array([[0, 0, 2 / 3, 1 / 3], [0, 0, 1 / 4, 3 / 4]]))

    bayes = Plugin(registry.resolve("naive-bayes")).make(0).fit(["on on upon", "on upon upon"], ["x", "y"])
    assert bayes.explain(["upon upon"], "x", "y") == pytest.approx({"upon": 2 * np.log(2 / 3)})


@pytest.mark.parametrize("name", CHAINS)
def test_a_chain_locates_each_transition_as_often_as_it_counts_it(name):
    chain = fitted(name)
    for text in (write("a", 99), "", "Rome"):
        q = chain.count([text]).total()
        counted = +Counter(dict(zip(chain.transition_names(q.codes), q.counts[0], strict=True)))
        assert Counter(feature for feature, _, _ in chain.locate(text, counted)) == counted


@pytest.mark.parametrize(
    ("name", "feature", "found"),
    [
        ("markov", "u→p", ["up"]),
        ("markov", "␣→t", ["t"]),
        ("markov", "s→s", ["ß"]),
        ("markov:order=2", "n␣→t", ["n Rome, t"]),
        ("markov-frequent", "u→p", ["up"]),
        ("markov:tokens=words", "the→of", ["the of"]),
        ("svm", "pon R", ["pon R"]),
        ("svm-centred", "pon R", ["pon R"]),
        ("word-svm", "Rome the", ["Rome, the"]),
        ("nbsvm", "Rome ,", ["Rome,"]),
    ],
)
def test_a_feature_is_located_at_its_own_characters(name, feature, found):
    text = "e\u0301te\u0301 straße upon Rome, the of"
    assert [text[start:end] for _, start, end in fitted(name).locate(text, {feature})] == found


def test_an_unknown_class_is_refused():
    with pytest.raises(ValueError, match="'z' is not among the training labels"):
        fitted("markov").explain(["a"], "a", "z")
