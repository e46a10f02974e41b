"""A stored result is reused unless something that could change its predictions has changed."""

import importlib
import os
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
from support.plugins import SOUND, plugin, stored_result
from support.writing import AUTHORS, save
from tbench.plugins import registry
from tbench.plugins.fingerprints import identify

pytestmark = pytest.mark.usefixtures("essays")


def is_cached(classifier, problem="essays", **options):
    [row] = tbench.run(classifier, problem, **options)
    assert row["status"] == "ok", row["reason"]
    return row["cached"]


def code(classifier):
    return stored_result(classifier)["code"]


def is_reusable(classifier):
    is_cached(classifier)
    return is_cached(classifier)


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


@pytest.mark.parametrize("edited", ["mine.py", "helper.py", "deeper/late.py", "essays/train/Ashdown/0.txt"])
def test_an_edit_gives_a_fresh_run(edited):
    plugin(before="import helper")
    save("helper.py", "def later():\n    import deeper.late\n")
    save("deeper/late.py", "")
    assert [is_cached("mine.py"), is_cached("mine.py")] == [False, True]
    save(edited, "#" + "\n" * edited.endswith(".py") + Path(edited).read_text())
    assert not is_cached("mine.py")


@pytest.mark.parametrize("change", [{"classifier": "markov:order=2"}, {"seed": 1}, {"force": True}])
def test_a_parameter_a_seed_or_force_gives_a_fresh_run(change):
    changed = {"classifier": "markov"} | change
    assert [is_cached("markov"), is_cached(**changed), is_cached("markov")] == [False, False, True]


def test_another_version_of_a_library_gives_a_fresh_run(monkeypatch):
    is_cached("markov")
    monkeypatch.setattr("tbench.runner.trial.library_version", lambda name: "99")
    assert not is_cached("markov")


def test_a_failure_is_never_served(cli):
    plugin(fit="assert Path('ready').exists()")
    assert cli("run -p essays -c mine.py").status == 1
    Path("ready").touch()
    assert cli("run -p essays -c mine.py").status == 0


def test_a_live_pipeline_is_keyed_by_its_parameters():
    pipelines = (make_pipeline(CountVectorizer(), MultinomialNB(alpha=alpha)) for alpha in (1, 1, 2))
    assert list(map(is_cached, pipelines)) == [False, True, False]


def test_a_live_object_whose_code_was_edited_runs_afresh(imported):
    edits = ["", "", "guesses.reverse()"]
    assert [is_cached(imported(predict=edit).Mine()) for edit in edits] == [False, True, False]


def test_code_in_memory_counts_although_its_file_is_the_same(imported):
    older = imported(predict="guesses.reverse()").Mine()
    newer = imported().Mine()
    assert code(older) != code(newer)


def test_a_helper_that_a_live_object_imports_late_counts(imported):
    live = imported(more="def later(self): import late_helper").Mine()
    save("late_helper.py", "")
    before = code(live)
    save("late_helper.py", "weight = 2")
    assert code(live) != before


def test_a_live_objects_attributes_and_globals_count(imported):
    module = imported(before="LIMIT = 1", fit="self.limit_ = LIMIT")
    codes = [code(module.Mine(shift)) for shift in (0, 0, 1)]
    module.LIMIT = 2
    assert codes[0] == codes[1] and len({*codes, code(module.Mine())}) == 3


def test_a_cached_function_in_a_pipeline_counts(imported):
    def pipeline(body):
        module = imported(before=f"import functools\n@functools.cache\ndef cut(text): return {body}")
        return make_pipeline(CountVectorizer(analyzer=module.cut), MultinomialNB())

    assert len({code(pipeline(body)) for body in ("text", "text", "text.split()")}) == 2


def test_a_classifier_without_a_source_file_always_runs_afresh_and_its_bytecode_tells_versions_apart():
    def typed(edit):
        cell = {"__name__": "notebook"}
        exec(SOUND.format(fit="", predict=edit, more=""), cell)
        return cell["Mine"]()

    first, again, edited = map(typed, ["", "", "guesses.sort()"])
    assert code(first) == code(again) != code(edited)
    assert [is_cached(first), is_cached(first)] == [False, False]


def test_state_that_cannot_be_described_is_never_reused(imported):
    module = imported(before="LOCK = None", fit="self.has_lock_ = bool(LOCK)")
    assert is_reusable(module.Mine())
    module.LOCK = threading.Lock()
    assert not is_reusable(module.Mine())


