"""The built-ins inside scikit-learn's own tools."""

import sys
from importlib import metadata

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone, is_classifier
from sklearn.ensemble import VotingClassifier
from sklearn.model_selection import GridSearchCV, StratifiedKFold, cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from support.commands import in_new_process
from support.writing import AUTHORS, labelled
from tbench.classifiers.majority import Majority
from tbench.classifiers.markov import Markov
from tbench.classifiers.markov_smoothed import SmoothedMarkov
from tbench.plugins import registry

pytestmark = pytest.mark.filterwarnings("ignore:Most cases lack")
BUILT_INS = [reference.name for reference in registry.resolve_all(["all"])]
TEXTS, LABELS, _ = labelled(AUTHORS[:2], cases=1)


@pytest.mark.parametrize("name", BUILT_INS)
def test_cross_validation_gives_what_a_loop_by_hand_gives(name):
    make = metadata.entry_points(group=registry.GROUP)[name].load()
    texts, labels = np.array(TEXTS), np.array(LABELS)
    by_hand = [
        np.mean(make().fit(texts[known].tolist(), labels[known].tolist()).predict(texts[asked]) == labels[asked])
        for known, asked in StratifiedKFold(2).split(texts, labels)
    ]
    assert is_classifier(make())
    assert cross_val_score(make(), texts, labels, cv=2, error_score="raise").tolist() == by_hand


def test_a_search_sets_parameters_from_arrays():
    pipeline = make_pipeline(FunctionTransformer(), SmoothedMarkov())
    grid = {"smoothedmarkov__order": np.arange(1, 3), "smoothedmarkov__smoothing": np.array([1e9, 0.5])}
    search = GridSearchCV(pipeline, grid, cv=2, error_score="raise").fit(TEXTS, LABELS)
    assert search.best_estimator_[-1].order == search.best_params_["smoothedmarkov__order"]
    assert search.predict(TEXTS) == LABELS


@pytest.mark.parametrize("column", [list, np.array, pd.Series, pd.DataFrame])
@pytest.mark.parametrize("scoring", ["f1", "balanced_accuracy"])
def test_any_column_will_do_and_labels_may_be_numbers(column, scoring):
    numbers = [AUTHORS.index(label) for label in LABELS]
    scores = cross_val_score(SmoothedMarkov(), column(TEXTS), column(numbers), cv=2, scoring=scoring)
    assert scores.tolist() == [1, 1]


def test_held_out_scores_have_a_column_a_class():
    texts, labels, _ = labelled(cases=1)
    scores = cross_val_predict(SmoothedMarkov(), texts, labels, cv=2, method="decision_function")
    assert [AUTHORS[best] for best in scores.argmax(axis=1)] == labels


def test_a_clone_has_the_parameters_and_not_the_model():
    copy = clone(Markov(order=2).fit(TEXTS, LABELS))
    assert copy.order == 2
    with pytest.raises(ValueError, match="not been fitted"):
        copy.predict(TEXTS)


@pytest.mark.parametrize("given", [{"order": -1}, {"oder": 2}, {"order": 2, "average": True, "smoothing": 1}])
def test_bad_parameters_are_refused_and_change_nothing(given):
    chain = Markov()
    with pytest.raises(ValueError, match=r"order|average"):
        chain.set_params(**given)
    assert chain == Markov()


@pytest.mark.parametrize("texts", ["ab", ["a", float("nan")], ["a"], pd.DataFrame({"a": ["a", "b"], "b": ["c", "d"]})])
def test_what_is_not_a_text_for_each_label_is_refused(texts):
    with pytest.raises((TypeError, ValueError)):
        Majority().fit(texts, ["x", "y"])


@pytest.mark.parametrize("labels", [LABELS, [AUTHORS.index(label) for label in LABELS]])
def test_its_metrics_and_ensembles_work_where_there_is_no_answer(labels):
    texts, labels = [*TEXTS, "123", "456"], [*labels, labels[-1], labels[-1]]
    assert SmoothedMarkov().fit(texts, labels).predict(texts) == [*labels[:-2], None, None]
    for scoring in ("accuracy", "balanced_accuracy", "f1_macro"):
        scores = cross_val_score(SmoothedMarkov(), texts, labels, cv=2, scoring=scoring, error_score="raise")
        assert scores.tolist() == [1, 1]
    assert cross_val_predict(SmoothedMarkov(), texts, labels, cv=2).tolist() == labels
    voting = VotingClassifier([("one", SmoothedMarkov()), ("two", SmoothedMarkov(order=2))])
    assert voting.fit(texts, labels).predict(texts).tolist() == labels


def test_a_chain_imports_neither_scikit_learn_nor_scipy():
    program = (
        "import sys; from tbench.classifiers.markov import Markov;"
        "Markov().set_params(order=0).fit(['a'], ['x']).score(['a'], ['x']);"
        "print('sklearn' in sys.modules or 'scipy' in sys.modules)"
    )
    assert in_new_process("-c", program, command=[sys.executable]).out == "False\n"
