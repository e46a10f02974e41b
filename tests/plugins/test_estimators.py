"""scikit-learn's estimators, as its documentation says they behave."""

import json

import numpy as np
import pytest
import sklearn
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.calibration import CalibratedClassifierCV
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import AdaBoostClassifier, BaggingClassifier, RandomForestClassifier, StackingClassifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.frozen import FrozenEstimator
from sklearn.model_selection import GridSearchCV, GroupKFold, GroupShuffleSplit, KFold
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

from tbench.classifiers.ppm_centred import CentredPpm
from tbench.plugins import contract, registry
from tbench.plugins.checks import ToyDataset, check_classifier
from tbench.plugins.fingerprints import identify
from tbench.plugins.loading import Plugin

THREE = ToyDataset(["oak", "elm", "ash"], seed=1)
ALPHAS = {"alpha": np.array([0.1, 1e9])}


def on_words(model):
    return make_pipeline(CountVectorizer(), model)


def made(classifier, seed=0):
    return Plugin(registry.live_reference(classifier)).make(seed)


def answer(classifier, seed=0):
    return THREE.predict(THREE.fit(made(classifier, seed)))


class Watched(GroupKFold):
    seen = None

    def split(self, texts, labels=None, groups=None):
        Watched.seen = set(groups)
        return super().split(texts, labels, groups)


VALIDATORS = {
    "search": lambda cv: GridSearchCV(on_words(MultinomialNB()), {"multinomialnb__alpha": [1, 2]}, cv=cv),
    "search in a pipeline": lambda cv: on_words(GridSearchCV(MultinomialNB(), ALPHAS, cv=cv)),
    "calibration": lambda cv: on_words(CalibratedClassifierCV(MultinomialNB(), cv=cv)),
    "stacking": lambda cv: on_words(StackingClassifier([("a", MultinomialNB())], cv=cv)),
    "nested": lambda cv: on_words(GridSearchCV(CalibratedClassifierCV(MultinomialNB(), cv=cv), {}, cv=GroupKFold(4))),
}


@pytest.mark.parametrize("routing", [False, True])
@pytest.mark.parametrize("kind", VALIDATORS)
def test_a_splitter_by_group_receives_the_works(kind, routing, monkeypatch):
    monkeypatch.setattr(Watched, "seen", None)
    with sklearn.config_context(enable_metadata_routing=routing):
        answer(VALIDATORS[kind](Watched(4)))
    assert Watched.seen == set(THREE.works)


@pytest.mark.parametrize("kind", VALIDATORS)
def test_only_folds_that_split_works_get_a_notice(kind):
    whole, split = (identify(registry.live_reference(VALIDATORS[kind](cv))).notices for cv in (GroupKFold(3), None))
    assert whole == () and len(split) == 1 and "GroupKFold" in split[0]


class ByWork(MultinomialNB):
    seen = None

    def fit(self, counts, labels, groups=None, sample_weight=None):
        ByWork.seen.append(groups and [work.split()[0] for work in groups] == list(labels))
        return super().fit(counts, labels, sample_weight)


@pytest.mark.parametrize("routing", [False, True])
@pytest.mark.parametrize(
    ("classifier", "is_reached"),
    [
        (on_words(ByWork()), True),
        (on_words(make_pipeline("passthrough", ByWork())), True),
        (on_words(GridSearchCV(ByWork(), ALPHAS, cv=GroupKFold(2))), True),
        (GridSearchCV(on_words(ByWork()), {"bywork__alpha": [1, 2]}, cv=2), True),
        (on_words(StackingClassifier([("a", ByWork()), ("b", MultinomialNB())], cv=GroupKFold(4))), False),
        (GridSearchCV(on_words(ByWork()), {"bywork": [ByWork(), MultinomialNB()]}, cv=2, error_score="raise"), False),
        (on_words(AdaBoostClassifier(ByWork(), n_estimators=1)), False),
    ],
    ids=["step", "inner step", "in a search", "step in a search", "in a stack", "swapped", "no routing"],
)
def test_a_part_that_takes_groups_gets_its_cases_works_or_a_notice(classifier, is_reached, routing, monkeypatch):
    monkeypatch.setattr(ByWork, "seen", [])
    notices = identify(registry.live_reference(classifier)).notices
    with sklearn.config_context(enable_metadata_routing=routing and is_reached):
        answer(classifier)
    assert set(ByWork.seen) == {is_reached or None}
    assert any("works on to ByWork" in notice for notice in notices) != is_reached


