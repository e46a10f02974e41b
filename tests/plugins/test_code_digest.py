"""A classifier's `code` changes with whatever could change its answers, and with nothing else."""

import importlib
import sys
import threading
from pathlib import Path

import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.frozen import FrozenEstimator
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

import tbench
from support.commands import in_new_process
from support.plugins import SOUND, plugin
from support.writing import save
from tbench.plugins import registry
from tbench.plugins.contract import ContractError
from tbench.plugins.fingerprints import identify


def identity(classifier):
    return identify(
        registry.resolve(classifier) if isinstance(classifier, str) else registry.live_reference(classifier)
    )


@pytest.fixture
def imported(monkeypatch):
    """Import a plugin as a notebook would, anew each time."""
    sys.path.append(str(Path.cwd()))
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def load(**parts):
        plugin("live_one.py", **parts)
        sys.modules.pop("live_one", None)
        importlib.invalidate_caches()
        return importlib.import_module("live_one")

    yield load
    sys.modules.pop("live_one", None)


def test_a_live_object_whose_code_was_edited_runs_afresh(imported, essays):
    edits = ["", "", "guesses.reverse()"]
    runs = (tbench.run(imported(predict=edit).Mine(), "essays") for edit in edits)
    assert [row["cached"] for [row] in runs] == [False, True, False]


def test_code_in_memory_counts_although_its_file_is_the_same(imported):
    older = imported(predict="guesses.reverse()").Mine()
    newer = imported().Mine()
    assert identity(older).code != identity(newer).code


def test_a_helper_that_a_live_object_imports_late_counts(imported):
    live = imported(fit="import late_helper").Mine()
    save("late_helper.py", "")
    before = identity(live).code
    save("late_helper.py", "weight = 2")
    assert identity(live).code != before


def test_a_live_objects_attributes_and_globals_count(imported):
    module = imported(before="LIMIT = 1", fit="self.limit_ = LIMIT")
    codes = [identity(module.Mine(shift)).code for shift in (0, 0, 1)]
    module.LIMIT = 2
    assert codes[0] == codes[1] and len({*codes, identity(module.Mine()).code}) == 3


def test_a_cached_function_in_a_pipeline_counts(imported):
    def pipeline(body):
        module = imported(before=f"import functools\n@functools.cache\ndef cut(text): return {body}")
        return make_pipeline(CountVectorizer(analyzer=module.cut), MultinomialNB())

    assert len({identity(pipeline(body)).code for body in ("text", "text", "text.split()")}) == 2


def test_without_a_source_file_the_bytecode_tells_versions_apart():
    def typed(edit):
        cell = {"__name__": "notebook"}
        exec(SOUND.format(fit="", predict=edit, more=""), cell)
        return identity(cell["Mine"]())

    first, again, edited = map(typed, ["", "", "guesses.sort()"])
    assert first.code == again.code != edited.code and not first.reusable


def test_state_that_cannot_be_described_is_never_reused(imported):
    module = imported(before="LOCK = None", fit="assert LOCK")
    assert identity(module.Mine()).reusable
    module.LOCK = threading.Lock()
    assert not identity(module.Mine()).reusable


def test_a_web_of_references_is_described_at_once(imported):
    web = [[] for _ in range(50)]
    for node in web:
        node += web
    assert identity(imported().Mine(web)).reusable


def test_what_a_model_learnt_counts_only_if_it_survives_cloning():
    def models():
        for labels in ("ab", "ab", "ba"):
            yield make_pipeline(CountVectorizer(), MultinomialNB()).fit(["one", "two"], list(labels))

    assert len({identity(model).code for model in models()}) == 1
    for wrap in (FrozenEstimator, lambda model: make_pipeline(FrozenEstimator(model)), lambda model: lambda: model):
        first, same, other = (identity(wrap(model)) for model in models())
        assert first.reusable and first.code == same.code != other.code


def test_a_live_estimator_has_one_code_in_every_process():
    script = """
from scipy.stats import loguniform
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.frozen import FrozenEstimator
from sklearn.model_selection import RandomizedSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC
from tbench.plugins import fingerprints, registry

words = FrozenEstimator(TfidfVectorizer(stop_words=["the"]).fit(["one two", "the three"]))
search = RandomizedSearchCV(make_pipeline(words, SVC()), {"svc__C": loguniform(1, 9)})
found = fingerprints.identify(registry.live_reference(search))
print(found.reusable, found.code)
"""
    first, second = (in_new_process(save("script.py", script), command=[sys.executable]).out for _ in range(2))
    assert first == second and first.startswith("True")


@pytest.mark.parametrize(
    "declaration",
    [
        "depends_on = ['model/deep/weights']",
        "depends_on = 'model'",
        "depends_on = [Path(__file__).parent / 'model']",
        "depends_on = property(lambda self: [f'{self.shift}/deep'])",
    ],
)
def test_a_change_to_what_it_depends_on_counts(declaration):
    plugin(more=declaration)
    identities = []
    for weights in ("1", "1", "2"):
        save("model/deep/weights", weights)
        identities.append(identity("mine.py:shift=model"))
    assert identities[0].code == identities[1].code != identities[2].code
    assert set(identities[0].files) == {"mine.py", "model/deep/weights"}


def test_a_step_may_depend_on_a_file_which_must_exist():
    pipeline = make_pipeline(CountVectorizer(), MultinomialNB())
    pipeline[0].depends_on = ["stop.txt"]
    with pytest.raises(ContractError, match=r"depends_on lists stop\.txt, and there is no such file"):
        identity(pipeline)
    assert len({save("stop.txt", words) and identity(pipeline).code for words in ("a", "b")}) == 2


def test_changed_weights_give_a_fresh_run(cli, essays):
    plugin(more="depends_on = ['weights']")
    runs = (save("weights", weights) and cli("run -p essays -c mine.py --format json").json for weights in "112")
    assert [row["cached"] for [row] in runs] == [False, True, False]
