"""A plugin gets its parameters and its seed, and parameters are compared by value."""

import pytest
from msgspec.structs import replace

from support.plugins import plugin, stored_result
from support.writing import save
from tbench.plugins import registry
from tbench.plugins.fingerprints import identify
from tbench.plugins.loading import Plugin

PIPELINE = """
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import SGDClassifier
from sklearn.pipeline import Pipeline

def build(alpha=0.5):
    return Pipeline([("words", CountVectorizer(min_df=2)), ("model", SGDClassifier(alpha=alpha))])

classifier = build()
"""


@pytest.mark.parametrize(
    ("name", "changed"),
    [
        ("markov:order=1", {}),
        ("markov:smoothing=.5, order=2", {"order": "2", "smoothing": "0.5"}),
        ("embeddings:c=1", {}),
        ("embeddings:c=2.0", {"c": "2"}),
        ("transformer:random_state=0", {"random_state": "0"}),
        ("mine.py:shift=0", {}),
        ("mine.py:shift=0.0", {"shift": "0.0"}),
        ("mine.py:shift=false", {"shift": "False"}),
        ("mine.py:shift={'b': 1, 'a': [2, 3]}", {"shift": "{'a':[2,3],'b':1}"}),
        ("steps.py:words__min_df=2,words__ngram_range=(1, 1),words__analyzer='word'", {}),
        ("steps.py:words__min_df=1,words__ngram_range=(1, 2)", {"words__min_df": "1", "words__ngram_range": "(1,2)"}),
        ("steps.py:words__max_df=1", {"words__max_df": "1"}),
        ("steps.py:model__random_state=0", {"model__random_state": "0"}),
        ("steps.py:build:alpha=2,model__alpha=0.5", {"alpha": "2", "model__alpha": "0.5"}),
    ],
)
def test_only_what_differs_from_the_defaults_is_a_change(name, changed):
    plugin()
    save("steps.py", PIPELINE)
    reference = registry.resolve(name)
    identity = identify(reference)
    assert identity.changed == tuple(changed.items())
    assert identity.code == identify(registry.resolve(reference.base_name)).code


@pytest.mark.parametrize("route", ["steps.py", "steps.py:build", "live"])
def test_a_step_can_be_tuned_and_is_described(route):
    save("steps.py", PIPELINE)
    live = registry.live_reference(Plugin(registry.resolve("steps.py")).target, "a:b=1")
    reference = live if route == "live" else registry.resolve(route)
    identity = identify(reference)
    assert "words__max_df" in identity.parameter_names
    assert identity.info.parameters["words"] == "CountVectorizer(min_df=2)"
    made = Plugin(replace(reference, parameters={"words__max_df": 7})).make(seed=3)
    assert (made["words"].max_df, made["model"].random_state) == (7, 3)
    assert live.base_name == "a:b=1" and live.live["words"].max_df == 1.0


def test_parameters_and_seeds_do_not_stick_to_steps_that_a_function_shares():
    save("steps.py", PIPELINE + "def shared(): return Pipeline(classifier.steps)")
    assert identify(registry.resolve("steps.py:shared:words__min_df=5")).changed == (("words__min_df", "5"),)
    made = Plugin(registry.resolve("steps.py:shared")).make(seed=3)
    assert (made["words"].min_df, made["model"].random_state) == (2, 3)


PARALLEL = """
import multiprocessing
from joblib import Parallel, delayed
from .helper import lower

def tokenize(text):
    return lower(text).split()

class Mine:
    def fit(self, texts, labels):
        self.classes_ = sorted(set(labels))

    def predict(self, texts):
        {tokens}
        return [self.classes_[len(each) % 2] for each in tokens]
"""


@pytest.mark.parametrize(
    ("file", "tokens"),
    [
        ("mine.py", "tokens = Parallel(n_jobs=2)(map(delayed(tokenize), texts))"),
        ("my-own.v2.py", "tokens = multiprocessing.get_context('spawn').Pool(2).map(tokenize, texts)"),
    ],
)
def test_a_plugins_own_functions_can_be_sent_to_its_processes(essays, file, tokens):
    save("é x/helper.py", "def lower(text): return text.lower()")
    parallel = save(f"é x/{file}", PARALLEL.format(tokens=tokens))
    serial = save("é x/serial.py", PARALLEL.format(tokens="tokens = map(tokenize, texts)"))
    assert stored_result(parallel, timeout=60)["cases"] == stored_result(serial)["cases"]
