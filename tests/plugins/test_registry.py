"""The ways to name a classifier and its parameters."""

import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.commands import in_new_process, stored_cases
from support.plugins import plugin
from support.writing import save
from tbench.plugins import registry

RUN = "run -p essays --format json -c"
PIPELINE = """
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

classifier = make_pipeline(CountVectorizer(), MultinomialNB())
"""


@pytest.mark.parametrize(
    ("path", "reference"),
    [
        ("classifiers/my_own.py", "my-own"),
        ("some where/mine.py", "some where/mine.py:Mine"),
        ("mine.py", "mine.py"),
        ("package/mine.py", "package.mine:Mine"),
    ],
)
def test_a_plugin_runs_from_a_folder_a_file_or_a_module(cli, essays, path, reference):
    plugin(path)
    [row] = cli(RUN, reference).json
    assert (row["status"], row["cases"], row["mean_rank"]) == ("ok", 8, None)


def test_an_installed_package_registers_by_entry_point(essays, monkeypatch):
    plugin("project/third_party.py")
    save(
        "project/pyproject.toml",
        '[project]\nname = "third-party"\nversion = "1"\n'
        '[project.entry-points."tbench.classifiers"]\ntheirs = "third_party:Mine"',
    )
    site = Path("site-packages").resolve()
    pip = [sys.executable, "-m", "pip", "install", "--no-index", "--no-build-isolation", "--target", site, "./project"]
    subprocess.run(pip, check=True, capture_output=True)
    monkeypatch.setenv("PYTHONPATH", str(site))
    [row] = in_new_process(*RUN.split(), "theirs:shift=1").json
    assert (row["classifier"], row["status"]) == ("theirs:shift=1", "ok")


def test_a_pipeline_works_unchanged_and_takes_parameters(cli, essays):
    save("classifiers/bayes.py", PIPELINE)
    rows = cli(RUN, "bayes", "bayes:countvectorizer__ngram_range=(1,2),multinomialnb__alpha=99").json
    assert rows[0]["accuracy"] == 1
    first, second = stored_cases().values()
    assert first["scores"] != second["scores"]


def test_fit_receives_the_works_and_a_seed(cli, essays):
    save(
        "mine.py",
        """
class Mine:
    random_state = None
    def fit(self, texts, labels, groups):
        assert isinstance(self.random_state, int) and len(groups) == len(texts) and len(set(groups)) == 6
    def predict(self, texts):
        return ["Ashdown"] * len(texts)
""",
    )
    assert cli(RUN, "mine.py").json[0]["status"] == "ok"


def test_a_new_classifier_runs_at_once_and_passes_its_check(cli, essays):
    cli("new classifier my-idea")
    assert cli("check my-idea").status == 0
    assert cli(RUN, "my-idea:common_words=30").json[0]["accuracy"] > 0.5
    cli("new classifier my-idea").refuses("already")
    cli("new classifier ../up").refuses("can't name")


def test_private_files_are_no_plugins_and_listing_runs_no_plugin(cli):
    save("classifiers/_helper.py", "")
    save("classifiers/broken.py", "raise SystemExit")
    names = [each["name"] for each in cli("list --format json").json["classifiers"]]
    assert "broken" in names and "_helper" not in names


def test_two_plugins_with_one_name_are_an_error(cli, essays):
    plugin("classifiers/markov.py")
    cli(RUN, "markov").refuses("Two plugins are called 'markov'", "markov.py")


@pytest.mark.parametrize(
    ("reference", "cause"),
    [
        ("markof", "Did you mean 'markov'?"),
        ("markov:ordre=2", "Did you mean 'order'?"),
        ("markov:order=two", "order must be a whole number"),
        ("markov:order=1,order=2", "given twice"),
        ("markov:2", "key=value"),
        ("mine.py:Mien", "Did you mean 'Mine'?"),
        ("mine.py:shfit=1", "Did you mean 'shift'?"),
        ("absent.py:Mine", "no such file"),
        ("absent:Mine", "no module 'absent'"),
        ("pathlib:Path", "needs the methods fit and predict"),
    ],
)
def test_a_mistaken_name_is_explained(cli, essays, reference, cause):
    plugin()
    cli(RUN, reference).refuses(cause)


TEXT = st.text("ab1 ,=:'\"([\\\n") | st.sampled_from(["true", "None", "1e3", "x,y=1"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | TEXT,
    lambda inner: st.lists(inner) | st.lists(inner).map(tuple) | st.dictionaries(TEXT, inner),
    max_leaves=5,
)


@given(VALUES, VALUES)
def test_a_spelling_is_read_back_from_a_name(first, second):
    read = registry.resolve(f"package:Name:a={registry.spell(first)},b={registry.spell(second)}").parameters
    assert read == {"a": first, "b": second}
    assert [type(value) for value in read.values()] == [type(first), type(second)]