def test_a_web_of_references_is_described_at_once(imported):
    web = [[] for _ in range(50)]
    for node in web:
        node += web
    live = imported().Mine()
    live.web = web
    assert is_reusable(live)


def test_what_a_model_learnt_counts_only_if_it_survives_cloning():
    def models():
        for labels in (AUTHORS[:2], AUTHORS[:2], AUTHORS[1::-1]):
            yield make_pipeline(CountVectorizer(), MultinomialNB()).fit(["one", "two"], list(labels))

    assert len({code(model) for model in models()}) == 1
    for wrap in (FrozenEstimator, lambda model: make_pipeline(FrozenEstimator(model)), lambda model: lambda: model):
        first, same, other = (stored_result(wrap(model)) for model in models())
        assert first["key"] and first["code"] == same["code"] != other["code"]


def test_a_live_estimator_has_the_same_key_in_every_process():
    script = """
from scipy.stats import loguniform
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.frozen import FrozenEstimator
from sklearn.model_selection import RandomizedSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC
import tbench

words = FrozenEstimator(TfidfVectorizer(stop_words=["the"]).fit(["one two", "the three"]))
search = RandomizedSearchCV(make_pipeline(words, SVC()), {"svc__C": loguniform(1, 9)}, n_iter=1, cv=2)
[row] = tbench.run(search, "essays")
print(row["status"], row["cached"])
"""
    first, second = (in_new_process(save("script.py", script), command=[sys.executable]).out for _ in range(2))
    assert (first, second) == ("ok False\n", "ok True\n")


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
        identities.append(identify(registry.resolve("mine.py:shift=model")))
    assert identities[0].code == identities[1].code != identities[2].code
    assert set(identities[0].files) == {"mine.py", "model/deep/weights"}


def test_a_step_may_depend_on_a_file_which_must_exist():
    pipeline = make_pipeline(CountVectorizer(), MultinomialNB())
    pipeline[0].depends_on = ["stop.txt"]
    [row] = tbench.run(pipeline, "essays")
    assert row["status"] == "failed" and "stop.txt" in row["reason"]
    assert len({save("stop.txt", words) and code(pipeline) for words in ("a", "b")}) == 2


def test_changed_weights_give_a_fresh_run(cli):
    plugin(more="depends_on = ['weights']")
    runs = (save("weights", weights) and cli("run -p essays -c mine.py --format json").json for weights in "112")
    assert [row["cached"] for [row] in runs] == [False, True, False]


SAYS_FILE = '''
from pathlib import Path

class Mine:
    """Names the class that is in a file.

    The file is read at each fit.
    """

    citation = "@misc{mine,}"

    def __init__(self, file="first.txt"):
        self.file = file

    @property
    def depends_on(self):
        return [self.file]

    def fit(self, texts, labels):
        self.label_ = Path(self.file).read_text()

    def predict(self, texts):
        return [self.label_] * len(texts)
'''


def plugin_that_reads_a_file():
    for name in "first.txt", "second.txt":
        Path(name).write_text("Ashdown")
    return save("mine.py", SAYS_FILE)


def test_a_file_that_only_a_tuned_value_names_is_in_the_key():
    path, tune = str(plugin_that_reads_a_file()), "file=first.txt,second.txt"
    assert [is_cached(path, tune=tune) for _ in range(2)] == [False, True]
    Path("second.txt").write_text("Brightwell")
    assert not is_cached(path, tune=tune)


def test_the_official_metric_is_in_the_key_only_where_it_chooses_values():
    def run(metric):
        spec = "name: p\nsources: {texts: {path: essays, layout: true}}\nworks: [{from: texts}]\nmetric: "
        Path("p.yaml").write_text(spec + metric)
        return is_cached("markov", "p.yaml"), is_cached("markov", "p.yaml", tune="order=1,2")

    assert [run("accuracy"), run("macro-f1")] == [(False, False), (True, False)]


def test_a_result_carries_its_classifiers_first_line_and_citation():
    info = stored_result(str(plugin_that_reads_a_file()))["classifier"]
    assert (info["description"], info["citation"]) == ("Names the class that is in a file.", "@misc{mine,}")


def test_an_edit_that_keeps_a_files_size_and_time_is_seen(imported):
    live = imported(more="def later(self): import outer").Mine()
    for name in ("one.py", "two.py"):
        save(name, "")
    before = save("outer.py", "import one").stat()
    code(live)
    os.utime(save("outer.py", "import two"), ns=(before.st_atime_ns, before.st_mtime_ns))
    with_two = code(live)
    save("two.py", "weight = 2")
    assert code(live) != with_two