def test_a_built_in_gets_the_works_as_a_step_and_a_notice_in_a_search():
    assert THREE.fit(made(make_pipeline(CentredPpm())))[-1].works_ == THREE.works
    [notice] = identify(registry.live_reference(GridSearchCV(CentredPpm(), {}, cv=GroupKFold(2)))).notices
    assert "works on to CentredPpm" in notice


def test_a_search_says_what_it_chose():
    inner = THREE.fit(made(on_words(GridSearchCV(MultinomialNB(), {"alpha": np.array([2])}, cv=2))))
    outer = THREE.fit(made(GridSearchCV(on_words(SVC()), {"svc": [MultinomialNB(alpha=3)]}, cv=2)))
    assert json.dumps(contract.best_params(inner)) == '{"gridsearchcv__alpha": 2}'
    assert contract.best_params(outer) == {"svc": "MultinomialNB(alpha=3)"}
    assert contract.best_params(THREE.fit(made(on_words(MultinomialNB())))) is None


@pytest.mark.parametrize(
    "model",
    [
        CalibratedClassifierCV(MultinomialNB(), cv=KFold(2, shuffle=True)),
        CalibratedClassifierCV(MultinomialNB(), cv=GroupShuffleSplit(2, test_size=3)),
        GridSearchCV(make_pipeline(SVC()), {"svc": [RandomForestClassifier(3)]}, cv=2),
    ],
)
def test_whatever_is_unseeded_follows_the_seed(model):
    first, again, other = (answer(on_words(model), seed).scores.tolist() for seed in (1, 1, 2))
    assert first == again != other


def test_its_own_prediction_stands_when_scores_tie():
    assert set(answer(DummyClassifier(strategy="uniform")).predicted) == set(THREE.classes)


@pytest.mark.parametrize(
    "classifier",
    [
        on_words(SVC(decision_function_shape="ovo")),
        GridSearchCV(on_words(SVC()), {"svc__decision_function_shape": ["ovo"]}, cv=2),
        FrozenEstimator(THREE.fit(on_words(SVC(decision_function_shape="ovo")))),
    ],
)
def test_scores_of_pairs_are_not_taken_for_classes(classifier):
    assert answer(classifier).scores is None
    assert answer(on_words(SVC())).scores is not None


def test_an_ensemble_of_pairwise_scorers_gives_its_probabilities():
    scores = answer(on_words(BaggingClassifier(SVC(decision_function_shape="ovo"), 2))).scores
    assert scores.sum(axis=1) == pytest.approx(1)


def test_what_is_declared_on_an_estimator_survives_cloning():
    pipeline = on_words(MultinomialNB())
    pipeline.dummy, pipeline.citation = True, "@misc{mine}"
    info = identify(registry.live_reference(pipeline)).info
    assert (info.dummy, info.citation) == (True, "@misc{mine}")


class Numeric(MultinomialNB):
    def fit(self, counts, labels):
        return super().fit(counts, [int(label) for label in labels])


def test_a_classifier_that_needs_numbers_is_told_the_cure_which_works():
    model = Numeric()
    with pytest.raises(contract.ContractError, match="numbered_labels = True"):
        answer(on_words(model))
    model.numbered_labels = True
    numbered, plain = answer(on_words(model)), answer(on_words(MultinomialNB()))
    assert numbered.predicted == plain.predicted and numbered.scores == pytest.approx(plain.scores)


def test_a_missing_vectorizer_is_not_blamed_on_the_labels():
    with pytest.raises(ValueError, match="string"):
        answer(SVC())


def test_xgboost_gets_numbers_unasked(monkeypatch):
    monkeypatch.setattr(Numeric, "__module__", "xgboost.sklearn")
    assert answer(on_words(Numeric())).predicted == answer(on_words(MultinomialNB())).predicted


class Slow(ClassifierMixin, BaseEstimator):
    predicts_best_score = True

    def fit(self, texts, labels):
        self.classes_, self.calls_ = ["oak", "ash", "elm"], 0
        return self

    def predict_proba(self, texts):
        self.calls_ += 1
        return [[0.5, 0.2, 0.3]] * len(texts)

    def predict(self, texts):
        return ["elm" for _ in self.predict_proba(texts)]


def test_a_slow_model_infers_once_and_check_holds_it_to_its_word():
    slow = THREE.fit(made(Slow()))
    assert (set(THREE.predict(slow).predicted), slow.calls_) == ({"oak"}, 1)
    faults = {verdict.check: verdict.fault for verdict in check_classifier(registry.live_reference(Slow()))}
    assert "highest score" in faults["scores agree with predictions"]
