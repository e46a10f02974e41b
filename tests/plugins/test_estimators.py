"""scikit-learn's estimators, as its documentation says they behave."""

import json
from pathlib import Path

import numpy as np
import pandas
import pytest
import sklearn
from sklearn.calibration import CalibratedClassifierCV
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import AdaBoostClassifier, BaggingClassifier, RandomForestClassifier, StackingClassifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.frozen import FrozenEstimator
from sklearn.model_selection import GridSearchCV, GroupKFold, GroupShuffleSplit, KFold
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

import tbench
from support.plugins import stored_result
from support.writing import AUTHORS, labelled, save
from tbench.classifiers.ppm_centred import CentredPpm

TEXTS, LABELS, WORKS = labelled(works=range(4))
TABLE = pandas.DataFrame(
    [
        (*row, split)
        for split, columns in {"train": (TEXTS, LABELS, WORKS), "test": labelled(works=range(4, 8))}.items()
        for row in zip(*columns, strict=True)
    ],
    columns=["text", "label", "work", "split"],
)
ALPHAS = {"alpha": np.array([0.1, 1e9])}


def on_words(model):
    return make_pipeline(CountVectorizer(), model)


def result(classifier, seed=0):
    """Each row is one case, and each work has three."""
    return stored_result(classifier, {"made": TABLE}, seed=seed, whole_works=True)


def cases(classifier, seed=0):
    return result(classifier, seed)["cases"]


def reason_of_failure(classifier):
    [row] = tbench.run(classifier, {"made": TABLE}, results=None)
    assert row["status"] == "failed"
    return row["reason"]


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
        result(VALIDATORS[kind](Watched(4)))
    assert Watched.seen == set(WORKS)


@pytest.mark.parametrize("kind", VALIDATORS)
def test_only_folds_that_split_works_get_a_notice(kind, capsys):
    for cv, notices in ((GroupKFold(3), 0), (None, 1)):
        result(VALIDATORS[kind](cv))
        said = capsys.readouterr().err
        assert said.count("cv=GroupKFold()") == said.count("The test score stays valid") == notices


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
def test_a_part_that_takes_groups_gets_its_cases_works_or_a_notice(
    classifier, is_reached, routing, monkeypatch, capsys
):
    monkeypatch.setattr(ByWork, "seen", [])
    with sklearn.config_context(enable_metadata_routing=routing and is_reached):
        result(classifier)
    assert set(ByWork.seen) == {is_reached or None}
    assert ("works on to ByWork" in capsys.readouterr().err) != is_reached


def test_a_built_in_gets_the_works_as_a_step_and_a_notice_in_a_search(capsys):
    in_pipeline, alone = cases(make_pipeline(CentredPpm())), cases(CentredPpm())
    assert in_pipeline == alone and "works on to" not in capsys.readouterr().err
    without_works = cases(GridSearchCV(CentredPpm(), {}, cv=GroupKFold(2)))
    assert without_works["scores"] != alone["scores"]
    assert capsys.readouterr().err.count("works on to CentredPpm") == 1


def test_a_search_says_what_it_chose():
    inner = result(on_words(GridSearchCV(MultinomialNB(), {"alpha": np.array([2])}, cv=2)))
    outer = result(GridSearchCV(on_words(SVC()), {"svc": [MultinomialNB(alpha=3)]}, cv=2))
    assert json.dumps(inner["chosen"]) == '[{"gridsearchcv__alpha": 2}]'
    assert outer["chosen"] == [{"svc": "MultinomialNB(alpha=3)"}]
    assert result(on_words(MultinomialNB()))["chosen"] is None


@pytest.mark.parametrize(
    "model",
    [
        CalibratedClassifierCV(MultinomialNB(), cv=KFold(2, shuffle=True)),
        CalibratedClassifierCV(MultinomialNB(), cv=GroupShuffleSplit(2, test_size=3)),
        GridSearchCV(make_pipeline(SVC()), {"svc": [RandomForestClassifier(3)]}, cv=2),
    ],
)
def test_whatever_is_unseeded_follows_the_seed(model):
    first, again, other = (cases(on_words(model), seed)["scores"] for seed in (1, 1, 2))
    assert first == again != other


def test_its_own_prediction_stands_when_scores_tie():
    assert set(cases(DummyClassifier(strategy="uniform"))["predicted"]) == set(AUTHORS)


@pytest.mark.parametrize(
    "classifier",
    [
        on_words(SVC(decision_function_shape="ovo")),
        GridSearchCV(on_words(SVC()), {"svc__decision_function_shape": ["ovo"]}, cv=2),
        FrozenEstimator(on_words(SVC(decision_function_shape="ovo")).fit(TEXTS, LABELS)),
    ],
)
def test_scores_of_pairs_are_not_taken_for_classes(classifier):
    assert cases(classifier)["scores"] is None
    assert cases(on_words(SVC()))["scores"] is not None


def test_an_ensemble_of_pairwise_scorers_gives_its_probabilities():
    scores = cases(on_words(BaggingClassifier(SVC(decision_function_shape="ovo"), 2)))["scores"]
    assert np.sum(scores, axis=1) == pytest.approx(1, abs=1e-4)


def test_what_is_declared_on_an_estimator_survives_cloning():
    pipeline = on_words(MultinomialNB())
    pipeline.dummy, pipeline.citation = True, "@misc{mine}"
    info = result(pipeline)["classifier"]
    assert (info["dummy"], info["citation"]) == (True, "@misc{mine}")


class Numeric(MultinomialNB):
    def fit(self, counts, labels):
        return super().fit(counts, [int(label) for label in labels])


def test_a_classifier_that_needs_numbers_is_told_how_to_get_them():
    model = Numeric()
    assert "numbered_labels = True" in reason_of_failure(on_words(model))
    model.numbered_labels = True
    numbered, plain = cases(on_words(model)), cases(on_words(MultinomialNB()))
    assert numbered["predicted"] == plain["predicted"] and np.allclose(numbered["scores"], plain["scores"])


def test_a_missing_vectorizer_is_not_blamed_on_the_labels():
    reason = reason_of_failure(SVC())
    assert reason.startswith("ValueError") and "string" in reason and "numbered_labels" not in reason


def test_xgboost_gets_numbers_unasked(monkeypatch):
    monkeypatch.setattr(Numeric, "__module__", "xgboost.sklearn")
    assert cases(on_words(Numeric()))["predicted"] == cases(on_words(MultinomialNB()))["predicted"]


SLOW = """
from pathlib import Path

class Slow:
    predicts_best_score = True

    def fit(self, texts, labels):
        self.classes_ = sorted(set(labels), reverse=True)

    def predict_proba(self, texts):
        with Path("calls").open("a") as calls:
            calls.write("x")
        return [[0.5, 0.2, 0.3][: len(self.classes_)]] * len(texts)

    def predict(self, texts):
        return [self.classes_[-1] for _ in self.predict_proba(texts)]
"""


def test_a_slow_model_infers_once_and_check_holds_it_to_its_word(cli):
    save("slow.py", SLOW)
    assert set(cases("slow.py")["predicted"]) == {max(AUTHORS)}
    assert Path("calls").read_text() == "x"
    faults = {each["check"]: each["fault"] for each in json.loads(cli("check slow.py --format json").out)}
    assert "highest score" in faults["scores agree with predictions"]
