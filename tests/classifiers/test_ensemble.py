import random

import numpy as np
import pytest
from scipy.special import softmax

from support.writing import AUTHORS, CHINESE, labelled
from tbench.classifiers import ensemble as module
from tbench.classifiers.ensemble import Ensemble, fit_meta_learner
from tbench.classifiers.ppm import Ppm
from tbench.classifiers.shared.base_learners import BaseLearners


def accuracy(classifier, authors, **style):
    texts, labels, _ = labelled(authors, range(100, 120), **style)
    return np.mean(np.array(classifier.predict(texts)) == labels)


def test_it_does_not_favour_the_class_with_most_text():
    large, small = labelled(AUTHORS[:1], range(60), words=20), labelled(AUTHORS[1:2], range(4), words=20)
    texts, labels, works = (one + other for one, other in zip(large, small, strict=True))
    ensemble = Ensemble().fit(texts, labels, works)
    assert min(accuracy(ensemble, [author], words=20) for author in AUTHORS[:2]) > 0.7
    assert accuracy(Ppm().fit(texts, labels), AUTHORS[1:2], words=20) < 0.5


@pytest.mark.parametrize("cases", [1, 2, 7])
def test_a_class_may_have_one_work(cases):
    many, one = labelled(AUTHORS[:2], words=300), labelled(AUTHORS[2:], [0], cases, words=300)
    ensemble = Ensemble().fit(*(first + second for first, second in zip(many, one, strict=True)))
    assert accuracy(ensemble, AUTHORS, words=300) > 0.9


def test_tiny_texts_give_finite_scores():
    assert np.isfinite(Ensemble().fit(["a", "b", "b"], ["x", "y", "y"]).decision_function(["", "a", "?"])).all()


def test_texts_that_are_all_the_same_give_finite_scores():
    assert np.isfinite(Ensemble().fit([""] * 5, list("xxxyy")).decision_function(["", "new"])).all()


def test_the_only_class_is_always_the_answer():
    assert Ensemble().fit(["a", "b"], ["x", "x"]).predict(["c"]) == ["x"]


def test_it_reads_a_script_without_blanks():
    assert accuracy(Ensemble().fit(*labelled(letters=CHINESE)), AUTHORS, words=150, letters=CHINESE) > 0.9


def test_a_score_does_not_depend_on_the_other_texts_asked():
    ensemble, asked = Ensemble().fit(*labelled()), [*labelled(works=[9])[0], "Wholly NEW words, 42!"]
    alone = [ensemble.decision_function([text])[0] for text in asked]
    assert ensemble.decision_function(asked) == pytest.approx(np.array(alone), abs=1e-5)


def test_labels_given_to_works_at_random_earn_no_confidence():
    texts, _, works = labelled(AUTHORS[:1], range(40), cases=2, words=40)
    labels = [random.Random(work).choice("xy") for work in works]
    asked = labelled(AUTHORS[:1], range(100, 120), words=40)[0]
    assert np.ptp(Ensemble().fit(texts, labels, works).decision_function(asked), axis=1).mean() < 0.5


def test_the_works_of_two_classes_may_have_the_same_names():
    texts, labels, works = labelled()
    numbers = [work.split()[-1] for work in works]
    expected = Ensemble().fit(texts, labels, works).decision_function(texts[:3])
    assert Ensemble().fit(texts, labels, numbers).decision_function(texts[:3]) == pytest.approx(expected)


@pytest.mark.parametrize(("in_all", "per_class", "folds"), [(12, 1, 2), (1, 5, 3), (1, 99, 5)])
def test_no_more_folds_are_fitted_once_enough_works_have_been_held_out(monkeypatch, in_all, per_class, folds):
    sizes = []

    def spy(training, rows, seed):
        sizes.append(len(rows))
        return BaseLearners(training, rows, seed)

    monkeypatch.setattr(module, "BaseLearners", spy)
    monkeypatch.setattr(module, "_ENOUGH_WORKS", in_all)
    monkeypatch.setattr(module, "_ENOUGH_WORKS_PER_CLASS", per_class)
    ensemble = Ensemble().fit(*labelled(works=range(10), cases=1))
    assert sizes == [24] * folds + [30]
    assert accuracy(ensemble, AUTHORS, words=150) > 0.9


def unequal(cases):
    large, small = labelled(AUTHORS[:1], range(9), cases, words=20), labelled(AUTHORS[1:2], range(3), cases, words=20)
    return [one + other for one, other in zip(large, small, strict=True)]


def lead_of_the_large_class(priors, cases):
    large, small = Ensemble(folds=2, priors=priors).fit(*unequal(cases)).decision_function(["a text"])[0]
    return large - small


@pytest.mark.parametrize(
    ("priors", "cases", "sample", "odds"),
    [
        ("training", 2, 12, 3),
        ("tempered", 2, 12, 3**0.5),
        ("auto", 1, 12, 3**0.5),
        ("auto", 1, 13, 1),
        ("auto", 2, 12, 1),
    ],
)
def test_priors_multiply_the_odds(monkeypatch, priors, cases, sample, odds):
    monkeypatch.setattr(module, "_MIN_SAMPLE_SIZE", sample)
    gain = lead_of_the_large_class(priors, cases) - lead_of_the_large_class("equal", cases)
    assert np.exp(gain) == pytest.approx(odds)


def test_unknown_priors_are_refused():
    with pytest.raises(ValueError, match="priors must be auto, equal, tempered or training, not 'flat'"):
        Ensemble(priors="flat")


@pytest.mark.parametrize("seed", [None, -1, 2**40])
def test_any_seed_will_do(seed):
    assert accuracy(Ensemble(folds=2, random_state=seed).fit(*labelled()), AUTHORS, words=150) > 0.9


def test_the_meta_learner_recovers_the_true_probabilities_under_equal_priors():
    rng = np.random.default_rng(0)
    targets = rng.choice(3, 20_000, p=[0.7, 0.2, 0.1])
    evidence = np.eye(3)[targets] + rng.normal(size=(len(targets), 3))
    scores = np.array([10 * evidence + [5, 0, -2], rng.normal(size=evidence.shape), np.ones(evidence.shape)])
    stacked = fit_meta_learner(scores, targets, np.ones(3)).combine(scores)
    assert abs(softmax(stacked, axis=1) - softmax(evidence, axis=1)).mean() < 0.02
